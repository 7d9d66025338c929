//! The mergeable contingency table of classes and clusters.

use ndarray::Array2;

use crate::classification::{Cell, CellTable};
use crate::merge_buffer::MergeBuffer;
use crate::{Column, FloatColumn, InputError, Label, Real, Result, Undefined};

/// The weight of each true class in each cluster. The two may have different label types.
///
/// Identical partitions score 1 on every metric except [`mutual_info`](Self::mutual_info), even
/// trivial ones. The default is empty, for merging batches into.
#[derive(Clone, Debug)]
pub struct Contingency<T, P> {
    table: MergeBuffer<CellTable<T, P>>,
}

impl<T: Label, P: Label> Default for Contingency<T, P> {
    fn default() -> Self {
        Self { table: MergeBuffer::new(CellTable::combine(Vec::new())) }
    }
}

impl<T: Label, P: Label> PartialEq for Contingency<T, P> {
    fn eq(&self, other: &Self) -> bool {
        self.table == other.table
    }
}

impl<T: Label, P: Label> Contingency<T, P> {
    /// Counts the rows.
    ///
    /// # Errors
    ///
    /// If the columns differ in length.
    pub fn new(truth: impl Column<Item = T>, clusters: impl Column<Item = P>) -> Result<Self> {
        Self::count(&truth.to_contiguous(), &clusters.to_contiguous(), None)
    }

    /// Sums the rows' weights.
    ///
    /// # Errors
    ///
    /// If the columns differ in length, or a weight is negative or not finite.
    pub fn weighted(
        truth: impl Column<Item = T>,
        clusters: impl Column<Item = P>,
        weights: impl Column<Item: Real>,
    ) -> Result<Self> {
        Self::count(
            &truth.to_contiguous(),
            &clusters.to_contiguous(),
            Some(FloatColumn::new(&weights)),
        )
    }

    pub(crate) fn count(
        truth: &[T],
        clusters: &[P],
        weights: Option<FloatColumn<'_>>,
    ) -> Result<Self> {
        InputError::check_length("clusters", clusters.len(), truth.len())?;
        Ok(Self { table: MergeBuffer::new(CellTable::count(truth, clusters, weights)?) })
    }

    /// Adds the rows of another batch.
    pub fn merge(&mut self, other: &Self) {
        self.table.push(other.table.get().clone());
    }

    /// Returns the true classes, ascending: the table's rows.
    pub fn classes(&self) -> &[T] {
        &self.table.get().truth
    }

    /// Returns the clusters, ascending: the table's columns.
    pub fn clusters(&self) -> &[P] {
        &self.table.get().predicted
    }

    /// Returns the nonzero cells, in row-major order.
    pub fn cells(&self) -> &[Cell] {
        &self.table.get().cells
    }

    /// Returns the dense table, with a row for each class and a column for each cluster.
    pub fn to_matrix(&self) -> Array2<f64> {
        Cell::to_matrix(self.cells(), self.classes().len(), self.clusters().len())
    }

    /// Returns the same table, with the index of each class and of each cluster as its label.
    pub fn to_indexed(&self) -> Contingency<u32, u32> {
        let [truth, predicted] = [self.classes().len(), self.clusters().len()]
            .map(|count| Vec::from_iter(0..count as u32));
        Contingency {
            table: MergeBuffer::new(CellTable { truth, predicted, cells: self.cells().to_vec() }),
        }
    }

    pub(super) fn compute_marginals(&self) -> Result<Marginals<'_>> {
        let mut classes = vec![0.0; self.classes().len()];
        let mut clusters = vec![0.0; self.clusters().len()];
        let mut total = 0.0;
        for cell in self.cells() {
            classes[cell.truth as usize] += cell.weight;
            clusters[cell.predicted as usize] += cell.weight;
            total += cell.weight;
        }
        match total {
            0.0 => Err(InputError::Empty { argument: "truth" }.into()),
            f64::INFINITY => Err(Undefined::Overflow.into()),
            _ => Ok(Marginals { cells: self.cells(), classes, clusters, total }),
        }
    }
}

/// A nonempty table with its row, column and grand totals.
pub(super) struct Marginals<'a> {
    pub(super) cells: &'a [Cell],
    pub(super) classes: Vec<f64>,
    pub(super) clusters: Vec<f64>,
    pub(super) total: f64,
}

impl Marginals<'_> {
    /// Returns whether each class is exactly one cluster.
    pub(super) fn is_identical(&self) -> bool {
        self.cells.len() == self.classes.len() && self.cells.len() == self.clusters.len()
    }

    /// Returns the table if its weights are integers that an `f64` represents exactly.
    pub(super) fn require_integer_counts(self) -> Result<Self> {
        if self.cells.iter().any(|cell| cell.weight.fract() != 0.0) {
            Err(Undefined::FractionalWeights.into())
        } else if self.total > (1u64 << f64::MANTISSA_DIGITS) as f64 {
            Err(Undefined::Overflow.into())
        } else {
            Ok(self)
        }
    }
}
