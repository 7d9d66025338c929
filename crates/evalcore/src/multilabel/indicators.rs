//! Confusion counts of dense multilabel indicator matrices.

use ndarray::{ArrayRef2, ArrayView1, ArrayView2, Zip};

use crate::classification::ClassCounts;
use crate::matrix::check_same_shape;
use crate::{FloatColumn, InputError, Result};

/// True and predicted indicator matrices, with a row for each sample and a column for each label.
///
/// [`Multilabel`](super::Multilabel) summarizes sets of labels. This type gives the counts of each
/// row as well, and visits every cell, so it suits matrices with few columns.
///
/// ```
/// use evalcore::multilabel::Indicators;
/// use ndarray::array;
///
/// let truth = array![[true, false], [true, true]];
/// let predicted = array![[true, false], [false, true]];
/// let indicators = Indicators::new(&truth, &predicted, None)?;
/// assert_eq!(indicators.count_by_label()[0].recall()?, 0.5);
/// assert_eq!(indicators.find_exact_rows(), [true, false]);
/// # Ok::<(), evalcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Indicators<'a> {
    truth: ArrayView2<'a, bool>,
    predicted: ArrayView2<'a, bool>,
    weights: Option<FloatColumn<'a>>,
}

impl<'a> Indicators<'a> {
    /// Pairs the matrices. Weight 0 is an absent row, and weight k is k copies.
    ///
    /// # Errors
    ///
    /// If the shapes differ, or a weight is negative or not finite.
    pub fn new(
        truth: &'a ArrayRef2<bool>,
        predicted: &'a ArrayRef2<bool>,
        weights: Option<FloatColumn<'a>>,
    ) -> Result<Self> {
        check_same_shape("predicted", predicted.dim(), truth.dim())?;
        weights.map_or(Ok(()), |weights| InputError::check_weights(weights, truth.nrows()))?;
        Ok(Self { truth: truth.view(), predicted: predicted.view(), weights })
    }

    /// Returns each label's counts over the rows.
    pub fn count_by_label(&self) -> Vec<ClassCounts> {
        let mut sums = vec![[0.0; 4]; self.truth.ncols()];
        for (weight, truth, predicted) in self.iter_rows() {
            Zip::from(&mut sums).and(truth).and(predicted).for_each(|sums, &truth, &predicted| {
                sums[get_outcome_index(truth, predicted)] += weight;
            });
        }
        sums.into_iter().map(ClassCounts::from_array).collect()
    }

    /// Returns each row's counts over the labels, multiplied by the row's weight.
    pub fn count_by_row(&self) -> impl Iterator<Item = ClassCounts> {
        self.iter_rows().map(|(weight, truth, predicted)| {
            let mut counts = [0_usize; 4];
            Zip::from(truth).and(predicted).for_each(|&truth, &predicted| {
                counts[get_outcome_index(truth, predicted)] += 1;
            });
            ClassCounts::from_array(counts.map(|count| weight * count as f64))
        })
    }

    /// Returns whether each row's predicted labels are exactly its true ones.
    pub fn find_exact_rows(&self) -> Vec<bool> {
        self.iter_rows().map(|(_, truth, predicted)| truth == predicted).collect()
    }

    fn iter_rows(&self) -> impl Iterator<Item = (f64, ArrayView1<'_, bool>, ArrayView1<'_, bool>)> {
        let rows = self.truth.outer_iter().zip(self.predicted.outer_iter()).enumerate();
        rows.map(|(row, (truth, predicted))| {
            (self.weights.map_or(1.0, |weights| weights.at(row)), truth, predicted)
        })
    }
}

/// Returns the index of a cell's outcome in the order TP, FP, FN, TN.
#[inline(always)]
fn get_outcome_index(truth: bool, predicted: bool) -> usize {
    2 * usize::from(!predicted) + usize::from(!truth)
}
