use evalcore::{Evaluation, Level, SerialDependence};

use super::split_summary::{SplitSummary, measure_splits};
use crate::aggregation::{SplitInference, compute_mean_group_size};
use crate::error::Result;
use crate::gather::gather;
use crate::predictions::Predictions;
use crate::target::Target;
use crate::task::Supervised;

/// The predictions for the test rows of each split, concatenated in the order of the splits.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "T::Target: serde::Serialize + serde::de::DeserializeOwned")
)]
#[non_exhaustive]
pub struct OutOfFold<T: Supervised> {
    /// The predictions.
    pub predictions: Predictions<T>,
    /// The index of each prediction's split.
    pub split_indices: Vec<usize>,
    /// The group code of each prediction, if the target has groups.
    pub groups: Option<Vec<u32>>,
    /// The rank of each prediction's time, if the target has times or a serial order.
    pub times: Option<Vec<u32>>,
    /// Whether serial dependence is assumed, and not tested for.
    has_explicit_times: bool,
}

impl<T: Supervised> OutOfFold<T> {
    pub(super) fn new(
        predictions: Predictions<T>,
        splits: &[SplitSummary],
        target: &Target<T>,
    ) -> Self {
        let split_indices =
            splits.iter().flat_map(|split| std::iter::repeat_n(split.index, split.test_count));
        let groups = target.groups().map(|groups| gather(groups, &predictions.rows));
        let times = target.times().map(|times| gather(times, &predictions.rows));
        let has_explicit_times = target.has_explicit_times();
        Self {
            predictions,
            split_indices: split_indices.collect(),
            groups,
            times,
            has_explicit_times,
        }
    }

    /// Returns a copy in the order of the data's rows, as stacking requires. The repeats of a row
    /// are adjacent.
    #[must_use]
    pub fn sort_by_row(&self) -> Self {
        let mut order = Vec::from_iter(0..self.split_indices.len());
        order.sort_by_key(|&index| self.predictions.rows[index]);
        Self {
            predictions: self.predictions.select(&order),
            split_indices: gather(&self.split_indices, &order),
            groups: self.groups.as_ref().map(|groups| gather(groups, &order)),
            times: self.times.as_ref().map(|times| gather(times, &order)),
            has_explicit_times: self.has_explicit_times,
        }
    }

    /// Returns the predictions with their weights, groups and times. If there are no groups and a
    /// row has several predictions, those form a group.
    ///
    /// # Errors
    ///
    /// If the columns were modified so that their lengths differ or a weight is invalid.
    pub fn to_evaluation(&self) -> Result<Evaluation<'_>> {
        let mut evaluation = self.predictions.to_evaluation()?;
        if let Some(groups) = &self.groups {
            evaluation = evaluation.with_groups(groups)?;
        } else if has_duplicates(&self.predictions.rows) {
            evaluation = evaluation.with_groups(&self.predictions.rows)?;
        }
        if let Some(times) = &self.times {
            let mode = match self.has_explicit_times {
                true => SerialDependence::Assumed,
                false => SerialDependence::Tested,
            };
            evaluation = evaluation.with_times(times, mode)?;
        }
        Ok(evaluation)
    }
}

/// Returns the parameters of the intervals and tests over `splits`, whose predictions are `rows`.
pub(super) fn create_inference<T: Supervised>(
    splits: &[SplitSummary],
    rows: Option<&OutOfFold<T>>,
    level: Level,
) -> SplitInference {
    let mut geometry = measure_splits(splits);
    if let Some(OutOfFold { split_indices, groups: Some(groups), .. }) = rows {
        let pairs = split_indices.iter().copied().zip(groups.iter().copied());
        geometry.mean_group_size = compute_mean_group_size(pairs);
    }
    SplitInference { geometry, unmatched_repeat_count: 1.0, level, computes_intervals: true }
}

fn has_duplicates(rows: &[usize]) -> bool {
    let mut is_seen = vec![false; rows.iter().max().map_or(0, |&row| row + 1)];
    rows.iter().any(|&row| std::mem::replace(&mut is_seen[row], true))
}
