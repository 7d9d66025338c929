//! Dual numbers for forward-mode automatic differentiation.

use std::ops::{Add, Div, Mul, Sub};

/// A value and its derivative, so that one formula gives both a metric and its influence values.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dual {
    pub(crate) value: f64,
    pub(crate) derivative: f64,
}

impl Dual {
    pub(crate) const ZERO: Self = Self::constant(0.0);
    pub(crate) const ONE: Self = Self::constant(1.0);

    pub(crate) const fn constant(value: f64) -> Self {
        Self { value, derivative: 0.0 }
    }

    pub(crate) fn sqrt(self) -> Self {
        let value = self.value.sqrt();
        Self { value, derivative: self.derivative / (2.0 * value) }
    }

    pub(crate) fn ln(self) -> Self {
        Self { value: self.value.ln(), derivative: self.derivative / self.value }
    }

    pub(crate) fn exp(self) -> Self {
        let value = self.value.exp();
        Self { value, derivative: self.derivative * value }
    }

    /// Returns the quotient, or `None` unless `divisor` is above 0.
    pub(crate) fn checked_div(self, divisor: Self) -> Option<Self> {
        (divisor.value > 0.0).then(|| self / divisor)
    }
}

impl Add for Dual {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, derivative: self.derivative + other.derivative }
    }
}

impl Sub for Dual {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { value: self.value - other.value, derivative: self.derivative - other.derivative }
    }
}

impl Mul for Dual {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let derivative = self.derivative * other.value + self.value * other.derivative;
        Self { value: self.value * other.value, derivative }
    }
}

impl Div for Dual {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        let value = self.value / other.value;
        Self { value, derivative: (self.derivative - value * other.derivative) / other.value }
    }
}
