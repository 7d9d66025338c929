//! Resolves which columns make up which model.

use outsample_base::{OptionId, message};
use outsample_data::{Source, quote};

use super::options::{
    DEFAULT_PREDICTION_COLUMN, DEFAULT_SCORE_COLUMN, ModelOutput, ScoreOptions, Task,
};
use super::sources::{JoinedSources, TRUTH_SOURCE};
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{CONFIDENCE, PRED, TRUTH};
use crate::roles::{infer_role, list_unnamed_columns};
use crate::text::format_names;

/// One model's columns.
#[derive(Clone, Debug)]
pub(super) struct ModelColumns {
    pub(super) name: String,
    pub(super) source_index: usize,
    /// The column of predicted labels or values.
    pub(super) predicted: Option<String>,
    /// The model's other output.
    pub(super) scores: Option<ModelOutput>,
}

/// Returns the truth's column. Call it first, so that a missing truth is reported before any other
/// missing column.
pub(super) fn resolve_truth<'a>(
    sources: &JoinedSources,
    options: &'a ScoreOptions,
) -> Result<&'a str> {
    let source = sources.get_source(TRUTH_SOURCE);
    match &options.truth {
        Some(column) => _ = source.require_column(column)?,
        None => require_default_column(source, options.truth_column(), TRUTH)?,
    }
    Ok(options.truth_column())
}

/// Returns the models of all sources, in the order given.
pub(super) fn resolve_models(
    sources: &JoinedSources,
    options: &ScoreOptions,
) -> Result<Vec<ModelColumns>> {
    let mut models = Vec::new();
    if sources.model_names.is_empty() {
        models = resolve_source_models(sources, TRUTH_SOURCE, options)?;
    }
    for (source_index, file_name) in (1..).zip(&sources.model_names) {
        let file_models = resolve_source_models(sources, source_index, options)?;
        let has_one_model = file_models.len() == 1;
        models.extend(file_models.into_iter().map(|model| ModelColumns {
            name: if has_one_model {
                file_name.clone()
            } else {
                format!("{file_name}:{}", model.name)
            },
            ..model
        }));
    }
    options.metrics.check_models(&models.iter().map(|model| &model.name).collect::<Vec<_>>())?;
    Ok(models)
}

fn resolve_source_models(
    sources: &JoinedSources,
    source_index: usize,
    options: &ScoreOptions,
) -> Result<Vec<ModelColumns>> {
    let mut outputs = options.outputs.0.clone();
    if outputs.iter().all(|output| matches!(output, ModelOutput::Confidence(_))) {
        let source = sources.get_source(source_index);
        let has_default_score = outputs.is_empty()
            && options.task == Task::Classification
            && source.find_column(DEFAULT_SCORE_COLUMN).is_some();
        if !has_default_score || source.find_column(DEFAULT_PREDICTION_COLUMN).is_some() {
            let column =
                resolve_default_prediction(source, !sources.is_truth_file[source_index], options)?;
            outputs.insert(0, ModelOutput::Predicted(column.to_owned()));
        }
        outputs
            .extend(has_default_score.then(|| ModelOutput::Score(DEFAULT_SCORE_COLUMN.to_owned())));
    }
    let create_model =
        |predicted: Option<&ModelOutput>, scores: Option<&ModelOutput>| ModelColumns {
            name: predicted.or(scores).map(ModelOutput::column).unwrap_or_default().to_owned(),
            source_index,
            predicted: predicted.map(|output| output.column().to_owned()),
            scores: scores.cloned(),
        };
    let (predicted, scores): (Vec<_>, Vec<_>) =
        outputs.iter().partition(|output| matches!(output, ModelOutput::Predicted(_)));
    if let ([predicted], [scores]) = (&predicted[..], &scores[..]) {
        return Ok(vec![create_model(Some(predicted), Some(scores))]);
    }
    let models = outputs.iter().map(|output| match output {
        ModelOutput::Predicted(_) => Ok(create_model(Some(output), None)),
        ModelOutput::Score(_) | ModelOutput::Probabilities(_) => {
            Ok(create_model(None, Some(output)))
        }
        ModelOutput::Confidence(_) => Err(Error::new(
            ErrorKind::ConflictingOptions,
            message![CONFIDENCE, " requires exactly one ", PRED, " and no other output"],
        )),
    });
    models.collect()
}

/// Returns the prediction column of a source for which no option names one.
///
/// A competition submission names it as the truth file does. Beside any other column that could be
/// the prediction, that name is more likely a copy of the truth, which would score perfectly.
fn resolve_default_prediction<'a>(
    source: &Source,
    is_model_file: bool,
    options: &'a ScoreOptions,
) -> Result<&'a str> {
    let truth_column = options.truth_column();
    let has_column = |name| source.find_column(name).is_some();
    if !is_model_file || has_column(DEFAULT_PREDICTION_COLUMN) || !has_column(truth_column) {
        require_default_column(source, DEFAULT_PREDICTION_COLUMN, PRED)?;
        return Ok(DEFAULT_PREDICTION_COLUMN);
    }
    let mut candidates = list_unnamed_columns(source, &options.list_named_columns());
    candidates.retain(|name| infer_role(name).is_none());
    if candidates.is_empty() {
        return Ok(truth_column);
    }
    let message = format!(
        "the prediction column is ambiguous: {} may be a copy of the truth, and the file also has {}",
        quote(truth_column),
        format_names(&candidates)
    );
    Err(Error::new(ErrorKind::ColumnRole, message)
        .with_source(source.name())
        .with_hint(message!["name the column with ", PRED]))
}

/// Requires the default `column` of `option`, and mentions that option if it is missing.
fn require_default_column(source: &Source, column: &str, option: OptionId) -> Result<()> {
    let Err(error) = source.require_column(column) else { return Ok(()) };
    let column_hint = error.hint().cloned().unwrap_or_default();
    Err(error.with_hint(message!["name the column with ", option, "; ", column_hint]).into())
}
