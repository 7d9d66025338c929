//! The result of `validate`.

use report::Figure;
use serde::{Deserialize, Serialize};

use crate::results::{ModelComparison, SplitSizes, TrainingSummary};
use crate::training::OutOfFoldTable;

/// The result of `validate`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ValidateResult {
    /// What the models were trained on.
    #[serde(flatten)]
    pub training: TrainingSummary,
    /// The sizes of each split.
    pub splits: Vec<SplitSizes>,
    /// The models, their differences and the requirements.
    #[serde(flatten)]
    pub comparison: ModelComparison,
    /// For classifiers on one hold-out of independent rows, the bound on their error rates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hoeffding: Option<HoeffdingBound>,
    /// The thinned curves and scatter plots, if figures were requested.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
    /// The out-of-fold predictions, if they were to be kept. They are not serialized.
    #[serde(skip)]
    pub predictions: Option<OutOfFoldTable>,
}

/// Hoeffding's bound, which holds for every distribution and for all the models at once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HoeffdingBound {
    /// The largest difference between a true error rate and the measured one.
    pub margin: f64,
    /// The number of test rows that would reduce the margin to 0.01.
    pub rows_for_one_percent: u64,
}
