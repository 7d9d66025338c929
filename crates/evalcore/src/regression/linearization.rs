//! The influence values of regression metrics.
//!
//! Each metric is a function of a ratio of means, `mean(A) / mean(B)`, where B may be 1. A row's
//! influence value is therefore a multiple of its *residual*, `A - ratio * B`.

use super::pairs::{Block, Buffers, Pairs};
use super::scaled_sum::{ScaledSum, select_scale};
use super::summary::ErrorSums;
use super::variance::ShiftedMean;
use crate::Metric;
use crate::catalog::{Loss, RegressionFormula, Term};
use crate::interval::{Influence, Transform};

/// The first-order expansion of a metric at the current sums.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Linearization {
    numerator: ScaledTerm,
    denominator: Option<ScaledTerm>,
    /// The ratio of the means of the scaled terms.
    ratio: f64,
    slope: Slope,
    pub(crate) transform: Transform,
}

/// The map from a residual to an influence value.
#[derive(Clone, Copy, Debug)]
enum Slope {
    Factor(f64),
    Divisor(f64),
}

/// A term, with the number that it squares multiplied by `scale` to keep the square in range.
#[derive(Clone, Copy, Debug)]
struct ScaledTerm {
    term: Term,
    /// The mean that a deviation is measured from.
    center: ShiftedMean,
    /// A power of two, or 1 if the term is not a square.
    scale: f64,
}

impl ScaledTerm {
    /// Returns the term, scaled to a mean of about 1, and its unscaled mean.
    fn new(term: Term, sums: &ErrorSums) -> (Self, ScaledSum) {
        let (mean, center) = sums.get_means(term);
        let is_squared = !matches!(term, Term::Loss(loss) if !loss.is_squared());
        let scale = if is_squared && mean.value > 0.0 { select_scale(mean.sqrt()) } else { 1.0 };
        (Self { term, center, scale }, mean)
    }

    /// Returns the scaled number that the term squares, or the term if it is not a square.
    #[inline(always)]
    fn evaluate_unsquared(&self, term: Term, truth: f64, predicted: f64) -> f64 {
        self.scale
            * match term {
                Term::Loss(loss) => loss.evaluate_unsquared(truth, predicted),
                Term::TruthDeviation => self.center.center(truth),
                Term::ErrorDeviation => self.center.center(predicted - truth),
            }
    }

    /// Calls `update` with each element of `output` and the scaled term of the same row of `block`.
    #[inline(always)]
    fn update_each(&self, block: Block<'_>, output: &mut [f64], update: impl Fn(&mut f64, f64)) {
        // Constant terms for the common cases let their loops be vectorized.
        macro_rules! kernel {
            ($term:expr, $is_squared:expr) => {
                for (output, (&truth, &predicted)) in
                    output.iter_mut().zip(block.truth.iter().zip(block.predicted))
                {
                    let value = self.evaluate_unsquared($term, truth, predicted);
                    update(output, if $is_squared { value * value } else { value });
                }
            };
        }
        match self.term {
            Term::TruthDeviation => kernel!(Term::TruthDeviation, true),
            Term::ErrorDeviation => kernel!(Term::ErrorDeviation, true),
            Term::Loss(Loss::Squared) => kernel!(Term::Loss(Loss::Squared), true),
            Term::Loss(Loss::Absolute) => kernel!(Term::Loss(Loss::Absolute), false),
            Term::Loss(Loss::AbsoluteTruth) => kernel!(Term::Loss(Loss::AbsoluteTruth), false),
            Term::Loss(loss) => kernel!(Term::Loss(loss), loss.is_squared()),
        }
    }

    fn is_deviation(&self) -> bool {
        !matches!(self.term, Term::Loss(_))
    }

    /// Returns `(factor, shift)` such that the unsquared value of `other` is `factor` times that
    /// of `self`, plus `shift`.
    fn map_to(&self, other: &Self) -> (f64, f64) {
        (other.scale / self.scale, self.center.subtract(other.center) * other.scale)
    }
}

impl Linearization {
    /// Expands `metric`, whose formula is `formula`, at `sums`. Where the metric is undefined, the
    /// features are still valid, so that an accumulator can continue until it is defined.
    pub(crate) fn new(metric: Metric, formula: RegressionFormula, sums: &ErrorSums) -> Self {
        let (numerator_term, denominator_term) = formula.terms();
        let (mut numerator, numerator_mean) = ScaledTerm::new(numerator_term, sums);
        let denominator = denominator_term.map(|term| ScaledTerm::new(term, sums));
        let mut transform = Transform::from_metric(metric);
        let (ratio, slope) = match (formula, denominator) {
            (RegressionFormula::RootMean(_), _) => {
                transform = Transform::LogRoot;
                let root = numerator_mean.sqrt() * numerator.scale;
                let slope = if root > 0.0 { 0.5 / root / numerator.scale } else { 0.0 };
                (root * root, Slope::Factor(slope))
            }
            (_, None) => (
                numerator_mean.multiply_root(numerator.scale),
                Slope::Factor(numerator.scale.recip().powi(2)),
            ),
            (_, Some((denominator, denominator_mean))) => {
                let mut ratio = numerator_mean.divide(denominator_mean);
                let mut sign = 1.0;
                if let RegressionFormula::Explained(_) = formula {
                    // The ratio that the reported value implies, so that the two are consistent.
                    ratio = 1.0 - (1.0 - ratio);
                    sign = -1.0;
                    if numerator_mean.value == 0.0 {
                        numerator.scale = denominator.scale;
                    }
                }
                let scale_ratio = numerator.scale / denominator.scale;
                let scaled_ratio = ScaledSum::unscaled(ratio).multiply_root(scale_ratio);
                let divisor = sign * denominator_mean.multiply_root(numerator.scale);
                (if scaled_ratio.is_finite() { scaled_ratio } else { 0.0 }, Slope::Divisor(divisor))
            }
        };
        Self { numerator, denominator: denominator.map(|(term, _)| term), ratio, slope, transform }
    }

    /// Returns the influence of `pairs` on the metric, whose value at these sums is `value`.
    pub(crate) fn to_influence(self, pairs: Pairs<'_>, value: f64) -> Influence<'_> {
        Influence::from_blocks(value, self.transform, move |rows, output| {
            self.fill_residuals(pairs.get_block(rows, &mut Buffers::default()), output);
            match self.slope {
                Slope::Factor(factor) => output.iter_mut().for_each(|value| *value *= factor),
                Slope::Divisor(divisor) => output.iter_mut().for_each(|value| *value /= divisor),
            }
        })
    }

    /// Returns the influence value of a residual of 1.
    pub(crate) fn slope(&self) -> f64 {
        match self.slope {
            Slope::Factor(factor) => factor,
            Slope::Divisor(divisor) => divisor.recip(),
        }
    }

    fn fill_residuals(&self, block: Block<'_>, output: &mut [f64]) {
        let ratio = self.ratio;
        let Some(denominator) = &self.denominator else {
            return self.numerator.update_each(block, output, |output, a| *output = a - ratio);
        };
        self.numerator.update_each(block, output, |output, a| *output = a);
        denominator.update_each(block, output, |output, b| *output -= ratio * b);
    }

    /// Returns the number of *features*: per-row values of which the residual at any other sums is
    /// a linear combination. They are a prefix of: the residual, 1, B, the deviation that B
    /// squares, and the deviation that A squares.
    pub(crate) fn feature_count(&self) -> usize {
        match self.denominator {
            None => 2,
            Some(_) if self.numerator.is_deviation() => 5,
            Some(denominator) if denominator.is_deviation() => 4,
            Some(_) => 3,
        }
    }

    /// Computes a column for each feature of the rows of `block`.
    pub(crate) fn compute_features(&self, block: Block<'_>) -> Vec<Vec<f64>> {
        let mut features = vec![vec![1.0; block.truth.len()]; self.feature_count()];
        self.fill_residuals(block, &mut features[0]);
        if let Some(denominator) = self.denominator {
            denominator.update_each(block, &mut features[2], |output, b| *output = b);
            for (column, term) in features[3..].iter_mut().zip([denominator, self.numerator]) {
                let rows = block.truth.iter().zip(block.predicted);
                for (output, (&truth, &predicted)) in column.iter_mut().zip(rows) {
                    *output = term.evaluate_unsquared(term.term, truth, predicted);
                }
            }
        }
        features
    }

    /// Returns the matrix that maps a row's features under `self` to those under `other`.
    pub(crate) fn map_features_to(&self, other: &Self) -> [[f64; 5]; 5] {
        // A scale factor is infinite only if the features that it multiplies are 0.
        let multiply = |lhs: f64, rhs: f64| if lhs == 0.0 { 0.0 } else { lhs * rhs };
        let (a_factor, a_shift) = self.numerator.map_to(&other.numerator);
        let a_square = a_factor * a_factor;
        let old_ratio = multiply(self.ratio, a_square);
        let mut matrix = [[0.0; 5]; 5];
        matrix[1][1] = 1.0;
        let Some((old, new)) = self.denominator.zip(other.denominator) else {
            matrix[0][..2].copy_from_slice(&[a_square, old_ratio - other.ratio]);
            return matrix;
        };
        let (b_factor, b_shift) = old.map_to(&new);
        let b_row =
            [0.0, b_shift * b_shift, b_factor * b_factor, multiply(2.0 * b_shift, b_factor), 0.0];
        let a_row =
            [a_square, a_shift * a_shift, old_ratio, 0.0, multiply(2.0 * a_shift, a_factor)];
        matrix[0] = std::array::from_fn(|index| a_row[index] - multiply(other.ratio, b_row[index]));
        matrix[2] = b_row;
        matrix[3] = [0.0, b_shift, 0.0, b_factor, 0.0];
        matrix[4] = [0.0, a_shift, 0.0, 0.0, a_factor];
        matrix
    }
}
