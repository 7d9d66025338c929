//! The second pass, for designs whose intervals depend on the final estimate: groups and pairs.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::classes::LabelKey;
use super::first_pass::Accumulator;
use super::influence_sums::InfluenceSums;
use super::summary::Summary;
use super::totals::Totals;
use crate::catalog::{
    Area, DefaultInterval, Family, LabelFormula, ProbabilityFormula, RankingFormula, RowScore,
};
use crate::classification::{
    ClassGradient, ClassJackknife, LabelInfluence, Proportion, list_cell_outcomes,
};
use crate::evaluation::{
    ClassifierOutputs, PairedValues, select_mean_transform, select_test, sum_outcomes_by_group,
};
use crate::interval::{
    Influence, InfluenceMoments, JackknifeEstimate, Transform, TrialStatistic,
    compute_jackknife_moments, wilson_interval,
};
use crate::ranking::{DerivativeTable, Ranking};
use crate::regression::Linearization;
use crate::{
    Column, Comparison, Encoded, Error, Estimate, Evaluation, InputError, Interval, Label, Level,
    Metric, PairedTest, Result, Undefined, transpose_undefined,
};

const OPERATION: &str = "InfluencePass";

/// A second pass over the rows that `MODEL_COUNT` accumulators have seen. With one model it gives
/// an interval for grouped rows, and with two their paired comparison, with or without groups. The
/// results equal those of [`Evaluation`], up to rounding, except that `ece` has no interval for
/// grouped rows.
///
/// Each worker creates the pass from the merged accumulators and summarizes its own batches. The
/// resulting [`InfluenceSums`] merge in any order, and a group may span batches.
///
/// ```
/// use evalcore::{Accumulator, Evaluation, InfluencePass, InfluenceSums, Level, Metric};
///
/// let batches = [([1.0, 2.0], [1.5, 2.0], ["a", "b"]), ([3.0, 4.0], [2.0, 6.0], ["a", "c"])];
/// let mut accumulator = Accumulator::new([Metric::Mae])?;
/// for (truth, predicted, _) in &batches {
///     accumulator.update(&Evaluation::regression(truth, predicted)?)?;
/// }
/// let pass = InfluencePass::new([&accumulator], Metric::Mae)?;
/// let mut sums = InfluenceSums::default();
/// for (truth, predicted, groups) in &batches {
///     sums.merge(&pass.summarize_groups([&Evaluation::regression(truth, predicted)?], groups)?)?;
/// }
/// assert_eq!(pass.estimate(&sums, Level::default())?.value, 0.875);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub struct InfluencePass<'a, const MODEL_COUNT: usize> {
    metric: Metric,
    accumulators: [&'a Accumulator; MODEL_COUNT],
    values: Vec<f64>,
    /// Each model's influence function, or the reason that one has none.
    functions: Result<Vec<InfluenceFunction>, Undefined>,
    /// Each model's jackknife and labels, if the metric is an average that may require it.
    jackknives: Vec<(ClassJackknife, Vec<LabelKey>)>,
    totals: Totals,
}

/// A metric's influence function at the merged state of the first pass.
enum InfluenceFunction {
    Regression(Linearization),
    Mean(RowScore, Transform),
    Labels(Arc<LabelInfluence>, Vec<LabelKey>),
    PseudoValues(ClassGradient, Vec<LabelKey>),
    Proportion(Proportion, Vec<LabelKey>),
    Area(Area, Box<Ranking>, DerivativeTable),
}

/// Returns a function from a row of `batch` to the indices in `labels` of its true and its predicted
/// label. `outputs` is the batch with the accumulator's positive class.
fn create_cell_lookup<'b>(
    outputs: &'b ClassifierOutputs<'_>,
    batch: &Evaluation<'_>,
    labels: &[LabelKey],
) -> Result<impl Fn(usize) -> (u32, u32) + Clone + use<'b>> {
    let indices: foldhash::HashMap<_, _> = labels.iter().zip(0..).collect();
    let codes = outputs.get_confusion(&batch.design)?.labels().iter();
    let code_indices =
        codes.map(|&code| Some((code, *indices.get(&LabelKey::from_code(outputs, code))?)));
    let code_indices = code_indices.collect::<Option<Vec<_>>>();
    let code_indices =
        code_indices.ok_or(Error::PassMismatch { reason: "a batch has a new label" })?;
    outputs.create_cell_lookup(code_indices.into_iter())
}

impl InfluenceFunction {
    fn new(accumulator: &Accumulator, metric: Metric, value: f64, is_paired: bool) -> Result<Self> {
        (metric.definition().interval != DefaultInterval::Unavailable)
            .ok_or(Undefined::NoDefaultInterval)?;
        Ok(match (accumulator.get_summary(metric)?, metric.family()) {
            (Summary::Regression(state), Family::Regression(formula)) => {
                Self::Regression(Linearization::new(metric, formula, &state.sums))
            }
            (Summary::Mean(state), Family::Probability(ProbabilityFormula::Mean(row_score))) => {
                Self::Mean(row_score, select_mean_transform(metric, state.is_multiclass))
            }
            (Summary::Confusion(state), Family::Label(formula)) => {
                let confusion = state.to_confusion(&accumulator.state.classes)?;
                let labels = confusion.labels().to_vec();
                let totals = accumulator.state.totals;
                if let LabelFormula::Counts(formula) = formula {
                    confusion.counts.check_class_sizes(formula, || totals.observation_count)?;
                    if confusion.counts.requires_jackknife(formula, || totals.observation_count) {
                        let jackknife = state.create_jackknife(
                            &confusion,
                            formula,
                            &accumulator.state.classes,
                        )?;
                        let (_, gradient) = jackknife.delete_rows(totals.observation_count);
                        return Ok(Self::PseudoValues(gradient, labels));
                    }
                }
                let mean_weight = totals.mean_weight();
                let function = match Proportion::new(&confusion, metric)? {
                    _ if is_paired => {
                        LabelInfluence::for_comparison(&confusion, metric, formula, mean_weight)?
                    }
                    Some(proportion) => return Ok(Self::Proportion(proportion, labels)),
                    None => LabelInfluence::for_interval(&confusion, metric, formula, mean_weight)?,
                };
                Self::Labels(function.into(), labels)
            }
            (Summary::Ranking(state), Family::Ranking(RankingFormula::Area(area))) => state
                .with_ranking(|ranking| {
                    Ok(Self::Area(
                        area,
                        ranking.clone().into(),
                        ranking.tabulate_derivatives(area, value),
                    ))
                })?,
            _ => return Err(Undefined::NoDefaultInterval.into()),
        })
    }
}

impl<'a, const MODEL_COUNT: usize> InfluencePass<'a, MODEL_COUNT> {
    /// Prepares the pass of `metric` for one model, or for two that saw the same rows.
    ///
    /// # Errors
    ///
    /// As [`Accumulator::value`], or if the two accumulators differ in their number of rows.
    pub fn new(accumulators: [&'a Accumulator; MODEL_COUNT], metric: Metric) -> Result<Self> {
        const { assert!(matches!(MODEL_COUNT, 1 | 2), "a pass is for one model or for two") };
        let totals = accumulators[0].state.totals;
        accumulators
            .iter()
            .all(|accumulator| accumulator.row_count() == totals.observation_count)
            .ok_or(Error::UnpairedModels { property: "number of rows" })?;
        let values = accumulators.iter().map(|accumulator| accumulator.value(metric));
        let values = values.collect::<Result<Vec<_>>>()?;
        let functions = accumulators.iter().zip(&values).map(|(accumulator, &value)| {
            InfluenceFunction::new(accumulator, metric, value, MODEL_COUNT == 2)
        });
        let functions = transpose_undefined(functions.collect())?;
        let mut jackknives = Vec::new();
        for accumulator in accumulators {
            let classes = &accumulator.state.classes;
            if let (Summary::Confusion(state), Family::Label(LabelFormula::Counts(formula))) =
                (accumulator.get_summary(metric)?, metric.family())
            {
                // The number of groups is not known yet, and may be as low as 2.
                let confusion = state.to_confusion(classes)?;
                if confusion.counts.requires_jackknife(formula, || 2.0) {
                    let jackknife = state.create_jackknife(&confusion, formula, classes)?;
                    jackknives.push((jackknife, confusion.labels().to_vec()));
                }
            }
        }
        Ok(Self { metric, accumulators, values, functions, jackknives, totals })
    }

    /// Summarizes one batch of independent rows, given as an evaluation for each model.
    ///
    /// # Errors
    ///
    /// If an evaluation has groups or lacks the metric's input, or the two differ in their truth,
    /// weights or counts.
    pub fn summarize(&self, batches: [&Evaluation<'_>; MODEL_COUNT]) -> Result<InfluenceSums> {
        self.summarize_batch(batches, None)
    }

    /// Summarizes one batch of rows, each of which belongs to the group in `groups`.
    ///
    /// # Errors
    ///
    /// As [`summarize`](Self::summarize), or if `groups` has the wrong length.
    pub fn summarize_groups(
        &self,
        batches: [&Evaluation<'_>; MODEL_COUNT],
        groups: impl Column<Item: Label>,
    ) -> Result<InfluenceSums> {
        let Encoded { labels, codes } = Encoded::new(groups);
        InputError::check_length("groups", codes.len(), batches[0].row_count())?;
        let labels = labels.iter().map(LabelKey::from_label).collect();
        self.summarize_batch(batches, Some(Encoded { labels, codes }))
    }

    fn summarize_batch(
        &self,
        batches: [&Evaluation<'_>; MODEL_COUNT],
        groups: Option<Encoded<LabelKey>>,
    ) -> Result<InfluenceSums> {
        let first = batches[0];
        (first.groups().is_none() && !first.design.has_times()).ok_or(Error::GroupedBatch)?;
        batches[1..].iter().try_for_each(|other| first.validate_pairing(other))?;
        if first.row_count() == 0 {
            return Ok(InfluenceSums::default());
        }
        let mut outputs = Vec::new();
        for (batch, accumulator) in batches.iter().zip(self.accumulators) {
            outputs.push(match self.metric.family() {
                Family::Regression(_) => ClassifierOutputs::default(),
                _ => accumulator
                    .state
                    .classes
                    .apply_to(batch.get_classifier(OPERATION, self.metric.inputs()[0])?),
            });
        }
        let functions = self.functions.as_deref().unwrap_or_default().iter().enumerate();
        let influences = functions.map(|(model, function)| {
            self.apply_function(function, self.values[model], batches[model], &outputs[model])
        });
        let influences = influences.collect::<Result<Vec<_>>>()?;
        let difference = influences.get(1).map(|second| influences[0].subtract(second));
        let columns = influences.first().into_iter().chain(&difference);
        let magnitude = columns.clone().last().map_or(1.0, |influence| influence.magnitude);
        let columns = Vec::from_iter(columns.map(|influence| (influence, magnitude)));
        let mut outcomes = BTreeMap::new();
        if let Some(groups) = &groups {
            for (model, (_, labels)) in self.jackknives.iter().enumerate() {
                let get_cell = create_cell_lookup(&outputs[model], batches[model], labels)?;
                let visit_outcomes = |row, visit: &mut dyn FnMut(usize, usize)| {
                    list_cell_outcomes(get_cell(row))
                        .for_each(|(class, outcome)| visit(class, outcome));
                };
                let entries = sum_outcomes_by_group(&visit_outcomes, &first.design, &groups.codes);
                outcomes.extend(entries.into_iter().map(|((code, class), totals)| {
                    ((groups.labels[code as usize].clone(), model, class), totals)
                }));
            }
        }
        let mut sums =
            InfluenceSums::from_batch(&columns, &first.design, groups, self.totals.weight);
        sums.outcomes = outcomes;
        if let Some(second) = batches.get(1)
            && select_test(self.metric, true) == PairedTest::Mcnemar
        {
            sums.discordant = first.count_discordant(second);
        }
        Ok(sums)
    }

    /// Evaluates `function` on `batch`. `outputs` is the batch with the accumulator's positive
    /// class.
    fn apply_function<'b>(
        &self,
        function: &'b InfluenceFunction,
        value: f64,
        batch: &'b Evaluation<'_>,
        outputs: &'b ClassifierOutputs<'_>,
    ) -> Result<Influence<'b>> {
        let create_cell_lookup = |labels| create_cell_lookup(outputs, batch, labels);
        Ok(match function {
            InfluenceFunction::Regression(linearization) => {
                linearization.to_influence(batch.get_pairs(OPERATION)?, value)
            }
            &InfluenceFunction::Mean(row_score, _) => {
                outputs.compute_mean_influence(self.metric, row_score, value, &batch.design)?
            }
            InfluenceFunction::Labels(function, labels) => {
                Arc::clone(function).to_influence(create_cell_lookup(labels)?)
            }
            InfluenceFunction::PseudoValues(gradient, labels) => {
                let get_cell = create_cell_lookup(labels)?;
                Influence::from_rows(1.0, Transform::Identity, move |row| {
                    gradient.evaluate(get_cell(row))
                })
            }
            InfluenceFunction::Proportion(proportion, labels) => {
                let get_cell = create_cell_lookup(labels)?;
                let success_value = move |row| proportion.get_success_value(get_cell(row));
                let inverse_trial_fraction = self.totals.weight / proportion.trial_weight;
                TrialStatistic::Residual.to_influence(
                    proportion.value,
                    inverse_trial_fraction,
                    success_value,
                )
            }
            InfluenceFunction::Area(area, ranking, table) => {
                let positive = outputs.require_positive()?;
                let derivatives =
                    table.look_up(&outputs.truth, positive, outputs.get_positive_scores()?.view());
                ranking.derivatives_to_influence(
                    *area,
                    value,
                    (&outputs.truth, positive),
                    derivatives,
                )
            }
        })
    }

    /// Returns each model's jackknife estimate, and the moments of the one model or of the
    /// difference of the two, if the metric requires the jackknife.
    fn compute_jackknife(
        &self,
        sums: &InfluenceSums,
    ) -> Option<(Vec<JackknifeEstimate>, InfluenceMoments)> {
        let unit_count = sums.count_units();
        if self.jackknives.len() < MODEL_COUNT
            || !self
                .jackknives
                .iter()
                .all(|(jackknife, _)| jackknife.requires_jackknife(unit_count))
        {
            return None;
        }
        let mut estimates = Vec::new();
        let moments = if sums.is_clustered() {
            let mut differences = vec![0.0; unit_count as usize];
            for (model, (jackknife, labels)) in self.jackknives.iter().enumerate() {
                let entries =
                    sums.iter_outcomes(model).filter(|&(_, class, _)| class < labels.len());
                let (estimate, changes) = jackknife.delete_groups(entries, differences.len());
                let sign = if model == 0 { 1.0 } else { -1.0 };
                differences.iter_mut().zip(changes).for_each(|(sum, change)| *sum += sign * change);
                estimates.push(estimate);
            }
            compute_jackknife_moments(&differences)
        } else {
            estimates.extend(
                self.jackknives.iter().map(|(jackknife, _)| jackknife.delete_rows(unit_count).0),
            );
            sums.compute_moments(MODEL_COUNT - 1, self.totals)
        };
        let pseudocount_variance =
            estimates.iter().map(JackknifeEstimate::compute_pseudocount_variance).sum();
        Some((estimates, moments.add_pseudocount_variance(pseudocount_variance)))
    }

    fn validate_sums(&self, sums: &InfluenceSums) -> Result<()> {
        (sums.observation_count == self.totals.observation_count)
            .ok_or(Error::PassMismatch { reason: "the numbers of rows differ" })?;
        (sums.columns.len() == self.functions.as_ref().map_or(0, Vec::len))
            .ok_or(Error::PassMismatch { reason: "the sums are from a different pass" })
    }
}

impl InfluencePass<'_, 1> {
    /// Computes the metric and its default confidence interval from the `sums` of all rows.
    ///
    /// # Errors
    ///
    /// If `sums` does not cover as many rows as the accumulator saw.
    pub fn estimate(&self, sums: &InfluenceSums, level: Level) -> Result<Estimate> {
        self.validate_sums(sums)?;
        let interval = transpose_undefined(self.compute_interval(sums, level))?;
        Ok(Estimate::clamped(self.values[0], interval, self.metric.definition().range))
    }

    fn compute_interval(&self, sums: &InfluenceSums, level: Level) -> Result<Interval> {
        (sums.count_units() > 1.0).ok_or(Undefined::TooFewRows)?;
        if self.metric == Metric::Ece && !sums.is_clustered() {
            return Ok(self.accumulators[0].estimate(self.metric, level)?.interval?);
        }
        if let Some((estimates, moments)) = self.compute_jackknife(sums) {
            return Ok(estimates[0].compute_interval(&moments, level)?);
        }
        let value = self.values[0];
        let compute_moments = || sums.compute_moments(0, self.totals);
        let compute_size = |proportion, denominator, trial_weight| {
            sums.compute_effective_size(proportion, denominator, trial_weight, self.totals, level)
        };
        Ok(match &self.functions.as_ref().map_err(|&cause| cause)?[0] {
            InfluenceFunction::Regression(linearization) => {
                linearization.transform.compute_interval(value, &compute_moments(), level)?
            }
            InfluenceFunction::Mean(..)
                if self.metric.definition().interval == DefaultInterval::Wilson =>
            {
                wilson_interval(value, compute_size(value, 0, self.totals.weight), level)
            }
            InfluenceFunction::Mean(_, transform) => {
                transform.compute_interval(value, &compute_moments(), level)?
            }
            InfluenceFunction::Labels(function, _) => {
                function.compute_interval(&compute_moments(), level)?
            }
            // Pseudo-values imply the jackknife, unless `sums` has more groups than rows.
            InfluenceFunction::PseudoValues(..) => {
                return Err(Error::PassMismatch { reason: "the sums are from a different pass" });
            }
            InfluenceFunction::Proportion(proportion, _) => proportion.compute_interval(
                compute_size(proportion.value, 0, proportion.trial_weight),
                level,
            ),
            InfluenceFunction::Area(area, ranking, _) => ranking.compute_area_interval(
                *area,
                value,
                || self.totals.mean_weight(),
                |is_positive, weight| compute_size(1.0, usize::from(!is_positive), weight),
                || Ok(compute_moments()),
                level,
            )?,
        })
    }
}

impl InfluencePass<'_, 2> {
    /// Compares the first model with the second, from the `sums` of all rows.
    ///
    /// # Errors
    ///
    /// If `sums` does not cover as many rows as the accumulators saw.
    pub fn compare(&self, sums: &InfluenceSums, level: Level) -> Result<Comparison> {
        self.validate_sums(sums)?;
        let is_unweighted_iid = sums.is_unweighted_iid(self.totals);
        let values = [self.values[0], self.values[1]];
        let mut paired = PairedValues::new(self.metric, values, is_unweighted_iid, level);
        if let Some((estimates, moments)) = self.compute_jackknife(sums) {
            return Ok(paired.test_jackknife([estimates[0], estimates[1]], &moments));
        }
        if let Ok([InfluenceFunction::Area(Area::Roc, ranking, _), _]) = self.functions.as_deref() {
            paired = paired.with_auc_allowance(ranking, || self.totals.mean_weight());
        }
        Ok(match self.functions {
            _ if paired.test == PairedTest::Mcnemar => {
                paired.test_discordant(sums.discordant, self.totals.weight)
            }
            Ok(_) => paired.test_influence(&sums.compute_moments(1, self.totals), || {
                Ok(sums.compute_moments(0, self.totals))
            }),
            Err(cause) => paired.to_untested(cause),
        })
    }
}

impl<const MODEL_COUNT: usize> fmt::Debug for InfluencePass<'_, MODEL_COUNT> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("InfluencePass")
            .field("metric", &self.metric)
            .field("values", &self.values)
            .finish_non_exhaustive()
    }
}
