//! Predicted sets of labels, and the intervals of their metrics.

use std::sync::OnceLock;

use crate::catalog::CountFormula;
use crate::classification::ClassGradient;
use crate::interval::{Influence, SamplingDesign, Transform};
use crate::multilabel::{LabelOutcomes, LabelSets, Multilabel, Outcome};
use crate::{Average, Interval, Label, Level, Result};

#[derive(Clone, Debug)]
pub(super) struct LabelSetOutputs {
    pub(super) outcomes: LabelOutcomes,
    pub(super) summary: OnceLock<Multilabel<u32>>,
}

impl LabelSetOutputs {
    pub(super) fn new<L: Label>(truth: &LabelSets<L>, predicted: &LabelSets<L>) -> Result<Self> {
        Ok(Self { outcomes: LabelOutcomes::new(truth, predicted)?.0, summary: OnceLock::new() })
    }

    pub(super) fn select(&self, rows: &[usize]) -> Self {
        Self { outcomes: self.outcomes.select(rows), summary: OnceLock::new() }
    }

    /// Returns the row of each true label and its rank among all true labels. Unlike its code, the
    /// rank does not depend on the predictions.
    pub(super) fn iter_truth(&self) -> impl Iterator<Item = (usize, u32)> {
        let true_labels = (0..self.outcomes.row_count()).flat_map(|row| {
            let outcomes = self.outcomes.get_row(row).iter();
            outcomes
                .filter(|&&(_, outcome)| outcome != Outcome::FalsePositive)
                .map(move |&(code, _)| (row, code as usize))
        });
        let mut ranks = vec![0; self.outcomes.label_count];
        true_labels.clone().for_each(|(_, code)| ranks[code] = 1);
        (1..ranks.len()).for_each(|code| ranks[code] += ranks[code - 1]);
        true_labels.map(move |(row, code)| (row, ranks[code]))
    }

    pub(super) fn get_summary(&self, design: &SamplingDesign<'_>) -> &Multilabel<u32> {
        self.summary.get_or_init(|| Multilabel::count(&self.outcomes, design.combined_weights()))
    }

    /// Computes the influence on a metric that has this `formula`, `value` and `transform`.
    pub(super) fn compute_influence(
        &self,
        formula: CountFormula,
        value: f64,
        transform: Transform,
        design: &SamplingDesign<'_>,
    ) -> Result<Influence<'_>> {
        let outcomes = &self.outcomes;
        let summary = self.get_summary(design);
        let indices: foldhash::HashMap<u32, usize> =
            summary.labels().iter().copied().zip(0..).collect();
        Ok(match formula {
            CountFormula::Accuracy => Influence::from_rows(value, transform, move |row| {
                f64::from(outcomes.is_exact_match(row)) - value
            }),
            CountFormula::Rate(rate, Average::Samples) => {
                let averaged_count = summary.averaged_labels().len();
                Influence::from_rows(value, transform, move |row| {
                    let is_averaged =
                        |code| indices.get(&code).is_some_and(|&index| index < averaged_count);
                    summary.compute_row_rate(rate, outcomes.count_outcomes(row, is_averaged))
                        - value
                })
            }
            _ => {
                let gradient = ClassGradient::new(&summary.counts, formula)?;
                Influence::from_rows(value, transform, move |row| {
                    let terms = outcomes.get_row(row).iter().filter_map(|&(code, outcome)| {
                        Some(gradient.classes[*indices.get(&code)?][outcome as usize])
                    });
                    gradient.intercept + terms.sum::<f64>()
                })
            }
        })
    }

    /// Computes the Wilson interval of a subset accuracy of `value`.
    pub(super) fn compute_accuracy_interval(
        &self,
        value: f64,
        design: &SamplingDesign<'_>,
        level: Level,
    ) -> Result<Interval> {
        let success_value = |row| self.outcomes.is_exact_match(row).into();
        Ok(design.compute_wilson_interval(value, success_value, level)?)
    }
}
