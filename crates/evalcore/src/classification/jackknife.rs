//! The delete-one jackknife of averages over classes.
//!
//! Where a class has few rows, its rate is biased and influence values miss much of its variance.
//! Deleting a row or a group changes only the terms of the classes that it touches, so the
//! jackknife takes linear time. The changes of those classes are added to first order.

use super::cell_influence::ClassGradient;
use super::class_counts::ClassCounts;
use super::formula::{PerClassCounts, Sums, combine_sums};
use crate::catalog::{CountFormula, Rate};
use crate::interval::JackknifeEstimate;
use crate::{Average, Result, Undefined};

/// The jackknife is used if a class has fewer units than this, times the number of classes. The bias
/// relative to the standard error depends on that ratio.
const MIN_UNITS_PER_CLASS_COUNT: f64 = 10.0;
/// An average over at most this many classes always has an interval.
const MAX_SMALL_CLASS_COUNT: usize = 10;

/// The weights and the numbers of observations that are a class's TP, FP and FN.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct OutcomeTotals {
    weights: [f64; 3],
    pub(crate) counts: [f64; 3],
}

impl OutcomeTotals {
    /// Adds `count` observations of total `weight` to the outcome at index `outcome`.
    pub(crate) fn add(&mut self, outcome: usize, weight: f64, count: f64) {
        self.weights[outcome] += weight;
        self.counts[outcome] += count;
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        (0..3).for_each(|outcome| self.add(outcome, other.weights[outcome], other.counts[outcome]));
    }
}

/// Returns the class index and the outcome index of each outcome of a row in this confusion cell.
pub(crate) fn list_cell_outcomes(
    (truth, predicted): (u32, u32),
) -> impl Iterator<Item = (usize, usize)> {
    let is_correct = truth == predicted;
    let false_positive = (!is_correct).then_some((predicted as usize, 1));
    [(truth as usize, if is_correct { 0 } else { 2 })].into_iter().chain(false_positive)
}

/// Returns the number of units of each class in the truth, if units were of equal weight.
pub(crate) fn estimate_class_sizes(
    class_weights: impl Iterator<Item = f64>,
    total_weight: f64,
    unit_count: f64,
) -> Vec<f64> {
    let weights = class_weights.filter(|&weight| weight > 0.0);
    weights.map(|weight| weight / total_weight * unit_count).collect()
}

/// Returns whether an average over classes with these `class_sizes` needs small-sample methods.
pub(crate) fn has_small_classes(class_sizes: &[f64]) -> bool {
    let min_size = MIN_UNITS_PER_CLASS_COUNT * class_sizes.len() as f64;
    // The margin keeps the rounding of a size from deciding at the limit.
    class_sizes.len() > 2 && class_sizes.iter().any(|&size| size < min_size - 0.25)
}

/// Checks that few of the classes with these `class_sizes` have one unit. That is a condition for
/// the influence values of an average over them.
pub(crate) fn check_singleton_fraction(class_sizes: &[f64]) -> Result<(), Undefined> {
    let singleton_count = class_sizes.iter().filter(|&&size| size < 1.5).count();
    (class_sizes.len() <= MAX_SMALL_CLASS_COUNT || 10 * singleton_count <= class_sizes.len())
        .ok_or(Undefined::SparseClasses)
}

impl PerClassCounts {
    /// Returns the counts of the classes that `formula` averages over.
    fn get_averaged_classes(&self, formula: CountFormula) -> &[ClassCounts] {
        match formula {
            CountFormula::BalancedAccuracy | CountFormula::GMean => &self.classes,
            _ => &self.classes[..self.averaged_count],
        }
    }

    fn estimate_class_sizes(&self, formula: CountFormula, unit_count: f64) -> Vec<f64> {
        let weights = self.get_averaged_classes(formula).iter().map(ClassCounts::support);
        estimate_class_sizes(weights, self.total_weight, unit_count)
    }

    /// Returns whether `formula` uses the jackknife on a sample of `count_units()` units.
    pub(crate) fn requires_jackknife(
        &self,
        formula: CountFormula,
        count_units: impl FnOnce() -> f64,
    ) -> bool {
        self.classes.len() > 2
            && get_allowance_slopes(formula, 0.0).is_some()
            && has_small_classes(&self.estimate_class_sizes(formula, count_units()))
    }

    /// Checks that the classes are large enough for an average that has no jackknife.
    pub(crate) fn check_class_sizes(
        &self,
        formula: CountFormula,
        count_units: impl FnOnce() -> f64,
    ) -> Result<(), Undefined> {
        /// The squared bias of the geometric mean relative to its variance grows with this sum.
        const MAX_SUM_OF_INVERSE_SIZES: f64 = 2.0;
        match formula {
            _ if self.classes.len() <= MAX_SMALL_CLASS_COUNT => Ok(()),
            CountFormula::GMean => {
                let sizes = self.estimate_class_sizes(formula, count_units());
                (sizes.iter().map(|size| size.recip()).sum::<f64>() <= MAX_SUM_OF_INVERSE_SIZES)
                    .ok_or(Undefined::SparseClasses)
            }
            CountFormula::Rate(Rate::Specificity | Rate::Npv | Rate::Fpr, Average::Macro) => {
                check_singleton_fraction(&self.estimate_class_sizes(formula, count_units()))
            }
            _ => Ok(()),
        }
    }
}

/// Returns the allowance of the lower and the upper bound, in log-odds, if every class has one unit,
/// or `None` if `formula` has no jackknife. `imbalance` is from 0 for equally frequent classes to 1.
///
/// The values are empirical. A class that is only predicted, or never predicted, counts as 0 in a
/// macro average, which biases it down. The classes that an imbalanced sample lacks are rare ones,
/// on which models tend to be worse, which biases it up.
fn get_allowance_slopes(formula: CountFormula, imbalance: f64) -> Option<[f64; 2]> {
    use CountFormula::{BalancedAccuracy, F1OfMeans, Rate as Averaged};
    use Rate::{F, Fnr, Jaccard, Precision, Recall};
    Some(match formula {
        BalancedAccuracy => [0.7 * imbalance, 0.0],
        F1OfMeans | Averaged(Precision | Recall | F(_) | Jaccard, Average::Macro) => {
            [0.3 * imbalance, 0.8]
        }
        Averaged(Fnr, Average::Macro) => [0.0, 0.8 + 0.7 * imbalance],
        Averaged(F(1.0), Average::Weighted) => [0.0, 0.0],
        Averaged(Precision | Jaccard, Average::Weighted) => [0.8, 0.0],
        Averaged(F(_), Average::Weighted) => [0.4, 0.4],
        _ => return None,
    })
}

/// The jackknife of one formula at some per-class counts.
pub(crate) struct ClassJackknife {
    counts: PerClassCounts,
    formula: CountFormula,
    /// Whether a class stays in the average after it loses its last row.
    has_specified_labels: bool,
    /// Each class's number of observations that are a TP, an FP and an FN.
    observation_counts: Vec<[f64; 3]>,
    sums: Sums,
    value: f64,
}

impl ClassJackknife {
    pub(crate) fn new(
        counts: &PerClassCounts,
        formula: CountFormula,
        has_specified_labels: bool,
        observation_counts: Vec<[f64; 3]>,
    ) -> Result<Self> {
        Ok(Self {
            counts: counts.clone(),
            formula,
            has_specified_labels,
            observation_counts,
            sums: counts.sum_terms(formula)?,
            value: counts.value(formula)?,
        })
    }

    pub(crate) fn requires_jackknife(&self, unit_count: f64) -> bool {
        self.counts.requires_jackknife(self.formula, || unit_count)
    }

    /// Returns the value minus the value without the `removed` observations of `class`.
    fn compute_change(&self, class: usize, removed: &OutcomeTotals) -> f64 {
        let counts = &self.counts;
        let mut remaining = counts.classes[class].to_array();
        for (outcome, weight) in remaining[..3].iter_mut().enumerate() {
            // The numbers of observations are exact, whereas a difference of weights is rounded.
            let is_empty = removed.counts[outcome] >= self.observation_counts[class][outcome];
            *weight = if is_empty { 0.0 } else { (*weight - removed.weights[outcome]).max(0.0) };
        }
        let compute_terms = |class_counts| {
            counts.compute_terms(self.formula, class, counts.scale_counts(class_counts))
        };
        let old_terms = compute_terms(&counts.classes[class]);
        let remaining_counts = ClassCounts::from_array(remaining);
        let is_dropped = !self.has_specified_labels && remaining[..3] == [0.0; 3];
        let new_terms = if is_dropped { Sums::default() } else { compute_terms(&remaining_counts) };
        let sums =
            std::array::from_fn(|index| self.sums[index] + (new_terms[index] - old_terms[index]));
        combine_sums(self.formula, sums).map_or(0.0, |metric| self.value - metric.value)
    }

    /// Runs the jackknife over `observation_count` independent observations. Returns the estimate,
    /// and the centered pseudo-values in the form of influence values.
    ///
    /// With sampling weights, a deletion removes the mean weight of its class and outcome, and its
    /// change is scaled to each observation's own weight.
    pub(crate) fn delete_rows(&self, observation_count: f64) -> (JackknifeEstimate, ClassGradient) {
        let shrinkage = (observation_count - 1.0) / observation_count;
        let mut bias_correction = 0.0;
        let mut classes = vec![[0.0; 3]; self.observation_counts.len()];
        for (class, counts) in self.observation_counts.iter().enumerate() {
            for outcome in (0..3).filter(|&outcome| counts[outcome] > 0.0) {
                let mean_weight = self.counts.classes[class].to_array()[outcome] / counts[outcome];
                let mut removed = OutcomeTotals::default();
                removed.add(outcome, mean_weight, 1.0);
                let change = shrinkage * self.compute_change(class, &removed);
                bias_correction += counts[outcome] * change;
                classes[class][outcome] = change * (self.counts.total_weight / mean_weight);
            }
        }
        let class_sizes = self.observation_counts.iter().map(|[tp, _, fn_]| tp + fn_).collect();
        let gradient = ClassGradient { intercept: -bias_correction, classes };
        (self.to_estimate(bias_correction, class_sizes), gradient)
    }

    /// Runs the jackknife over `group_count` groups. `entries` yields a group's index, a class's
    /// index and their totals. Returns the estimate, and the change from deleting each group.
    pub(crate) fn delete_groups(
        &self,
        entries: impl Iterator<Item = (usize, usize, OutcomeTotals)>,
        group_count: usize,
    ) -> (JackknifeEstimate, Vec<f64>) {
        let mut changes = vec![0.0; group_count];
        let mut class_sizes = vec![0.0; self.observation_counts.len()];
        for (group, class, totals) in entries {
            changes[group] += self.compute_change(class, &totals);
            class_sizes[class] += f64::from(totals.counts[0] + totals.counts[2] > 0.0);
        }
        let shrinkage = 1.0 - (group_count as f64).recip();
        (self.to_estimate(shrinkage * changes.iter().sum::<f64>(), class_sizes), changes)
    }

    /// `class_sizes` holds the number of units in which each class is the truth.
    fn to_estimate(&self, bias_correction: f64, mut class_sizes: Vec<f64>) -> JackknifeEstimate {
        class_sizes.truncate(self.counts.get_averaged_classes(self.formula).len());
        class_sizes.retain(|&size| size > 0.0);
        let class_count = class_sizes.len() as f64;
        let sum_sizes =
            |term: &dyn Fn(f64) -> f64| class_sizes.iter().map(|&size| term(size)).sum::<f64>();
        let singleton_count = sum_sizes(&|size| f64::from(size == 1.0));
        let singleton_fraction = singleton_count / class_count;
        let total_size = sum_sizes(&|size| size);
        let mean_size = total_size / class_count;
        // Equally frequent classes have zero-truncated Poisson sizes, whose variance divided by
        // their mean is 1 minus the fraction of singletons.
        let dispersion = sum_sizes(&|size| (size - mean_size).powi(2)) / total_size;
        let imbalance = (dispersion - (1.0 - singleton_fraction)).clamp(0.0, 1.0);
        let slopes = get_allowance_slopes(self.formula, imbalance).unwrap_or_default();
        let is_weighted = matches!(self.formula, CountFormula::Rate(_, Average::Weighted));
        let macro_size = class_count * class_count / sum_sizes(&f64::recip);
        JackknifeEstimate {
            value: self.value,
            bias_correction,
            bias_allowance: slopes.map(|slope| slope * singleton_fraction),
            effective_size: if is_weighted { total_size } else { macro_size },
            is_too_sparse: !is_weighted
                && singleton_count > MAX_SMALL_CLASS_COUNT as f64
                && singleton_fraction > 2.0 / 3.0
                && imbalance > 0.5,
        }
    }
}
