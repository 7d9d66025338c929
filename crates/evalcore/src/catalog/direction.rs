//! Which values of a metric are better.

/// Which values of a metric are better. A loss is never negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Direction {
    /// Higher values.
    Higher,
    /// Lower values.
    Lower,
    /// Values nearer to 0.
    NearZero,
}

impl Direction {
    /// Returns how much better `value` is than `baseline`. The result is positive if it is better,
    /// also for a loss.
    pub fn gain(self, value: f64, baseline: f64) -> f64 {
        match self {
            Self::Higher => value - baseline,
            Self::Lower => baseline - value,
            Self::NearZero => baseline.abs() - value.abs(),
        }
    }
}
