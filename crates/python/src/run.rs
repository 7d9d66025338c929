//! Runs a command: a request from the Python layer in, a report out.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Command;
use commands::diagnose::DiagnoseOptions;
use commands::split::SplitWriter;
use commands::tune::TuneOptions;
use commands::validate::ValidateOptions;
use commands::{
    CustomSplitter, ModelDefinition, OutOfFoldTable, ParameterGrid, RunSettings, compare, diagnose,
    score, split, tune, validate,
};
use models::{ModelSpec, TaskKind};
use outsample_data::{Input, quote};
use pyo3::prelude::*;

use crate::error::create_input_error;
use crate::estimator::{Estimator, SharedObject, Splitter};
use crate::inputs::TableSource;
use crate::job::{Caller, Job};
use crate::keywords::{KeywordValue, Keywords, convert_error, parse_options};
use crate::outputs::Outputs;
use crate::report::Report;
use crate::runtime::run_detached;

/// The attributes of `outsample._request.Request`.
#[derive(FromPyObject)]
pub(crate) struct Request {
    command: String,
    inputs: Vec<TableSource>,
    truth_input: Option<TableSource>,
    keywords: Keywords,
    models: Vec<ModelArgument>,
    grid: Vec<(String, Vec<String>)>,
    splitter: Option<(String, Py<PyAny>)>,
    thread_count: Option<usize>,
    allows_parallel_calls: bool,
    computes_figures: bool,
    digits: Option<usize>,
    report_path: Option<PathBuf>,
    plot_directory: Option<PathBuf>,
    predictions_path: Option<PathBuf>,
    split_path: Option<PathBuf>,
}

#[derive(FromPyObject)]
enum ModelArgument {
    /// Its name, if it has one, and its spec.
    Spec(Option<String>, String),
    /// Its name, whether it is a classifier, and its adapter.
    Estimator(String, bool, Py<PyAny>),
}

/// A report, and what remains to be written to files.
struct Outcome {
    report: Report,
    predictions: Option<OutOfFoldTable>,
    split_writer: Option<SplitWriter>,
}

impl From<Report> for Outcome {
    fn from(report: Report) -> Self {
        Self { report, predictions: None, split_writer: None }
    }
}

type Work = Box<dyn FnOnce(RunSettings<'_>) -> commands::Result<Outcome> + Send>;

/// Runs `request`, and calls `on_progress(stage, completed_count, total_count)` as it advances.
#[pyfunction]
pub(crate) fn run_command(
    mut request: Request,
    on_progress: &Bound<'_, PyAny>,
) -> PyResult<Report> {
    let job = Job::new(request.allows_parallel_calls);
    let work = request.prepare_work(on_progress.py(), &job.caller)?;
    let input_paths = request
        .inputs
        .iter()
        .chain(&request.truth_input)
        .filter_map(TableSource::path)
        .cloned()
        .collect();
    let Request {
        thread_count,
        digits,
        report_path,
        plot_directory,
        predictions_path,
        split_path,
        ..
    } = request;
    let mut outputs =
        Outputs::create(input_paths, report_path.as_deref(), predictions_path.as_deref())
            .map_err(convert_error)?;
    let compute_figures = request.computes_figures;
    let keep_predictions = predictions_path.is_some();
    let outcome = job.run(thread_count, on_progress, move |caller| {
        let on_progress = &|stage: &str, progress| caller.report_progress(stage, progress);
        work(RunSettings { compute_figures, keep_predictions, on_progress }).map_err(convert_error)
    })?;
    let write_outputs = move || {
        if let Some(table) = &outcome.predictions {
            outputs.write_predictions(table)?;
        }
        if let Some((mut writer, path)) = outcome.split_writer.zip(split_path) {
            outputs.write_splits(&mut writer, &path)?;
        }
        if report_path.is_some() || plot_directory.is_some() {
            let (document, style) = outcome.report.create_document(digits);
            outputs.write_figures(&document, &style, plot_directory.as_deref())?;
        }
        Ok(outcome.report)
    };
    run_detached(on_progress.py(), || write_outputs().map_err(convert_error))
}

impl Request {
    /// Parses the options, and returns the call of the command.
    fn prepare_work(&mut self, py: Python<'_>, caller: &Arc<Caller>) -> PyResult<Work> {
        let mut inputs =
            self.inputs.iter().map(TableSource::to_input).collect::<PyResult<Vec<Input>>>()?;
        let splitter = self.splitter.take().map(|(name, adapter)| {
            Arc::new(Splitter { adapter: SharedObject::new(adapter, caller), name })
                as Arc<dyn CustomSplitter>
        });
        Ok(match self.command.as_str() {
            "score" => {
                let options = parse_options(&self.keywords, |parser| parser)?;
                let truth = self.truth_input.as_ref().map(TableSource::to_input).transpose()?;
                Box::new(move |settings| {
                    Ok(Report::new(score::run(inputs, truth, &options, settings)?).into())
                })
            }
            "validate" => {
                let mut options: ValidateOptions = self.parse_model_options(py, caller)?;
                options.training.splitter = splitter;
                Box::new(move |settings| {
                    let mut result = validate::run(inputs.remove(0), &options, settings)?;
                    Ok(Outcome {
                        predictions: result.predictions.take(),
                        ..Report::new(result).into()
                    })
                })
            }
            "tune" => {
                let mut options: TuneOptions = self.parse_model_options(py, caller)?;
                options.training.splitter = splitter;
                Box::new(move |settings| {
                    let mut result = tune::run(inputs.remove(0), &options, settings)?;
                    Ok(Outcome {
                        predictions: result.predictions.take(),
                        ..Report::new(result).into()
                    })
                })
            }
            "diagnose" => {
                let mut options: DiagnoseOptions = self.parse_model_options(py, caller)?;
                options.training.splitter = splitter;
                Box::new(move |settings| {
                    Ok(Report::new(diagnose::run(inputs.remove(0), &options, settings)?).into())
                })
            }
            "compare" => {
                let options = parse_options(&self.keywords, |parser| parser)?;
                Box::new(move |_| Ok(Report::new(compare::run(inputs, &options)?).into()))
            }
            "split" => {
                let options = parse_options(&self.keywords, |parser| parser)?;
                Box::new(move |_| {
                    let (result, writer) = split::run(inputs.remove(0), &options)?;
                    Ok(Outcome { split_writer: Some(writer), ..Report::new(result).into() })
                })
            }
            command => return Err(create_input_error(format!("unknown command {command}"))),
        })
    }

    /// Parses the options of a command that has `model`, and possibly `grid`.
    fn parse_model_options<O: clap::Args>(
        &mut self,
        py: Python<'_>,
        caller: &Arc<Caller>,
    ) -> PyResult<O> {
        let models = self
            .models
            .iter()
            .map(|model| model.to_definition(py, caller))
            .collect::<PyResult<Vec<_>>>()?;
        let grid =
            Vec::from_iter(self.grid.drain(..).map(|(key, values)| ParameterGrid { key, values }));
        for (keyword, value_count) in [("model", models.len()), ("grid", grid.len())] {
            let indices = (0..value_count)
                .map(|index| (keyword.to_owned(), KeywordValue::Text(index.to_string())));
            self.keywords.extend(indices);
        }
        parse_options(&self.keywords, |parser| {
            parse_as_index(parse_as_index(parser, "model", models), "grid", grid)
        })
    }
}

/// Makes `parser` take indices into `values` for the option `name`, whose values have no text form.
fn parse_as_index<V: Clone + Send + Sync + 'static>(
    parser: Command,
    name: &str,
    values: Vec<V>,
) -> Command {
    if values.is_empty() {
        return parser;
    }
    parser.mut_arg(name, |option| {
        option
            .value_parser(move |text: &str| text.parse().map(|index: usize| values[index].clone()))
    })
}

impl ModelArgument {
    fn to_definition(&self, py: Python<'_>, caller: &Arc<Caller>) -> PyResult<ModelDefinition> {
        match self {
            Self::Spec(name, text) => {
                let spec = text.parse::<ModelSpec>();
                let spec = spec.map_err(|error| {
                    create_input_error(format!("`model` cannot be {}: {error}", quote(text)))
                })?;
                Ok(ModelDefinition::Spec { name: name.clone(), spec })
            }
            Self::Estimator(name, is_classifier, adapter) => {
                let task =
                    if *is_classifier { TaskKind::Classification } else { TaskKind::Regression };
                let model = Arc::new(Estimator {
                    adapter: SharedObject::new(adapter.clone_ref(py), caller),
                    task,
                });
                Ok(ModelDefinition::Custom { name: name.clone(), model })
            }
        }
    }
}
