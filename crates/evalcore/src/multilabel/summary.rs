//! The mergeable counts behind the multilabel metrics.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::label_sets::LabelSets;
use super::outcomes::LabelOutcomes;
use crate::catalog::{CountFormula, Family, LabelFormula, Rate};
use crate::classification::{ClassCounts, PerClassCounts, PositiveClass};
use crate::{
    Average, Column, Error, FloatColumn, InputError, InputKind, Label, Metric, Real, Result,
};

/// The counts behind every multilabel metric. It merges, and stores no rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Multilabel<L> {
    labels: Vec<L>,
    /// Whether the caller specified the averaged labels.
    pub(crate) has_specified_labels: bool,
    pub(crate) counts: PerClassCounts,
    /// The weight of the rows whose predicted set equals the true set.
    exact_match_weight: f64,
    /// The weight of the rows with each number of TP, FP and FN.
    row_histogram: BTreeMap<[u32; 3], f64>,
}

impl<L: Label> Multilabel<L> {
    /// Counts the rows.
    ///
    /// # Errors
    ///
    /// If the numbers of rows differ.
    pub fn new(truth: &LabelSets<L>, predicted: &LabelSets<L>) -> Result<Self> {
        let (outcomes, labels) = LabelOutcomes::new(truth, predicted)?;
        Ok(Multilabel::count(&outcomes, None).map_labels(|&code| labels[code as usize].clone()))
    }

    /// Sums the rows' weights. Weight 0 is an absent row, and weight k is k copies.
    ///
    /// # Errors
    ///
    /// If the numbers of rows differ, or a weight is negative or not finite.
    pub fn weighted(
        truth: &LabelSets<L>,
        predicted: &LabelSets<L>,
        weights: impl Column<Item: Real>,
    ) -> Result<Self> {
        let (outcomes, labels) = LabelOutcomes::new(truth, predicted)?;
        let weights = FloatColumn::new(&weights);
        InputError::check_weights(weights, outcomes.row_count())?;
        Ok(Multilabel::count(&outcomes, Some(weights))
            .map_labels(|&code| labels[code as usize].clone()))
    }

    /// Adds the rows of `other`.
    ///
    /// # Errors
    ///
    /// If the two differ in their specified labels.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        let specified = [&*self, other]
            .map(|summary| summary.has_specified_labels.then(|| summary.averaged_labels()));
        if specified[0] != specified[1] {
            let names = specified.map(|labels| labels.unwrap_or_default().iter().map(Label::name));
            return Err(Error::incompatible_merge(
                "`Multilabel` counts with different `with_labels`",
                names,
            ));
        }
        let specified_labels = specified[0].map(<[L]>::to_vec);
        let all_labels = self.labels.iter().chain(&other.labels);
        let mut merged =
            BTreeMap::from_iter(all_labels.map(|label| (label.clone(), ClassCounts::default())));
        for summary in [&*self, other] {
            let label_counts: HashMap<_, _> =
                summary.labels.iter().zip(summary.class_counts()).collect();
            let absent_counts = [0.0, 0.0, 0.0, summary.total_weight()];
            for (label, counts) in &mut merged {
                *counts = counts
                    .add(label_counts.get(label).map_or(absent_counts, |counts| counts.to_array()));
            }
        }
        let total_weight = self.total_weight() + other.total_weight();
        (self.labels, self.counts) = order_labels(merged, specified_labels, total_weight);
        self.exact_match_weight += other.exact_match_weight;
        for (&outcome_counts, weight) in &other.row_histogram {
            *self.row_histogram.entry(outcome_counts).or_default() += weight;
        }
        Ok(())
    }

    /// Returns the same counts with each label replaced by `rename`, such as names for codes.
    pub fn map_labels<M: Label>(&self, rename: impl FnMut(&L) -> M) -> Multilabel<M> {
        Multilabel {
            labels: self.labels.iter().map(rename).collect(),
            has_specified_labels: self.has_specified_labels,
            counts: self.counts.clone(),
            exact_match_weight: self.exact_match_weight,
            row_histogram: self.row_histogram.clone(),
        }
    }

    /// Returns every true or predicted label: the specified ones first, the others in ascending
    /// order.
    pub fn labels(&self) -> &[L] {
        &self.labels
    }

    /// Returns the labels that averages run over: the specified ones, or else all.
    pub fn averaged_labels(&self) -> &[L] {
        &self.labels[..self.counts.averaged_count]
    }

    /// Returns each label's counts, in the order of [`labels`](Self::labels).
    pub fn class_counts(&self) -> &[ClassCounts] {
        &self.counts.classes
    }

    /// Returns the number of rows, or the sum of their weights.
    pub fn total_weight(&self) -> f64 {
        self.counts.total_weight
    }

    /// Computes any multilabel metric. In an average, a label or row whose value is undefined
    /// counts 0.
    ///
    /// # Errors
    ///
    /// If there are no rows, or `metric` is undefined on them or requires other inputs.
    pub fn value(&self, metric: Metric) -> Result<f64> {
        let formula = match metric.validate_parameter()?.family() {
            Family::Label(LabelFormula::Counts(formula))
                if metric.inputs().contains(&InputKind::LabelSets) =>
            {
                formula
            }
            _ => return Err(Error::unsupported_metric("Multilabel::value", metric)),
        };
        if self.total_weight() == 0.0 {
            return Err(InputError::Empty { argument: "truth" }.into());
        }
        match formula {
            CountFormula::Rate(rate, Average::Samples) => {
                let terms = self.row_histogram.iter().map(|(&outcome_counts, weight)| {
                    weight * self.compute_row_rate(rate, outcome_counts)
                });
                Ok((terms.sum::<f64>() / self.total_weight()).min(1.0))
            }
            CountFormula::Accuracy => Ok(self.exact_match_weight / self.total_weight()),
            _ => self.counts.value(formula),
        }
    }

    /// Computes `rate` for one row with these TP, FP and FN.
    pub(crate) fn compute_row_rate(&self, rate: Rate, outcome_counts: [u32; 3]) -> f64 {
        let [tp, fp, fn_] = outcome_counts.map(f64::from);
        let tn = self.counts.averaged_count as f64 - tp - fp - fn_;
        ClassCounts::from_array([tp, fp, fn_, tn]).compute_rate(rate).unwrap_or(0.0)
    }
}

impl Multilabel<u32> {
    pub(crate) fn count(outcomes: &LabelOutcomes, weights: Option<FloatColumn<'_>>) -> Self {
        let averaged_codes: Option<HashSet<_>> =
            outcomes.averaged_codes.as_ref().map(|codes| codes.iter().copied().collect());
        let is_averaged = |code| averaged_codes.as_ref().is_none_or(|codes| codes.contains(&code));
        // Each label's TP, FP and FN, and their sum. Rows are added in the same order as to the
        // total, so a label that is on every row has exactly 0 true negatives.
        let mut sums: HashMap<u32, [f64; 4]> = HashMap::default();
        let mut row_histogram = HashMap::default();
        let mut exact_match_weight = 0.0;
        let mut total_weight = 0.0;
        for row in 0..outcomes.row_count() {
            let weight = weights.map_or(1.0, |weights| weights.at(row));
            if weight > 0.0 {
                for &(code, outcome) in outcomes.get_row(row) {
                    let sums = sums.entry(code).or_default();
                    sums[outcome as usize] += weight;
                    sums[3] += weight;
                }
                *row_histogram.entry(outcomes.count_outcomes(row, is_averaged)).or_default() +=
                    weight;
                exact_match_weight += if outcomes.is_exact_match(row) { weight } else { 0.0 };
                total_weight += weight;
            }
        }
        let label_counts = sums.into_iter().map(|(code, [tp, fp, fn_, sum])| {
            (code, ClassCounts::from_array([tp, fp, fn_, total_weight - sum]))
        });
        let (labels, counts) =
            order_labels(label_counts.collect(), outcomes.averaged_codes.clone(), total_weight);
        let has_specified_labels = averaged_codes.is_some();
        Self {
            labels,
            has_specified_labels,
            counts,
            exact_match_weight,
            row_histogram: row_histogram.into_iter().collect(),
        }
    }
}

/// Puts `specified_labels` first, whether or not they occur, and the others in ascending order.
fn order_labels<L: Label>(
    mut counts: BTreeMap<L, ClassCounts>,
    specified_labels: Option<Vec<L>>,
    total_weight: f64,
) -> (Vec<L>, PerClassCounts) {
    let averaged_count = specified_labels.as_ref().map_or(counts.len(), Vec::len);
    let mut labels = specified_labels.unwrap_or_default();
    let absent_counts = ClassCounts::from_array([0.0, 0.0, 0.0, total_weight]);
    let mut classes =
        Vec::from_iter(labels.iter().map(|label| counts.remove(label).unwrap_or(absent_counts)));
    classes.extend(counts.values());
    labels.extend(counts.into_keys());
    (
        labels,
        PerClassCounts {
            classes,
            averaged_count,
            positive: PositiveClass::Unspecified,
            total_weight,
        },
    )
}
