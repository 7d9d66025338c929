//! Builds the `outsample` binary, and one program that contains every Rust block.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use super::page::{Page, Step};
use crate::workspace::create_shell;

/// The crates that a Rust block may use.
const AVAILABLE_CRATES: [&str; 9] = [
    "outsample",
    "evalcore",
    "splits",
    "models",
    "selection",
    "report",
    "outsample_data",
    "ndarray",
    "serde_json",
];

pub(super) struct Programs {
    pub(super) cli_path: PathBuf,
    /// The program that runs the Rust block whose location, `PAGE:LINE`, is its argument.
    pub(super) dispatcher_path: PathBuf,
}

impl Programs {
    /// Builds both programs. The dispatcher links to the libraries that were compiled for the binary.
    pub(super) fn build(pages: &[Page], is_release: bool) -> Result<Self> {
        let shell = create_shell()?;
        let release_flag = is_release.then_some("--release");
        let command = cmd!(shell, "cargo build {release_flag...} --package outsample-cli")
            .arg("--message-format=json-render-diagnostics");
        let output = Command::from(command).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "cannot build outsample-cli");

        let mut cli_path = None;
        let mut library_flags = BTreeSet::new();
        for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>() {
            let message = message?;
            if let Some(executable) = message["executable"].as_str() {
                cli_path = Some(PathBuf::from(executable));
                continue;
            }
            let name = message["target"]["name"].as_str().unwrap_or_default();
            let files = message["filenames"].as_array().into_iter().flatten();
            for file in files.filter_map(Value::as_str) {
                // Cargo writes each library to a directory of its own.
                let directory = Path::new(file).parent().context("an artifact has no directory")?;
                library_flags.insert(format!("-Ldependency={}", directory.display()));
                if AVAILABLE_CRATES.contains(&name) {
                    library_flags.insert(format!("--extern={name}={file}"));
                }
            }
        }
        let cli_path = cli_path.context("`cargo build` reported no executable")?;

        let directory = cli_path.with_file_name("docs");
        let source_path = directory.join("main.rs");
        let dispatcher_path = directory.join(format!("dispatcher{EXE_SUFFIX}"));
        shell.remove_path(&directory)?;
        shell.write_file(&source_path, generate_dispatcher(&shell, pages, &directory)?)?;
        // An argument file avoids the limit on the length of a command line on Windows.
        let flags_path = directory.join("library-flags");
        shell.write_file(&flags_path, Vec::from_iter(library_flags).join("\n"))?;
        cmd!(shell, "rustc --edition=2024 {source_path} -o {dispatcher_path} @{flags_path}")
            .quiet()
            .run()
            .context("cannot compile the Rust blocks")?;
        Ok(Self { cli_path, dispatcher_path })
    }
}

/// Writes each Rust block to a file in `directory`. Returns the source of a `main` that runs them.
fn generate_dispatcher(shell: &Shell, pages: &[Page], directory: &Path) -> Result<String> {
    const RUN_FUNCTION: &str =
        "pub fn run() -> std::process::ExitCode { std::process::Termination::report(main()) }";
    let mut modules = String::new();
    let mut match_arms = String::new();
    for (page_index, page) in pages.iter().enumerate() {
        for (line, step) in &page.steps {
            let Step::Rust { code, .. } = step else { continue };
            // The file's path and padding make compiler messages refer to the page and its lines.
            let module = format!("block_{page_index}_{line}");
            let path = directory.join(&module).join(&page.path);
            let padding = "\n".repeat(line - 1);
            let main_function = if code.contains("fn main(") {
                format!("{padding}{code}")
            } else {
                format!(
                    "fn main() -> Result<(), Box<dyn std::error::Error>> {{{padding}{code}Ok(()) }}"
                )
            };
            shell.write_file(&path, format!("{main_function}\n{RUN_FUNCTION}\n"))?;
            writeln!(modules, "#[path = {path:?}] mod {module};")?;
            writeln!(match_arms, "{:?} => {module}::run(),", page.format_location(*line))?;
        }
    }
    Ok(format!(
        "#![deny(unused_imports, unused_must_use)]
        #![allow(unused_variables, dead_code)]
        {modules}
        fn main() -> std::process::ExitCode {{
            match &*std::env::args().nth(1).unwrap() {{ {match_arms} _ => unreachable!() }}
        }}"
    ))
}
