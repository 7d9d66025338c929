//! The constant prediction that minimizes a loss, and the D² scores relative to it.

use ndarray::{ArrayView1, ShapeBuilder};

use super::pairs::Pairs;
use super::summary::require_finite;
use crate::catalog::Loss;
use crate::interval::{Influence, Transform};
use crate::ranking::Ranking;
use crate::{Deviances, FloatColumn, Result, weighted_sum};

/// A model's mean loss on `pairs`, with that of the best constant prediction.
#[derive(Clone, Copy)]
pub(crate) struct NullComparison<'a> {
    pairs: Pairs<'a>,
    loss: Loss,
    null_prediction: f64,
    pub(crate) deviances: Deviances,
}

impl<'a> NullComparison<'a> {
    pub(crate) fn new(pairs: Pairs<'a>, loss: Loss) -> Result<Self> {
        // This checks that there are rows, and that all values are in the domain of the loss.
        let model = loss.compute_weighted_mean(&pairs)?;
        let null_prediction = match loss {
            Loss::Pinball(quantile) => find_truth_quantile(&pairs, quantile)?,
            _ => compute_truth_mean(&pairs)?,
        };
        let predicted = repeat_value(&null_prediction, pairs.truth.len());
        let null_pairs = Pairs { truth: pairs.truth, predicted, weights: pairs.weights };
        let null = match loss.compute_weighted_mean(&null_pairs) {
            // A truth that is all 0 is constant, although 0 is not a valid Poisson prediction.
            Err(_) if Loss::Absolute.compute_weighted_mean(&null_pairs) == Ok(0.0) => 0.0,
            null => null?,
        };
        Ok(Self { pairs, loss, null_prediction, deviances: Deviances { model, null } })
    }

    /// Returns the influence on D², which has this `value`.
    pub(crate) fn to_influence(self, value: f64) -> Influence<'a> {
        Influence::from_rows(value, Transform::LogComplement, move |row| {
            let truth = self.pairs.truth.at(row);
            let model_loss = self.loss.evaluate(truth, self.pairs.predicted.at(row));
            self.deviances
                .compute_influence(model_loss, self.loss.evaluate(truth, self.null_prediction))
        })
    }
}

impl Loss {
    /// Computes the weighted mean over `pairs`.
    #[inline]
    pub(super) fn compute_weighted_mean(self, pairs: &Pairs<'_>) -> Result<f64> {
        let Some(weights) = pairs.weights else {
            return require_finite(self.compute_mean(pairs)?.to_f64());
        };
        require_finite(
            self.divide_sum(self.sum_pairs(pairs)?, weighted_sum(weights, None)?)?.to_f64(),
        )
    }
}

/// Returns a column of `row_count` copies of `value`, without allocating.
pub(crate) fn repeat_value(value: &f64, row_count: usize) -> FloatColumn<'_> {
    let view = ArrayView1::from_shape([row_count].strides([0]), std::slice::from_ref(value));
    FloatColumn::F64(view.expect("a stride of 0 stays within one element"))
}

/// Computes the mean as an offset from one of the values, so that a constant's mean is exact.
fn compute_truth_mean(pairs: &Pairs<'_>) -> Result<f64> {
    let first_row =
        pairs.weights.and_then(|weights| weights.iter().position(|weight| weight > 0.0));
    let shift = pairs.truth.at(first_row.unwrap_or(0));
    let truth = repeat_value(&shift, pairs.truth.len());
    let offsets = Pairs { truth, predicted: pairs.truth, weights: pairs.weights };
    Ok(shift + Loss::Signed.compute_weighted_mean(&offsets)?)
}

/// Returns a true value that minimizes the pinball loss of `quantile`. All minimizers have the
/// same loss, so no interpolation is needed.
fn find_truth_quantile(pairs: &Pairs<'_>, quantile: f64) -> Result<f64> {
    let row_count = pairs.truth.len();
    if pairs.weights.is_none() {
        let index = ((quantile * row_count as f64) as usize).min(row_count - 1);
        let mut values = Vec::from_iter(pairs.truth.iter());
        return Ok(*values.select_nth_unstable_by(index, f64::total_cmp).1);
    }
    let ranking = Ranking::from_codes(&vec![0; row_count], None, pairs.truth, pairs.weights)?;
    let mut remaining_weight = (1.0 - quantile) * ranking.negatives();
    let mut value = 0.0;
    for counts in ranking.score_counts() {
        value = counts.score;
        remaining_weight -= counts.negatives;
        if quantile > 0.0 && remaining_weight <= 0.0 {
            break;
        }
    }
    Ok(value)
}
