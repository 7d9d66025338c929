//! The adjustment of a test set's variance for cross-validation.

use super::{InfluenceMoments, Level, SamplingError};
use crate::{InputError, Undefined};

/// Replaces the variance v of a default interval or paired test with
/// `factor * max(v, min_variance)`, and its center with `value`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VarianceAdjustment {
    /// The point estimate to report, such as the mean over folds or the difference of two means.
    pub value: f64,
    /// The inflation factor, 1 or more.
    pub factor: f64,
    /// The lower limit of the variance before inflation, on the metric's own scale.
    pub min_variance: f64,
    /// The upper limit of the degrees of freedom, 1 or more. Infinity sets no limit.
    pub max_degrees_of_freedom: f64,
}

impl VarianceAdjustment {
    pub(crate) fn validate(self) -> Result<Self, InputError> {
        let Self { value, factor, min_variance, max_degrees_of_freedom: max_dof } = self;
        let checks = [
            ("value", value, value.is_finite(), "finite"),
            ("factor", factor, (1.0..f64::INFINITY).contains(&factor), "finite, and 1 or more"),
            ("min_variance", min_variance, min_variance >= 0.0, "0 or more"),
            ("max_degrees_of_freedom", max_dof, max_dof >= 1.0, "1 or more"),
        ];
        match checks.into_iter().find(|&(_, _, is_valid, _)| !is_valid) {
            Some((name, found, _, expected)) => Err(InputError::setting(name, found, expected)),
            None => Ok(self),
        }
    }

    pub(super) fn adjust_moments(
        self,
        moments: InfluenceMoments,
    ) -> Result<InfluenceMoments, Undefined> {
        let error = moments.compute_sampling_error_or_zero()?;
        let standard_error = error.standard_error.max(self.min_variance.sqrt());
        Ok(moments.replace_sampling_error(SamplingError {
            standard_error: standard_error * self.factor.sqrt(),
            degrees_of_freedom: error.degrees_of_freedom.min(self.max_degrees_of_freedom),
            skewness: error.skewness,
        }))
    }

    /// Adjusts the effective `size` of a metric whose variance is `trial_variance / size`.
    pub(super) fn adjust_size(self, size: f64, trial_variance: f64, level: Level) -> f64 {
        let max_size = if trial_variance > 0.0 { trial_variance / self.min_variance } else { size };
        let mut adjusted = size.min(max_size) / self.factor;
        if self.max_degrees_of_freedom.is_finite() {
            adjusted *=
                (level.critical_z() / level.critical_t(self.max_degrees_of_freedom)).powi(2);
        }
        adjusted
    }
}
