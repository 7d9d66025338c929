//! The validated input of a ranking, read in blocks that fit in the cache.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use outsample_base::parallel;

use super::key;
use crate::binary_truth::BinaryTruth;
use crate::summation::{ROWS_PER_BLOCK, sum_simd};
use crate::{FloatColumn, InputError, Result};

/// Columns of equal length.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    /// `None` if only the order of the scores matters.
    pub(super) truth: Option<&'a BinaryTruth<'a>>,
    pub(super) scores: FloatColumn<'a>,
    pub(super) weights: Option<FloatColumn<'a>>,
}

/// One row.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) index: usize,
    pub(super) bits: u64,
    pub(super) positive: bool,
    pub(super) weight: f64,
}

/// Up to [`ROWS_PER_BLOCK`] consecutive rows. Only one of weight 0 can have a NaN score.
pub(super) struct Block<'a> {
    start: usize,
    scores: &'a [f64],
    positive_flags: &'a [bool],
    weights: Option<&'a [f64]>,
}

impl Block<'_> {
    /// Replaces `values` with `value(row)` for each row whose weight is above 0.
    #[inline(always)]
    pub(super) fn map_into<T: Copy>(&self, values: &mut Vec<T>, value: impl Fn(Row) -> T) {
        let start = self.start;
        let value = move |offset, score, positive, weight| {
            value(Row { index: start + offset, bits: key::score_to_bits(score), positive, weight })
        };
        let scores = self.scores;
        let positive_flags = self.positive_flags;
        let weights = self.weights.unwrap_or(&[1.0; ROWS_PER_BLOCK]);
        values.resize(scores.len(), value(0, 0.0, false, 0.0));
        dispatch!(Level::new(), _ => fill_values(values, scores, positive_flags, weights, value));
        if self
            .weights
            .is_some_and(|weights| weights.iter().fold(false, |any, &weight| any | (weight == 0.0)))
        {
            let mut weights = weights.iter();
            values.retain(|_| weights.next() != Some(&0.0));
        }
    }
}

/// As separate arguments, the slices are known not to alias, so the loop is vectorized.
#[inline(always)]
fn fill_values<T>(
    values: &mut [T],
    scores: &[f64],
    positive_flags: &[bool],
    weights: &[f64],
    value: impl Fn(usize, f64, bool, f64) -> T,
) {
    let row_count = values.len();
    let scores = &scores[..row_count];
    let positive_flags = &positive_flags[..row_count];
    let weights = &weights[..row_count];
    for row in 0..row_count {
        values[row] = value(row, scores[row], positive_flags[row], weights[row]);
    }
}

impl Row {
    #[inline]
    pub(super) fn to_key(self) -> u64 {
        key::encode_key(self.bits, self.positive)
    }
}

impl<'a> Rows<'a> {
    /// Checks the lengths and the weights. A NaN score is detected later, by [`Self::visit`].
    pub(super) fn new(
        truth: Option<&'a BinaryTruth<'a>>,
        scores: FloatColumn<'a>,
        weights: Option<FloatColumn<'a>>,
    ) -> Result<Self> {
        if let Some(truth) = truth {
            InputError::check_length("scores", scores.len(), truth.len())?;
        }
        if let Some(weights) = weights {
            InputError::check_weights(weights, scores.len())?;
        }
        Ok(Self { truth, scores, weights })
    }

    pub(super) fn len(&self) -> usize {
        self.scores.len()
    }

    /// Returns the bits of about `count` scores, at irregular strides so that periodic data is not
    /// aliased.
    pub(super) fn sample_scores(&self, count: usize) -> Vec<u64> {
        let ranges = parallel::split_range(0..self.len(), self.len() / count);
        let rows = ranges
            .zip(0..)
            .map(|(rows, range_index)| rows.start + range_index * range_index % rows.len());
        rows.map(|row| key::score_to_bits(self.scores.at(row))).collect()
    }

    #[cold]
    fn find_nan_score(&self, mut rows: Range<usize>) -> Result<(), InputError> {
        let is_present = |row| self.weights.is_none_or(|weights| weights.at(row) > 0.0);
        rows.find(|&row| self.scores.at(row).is_nan() && is_present(row)).map_or(Ok(()), |row| {
            let argument = "scores";
            let value = f64::NAN;
            Err(InputError::Value { argument, row, column: None, value, expected: "a number" })
        })
    }

    /// Calls `visitor` with each block of `rows`.
    #[inline]
    pub(super) fn visit(
        &self,
        rows: Range<usize>,
        mut visitor: impl FnMut(Block<'_>),
    ) -> Result<()> {
        let mut positive_flags = Vec::new();
        let mut scores = Vec::new();
        let mut weights = Vec::new();
        for rows in parallel::split_range(rows, ROWS_PER_BLOCK) {
            let scores = self.scores.block(rows.clone(), &mut scores);
            if sum_simd([scores], |[score]| f64::from(score.is_nan())) > 0.0 {
                self.find_nan_score(rows.clone())?;
            }
            let positive_flags =
                self.truth.map(|truth| truth.get_block(rows.clone(), &mut positive_flags));
            let weights = self.weights.as_ref().map(|all| all.block(rows.clone(), &mut weights));
            visitor(Block {
                start: rows.start,
                scores,
                positive_flags: positive_flags.unwrap_or(&[false; ROWS_PER_BLOCK]),
                weights,
            });
        }
        Ok(())
    }
}
