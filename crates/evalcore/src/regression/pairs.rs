//! Blocked, parallel and validated sums over true and predicted values.

use std::ops::Range;

use outsample_base::parallel;

use super::scaled_sum::ScaledSum;
use crate::summation::{ROWS_PER_BLOCK, ROWS_PER_TASK, sum_simd};
use crate::{Column, FloatColumn, InputError, Real, Result};

/// True and predicted values of equal length, with optional weights.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pairs<'a> {
    pub(crate) truth: FloatColumn<'a>,
    pub(crate) predicted: FloatColumn<'a>,
    pub(crate) weights: Option<FloatColumn<'a>>,
}

impl<'a> Pairs<'a> {
    #[inline]
    pub(crate) fn new(
        truth: &'a impl Column<Item: Real>,
        predicted: &'a impl Column<Item: Real>,
    ) -> Result<Self> {
        let truth = FloatColumn::new(truth);
        let predicted = FloatColumn::new(predicted);
        InputError::check_length("predicted", predicted.len(), truth.len())?;
        Ok(Self { truth, predicted, weights: None })
    }

    /// Returns all rows as one block, if they are few, unweighted and contiguous `f64`.
    #[inline]
    pub(crate) fn as_single_block(&self) -> Option<Block<'a>> {
        let truth = self.truth.as_slice()?;
        let predicted = self.predicted.as_slice()?;
        (truth.len() <= ROWS_PER_BLOCK && self.weights.is_none()).then_some(Block {
            start: 0,
            truth,
            predicted,
            weights: None,
        })
    }

    /// Returns `term(truth, predicted)` for every row.
    pub(crate) fn evaluate_rows(&self, term: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        self.truth
            .iter()
            .zip(self.predicted.iter())
            .map(|(truth, predicted)| term(truth, predicted))
            .collect()
    }

    /// Summarizes each block, and merges the summaries in the order of the rows.
    #[inline]
    pub(crate) fn fold<T: Send>(
        &self,
        create_summary: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, Block<'_>) -> Result<()> + Sync,
        merge: impl Fn(&mut T, T),
    ) -> Result<T> {
        let task = |rows: Range<usize>| {
            let mut summary = create_summary();
            let mut buffers = Buffers::default();
            for rows in parallel::split_range(rows, ROWS_PER_BLOCK) {
                add(&mut summary, self.get_block(rows, &mut buffers))?;
            }
            Ok(summary)
        };
        let row_count = self.truth.len();
        if row_count <= ROWS_PER_TASK {
            return task(0..row_count);
        }
        parallel::map_blocks(row_count, ROWS_PER_TASK, task).into_iter().try_fold(
            create_summary(),
            |mut merged, summary| {
                merge(&mut merged, summary?);
                Ok(merged)
            },
        )
    }

    #[inline]
    pub(crate) fn get_block<'b>(
        &'b self,
        rows: Range<usize>,
        buffers: &'b mut Buffers,
    ) -> Block<'b> {
        let [truth, predicted, weights] = buffers;
        Block {
            start: rows.start,
            truth: self.truth.block(rows.clone(), truth),
            predicted: self.predicted.block(rows.clone(), predicted),
            weights: self.weights.as_ref().map(|column| column.block(rows, weights)),
        }
    }
}

/// Scratch space for the columns of a block that are not contiguous `f64`.
pub(crate) type Buffers = [Vec<f64>; 3];

/// Consecutive rows of [`Pairs`].
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    start: usize,
    pub(crate) truth: &'a [f64],
    pub(crate) predicted: &'a [f64],
    weights: Option<&'a [f64]>,
}

impl Block<'_> {
    #[inline]
    pub(crate) fn sum_weights(&self) -> f64 {
        if self.weights.is_some() { self.sum(|_, _| 1.0) } else { self.truth.len() as f64 }
    }

    /// Computes the weighted sum of `term(truth, predicted)`. A row of weight 0 adds nothing, not
    /// even NaN.
    #[inline(always)]
    pub(super) fn sum(&self, term: impl Fn(f64, f64) -> f64) -> f64 {
        let Self { truth, predicted, weights, .. } = *self;
        match weights {
            None => sum_simd(
                [truth, predicted],
                #[inline(always)]
                |[truth, predicted]| term(truth, predicted),
            ),
            Some(weights) => sum_simd(
                [truth, predicted, weights],
                #[inline(always)]
                |[truth, predicted, weight]| {
                    let weighted = weight * term(truth, predicted);
                    if weight > 0.0 { weighted } else { 0.0 }
                },
            ),
        }
    }

    /// Returns the index, truth and prediction of each row of weight above 0.
    pub(crate) fn iter_rows(&self) -> impl Iterator<Item = (usize, f64, f64)> {
        let rows = self.truth.iter().zip(self.predicted).enumerate();
        rows.filter(|&(row, _)| self.weights.is_none_or(|weights| weights[row] > 0.0))
            .map(|(row, (&truth, &predicted))| (self.start + row, truth, predicted))
    }

    /// Computes the weighted sum of `base(truth, predicted)²`, rescaled if it would overflow or
    /// underflow. `weight` is the block's total weight.
    #[inline(always)]
    pub(super) fn sum_squares(&self, weight: f64, base: impl Fn(f64, f64) -> f64) -> ScaledSum {
        let sum = self.sum(
            #[inline(always)]
            |truth, predicted| base(truth, predicted).powi(2),
        );
        if ScaledSum::is_safe(sum, weight) {
            ScaledSum::unscaled(sum)
        } else {
            self.sum_scaled_squares(&base)
        }
    }

    #[cold]
    fn sum_scaled_squares(&self, base: &dyn Fn(f64, f64) -> f64) -> ScaledSum {
        ScaledSum::rescale(self.find_max_magnitude(base), |scale| {
            self.sum(|truth, predicted| (base(truth, predicted) * scale).powi(2))
        })
    }

    /// Computes the weighted sum of `term(truth, predicted)`, or of its square if `is_squared`.
    #[inline(always)]
    pub(super) fn sum_terms(
        &self,
        is_squared: bool,
        weight: f64,
        term: impl Fn(f64, f64) -> f64,
    ) -> ScaledSum {
        if is_squared {
            self.sum_squares(weight, term)
        } else {
            ScaledSum::unscaled(self.sum(term))
        }
    }

    /// Returns the maximum of `|term(truth, predicted)|` over the rows of weight above 0.
    pub(super) fn find_max_magnitude(&self, term: impl Fn(f64, f64) -> f64) -> f64 {
        self.iter_rows()
            .map(|(_, truth, predicted)| term(truth, predicted).abs())
            .fold(0.0, f64::max)
    }

    /// Returns an error if `sum` is not finite because an input value is not.
    #[inline]
    pub(super) fn validate_sum(&self, sum: f64) -> Result<(), InputError> {
        if sum.is_finite() { Ok(()) } else { self.check_finite() }
    }

    #[cold]
    fn check_finite(&self) -> Result<(), InputError> {
        for (row, truth, predicted) in self.iter_rows() {
            for (argument, value) in [("truth", truth), ("predicted", predicted)] {
                if !value.is_finite() {
                    let expected = "a finite number";
                    return Err(InputError::Value { argument, row, column: None, value, expected });
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_added_once_whatever_the_length() {
        for row_count in
            [0, 1, 15, 16, 17, ROWS_PER_BLOCK, ROWS_PER_BLOCK + 1, 2 * ROWS_PER_TASK + 5]
        {
            let column: Vec<f64> = (1..=row_count).map(|row| row as f64).collect();
            let add = |sum: &mut f64, block: Block<'_>| {
                *sum += block.sum(|truth, predicted| truth + predicted);
                Ok(())
            };
            let sum = Pairs::new(&column, &column).unwrap().fold(|| 0.0, add, |a, b| *a += b);
            assert_eq!(sum, Ok((row_count * (row_count + 1)) as f64));
        }
    }
}
