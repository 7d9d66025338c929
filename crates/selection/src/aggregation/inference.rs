//! The interval of a mean over splits, and the paired test of two such means.
//!
//! If the out-of-fold rows are available and the metric has influence values, the variance is the
//! larger of the row-level variance and that of the split values, times a factor for the training
//! rows that the splits share. Otherwise the method is Nadeau and Bengio's corrected t.

use evalcore::classification::AveragedFScore;
use evalcore::interval::{VarianceAdjustment, corrected_t_interval};
use evalcore::{
    Comparison, Direction, Estimate, Evaluation, Level, Metric, Undefined, transpose_undefined,
};

use super::geometry::SplitGeometry;
use super::summary::MetricSummary;
use crate::error::Result;
use crate::metric_value::{MetricValue, compute_mean, subtract_values};

/// The values of one metric of one model, before aggregation.
pub(crate) struct SplitValues {
    pub(crate) name: String,
    /// `None` for a custom metric.
    pub(crate) metric: Option<Metric>,
    pub(crate) direction: Direction,
    pub(crate) splits: Vec<MetricValue>,
    pub(crate) pooled: MetricValue,
    /// The split values of each of [`list_f_score_components`].
    pub(crate) components: Vec<Vec<MetricValue>>,
}

/// Returns the precision and the recall if `metric` is an F score, and nothing otherwise.
pub(crate) fn list_f_score_components(metric: Metric) -> impl Iterator<Item = Metric> {
    let average = metric.average().filter(|_| metric.beta().is_some());
    average.into_iter().flat_map(|average| [Metric::Precision(average), Metric::Recall(average)])
}

/// The parameters of the intervals and tests over one set of splits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SplitInference {
    pub(crate) geometry: SplitGeometry,
    /// The number of predictions per row, if the pooled rows do not identify the repeats; else 1.
    pub(crate) unmatched_repeat_count: f64,
    pub(crate) level: Level,
    pub(crate) computes_intervals: bool,
}

impl SplitInference {
    /// Aggregates `values`. `rows` holds the out-of-fold predictions, if they are available.
    pub(crate) fn summarize(
        &self,
        values: SplitValues,
        rows: Option<&Evaluation<'_>>,
    ) -> Result<MetricSummary> {
        let estimate = transpose_undefined(self.estimate_mean(&values, rows))?;
        let of_means = match (values.metric.and_then(Metric::beta), &values.components[..]) {
            (Some(beta), [precisions, recalls]) => {
                Some(transpose_undefined(compute_f_score_of_means(precisions, recalls, beta))?)
            }
            _ => None,
        };
        let SplitValues { name, metric, direction, splits, pooled, .. } = values;
        Ok(MetricSummary {
            name,
            metric,
            direction,
            splits,
            mean: estimate.map(|estimate| estimate.value),
            interval: estimate.and_then(|estimate| estimate.interval),
            pooled,
            of_means,
            train: None,
            bootstrap: None,
        })
    }

    fn estimate_mean(
        &self,
        values: &SplitValues,
        rows: Option<&Evaluation<'_>>,
    ) -> evalcore::Result<Estimate> {
        let split_values = collect_defined(&values.splits)?;
        let unbounded = (f64::NEG_INFINITY, f64::INFINITY);
        let range = values.metric.map_or(unbounded, |metric| metric.info().range);
        let estimate_by_corrected_t = || {
            corrected_t_interval(&split_values, self.geometry.test_to_train(), range, self.level)
        };
        let value = match split_values[..] {
            [value] => value,
            _ => estimate_by_corrected_t()?.value,
        };
        if !self.computes_intervals {
            return Ok(Estimate { value, interval: Err(Undefined::IntervalNotRequested) });
        }
        let Some((rows, metric)) = rows.zip(values.metric) else {
            return estimate_by_corrected_t();
        };
        if split_values.len() == 1 {
            return rows.estimate(metric, self.level);
        }
        let estimate = self
            .create_adjustment(
                value,
                &split_values,
                self.geometry.compute_mean_factor(rows.weights()),
            )
            .and_then(|adjustment| rows.estimate_adjusted(metric, self.level, adjustment));
        match transpose_undefined(estimate)? {
            Ok(estimate) if estimate.interval != Err(Undefined::NoDefaultInterval) => Ok(estimate),
            _ => estimate_by_corrected_t(),
        }
    }

    /// Compares `a` with `b` on the same splits. `rows` holds their out-of-fold predictions, if
    /// they are available.
    pub(crate) fn compare(
        &self,
        [a, b]: [&MetricSummary; 2],
        rows: Option<[&Evaluation<'_>; 2]>,
    ) -> Result<Result<Comparison, Undefined>> {
        if let Err(cause) = subtract_values(a.mean, b.mean) {
            return Ok(Err(cause));
        }
        Ok(transpose_undefined(self.compare_means(a, b, rows))?)
    }

    fn compare_means(
        &self,
        a: &MetricSummary,
        b: &MetricSummary,
        rows: Option<[&Evaluation<'_>; 2]>,
    ) -> evalcore::Result<Comparison> {
        if let ([_], Some(metric), Some([rows_a, rows_b])) = (&a.splits[..], a.metric, rows) {
            return rows_a.compare(rows_b, metric, self.level);
        }
        let values_a = collect_defined(&a.splits)?;
        let values_b = collect_defined(&b.splits)?;
        let by_corrected_t = Comparison::from_split_scores(
            &values_a,
            &values_b,
            self.geometry.test_to_train(),
            self.level,
        )?;
        let Some(([rows_a, rows_b], metric)) = rows.zip(a.metric) else {
            return Ok(by_corrected_t);
        };
        let differences = Vec::from_iter(values_a.iter().zip(values_b).map(|(a, b)| a - b));
        let comparison = self
            .create_adjustment(
                by_corrected_t.difference.value,
                &differences,
                self.geometry.compute_difference_factor(),
            )
            .and_then(|adjustment| rows_a.compare_adjusted(rows_b, metric, self.level, adjustment));
        Ok(match transpose_undefined(comparison)? {
            Ok(comparison) if comparison.p_value != Err(Undefined::NoDefaultInterval) => comparison,
            _ => by_corrected_t,
        })
    }

    /// Returns the adjustment of the row-level variance for the `mean` of several `split_values`.
    fn create_adjustment(
        &self,
        mean: f64,
        split_values: &[f64],
        factor: f64,
    ) -> evalcore::Result<VarianceAdjustment> {
        let split_count = split_values.len() as f64;
        let sum_of_squares: f64 = split_values.iter().map(|value| (value - mean).powi(2)).sum();
        sum_of_squares.is_finite().ok_or(Undefined::Overflow)?;
        let between_split_variance =
            sum_of_squares / (split_count - 1.0) / self.geometry.count_disjoint_test_sets();
        // Unmatched repeats pass as independent rows. That divides the row-level variance by their
        // number, and overstates its degrees of freedom.
        let repeat_count = self.unmatched_repeat_count;
        Ok(VarianceAdjustment {
            value: mean,
            factor: factor * repeat_count,
            min_variance: between_split_variance / repeat_count,
            max_degrees_of_freedom: if repeat_count > 1.0 {
                split_count - 1.0
            } else {
                f64::INFINITY
            },
        })
    }
}

fn collect_defined(values: &[MetricValue]) -> Result<Vec<f64>, Undefined> {
    values.iter().copied().collect()
}

fn compute_f_score_of_means(
    precisions: &[MetricValue],
    recalls: &[MetricValue],
    beta: f64,
) -> evalcore::Result<f64> {
    Ok(AveragedFScore::from_rates(compute_mean(precisions)?, compute_mean(recalls)?, beta)?.f_score)
}
