//! A metric's value and default interval on an [`Evaluation`].

use super::bound_metric::BoundMetric;
use super::predictions::{Evaluation, Predictions};
use crate::catalog::{CountFormula, Family, LabelFormula, ProbabilityFormula, RegressionFormula};
use crate::interval::VarianceAdjustment;
use crate::{Estimate, Level, Metric, Result, Undefined, transpose_undefined};

impl Evaluation<'_> {
    /// Computes the value of `metric`.
    ///
    /// # Errors
    ///
    /// If there are no rows, a prediction is invalid, or the metric requires other inputs or a
    /// positive class, or is [`Undefined`] on these rows.
    pub fn value(&self, metric: Metric) -> Result<f64> {
        Ok(BoundMetric::new(self, metric)?.value)
    }

    /// Computes the value of `metric` and its default confidence interval, which uses no random
    /// numbers and accounts for the weights, counts, groups and times.
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value). A missing interval is not an error: the estimate holds its cause.
    pub fn estimate(&self, metric: Metric, level: Level) -> Result<Estimate> {
        let bound = BoundMetric::new(self, metric)?;
        let interval = transpose_undefined(bound.compute_interval(&self.design, level))?;
        Ok(Estimate::clamped(bound.value, interval, metric.definition().range))
    }

    /// Computes the default interval of `metric` with an adjusted variance and center. It is for
    /// the pooled out-of-fold rows of a cross-validation. A metric without influence values has
    /// [`Undefined::NoDefaultInterval`].
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value), or if a field of `adjustment` is out of range.
    pub fn estimate_adjusted(
        &self,
        metric: Metric,
        level: Level,
        adjustment: VarianceAdjustment,
    ) -> Result<Estimate> {
        let design = self.design.view_adjusted(adjustment.validate()?);
        let bound = BoundMetric::new(self, metric)?;
        let interval = transpose_undefined(bound.compute_interval(&design, level))?;
        let range = metric.definition().range;
        Ok(Estimate::clamped(bound.value, interval, range).recenter(adjustment.value, range))
    }

    /// Returns the units that a bootstrap of `metric` may draw independently: the codes of the one
    /// effective group column, or `None` for rows.
    ///
    /// # Errors
    ///
    /// [`Undefined::DependentRows`] if groups are crossed, or if serial dependence is assumed or
    /// found. A metric without influence values is tested by the absolute error, accuracy or AUC.
    pub fn resampling_groups(&self, metric: Metric) -> Result<Option<&[u32]>, Undefined> {
        let design = &self.design;
        if design.has_times() {
            design.view_without_tested_times().ok_or(Undefined::DependentRows)?;
            let test_metric = |metric| {
                BoundMetric::new(self, metric).ok()?.test_serial_dependence(None, design).ok()
            };
            let metrics = [metric, Metric::Mae, Metric::Accuracy, Metric::RocAuc];
            (metrics.into_iter().find_map(test_metric) != Some(true))
                .ok_or(Undefined::DependentRows)?;
        }
        let mut columns = design.list_active_groups().map(|(codes, _)| codes);
        let first = columns.next();
        columns.next().is_none().ok_or(Undefined::DependentRows)?;
        Ok(first)
    }

    /// Computes the [`estimate`](Self::estimate) of each of `metrics`, or the cause of its being
    /// undefined. A metric that requires other predictions is [`Undefined::MissingInput`].
    ///
    /// # Errors
    ///
    /// If there are no rows, a prediction is invalid, or a metric requires a positive class.
    pub fn estimate_each(
        &self,
        metrics: &[Metric],
        level: Level,
    ) -> Result<Vec<Result<Estimate, Undefined>>> {
        let estimate = |&metric: &Metric| {
            self.require_input(metric)?;
            self.estimate(metric, level)
        };
        metrics.iter().map(estimate).map(transpose_undefined).collect()
    }

    /// Returns [`Undefined::MissingInput`] unless the predictions support `metric`.
    pub(crate) fn require_input(&self, metric: Metric) -> Result<(), Undefined> {
        self.supports(metric).ok_or(Undefined::MissingInput(metric.inputs()[0]))
    }

    /// Computes each row's value, if `metric` is the weighted mean of per-row values and the
    /// predictions are valid. A row on which the metric is undefined gets a non-finite value.
    pub fn per_row(&self, metric: Metric) -> Option<Vec<f64>> {
        self.require_input(metric.validate_parameter().ok()?).ok()?;
        match (metric.family(), &self.predictions) {
            (Family::Regression(RegressionFormula::Mean(loss)), _) => {
                let pairs = self.get_pairs("Evaluation::per_row").ok()?;
                Some(pairs.evaluate_rows(|truth, predicted| loss.evaluate(truth, predicted)))
            }
            (
                Family::Label(LabelFormula::Counts(
                    formula @ (CountFormula::Accuracy | CountFormula::ErrorRate),
                )),
                Predictions::Classifier(outputs),
            ) => {
                let rows = outputs.truth.iter().zip(outputs.predicted());
                let is_accuracy = formula == CountFormula::Accuracy;
                Some(
                    rows.map(|(truth, predicted)| f64::from((truth == predicted) == is_accuracy))
                        .collect(),
                )
            }
            (
                Family::Probability(ProbabilityFormula::Mean(score)),
                Predictions::Classifier(outputs),
            ) => outputs.to_forecasts(&self.design).ok()?.score_rows(score).ok(),
            _ => None,
        }
    }
}
