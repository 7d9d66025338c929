//! The label metrics, each as a function of a few sums over the per-class counts.
//!
//! In this form, the value and all its derivatives take time linear in the number of classes.

use std::array::from_fn;

use super::class_counts::{ClassCounts, combine_f_score};
use super::dual::Dual;
use crate::catalog::{CountFormula, Rate};
use crate::summation::power_of_two_scale;
use crate::{Average, Error, Result, Undefined};

/// The TP, FP, FN and TN of every class.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PerClassCounts {
    pub(crate) classes: Vec<ClassCounts>,
    /// Averages run over this many classes from the start of `classes`.
    pub(crate) averaged_count: usize,
    pub(crate) positive: PositiveClass,
    pub(crate) total_weight: f64,
}

/// Which class is positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PositiveClass {
    Unspecified,
    /// Specified, but on no row.
    Absent,
    Index(usize),
}

/// The sums over classes that a formula is a function of. Unused ones are 0.
pub(super) type Sums = [Dual; 4];
const ZERO: Dual = Dual::ZERO;

impl PerClassCounts {
    pub(crate) fn value(&self, formula: CountFormula) -> Result<f64> {
        Ok(combine_sums(formula, self.sum_terms(formula)?)?.value)
    }

    /// Computes, for each class, the derivatives of `formula` with respect to the fractions of the
    /// rows that are the class's TP, FP, FN and TN.
    pub(super) fn compute_gradient(&self, formula: CountFormula) -> Result<Vec<[f64; 4]>> {
        let sums = self.sum_terms(formula)?;
        let differentiate = |class: usize, outcome: usize| {
            let mut counts = self.scale_counts(&self.classes[class]);
            counts[outcome].derivative = self.total_weight * power_of_two_scale(self.total_weight);
            let terms = self.compute_terms(formula, class, counts);
            let sums = from_fn(|index| Dual { value: sums[index].value, ..terms[index] });
            combine_sums(formula, sums).map(|metric| metric.derivative)
        };
        let differentiate_class = |class| {
            let [tp, fp, fn_, tn] = from_fn(|outcome| differentiate(class, outcome));
            Ok([tp?, fp?, fn_?, tn?])
        };
        (0..self.classes.len()).map(differentiate_class).collect()
    }

    pub(super) fn get_positive_counts(&self) -> Result<ClassCounts> {
        match self.positive {
            PositiveClass::Unspecified => Err(Error::PositiveClassRequired),
            PositiveClass::Absent => {
                Ok(ClassCounts::from_array([0.0, 0.0, 0.0, self.total_weight]))
            }
            PositiveClass::Index(class) => Ok(self.classes[class]),
        }
    }

    /// Scales `counts` so that their products stay in range.
    pub(super) fn scale_counts(&self, counts: &ClassCounts) -> [Dual; 4] {
        let scale = power_of_two_scale(self.total_weight);
        counts.to_array().map(|count| Dual::constant(count * scale))
    }

    pub(super) fn sum_terms(&self, formula: CountFormula) -> Result<Sums> {
        self.total_weight.is_finite().ok_or(Undefined::Overflow)?;
        if formula.requires_positive_class() {
            return Ok(self.scale_counts(&self.get_positive_counts()?));
        }
        Ok(self.classes.iter().enumerate().fold([ZERO; 4], |sums, (class, counts)| {
            let terms = self.compute_terms(formula, class, self.scale_counts(counts));
            from_fn(|index| sums[index] + terms[index])
        }))
    }

    /// Computes what the class at index `class`, with these `counts`, adds to the sums.
    pub(super) fn compute_terms(
        &self,
        formula: CountFormula,
        class: usize,
        counts: [Dual; 4],
    ) -> Sums {
        use CountFormula as Formula;
        let [tp, fp, fn_, tn] = counts;
        let support = tp + fn_;
        let rate_or_zero = |rate: Rate| rate.evaluate(counts).unwrap_or_default();
        let is_averaged = class < self.averaged_count;
        match formula {
            Formula::Rate(_, Average::Binary) | Formula::LrPositive | Formula::LrNegative => {
                if self.positive == PositiveClass::Index(class) { counts } else { [ZERO; 4] }
            }
            Formula::Accuracy => [tp, support, ZERO, ZERO],
            Formula::ErrorRate => [fn_, support, ZERO, ZERO],
            Formula::HammingLoss => [fp + fn_, support + fp + tn, ZERO, ZERO],
            Formula::BalancedAccuracy | Formula::GMean if support.value == 0.0 => [ZERO; 4],
            Formula::BalancedAccuracy => [tp / support, Dual::ONE, ZERO, ZERO],
            Formula::GMean => [(tp / support).ln(), Dual::ONE, ZERO, ZERO],
            // The covariance and variances of the class indicators, in a form without cancellation.
            Formula::Mcc => [tp * tn - fp * fn_, support * (fp + tn), (tp + fp) * (fn_ + tn), ZERO],
            Formula::Kappa => [tp * tn - fp * fn_, support * (fn_ + tn), ZERO, ZERO],
            Formula::F1OfMeans | Formula::Rate(..) if !is_averaged => [ZERO; 4],
            Formula::F1OfMeans => {
                [rate_or_zero(Rate::Precision), rate_or_zero(Rate::Recall), Dual::ONE, ZERO]
            }
            // Multilabel computes the average over samples from each row's counts instead.
            Formula::Rate(rate, Average::Macro | Average::Samples) => {
                [rate_or_zero(rate), Dual::ONE, ZERO, ZERO]
            }
            Formula::Rate(rate, Average::Weighted) => {
                [support * rate_or_zero(rate), support, ZERO, ZERO]
            }
            Formula::Rate(_, Average::Micro) => counts,
        }
    }
}

/// Computes `formula` from the `sums` of its terms.
pub(super) fn combine_sums(formula: CountFormula, sums: Sums) -> Result<Dual, Undefined> {
    use CountFormula as Formula;
    let [first, second, third, _] = sums;
    let divide_rates = |numerator: Rate, denominator: Rate, zero_cause| {
        numerator.evaluate(sums)?.checked_div(denominator.evaluate(sums)?).ok_or(zero_cause)
    };
    match formula {
        Formula::Rate(rate, Average::Binary | Average::Micro) => rate.evaluate(sums),
        Formula::LrPositive => divide_rates(Rate::Recall, Rate::Fpr, Undefined::NoFalsePositives),
        Formula::LrNegative => {
            divide_rates(Rate::Fnr, Rate::Specificity, Undefined::NoTrueNegatives)
        }
        Formula::GMean => Ok((first / second).exp()),
        Formula::Mcc if second.value == 0.0 => Err(Undefined::OneTrueClass),
        Formula::Mcc => {
            first.checked_div((second * third).sqrt()).ok_or(Undefined::OnePredictedClass)
        }
        Formula::Kappa => first.checked_div(second).ok_or(Undefined::OneSharedClass),
        Formula::F1OfMeans => Ok(combine_f_score(first / third, second / third, 1.0)),
        Formula::Accuracy
        | Formula::ErrorRate
        | Formula::HammingLoss
        | Formula::BalancedAccuracy
        | Formula::Rate(_, Average::Macro | Average::Weighted | Average::Samples) => {
            first.checked_div(second).ok_or(Undefined::NoAveragedLabel)
        }
    }
}
