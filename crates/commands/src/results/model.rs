//! One model's results.

use models::LinearFit;
use serde::{Deserialize, Serialize};

use super::details::{ClassMetrics, ConfusionMatrix, ContingencyTable, Threshold};
use super::metric::{MetricResult, keyed_by_name};
use crate::options::NamedMetric;

/// One model's metrics, and the counts behind them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelResult {
    /// The model's column, file or spec.
    pub name: String,
    /// The metrics, in the requested order.
    #[serde(with = "keyed_by_name")]
    pub metrics: Vec<(NamedMetric, MetricResult)>,
    /// A linear regression's coefficients: on the only split, else on all rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fit: Option<LinearFit>,
    /// The threshold that converted the scores to labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<Threshold>,
    /// The confusion matrix.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confusion: Option<ConfusionMatrix>,
    /// Precision, recall and F1 of each class.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub per_class: Vec<ClassMetrics>,
    /// The true classes against the clusters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contingency: Option<ContingencyTable>,
}

impl ModelResult {
    /// Pairs `metrics` with their `results`, which are in the same order.
    pub(crate) fn new(
        name: &str,
        metrics: &[NamedMetric],
        results: impl IntoIterator<Item = MetricResult>,
    ) -> Self {
        let metrics = metrics.iter().cloned().zip(results).collect();
        Self { name: name.to_owned(), metrics, ..Self::default() }
    }

    /// Returns the result of the metric that was requested as `name`.
    pub fn find_metric(&self, name: &str) -> Option<&MetricResult> {
        self.metrics.iter().find(|(named, _)| named.name == name).map(|(_, result)| result)
    }

    /// Returns the metrics with their pooled values instead of their means over the splits.
    pub(crate) fn to_pooled(&self) -> Self {
        let metrics =
            self.metrics.iter().map(|(named, result)| (named.clone(), result.to_pooled()));
        Self { name: self.name.clone(), metrics: metrics.collect(), ..Self::default() }
    }
}
