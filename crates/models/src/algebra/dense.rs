//! Wrappers around faer. None is generic, so each faer kernel is compiled once.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::triangular::BlockStructure::{Rectangular, TriangularLower};
use faer::linalg::matmul::{matmul, triangular};
use faer::{Accum, MatMut, MatRef, Par};

pub(crate) fn view_column_major(values: &[f64], row_count: usize) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(values, row_count, values.len() / row_count)
}

pub(crate) fn view_column_major_mut(values: &mut [f64], row_count: usize) -> MatMut<'_, f64> {
    let column_count = values.len() / row_count;
    MatMut::from_column_major_slice_mut(values, row_count, column_count)
}

pub(crate) fn view_row_major(values: &[f64], column_count: usize) -> MatRef<'_, f64> {
    view_column_major(values, column_count).transpose()
}

/// Copies a row-major matrix into column-major order.
pub(crate) fn transpose(values: &[f64], column_count: usize) -> Vec<f64> {
    let row_count = values.len() / column_count;
    let mut transposed = vec![0.0; values.len()];
    // A block of eight rows writes a full cache line of each column.
    let mut blocks = values.chunks_exact(8 * column_count);
    for (first_row, block) in (0..).step_by(8).zip(&mut blocks) {
        let rows: [_; 8] = std::array::from_fn(|row| &block[row * column_count..][..column_count]);
        for (column, output) in (0..column_count).zip(transposed.chunks_exact_mut(row_count)) {
            output[first_row..first_row + 8].copy_from_slice(&rows.map(|row| row[column]));
        }
    }
    for (row, values) in (row_count / 8 * 8..).zip(blocks.remainder().chunks_exact(column_count)) {
        let outputs = transposed[row..].iter_mut().step_by(row_count);
        outputs.zip(values).for_each(|(output, &value)| *output = value);
    }
    transposed
}

/// Computes `output += scale * lhs * rhs`.
pub(crate) fn add_matrix_product(
    output: MatMut<f64>,
    scale: f64,
    lhs: MatRef<f64>,
    rhs: MatRef<f64>,
) {
    matmul(output, Accum::Add, lhs, rhs, scale, Par::Seq);
}

/// Adds `matrixᵀ matrix` to the upper triangle of the row-major `gram`.
pub(crate) fn add_gram_matrix(gram: &mut [f64], matrix: MatRef<f64>) {
    triangular::matmul(
        view_column_major_mut(gram, matrix.ncols()),
        TriangularLower,
        Accum::Add,
        matrix.transpose(),
        Rectangular,
        matrix,
        Rectangular,
        1.0,
        Par::Seq,
    );
}

/// Overwrites the upper triangle of the row-major `gram` with its Cholesky factor R, where
/// `RᵀR = gram`. Returns whether `gram` is positive definite.
pub(super) fn factor_cholesky(gram: &mut [f64], order: usize) -> bool {
    let scratch = cholesky_in_place_scratch::<f64>(order, Par::Seq, Default::default());
    let mut buffer = MemBuffer::new(scratch);
    let stack = MemStack::new(&mut buffer);
    let gram = view_column_major_mut(gram, order);
    cholesky_in_place(gram, Default::default(), Par::Seq, stack, Default::default()).is_ok()
}
