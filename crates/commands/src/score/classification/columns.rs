//! Reads the truth and the classifiers' output columns.

use outsample_data::{Labels, Rule, quote};

use super::probabilities::{ClassProbabilities, ProbabilityRequest};
use crate::error::{Error, ErrorKind, Result};
use crate::score::model_columns::ModelColumns;
use crate::score::options::{ModelOutput, ScoreOptions};
use crate::score::row_metadata::{RowMetadata, read_with_metadata};
use crate::score::sources::{JoinedSources, JoinedTables, TRUTH_SOURCE, create_score_hint};

/// One model's output columns, as read.
pub(super) struct OutputColumns {
    pub(super) predicted: Option<Labels>,
    /// The scores or the confidences.
    pub(super) scores: Option<Vec<f64>>,
    pub(super) probabilities: Option<ClassProbabilities>,
}

/// Reads the truth and each model's outputs. Each column of labels still has its own codes.
pub(super) fn read_columns(
    mut sources: JoinedSources,
    models: &[ModelColumns],
    options: &ScoreOptions,
) -> Result<(Labels, Vec<OutputColumns>, JoinedTables, RowMetadata)> {
    let truth =
        sources.request_column(TRUTH_SOURCE, |request| request.labels(options.truth_column()));
    let mut handles = Vec::new();
    for ModelColumns { source_index, predicted, scores, .. } in models {
        let predicted = predicted
            .as_ref()
            .map(|column| sources.request_column(*source_index, |request| request.labels(column)));
        handles.push(match scores {
            Some(ModelOutput::Score(column) | ModelOutput::Confidence(column)) => {
                let scores = sources.request_column(*source_index, |request| {
                    request.numbers(column, Rule::Extended)
                });
                (predicted, Some(scores), None)
            }
            Some(ModelOutput::Probabilities(spec)) => (
                predicted,
                None,
                Some(ProbabilityRequest::new(&mut sources, *source_index, spec, options)?),
            ),
            Some(ModelOutput::Predicted(_)) | None => (predicted, None, None),
        });
    }
    let (mut tables, metadata) = read_with_metadata(sources, options)?;
    let truth = tables.take(truth);
    let mut outputs = Vec::new();
    for (model, (predicted, scores, probabilities)) in models.iter().zip(handles) {
        let predicted = predicted.map(|handle| tables.take(handle));
        if let Some((labels, column)) = predicted.as_ref().zip(model.predicted.as_ref())
            && labels.is_fractional()
            && !truth.is_fractional()
        {
            let (row, label) = find_fractional_label(labels);
            let message = format!("{} looks like a score, not a label", quote(label));
            return Err(Error::new(ErrorKind::LabelMismatch, message)
                .with_location(tables.locate_cell(model.source_index, row, column))
                .with_hint(create_score_hint()));
        }
        outputs.push(OutputColumns {
            predicted,
            scores: scores.map(|handle| tables.take(handle)),
            probabilities: probabilities
                .map(|request| request.take_probabilities(&mut tables, &truth, options))
                .transpose()?,
        });
    }
    Ok((truth, outputs, tables, metadata))
}

/// Returns the first row whose label is not an integer, and that label.
fn find_fractional_label(labels: &Labels) -> (usize, &str) {
    let get_label = |row: usize| labels.names[labels.codes[row] as usize].as_str();
    let is_fractional =
        |&row: &usize| get_label(row).parse().is_ok_and(|number: f64| number.fract() != 0.0);
    let row = (0..labels.codes.len()).find(is_fractional).unwrap_or(0);
    (row, get_label(row))
}
