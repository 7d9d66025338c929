//! The interval of an average over classes, from its jackknife statistics.

use super::{InfluenceMoments, Interval, IntervalMethod, Level, wilson_interval};
use crate::Undefined;

/// An average over classes, from 0 to 1, with what is known about its bias.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JackknifeEstimate {
    pub(crate) value: f64,
    /// The jackknife estimate of the true value minus `value`.
    pub(crate) bias_correction: f64,
    /// How far the lower and the upper bound move out, in log-odds, for the bias from classes that
    /// the sample lacks.
    pub(crate) bias_allowance: [f64; 2],
    /// The number of independent trials of a proportion with the same variance.
    pub(crate) effective_size: f64,
    /// Whether the sample lacks so many rare classes that no allowance covers the bias.
    pub(crate) is_too_sparse: bool,
}

/// Returns the range of the corrected values. Where classes have a few rows, the bias falls faster
/// than 1/n and the jackknife overcorrects, so the range is from half of `correction` to all of it.
pub(crate) fn compute_corrected_range(value: f64, correction: f64) -> [f64; 2] {
    let half = value + correction / 2.0;
    let full = value + correction;
    [half.min(full), half.max(full)]
}

impl JackknifeEstimate {
    /// Returns the corrected value after adding one success and one failure.
    fn compute_smoothed_value(&self) -> f64 {
        let corrected = (self.value + self.bias_correction).clamp(0.0, 1.0);
        (corrected * self.effective_size + 1.0) / (self.effective_size + 2.0)
    }

    /// Returns the variance that one success and one failure add.
    pub(crate) fn compute_pseudocount_variance(&self) -> f64 {
        let smoothed = self.compute_smoothed_value();
        (smoothed.powi(2) + (1.0 - smoothed).powi(2)) / (self.effective_size + 2.0).powi(2)
    }

    /// Computes Wilson's interval for the sample size at which a proportion has the variance of
    /// `moments`, which include the pseudocounts.
    pub(crate) fn compute_interval(
        &self,
        moments: &InfluenceMoments,
        level: Level,
    ) -> Result<Interval, Undefined> {
        (!self.is_too_sparse).ok_or(Undefined::SparseClasses)?;
        let error = moments.compute_sampling_error()?;
        let margin = level.critical_t(error.degrees_of_freedom) * error.standard_error;
        let smoothed = self.compute_smoothed_value();
        let size = smoothed * (1.0 - smoothed) * (level.critical_z() / margin).powi(2);
        let [lower, upper] = compute_corrected_range(self.value, self.bias_correction)
            .map(|center| wilson_interval(center.clamp(0.0, 1.0), size, level));
        let add_log_odds =
            |bound: f64, offset: f64| bound / (bound + (1.0 - bound) * (-offset).exp());
        Ok(Interval {
            low: add_log_odds(lower.low.min(self.value), -self.bias_allowance[0]),
            high: add_log_odds(upper.high.max(self.value), self.bias_allowance[1]),
            method: IntervalMethod::Jackknife,
        })
    }
}

/// Computes the moments of the jackknife from `changes`: for each unit, the estimate minus the
/// estimate without that unit.
pub(crate) fn compute_jackknife_moments(changes: &[f64]) -> InfluenceMoments {
    let unit_count = changes.len() as f64;
    let mean = changes.iter().sum::<f64>() / unit_count;
    let mut moments = InfluenceMoments::new(1.0);
    for change in changes {
        moments.add(0, (change - mean) * (unit_count - 1.0) / unit_count, 1.0);
    }
    moments
}
