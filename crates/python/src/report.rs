//! A command's result, which the Python layer renders, parses and pickles.

use std::any::Any;
use std::path::PathBuf;

use commands::compare::CompareResult;
use commands::diagnose::DiagnoseResult;
use commands::score::ScoreResult;
use commands::split::SplitResult;
use commands::tune::TuneResult;
use commands::validate::ValidateResult;
use commands::{CommandResult, RenderContext};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use report::{Document, Style};
use serde::de::DeserializeOwned;

use crate::error::create_input_error;
use crate::keywords::{convert_error, format_keyword};
use crate::outputs::Outputs;
use crate::runtime::run_detached;

const TEXT_WIDTH: usize = 120;

/// The part of [`CommandResult`] that works as a trait object.
trait AnyResult: Any + Send + Sync {
    fn create_document(&self, context: &RenderContext) -> Document;
    fn serialize_json(&self, includes_attachments: bool) -> serde_json::Result<String>;
}

impl<R: CommandResult + Clone + Send + Sync + 'static> AnyResult for R {
    fn create_document(&self, context: &RenderContext) -> Document {
        self.to_document(context)
    }

    fn serialize_json(&self, includes_attachments: bool) -> serde_json::Result<String> {
        let mut result = self.clone();
        if !includes_attachments {
            result.remove_attachments();
        }
        serde_json::to_string(&result)
    }
}

/// The result of any command.
#[pyclass(frozen, module = "outsample._native")]
pub(crate) struct Report(Box<dyn AnyResult>);

type RowIndices<'py> = Bound<'py, PyArray1<isize>>;

impl Report {
    pub(crate) fn new(result: impl CommandResult + Clone + Send + Sync + 'static) -> Self {
        Self(Box::new(result))
    }

    /// Creates the document, and the style that shows `digits` decimals.
    pub(crate) fn create_document(&self, digits: Option<usize>) -> (Document, Style) {
        let style = Style::new().with_digits(digits).with_width(TEXT_WIDTH);
        let context = RenderContext { style, format_option: Some(format_keyword) };
        let mut document = self.0.create_document(&context);
        document.add_provenance("version", env!("CARGO_PKG_VERSION"));
        (document, context.style)
    }
}

#[pymethods]
impl Report {
    /// Serializes the result. Without attachments it equals the JSON of the command line.
    fn to_json(&self, py: Python<'_>, includes_attachments: bool) -> PyResult<String> {
        run_detached(py, || {
            self.0
                .serialize_json(includes_attachments)
                .map_err(|error| PyRuntimeError::new_err(error.to_string()))
        })
    }

    /// Renders the result as `html`, `markdown`, `csv`, or else as text.
    fn render(&self, py: Python<'_>, format: &str, digits: Option<usize>) -> PyResult<String> {
        run_detached(py, || {
            let (document, style) = self.create_document(digits);
            Ok(match format {
                "html" => document.to_html(&style),
                "markdown" => document.to_markdown(&style),
                "csv" => document.to_csv(),
                _ => document.to_text(&style),
            })
        })
    }

    /// Writes the HTML page to `path`, which must not be one of `input_paths`.
    fn write_html(
        &self,
        py: Python<'_>,
        path: PathBuf,
        input_paths: Vec<PathBuf>,
        digits: Option<usize>,
    ) -> PyResult<()> {
        run_detached(py, || {
            let (document, style) = self.create_document(digits);
            let outputs = Outputs::create(input_paths, Some(&path), None);
            outputs
                .and_then(|mut outputs| outputs.write_figures(&document, &style, None))
                .map_err(convert_error)
        })
    }

    /// Returns the training and test rows of each split, for a result of `split`.
    fn list_splits<'py>(&self, py: Python<'py>) -> Vec<(RowIndices<'py>, RowIndices<'py>)> {
        let to_array = |rows: Vec<usize>| {
            Vec::from_iter(rows.into_iter().map(|row| row as isize)).into_pyarray(py)
        };
        let splits = (&*self.0 as &dyn Any)
            .downcast_ref::<SplitResult>()
            .into_iter()
            .flat_map(|result| result.splits.iter());
        splits.map(|split| (to_array(split.train), to_array(split.test))).collect()
    }
}

/// Deserializes the result of `command` from its JSON with attachments.
#[pyfunction]
pub(crate) fn restore_report(command: &str, json: &str) -> PyResult<Report> {
    fn deserialize<R: AnyResult + DeserializeOwned>(json: &str) -> PyResult<Report> {
        Ok(Report(Box::new(serde_json::from_str::<R>(json).map_err(create_input_error)?)))
    }
    match command {
        "score" => deserialize::<ScoreResult>(json),
        "validate" => deserialize::<ValidateResult>(json),
        "tune" => deserialize::<TuneResult>(json),
        "diagnose" => deserialize::<DiagnoseResult>(json),
        "compare" => deserialize::<CompareResult>(json),
        "split" => deserialize::<SplitResult>(json),
        _ => Err(create_input_error(format!("unknown command {command}"))),
    }
}
