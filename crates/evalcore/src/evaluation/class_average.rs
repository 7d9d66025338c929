//! The jackknife of an average over the classes or labels of an evaluation.

use super::classifier::ClassifierOutputs;
use super::label_intervals::enumerate_codes;
use super::label_sets::LabelSetOutputs;
use crate::catalog::CountFormula;
use crate::classification::{ClassJackknife, OutcomeTotals, PerClassCounts, list_cell_outcomes};
use crate::interval::{
    Influence, InfluenceMoments, JackknifeEstimate, SamplingDesign, Transform,
    compute_jackknife_moments,
};
use crate::{Result, Undefined};

/// Calls its second argument with the class index and the outcome index of each outcome of a row.
pub(crate) type VisitOutcomes<'a> = dyn Fn(usize, &mut dyn FnMut(usize, usize)) + Sync + 'a;

/// Sums the outcomes of the rows of `design` by group and class, in ascending order of both.
pub(crate) fn sum_outcomes_by_group(
    visit_outcomes: &VisitOutcomes<'_>,
    design: &SamplingDesign<'_>,
    group_codes: &[u32],
) -> Vec<((u32, usize), OutcomeTotals)> {
    let weights = design.combined_weights();
    let mut table = foldhash::HashMap::<_, OutcomeTotals>::default();
    for (row, count) in design.iter_present_rows() {
        let weight = weights.map_or(1.0, |weights| weights.at(row));
        visit_outcomes(row, &mut |class, outcome| {
            table.entry((group_codes[row], class)).or_default().add(outcome, weight, count);
        });
    }
    let mut entries = Vec::from_iter(table);
    entries.sort_unstable_by_key(|&(key, _)| key);
    entries
}

/// One model's jackknife under a sampling design.
pub(super) struct ClassAverage<'a> {
    pub(super) estimate: JackknifeEstimate,
    /// The pseudo-values of the rows.
    influence: Influence<'a>,
    /// For each active group column, the change from deleting each group.
    group_changes: Vec<Vec<f64>>,
}

impl<'a> ClassAverage<'a> {
    /// Returns `None` unless `formula` requires the jackknife.
    pub(super) fn from_labels(
        outputs: &'a ClassifierOutputs<'_>,
        formula: CountFormula,
        design: &SamplingDesign<'_>,
    ) -> Result<Option<Self>> {
        let confusion = outputs.get_confusion(design)?;
        if !confusion.counts.requires_jackknife(formula, || design.count_units()) {
            return Ok(None);
        }
        let get_cell = outputs.create_cell_lookup(enumerate_codes(confusion))?;
        let visit_outcomes = move |row, visit: &mut dyn FnMut(usize, usize)| {
            list_cell_outcomes(get_cell(row)).for_each(|(class, outcome)| visit(class, outcome));
        };
        Self::new(&confusion.counts, formula, outputs.labels.is_some(), visit_outcomes, design)
            .map(Some)
    }

    /// Returns `None` unless `formula` requires the jackknife.
    pub(super) fn from_label_sets(
        outputs: &'a LabelSetOutputs,
        formula: CountFormula,
        design: &SamplingDesign<'_>,
    ) -> Result<Option<Self>> {
        let summary = outputs.get_summary(design);
        if !summary.counts.requires_jackknife(formula, || design.count_units()) {
            return Ok(None);
        }
        let mut indices = vec![0; outputs.outcomes.label_count];
        summary
            .labels()
            .iter()
            .enumerate()
            .for_each(|(index, &code)| indices[code as usize] = index);
        let visit_outcomes = move |row, visit: &mut dyn FnMut(usize, usize)| {
            for &(code, outcome) in outputs.outcomes.get_row(row) {
                visit(indices[code as usize], outcome as usize);
            }
        };
        Self::new(&summary.counts, formula, summary.has_specified_labels, visit_outcomes, design)
            .map(Some)
    }

    fn new(
        counts: &PerClassCounts,
        formula: CountFormula,
        has_specified_labels: bool,
        visit_outcomes: impl Fn(usize, &mut dyn FnMut(usize, usize)) + Sync + 'a,
        design: &SamplingDesign<'_>,
    ) -> Result<Self> {
        let mut observation_counts = Vec::from_iter(
            counts
                .classes
                .iter()
                .map(|class| [class.true_positives, class.false_positives, class.false_negatives]),
        );
        if design.weights().is_some() {
            observation_counts.fill([0.0; 3]);
            for (row, count) in design.iter_present_rows() {
                visit_outcomes(row, &mut |class, outcome| {
                    observation_counts[class][outcome] += count;
                });
            }
        }
        let jackknife =
            ClassJackknife::new(counts, formula, has_specified_labels, observation_counts)?;
        let (row_estimate, gradient) = jackknife.delete_rows(design.count_observations());
        let mut group_changes = Vec::new();
        let mut group_estimates = Vec::new();
        for (codes, is_present) in design.list_active_groups() {
            let present_codes = Vec::from_iter(
                (0..).zip(is_present).filter_map(|(code, is_present)| is_present.then_some(code)),
            );
            let entries = sum_outcomes_by_group(&visit_outcomes, design, codes).into_iter();
            let entries = entries.map(|((code, class), totals)| {
                (present_codes.partition_point(|&other| other < code), class, totals)
            });
            let (estimate, changes) = jackknife.delete_groups(entries, present_codes.len());
            group_estimates.push((changes.len(), estimate));
            group_changes.push(changes);
        }
        // The column with the fewest groups determines the bias.
        let coarsest = group_estimates.into_iter().min_by_key(|&(group_count, _)| group_count);
        let estimate = coarsest.map_or(row_estimate, |(_, estimate)| estimate);
        let mut influence = Influence::from_rows(estimate.value, Transform::Identity, move |row| {
            let mut pseudo_value = gradient.intercept;
            visit_outcomes(row, &mut |class, outcome| {
                pseudo_value += gradient.classes[class][outcome];
            });
            pseudo_value
        });
        influence.pseudocount_variance = estimate.compute_pseudocount_variance();
        Ok(Self { estimate, influence, group_changes })
    }

    pub(super) fn compute_moments(
        &self,
        design: &SamplingDesign<'_>,
    ) -> Result<InfluenceMoments, Undefined> {
        let group_moments =
            self.group_changes.iter().map(|changes| compute_jackknife_moments(changes));
        design.compute_moments_from_groups(&self.influence, 1.0, group_moments.collect())
    }

    /// Computes the moments of `self` minus `other`, which is from the same rows.
    pub(super) fn compute_difference_moments(
        &self,
        other: &ClassAverage<'_>,
        design: &SamplingDesign<'_>,
    ) -> Result<InfluenceMoments, Undefined> {
        let group_moments =
            self.group_changes.iter().zip(&other.group_changes).map(|(lhs, rhs)| {
                compute_jackknife_moments(&Vec::from_iter(
                    lhs.iter().zip(rhs).map(|(lhs, rhs)| lhs - rhs),
                ))
            });
        let difference = self.influence.subtract(&other.influence);
        design.compute_moments_from_groups(&difference, 1.0, group_moments.collect())
    }
}
