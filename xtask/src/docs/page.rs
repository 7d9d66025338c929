//! Finds the examples in a Markdown page.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

pub(super) struct Page {
    /// Relative to the workspace root.
    pub(super) path: PathBuf,
    pub(super) text: String,
    /// Each step with its line number, in execution order.
    pub(super) steps: Vec<(usize, Step)>,
}

/// Something to run or check. `output_range` is the byte range of the page with the expected output.
#[derive(Debug, PartialEq)]
pub(super) enum Step {
    Rust { code: String, output_range: Option<Range<usize>> },
    Command { arguments: Vec<String>, output_range: Option<Range<usize>> },
    Link(String),
}

impl Page {
    pub(super) fn parse(path: PathBuf, text: String) -> Result<Self> {
        let mut page = Self { path, text: text.clone(), steps: Vec::new() };
        for (event, range) in Parser::new(&text).into_offset_iter() {
            let line = page.find_line_number(range.start);
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    let result = page.add_block(&language, range);
                    result.map_err(|error| error.context(page.format_location(line)))?;
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    let file = dest_url.split('#').next().unwrap_or_default();
                    if !file.is_empty() && !file.contains(':') {
                        page.steps.push((line, Step::Link(file.to_owned())));
                    }
                }
                _ => {}
            }
        }
        // A link to a figure follows the step that writes it, but a link to a CSV file may precede it.
        page.steps.sort_by_key(
            |(_, step)| matches!(step, Step::Link(target) if target.ends_with(".csv")),
        );
        Ok(page)
    }

    pub(super) fn format_location(&self, line: usize) -> String {
        format!("{}:{line}", self.path.display())
    }

    fn find_line_number(&self, offset: usize) -> usize {
        1 + self.text[..offset].matches('\n').count()
    }

    fn add_block(&mut self, language: &str, block_range: Range<usize>) -> Result<()> {
        let offset_after =
            |index: Option<usize>| block_range.start + index.map_or(0, |index| index + 1);
        let block = &self.text[block_range.clone()];
        let body = offset_after(block.find('\n'))..offset_after(block.rfind('\n'));
        let is_indented = block_range.start > 0 && !self.text[..block_range.start].ends_with('\n');
        match language {
            "rust" | "output" | "console" if is_indented => bail!("an example cannot be indented"),
            "rust" => {
                let code = self.text[body.clone()].to_owned();
                self.steps.push((
                    self.find_line_number(body.start),
                    Step::Rust { code, output_range: None },
                ));
            }
            "output" => {
                match self.steps.iter_mut().rfind(|step| !matches!(step.1, Step::Link(_))) {
                    Some((_, Step::Rust { output_range: output_range @ None, .. })) => {
                        *output_range = Some(body);
                    }
                    _ => bail!("an output block must follow a Rust block"),
                }
            }
            "console" => self.add_commands(body, true)?,
            "sh" => self.add_commands(body, false)?,
            _ => ensure!(
                !language.starts_with("rust"),
                "every Rust block runs: use `rust` or `text`"
            ),
        }
        Ok(())
    }

    /// Adds the commands in `body`. A transcript has prompts and output. In a script, only `outsample`
    /// commands without a pipe or a redirection are run.
    fn add_commands(&mut self, body: Range<usize>, is_transcript: bool) -> Result<()> {
        let first_step_index = self.steps.len();
        let mut end = body.start;
        while end < body.end {
            let start = end;
            let mut line = String::new();
            for part in self.text[start..body.end].split_inclusive('\n') {
                end += part.len();
                line.push_str(part);
                if !part.ends_with(" \\\n") {
                    break;
                }
            }
            let line = line.replace(" \\\n", " ").replace("cargo run --release -- ", "outsample ");
            let arguments = match line.strip_prefix("$ ") {
                Some(command) => split_command(command)?,
                None if !is_transcript && is_simple_invocation(&line) => split_command(&line)?,
                None if !is_transcript => continue,
                None => match self.steps[first_step_index..].last_mut() {
                    Some((_, Step::Command { output_range: Some(output_range), .. })) => {
                        output_range.end = end;
                        continue;
                    }
                    _ => bail!("a console block must start with `$ `"),
                },
            };
            let output_range = is_transcript.then_some(end..end);
            self.steps
                .push((self.find_line_number(start), Step::Command { arguments, output_range }));
        }
        Ok(())
    }
}

fn split_command(command: &str) -> Result<Vec<String>> {
    ensure!(
        !command.contains('\''),
        "a command must use double quotes, because single quotes do not work on Windows"
    );
    shlex::split(command).context("a quote is not closed")
}

fn is_simple_invocation(line: &str) -> bool {
    line.starts_with("outsample ") && !line.split(' ').any(|word| ["|", "<", ">"].contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns each step's line number, its code, arguments or link, and its expected output.
    fn parse_steps(text: &str) -> Result<Vec<(usize, String, Option<&str>)>> {
        let page = Page::parse("page.md".into(), text.to_owned())?;
        let describe = |(line, step)| match step {
            Step::Rust { code, output_range } => {
                (line, code, output_range.map(|range| &text[range]))
            }
            Step::Command { arguments, output_range } => {
                (line, arguments.join("|"), output_range.map(|range| &text[range]))
            }
            Step::Link(file) => (line, file, None),
        };
        Ok(page.steps.into_iter().map(describe).collect())
    }

    #[test]
    fn examples_are_found_with_their_outputs() {
        let text = "```rust\nf();\n```\n[a](a.md#top) [b](https://example.com)\n```output\n1\n```\n\
            ```console\n$ outsample \\\n  \"a<b c\"\nx\n\ny\n$ cat z\n```\n\
            ```sh\ncargo test\noutsample data\noutsample data > z\n```\n";
        let expected = [
            (2, "f();\n", Some("1\n")),
            (4, "a.md", None),
            (9, "outsample|a<b c", Some("x\n\ny\n")),
            (14, "cat|z", Some("")),
            (18, "outsample|data", None),
        ];
        let expected =
            expected.map(|(line, content, output_range)| (line, content.to_owned(), output_range));
        assert_eq!(parse_steps(text).unwrap(), expected);
    }

    #[test]
    fn block_that_cannot_be_checked_is_an_error() {
        for (block, expected_message) in [
            ("rust,ignore\nf();", "every Rust block runs: use `rust` or `text`"),
            ("output\n1", "an output block must follow a Rust block"),
            ("console\noutsample data", "a console block must start with `$ `"),
        ] {
            let error = parse_steps(&format!("```{block}\n```\n")).unwrap_err();
            assert_eq!(format!("{error:#}"), format!("page.md:1: {expected_message}"));
        }
    }
}
