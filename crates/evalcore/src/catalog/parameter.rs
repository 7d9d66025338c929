//! The parameter that follows `@` in a metric's name.

use std::fmt;

use super::average::Average;

/// A metric's parameter, by what it means.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Parameter {
    Quantile(f64),
    Beta(f64),
    Power(f64),
    Clip(f64),
    Rank(usize),
}

impl Parameter {
    /// Checks the range. The error describes the valid values.
    pub(super) fn validate(self) -> Result<(), &'static str> {
        match self {
            Self::Quantile(quantile) => {
                (0.0..=1.0).contains(&quantile).ok_or("given a quantile from 0 to 1")
            }
            Self::Beta(beta) => (beta > 0.0 && beta.is_finite()).ok_or("given a beta above 0"),
            Self::Clip(clip) => {
                (clip > 0.0 && clip < 0.5).ok_or("given a clip above 0 and below 0.5")
            }
            Self::Power(power) => (power.is_finite() && (power <= 0.0 || power >= 1.0))
                .ok_or("given a power that is at most 0 or at least 1"),
            Self::Rank(k) => (k > 0).ok_or("given an integer k of 1 or more"),
        }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Quantile(value) | Self::Beta(value) | Self::Power(value) => {
                write!(formatter, "{value}")
            }
            Self::Clip(clip) => write!(formatter, "{clip:e}"),
            Self::Rank(k) => write!(formatter, "{k}"),
        }
    }
}

/// A field of a `Metric` variant.
pub(super) trait Argument {
    /// Returns the one of `average` and `text` that applies to this field, or `self` if that is
    /// `None`. Text that does not parse gives a value that [`Parameter::validate`] rejects.
    fn replace(self, average: Option<Average>, text: Option<&str>) -> Self;
}

impl Argument for Average {
    fn replace(self, average: Option<Average>, _: Option<&str>) -> Self {
        average.unwrap_or(self)
    }
}

impl Argument for f64 {
    fn replace(self, _: Option<Average>, text: Option<&str>) -> Self {
        text.map_or(self, |text| text.parse().unwrap_or(f64::NAN))
    }
}

impl Argument for usize {
    fn replace(self, _: Option<Average>, text: Option<&str>) -> Self {
        text.map_or(self, |text| text.parse().unwrap_or(0))
    }
}
