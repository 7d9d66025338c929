use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

/// Each published crate, and the others that it may depend on, without the prefix `outsample-`.
const ALLOWED_DEPENDENCIES: &[(&str, &[&str])] = &[
    ("base", &[]),
    ("evalcore", &["base"]),
    ("splits", &["base"]),
    ("models", &["base"]),
    ("data", &["base"]),
    ("report", &["base", "evalcore"]),
    ("selection", &["base", "evalcore", "splits", "models", "report"]),
    ("commands", &["base", "evalcore", "splits", "models", "report", "data", "selection"]),
    ("outsample", &["evalcore", "splits", "models", "report", "data", "selection", "commands"]),
    ("cli", &["outsample"]),
];

fn get_short_name(package: &Value) -> &str {
    package["name"].as_str().unwrap().trim_start_matches("outsample-")
}

#[test]
fn each_crate_depends_only_on_the_layers_below_it() {
    let arguments = ["metadata", "--format-version", "1", "--no-deps", "--offline"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let mut checked_names = BTreeSet::new();
    for package in packages.iter().filter(|package| package["publish"].is_null()) {
        let name = get_short_name(package);
        let (_, allowed) =
            ALLOWED_DEPENDENCIES.iter().find(|(known, _)| *known == name).expect(name);
        for dependency in package["dependencies"].as_array().unwrap() {
            let is_workspace_dependency =
                dependency["path"].is_string() && dependency["kind"] != "dev";
            let dependency_name = get_short_name(dependency);
            assert!(
                !is_workspace_dependency || allowed.contains(&dependency_name),
                "{name} must not depend on {dependency_name}"
            );
        }
        checked_names.insert(name);
    }
    assert_eq!(checked_names.len(), ALLOWED_DEPENDENCIES.len());
}

#[test]
fn facade_only_re_exports() {
    let source = include_str!("../../src/lib.rs");
    for keyword in ["fn ", "mod ", "struct ", "enum ", "impl ", "trait ", "const "] {
        assert!(!source.contains(keyword), "the facade defines an item with `{keyword}`");
    }
}
