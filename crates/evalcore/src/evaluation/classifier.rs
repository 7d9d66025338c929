//! A classifier's predictions as codes, and their cached summaries.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use ndarray::Axis;

use super::scores::{CowScores, ScoreKind, Scores};
use crate::cache::get_or_try_init;
use crate::classification::Confusion;
use crate::cow_column::CowColumn;
use crate::interval::SamplingDesign;
use crate::probability::{Forecasts, compute_log_odds};
use crate::ranking::Ranking;
use crate::{Error, FloatColumn, InputKind, Label, Result};

/// What identifies a label after it is encoded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LabelName {
    pub(crate) text: String,
    pub(crate) integer: Option<i64>,
}

/// The true classes with predicted classes, scores or both.
#[derive(Clone, Debug, Default)]
pub(crate) struct ClassifierOutputs<'a> {
    pub(crate) truth: Cow<'a, [u32]>,
    pub(super) predicted: Option<Cow<'a, [u32]>>,
    pub(super) scores: Option<(CowScores<'a>, ScoreKind)>,
    pub(crate) positive: Option<u32>,
    /// The classes that averages run over.
    pub(crate) labels: Option<Cow<'a, [u32]>>,
    /// The label of each code. It is empty if the caller supplied the codes.
    pub(crate) label_names: Arc<[LabelName]>,
    pub(super) confusion: OnceLock<Confusion<u32>>,
    pub(super) ranking: OnceLock<Ranking>,
}

impl ClassifierOutputs<'_> {
    /// Creates outputs without predictions. `truth` holds indices into `labels`.
    pub(super) fn from_truth<L: Label>(truth: Vec<u32>, labels: &[L]) -> Self {
        let to_name = |label: &L| LabelName { text: label.name(), integer: label.as_integer() };
        let positive = L::find_default_positive(labels);
        Self {
            truth: truth.into(),
            positive: positive.map(|index| index.unwrap_or(labels.len()) as u32),
            label_names: labels.iter().map(to_name).collect(),
            ..Self::default()
        }
    }

    pub(super) fn select(&self, rows: &[usize]) -> ClassifierOutputs<'static> {
        let gather = |codes: &[u32]| rows.iter().map(|&row| codes[row]).collect();
        ClassifierOutputs {
            truth: gather(&self.truth),
            predicted: self.predicted.as_deref().map(gather),
            scores: self.scores.as_ref().map(|(scores, kind)| (scores.select(rows), *kind)),
            positive: self.positive,
            labels: self.labels.as_ref().map(|labels| labels.to_vec().into()),
            label_names: Arc::clone(&self.label_names),
            ..ClassifierOutputs::default()
        }
    }

    /// Borrows the same rows with another positive class.
    pub(crate) fn view_with_positive(&self, positive: Option<u32>) -> ClassifierOutputs<'_> {
        ClassifierOutputs {
            truth: Cow::Borrowed(&self.truth),
            predicted: self.predicted.as_deref().map(Cow::from),
            scores: self.view_scores().map(|(scores, kind)| (scores.into(), kind)),
            positive,
            labels: self.labels.as_deref().map(Cow::from),
            label_names: Arc::clone(&self.label_names),
            ..ClassifierOutputs::default()
        }
    }

    /// Returns whether `other` has the same true labels, which it may have encoded differently.
    pub(super) fn has_same_truth(&self, other: &ClassifierOutputs<'_>) -> bool {
        let [lhs_names, rhs_names] = [&self.label_names, &other.label_names];
        if lhs_names == rhs_names || lhs_names.is_empty() || rhs_names.is_empty() {
            return self.truth == other.truth;
        }
        let mut rows = self.truth.iter().zip(other.truth.iter());
        rows.all(|(&lhs, &rhs)| lhs_names[lhs as usize].text == rhs_names[rhs as usize].text)
    }

    pub(super) fn supports_input(&self, input: InputKind) -> bool {
        match (input, &self.scores) {
            (InputKind::Labels, _) => self.predicted.is_some(),
            (InputKind::Scores, Some(_)) => true,
            (InputKind::Probabilities, Some((_, kind))) => *kind != ScoreKind::Margin,
            (InputKind::ClassScores, Some((scores, _))) => matches!(scores, CowScores::PerClass(_)),
            _ => false,
        }
    }

    /// Returns the predicted classes, or an empty slice if there are none.
    pub(crate) fn predicted(&self) -> &[u32] {
        self.predicted.as_deref().unwrap_or_default()
    }

    pub(super) fn view_scores(&self) -> Option<(Scores<'_>, ScoreKind)> {
        self.scores.as_ref().map(|(scores, kind)| (scores.view(), *kind))
    }

    pub(super) fn require_scores(&self) -> Result<(Scores<'_>, ScoreKind)> {
        self.view_scores().ok_or(Error::MissingInput {
            operation: "Evaluation",
            required: InputKind::Scores,
            found: InputKind::Labels,
        })
    }

    pub(crate) fn require_positive(&self) -> Result<u32> {
        self.positive.ok_or(Error::PositiveClassRequired)
    }

    /// Returns whether there are scores for more than two classes.
    pub(crate) fn has_multiclass_scores(&self) -> bool {
        matches!(self.view_scores(), Some((Scores::PerClass(matrix), _)) if matrix.ncols() > 2)
    }

    /// Returns scores that order the rows by the probability of the positive class.
    pub(crate) fn get_positive_scores(&self) -> Result<CowColumn<'_>> {
        let code = self.require_positive()?;
        let column = code as usize;
        Ok(match self.require_scores()? {
            (Scores::Positive(scores), _) => CowColumn::Borrowed(scores),
            (Scores::PerClass(matrix), _) if column >= matrix.ncols() => {
                return Err(Error::MissingScoreColumn { code, column_count: matrix.ncols() });
            }
            (Scores::PerClass(matrix), ScoreKind::Logit) => CowColumn::Owned(
                matrix.outer_iter().map(|row| compute_log_odds(row.to_vec(), column)).collect(),
            ),
            (Scores::PerClass(matrix), _) => {
                CowColumn::Borrowed(FloatColumn::F64(matrix.index_axis_move(Axis(1), column)))
            }
        })
    }

    pub(crate) fn get_confusion(&self, design: &SamplingDesign<'_>) -> Result<&Confusion<u32>> {
        get_or_try_init(&self.confusion, || {
            let mut confusion =
                Confusion::count(&self.truth, self.predicted(), design.combined_weights())?;
            if let Some(labels) = &self.labels {
                confusion = confusion.with_labels(labels)?;
            }
            Ok(match self.positive {
                Some(positive) => confusion.with_positive(&positive),
                None => confusion.without_positive(),
            })
        })
    }

    pub(crate) fn get_ranking(&self, design: &SamplingDesign<'_>) -> Result<&Ranking> {
        get_or_try_init(&self.ranking, || {
            let scores = self.get_positive_scores()?;
            Ranking::from_codes(
                &self.truth,
                self.positive,
                scores.view(),
                design.combined_weights(),
            )
        })
    }

    pub(crate) fn to_forecasts<'b>(
        &'b self,
        design: &'b SamplingDesign<'_>,
    ) -> Result<Forecasts<'b>> {
        let (scores, kind) = self.require_scores()?;
        let weights = design.combined_weights();
        let forecasts = match scores {
            Scores::Positive(scores) => {
                Forecasts::from_codes(&self.truth, self.require_positive()?, scores, weights)?
            }
            Scores::PerClass(matrix) => {
                // With two classes, calibration is that of the positive class, not of the top
                // label.
                let column = self.positive.filter(|&code| code < 2 && matrix.ncols() == 2);
                Forecasts::from_code_matrix(&self.truth, matrix, weights)?
                    .with_calibration_column(column.map(|code| code as usize))
            }
        };
        Ok(match kind {
            ScoreKind::Probability => forecasts,
            ScoreKind::Logit => forecasts.logits(),
            ScoreKind::Margin => forecasts.into_margins(),
        })
    }
}
