//! Several models' metrics, their pairwise comparisons and the requirements on them.

use std::borrow::Cow;

use evalcore::{Level, PairwiseComparison};
use serde::{Deserialize, Serialize};

use super::comparison::NamedComparison;
use super::model::ModelResult;
use super::requirement::{RequirementResult, evaluate_requirement};
use crate::options::MetricOptions;

/// Models that were evaluated on the same rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelComparison {
    /// The confidence level of the intervals and tests.
    pub level: Level,
    /// The models, in the order given.
    pub models: Vec<ModelResult>,
    /// For each metric, each pair of models.
    pub comparisons: Vec<NamedComparison>,
    /// For each model except the baseline, each requirement.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requirements: Vec<RequirementResult>,
    /// Whether each split tests one row. Documents and requirements then use the pooled values.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub leave_one_out: bool,
}

impl ModelComparison {
    /// Names `pairs_by_metric`, which follows the order of the models' metrics, and evaluates the
    /// requirements in `options`.
    pub(crate) fn new(
        models: Vec<ModelResult>,
        pairs_by_metric: &[Vec<PairwiseComparison>],
        options: &MetricOptions,
        leave_one_out: bool,
    ) -> Self {
        let names: Vec<_> = models.iter().map(|model| &model.name).collect();
        let mut comparisons = Vec::new();
        for ((named, _), pairs) in models[0].metrics.iter().zip(pairs_by_metric) {
            comparisons
                .extend(pairs.iter().map(|pair| NamedComparison::new(pair, &named.name, &names)));
        }
        if options.no_intervals {
            for comparison in &mut comparisons {
                comparison.low = None;
                comparison.high = None;
            }
        }
        let mut result = Self {
            level: options.level,
            models,
            comparisons,
            requirements: Vec::new(),
            leave_one_out,
        };
        result.requirements = result.to_reported().evaluate_requirements(options);
        result
    }

    fn evaluate_requirements(&self, options: &MetricOptions) -> Vec<RequirementResult> {
        let is_baseline = |model: &&ModelResult| Some(&model.name) == options.baseline.as_ref();
        let baseline = self.models.iter().find(is_baseline);
        let results = self.models.iter().filter(|model| !is_baseline(model)).flat_map(|model| {
            let requirements = options.require.iter();
            requirements
                .map(move |each| evaluate_requirement(each, model, baseline, &self.comparisons))
        });
        results.collect()
    }

    /// Returns the figures that documents show and requirements use. For leave-one-out these are
    /// the pooled values, with only the comparisons of metrics whose mean equals the pooled value.
    pub(crate) fn to_reported(&self) -> Cow<'_, Self> {
        if !self.leave_one_out {
            return Cow::Borrowed(self);
        }
        let applies_to_pooled = |comparison: &&NamedComparison| {
            let mut results =
                self.models.iter().filter_map(|model| model.find_metric(&comparison.metric));
            results.all(|result| result.is_mean_equal_to_pooled())
        };
        Cow::Owned(Self {
            models: self.models.iter().map(ModelResult::to_pooled).collect(),
            comparisons: self.comparisons.iter().filter(applies_to_pooled).cloned().collect(),
            requirements: self.requirements.clone(),
            ..*self
        })
    }
}
