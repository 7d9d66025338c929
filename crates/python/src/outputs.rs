//! The files that `report`, `plots`, `predictions` and `out` name.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use commands::split::SplitWriter;
use commands::{Error, ErrorKind, OutOfFoldTable, Result};
use outsample_data::OutputFile;
use report::{Document, Style};

/// A command's output files. They are created before the work starts, so that an invalid path
/// fails at once, and each appears only when it is complete.
pub(crate) struct Outputs {
    /// The inputs, which no output may replace.
    input_paths: Vec<PathBuf>,
    report: Option<OutputFile>,
    predictions: Option<(OutputFile, PathBuf)>,
}

impl Outputs {
    pub(crate) fn create(
        input_paths: Vec<PathBuf>,
        report: Option<&Path>,
        predictions: Option<&Path>,
    ) -> Result<Self> {
        if report.is_some() && report == predictions {
            return Err(Error::new(
                ErrorKind::ConflictingOptions,
                "`report` and `predictions` name the same file",
            ));
        }
        let report = report.map(|path| OutputFile::create(path, &input_paths)).transpose()?;
        let predictions = predictions
            .map(|path| create_table_file(path, &input_paths).map(|file| (file, path.to_owned())))
            .transpose()?;
        Ok(Self { input_paths, report, predictions })
    }

    /// Writes the HTML page if it was requested, and each figure to `plot_directory` if there is one.
    pub(crate) fn write_figures(
        &mut self,
        document: &Document,
        style: &Style,
        plot_directory: Option<&Path>,
    ) -> Result<()> {
        if let Some(directory) = plot_directory {
            fs::create_dir_all(directory)
                .map_err(|error| Error::from(error).with_source(directory.display()))?;
            for figure in document.figures() {
                let path = directory.join(format!("{}.svg", figure.stem()));
                write_and_commit(OutputFile::create(&path, &self.input_paths)?, &figure.to_svg())?;
            }
        }
        self.report.take().map_or(Ok(()), |file| write_and_commit(file, &document.to_html(style)))
    }

    pub(crate) fn write_predictions(&mut self, table: &OutOfFoldTable) -> Result<()> {
        let Some((mut file, path)) = self.predictions.take() else { return Ok(()) };
        table.write_csv(&mut file, Some(&path))?;
        Ok(file.commit()?)
    }

    /// Writes one file if `path` has an extension, and otherwise a directory of train and test files.
    pub(crate) fn write_splits(&self, writer: &mut SplitWriter, path: &Path) -> Result<()> {
        if path.extension().is_none() || path.is_dir() {
            return writer.write_to_directory(path, &self.input_paths);
        }
        let mut file = create_table_file(path, &self.input_paths)?;
        writer.write_assignments(&mut file, Some(path))?;
        Ok(file.commit()?)
    }
}

fn create_table_file(path: &Path, input_paths: &[PathBuf]) -> Result<OutputFile> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if !matches!(extension.to_str(), Some("csv" | "tsv" | "txt" | "")) {
        let error = Error::new(ErrorKind::InvalidOption, "tables are written as text");
        return Err(error.with_source(path.display()).with_hint("end the name with .csv or .tsv"));
    }
    Ok(OutputFile::create(path, input_paths)?)
}

fn write_and_commit(mut file: OutputFile, text: &str) -> Result<()> {
    file.write_all(text.as_bytes())?;
    Ok(file.commit()?)
}
