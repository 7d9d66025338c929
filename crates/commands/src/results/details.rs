//! The thresholds and counts behind a model's metrics.

use serde::{Deserialize, Serialize};

use super::count::Count;

/// The score at or above which a row is predicted positive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Threshold {
    /// The rule that chose it.
    pub rule: String,
    /// The rule's threshold on all rows: a probability if the scores are logits, and `None` if it
    /// is infinite.
    pub value: Option<f64>,
    /// Whether each row was labeled with a threshold that was chosen without it.
    pub cross_fitted: bool,
}

/// A confusion matrix, with a row for each true label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ConfusionMatrix {
    /// The labels of the rows and of the columns.
    pub labels: Vec<String>,
    /// The counts.
    #[serde(flatten)]
    pub matrix: CountMatrix,
}

/// A contingency table of true classes and clusters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ContingencyTable {
    /// The true classes, which label the rows.
    pub labels: Vec<String>,
    /// The clusters, which label the columns.
    pub clusters: Vec<String>,
    /// The counts.
    #[serde(flatten)]
    pub matrix: CountMatrix,
}

/// A matrix of counts: dense up to 1,000 rows and columns, and sparse above.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CountMatrix {
    /// Every count, row by row.
    #[serde(rename = "counts")]
    Dense(Vec<Vec<Count>>),
    /// The row index, column index and count of each nonzero cell.
    #[serde(rename = "cells")]
    Sparse(Vec<(u32, u32, Count)>),
}

impl CountMatrix {
    pub(crate) fn new(
        row_count: usize,
        column_count: usize,
        cells: &[evalcore::classification::Cell],
    ) -> Self {
        const MAX_DENSE_SIZE: usize = 1000;
        let entries = cells.iter().map(|cell| (cell.truth, cell.predicted, Count(cell.weight)));
        if row_count.max(column_count) > MAX_DENSE_SIZE {
            return Self::Sparse(entries.collect());
        }
        let mut counts = vec![vec![Count(0.0); column_count]; row_count];
        entries.for_each(|(row, column, count)| counts[row as usize][column as usize] = count);
        Self::Dense(counts)
    }

    /// Returns the row index, column index and count of each nonzero cell.
    pub fn list_nonzero_cells(&self) -> Vec<(usize, usize, f64)> {
        match self {
            Self::Dense(rows) => (0..)
                .zip(rows)
                .flat_map(|(row, counts)| {
                    (0..).zip(counts).map(move |(column, count)| (row, column, count.0))
                })
                .filter(|&(.., count)| count != 0.0)
                .collect(),
            Self::Sparse(cells) => cells
                .iter()
                .map(|&(row, column, count)| (row as usize, column as usize, count.0))
                .collect(),
        }
    }
}

/// One class's row of the classification report. An undefined value is `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClassMetrics {
    /// The label, as in the input.
    pub label: String,
    /// The display name that the label was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The class's precision.
    pub precision: Option<f64>,
    /// The class's recall.
    pub recall: Option<f64>,
    /// The class's F1 score.
    pub f1: Option<f64>,
    /// The number of rows whose true class it is.
    pub support: Count,
}
