//! The input of confusion matrices and contingency tables, in coordinate format.

use crate::extent::is_drawable;

/// A non-zero cell of a matrix.
#[derive(Clone, Copy)]
pub(crate) struct MatrixEntry {
    pub(crate) row: usize,
    pub(crate) column: usize,
    pub(crate) weight: f64,
}

/// Collects the `(row, column, weight)` cells that are in bounds and have a positive, drawable weight.
pub(crate) fn collect_entries(
    cells: impl IntoIterator<Item = (usize, usize, f64)>,
    row_count: usize,
    column_count: usize,
) -> Vec<MatrixEntry> {
    cells
        .into_iter()
        .map(|(row, column, weight)| MatrixEntry { row, column, weight })
        .filter(|entry| entry.row < row_count && entry.column < column_count)
        .filter(|entry| entry.weight > 0.0 && is_drawable(entry.weight))
        .collect()
}
