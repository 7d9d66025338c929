//! The dispatch from a metric's definition to its value, interval and influence values.

use super::class_average::ClassAverage;
use super::classifier::ClassifierOutputs;
use super::label_sets::LabelSetOutputs;
use super::predictions::{Evaluation, Predictions};
use crate::catalog::{
    CountFormula, DefaultInterval, Family, LabelFormula, ProbabilityFormula, RankingFormula,
    RegressionFormula,
};
use crate::interval::{Influence, SamplingDesign, Transform};
use crate::probability::{BinnedResiduals, ResidualNorms};
use crate::regression::{ErrorSums, Linearization, MedianError, NullComparison, Pairs};
use crate::{Interval, Level, Metric, Result, Undefined};

/// A metric bound to the predictions that it is computed from, with its value.
pub(super) struct BoundMetric<'a> {
    pub(super) value: f64,
    metric: Metric,
    source: Source<'a>,
}

enum Source<'a> {
    Regression(Pairs<'a>, RegressionFormula, ErrorSums),
    MedianError(MedianError<'a>),
    ExplainedDeviance(NullComparison<'a>),
    Labels(&'a ClassifierOutputs<'a>, LabelFormula),
    LabelSets(&'a LabelSetOutputs, CountFormula),
    Ranking(&'a ClassifierOutputs<'a>, RankingFormula),
    Probability(&'a ClassifierOutputs<'a>, ProbabilityFormula),
    Partition,
}

impl<'a> BoundMetric<'a> {
    /// Computes the value of `metric` on `evaluation`.
    pub(super) fn new(evaluation: &'a Evaluation<'a>, metric: Metric) -> Result<Self> {
        const OPERATION: &str = "Evaluation::value";
        let required = metric.validate_parameter()?.inputs()[0];
        if !evaluation.supports(metric) {
            return Err(evaluation.missing_input_error(metric.info().name, required));
        }
        let design = &evaluation.design;
        let get_classifier = || evaluation.get_classifier(OPERATION, required);
        let (value, source) = match (metric.family(), &evaluation.predictions) {
            (Family::Regression(formula), _) => {
                let pairs = evaluation.get_pairs(OPERATION)?;
                let sums = ErrorSums::from_pairs(&pairs, metric)?;
                (sums.value(metric)?, Source::Regression(pairs, formula, sums))
            }
            (Family::ExplainedDeviance(loss), _) => {
                let comparison = NullComparison::new(evaluation.get_pairs(OPERATION)?, loss)?;
                (comparison.deviances.explained_fraction()?, Source::ExplainedDeviance(comparison))
            }
            (Family::MedianError, _) => {
                let median = MedianError::new(evaluation.get_pairs(OPERATION)?)?;
                (median.value, Source::MedianError(median))
            }
            (Family::Label(LabelFormula::Counts(formula)), Predictions::LabelSets(outputs)) => {
                (outputs.get_summary(design).value(metric)?, Source::LabelSets(outputs, formula))
            }
            (Family::Label(formula), _) => {
                let outputs = get_classifier()?;
                (outputs.get_confusion(design)?.value(metric)?, Source::Labels(outputs, formula))
            }
            (Family::Ranking(formula), _) => {
                let outputs = get_classifier()?;
                (outputs.get_ranking(design)?.value(metric)?, Source::Ranking(outputs, formula))
            }
            (Family::Probability(formula), _) => {
                let outputs = get_classifier()?;
                (
                    outputs.to_forecasts(design)?.value(metric)?,
                    Source::Probability(outputs, formula),
                )
            }
            (Family::Contingency(_), _) => {
                (evaluation.contingency()?.value(metric)?, Source::Partition)
            }
            (Family::Distance(_), _) => {
                (evaluation.to_clusters(OPERATION)?.value(metric)?, Source::Partition)
            }
        };
        Ok(Self { value, metric, source })
    }

    /// Computes the default interval, before it is clamped to the metric's range.
    pub(super) fn compute_interval(
        &self,
        design: &SamplingDesign<'_>,
        level: Level,
    ) -> Result<Interval> {
        let Some(untimed_design) = design.view_without_tested_times() else {
            return self.compute_design_interval(design, level);
        };
        let untimed = self.compute_design_interval(&untimed_design, level)?;
        if !self.test_serial_dependence(None, design)? {
            return Ok(untimed);
        }
        Ok(self.compute_design_interval(design, level)?.extend_to(untimed))
    }

    /// Tests the influence values of this metric, or of its difference from `other`, for serial
    /// dependence. It is an error if the metric has none.
    pub(super) fn test_serial_dependence(
        &self,
        other: Option<&BoundMetric<'_>>,
        design: &SamplingDesign<'_>,
    ) -> Result<bool> {
        if let Source::Probability(outputs, ProbabilityFormula::Ece) = self.source {
            let residuals =
                BinnedResiduals::new(&outputs.to_forecasts(design)?, design.total_weight())?;
            return Ok(design.test_serial_dependence(&residuals.to_signed_influence()));
        }
        let influence = self.compute_tested_influence(design)?;
        Ok(match other {
            Some(other) => design.test_serial_dependence(
                &influence.subtract(&other.compute_tested_influence(design)?),
            ),
            None => design.test_serial_dependence(&influence),
        })
    }

    /// Returns the influence that is tested for serial dependence.
    fn compute_tested_influence<'b>(
        &'b self,
        design: &'b SamplingDesign<'_>,
    ) -> Result<Influence<'b>> {
        match self.source {
            Source::MedianError(median) => Ok(median.to_indicator_influence()),
            _ => self.compute_influence(design),
        }
    }

    /// Returns the jackknife if the metric is an average over small classes.
    pub(super) fn compute_class_average(
        &self,
        design: &SamplingDesign<'_>,
    ) -> Result<Option<ClassAverage<'a>>> {
        match self.source {
            Source::Labels(outputs, LabelFormula::Counts(formula)) => {
                let counts = &outputs.get_confusion(design)?.counts;
                counts.check_class_sizes(formula, || design.count_observations())?;
                ClassAverage::from_labels(outputs, formula, design)
            }
            Source::LabelSets(outputs, formula) => {
                let counts = &outputs.get_summary(design).counts;
                counts.check_class_sizes(formula, || design.count_observations())?;
                ClassAverage::from_label_sets(outputs, formula, design)
            }
            _ => Ok(None),
        }
    }

    /// Computes the interval that allows for every source of dependence in `design`.
    fn compute_design_interval(
        &self,
        design: &SamplingDesign<'_>,
        level: Level,
    ) -> Result<Interval> {
        let &Self { value, metric, .. } = self;
        design.has_multiple_units().ok_or(Undefined::TooFewRows)?;
        if let Some(average) = self.compute_class_average(design)? {
            return Ok(average
                .estimate
                .compute_interval(&average.compute_moments(design)?, level)?);
        }
        match (metric.definition().interval, &self.source) {
            (DefaultInterval::Unavailable, _) => Err(Undefined::NoDefaultInterval.into()),
            (_, Source::MedianError(_) | Source::Probability(_, ProbabilityFormula::Ece))
                if design.is_adjusted() =>
            {
                Err(Undefined::NoDefaultInterval.into())
            }
            (_, Source::Probability(outputs, ProbabilityFormula::Ece)) => {
                let forecasts = outputs.to_forecasts(design)?;
                let total_weight = design.total_weight();
                Ok(if design.has_dependence() {
                    BinnedResiduals::new(&forecasts, total_weight)?
                        .compute_interval(value, design, level)?
                } else {
                    ResidualNorms::new(&forecasts, design)?.compute_interval(
                        value,
                        total_weight,
                        level,
                    )?
                })
            }
            (DefaultInterval::OrderStatistics, Source::MedianError(median)) => {
                median.compute_interval(design, level)
            }
            (_, &Source::Labels(outputs, formula)) => {
                outputs.compute_label_interval(metric, formula, design, level)
            }
            (DefaultInterval::Wilson, Source::LabelSets(outputs, CountFormula::Accuracy)) => {
                outputs.compute_accuracy_interval(value, design, level)
            }
            (
                DefaultInterval::Wilson,
                &Source::Probability(outputs, ProbabilityFormula::Mean(score)),
            ) => outputs.compute_mean_wilson_interval(score, value, design, level),
            (_, &Source::Ranking(outputs, RankingFormula::Area(area))) => {
                outputs.compute_area_interval(area, value, design, level)
            }
            (
                _,
                Source::Probability(
                    outputs,
                    ProbabilityFormula::RocAucOvr | ProbabilityFormula::RocAucOvo,
                ),
            ) if value == 0.0 || value == 1.0 => {
                outputs.compute_extreme_auc_interval(value, design, level)
            }
            (
                DefaultInterval::Influence
                | DefaultInterval::Wilson
                | DefaultInterval::OrderStatistics,
                _,
            ) => Ok(design.compute_interval(&self.compute_influence(design)?, level)?),
        }
    }

    /// Computes each row's influence on the metric.
    pub(super) fn compute_influence<'b>(
        &'b self,
        design: &'b SamplingDesign<'_>,
    ) -> Result<Influence<'b>> {
        let &Self { value, metric, .. } = self;
        (metric.definition().interval != DefaultInterval::Unavailable)
            .ok_or(Undefined::NoDefaultInterval)?;
        let transform = Transform::from_metric(metric);
        let from_values =
            |values: Vec<f64>| Influence::from_rows(value, transform, move |row| values[row]);
        match self.source {
            Source::Regression(pairs, formula, ref sums) => {
                let mut influence =
                    Linearization::new(metric, formula, sums).to_influence(pairs, value);
                if transform == Transform::Identity && value == 0.0 {
                    // Signed errors can cancel, and 0 says nothing about their scale.
                    influence.magnitude =
                        ErrorSums::from_pairs(&pairs, Metric::Mae)?.value(Metric::Mae)?;
                }
                Ok(influence)
            }
            Source::ExplainedDeviance(comparison) => Ok(comparison.to_influence(value)),
            Source::Probability(outputs, ProbabilityFormula::ExplainedDeviance(score)) => {
                outputs.to_forecasts(design)?.compute_d2_influence(score, value)
            }
            Source::MedianError(_) if design.is_adjusted() => {
                Err(Undefined::NoDefaultInterval.into())
            }
            Source::MedianError(median) => median.compute_influence(design),
            Source::Labels(outputs, formula) => {
                outputs.compute_label_influence(metric, formula, design)
            }
            Source::LabelSets(outputs, formula) => {
                outputs.compute_influence(formula, value, transform, design)
            }
            Source::Ranking(outputs, RankingFormula::Area(area)) => {
                outputs.compute_area_influence(area, design)
            }
            Source::Probability(outputs, ProbabilityFormula::Mean(score)) => {
                outputs.compute_mean_influence(metric, score, value, design)
            }
            Source::Probability(outputs, ProbabilityFormula::RocAucOvr) => outputs
                .correct_for_small_classes(outputs.compute_ovr_influence(design)?, design)
                .map(from_values),
            Source::Probability(outputs, ProbabilityFormula::RocAucOvo) => outputs
                .correct_for_small_classes(outputs.compute_ovo_influence(design)?, design)
                .map(from_values),
            // These have no influence function.
            Source::Ranking(..) | Source::Probability(..) | Source::Partition => {
                Err(Undefined::NoDefaultInterval.into())
            }
        }
    }
}
