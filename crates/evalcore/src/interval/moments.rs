//! The moments of the sampling units' contributions to an estimate, and its standard error.
//!
//! A *unit* is a row, or a group of rows that were sampled together. Its *contribution* is its
//! influence value times its fraction of the total weight.

use crate::Undefined;
use crate::summation::sum_simd;

/// A standard error below this fraction of its estimate is rounding error.
pub(super) const MIN_RELATIVE_ERROR: f64 = 1e-14;

/// The second to fourth power sums of the units' contributions, in one or two strata.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct InfluenceMoments {
    /// The magnitude of the estimate. Contributions are divided by it, so that their fourth powers
    /// stay in range.
    magnitude: f64,
    inverse_magnitude: f64,
    strata: [PowerSums; 2],
    pseudocount_variance: f64,
}

/// The number of units in one stratum, and the power sums of their contributions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PowerSums {
    pub(crate) unit_count: f64,
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    pub(crate) second: f64,
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    pub(crate) third: f64,
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    pub(crate) fourth: f64,
}

/// The sampling distribution of an estimate, as far as its interval depends on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SamplingError {
    pub(crate) standard_error: f64,
    pub(crate) degrees_of_freedom: f64,
    pub(crate) skewness: f64,
}

impl InfluenceMoments {
    /// Creates empty moments for an estimate of about this `magnitude`.
    pub(crate) fn new(magnitude: f64) -> Self {
        let magnitude = if magnitude.is_normal() { magnitude.abs() } else { 1.0 };
        Self {
            magnitude,
            inverse_magnitude: magnitude.recip(),
            strata: Default::default(),
            pseudocount_variance: 0.0,
        }
    }

    /// Adds `unit_count` units with the same `contribution`.
    #[inline]
    pub(crate) fn add(&mut self, stratum: usize, contribution: f64, unit_count: f64) {
        let relative = contribution * self.inverse_magnitude;
        let second = unit_count * relative * relative;
        let sums = &mut self.strata[stratum];
        sums.unit_count += unit_count;
        sums.second += second;
        sums.third += second * relative;
        sums.fourth += second * relative * relative;
    }

    /// Adds one unit for each of `contributions`, with SIMD.
    pub(super) fn add_each(&mut self, contributions: &[f64]) {
        let factor = self.inverse_magnitude;
        let sums = &mut self.strata[0];
        sums.unit_count += contributions.len() as f64;
        sums.second += sum_simd([contributions], |[value]| (value * factor).powi(2));
        sums.third += sum_simd([contributions], |[value]| (value * factor).powi(3));
        sums.fourth += sum_simd([contributions], |[value]| (value * factor).powi(4));
    }

    /// Adds units whose contributions are `factor` times the values that `sums` summarizes.
    pub(crate) fn add_power_sums(&mut self, sums: PowerSums, factor: f64) {
        self.strata[0].merge(sums.multiply_values(factor * self.inverse_magnitude));
    }

    /// Adds the `variance` of pseudocounts, which represent rows that a small sample may lack.
    #[must_use]
    pub(crate) fn add_pseudocount_variance(mut self, variance: f64) -> Self {
        self.pseudocount_variance += variance * self.inverse_magnitude * self.inverse_magnitude;
        self
    }

    /// Adds the units of `other`, which must have the same magnitude.
    #[must_use]
    pub(crate) fn merge(mut self, other: Self) -> Self {
        self.strata.iter_mut().zip(other.strata).for_each(|(lhs, rhs)| lhs.merge(rhs));
        self
    }

    pub(crate) fn unit_count(&self) -> f64 {
        self.strata[0].unit_count + self.strata[1].unit_count
    }

    /// Returns the sum of the squared contributions.
    pub(super) fn sum_of_squares(&self) -> f64 {
        (self.strata[0].second + self.strata[1].second) * self.magnitude * self.magnitude
    }

    /// Computes the sampling error. Satterthwaite's rule combines the strata's degrees of freedom.
    pub(crate) fn compute_sampling_error(&self) -> Result<SamplingError, Undefined> {
        let mut variance = self.pseudocount_variance;
        let mut satterthwaite_denominator = 0.0;
        let mut third_cumulant = 0.0;
        for stratum in self.strata.iter().filter(|stratum| stratum.unit_count > 0.0) {
            if stratum.unit_count < 2.0 {
                return Err(Undefined::TooFewRows);
            }
            let stratum_variance = stratum.second * stratum.unit_count / (stratum.unit_count - 1.0);
            variance += stratum_variance;
            satterthwaite_denominator +=
                stratum_variance * stratum_variance / stratum.degrees_of_freedom();
            third_cumulant += stratum.third_cumulant();
        }
        if variance.sqrt() <= MIN_RELATIVE_ERROR {
            return Err(Undefined::ZeroVariance);
        }
        let standard_error = variance.sqrt() * self.magnitude;
        if !(standard_error.is_finite() && satterthwaite_denominator.is_finite()) {
            return Err(Undefined::Overflow);
        }
        let degrees_of_freedom = variance * variance / satterthwaite_denominator;
        Ok(SamplingError {
            standard_error,
            degrees_of_freedom: degrees_of_freedom.min(self.unit_count() - 1.0),
            skewness: third_cumulant / variance.powf(1.5),
        })
    }

    /// Computes the sampling error, with a standard error of 0 if the contributions do not vary.
    pub(crate) fn compute_sampling_error_or_zero(&self) -> Result<SamplingError, Undefined> {
        match self.compute_sampling_error() {
            Err(Undefined::ZeroVariance) => Ok(SamplingError {
                standard_error: 0.0,
                degrees_of_freedom: (self.unit_count() - 1.0).max(1.0),
                skewness: 0.0,
            }),
            result => result,
        }
    }

    /// Returns moments of the same magnitude that have this sampling `error`: those of one more
    /// unit than its degrees of freedom, without excess kurtosis or pseudocounts.
    #[must_use]
    pub(super) fn replace_sampling_error(self, error: SamplingError) -> Self {
        let n = error.degrees_of_freedom + 1.0;
        let relative_error = error.standard_error * self.inverse_magnitude;
        let third_cumulant = error.skewness * relative_error.powi(3);
        let sums = PowerSums {
            unit_count: n,
            second: relative_error.powi(2) * ((n - 1.0) / n),
            third: third_cumulant * ((n - 1.0) / n) * ((n - 2.0) / n),
            fourth: 0.0,
        };
        Self { strata: [sums, PowerSums::default()], pseudocount_variance: 0.0, ..self }
    }

    /// Returns the square of `standard_error` in units of the squared magnitude, which stays in range.
    pub(super) fn to_relative_variance(self, standard_error: f64) -> f64 {
        (standard_error * self.inverse_magnitude).powi(2)
    }

    /// Returns the magnitude that contributions are divided by.
    pub(super) fn magnitude(&self) -> f64 {
        self.magnitude
    }
}

impl PowerSums {
    pub(crate) fn merge(&mut self, other: Self) {
        self.unit_count += other.unit_count;
        self.second += other.second;
        self.third += other.third;
        self.fourth += other.fourth;
    }

    /// Returns the power sums of the values multiplied by `factor`.
    #[must_use]
    pub(crate) fn multiply_values(self, factor: f64) -> Self {
        Self {
            unit_count: self.unit_count,
            second: self.second * factor.powi(2),
            third: self.third * factor.powi(3),
            fourth: self.fourth * factor.powi(4),
        }
    }

    /// Returns Fisher's unbiased estimate of the third cumulant of the sum of the contributions.
    fn third_cumulant(&self) -> f64 {
        let n = self.unit_count;
        if n < 3.0 { 0.0 } else { self.third * (n / (n - 1.0)) * (n / (n - 2.0)) }
    }

    /// Returns the effective degrees of freedom of the variance: n - 1 at zero excess kurtosis, and
    /// lower as it rises. It uses Fisher's G2, since the sample kurtosis is biased low for small n.
    fn degrees_of_freedom(&self) -> f64 {
        let n = self.unit_count;
        if n < 4.0 || self.second == 0.0 {
            return n - 1.0;
        }
        let sample_kurtosis = n * (self.fourth / self.second) / self.second - 3.0;
        let kurtosis = (n - 1.0) / (n - 2.0) / (n - 3.0) * ((n + 1.0) * sample_kurtosis + 6.0);
        (2.0 * n / (2.0 + kurtosis.max(0.0) + 2.0 / (n - 1.0))).max(1.0)
    }
}
