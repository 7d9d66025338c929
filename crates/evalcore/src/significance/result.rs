//! The result of a significance test.

/// A test statistic and its p-value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TestResult {
    /// The test statistic.
    pub statistic: f64,
    /// The probability of a statistic at least as extreme under the null hypothesis.
    pub p_value: f64,
}

impl TestResult {
    pub(super) const NO_DIFFERENCE: Self = Self { statistic: 0.0, p_value: 1.0 };
}
