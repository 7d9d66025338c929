//! A value with its confidence interval.

use std::fmt;

use crate::Undefined;

/// A point estimate and its confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Estimate {
    /// The point estimate.
    pub value: f64,
    /// The confidence interval, or the reason that there is none.
    pub interval: Result<Interval, Undefined>,
}

impl Estimate {
    /// Creates an estimate whose interval is clamped to `range` and includes `value`.
    pub(crate) fn clamped(
        value: f64,
        interval: Result<Interval, Undefined>,
        range: (f64, f64),
    ) -> Self {
        Self { value, interval: interval.map(|interval| interval.clamp_to_range(value, range)) }
    }

    /// Shifts the estimate and its interval to `value`, as a cross-validation result in `range`.
    pub(crate) fn recenter(self, value: f64, range: (f64, f64)) -> Self {
        let offset = value - self.value;
        let interval = self.interval.map(|Interval { low, high, .. }| Interval {
            low: low + offset,
            high: high + offset,
            method: IntervalMethod::CvInfluence,
        });
        Self::clamped(value, interval, range)
    }
}

/// Formats the estimate as `0.8000 [0.3755, 0.9638]`, to the formatter's precision.
impl fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let precision = formatter.precision().unwrap_or(4);
        write!(formatter, "{:.precision$}", self.value)?;
        let Ok(Interval { low, high, .. }) = self.interval else { return Ok(()) };
        write!(formatter, " [{low:.precision$}, {high:.precision$}]")
    }
}

/// A confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Interval {
    /// The lower bound.
    pub low: f64,
    /// The upper bound.
    pub high: f64,
    /// The method that computed it.
    pub method: IntervalMethod,
}

impl Interval {
    /// Returns the lower and the upper bound.
    pub fn bounds(self) -> (f64, f64) {
        (self.low, self.high)
    }

    /// Returns whether `value` lies in the interval, bounds included.
    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Clamps the bounds to `min..=max`, and extends them to include `value`, which pseudocounts
    /// and rounding can leave just outside.
    pub(crate) fn clamp_to_range(self, value: f64, (min, max): (f64, f64)) -> Self {
        Self { low: self.low.max(min).min(value), high: self.high.min(max).max(value), ..self }
    }

    /// Extends the bounds to include those of `other`.
    pub(crate) fn extend_to(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), ..self }
    }

    pub(crate) fn symmetric(center: f64, margin: f64, method: IntervalMethod) -> Self {
        Self { low: center - margin, high: center + margin, method }
    }
}

/// The method of an [`Interval`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum IntervalMethod {
    /// Wilson's score interval for a proportion.
    Wilson,
    /// A t interval from the rows' influence values.
    Influence,
    /// The bias-corrected jackknife interval of an average over small classes.
    Jackknife,
    /// The interval of the expected calibration error, which allows for its upward bias.
    CalibrationBound,
    /// The interval from the influence values of out-of-fold rows, with an inflated variance.
    CvInfluence,
    /// The interval between two order statistics.
    OrderStatistics,
    /// The exact binomial bound for an AUC of 0 or 1.
    Bound,
    /// Student's t interval for the mean of independent values.
    T,
    /// Nadeau and Bengio's corrected t interval for a mean over splits.
    CorrectedT,
    /// DeLong's interval for a difference of two AUCs.
    Delong,
    /// Bonett and Price's interval for a difference of two paired proportions.
    BonettPrice,
    /// The percentile bootstrap.
    Percentile,
    /// The bias-corrected and accelerated bootstrap.
    Bca,
}
