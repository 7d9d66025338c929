//! The p-value of a Monte Carlo permutation test, and its significance.

use evalcore::{Level, Undefined};

/// The maximum number of resamples or permutations.
pub(crate) const MAX_RESAMPLE_COUNT: usize = 1_000_000;

/// The relative difference up to which two statistics tie: summation order accounts for it.
const TIE_TOLERANCE: f64 = 1e-12;

/// Computes the fraction of statistics that are at least `observed`, which counts as one of them.
///
/// `magnitude` is the size of the values from which the statistics were computed.
pub(crate) fn compute_permutation_p_value(
    observed: f64,
    permuted: impl ExactSizeIterator<Item = f64>,
    magnitude: f64,
) -> f64 {
    let permutation_count = permuted.len();
    let extreme_count =
        permuted.filter(|&value| value >= observed - TIE_TOLERANCE * magnitude).count();
    (1 + extreme_count) as f64 / (1 + permutation_count) as f64
}

/// Returns whether `p_value` is defined and below 1 minus `level`.
pub(crate) fn is_significant(p_value: Result<f64, Undefined>, level: Level) -> bool {
    p_value.is_ok_and(|p_value| p_value < 2.0 * level.tail_probability())
}
