//! The confidence interval of the expected calibration error.
//!
//! ECE sums the absolute values of the bins' residuals, so sampling noise biases it up, most of all
//! for a calibrated model. The lower bound allows for that bias; a bootstrap does not.

use std::f64::consts::FRAC_2_PI;

use super::calibration::{BIN_COUNT, find_bin};
use super::forecasts::Forecasts;
use crate::interval::{Influence, SamplingDesign, Transform};
use crate::{Interval, IntervalMethod, Level, Result, Undefined};

/// For each bin, the root of the sum of the squares of its observations' weighted residuals. Divided
/// by the total weight, it is the bin's standard error for independent rows.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ResidualNorms([f64; BIN_COUNT]);

impl ResidualNorms {
    pub(crate) fn new(forecasts: &Forecasts<'_>, design: &SamplingDesign<'_>) -> Result<Self> {
        let total_weight = design.total_weight();
        let counts = design.counts();
        let tasks = forecasts.map_tasks(|rows| {
            let mut sums = [0.0; BIN_COUNT];
            forecasts.visit(rows, |row, weight, forecast| {
                let event = forecasts.to_event(forecast, 1.0);
                let contribution = weight / total_weight * (event.positives - event.score);
                let count = counts.map_or(1.0, |counts| counts.at(row));
                sums[find_bin(&event)] += contribution * contribution / count;
            })?;
            Ok(sums)
        })?;
        let sum_bin = |bin: usize| tasks.iter().map(|sums| sums[bin]).sum::<f64>();
        Ok(Self(std::array::from_fn(|bin| sum_bin(bin).sqrt() * total_weight)))
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(lhs, rhs)| *lhs = lhs.hypot(rhs));
    }

    #[cfg(feature = "serde")]
    pub(crate) fn is_valid(&self) -> bool {
        self.0.iter().all(|&norm| norm >= 0.0)
    }

    /// Computes the interval of an `ece` on independent rows of this `total_weight`.
    pub(crate) fn compute_interval(
        &self,
        ece: f64,
        total_weight: f64,
        level: Level,
    ) -> Result<Interval, Undefined> {
        compute_bounds(ece, self.0.map(|norm| norm / total_weight), 0.0, level.critical_z())
    }
}

/// Computes the interval of `ece` from the standard errors of the bins' weighted residuals. The
/// standard error of `ece` is that for independent bins, or `min_standard_error` if it is larger.
fn compute_bounds(
    ece: f64,
    bin_errors: [f64; BIN_COUNT],
    min_standard_error: f64,
    critical_value: f64,
) -> Result<Interval, Undefined> {
    let variance: f64 = bin_errors.iter().map(|error| error * error).sum();
    let margin = critical_value * variance.sqrt().max(min_standard_error);
    (margin > 0.0).ok_or(Undefined::ZeroVariance)?;
    // In a calibrated model, each bin's absolute residual has a half-normal distribution.
    let calibrated_margin =
        FRAC_2_PI.sqrt() * bin_errors.iter().sum::<f64>() + (1.0 - FRAC_2_PI).sqrt() * margin;
    Ok(Interval {
        low: ece - margin.max(calibrated_margin),
        high: ece + margin,
        method: IntervalMethod::CalibrationBound,
    })
}

/// Each row's bin and residual, for the interval of dependent rows.
pub(crate) struct BinnedResiduals {
    rows: Vec<(u8, f64)>,
    /// Each bin's sum of weighted residuals, divided by the total weight.
    bin_means: [f64; BIN_COUNT],
}

impl BinnedResiduals {
    pub(crate) fn new(forecasts: &Forecasts<'_>, total_weight: f64) -> Result<Self> {
        let mut rows = vec![(0, 0.0); forecasts.row_count()];
        let mut bin_means = [0.0; BIN_COUNT];
        forecasts.visit(0..rows.len(), |row, weight, forecast| {
            let event = forecasts.to_event(forecast, 1.0);
            let bin = find_bin(&event);
            let residual = event.positives - event.score;
            rows[row] = (bin as u8, residual);
            bin_means[bin] += weight / total_weight * residual;
        })?;
        Ok(Self { rows, bin_means })
    }

    /// Returns the influence on the sum of the bins' means times their `coefficients`.
    fn to_influence(&self, coefficients: [f64; BIN_COUNT]) -> Influence<'_> {
        let value = coefficients.iter().zip(self.bin_means).map(|(lhs, rhs)| lhs * rhs).sum();
        Influence::from_rows(value, Transform::Identity, move |row| {
            let (bin, residual) = self.rows[row];
            coefficients[usize::from(bin)] * residual - value
        })
    }

    /// Returns the influence on ECE, with the sign of each bin's mean held fixed.
    pub(crate) fn to_signed_influence(&self) -> Influence<'_> {
        self.to_influence(self.bin_means.map(f64::signum))
    }

    pub(crate) fn compute_interval(
        &self,
        ece: f64,
        design: &SamplingDesign<'_>,
        level: Level,
    ) -> Result<Interval, Undefined> {
        let compute_error = |influence: Influence<'_>| {
            design.compute_moments(&influence, 1.0)?.compute_sampling_error_or_zero()
        };
        let mut bin_errors = [0.0; BIN_COUNT];
        for (bin, error) in bin_errors.iter_mut().enumerate() {
            let indicator = std::array::from_fn(|index| f64::from(index == bin));
            *error = compute_error(self.to_influence(indicator))?.standard_error;
        }
        let total = compute_error(self.to_signed_influence())?;
        let critical_value = level.critical_t(total.degrees_of_freedom);
        compute_bounds(ece, bin_errors, total.standard_error, critical_value)
    }
}
