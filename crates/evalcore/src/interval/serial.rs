//! The variance of an estimate under serial dependence: the equal-weighted cosine estimator of
//! Lazarus, Lewis, Stock and Watson (2018).

use std::f64::consts::PI;

use crate::Undefined;
use crate::distribution::chi_squared_sf;

/// Above this many times, consecutive times are summed in blocks.
pub(super) const MAX_BLOCK_COUNT: usize = 4096;
/// Fewer times give no cosine term.
pub(super) const MIN_TIME_COUNT: usize = 4;
/// With fewer times, the autocorrelation is too noisy for the persistence correction.
const MIN_TIME_COUNT_FOR_CORRECTION: usize = 20;
/// The persistence correction starts where an AR(1) model predicts this much downward bias.
const MAX_UNCORRECTED_BIAS: f64 = 1.3;
/// The level of each of the two tests for serial dependence, and its one-sided critical z.
const TEST_LEVEL: f64 = 0.05;
const TEST_CRITICAL_Z: f64 = 1.645;

/// The statistics of a series of contributions, whose sum is an estimate's error to first order.
pub(super) struct SerialStatistics {
    time_count: usize,
    /// The estimated variance of the sum.
    variance: f64,
    lag_one_autocorrelation: f64,
}

/// Returns the number of cosine terms for `time_count` times, which is the degrees of freedom.
pub(super) fn count_cosine_terms(time_count: usize) -> usize {
    (((time_count * time_count) as f64).cbrt() * 2.0 / 5.0) as usize
}

impl SerialStatistics {
    /// Analyzes `contributions`, which are in time order. There must be `MIN_TIME_COUNT` or more.
    pub(super) fn new(contributions: &[f64]) -> Self {
        let time_count = contributions.len();
        let mean = contributions.iter().sum::<f64>() / time_count as f64;
        let centered = Vec::from_iter(contributions.iter().map(|value| value - mean));
        // cos(πj(t + ½) / T) is entry j(2t + 1) of a table with period 4T.
        let period = 4 * time_count;
        let cosines = Vec::from_iter(
            (0..period).map(|index| (2.0 * PI * index as f64 / period as f64).cos()),
        );
        let project = |term: usize| {
            let products = centered.iter().enumerate();
            products
                .map(|(time, value)| value * cosines[term * (2 * time + 1) % period])
                .sum::<f64>()
        };
        let term_count = count_cosine_terms(time_count);
        let sum_of_squares: f64 = (1..=term_count).map(|term| project(term).powi(2)).sum();
        let lagged_sum: f64 = centered.array_windows().map(|[lhs, rhs]| lhs * rhs).sum();
        let squared_sum: f64 = centered.iter().map(|value| value * value).sum();
        Self {
            time_count,
            variance: 2.0 * sum_of_squares / term_count as f64,
            lag_one_autocorrelation: if squared_sum > 0.0 { lagged_sum / squared_sum } else { 0.0 },
        }
    }

    pub(super) fn degrees_of_freedom(&self) -> f64 {
        count_cosine_terms(self.time_count) as f64
    }

    /// Tests whether the lag-1 autocorrelation is positive, or the variance is above
    /// `independent_variance`, which is the variance for independent rows.
    pub(super) fn is_dependence_significant(&self, independent_variance: f64) -> bool {
        let degrees_of_freedom = self.degrees_of_freedom();
        let statistic = degrees_of_freedom * self.variance / independent_variance;
        self.lag_one_autocorrelation > TEST_CRITICAL_Z / (self.time_count as f64).sqrt()
            || chi_squared_sf(statistic, degrees_of_freedom) < TEST_LEVEL
    }

    /// Returns the variance of the sum, corrected for persistence.
    ///
    /// The cosine terms estimate the spectrum near frequency 0, not at it, so they are biased low
    /// for a persistent series. An AR(1) model predicts that bias. The correction is steeper than
    /// the prediction, because the samples with the lowest variance also look the least persistent.
    pub(super) fn compute_variance(&self) -> Result<f64, Undefined> {
        if self.time_count < MIN_TIME_COUNT_FOR_CORRECTION {
            return Ok(self.variance);
        }
        let time_count = self.time_count as f64;
        // The sample autocorrelation has a bias of about -(1 + 4ρ) / T.
        let rho = (time_count * self.lag_one_autocorrelation + 1.0) / (time_count - 4.0);
        (rho < 1.0).ok_or(Undefined::PersistentSeries)?;
        let rho = rho.clamp(0.0, 1.0 - time_count.recip());
        let relative_spectrum = |term: usize| {
            let frequency = PI * term as f64 / time_count;
            (1.0 - rho).powi(2) / (1.0 - 2.0 * rho * frequency.cos() + rho * rho)
        };
        let terms = 1..=count_cosine_terms(self.time_count);
        let bias = self.degrees_of_freedom() / terms.map(relative_spectrum).sum::<f64>();
        Ok(self.variance * (bias / MAX_UNCORRECTED_BIAS).powi(3).clamp(1.0, 4.0 * bias))
    }
}
