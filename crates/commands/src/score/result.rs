//! The result of `score`.

use report::{Figure, Table};
use serde::{Deserialize, Serialize};

use super::options::Task;
use crate::results::{Count, InputSummary, ModelComparison, ModelResult, Note};

/// The result of `score`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScoreResult {
    /// The rows.
    #[serde(flatten)]
    pub input: InputSummary,
    /// The kind of prediction.
    pub task: Task,
    /// The positive class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub positive: Option<String>,
    /// The column of sampling weights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<String>,
    /// The dependence between rows that the intervals and tests account for.
    #[serde(default)]
    pub dependence: Dependence,
    /// The resamples behind the intervals, if they come from the bootstrap.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bootstrap: Option<BootstrapSettings>,
    /// The names of the folds, in the order of each metric's `splits`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<String>,
    /// The models, their differences and the requirements.
    #[serde(flatten)]
    pub comparison: ModelComparison,
    /// What the constant baseline predicts, if the metrics have its values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trivial: Option<String>,
    /// The metrics within each slice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slices: Vec<SliceResult>,
    /// Remarks on how the input was interpreted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    /// The data that only documents display.
    #[serde(flatten)]
    pub attachments: ScoreAttachments,
}

/// The columns that make rows dependent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dependence {
    /// The group columns, given or detected.
    pub groups: Vec<String>,
    /// The time column, given or detected.
    pub time: Option<String>,
}

/// The resamples behind bootstrap intervals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BootstrapSettings {
    /// The number of resamples.
    pub resamples: u32,
    /// Their random seed.
    pub seed: u64,
}

/// The rows that share a value of the `by` column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SliceResult {
    /// That value.
    pub name: String,
    /// The number of rows, or the sum of their counts.
    pub rows: Count,
    /// Each model's metrics on these rows.
    pub models: Vec<ModelResult>,
}

/// The parts of a document that cannot be derived from the other fields of a [`ScoreResult`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ScoreAttachments {
    /// Each model's name and its classification report, with the averages.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub classification_reports: Vec<(String, Table)>,
    /// The thinned curves and scatter plots, if figures were requested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub figures: Option<Vec<Figure>>,
}
