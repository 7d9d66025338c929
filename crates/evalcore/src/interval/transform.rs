//! The t interval on a transformed scale.

use super::{InfluenceMoments, Interval, IntervalMethod, Level, SamplingError};
use crate::{Metric, Undefined};

/// A map from a metric's range to the real line, under which its estimate is closer to normal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Transform {
    Identity,
    /// `log(value)`.
    Log,
    /// `log(value)` for the square root of a mean, whose interval is the root of that mean's.
    LogRoot,
    /// `log(1 - value)`.
    LogComplement,
    /// The logit of the value's relative position between a minimum and a maximum.
    Logit(f64, f64),
}

impl Transform {
    /// Returns the transform for the range of `metric`.
    pub(crate) fn from_metric(metric: Metric) -> Self {
        let (min, max) = metric.definition().range;
        match (min.is_finite(), max.is_finite()) {
            (true, true) => Self::Logit(min, max),
            (true, false) => Self::Log,
            (false, true) => Self::LogComplement,
            (false, false) => Self::Identity,
        }
    }

    /// Returns the magnitude relative to which the standard error of `value` is large or small.
    pub(crate) fn compute_magnitude(self, value: f64) -> f64 {
        if self == Self::LogComplement { 1.0 - value } else { value.abs() }
    }

    /// Computes the t interval of `value` on the transformed scale, and maps it back.
    pub(crate) fn compute_interval(
        self,
        value: f64,
        moments: &InfluenceMoments,
        level: Level,
    ) -> Result<Interval, Undefined> {
        let SamplingError { standard_error, degrees_of_freedom, skewness } =
            moments.compute_sampling_error()?;
        // A sample that lacks the rare large values of a heavy tail has both a low mean and a low
        // variance. The bound on that side moves out by the Cornish-Fisher term for the skewness
        // (Hall, 1992), minus what the transform's curvature corrects. A bounded metric has no
        // heavy tail.
        let z_squared = level.critical_z().powi(2);
        let correct_skewness =
            |curvature: f64| skewness * (2.0 * z_squared + 1.0) / 6.0 - curvature * z_squared / 2.0;
        let skewness_correction = match self {
            Self::Identity => correct_skewness(0.0),
            Self::Log => correct_skewness(standard_error / value).max(0.0),
            Self::LogRoot => correct_skewness(2.0 * standard_error / value).max(0.0),
            Self::LogComplement => correct_skewness(standard_error / (value - 1.0)).min(0.0),
            Self::Logit(..) => 0.0,
        };
        let t = level.critical_t(degrees_of_freedom);
        let [low, high] = [skewness_correction.min(0.0) - t, skewness_correction.max(0.0) + t]
            .map(|critical_value| self.shift_value(value, critical_value * standard_error));
        (low.is_finite() && high.is_finite()).ok_or(Undefined::TooFewRows)?;
        Ok(Interval { low, high, method: IntervalMethod::Influence })
    }

    /// Moves `value` on the transformed scale by a distance that equals `offset` to first order.
    fn shift_value(self, value: f64, offset: f64) -> f64 {
        match self {
            Self::Identity => value + offset,
            Self::Log | Self::LogRoot => value * (offset / value).exp(),
            Self::LogComplement => 1.0 - (1.0 - value) * (-offset / (1.0 - value)).exp(),
            Self::Logit(min, max) => {
                let above_min = value - min;
                let below_max = max - value;
                let logit_offset = offset * (max - min) / (above_min * below_max);
                let inverse_odds = below_max / above_min * (-logit_offset).exp();
                min + (max - min) / (1.0 + inverse_odds)
            }
        }
    }
}
