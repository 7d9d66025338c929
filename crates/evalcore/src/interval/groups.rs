//! Cluster-robust moments, for groups of rows that were sampled together.

use std::sync::Arc;

use outsample_base::parallel;

use super::{Influence, InfluenceMoments, SamplingError};
use crate::summation::ROWS_PER_TASK;
use crate::{Encoded, FloatColumn};

/// Each row's group.
#[derive(Clone, Debug)]
pub(super) struct Groups {
    pub(super) codes: Arc<Vec<u32>>,
    pub(super) group_count: usize,
}

impl Groups {
    pub(super) fn new<L>(groups: Encoded<L>) -> Self {
        Self { group_count: groups.labels.len(), codes: Arc::new(groups.codes) }
    }

    pub(super) fn select(&self, rows: &[usize]) -> Self {
        Self::new(Encoded::new(Vec::from_iter(rows.iter().map(|&row| self.codes[row]))))
    }

    /// Returns whether each group has one of `rows`.
    pub(super) fn find_present(&self, rows: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut is_present = vec![false; self.group_count];
        rows.for_each(|row| is_present[self.codes[row] as usize] = true);
        is_present
    }

    /// Returns whether, among `rows`, each group lies within one group of `other`.
    pub(super) fn is_nested_in(&self, other: &Self, mut rows: impl Iterator<Item = usize>) -> bool {
        let mut parents = vec![None; self.group_count];
        rows.all(|row| {
            *parents[self.codes[row] as usize].get_or_insert(other.codes[row]) == other.codes[row]
        })
    }
}

/// The sums over the rows of one group.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct GroupSums {
    /// The weighted sum of the influence values.
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    pub(crate) influence: f64,
    /// The weight in each of the estimate's two denominators.
    pub(crate) denominators: [f64; 2],
}

impl GroupSums {
    pub(crate) fn merge(&mut self, other: Self) {
        self.influence += other.influence;
        self.denominators.iter_mut().zip(other.denominators).for_each(|(lhs, rhs)| *lhs += rhs);
    }
}

/// Sums the weighted influence values within each of `group_count` groups.
pub(crate) fn sum_by_group(
    influence: &Influence<'_>,
    codes: &[u32],
    group_count: usize,
    weights: Option<FloatColumn<'_>>,
) -> Vec<GroupSums> {
    const TASKS_PER_BATCH: usize = 8;
    let mut groups = vec![GroupSums::default(); group_count];
    // Influence values are computed in parallel, one batch at a time, and summed in row order.
    for batch in parallel::split_range(0..codes.len(), TASKS_PER_BATCH * ROWS_PER_TASK) {
        let tasks = parallel::split_range(batch.clone(), ROWS_PER_TASK).collect();
        let blocks = parallel::map(tasks, |rows| {
            let mut values = vec![0.0; rows.len()];
            influence.fill(rows, &mut values);
            values
        });
        for (row, value) in batch.zip(blocks.into_iter().flatten()) {
            let weight = weights.map_or(1.0, |weights| weights.at(row));
            if weight > 0.0 {
                let mask = influence.get_denominator_mask(row);
                let denominators = mask.map(|is_included| weight * f64::from(is_included));
                groups[codes[row] as usize]
                    .merge(GroupSums { influence: weight * value, denominators });
            }
        }
    }
    groups
}

/// Computes the moments of the contributions of `groups` to an estimate of about this `magnitude`.
///
/// A group's leverage shrinks its own residual. As in the jackknife (Bell and McCaffrey, 2002), its
/// contribution is therefore divided by 1 minus its fraction of the estimate's denominator. The
/// correction is normalized so that it leaves groups of equal leverage unchanged.
pub(crate) fn compute_group_moments(
    mut groups: Vec<GroupSums>,
    magnitude: f64,
    total_weight: f64,
) -> InfluenceMoments {
    groups.retain(|group| *group != GroupSums::default());
    let denominators =
        [0, 1].map(|index| groups.iter().map(|group| group.denominators[index]).sum::<f64>());
    let normalization = 1.0 - (groups.len() as f64).recip();
    let mut moments = InfluenceMoments::new(magnitude);
    for group in groups {
        let leverage =
            (group.denominators[0] / denominators[0]).max(group.denominators[1] / denominators[1]);
        if leverage >= 1.0 {
            // The whole denominator is in this group, so there is effectively one unit.
            let mut single_unit = InfluenceMoments::new(magnitude);
            single_unit.add(0, 0.0, 1.0);
            return single_unit;
        }
        moments.add(0, group.influence / total_weight * normalization / (1.0 - leverage), 1.0);
    }
    moments
}

/// Raises the variance of `group_moments` to that for independent rows, if there are few groups.
/// Their own estimate is then noisy, and is lowest in the samples whose interval would miss.
pub(crate) fn apply_variance_floor(
    group_moments: InfluenceMoments,
    compute_row_moments: impl FnOnce() -> InfluenceMoments,
) -> InfluenceMoments {
    const MIN_GROUP_COUNT_WITHOUT_FLOOR: f64 = 30.0;
    if group_moments.unit_count() < MIN_GROUP_COUNT_WITHOUT_FLOOR
        && let Ok(group_error) = group_moments.compute_sampling_error_or_zero()
        && let Ok(SamplingError { standard_error, .. }) =
            compute_row_moments().compute_sampling_error()
        && standard_error > group_error.standard_error
    {
        return group_moments
            .replace_sampling_error(SamplingError { standard_error, ..group_error });
    }
    group_moments
}
