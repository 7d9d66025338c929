//! The fields that the results of `validate`, `tune` and `diagnose` share.

use serde::{Deserialize, Serialize};

use super::input_summary::InputSummary;

/// The data that the models were trained on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TrainingSummary {
    /// The rows.
    #[serde(flatten)]
    pub input: InputSummary,
    /// The target column.
    pub target: String,
    /// The positive class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub positive: Option<String>,
    /// The feature columns.
    pub features: Vec<String>,
    /// The columns that are not features because of their detected role, or on request.
    pub left_out: Vec<String>,
    /// The splitting scheme and its seed.
    pub splitting: String,
    /// Whether the copies of a counted row can be in both a training and a test set.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub splits_counted_rows: bool,
}
