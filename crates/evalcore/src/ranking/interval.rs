//! The default intervals of ROC AUC and average precision.

use super::summary::Ranking;
use crate::catalog::Area;
use crate::interval::{InfluenceMoments, Transform, wilson_interval};
use crate::{Interval, IntervalMethod, Level, Result};

impl Ranking {
    /// Computes the interval of an area with this `value`. The other arguments describe the
    /// sampling design: `compute_class_size` returns the effective sample size of the positive
    /// (`true`) or the negative class, given that class's weight.
    pub(crate) fn compute_area_interval(
        &self,
        area: Area,
        value: f64,
        compute_mean_weight: impl FnOnce() -> f64,
        compute_class_size: impl Fn(bool, f64) -> f64,
        compute_moments: impl FnOnce() -> Result<InfluenceMoments>,
        level: Level,
    ) -> Result<Interval> {
        let transform = Transform::Logit(0.0, 1.0);
        if area == Area::PrecisionRecall {
            if value == 1.0 {
                return Ok(wilson_interval(1.0, compute_class_size(true, self.positives()), level));
            }
            return Ok(transform.compute_interval(value, &compute_moments()?, level)?);
        }
        // The smaller class limits the number of independent pairs of a positive and a negative.
        let pair_count = compute_class_size(true, self.positives())
            .min(compute_class_size(false, self.negatives()));
        if value == 0.0 || value == 1.0 {
            return Ok(compute_extreme_auc_interval(value, pair_count, level));
        }
        // A sample of a rare class may lack its few misranked rows by chance. The class gets half a
        // pseudocount with placement 0 or 1, whose weight goes to 0 as the classes become balanced.
        let mean_weight = compute_mean_weight();
        let fraction = mean_weight / self.positives() - mean_weight / self.negatives();
        let pseudocount_variance = 0.5 * value * (1.0 - value) * fraction * fraction;
        let moments = compute_moments()?.add_pseudocount_variance(pseudocount_variance);
        // The variance of AUC is at most that of a proportion of `pair_count` trials (Birnbaum and
        // Klose, 1957).
        let widest = wilson_interval(value, pair_count, level);
        Ok(transform
            .compute_interval(value, &moments, level)?
            .clamp_to_range(value, widest.bounds()))
    }
}

/// Computes the interval of an AUC whose `value` is 0 or 1: the exact binomial bound for
/// `pair_count` independent pairs that all have the same outcome.
pub(crate) fn compute_extreme_auc_interval(value: f64, pair_count: f64, level: Level) -> Interval {
    let bound = level.tail_probability().powf(pair_count.recip());
    let (low, high) = if value == 1.0 { (bound, 1.0) } else { (0.0, 1.0 - bound) };
    Interval { low, high, method: IntervalMethod::Bound }
}
