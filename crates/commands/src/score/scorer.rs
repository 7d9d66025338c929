//! Computes a result from the models' evaluations, for any task.

use evalcore::{
    BaselinePrediction, Comparison, Estimate, Evaluation, InputKind, Level, Metric,
    PairwiseComparison, Undefined, compare_all_pairs, compare_evaluations, evaluate_baseline,
    map_slices, transpose_undefined,
};
use outsample_base::message;
use outsample_data::{Labels, quote};
use selection::{FoldAggregator, MetricSummary, Resampling};

use super::class_names::ClassNames;
use super::model_columns::ModelColumns;
use super::options::{ScoreOptions, Task};
use super::result::{BootstrapSettings, ScoreResult, SliceResult};
use super::row_metadata::RowMetadata;
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{BOOTSTRAP, FEATURES, LOGITS, PRED, PROBA, SCORE, THRESHOLD, TRUTH};
use crate::options::NamedMetric;
use crate::results::{Count, InputSummary, MetricResult, ModelComparison, ModelResult, Note};

/// The models' evaluations and the metrics to compute on them.
pub(super) struct Scorer<'a> {
    metadata: &'a RowMetadata,
    options: &'a ScoreOptions,
    models: &'a [ModelColumns],
    pub(super) evaluations: Vec<Evaluation<'a>>,
    pub(super) metrics: Vec<NamedMetric>,
}

impl<'a> Scorer<'a> {
    /// Pairs `models` with their `evaluations`. Of `default_metrics`, those apply that some model
    /// supports.
    pub(super) fn new(
        metadata: &'a RowMetadata,
        options: &'a ScoreOptions,
        models: &'a [ModelColumns],
        evaluations: impl Iterator<Item = evalcore::Result<Evaluation<'a>>>,
        mut default_metrics: Vec<Metric>,
    ) -> Result<Self> {
        let evaluations = evaluations.map(|evaluation| metadata.attach_design(evaluation?));
        let evaluations = evaluations.collect::<Result<Vec<_>>>()?;
        let is_supported =
            |metric| evaluations.iter().any(|evaluation| evaluation.supports(metric));
        default_metrics.retain(|&metric| is_supported(metric));
        let metrics = options.metrics.resolve_metrics(&default_metrics);
        if let Some(named) = metrics.iter().find(|named| !is_supported(named.metric)) {
            return Err(unsupported_metric_error(named, options.task));
        }
        Ok(Self { metadata, options, models, evaluations, metrics })
    }

    /// Iterates over each model's name and evaluation.
    pub(super) fn named_evaluations(&self) -> impl Iterator<Item = (&'a str, &Evaluation<'a>)> {
        self.models.iter().map(|model| model.name.as_str()).zip(&self.evaluations)
    }

    pub(super) fn compute_result(&self, input: InputSummary) -> Result<ScoreResult> {
        let Self { metadata, options, .. } = self;
        let comparison = match &metadata.folds {
            Some(folds) => self.compare_over_folds(folds)?,
            None => self.compare_on_rows()?,
        };
        let no_default_interval = Some(Undefined::NoDefaultInterval.to_string());
        let mut results = comparison.models.iter().flat_map(|model| &model.metrics);
        let suggests_bootstrap = metadata.folds.is_none()
            && results.any(|(_, result)| result.no_interval == no_default_interval);
        let bootstrap_note =
            message![BOOTSTRAP.with_value(2000), " gives every metric an interval."];
        Ok(ScoreResult {
            input,
            task: options.task,
            positive: None,
            weight: options.metrics.weight.clone(),
            dependence: metadata.describe_dependence(),
            bootstrap: options
                .bootstrap
                .map(|resamples| BootstrapSettings { resamples, seed: options.seed }),
            folds: metadata.folds.as_ref().map(|folds| folds.names.clone()).unwrap_or_default(),
            comparison,
            trivial: None,
            slices: metadata
                .slices
                .as_ref()
                .map_or(Ok(Vec::new()), |slices| self.score_slices(slices))?,
            notes: suggests_bootstrap.then_some(Note(bootstrap_note)).into_iter().collect(),
            attachments: Default::default(),
        })
    }

    /// Adds the values of the constant baseline to `result`, unless the metrics were chosen. A single
    /// model is also tested against it.
    pub(super) fn add_baseline(
        &self,
        result: &mut ScoreResult,
        classes: Option<&ClassNames<'_>>,
    ) -> Result<()> {
        if !self.options.metrics.metric.is_empty() {
            return Ok(());
        }
        let evaluations: Vec<_> = self.evaluations.iter().collect();
        let Some(baseline) = evaluate_baseline(&evaluations, &self.list_metrics())? else {
            return Ok(());
        };
        for model in &mut result.comparison.models {
            for ((_, metric_result), value) in model.metrics.iter_mut().zip(&baseline.values) {
                let is_supported = !matches!(value, Err(Undefined::MissingInput(_)));
                metric_result.trivial = is_supported.then_some(value.ok());
            }
        }
        if let ([model], [evaluation], Some(level)) = (
            &mut result.comparison.models[..],
            &self.evaluations[..],
            self.options.metrics.interval_level(),
        ) {
            for (named, metric_result) in &mut model.metrics {
                if metric_result.value.is_some() && metric_result.trivial.flatten().is_some() {
                    let comparison = self.compare_with_baseline(evaluation, named.metric, level)?;
                    let p_value = comparison.and_then(|comparison| comparison.p_value.ok());
                    metric_result.trivial_p_value = Some(p_value);
                }
            }
        }
        let prediction = match (baseline.prediction, classes) {
            (BaselinePrediction::MajorityClass(code), Some(classes)) => {
                quote(classes.get_display_name(code))
            }
            _ => "the mean".to_owned(),
        };
        result.trivial = Some(format!("always predicting {prediction}"));
        Ok(())
    }

    /// Compares `evaluation` with the constant baseline as it would be compared with another model.
    fn compare_with_baseline(
        &self,
        evaluation: &Evaluation<'_>,
        metric: Metric,
        level: Level,
    ) -> Result<Option<Comparison>> {
        let Some(folds) = &self.metadata.folds else {
            return Ok(evaluation.compare_with_baseline(metric, level)?);
        };
        let aggregator = self.create_aggregator(folds)?.intervals(false);
        let comparison = evaluation.map_baseline(metric, |baseline| {
            let summary = aggregator.summarize(evaluation, &[metric])?;
            let baseline_summary = aggregator.summarize(baseline, &[metric])?;
            aggregator.compare((evaluation, &summary[0]), (baseline, &baseline_summary[0]))
        })?;
        Ok(comparison.transpose()?.and_then(Result::ok))
    }

    fn create_aggregator(&self, folds: &Labels) -> Result<FoldAggregator> {
        let aggregator = FoldAggregator::new(&folds.codes)?.level(self.options.metrics.level);
        Ok(match &self.metadata.train_counts {
            Some(train_counts) => aggregator.with_train_counts(train_counts)?,
            None => aggregator,
        })
    }

    fn list_metrics(&self) -> Vec<Metric> {
        self.metrics.iter().map(|named| named.metric).collect()
    }

    fn create_resampling(&self) -> Option<Resampling> {
        let ScoreOptions { bootstrap, seed, metrics, .. } = self.options;
        Some(Resampling::new().resamples((*bootstrap)? as usize).seed(*seed).level(metrics.level))
    }

    fn compare_on_rows(&self) -> Result<ModelComparison> {
        let models = self.named_evaluations().map(|(name, evaluation)| {
            Ok(ModelResult::new(name, &self.metrics, self.estimate_metrics(evaluation)?))
        });
        let models = models.collect::<Result<_>>()?;
        let evaluations: Vec<_> = self.evaluations.iter().collect();
        let pairs_by_metric = match self.create_resampling() {
            None => {
                compare_evaluations(&evaluations, &self.list_metrics(), self.options.metrics.level)?
            }
            Some(resampling) => self.compare_pairs(|metric_index, a, b| {
                let metric = self.metrics[metric_index].metric;
                let values = compute_value(evaluations[a], metric)?
                    .and(compute_value(evaluations[b], metric)?);
                values.map_or_else(
                    |cause| Ok(Err(cause)),
                    |_| Ok(Ok(resampling.compare(evaluations[a], evaluations[b], metric)?)),
                )
            })?,
        };
        Ok(ModelComparison::new(models, &pairs_by_metric, &self.options.metrics, false))
    }

    /// Runs `compare` on the indices of each metric and of each pair of models.
    fn compare_pairs(
        &self,
        compare: impl Fn(usize, usize, usize) -> Result<Result<Comparison, Undefined>>,
    ) -> Result<Vec<Vec<PairwiseComparison>>> {
        (0..self.metrics.len())
            .map(|metric_index| {
                compare_all_pairs(self.models.len(), |a, b| compare(metric_index, a, b))
            })
            .collect()
    }

    fn estimate_metrics(&self, evaluation: &Evaluation<'_>) -> Result<Vec<MetricResult>> {
        let metrics = self.list_metrics();
        let resampling = self.create_resampling();
        if let (Some(level), None) = (self.options.metrics.interval_level(), &resampling) {
            let estimates = evaluation.estimate_each(&metrics, level)?;
            return Ok(estimates.into_iter().map(MetricResult::from_estimate).collect());
        }
        let results = metrics.into_iter().map(|metric| {
            Ok(match (compute_value(evaluation, metric)?, &resampling) {
                (Ok(value), Some(resampling)) => {
                    let Estimate { interval, .. } =
                        resampling.interval(evaluation, metric)?.estimate;
                    MetricResult::from_estimate(Ok(Estimate { value, interval }))
                }
                (value, _) => MetricResult::from_value(value),
            })
        });
        results.collect()
    }

    fn compare_over_folds(&self, folds: &Labels) -> Result<ModelComparison> {
        let options = &self.options.metrics;
        let aggregator = self.create_aggregator(folds)?.intervals(!options.no_intervals);
        let mut summaries: Vec<Vec<Result<MetricSummary, Undefined>>> = Vec::new();
        for evaluation in &self.evaluations {
            let mut supported_metrics = self.list_metrics();
            supported_metrics.retain(|&metric| evaluation.supports(metric));
            let mut supported = aggregator.summarize(evaluation, &supported_metrics)?.into_iter();
            let model_summaries = self.metrics.iter().map(|NamedMetric { metric, .. }| {
                let summary = evaluation.supports(*metric).then(|| supported.next()).flatten();
                summary.ok_or(Undefined::MissingInput(metric.inputs()[0]))
            });
            summaries.push(model_summaries.collect());
        }
        let pairs_by_metric =
            self.compare_pairs(|metric_index, a, b| {
                match (&summaries[a][metric_index], &summaries[b][metric_index]) {
                    (Ok(lhs), Ok(rhs)) => Ok(aggregator
                        .compare((&self.evaluations[a], lhs), (&self.evaluations[b], rhs))?),
                    (Err(cause), _) | (_, Err(cause)) => Ok(Err(*cause)),
                }
            })?;
        let models = self.models.iter().zip(&summaries).map(|(model, summaries)| {
            let results = summaries.iter().map(|summary| match summary {
                Ok(summary) => MetricResult::from_summary(summary, options),
                Err(cause) => MetricResult::from_value(Err(cause)),
            });
            ModelResult::new(&model.name, &self.metrics, results)
        });
        Ok(ModelComparison::new(
            models.collect(),
            &pairs_by_metric,
            options,
            aggregator.is_leave_one_out(),
        ))
    }

    fn score_slices(&self, slices: &Labels) -> Result<Vec<SliceResult>> {
        let evaluations: Vec<_> = self.evaluations.iter().collect();
        let results = map_slices(&evaluations, &slices.codes, slices.names.len(), |evaluation| {
            self.estimate_metrics(evaluation)
        })?;
        let results = slices.names.iter().zip(results).map(|(name, slice)| {
            let models = self.models.iter().zip(slice.models);
            let models = models
                .map(|(model, results)| ModelResult::new(&model.name, &self.metrics, results));
            SliceResult {
                name: name.clone(),
                rows: Count(slice.row_count),
                models: models.collect(),
            }
        });
        Ok(results.collect())
    }
}

/// Computes the value of `metric`, which is undefined for a model that lacks its input.
fn compute_value(evaluation: &Evaluation<'_>, metric: Metric) -> Result<Result<f64, Undefined>> {
    if !evaluation.supports(metric) {
        return Ok(Err(Undefined::MissingInput(metric.inputs()[0])));
    }
    Ok(transpose_undefined(evaluation.value(metric))?)
}

fn unsupported_metric_error(named: &NamedMetric, task: Task) -> Error {
    let input = named.metric.inputs()[0];
    let hint = match (task, input) {
        (Task::Classification, InputKind::Labels) => {
            message!["pass ", PRED, ", or ", THRESHOLD, " to convert the scores to labels"]
        }
        (Task::Classification, InputKind::Scores) => message!["pass ", SCORE, " or ", PROBA],
        (Task::Classification, InputKind::Probabilities) => {
            message!["pass ", SCORE, " or ", PROBA, " with values from 0 to 1, or with ", LOGITS]
        }
        (Task::Classification, InputKind::ClassScores) => message!["pass ", PROBA],
        (Task::Multilabel, _) if named.metric.average().is_some() => {
            "add _macro, _micro, _weighted or _samples to its name".into()
        }
        (Task::Clustering, InputKind::Clusters) => message!["pass ", TRUTH],
        (Task::Clustering, InputKind::Features) => message!["pass ", FEATURES],
        _ => "the metrics command lists the metrics of each task".into(),
    };
    Error::new(ErrorKind::UnsupportedMetric, format!("{} requires {input}", named.name))
        .with_hint(hint)
}
