//! The result of `compare`.

use evalcore::{Direction, Level};
use serde::{Deserialize, Serialize};

use super::options::ComparisonUnit;
use crate::results::{InputSummary, NamedComparison};

/// The result of `compare`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CompareResult {
    /// The rows.
    #[serde(flatten)]
    pub input: InputSummary,
    /// What each score was measured on.
    #[serde(default)]
    pub over: ComparisonUnit,
    /// The k of the k-fold cross-validation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folds: Option<usize>,
    /// The fraction of the rows in each hold-out's test set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_size: Option<f64>,
    /// Which scores are better.
    #[serde(default = "get_default_direction")]
    pub direction: Direction,
    /// The confidence level of the intervals and tests.
    #[serde(default)]
    pub level: Level,
    /// The models, in the order given.
    pub models: Vec<RankedModel>,
    /// Each pair of models.
    pub comparisons: Vec<NamedComparison>,
    /// Over data sets, with three models or more: the test of whether any differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub friedman: Option<FriedmanResult>,
    /// Which columns were left out, or what the rows of several files were paired on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

fn get_default_direction() -> Direction {
    Direction::Higher
}

/// One model's scores and their summary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RankedModel {
    /// The model's column, file or parameters.
    pub name: String,
    /// Its mean score.
    pub mean: f64,
    /// Its mean rank; 1 is best.
    pub rank: f64,
    /// Its score on each split or data set.
    #[serde(default)]
    pub scores: Vec<f64>,
}

/// The Friedman test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FriedmanResult {
    /// The chi-squared statistic, corrected for ties.
    pub statistic: f64,
    /// Its p-value.
    pub p_value: f64,
    /// Nemenyi's smallest significant difference of mean ranks.
    pub critical_difference: f64,
}
