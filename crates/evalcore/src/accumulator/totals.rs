//! The size of the sample that an accumulator has seen.

use crate::interval::SamplingDesign;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Totals {
    /// The sum of the frequency counts of the rows whose weight is above 0.
    pub(super) observation_count: f64,
    pub(super) weight: f64,
    /// Whether any batch had sampling weights.
    pub(super) is_weighted: bool,
}

impl Totals {
    pub(super) fn from_design(design: &SamplingDesign<'_>) -> Self {
        Self {
            observation_count: design.count_observations(),
            weight: design.total_weight(),
            is_weighted: design.weights().is_some(),
        }
    }

    pub(super) fn checked_add(self, other: Self) -> Result<Self> {
        let weight = self.weight + other.weight;
        weight.is_finite().ok_or(Error::WeightOverflow)?;
        Ok(Self {
            observation_count: self.observation_count + other.observation_count,
            weight,
            is_weighted: self.is_weighted || other.is_weighted,
        })
    }

    pub(super) fn mean_weight(self) -> f64 {
        self.weight / self.observation_count
    }
}

/// Returns whether a deserialized `weight` is finite and not negative.
#[cfg(feature = "serde")]
pub(super) fn is_valid_weight(weight: f64) -> bool {
    (0.0..f64::INFINITY).contains(&weight)
}
