//! Arithmetic on metric values that may be undefined.

use evalcore::Undefined;

/// The value of a metric, or the reason why it is undefined.
pub(crate) type MetricValue = Result<f64, Undefined>;

/// Converts the output of a user-defined metric: NaN and the infinities are undefined.
pub(crate) fn require_finite(value: f64) -> MetricValue {
    if value.is_finite() { Ok(value) } else { Err(Undefined::NotFinite) }
}

/// Computes `lhs - rhs`, which is undefined if either is.
pub(crate) fn subtract_values(lhs: MetricValue, rhs: MetricValue) -> MetricValue {
    Ok(lhs? - rhs?)
}

/// Computes the mean of `values`, which is undefined if any of them is.
pub(crate) fn compute_mean(values: &[MetricValue]) -> MetricValue {
    Ok(values.iter().copied().sum::<MetricValue>()? / values.len() as f64)
}
