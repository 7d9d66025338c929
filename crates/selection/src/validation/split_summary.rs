use crate::aggregation::SplitGeometry;

/// The sizes of one split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SplitSummary {
    /// The index of the split among the splitter's splits.
    pub index: usize,
    /// The number of training rows.
    #[cfg_attr(feature = "serde", serde(rename = "train"))]
    pub train_count: usize,
    /// The number of training rows without the duplicates of a bootstrap sample. Intervals use it.
    #[cfg_attr(feature = "serde", serde(rename = "distinct_train"))]
    pub distinct_train_count: usize,
    /// The number of test rows.
    #[cfg_attr(feature = "serde", serde(rename = "test"))]
    pub test_count: usize,
}

impl SplitSummary {
    pub(super) fn new(
        index: usize,
        train_count: usize,
        test_count: usize,
        row_count: usize,
    ) -> Self {
        let distinct_train_count = train_count.min(row_count - test_count);
        Self { index, train_count, distinct_train_count, test_count }
    }
}

/// Returns the sizes of `splits`, whose test rows are taken to have no groups.
pub(crate) fn measure_splits(splits: &[SplitSummary]) -> SplitGeometry {
    let train_counts = splits.iter().map(|split| split.distinct_train_count);
    SplitGeometry {
        split_count: splits.len(),
        test_count: splits.iter().map(|split| split.test_count).sum::<usize>() as f64,
        train_count: train_counts.clone().sum::<usize>() as f64,
        min_train_count: train_counts.min().unwrap_or_default() as f64,
        mean_group_size: 1.0,
    }
}
