use evalcore::{Direction, Estimate, Interval, Metric, Undefined};

use super::point_632::BootstrapEstimates;

/// The relative difference up to which the mean over the splits equals the pooled value.
const POOLED_TOLERANCE: f64 = 1e-9;

/// One metric of one model, aggregated over the splits.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MetricSummary {
    /// The name of the metric.
    pub name: String,
    /// The metric, unless it is a custom one.
    pub metric: Option<Metric>,
    /// Whether higher or lower values are better.
    pub direction: Direction,
    /// The value on the test rows of each split.
    pub splits: Vec<Result<f64, Undefined>>,
    /// The mean of `splits`, which is undefined if any of them is.
    pub mean: Result<f64, Undefined>,
    /// The confidence interval of `mean`, from the influence values of the out-of-fold rows, or by
    /// the corrected t if the metric has none. For a single split, it is that of the test rows.
    pub interval: Result<Interval, Undefined>,
    /// The value on the concatenated test rows of all splits.
    pub pooled: Result<f64, Undefined>,
    /// For an F score, the F score of the mean precision and the mean recall.
    pub of_means: Option<Result<f64, Undefined>>,
    /// The mean on the training rows, with [`training_scores`](crate::CrossValidation::training_scores).
    pub train: Option<Result<f64, Undefined>>,
    /// The .632 and .632+ estimates, if a learner was run on bootstrap samples.
    pub bootstrap: Option<Result<BootstrapEstimates, Undefined>>,
}

impl MetricSummary {
    /// Returns the mean with its interval.
    ///
    /// # Errors
    ///
    /// If the mean is undefined.
    pub fn to_estimate(&self) -> Result<Estimate, Undefined> {
        self.mean.map(|value| Estimate { value, interval: self.interval })
    }

    /// Returns whether `mean` equals `pooled` up to rounding, so that `interval` applies to both.
    /// This holds for a mean loss on unweighted splits of equal size.
    pub fn is_mean_equal_to_pooled(&self) -> bool {
        let values = self.mean.ok().zip(self.pooled.ok());
        values
            .is_some_and(|(mean, pooled)| (mean - pooled).abs() <= POOLED_TOLERANCE * pooled.abs())
    }
}
