use std::sync::Arc;

use evalcore::{Direction, InputKind, Metric, transpose_undefined};
use models::{Scores, TaskKind};
use ndarray::Array2;

use crate::aggregation::list_f_score_components;
use crate::error::{Error, Result};
use crate::metric_value::{MetricValue, require_finite};
use crate::predictions::Predictions;
use crate::target::Target;
use crate::task::Supervised;

type MetricFunction<'a, T> = dyn Fn(&Predictions<T>) -> f64 + Send + Sync + 'a;

/// A built-in or a custom metric.
#[derive(Clone)]
pub(crate) enum MetricSpec<'a, T: Supervised> {
    BuiltIn(Metric),
    Custom { name: String, direction: Direction, function: Arc<MetricFunction<'a, T>> },
}

impl<T: Supervised> MetricSpec<'_, T> {
    pub(super) fn as_built_in(&self) -> Option<Metric> {
        match self {
            Self::BuiltIn(metric) => Some(*metric),
            Self::Custom { .. } => None,
        }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::BuiltIn(metric) => metric.to_string(),
            Self::Custom { name, .. } => name.clone(),
        }
    }

    pub(super) fn direction(&self) -> Direction {
        match self {
            Self::BuiltIn(metric) => metric.direction(),
            Self::Custom { direction, .. } => *direction,
        }
    }

    /// Returns the precision and the recall for an F score, and nothing for any other metric.
    pub(super) fn list_components(&self) -> impl Iterator<Item = Metric> {
        self.as_built_in().into_iter().flat_map(list_f_score_components)
    }

    pub(super) fn may_require_scores(&self) -> bool {
        self.as_built_in().is_none_or(|metric| !metric.inputs().contains(&InputKind::Labels))
    }

    /// Checks that the metric applies to `target`, as far as is known before any fit.
    pub(super) fn check_applicable(&self, target: &Target<T>) -> Result<()> {
        let Some(metric) = self.as_built_in() else { return Ok(()) };
        let task_outputs: &[InputKind] = match T::KIND {
            TaskKind::Regression => &[InputKind::Values],
            TaskKind::Classification => &[
                InputKind::Labels,
                InputKind::Scores,
                InputKind::Probabilities,
                InputKind::ClassScores,
            ],
        };
        if !metric.inputs().iter().any(|input| task_outputs.contains(input)) {
            return Err(Error::MetricTaskMismatch { metric, task: T::KIND });
        }
        // Evaluating a dummy row detects an invalid parameter or a missing positive class.
        let class_count = target.label_names().len();
        let uniform = Array2::from_elem((1, class_count), 1.0 / class_count as f64);
        let dummy_row = Predictions {
            rows: vec![0],
            truth: vec![T::Target::default()],
            predicted: vec![T::Target::default()],
            scores: Some(Scores::from_probabilities(uniform)),
            weights: None,
            positive: target.positive,
        };
        compute_values(std::slice::from_ref(self), &dummy_row).map(drop)
    }

    /// Computes the metric on each row of `predictions` separately.
    pub(super) fn compute_row_values(
        &self,
        predictions: &Predictions<T>,
    ) -> Result<Vec<MetricValue>> {
        let evaluate_row = |index| {
            Ok(compute_values(std::slice::from_ref(self), &predictions.select(&[index]))?[0])
        };
        let row_count = predictions.rows.len();
        let metric = self.as_built_in();
        // A single row has no variance, so these metrics are undefined on every row alike.
        if matches!(metric, Some(Metric::R2 | Metric::ExplainedVariance)) {
            return Ok(vec![evaluate_row(0)?; row_count]);
        }
        let is_rmse = metric == Some(Metric::Rmse);
        let mean_metric = if is_rmse { Some(Metric::Mse) } else { metric };
        let evaluation = predictions.to_evaluation()?;
        let Some(losses) = mean_metric.and_then(|metric| evaluation.per_row(metric)) else {
            return (0..row_count).map(evaluate_row).collect();
        };
        let convert_loss = |(index, loss): (usize, f64)| match loss.is_finite() {
            true => Ok(Ok(if is_rmse { loss.sqrt() } else { loss })),
            false => evaluate_row(index),
        };
        losses.into_iter().enumerate().map(convert_loss).collect()
    }
}

/// Returns `metrics` followed by the precision and the recall of each F score among them.
pub(super) fn append_components<'a, T: Supervised>(
    metrics: &[MetricSpec<'a, T>],
) -> Vec<MetricSpec<'a, T>> {
    let components = metrics.iter().flat_map(MetricSpec::list_components);
    metrics.iter().cloned().chain(components.map(MetricSpec::BuiltIn)).collect()
}

/// Computes each of `metrics` on `predictions`.
pub(crate) fn compute_values<T: Supervised>(
    metrics: &[MetricSpec<'_, T>],
    predictions: &Predictions<T>,
) -> Result<Vec<MetricValue>> {
    let evaluation = predictions.to_evaluation()?;
    let compute_value = |spec: &MetricSpec<'_, T>| match *spec {
        MetricSpec::BuiltIn(metric) if !evaluation.supports(metric) => {
            Err(Error::MissingModelOutput { metric, required: metric.inputs()[0] })
        }
        MetricSpec::BuiltIn(metric) => Ok(transpose_undefined(evaluation.value(metric))?),
        MetricSpec::Custom { ref function, .. } => Ok(require_finite(function(predictions))),
    };
    metrics.iter().map(compute_value).collect()
}
