//! One class's confusion counts, and the rates that follow from them.

use super::dual::Dual;
use crate::catalog::{CountFormula, Family, LabelFormula, Rate};
use crate::{Error, InputError, Metric, Result, Undefined};

/// The one-versus-rest confusion counts of one class.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ClassCounts {
    /// Of this class, and predicted as this class.
    pub true_positives: f64,
    /// Of another class, but predicted as this one.
    pub false_positives: f64,
    /// Of this class, but predicted as another.
    pub false_negatives: f64,
    /// Of another class, and not predicted as this one.
    pub true_negatives: f64,
}

impl ClassCounts {
    /// Returns the weight of the rows whose true class is this one.
    pub fn support(&self) -> f64 {
        self.true_positives + self.false_negatives
    }

    /// Computes `TP / (TP + FP)`.
    ///
    /// # Errors
    ///
    /// Undefined if the class is never predicted.
    pub fn precision(&self) -> Result<f64> {
        self.compute_rate(Rate::Precision)
    }

    /// Computes `TP / (TP + FN)`.
    ///
    /// # Errors
    ///
    /// Undefined if no row is of the class.
    pub fn recall(&self) -> Result<f64> {
        self.compute_rate(Rate::Recall)
    }

    /// Computes `2 TP / (2 TP + FP + FN)`.
    ///
    /// # Errors
    ///
    /// Undefined if the class occurs on neither side.
    pub fn f1(&self) -> Result<f64> {
        self.compute_rate(Rate::F(1.0))
    }

    /// Computes a per-class metric of this class alone, whatever the average of `metric`.
    ///
    /// # Errors
    ///
    /// If `metric` is not a per-class metric, or is undefined on these counts.
    #[inline]
    pub fn rate(&self, metric: Metric) -> Result<f64> {
        match metric.validate_parameter()?.family() {
            Family::Label(LabelFormula::Counts(CountFormula::Rate(rate, _))) => {
                self.compute_rate(rate)
            }
            _ => Err(Error::unsupported_metric("ClassCounts::rate", metric)),
        }
    }

    /// Computes `(FP + FN) / (TP + FP + FN + TN)`. For a sum over labels, it is the Hamming loss.
    ///
    /// # Errors
    ///
    /// If all counts are 0.
    pub fn error_rate(&self) -> Result<f64> {
        let total: f64 = self.to_array().iter().sum();
        (total > 0.0).ok_or(InputError::Empty { argument: "truth" })?;
        Ok((self.false_positives + self.false_negatives) / total)
    }

    pub(crate) fn compute_rate(&self, rate: Rate) -> Result<f64> {
        Ok(rate.evaluate(self.to_array().map(Dual::constant))?.value)
    }

    /// Returns these counts plus `[TP, FP, FN, TN]`.
    pub(crate) fn add(self, other: [f64; 4]) -> Self {
        Self::from_array(std::array::from_fn(|outcome| self.to_array()[outcome] + other[outcome]))
    }

    pub(crate) fn to_array(self) -> [f64; 4] {
        [self.true_positives, self.false_positives, self.false_negatives, self.true_negatives]
    }

    pub(crate) fn from_array([tp, fp, fn_, tn]: [f64; 4]) -> Self {
        Self { true_positives: tp, false_positives: fp, false_negatives: fn_, true_negatives: tn }
    }
}

impl std::iter::Sum for ClassCounts {
    fn sum<I: Iterator<Item = Self>>(classes: I) -> Self {
        classes.fold(Self::default(), |sum, counts| sum.add(counts.to_array()))
    }
}

impl Rate {
    /// Returns the numerator, the denominator, and the cause to report if the denominator is 0.
    pub(crate) fn compute_fraction(self, [tp, fp, fn_, tn]: [Dual; 4]) -> (Dual, Dual, Undefined) {
        match self {
            Self::Precision => (tp, tp + fp, Undefined::NoPredictedPositives),
            Self::Recall => (tp, tp + fn_, Undefined::NoPositives),
            Self::Specificity => (tn, tn + fp, Undefined::NoNegatives),
            Self::Npv => (tn, tn + fn_, Undefined::NoPredictedNegatives),
            Self::Fpr => (fp, tn + fp, Undefined::NoNegatives),
            Self::Fnr => (fn_, tp + fn_, Undefined::NoPositives),
            Self::Jaccard => (tp, tp + fp + fn_, Undefined::NoTrueOrPredictedPositives),
            Self::F(beta) => {
                let [fp_weight, fn_weight] = compute_f_weights(beta).map(Dual::constant);
                (tp, tp + fp_weight * fp + fn_weight * fn_, Undefined::NoTrueOrPredictedPositives)
            }
        }
    }

    pub(crate) fn evaluate(self, counts: [Dual; 4]) -> Result<Dual, Undefined> {
        let (numerator, denominator, zero_cause) = self.compute_fraction(counts);
        numerator.checked_div(denominator).ok_or(zero_cause)
    }
}

/// Returns the weights of precision and of recall in the harmonic mean of F-beta.
fn compute_f_weights(beta: f64) -> [f64; 2] {
    [1.0 / (1.0 + beta * beta), 1.0 / (1.0 + (beta * beta).recip())]
}

/// Computes the F-beta of `precision` and `recall`, or 0 if both are 0.
pub(super) fn combine_f_score(precision: Dual, recall: Dual, beta: f64) -> Dual {
    let [precision_weight, recall_weight] = compute_f_weights(beta).map(Dual::constant);
    (precision * recall)
        .checked_div(precision_weight * recall + recall_weight * precision)
        .unwrap_or_default()
}
