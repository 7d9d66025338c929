//! A mergeable weighted mean and sum of squared deviations.

use super::pairs::Block;
use super::scaled_sum::ScaledSum;
use crate::Result;

/// A mean, stored as a nearby `shift` plus an `offset`, so that a large common part such as a
/// timestamp's costs no precision.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct ShiftedMean {
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    shift: f64,
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    offset: f64,
}

impl ShiftedMean {
    /// Returns `value` minus the mean.
    #[inline(always)]
    pub(super) fn center(self, value: f64) -> f64 {
        value - self.shift - self.offset
    }

    pub(super) fn subtract(self, other: Self) -> f64 {
        (self.shift - other.shift) + (self.offset - other.offset)
    }
}

/// The weighted mean of a column and the sum of squared deviations from it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct VarianceSums {
    weight: f64,
    pub(super) mean: ShiftedMean,
    pub(super) squares: ScaledSum,
}

impl VarianceSums {
    /// Summarizes `value(truth, predicted)` over `block`, whose total weight is `weight`.
    pub(super) fn from_block(
        block: Block<'_>,
        weight: f64,
        value: impl Fn(f64, f64) -> f64,
    ) -> Result<Self> {
        let Some((_, truth, predicted)) = block.iter_rows().next() else {
            return Ok(Self::default());
        };
        // A constant column gives exact zeros, because the shift is one of its values.
        let shift = value(truth, predicted);
        let shifted_sum = block.sum(|truth, predicted| value(truth, predicted) - shift);
        block.validate_sum(shifted_sum)?;
        let mean = ShiftedMean { shift, offset: shifted_sum / weight };
        let squares =
            block.sum_squares(weight, |truth, predicted| mean.center(value(truth, predicted)));
        Ok(Self { weight, mean, squares })
    }

    /// Adds the rows of `other` by Chan, Golub and LeVeque's update.
    pub(super) fn merge(&mut self, other: &Self) {
        if self.weight == 0.0 {
            *self = *other;
        } else if other.weight > 0.0 {
            let difference = other.mean.subtract(self.mean);
            let fraction = other.weight / (self.weight + other.weight);
            let square = |scale: f64| (difference * scale).powi(2) * self.weight * fraction;
            let between = match square(1.0) {
                sum if ScaledSum::is_safe(sum, self.weight) => ScaledSum::unscaled(sum),
                _ => ScaledSum::rescale(difference.abs(), square),
            };
            self.squares = self.squares.add(other.squares.add(between));
            self.mean.offset += difference * fraction;
            self.weight += other.weight;
        }
    }
}
