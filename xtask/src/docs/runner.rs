//! Runs the examples of one page, in order, in a temporary directory.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::excerpt::update_excerpt;
use super::page::{Page, Step};
use super::programs::Programs;
use crate::workspace;

pub(super) struct PageRunner<'a> {
    programs: &'a Programs,
    page: &'a Page,
    working_directory: TempDir,
    /// Whether stale output is rewritten instead of reported.
    should_update: bool,
    /// The stale byte ranges of the page, each with its replacement.
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> PageRunner<'a> {
    pub(super) fn new(
        programs: &'a Programs,
        page: &'a Page,
        input_paths: &[PathBuf],
        should_update: bool,
    ) -> Result<Self> {
        let shell = workspace::create_shell()?;
        let working_directory = tempfile::tempdir()?;
        input_paths.iter().try_for_each(|path| shell.copy_file(path, working_directory.path()))?;
        Ok(Self { programs, page, working_directory, should_update, edits: Vec::new() })
    }

    /// Runs every step, and returns a message for each one that failed.
    pub(super) fn run(mut self) -> Result<Vec<String>> {
        let page = self.page;
        let mut failures = Vec::new();
        for (line, step) in &page.steps {
            let location = page.format_location(*line);
            let result = match step {
                Step::Rust { output_range, .. } => {
                    self.run_program(&self.programs.dispatcher_path, &[&location], output_range)
                }
                Step::Command { arguments, output_range } => {
                    self.run_command(arguments, output_range)
                }
                Step::Link(link) => self.check_link(Path::new(link)),
            };
            failures.extend(result.err().map(|error| format!("{location}: {error:#}")));
        }
        if !self.edits.is_empty() {
            let mut text = page.text.clone();
            for (range, replacement) in self.edits.into_iter().rev() {
                text.replace_range(range, &replacement);
            }
            fs::write(workspace::root().join(&page.path), text)?;
        }
        Ok(failures)
    }

    fn run_command(
        &mut self,
        command: &[String],
        output_range: &Option<Range<usize>>,
    ) -> Result<()> {
        match Vec::from_iter(command.iter().map(String::as_str))[..] {
            ["outsample", ref arguments @ ..] => {
                self.run_program(&self.programs.cli_path, arguments, output_range)
            }
            ["cat", file] => {
                let contents = fs::read_to_string(self.working_directory.path().join(file))?;
                self.check_output(output_range, &contents)
            }
            _ => bail!("only `outsample` and `cat FILE` can be run"),
        }
    }

    /// Runs `program`. It must succeed unless the expected output ends with `(exit status N)`.
    fn run_program(
        &mut self,
        program: &Path,
        arguments: &[&str],
        output_range: &Option<Range<usize>>,
    ) -> Result<()> {
        let output = Command::new(program)
            .args(arguments)
            .current_dir(&self.working_directory)
            .env("NO_COLOR", "1")
            .env("COLUMNS", "100")
            .output()?;
        let mut actual = String::from_utf8([output.stdout, output.stderr].concat())?;
        let status = output.status.code().context("the process was terminated by a signal")?;
        let last_line = output_range.clone().and_then(|range| self.page.text[range].lines().last());
        let expected_status = last_line.and_then(|line| line.strip_circumfix("(exit status ", ')'));
        ensure!(
            expected_status.unwrap_or("0") == status.to_string(),
            "exit status {status}\n{actual}"
        );
        actual.extend(expected_status.and(last_line));
        self.check_output(output_range, &actual)
    }

    fn check_output(&mut self, output_range: &Option<Range<usize>>, actual: &str) -> Result<()> {
        let Some(range) = output_range.clone() else { return Ok(()) };
        let expected = &self.page.text[range.clone()];
        let updated = update_excerpt(expected, actual);
        if updated != expected {
            ensure!(
                self.should_update,
                "the output is stale\n--- expected\n{expected}--- actual\n{updated}"
            );
            self.edits.push((range, updated));
        }
        Ok(())
    }

    /// Checks that the target of `link` exists. An SVG or CSV file must also equal the generated file
    /// whose path is the longest suffix of `link`.
    fn check_link(&self, link: &Path) -> Result<()> {
        let target_path = workspace::root().join(&self.page.path).with_file_name(link);
        if !link.extension().is_some_and(|extension| extension == "svg" || extension == "csv") {
            ensure!(target_path.exists(), "{} does not exist", link.display());
            return Ok(());
        }
        let components: Vec<_> = link.iter().filter(|component| *component != "..").collect();
        let generated = (0..components.len())
            .map(|start| PathBuf::from_iter(&components[start..]))
            .find_map(|suffix| fs::read(self.working_directory.path().join(suffix)).ok())
            .with_context(|| format!("no preceding example writes {}", link.display()))?;
        if fs::read(&target_path).ok().as_ref() != Some(&generated) {
            ensure!(self.should_update, "{} is stale", link.display());
            workspace::create_shell()?.write_file(target_path, generated)?;
        }
        Ok(())
    }
}
