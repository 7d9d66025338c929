//! Checks each library in isolation: its dependency counts, and its builds with subsets of its features.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::workspace::create_shell;

/// The page with the table of dependency counts.
const PAGE_PATH: &str = "docs/crates.md";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Check only these packages [default: every library]
    packages: Vec<String>,
    /// Rewrite the dependency counts in docs/crates.md, and build nothing
    #[arg(long)]
    update: bool,
}

/// Maps each feature to the features and dependencies that it enables.
type FeatureGraph = BTreeMap<String, Vec<String>>;

pub(crate) fn run(options: &Options) -> Result<()> {
    let shell = create_shell()?;
    let mut libraries = list_libraries(&shell)?;
    libraries.retain(|name, _| options.packages.is_empty() || options.packages.contains(name));
    ensure!(!libraries.is_empty(), "no library is named in {:?}", options.packages);
    let page = shell.read_file(PAGE_PATH)?;
    let updated_page = (libraries.keys())
        .try_fold(page.clone(), |page, name| update_dependency_counts(&shell, &page, name))?;
    if options.update {
        return Ok(shell.write_file(PAGE_PATH, updated_page)?);
    }
    ensure!(
        updated_page == page,
        "{PAGE_PATH} is stale; `cargo xtask crates --update` rewrites its counts"
    );

    let mut commands = Vec::new();
    for (name, feature_graph) in &libraries {
        for feature_set in list_feature_sets(feature_graph) {
            let features = Vec::from_iter(feature_set).join(",");
            let flags = ["--no-default-features", "--features", &features];
            commands.push(cmd!(
                shell,
                "cargo clippy -q -p {name} --all-targets {flags...} -- -D warnings"
            ));
        }
        commands.push(cmd!(shell, "cargo test -q -p {name}"));
        if feature_graph.contains_key("default") {
            commands.push(cmd!(shell, "cargo test -q -p {name} --no-default-features"));
        }
    }
    let failures: Vec<_> =
        commands.iter().filter_map(|command| Some(command.run().err()?.to_string())).collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

/// Lists the publishable library packages of the workspace, with their features.
fn list_libraries(shell: &Shell) -> Result<BTreeMap<String, FeatureGraph>> {
    let metadata = cmd!(shell, "cargo metadata --format-version 1 --no-deps").read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("`cargo metadata` has no `packages`")?;
    let has_binary = |package: &Value| {
        let mut targets = package["targets"].as_array().into_iter().flatten();
        targets.any(|target| target["kind"][0] == "bin")
    };
    (packages.iter())
        .filter(|package| package["publish"].is_null() && !has_binary(package))
        .map(|package| {
            let entry = Value::from([package["name"].clone(), package["features"].clone()]);
            Ok(serde_json::from_value(entry)?)
        })
        .collect()
}

/// Returns `page` with the dependency counts of `package` in the last three cells of its row.
fn update_dependency_counts(shell: &Shell, page: &str, package: &str) -> Result<String> {
    let row = page.lines().find(|row| row.starts_with(&format!("| [`{package}`]")));
    let row = row.with_context(|| format!("{PAGE_PATH} has no row for {package}"))?;
    let mut updated_row = row.rsplitn(4, " | ").last().unwrap_or_default().to_owned() + " |";
    for flag in [Some("--no-default-features"), None, Some("--all-features")] {
        let tree = cmd!(shell, "cargo tree -p {package} {flag...} --edges no-dev --prefix none")
            .args(["--target", "x86_64-unknown-linux-gnu"])
            .read()?;
        let external_crates: BTreeSet<_> = (tree.lines())
            .filter(|line| !line.starts_with("outsample"))
            .map(|line| line.trim_end_matches(" (*)"))
            .collect();
        updated_row += &format!(" {} |", external_crates.len());
    }
    Ok(page.replace(row, &updated_row))
}

/// Lists the empty set and, for each feature, the smallest set with it and the largest set without it.
fn list_feature_sets(graph: &FeatureGraph) -> BTreeSet<BTreeSet<&str>> {
    let features = graph.keys().map(String::as_str).filter(|name| *name != "default");
    let sets = features.clone().flat_map(|feature| {
        let smallest_with = features.clone().filter(|other| enables(graph, feature, other));
        let largest_without = features.clone().filter(|other| !enables(graph, other, feature));
        [smallest_with.collect(), largest_without.collect()]
    });
    sets.chain([BTreeSet::new()]).collect()
}

/// Returns whether `feature` is `other` or enables it transitively.
fn enables(graph: &FeatureGraph, feature: &str, other: &str) -> bool {
    let mut children = graph.get(feature).into_iter().flatten();
    feature == other || children.any(|child| enables(graph, child, other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn feature_sets_are_closed_under_implication() {
        let graph = r#"{"default": ["a", "c"], "a": ["b"], "b": ["dep:x"], "c": []}"#;
        let graph = serde_json::from_str(graph).unwrap();
        let sets = list_feature_sets(&graph).into_iter().map(String::from_iter);
        assert_eq!(Vec::from_iter(sets), ["", "ab", "b", "bc", "c"]);
    }
}
