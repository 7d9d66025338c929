//! The confidence level and its critical values.

use std::fmt;

use crate::InputError;
use crate::distribution::{normal_quantile, t_quantile};

/// A confidence level: the probability that an interval covers the true value. The default is 0.95.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "f64", try_from = "f64")
)]
pub struct Level(f64);

impl Level {
    /// Creates a level such as 0.9.
    ///
    /// # Errors
    ///
    /// Unless `level` is above 0 and below 1.
    pub fn new(level: f64) -> Result<Self, InputError> {
        if level > 0.0 && level < 1.0 {
            return Ok(Self(level));
        }
        Err(InputError::setting("level", level, "above 0 and below 1, such as 0.95"))
    }

    /// Returns the level as a number.
    pub fn get(self) -> f64 {
        self.0
    }

    /// Returns the probability beyond each bound of a two-sided interval.
    pub fn tail_probability(self) -> f64 {
        (1.0 - self.0) / 2.0
    }

    /// Returns the two-sided critical value of the standard normal distribution.
    pub(crate) fn critical_z(self) -> f64 {
        -normal_quantile(self.tail_probability())
    }

    /// Returns the two-sided critical value of Student's t distribution.
    pub(crate) fn critical_t(self, degrees_of_freedom: f64) -> f64 {
        -t_quantile(self.tail_probability(), degrees_of_freedom)
    }
}

impl Default for Level {
    fn default() -> Self {
        Self(0.95)
    }
}

impl From<Level> for f64 {
    fn from(level: Level) -> Self {
        level.0
    }
}

impl TryFrom<f64> for Level {
    type Error = InputError;

    fn try_from(level: f64) -> Result<Self, InputError> {
        Self::new(level)
    }
}

/// Formats the level as a percentage: `95%`.
impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}%", (self.0 * 1e12).round() / 1e10)
    }
}
