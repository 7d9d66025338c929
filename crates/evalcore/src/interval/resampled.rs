//! The interval of a mean over resampled splits.

use super::moments::MIN_RELATIVE_ERROR;
use super::{Estimate, Interval, IntervalMethod, Level};
use crate::summation::power_of_two_scale;
use crate::{Column, FloatColumn, InputError, Real, Result, Undefined};

/// Computes the mean of a metric over splits that share training rows, with Nadeau and Bengio's
/// (2003) interval: the variance of the J `values` times `1 / J + test_to_train`, with t on J - 1
/// degrees of freedom. For k folds, `test_to_train` is `1 / (k - 1)`, and a single repeat gives a
/// conservative interval.
///
/// The bounds are clamped to `range`, which for a built-in metric is `metric.info().range`.
///
/// # Errors
///
/// If `values` is empty or not finite, or `test_to_train` is negative or not finite.
pub fn corrected_t_interval(
    values: impl Column<Item: Real>,
    test_to_train: f64,
    range: (f64, f64),
    level: Level,
) -> Result<Estimate> {
    let values = FloatColumn::new(&values);
    InputError::check_finite("values", values)?;
    if !(0.0..f64::INFINITY).contains(&test_to_train) {
        return Err(InputError::setting("test_to_train", test_to_train, "0 or more").into());
    }
    let first = values.iter().next().ok_or(InputError::Empty { argument: "values" })?;
    let split_count = values.len() as f64;
    let mean = first + values.iter().map(|value| value - first).sum::<f64>() / split_count;
    let deviations = values.iter().map(|value| value - mean);
    let scale = power_of_two_scale(deviations.clone().map(f64::abs).fold(0.0, f64::max));
    let scaled_squares: f64 = deviations.map(|deviation| (deviation * scale).powi(2)).sum();
    let scaled_variance = scaled_squares / (split_count - 1.0);
    let standard_error = (scaled_variance * (split_count.recip() + test_to_train)).sqrt() / scale;
    let interval = if values.len() == 1 {
        Err(Undefined::TooFewRows)
    } else if standard_error <= MIN_RELATIVE_ERROR * mean.abs() {
        Err(Undefined::ZeroVariance)
    } else {
        let margin = level.critical_t(split_count - 1.0) * standard_error;
        let interval = Interval::symmetric(mean, margin, IntervalMethod::CorrectedT);
        (mean.abs() + margin).is_finite().then_some(interval).ok_or(Undefined::Overflow)
    };
    Ok(Estimate::clamped(mean, interval, range))
}
