//! The one-pass state of the label metrics: confusion counts with the moments of their weights.

use std::collections::BTreeMap;

use super::classes::{ClassSettings, LabelKey};
use super::totals::Totals;
use crate::catalog::{CountFormula, LabelFormula};
use crate::classification::{
    ClassJackknife, Confusion, LabelInfluence, Proportion, list_cell_outcomes,
};
use crate::evaluation::ClassifierOutputs;
use crate::interval::{
    InfluenceMoments, PowerSums, SamplingDesign, TrialStatistic, compute_effective_size,
};
use crate::{Interval, Level, Metric, Result};

/// The weights in each nonzero cell, by true and predicted label.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct ConfusionState {
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_map"))]
    cells: BTreeMap<(LabelKey, LabelKey), CellWeights>,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct CellWeights {
    total: f64,
    max: f64,
    /// The power sums of the sampling weights divided by `max`.
    powers: PowerSums,
}

impl CellWeights {
    /// Summarizes `count` observations of the same `weight`.
    fn new(weight: f64, count: f64) -> Self {
        let powers = PowerSums { unit_count: count, second: count, third: count, fourth: count };
        Self { total: weight * count, max: weight, powers }
    }

    fn merge(&mut self, other: Self) {
        let max = self.max.max(other.max);
        self.powers = self.powers.multiply_values(self.max / max);
        self.powers.merge(other.powers.multiply_values(other.max / max));
        self.total += other.total;
        self.max = max;
    }
}

impl ConfusionState {
    pub(super) fn from_batch(
        batch: &ClassifierOutputs<'_>,
        design: &SamplingDesign<'_>,
    ) -> Result<Self> {
        let mut cells = foldhash::HashMap::<[u32; 2], CellWeights>::default();
        if let Some(weights) = design.weights() {
            for (row, count) in design.iter_present_rows() {
                let cell = cells.entry([batch.truth[row], batch.predicted()[row]]).or_default();
                cell.merge(CellWeights::new(weights.at(row), count));
            }
        } else {
            let confusion = batch.get_confusion(design)?;
            cells.extend(confusion.cells().iter().map(|cell| {
                let codes =
                    [cell.truth, cell.predicted].map(|index| confusion.labels()[index as usize]);
                (codes, CellWeights::new(1.0, cell.weight))
            }));
        }
        let mut state = Self::default();
        for (codes, weights) in cells {
            let labels = codes.map(|code| LabelKey::from_code(batch, code)).into();
            state.cells.entry(labels).or_default().merge(weights);
        }
        Ok(state)
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (labels, weights) in other.cells {
            self.cells.entry(labels).or_default().merge(weights);
        }
    }

    pub(super) fn to_confusion(&self, classes: &ClassSettings) -> Result<Confusion<LabelKey>> {
        let (truth, predicted): (Vec<_>, Vec<_>) = self.cells.keys().cloned().unzip();
        let weights = Vec::from_iter(self.cells.values().map(|weights| weights.total));
        let mut confusion = Confusion::weighted(truth, predicted, weights)?;
        if let Some(labels) = &classes.labels {
            confusion = confusion.with_labels(labels)?;
        }
        Ok(match classes.get_positive() {
            Some(positive) => confusion.with_positive(positive),
            None => confusion.without_positive(),
        })
    }

    /// Creates the jackknife of `formula` at `confusion`, which holds this state's counts.
    pub(super) fn create_jackknife(
        &self,
        confusion: &Confusion<LabelKey>,
        formula: CountFormula,
        classes: &ClassSettings,
    ) -> Result<ClassJackknife> {
        let indices: foldhash::HashMap<_, _> = confusion.labels().iter().zip(0..).collect();
        let mut observation_counts = vec![[0.0; 3]; indices.len()];
        for ((truth, predicted), weights) in &self.cells {
            for (class, outcome) in list_cell_outcomes((indices[truth], indices[predicted])) {
                observation_counts[class][outcome] += weights.powers.unit_count;
            }
        }
        ClassJackknife::new(
            &confusion.counts,
            formula,
            classes.labels.is_some(),
            observation_counts,
        )
    }

    pub(super) fn compute_interval(
        &self,
        metric: Metric,
        formula: LabelFormula,
        classes: &ClassSettings,
        totals: Totals,
        level: Level,
    ) -> Result<Interval> {
        let confusion = self.to_confusion(classes)?;
        let indices: foldhash::HashMap<_, _> = confusion.labels().iter().zip(0..).collect();
        // Adds the observations, whose contributions are `weight * value(cell) / denominator`.
        let add_cells =
            |mut moments: InfluenceMoments, value: &dyn Fn((u32, u32)) -> f64, denominator: f64| {
                for ((truth, predicted), weights) in &self.cells {
                    let cell = (indices[truth], indices[predicted]);
                    moments.add_power_sums(weights.powers, weights.max / denominator * value(cell));
                }
                moments
            };
        if let LabelFormula::Counts(formula) = formula {
            confusion.counts.check_class_sizes(formula, || totals.observation_count)?;
            if confusion.counts.requires_jackknife(formula, || totals.observation_count) {
                let jackknife = self.create_jackknife(&confusion, formula, classes)?;
                let (estimate, gradient) = jackknife.delete_rows(totals.observation_count);
                let moments = InfluenceMoments::new(1.0)
                    .add_pseudocount_variance(estimate.compute_pseudocount_variance());
                let moments = add_cells(moments, &|cell| gradient.evaluate(cell), totals.weight);
                return Ok(estimate.compute_interval(&moments, level)?);
            }
        }
        let Some(proportion) = Proportion::new(&confusion, metric)? else {
            let function =
                LabelInfluence::for_interval(&confusion, metric, formula, totals.mean_weight())?;
            let moments = add_cells(
                function.create_moments(),
                &|cell| function.cells.evaluate(cell),
                totals.weight,
            );
            return Ok(function.compute_interval(&moments, level)?);
        };
        if !totals.is_weighted {
            return Ok(proportion.compute_interval(proportion.trial_weight, level));
        }
        let compute_moments = |statistic: TrialStatistic| {
            let value =
                |cell| statistic.evaluate(proportion.get_success_value(cell), proportion.value);
            add_cells(InfluenceMoments::new(1.0), &value, proportion.trial_weight)
        };
        let indicator = compute_moments(TrialStatistic::Indicator);
        let size = compute_effective_size(proportion.value, &indicator, compute_moments, level);
        Ok(proportion.compute_interval(size, level))
    }

    #[cfg(feature = "serde")]
    pub(super) fn is_valid(&self, totals: Totals) -> bool {
        let is_valid_cell = |&CellWeights { total, max, powers }: &CellWeights| {
            [total, max, powers.unit_count, powers.second, powers.third, powers.fourth]
                .into_iter()
                .all(|value| value > 0.0 && value.is_finite())
        };
        let observation_count: f64 = self.cells.values().map(|cell| cell.powers.unit_count).sum();
        self.cells.values().all(is_valid_cell)
            && (observation_count - totals.observation_count).abs() <= 1e-9 * observation_count
    }
}
