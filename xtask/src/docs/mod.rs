//! Runs the examples in the Markdown pages, and checks that the pages show their actual output.

mod excerpt;
mod page;
mod programs;
mod runner;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::page::Page;
use self::programs::Programs;
use self::runner::PageRunner;
use crate::workspace;

/// The input files that are copied into the working directory of every page.
const EXAMPLES_DIRECTORY: &str = "docs/examples";
/// The directories whose pages are run. The first one's page generates the input files of the others.
const PAGE_DIRECTORIES: [&str; 4] = [EXAMPLES_DIRECTORY, "", "docs", "docs/course"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the pages whose path contains one of these strings
    filter: Vec<String>,
    /// Rewrite the outputs, figures and example files that are stale
    #[arg(long)]
    update: bool,
    /// Use the release build
    #[arg(long)]
    release: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let is_selected = |path: &PathBuf| {
        let matches_path = |pattern: &String| path.to_string_lossy().contains(pattern);
        path.extension().is_some_and(|extension| extension == "md")
            && (options.filter.is_empty() || options.filter.iter().any(matches_path))
    };
    let mut pages = Vec::new();
    for directory in PAGE_DIRECTORIES {
        for path in list_files(directory)?.into_iter().filter(is_selected) {
            let text = fs::read_to_string(workspace::root().join(&path))?;
            pages.push(Page::parse(path, text)?);
        }
    }
    ensure!(!pages.is_empty(), "no page path contains any of {:?}", options.filter);

    let programs = Programs::build(&pages, options.release)?;
    let mut failure_count = 0;
    for page in &pages {
        let generates_inputs = page.path.starts_with(EXAMPLES_DIRECTORY);
        let inputs = if generates_inputs { Vec::new() } else { list_files(EXAMPLES_DIRECTORY)? };
        let runner = PageRunner::new(&programs, page, &inputs, options.update)?;
        let failures = runner.run().with_context(|| page.path.display().to_string())?;
        failures.iter().for_each(|failure| eprintln!("{failure}\n"));
        let status = if failures.is_empty() { "ok" } else { "FAILED" };
        println!("{status:6} {}", page.path.display());
        failure_count += failures.len();
    }
    ensure!(
        failure_count == 0,
        "{failure_count} steps failed; `cargo xtask docs --update` rewrites stale output"
    );
    Ok(())
}

/// Lists the files directly in `directory`, sorted, as paths relative to the workspace root.
fn list_files(directory: &str) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(workspace::root().join(directory))? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            paths.push(Path::new(directory).join(entry.file_name()));
        }
    }
    paths.sort();
    Ok(paths)
}
