//! Sums of squares that neither overflow nor underflow.

use crate::summation::power_of_two_scale;

/// A sum of squares in this range lost nothing to underflow, and many of them can be added.
const SAFE_RANGE: (f64, f64) = (1e-270, 1e270);

/// The number `value * unit²`, where `unit` is a power of two. It is 1 unless `value` would
/// otherwise leave the range of `f64`, so ordinary sums are computed without any scaling.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct ScaledSum {
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    pub(super) value: f64,
    pub(super) unit: f64,
}

impl Default for ScaledSum {
    fn default() -> Self {
        Self::unscaled(0.0)
    }
}

impl ScaledSum {
    #[inline]
    pub(super) fn unscaled(value: f64) -> Self {
        Self { value, unit: 1.0 }
    }

    /// Returns whether a weighted `sum` of squares over rows of total `weight` needs no scaling.
    #[inline]
    pub(super) fn is_safe(sum: f64, weight: f64) -> bool {
        sum >= SAFE_RANGE.0 * weight.max(1.0) && sum <= SAFE_RANGE.1
    }

    /// Calls `sum_squares` with a factor for the numbers that it squares. `max_magnitude` is their
    /// largest absolute value.
    #[cold]
    pub(super) fn rescale(max_magnitude: f64, sum_squares: impl FnOnce(f64) -> f64) -> Self {
        let scale = select_scale(max_magnitude);
        Self { value: sum_squares(scale), unit: scale.recip() }
    }

    #[inline]
    #[must_use]
    pub(super) fn add(self, other: Self) -> Self {
        if self.unit == other.unit {
            return Self { value: self.value + other.value, ..self };
        }
        let is_self_larger = other.value == 0.0 || (self.value != 0.0 && self.unit > other.unit);
        let (larger, smaller) = if is_self_larger { (self, other) } else { (other, self) };
        Self { value: larger.value + smaller.multiply_root(larger.unit.recip()), ..larger }
    }

    /// Returns the number times `scale²`, as an `f64`.
    #[inline]
    pub(super) fn multiply_root(self, scale: f64) -> f64 {
        let factor = self.unit * scale;
        if self.value == 0.0 { self.value } else { self.value * factor * factor }
    }

    #[inline]
    pub(super) fn to_f64(self) -> f64 {
        self.value * self.unit * self.unit
    }

    #[inline]
    pub(super) fn sqrt(self) -> f64 {
        self.value.sqrt() * self.unit
    }

    pub(super) fn divide(self, divisor: Self) -> f64 {
        Self { value: self.value / divisor.value, ..self }.multiply_root(divisor.unit.recip())
    }
}

/// Returns a power of two that scales `magnitude` to about 1, and whose reciprocal is finite.
pub(super) fn select_scale(magnitude: f64) -> f64 {
    if magnitude == 0.0 { 1.0 } else { power_of_two_scale(magnitude.clamp(1e-300, 1e300)) }
}
