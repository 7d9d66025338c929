//! Intervals from bootstrap replicates.

use super::{Interval, IntervalMethod, Level};
use crate::distribution::{normal_quantile, normal_sf};
use crate::{Column, FloatColumn, InputError, Real, Result, Undefined};

/// Computes the percentile interval: two quantiles of a statistic's bootstrap `replicates`.
///
/// # Errors
///
/// If a replicate is not finite; undefined if they are fewer than two or all the same.
pub fn percentile(replicates: impl Column<Item: Real>, level: Level) -> Result<Interval> {
    let sorted = sort_replicates(FloatColumn::new(&replicates))?;
    Ok(interpolate_quantiles(
        &sorted,
        [level.tail_probability(), 1.0 - level.tail_probability()],
        IntervalMethod::Percentile,
    ))
}

/// Computes Efron's bias-corrected and accelerated interval for a statistic whose `value` is known.
///
/// The quantiles move to Φ(z₀ + (z₀ + z) / (1 - a (z₀ + z))), where Φ(z₀) is the fraction of the
/// replicates below the value, ties counting half, and a is the `acceleration`. If all replicates
/// lie on one side there is no z₀, and the result is the percentile interval, with that method.
///
/// # Errors
///
/// As [`percentile`], or if the value or the acceleration is not finite.
pub fn bca(
    replicates: impl Column<Item: Real>,
    value: f64,
    acceleration: f64,
    level: Level,
) -> Result<Interval> {
    for (argument, number) in [("value", value), ("acceleration", acceleration)] {
        if !number.is_finite() {
            return Err(InputError::setting(argument, number, "a finite number").into());
        }
    }
    let sorted = sort_replicates(FloatColumn::new(&replicates))?;
    let doubled_rank = sorted.partition_point(|&replicate| replicate < value)
        + sorted.partition_point(|&replicate| replicate <= value);
    if doubled_rank == 0 || doubled_rank == 2 * sorted.len() {
        return percentile(sorted, level);
    }
    let bias = normal_quantile(doubled_rank as f64 / (2 * sorted.len()) as f64);
    // Beyond its pole, the formula keeps its limiting value.
    let adjust_probability =
        |z: f64| normal_sf(-bias - (bias + z) / (1.0 - acceleration * (bias + z)).max(0.0));
    Ok(interpolate_quantiles(
        &sorted,
        [adjust_probability(-level.critical_z()), adjust_probability(level.critical_z())],
        IntervalMethod::Bca,
    ))
}

fn sort_replicates(replicates: FloatColumn<'_>) -> Result<Vec<f64>> {
    InputError::check_finite("replicates", replicates)?;
    let mut sorted = Vec::from_iter(replicates.iter());
    sorted.sort_unstable_by(f64::total_cmp);
    if sorted.first() == sorted.last() { Err(Undefined::ZeroVariance.into()) } else { Ok(sorted) }
}

/// Computes two quantiles by linear interpolation, as NumPy does.
fn interpolate_quantiles(
    sorted: &[f64],
    probabilities: [f64; 2],
    method: IntervalMethod,
) -> Interval {
    let [low, high] = probabilities.map(|probability| {
        let rank = probability * (sorted.len() - 1) as f64;
        let below = sorted[rank as usize];
        let above = sorted[rank.ceil() as usize];
        below + rank.fract() * (above - below)
    });
    Interval { low, high, method }
}
