//! The number of rows in each split.

use selection::SplitSummary;
use serde::{Deserialize, Serialize};

/// The sizes of one split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SplitSizes {
    /// The number of training rows.
    pub train: usize,
    /// The number of test rows.
    pub test: usize,
    /// The split's index, if it differs from its position because splits without test rows were skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
}

impl SplitSizes {
    pub(crate) fn from_summaries(summaries: &[SplitSummary]) -> Vec<Self> {
        let sizes = summaries.iter().enumerate().map(|(position, summary)| Self {
            train: summary.train_count,
            test: summary.test_count,
            index: (summary.index != position).then_some(summary.index),
        });
        sizes.collect()
    }
}
