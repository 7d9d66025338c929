//! A classifier's scores.

use ndarray::{ArrayView2, Axis};

use crate::FloatColumn;
use crate::cow_column::CowColumn;
use crate::matrix::CowMatrix;

/// A classifier's scores. A higher score means a more probable class.
#[derive(Clone, Copy, Debug)]
pub enum Scores<'a> {
    /// The positive class's score for each row.
    Positive(FloatColumn<'a>),
    /// A matrix with a column for each class, in the order of the class codes.
    PerClass(ArrayView2<'a, f64>),
}

/// The scale of [`Scores`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum ScoreKind {
    /// Probabilities. Only the metrics that require probabilities check their range.
    Probability,
    /// Logits, which the sigmoid or the softmax maps to probabilities.
    Logit,
    /// Uncalibrated decision values, such as an SVM's margins.
    Margin,
}

/// Borrowed or owned [`Scores`].
#[derive(Clone, Debug)]
pub(super) enum CowScores<'a> {
    Positive(CowColumn<'a>),
    PerClass(CowMatrix<'a>),
}

impl<'a> From<Scores<'a>> for CowScores<'a> {
    fn from(scores: Scores<'a>) -> Self {
        match scores {
            Scores::Positive(column) => Self::Positive(CowColumn::Borrowed(column)),
            Scores::PerClass(matrix) => Self::PerClass(matrix.into()),
        }
    }
}

impl CowScores<'_> {
    pub(super) fn view(&self) -> Scores<'_> {
        match self {
            Self::Positive(column) => Scores::Positive(column.view()),
            Self::PerClass(matrix) => Scores::PerClass(matrix.view()),
        }
    }

    pub(super) fn row_count(&self) -> usize {
        match self {
            Self::Positive(column) => column.view().len(),
            Self::PerClass(matrix) => matrix.nrows(),
        }
    }

    pub(super) fn select(&self, rows: &[usize]) -> CowScores<'static> {
        match self {
            Self::Positive(column) => CowScores::Positive(column.select(rows)),
            Self::PerClass(matrix) => CowScores::PerClass(matrix.select(Axis(0), rows).into()),
        }
    }
}
