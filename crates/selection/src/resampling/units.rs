use evalcore::{Evaluation, Metric, Undefined};
use splits::{Resampler, Rows};

use crate::error::{Error, Result};
use crate::gather::gather;

/// The maximum sum of the frequency counts if each counted row is drawn individually.
const MAX_EXPANDED_ROW_COUNT: f64 = 1e8;

/// The rows or groups that are drawn independently.
pub(super) struct SamplingUnits {
    pub(super) resampler: Resampler,
    /// `None` if the rows of `resampler` are the original rows.
    expansion: Option<RowExpansion>,
}

/// The original rows with each repeated by its count, and those of weight 0 removed.
struct RowExpansion {
    original_row_count: usize,
    /// The original index of each expanded row.
    original_rows: Vec<usize>,
}

impl SamplingUnits {
    pub(super) fn new(rows: &Rows, is_stratified: bool) -> Result<Self> {
        Ok(Self { resampler: Resampler::new(rows, is_stratified)?, expansion: None })
    }

    /// Creates the units of `model`: its rows, or else `groups`.
    pub(super) fn from_evaluation(
        model: &Evaluation<'_>,
        groups: Option<&[u32]>,
        is_stratified: bool,
    ) -> Result<Self> {
        let weights = model.weights();
        let counts = model.counts();
        let total = counts.map_or(0.0, |counts| counts.iter().sum());
        if total > MAX_EXPANDED_ROW_COUNT {
            return Err(Error::TooManyCountedRows { total, max: MAX_EXPANDED_ROW_COUNT });
        }
        let get_count = |row| {
            let has_weight = weights.is_none_or(|weights| weights.at(row) > 0.0);
            u32::from(has_weight) * counts.map_or(1, |counts| counts.at(row) as u32)
        };
        let original_row_count = model.row_count();
        let original_rows =
            Resampler::expand_counts(&Vec::from_iter((0..original_row_count).map(get_count)));
        let mut rows = Rows::new(original_rows.len());
        if let Some(groups) = groups {
            rows = rows.with_groups(gather(groups, &original_rows))?;
        }
        if let Some(encoded) = model.as_encoded().filter(|_| is_stratified) {
            rows = rows.with_strata(gather(encoded.truth, &original_rows))?;
        }
        let expansion =
            weights.or(counts).map(|_| RowExpansion { original_row_count, original_rows });
        Ok(Self { expansion, ..Self::new(&rows, is_stratified)? })
    }

    /// Returns the count of each original row in the units for whose index `is_selected` holds.
    pub(super) fn count_selected(&self, is_selected: impl FnMut(usize) -> bool) -> Vec<u32> {
        let unit_counts =
            (0..self.resampler.unit_count()).map(is_selected).map(u32::from).collect();
        self.collapse_counts(self.resampler.broadcast_to_rows(unit_counts))
    }

    /// Converts the counts of the expanded rows to those of the original rows.
    pub(super) fn collapse_counts(&self, counts: Vec<u32>) -> Vec<u32> {
        let Some(expansion) = &self.expansion else { return counts };
        let mut collapsed = vec![0; expansion.original_row_count];
        for (&row, count) in expansion.original_rows.iter().zip(counts) {
            collapsed[row] += count;
        }
        collapsed
    }
}

/// Returns the groups that are resampled for `metric` of `a` and of `b`, or `None` for single rows.
/// It fails if either has crossed groups or serial dependence.
pub(super) fn find_resampling_groups<'a>(
    a: &'a Evaluation<'_>,
    b: Option<&Evaluation<'_>>,
    metric: Metric,
) -> Result<Option<&'a [u32]>, Undefined> {
    b.map(|b| b.resampling_groups(metric)).transpose()?;
    a.resampling_groups(metric)
}
