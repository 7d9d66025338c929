//! Converts each kind of model output to predicted labels and scores.

use evalcore::ranking::ThresholdRule;
use evalcore::{EncodedPredictions, FloatColumn, InputKind, ScoreKind, Scores};
use ndarray::Array2;
use outsample_base::message;
use outsample_data::quote;
use selection::{BinaryClasses, Thresholding};

use super::classes::Classes;
use super::columns::OutputColumns;
use super::probability_range::RangeViolation;
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{CONFIDENCE, LABELS, LOGITS, MAP, METRIC, POSITIVE, PRED, PROBA, THRESHOLD};
use crate::results::{Note, Threshold};
use crate::score::model_columns::ModelColumns;
use crate::score::options::{ModelOutput, ScoreOptions};
use crate::score::row_metadata::RowMetadata;
use crate::score::sources::JoinedTables;

const DEFAULT_THRESHOLD: ThresholdRule = ThresholdRule::Fixed(0.5);

/// One classifier's labels and scores, in the shared codes.
pub(super) struct Predictions {
    predicted: Option<Vec<u32>>,
    positive_scores: Option<Vec<f64>>,
    class_scores: Option<Array2<f64>>,
    score_kind: ScoreKind,
    pub(super) threshold: Option<Threshold>,
    /// Says which default metrics are omitted because the scores are not probabilities.
    pub(super) range_note: Option<Note>,
}

impl Predictions {
    pub(super) fn new(
        outputs: OutputColumns,
        model: &ModelColumns,
        classes: &Classes,
        tables: &JoinedTables,
        metadata: &RowMetadata,
        options: &ScoreOptions,
    ) -> Result<Self> {
        let mut predictions = Self {
            predicted: outputs.predicted.map(|labels| labels.codes),
            positive_scores: outputs.scores,
            class_scores: None,
            score_kind: if options.logits { ScoreKind::Logit } else { ScoreKind::Probability },
            threshold: None,
            range_note: None,
        };
        let locate_column =
            |error: Error, column| error.with_source(&tables.summary.source).with_column(column);
        if let Some(probabilities) = outputs.probabilities {
            let top_classes = probabilities.predict_classes();
            let matrix = probabilities.into_matrix(classes.labels.len(), options.logits);
            if let Some((predicted, column)) =
                predictions.predicted.as_ref().zip(model.predicted.as_ref())
            {
                check_agreement(predicted, &top_classes, &matrix)
                    .map_err(|error| locate_column(error, column))?;
            }
            predictions.predicted.get_or_insert(top_classes);
            predictions.class_scores = Some(matrix);
        }
        match &model.scores {
            Some(ModelOutput::Confidence(_)) if options.logits => {
                let message =
                    message![CONFIDENCE, " is a probability, so ", LOGITS, " does not apply"];
                return Err(Error::new(ErrorKind::ConflictingOptions, message));
            }
            Some(ModelOutput::Confidence(_)) => {
                predictions.check_score_range(model, tables, options)?;
                predictions.convert_confidences(classes);
            }
            Some(ModelOutput::Score(column)) => match (&predictions.predicted, classes.positive) {
                (None, None) => {
                    let subject = format!("the score {}", quote(column));
                    return Err(Error::missing_positive_class(&subject, None, &classes.labels));
                }
                (Some(_), None) => predictions.positive_scores = None,
                (_, Some(_)) if options.logits => {}
                (_, Some(positive)) => {
                    predictions
                        .check_not_confidences(positive)
                        .map_err(|error| locate_column(error, column))?;
                    predictions.check_score_range(model, tables, options)?;
                }
            },
            _ => {}
        }

        let uses_default_threshold =
            predictions.predicted.is_none() && predictions.score_kind != ScoreKind::Margin;
        match (
            options.threshold.or(uses_default_threshold.then_some(DEFAULT_THRESHOLD)),
            classes.to_binary(),
        ) {
            (Some(rule), Some(binary)) => {
                predictions.apply_threshold(rule, binary, &classes.truth, metadata)?;
            }
            (Some(_), None) if options.threshold.is_some() => {
                let message =
                    message![THRESHOLD, " requires two classes, of which one is positive"];
                let hint = message![
                    "pass ",
                    POSITIVE.with_value("LABEL"),
                    ", or merge classes with ",
                    MAP.with_value("OLD=NEW")
                ];
                return Err(Error::new(ErrorKind::ConflictingOptions, message).with_hint(hint));
            }
            _ => {}
        }
        Ok(predictions)
    }

    /// Treats scores outside [0, 1] as margins, unless they are meant as probabilities: an option or
    /// a metric requires those, or the default metrics apply and the values look like them.
    fn check_score_range(
        &mut self,
        model: &ModelColumns,
        tables: &JoinedTables,
        options: &ScoreOptions,
    ) -> Result<()> {
        let Some((scores, output)) = self.positive_scores.as_ref().zip(model.scores.as_ref())
        else {
            return Ok(());
        };
        let Some(row) = scores.iter().position(|score| !(0.0..=1.0).contains(score)) else {
            return Ok(());
        };
        let violation = RangeViolation::infer(scores);
        let finding = format!("{} is not a probability", scores[row]);
        let create_error = |message| {
            Error::new(ErrorKind::InvalidProbability, message)
                .with_location(tables.locate_cell(model.source_index, row, output.column()))
                .with_hint(violation.to_hint())
        };
        let metrics = options.metrics.resolve_metrics(&[]);
        if let Some(named) =
            metrics.iter().find(|named| named.metric.inputs() == [InputKind::Probabilities])
        {
            return Err(create_error(format!("{finding}, which {} requires", named.name)));
        }
        let lacks_labels = self.predicted.is_none() && options.threshold.is_none();
        let requires_labels = lacks_labels
            && metrics.iter().any(|named| named.metric.inputs().contains(&InputKind::Labels));
        let uses_default_metrics = options.metrics.metric.is_empty();
        let is_meant_as_probability = match violation {
            RangeViolation::Rounding => uses_default_metrics || requires_labels,
            RangeViolation::Percentages => {
                options.threshold.is_none() && (uses_default_metrics || requires_labels)
            }
            RangeViolation::Logits | RangeViolation::Unknown => false,
        };
        if matches!(output, ModelOutput::Confidence(_)) {
            return Err(create_error(finding));
        } else if is_meant_as_probability {
            let alternative = message![
                "use them as ranking scores with ",
                METRIC.with_value("roc_auc,average_precision"),
                " and, for labels, ",
                THRESHOLD
            ];
            return Err(create_error(finding).with_alternative_hint(alternative));
        }
        if uses_default_metrics {
            let mut note = message![format!(
                "The column {} has values outside [0, 1], so it has no log_loss",
                quote(output.column())
            )];
            if lacks_labels {
                note = message![note, ", and no metrics of labels without ", THRESHOLD];
            }
            if violation == RangeViolation::Logits {
                note = message![note, "; ", violation.to_hint()];
            }
            self.range_note = Some(Note(message![note, "."]));
        }
        self.score_kind = ScoreKind::Margin;
        Ok(())
    }

    /// Converts the probabilities of the predicted labels to those of the positive class. With more
    /// than two classes they give no score.
    fn convert_confidences(&mut self, classes: &Classes) {
        let confidences = self.positive_scores.take().zip(classes.to_binary());
        self.positive_scores =
            confidences.zip(self.predicted.as_ref()).map(|((confidences, binary), predicted)| {
                let rows = confidences.into_iter().zip(predicted);
                rows.map(|(confidence, &code)| {
                    if code == binary.positive {
                        confidence
                    } else {
                        compute_complement(confidence)
                    }
                })
                .collect()
            });
    }

    /// Rejects scores that are evidently the confidence in each row's predicted label.
    fn check_not_confidences(&self, positive: u32) -> Result<()> {
        let Some((scores, predicted)) = self.positive_scores.as_ref().zip(self.predicted.as_ref())
        else {
            return Ok(());
        };
        let is_positive = predicted.iter().map(|&code| code == positive);
        if scores.iter().any(|score| !(0.5..=1.0).contains(score))
            || is_thresholding(scores.iter().copied().zip(is_positive))
        {
            return Ok(());
        }
        let message = "this score is never below 0.5 and no threshold converts it to the predicted labels, so it \
                       seems to be the confidence in each row's predicted label";
        let hint = message![
            "pass it as ",
            CONFIDENCE,
            ", or omit ",
            PRED,
            " if it is the positive class's score"
        ];
        Err(Error::new(ErrorKind::ColumnRole, message).with_hint(hint))
    }

    /// Replaces the predicted labels by those that the scores give under `rule`.
    fn apply_threshold(
        &mut self,
        rule: ThresholdRule,
        binary: BinaryClasses,
        truth: &[u32],
        metadata: &RowMetadata,
    ) -> Result<()> {
        let are_logits = self.score_kind == ScoreKind::Logit;
        let matrix_scores = self
            .class_scores
            .as_ref()
            .map(|matrix| extract_positive_scores(matrix, binary, are_logits));
        let Some(scores) = self.positive_scores.as_ref().or(matrix_scores.as_ref()) else {
            return Ok(());
        };
        let weights =
            metadata.combine_weights().filter(|_| !matches!(rule, ThresholdRule::Fixed(_)));
        let weights: Option<Vec<_>> = weights.map(Iterator::collect);
        let result = Thresholding::new(rule)
            .logits(are_logits)
            .weights(weights.as_deref())
            .groups(metadata.first_named_group())
            .folds(metadata.folds.as_ref().map(|folds| &folds.codes[..]))
            .predict(truth, scores, binary)?;
        self.predicted = Some(result.predicted);
        self.threshold = Some(Threshold {
            rule: rule.to_string(),
            value: Some(result.threshold).filter(|threshold| threshold.is_finite()),
            cross_fitted: result.is_cross_fitted,
        });
        Ok(())
    }

    pub(super) fn has_scores(&self) -> bool {
        self.positive_scores.is_some() || self.class_scores.is_some()
    }

    pub(super) fn to_encoded<'a>(&'a self, classes: &'a Classes) -> EncodedPredictions<'a> {
        let positive_scores =
            self.positive_scores.as_ref().map(|scores| Scores::Positive(FloatColumn::new(scores)));
        let class_scores = self.class_scores.as_ref().map(|matrix| Scores::PerClass(matrix.view()));
        EncodedPredictions {
            truth: &classes.truth,
            predicted: self.predicted.as_deref(),
            scores: positive_scores.or(class_scores).map(|scores| (scores, self.score_kind)),
            positive: classes.positive,
            labels: classes.selected.as_deref(),
        }
    }
}

/// Rejects predicted labels that mostly differ from the most probable classes. For two classes, any
/// threshold on the probabilities may have produced them.
fn check_agreement(predicted: &[u32], top_classes: &[u32], matrix: &Array2<f64>) -> Result<()> {
    let rows = predicted.iter().zip(top_classes).zip(matrix.outer_iter());
    // A tie for the top class is no disagreement.
    let disagreement_count =
        rows.filter(|&((&code, &top), ref row)| row[code as usize] < row[top as usize]).count();
    let is_thresholded = || {
        let is_second_class = predicted.iter().map(|&code| code == 1);
        matrix.ncols() == 2
            && is_thresholding(matrix.outer_iter().map(|row| row[1] - row[0]).zip(is_second_class))
    };
    if 2 * disagreement_count <= predicted.len() || is_thresholded() {
        return Ok(());
    }
    let message = message![
        format!(
            "in {disagreement_count} of {} rows, the predicted label is not the most probable class of ",
            predicted.len()
        ),
        PROBA,
        ", so the order of the classes is probably wrong"
    ];
    let hint = message![
        "give the classes in the order of the probabilities with ",
        LABELS,
        ", or omit ",
        PRED
    ];
    Err(Error::new(ErrorKind::LabelMismatch, message).with_hint(hint))
}

/// Returns whether some threshold separates the scores of the positive rows from the others.
fn is_thresholding(rows: impl Iterator<Item = (f64, bool)>) -> bool {
    let mut min_positive = f64::INFINITY;
    let mut max_negative = f64::NEG_INFINITY;
    for (score, is_positive) in rows {
        if is_positive {
            min_positive = min_positive.min(score);
        } else {
            max_negative = max_negative.max(score);
        }
    }
    min_positive > max_negative
}

/// Returns the positive class's probability, or its logit, from a matrix with two columns.
fn extract_positive_scores(
    matrix: &Array2<f64>,
    binary: BinaryClasses,
    are_logits: bool,
) -> Vec<f64> {
    let scores = matrix.outer_iter().map(|row| {
        match (row[binary.positive as usize], row[binary.negative as usize]) {
            (positive, _) if !are_logits => positive,
            // Equal infinities would give NaN.
            (positive, negative) if positive == negative => 0.0,
            (positive, negative) => positive - negative,
        }
    });
    scores.collect()
}

/// Computes `1 - probability` in decimal if it has at most 15 decimals, so that 1 - 0.9 reaches a
/// threshold of 0.1.
fn compute_complement(probability: f64) -> f64 {
    const SCALE: f64 = 1e15;
    let scaled = (probability * SCALE).round();
    if scaled / SCALE == probability { (SCALE - scaled) / SCALE } else { 1.0 - probability }
}
