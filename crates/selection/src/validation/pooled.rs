use evalcore::classification::Confusion;
use evalcore::regression::ErrorSums;
use evalcore::{InputKind, Metric, transpose_undefined};

use super::metric_spec::MetricSpec;
use super::plan::ValidationPlan;
use crate::error::Result;
use crate::metric_value::MetricValue;
use crate::predictions::Predictions;
use crate::task::{Supervised, TargetColumn};

/// Accumulates the pooled metric values in memory that does not grow with the number of repeats.
pub(super) struct PooledAccumulator {
    metrics: Vec<Metric>,
    /// `None` for classification.
    error_sums: Option<ErrorSums>,
    confusion: Confusion<u32>,
}

impl PooledAccumulator {
    /// Returns `None` if a metric of `plan` requires the individual predictions.
    pub(super) fn new<T: Supervised>(plan: &ValidationPlan<'_, T>) -> Option<Self> {
        let metrics =
            plan.metrics.iter().map(MetricSpec::as_built_in).collect::<Option<Vec<_>>>()?;
        let uses_labels = metrics.iter().all(|metric| metric.inputs().contains(&InputKind::Labels));
        let error_sums =
            if uses_labels { None } else { Some(ErrorSums::new(metrics.iter().copied()).ok()?) };
        let positive = plan.target.positive.unwrap_or(u32::MAX);
        Some(Self { metrics, error_sums, confusion: Confusion::default().with_positive(&positive) })
    }

    pub(super) fn update<T: Supervised>(&mut self, batch: &Predictions<T>) -> Result<()> {
        match (T::as_column(&batch.truth), T::as_column(&batch.predicted), &mut self.error_sums) {
            (TargetColumn::Values(truth), TargetColumn::Values(predicted), Some(sums)) => {
                match &batch.weights {
                    Some(weights) => sums.add_weighted(truth, predicted, weights)?,
                    None => sums.add(truth, predicted)?,
                }
            }
            (TargetColumn::Codes(truth), TargetColumn::Codes(predicted), None) => {
                self.confusion.merge(&match &batch.weights {
                    Some(weights) => Confusion::weighted(truth, predicted, weights)?,
                    None => Confusion::new(truth, predicted)?,
                });
            }
            _ => unreachable!("the metrics were checked against the task"),
        }
        Ok(())
    }

    pub(super) fn compute_values(&self) -> evalcore::Result<Vec<MetricValue>> {
        let compute_value = |&metric| match &self.error_sums {
            Some(sums) => sums.value(metric),
            None => self.confusion.value(metric),
        };
        self.metrics.iter().map(compute_value).map(transpose_undefined).collect()
    }
}
