//! The influence of a row on a label metric, which depends only on its confusion cell.

use super::class_counts::ClassCounts;
use super::confusion::Confusion;
use super::formula::PerClassCounts;
use super::weighted_kappa::WeightedKappa;
use crate::catalog::{CountFormula, LabelFormula};
use crate::{Label, Result, Undefined};

/// A label metric's value and the influence value of each confusion cell.
pub(crate) struct CellInfluence {
    pub(crate) value: f64,
    pub(crate) pseudocount_variance: f64,
    source: InfluenceSource,
}

enum InfluenceSource {
    Gradient(ClassGradient),
    Kappa(WeightedKappa),
}

/// The derivatives of a [`CountFormula`], relative to a row that is a true negative of every class.
pub(crate) struct ClassGradient {
    /// The influence value of that row.
    pub(crate) intercept: f64,
    /// For each class, what a true positive, a false positive and a false negative add to it.
    pub(crate) classes: Vec<[f64; 3]>,
}

impl ClassGradient {
    pub(crate) fn new(counts: &PerClassCounts, formula: CountFormula) -> Result<Self> {
        let gradient = counts.compute_gradient(formula)?;
        let intercept: f64 = gradient.iter().map(|&[_, _, _, tn]| tn).sum();
        intercept.is_finite().ok_or(Undefined::ZeroVariance)?;
        let classes = gradient.iter().map(|&[tp, fp, fn_, tn]| [tp - tn, fp - tn, fn_ - tn]);
        Ok(Self { intercept, classes: classes.collect() })
    }

    /// Returns the influence value of a row with these label indices.
    #[inline]
    pub(crate) fn evaluate(&self, (truth, predicted): (u32, u32)) -> f64 {
        let Self { intercept, classes } = self;
        if truth == predicted {
            intercept + classes[truth as usize][0]
        } else {
            intercept + classes[predicted as usize][1] + classes[truth as usize][2]
        }
    }

    /// Computes the mean squared influence value of a row that is equally likely to be on the
    /// diagonal or off it, and uniform over `classes` in each case.
    fn compute_mean_square(&self, classes: &[usize]) -> f64 {
        let class_count = classes.len() as f64;
        // The influence of cell (i, j) off the diagonal is `fn_` of class i plus `fp` of class j.
        let average = |term: &dyn Fn(f64, f64, f64) -> f64| {
            let terms = classes.iter().map(|&class| {
                let [tp, fp, fn_] = self.classes[class];
                term(self.intercept + tp, fp, self.intercept + fn_)
            });
            terms.sum::<f64>() / class_count
        };
        let all_pairs = average(&|_, fp, fn_| fp * fp + fn_ * fn_)
            + 2.0 * average(&|_, fp, _| fp) * average(&|_, _, fn_| fn_);
        let equal_pairs = average(&|_, fp, fn_| (fp + fn_).powi(2));
        let off_diagonal = (class_count * all_pairs - equal_pairs) / (class_count - 1.0);
        average(&|tp, _, _| tp * tp).midpoint(off_diagonal).max(0.0)
    }
}

impl CellInfluence {
    pub(super) fn new<L: Label>(confusion: &Confusion<L>, formula: LabelFormula) -> Result<Self> {
        Self::from_counts(confusion, &confusion.counts, formula)
    }

    fn from_counts<L: Label>(
        confusion: &Confusion<L>,
        counts: &PerClassCounts,
        formula: LabelFormula,
    ) -> Result<Self> {
        let (source, value) = match formula {
            LabelFormula::Counts(formula) => {
                let gradient = ClassGradient::new(counts, formula)?;
                (InfluenceSource::Gradient(gradient), counts.value(formula)?)
            }
            LabelFormula::WeightedKappa(weights) => {
                let kappa = WeightedKappa::new(confusion.cells(), counts, weights)?;
                let value = kappa.value();
                (InfluenceSource::Kappa(kappa), value)
            }
        };
        Ok(Self { value, pseudocount_variance: 0.0, source })
    }

    /// Computes the influence after adding two pseudocounts of this `weight`, so that an empty cell
    /// does not imply zero variance. One is distributed over the diagonal cells of the classes in
    /// the truth, and the other over their off-diagonal cells.
    pub(super) fn with_pseudocounts<L: Label>(
        confusion: &Confusion<L>,
        formula: LabelFormula,
        weight: f64,
    ) -> Result<Self> {
        let mut counts = confusion.counts.clone();
        let is_true_class = |&class: &usize| counts.classes[class].support() > 0.0;
        let true_classes = Vec::from_iter((0..counts.classes.len()).filter(is_true_class));
        if true_classes.len() < 2 {
            return Self::new(confusion, formula);
        }
        counts.total_weight += 2.0 * weight;
        for class in &mut counts.classes {
            let [tp, fp, fn_, tn] = class.to_array();
            let added =
                if class.support() > 0.0 { weight / true_classes.len() as f64 } else { 0.0 };
            let tn = tn + 2.0 * weight - 3.0 * added;
            *class = ClassCounts::from_array([tp + added, fp + added, fn_ + added, tn]);
        }
        let mut influence = Self::from_counts(confusion, &counts, formula)?;
        influence.pseudocount_variance = match &mut influence.source {
            InfluenceSource::Gradient(gradient) => {
                let mean_square = gradient.compute_mean_square(&true_classes);
                2.0 * mean_square * (weight / confusion.total_weight()).powi(2)
            }
            InfluenceSource::Kappa(kappa) => {
                let variance = kappa.add_pseudocount(&true_classes, weight / counts.total_weight);
                influence.value = kappa.value();
                variance
            }
        };
        Ok(influence)
    }

    /// Returns the influence value of a row with these label indices.
    #[inline]
    pub(crate) fn evaluate(&self, (truth, predicted): (u32, u32)) -> f64 {
        match &self.source {
            InfluenceSource::Kappa(kappa) => kappa.compute_influence(truth, predicted),
            InfluenceSource::Gradient(gradient) => gradient.evaluate((truth, predicted)),
        }
    }
}
