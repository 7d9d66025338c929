//! The sizes of a set of splits, and the variance factors that follow from them.

use outsample_base::FloatColumn;

/// The variance factor of a paired difference is this plus the ratio of test to training rows,
/// and at least [`MIN_DIFFERENCE_FACTOR`].
const DIFFERENCE_INTERCEPT: f64 = 1.25;
const MIN_DIFFERENCE_FACTOR: f64 = 1.5;

/// The range of the variance factor of a mean. The minimum applies to five folds of 100 or more rows.
const MIN_FACTOR: f64 = 1.6;
const MAX_FACTOR: f64 = 2.25;

/// The factor is at least this plus the ratio of test to training rows.
const TEST_TO_TRAIN_INTERCEPT: f64 = 1.35;

/// Up to this number of splits, the variance of the split values often exceeds the row-level one
/// by chance, which widens the interval. With more splits the factor has to make up for that.
const FEW_SPLIT_COUNT: usize = 5;
const MANY_SPLITS_FACTOR: f64 = 1.75;

/// Below this effective size of the smallest training set, the factor grows with its inverse square
/// root, since learners are less stable on few rows.
const SMALL_TRAIN_COUNT: f64 = 80.0;

/// The sizes of a set of splits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SplitGeometry {
    pub(crate) split_count: usize,
    /// The total number of test rows.
    pub(crate) test_count: f64,
    /// The total number of distinct training rows.
    pub(crate) train_count: f64,
    /// The number of distinct rows in the smallest training set.
    pub(crate) min_train_count: f64,
    /// The mean number of test rows that a group has in one split. It is 1 without groups.
    pub(crate) mean_group_size: f64,
}

impl SplitGeometry {
    pub(crate) fn test_to_train(&self) -> f64 {
        self.test_count / self.train_count
    }

    /// Returns the number of disjoint test sets, which is k for any number of repeats of k folds.
    pub(super) fn count_disjoint_test_sets(&self) -> f64 {
        (self.split_count as f64).min(1.0 + self.train_count / self.test_count)
    }

    /// Computes the factor on the variance of a mean, for test rows with these `weights`.
    ///
    /// A row affects the mean both as a test row and through the models that are trained on it, and
    /// the out-of-fold losses show only the first effect. No estimator of the second is unbiased for
    /// every learner (Bengio and Grandvalet, 2004), so the constants are empirical: they give trees,
    /// one nearest neighbour and wide least squares their coverage in `benches/simulation`.
    pub(super) fn compute_mean_factor(&self, weights: Option<FloatColumn<'_>>) -> f64 {
        let effective_train_count =
            self.min_train_count * weights.map_or(1.0, compute_kish_efficiency);
        let lower_bounds = [
            TEST_TO_TRAIN_INTERCEPT + self.test_to_train(),
            if self.split_count > FEW_SPLIT_COUNT { MANY_SPLITS_FACTOR } else { MIN_FACTOR },
            MIN_FACTOR * (SMALL_TRAIN_COUNT / effective_train_count).sqrt(),
            // Averaging within a group reduces the first effect more than the second.
            MAX_FACTOR - (MAX_FACTOR - MIN_FACTOR) / self.mean_group_size,
        ];
        lower_bounds.into_iter().fold(MIN_FACTOR, f64::max).min(MAX_FACTOR)
    }

    /// Computes the factor on the variance of a paired difference. It is smaller than that of a
    /// mean, because a row affects the training of both learners, and much of that cancels.
    pub(super) fn compute_difference_factor(&self) -> f64 {
        (DIFFERENCE_INTERCEPT + self.test_to_train()).clamp(MIN_DIFFERENCE_FACTOR, MAX_FACTOR)
    }
}

/// Computes Kish's effective sample size of `weights`, divided by their number.
fn compute_kish_efficiency(weights: FloatColumn<'_>) -> f64 {
    let mean = weights.iter().sum::<f64>() / weights.len() as f64;
    weights.len() as f64 / weights.iter().map(|weight| (weight / mean).powi(2)).sum::<f64>()
}

/// Computes [`SplitGeometry::mean_group_size`] from the split index and the group code of each test
/// row. The rows of one split must be consecutive.
pub(crate) fn compute_mean_group_size(rows: impl Iterator<Item = (usize, u32)>) -> f64 {
    let mut last_split_by_group = Vec::new();
    let mut row_count = 0_usize;
    let mut pair_count = 0_usize;
    for (split_index, group) in rows {
        let group = group as usize;
        last_split_by_group.resize(last_split_by_group.len().max(group + 1), None);
        pair_count +=
            usize::from(last_split_by_group[group].replace(split_index) != Some(split_index));
        row_count += 1;
    }
    row_count as f64 / pair_count as f64
}
