use evalcore::{EncodedPredictions, Evaluation, ScoreKind};
use models::{Classification, Model, Scores, Task};
use ndarray::{ArrayView2, Axis};
use outsample_base::InputError;

use crate::error::Result;
use crate::gather::gather;
use crate::target::Target;
use crate::task::{Supervised, TargetColumn};

/// A model's predictions for some rows, with their truth. Every column is as long as `rows`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "T::Target: serde::Serialize + serde::de::DeserializeOwned")
)]
#[non_exhaustive]
pub struct Predictions<T: Task> {
    /// The index of each row in the data.
    pub rows: Vec<usize>,
    /// The true values or class codes.
    pub truth: Vec<T::Target>,
    /// The predicted values or class codes.
    pub predicted: Vec<T::Target>,
    /// The scores of each class, if the classifier provides scores and they were required.
    pub scores: Option<Scores>,
    /// The sample weights, if the target has weights.
    pub weights: Option<Vec<f64>>,
    /// The code of the positive class, if the target has one. It may occur in no row.
    pub positive: Option<u32>,
}

/// The output of a prediction closure for one split. It converts from a `Vec` and from [`Scores`].
#[derive(Clone, Debug, PartialEq)]
pub struct ModelOutput<T: Task> {
    /// The value or class code of each test row.
    pub predicted: Vec<T::Target>,
    /// The score of each test row and class, if there are scores.
    pub scores: Option<Scores>,
}

impl<T: Task> From<Vec<T::Target>> for ModelOutput<T> {
    fn from(predicted: Vec<T::Target>) -> Self {
        Self { predicted, scores: None }
    }
}

impl From<Scores> for ModelOutput<Classification> {
    fn from(scores: Scores) -> Self {
        Self { predicted: scores.to_labels(), scores: Some(scores) }
    }
}

impl<T: Supervised> Predictions<T> {
    /// Validates the `output` for `rows`, and gathers their truth and weights from `target`.
    pub(crate) fn new(
        target: &Target<T>,
        rows: Vec<usize>,
        output: ModelOutput<T>,
    ) -> Result<Self> {
        let ModelOutput { predicted, scores } = output;
        let class_count = target.label_names().len();
        InputError::check_length("predicted", predicted.len(), rows.len())?;
        T::as_column(&predicted).check_values("predicted", class_count)?;
        if let Some(Scores { values, .. }) = &scores {
            InputError::check_length("scores", values.nrows(), rows.len())?;
            let found = values.ncols();
            if found != class_count {
                let expected = class_count;
                return Err(
                    models::Error::ColumnCount { argument: "scores", found, expected }.into()
                );
            }
        }
        let truth = gather(target.truth(), &rows);
        let weights = target.weights().map(|weights| gather(weights, &rows));
        Ok(Self { rows, truth, predicted, scores, weights, positive: target.positive })
    }

    /// Applies `model` to `rows` of `features`.
    pub(crate) fn from_model(
        model: &dyn Model<Task = T>,
        features: ArrayView2<'_, f64>,
        target: &Target<T>,
        rows: Vec<usize>,
        requires_scores: bool,
    ) -> Result<Self> {
        let predicted = model.predict_rows(features, &rows)?;
        let scores = if requires_scores { model.scores_for_rows(features, &rows)? } else { None };
        Self::new(target, rows, ModelOutput { predicted, scores })
    }

    /// Returns the predictions as an [`Evaluation`], with their weights and positive class.
    ///
    /// # Errors
    ///
    /// If the columns were modified so that their lengths differ or a weight is invalid.
    pub fn to_evaluation(&self) -> Result<Evaluation<'_>> {
        let evaluation = match (T::as_column(&self.truth), T::as_column(&self.predicted)) {
            (TargetColumn::Values(truth), TargetColumn::Values(predicted)) => {
                Evaluation::regression(truth, predicted)
            }
            (TargetColumn::Codes(truth), TargetColumn::Codes(predicted)) => {
                Evaluation::from_encoded(EncodedPredictions {
                    truth,
                    predicted: Some(predicted),
                    scores: self.scores.as_ref().map(convert_scores),
                    positive: self.positive,
                    labels: None,
                })
            }
            _ => unreachable!("`truth` and `predicted` have the same element type"),
        }?;
        apply_weights(evaluation, self.weights.as_deref())
    }

    /// Returns the entries at `indices`, which index these predictions and not the data.
    pub(crate) fn select(&self, indices: &[usize]) -> Self {
        let select_scores =
            |scores: &Scores| Scores { values: scores.values.select(Axis(0), indices), ..*scores };
        Self {
            rows: gather(&self.rows, indices),
            truth: gather(&self.truth, indices),
            predicted: gather(&self.predicted, indices),
            scores: self.scores.as_ref().map(select_scores),
            weights: self.weights.as_ref().map(|weights| gather(weights, indices)),
            positive: self.positive,
        }
    }

    /// Appends `other`. The result has scores only if both have them.
    pub(crate) fn append(&mut self, other: Self) {
        self.rows.extend(other.rows);
        self.truth.extend(other.truth);
        self.predicted.extend(other.predicted);
        if let (Some(weights), Some(other_weights)) = (&mut self.weights, other.weights) {
            weights.extend(other_weights);
        }
        self.scores = self.scores.take().zip(other.scores).and_then(|(mut scores, appended)| {
            scores.are_probabilities &= appended.are_probabilities;
            scores.values.append(Axis(0), appended.values.view()).ok().map(|()| scores)
        });
    }
}

fn convert_scores(scores: &Scores) -> (evalcore::Scores<'_>, ScoreKind) {
    let kind = if scores.are_probabilities { ScoreKind::Probability } else { ScoreKind::Margin };
    (evalcore::Scores::PerClass(scores.values.view()), kind)
}

/// Sets the `weights` of `evaluation`, if there are any.
pub(crate) fn apply_weights<'a>(
    evaluation: Evaluation<'a>,
    weights: Option<&'a [f64]>,
) -> Result<Evaluation<'a>> {
    Ok(match weights {
        Some(weights) => evaluation.with_weights(weights)?,
        None => evaluation,
    })
}
