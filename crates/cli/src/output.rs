//! Writes a result to standard output and to the requested files.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use outsample::commands::results::RequirementResult;
use outsample::commands::{CommandResult, Error, ErrorKind, RenderContext, Result};
use outsample::data::OutputFile;
use outsample::report::{Document, Style};

use crate::arguments::{Format, OutputOptions};
use crate::flags::format_flag;
use crate::signals::install_cleanup_handler;
use crate::stdout::write_stdout;

/// The extensions that imply another format than delimited text.
const NON_TEXT_EXTENSIONS: [&str; 11] =
    ["parquet", "pq", "xlsx", "xls", "json", "jsonl", "ndjson", "feather", "gz", "zst", "zip"];
const DEFAULT_TEXT_WIDTH: usize = 120;

/// Where a command's result goes. Its files are created before the work starts, so that an invalid
/// path fails at once.
pub(crate) struct Destination {
    options: OutputOptions,
    /// The inputs, which no output may replace.
    pub(crate) input_paths: Vec<PathBuf>,
    report_file: Option<OutputFile>,
}

impl Destination {
    pub(crate) fn new(options: OutputOptions, input_paths: Vec<PathBuf>) -> Result<Self> {
        if let Some(thread_count) = options.threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(thread_count.into())
                .build_global()
                .map_err(io::Error::other)?;
        }
        install_cleanup_handler()?;
        let mut report_file = None;
        if let Some(path) = &options.report {
            report_file = Some(create_output_file(path, &input_paths)?);
            check_is_html(path)?;
        }
        Ok(Self { options, input_paths, report_file })
    }

    pub(crate) fn requires_figures(&self) -> bool {
        self.options.report.is_some() || self.options.plots.is_some()
    }

    /// Creates a file for delimited text, which appears only when it is committed.
    pub(crate) fn create_table_file(&self, path: &Path) -> Result<OutputFile> {
        let invalid_path_error =
            |message| Error::new(ErrorKind::InvalidOption, message).with_source(path.display());
        let extension = path.extension().unwrap_or_default();
        if NON_TEXT_EXTENSIONS.iter().any(|other| extension.eq_ignore_ascii_case(other)) {
            return Err(invalid_path_error("tables are written as text")
                .with_hint("end the name with .csv or .tsv"));
        }
        let report_path = self.options.report.as_deref();
        if report_path.is_some_and(|report| {
            std::path::absolute(report).ok() == std::path::absolute(path).ok()
        }) {
            return Err(invalid_path_error("--report would replace this output"));
        }
        create_output_file(path, &self.input_paths)
    }

    /// Writes `result` to every output, and returns the requirements that failed.
    pub(crate) fn write_outputs(
        mut self,
        mut result: impl CommandResult,
    ) -> Result<Vec<RequirementResult>> {
        let OutputOptions { format, digits, .. } = self.options;
        let context = RenderContext {
            style: Style::new().with_digits(digits.map(usize::from)),
            format_option: Some(format_flag),
        };
        let mut document = Document::default();
        if self.requires_figures() || format != Format::Json {
            document = result.to_document(&context);
            document
                .add_provenance("command", format_command_line())
                .add_provenance("version", env!("CARGO_PKG_VERSION"));
            self.write_figure_files(&document, &context.style)?;
        }
        result.remove_attachments();
        write_stdout(|output| match format {
            Format::Text => {
                output.write_all(document.to_text(&adapt_to_terminal(context.style)).as_bytes())
            }
            Format::Markdown => output.write_all(document.to_markdown(&context.style).as_bytes()),
            Format::Csv => output.write_all(document.to_csv().as_bytes()),
            Format::Json => {
                match io::stdout().is_terminal() {
                    true => serde_json::to_writer_pretty(&mut *output, &result)?,
                    false => serde_json::to_writer(&mut *output, &result)?,
                }
                writeln!(output)
            }
        })?;
        Ok(result
            .requirements()
            .iter()
            .filter(|requirement| !requirement.passed)
            .cloned()
            .collect())
    }

    /// Writes the SVG files and the HTML page, as far as they were requested.
    fn write_figure_files(&mut self, document: &Document, style: &Style) -> Result<()> {
        if let Some(directory) = &self.options.plots {
            fs::create_dir_all(directory)
                .map_err(|error| Error::from(error).with_source(directory.display()))?;
            for figure in document.figures() {
                let path = directory.join(format!("{}.svg", figure.stem()));
                write_and_commit(
                    OutputFile::create(&path, &self.input_paths)?,
                    &path,
                    &figure.to_svg(),
                )?;
            }
        }
        match self.report_file.take().zip(self.options.report.as_ref()) {
            Some((file, path)) => write_and_commit(file, path, &document.to_html(style)),
            None => Ok(()),
        }
    }
}

/// Refuses to replace an existing file that is not HTML. `--report a.csv b.csv` is an easy slip, in
/// which the first input is taken for the report's path.
fn check_is_html(path: &Path) -> Result<()> {
    const PREFIX_BYTES: u64 = 1024;
    if !path.is_file() {
        return Ok(());
    }
    let mut prefix = Vec::new();
    let read_result =
        File::open(path).and_then(|file| file.take(PREFIX_BYTES).read_to_end(&mut prefix));
    read_result.map_err(|error| Error::from(error).with_source(path.display()))?;
    let prefix = String::from_utf8_lossy(&prefix).to_lowercase();
    let prefix = prefix.trim_start_matches('\u{feff}').trim_start();
    let has_html_extension = path.extension().is_some_and(|extension| {
        ["html", "htm"].iter().any(|html| extension.eq_ignore_ascii_case(html))
    });
    if has_html_extension
        || prefix.is_empty()
        || prefix.starts_with("<!doctype html")
        || prefix.starts_with("<html")
    {
        return Ok(());
    }
    Err(Error::new(ErrorKind::InvalidOption, "--report would replace this file, which is not HTML")
        .with_source(path.display())
        .with_hint("follow --report with the name of the page, such as report.html"))
}

fn create_output_file(path: &Path, input_paths: &[PathBuf]) -> Result<OutputFile> {
    if path == "-" {
        return Err(Error::new(
            ErrorKind::InvalidOption,
            "standard output has the result, so this output requires a file name",
        ));
    }
    Ok(OutputFile::create(path, input_paths)?)
}

fn write_and_commit(mut file: OutputFile, path: &Path, text: &str) -> Result<()> {
    file.write_all(text.as_bytes())
        .map_err(|error| Error::from(error).with_source(path.display()))?;
    Ok(file.commit()?)
}

fn adapt_to_terminal(style: Style) -> Style {
    // On Windows, creating the stream also enables the console's escape codes.
    let has_color = anstream::AutoStream::auto(io::stdout()).current_choice()
        == anstream::ColorChoice::AlwaysAnsi;
    let width = terminal_size::terminal_size_of(io::stdout())
        .map_or(DEFAULT_TEXT_WIDTH, |(width, _)| width.0.into());
    style.with_color(has_color).with_width(width)
}

/// Formats the command line so that it can be typed again.
fn format_command_line() -> String {
    let arguments = std::env::args_os().skip(1).map(|argument| {
        let argument = argument.to_string_lossy();
        let is_safe =
            |character: char| character.is_alphanumeric() || "-_./:=,@+".contains(character);
        match !argument.is_empty() && argument.chars().all(is_safe) {
            true => argument.into_owned(),
            false => format!("\"{}\"", argument.replace('"', "\\\"")),
        }
    });
    ["outsample".to_owned()].into_iter().chain(arguments).collect::<Vec<_>>().join(" ")
}
