//! Binarized truth, computed block by block from labels of any type.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use ndarray::{ArrayView1, Axis};
use outsample_base::parallel;

use crate::{Error, FloatColumn, InputError, Label, Result};

type FillFlags<'a> = dyn Fn(Range<usize>, &mut Vec<bool>) + Send + Sync + 'a;

/// Determines which rows are positive, without copying the labels.
pub(crate) struct BinaryTruth<'a> {
    row_count: usize,
    fill_flags: Box<FillFlags<'a>>,
}

impl<'a> BinaryTruth<'a> {
    /// Binarizes `truth` as `positive` against the rest. With `None`, no row is positive.
    pub(crate) fn with_positive<L: Label>(truth: ArrayView1<'a, L>, positive: Option<L>) -> Self {
        let fill_flags = move |rows: Range<usize>, flags: &mut Vec<bool>| {
            let labels = truth.slice_axis(Axis(0), rows.into());
            match (positive.clone(), labels.as_slice()) {
                (Some(class), Some(labels)) => {
                    dispatch!(Level::new(), _ => {
                        flags.extend(labels.iter().map(move |label| *label == class));
                    });
                }
                (class, _) => {
                    flags.extend(labels.iter().map(|label| Some(label) == class.as_ref()));
                }
            }
        };
        Self { row_count: truth.len(), fill_flags: Box::new(fill_flags) }
    }

    /// Binarizes `truth` with the default positive class of the rows whose weight is above 0.
    pub(crate) fn with_default_positive<L: Label>(
        truth: ArrayView1<'a, L>,
        weights: Option<FloatColumn<'_>>,
    ) -> Result<Self> {
        const ROWS_PER_TASK: usize = 1 << 16;
        if let Some(weights) = weights {
            InputError::check_length("weights", weights.len(), truth.len())?;
        }
        let is_present = |row: &usize| weights.is_none_or(|weights| weights.at(*row) != 0.0);
        let blocks = parallel::map_blocks(truth.len(), ROWS_PER_TASK, |rows| {
            let mut remaining = rows.clone().filter(is_present).map(|row| &truth[row]);
            let first = remaining.next();
            let second = remaining.find(|label| Some(*label) != first);
            // A scan without an early exit is vectorized, and nearly always finds no third label.
            let candidates = first.zip(second).zip(truth.as_slice());
            let has_two_labels = candidates.is_some_and(|((a, b), labels)| {
                let is_known = |label: &&L| (*label == a) | (*label == b);
                let block = &labels[rows.clone()];
                dispatch!(Level::new(), _ => block.iter().filter(is_known).count()) == rows.len()
            });
            let is_third = |label: &&L| ![first, second].contains(&Some(*label));
            [first, second, if has_two_labels { None } else { remaining.find(is_third) }]
        });
        let mut labels: Vec<L> = blocks.into_iter().flatten().flatten().cloned().collect();
        labels.sort_unstable();
        labels.dedup();
        let positive = L::find_default_positive(&labels).ok_or(Error::PositiveClassRequired)?;
        Ok(Self::with_positive(truth, positive.map(|index| labels.swap_remove(index))))
    }

    pub(crate) fn len(&self) -> usize {
        self.row_count
    }

    /// Returns whether each of `rows` is positive.
    pub(crate) fn get_block<'b>(
        &self,
        rows: Range<usize>,
        buffer: &'b mut Vec<bool>,
    ) -> &'b [bool] {
        buffer.clear();
        (self.fill_flags)(rows, buffer);
        buffer
    }
}
