//! The per-row losses of regression metrics.

use outsample_base::simd_math::{ln, ln_1p};

use super::pairs::{Block, Pairs};
use super::scaled_sum::ScaledSum;
use super::tweedie::compute_unit_deviance;
use crate::catalog::Loss;
use crate::{InputError, Result, Undefined};

impl Loss {
    /// Computes the loss of one row, or its square root if the loss [is squared](Self::is_squared).
    /// Outside the domain of the loss, the result is NaN or infinite.
    #[inline(always)]
    pub(super) fn evaluate_unsquared(self, truth: f64, predicted: f64) -> f64 {
        let error = predicted - truth;
        match self {
            Self::Squared | Self::Signed => error,
            Self::Absolute => error.abs(),
            Self::Relative => (error / truth).abs(),
            Self::SymmetricRelative if error == 0.0 => 0.0,
            Self::SymmetricRelative => 2.0 * (error.abs() / (truth.abs() + predicted.abs())),
            // One logarithm of the ratio avoids the cancellation in a difference of two.
            Self::SquaredLog if truth > -1.0 && predicted > -1.0 => {
                ln_1p(error.abs() / (1.0 + truth.min(predicted)))
            }
            Self::Pinball(quantile) if error < 0.0 => -quantile * error,
            Self::Pinball(quantile) => (1.0 - quantile) * error,
            Self::Poisson if truth == 0.0 && predicted > 0.0 => 2.0 * predicted,
            Self::Poisson if truth > 0.0 && predicted > 0.0 => {
                2.0 * truth * compute_ratio_divergence(predicted, truth)
            }
            Self::Gamma if truth > 0.0 && predicted > 0.0 => {
                2.0 * compute_ratio_divergence(truth, predicted)
            }
            Self::SquaredLog | Self::Poisson | Self::Gamma => f64::NAN,
            Self::Tweedie(power) => compute_unit_deviance(truth, predicted, power),
            Self::AbsoluteTruth => truth.abs(),
        }
    }

    #[inline(always)]
    pub(super) fn is_squared(self) -> bool {
        matches!(self, Self::Squared | Self::SquaredLog)
    }

    /// Returns the cause of a sum of this loss that is not finite although the inputs are.
    fn undefined_cause(self) -> Undefined {
        match self {
            Self::Relative => Undefined::ZeroTruth,
            Self::SquaredLog => Undefined::OutsideLogDomain,
            Self::Poisson => Undefined::OutsidePoisson,
            Self::Gamma => Undefined::OutsideGamma,
            Self::Tweedie(_) => Undefined::OutsideTweedie,
            Self::Squared
            | Self::Absolute
            | Self::Signed
            | Self::SymmetricRelative
            | Self::Pinball(_)
            | Self::AbsoluteTruth => Undefined::Overflow,
        }
    }

    /// Computes the weighted sum over `block`, whose total weight is `weight`.
    #[inline(always)]
    pub(super) fn sum_block(self, block: Block<'_>, weight: f64) -> Result<ScaledSum> {
        // Each arm makes the loss a constant, so that its loop is vectorized.
        macro_rules! kernel {
            ($loss:expr) => {
                block.sum_terms(
                    $loss.is_squared(),
                    weight,
                    #[inline(always)]
                    |truth, predicted| $loss.evaluate_unsquared(truth, predicted),
                )
            };
        }
        let sum = match self {
            Self::Squared => kernel!(Self::Squared),
            Self::Absolute => kernel!(Self::Absolute),
            Self::Signed => kernel!(Self::Signed),
            Self::Relative => kernel!(Self::Relative),
            Self::SymmetricRelative => kernel!(Self::SymmetricRelative),
            Self::SquaredLog => kernel!(Self::SquaredLog),
            Self::Pinball(quantile) => kernel!(Self::Pinball(quantile)),
            Self::Poisson => kernel!(Self::Poisson),
            Self::Gamma => kernel!(Self::Gamma),
            Self::Tweedie(power) => kernel!(Self::Tweedie(power)),
            Self::AbsoluteTruth => kernel!(Self::AbsoluteTruth),
        };
        block.validate_sum(sum.value)?;
        Ok(sum)
    }

    /// Computes the loss of one row.
    #[inline(always)]
    pub(crate) fn evaluate(self, truth: f64, predicted: f64) -> f64 {
        let value = self.evaluate_unsquared(truth, predicted);
        if self.is_squared() { value * value } else { value }
    }

    /// Divides a `sum` of this loss by the total `weight`.
    #[inline]
    pub(super) fn divide_sum(self, sum: ScaledSum, weight: f64) -> Result<ScaledSum> {
        if weight == 0.0 {
            return Err(InputError::Empty { argument: "truth" }.into());
        }
        if !(sum.value.is_finite() && weight.is_finite()) {
            return Err(self.undefined_cause().into());
        }
        Ok(ScaledSum { value: sum.value / weight, ..sum })
    }

    /// Computes the mean over unweighted `pairs` without building a summary.
    #[inline(always)]
    pub(super) fn compute_mean(self, pairs: &Pairs<'_>) -> Result<ScaledSum> {
        let row_count = pairs.truth.len() as f64;
        // On a hundred rows, setting up blocks would cost as much as the sum.
        let sum = match pairs.as_single_block() {
            Some(block) => self.sum_block(block, row_count)?,
            None => self.sum_pairs(pairs)?,
        };
        self.divide_sum(sum, row_count)
    }

    pub(super) fn sum_pairs(self, pairs: &Pairs<'_>) -> Result<ScaledSum> {
        let merge = |sum: &mut ScaledSum, other| *sum = sum.add(other);
        let add_block = |sum: &mut ScaledSum, block: Block<'_>| {
            self.sum_block(block, block.sum_weights()).map(|other| merge(sum, other))
        };
        pairs.fold(ScaledSum::default, add_block, merge)
    }
}

/// Computes `r - 1 - ln r` for `r = numerator / denominator`, without cancellation near r = 1.
#[inline(always)]
fn compute_ratio_divergence(numerator: f64, denominator: f64) -> f64 {
    let ratio_minus_one = (numerator - denominator) / denominator;
    ratio_minus_one - ln(numerator / denominator, ratio_minus_one)
}
