use faer::MatRef;

use super::dense::{factor_cholesky, transpose, view_row_major};
use super::householder::{Reflector, apply_block_reflector};
use super::vector::{add_scaled, dot, with_simd};

/// The number of columns in a panel of the blocked QR factorisation.
const PANEL_WIDTH: usize = 12;

/// The upper triangular R of a QR factorisation of A, or of a Cholesky factorisation `AᵀA = RᵀR`.
#[derive(Clone)]
pub(crate) struct TriangularFactor {
    order: usize,
    /// Row-major, with zeros below the diagonal.
    values: Vec<f64>,
}

impl TriangularFactor {
    /// Creates the factor of `AᵀA = diag(diagonal)`.
    pub(crate) fn from_diagonal(diagonal: &[f64]) -> Self {
        let order = diagonal.len();
        let mut values = vec![0.0; order * order];
        for (pivot, entry) in values.iter_mut().step_by(order + 1).zip(diagonal) {
            *pivot = entry.sqrt();
        }
        Self { order, values }
    }

    /// Computes the Cholesky factor of `gram + diag(penalties)`. Returns `None` if a pivot is so
    /// small that cancellation or underflow has made it inaccurate.
    pub(crate) fn from_gram(mut gram: Vec<f64>, penalties: &[f64]) -> Option<Self> {
        const MIN_RELATIVE_SQUARED_PIVOT: f64 = 1e-12;
        const MIN_SQUARED_PIVOT: f64 = 1e-150;
        let order = penalties.len();
        let thresholds: Vec<f64> = (gram.iter_mut().step_by(order + 1).zip(penalties))
            .map(|(entry, penalty)| {
                *entry += penalty;
                (MIN_RELATIVE_SQUARED_PIVOT * *entry).max(MIN_SQUARED_PIVOT)
            })
            .collect();
        let is_accurate = factor_cholesky(&mut gram, order)
            && (gram.iter().step_by(order + 1).zip(thresholds))
                .all(|(pivot, threshold)| pivot * pivot > threshold);
        for (index, row) in gram.chunks_exact_mut(order).enumerate() {
            row[..index].fill(0.0);
        }
        is_accurate.then_some(Self { order, values: gram })
    }

    pub(crate) fn as_matrix(&self) -> MatRef<'_, f64> {
        view_row_major(&self.values, self.order)
    }

    pub(crate) fn to_column_major(&self) -> Vec<f64> {
        transpose(&self.values, self.order)
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.values.iter().all(|value| value.is_finite())
    }

    /// Returns the factor of the rows of both `self` and `other`.
    pub(crate) fn merge(mut self, other: &Self) -> Self {
        self.append_rows(&mut other.to_column_major());
        self
    }

    /// Updates the factor for new rows of A, by blocked Householder QR, and returns a reflector for
    /// each column. The column-major `new_rows` is overwritten with the tails of their vectors.
    pub(crate) fn append_rows(&mut self, new_rows: &mut [f64]) -> Vec<Reflector> {
        let order = self.order;
        let row_count = new_rows.len() / order;
        let mut reflectors = Vec::with_capacity(order);
        for start in (0..order).step_by(PANEL_WIDTH) {
            let width = PANEL_WIDTH.min(order - start);
            let (panel, trailing) = new_rows[start * row_count..].split_at_mut(width * row_count);
            let factor_rows = &mut self.values[start * order..][..width * order];
            with_simd(
                #[inline(always)]
                || {
                    for (index, factor_row) in factor_rows.chunks_exact_mut(order).enumerate() {
                        let (v_tail, tails) = panel[index * row_count..].split_at_mut(row_count);
                        let reflector = Reflector::new(&mut factor_row[start + index], v_tail);
                        let heads = &mut factor_row[start + index + 1..];
                        for (head, tail) in heads.iter_mut().zip(tails.chunks_exact_mut(row_count))
                        {
                            reflector.apply(v_tail, head, tail);
                        }
                        reflectors.push(reflector);
                    }
                },
            );
            if !trailing.is_empty() {
                apply_block_reflector(&reflectors[start..], panel, factor_rows, trailing);
            }
        }
        reflectors
    }

    /// Overwrites `rhs` with the solution x of `RᵀR x = rhs`, by forward and back substitution.
    pub(crate) fn solve_in_place(&self, rhs: &mut [f64]) {
        let rows = self.values.chunks_exact(self.order).enumerate();
        for (index, row) in rows.clone() {
            let value = rhs[index] / row[index];
            rhs[index] = value;
            add_scaled(&mut rhs[index + 1..], -value, &row[index + 1..]);
        }
        for (index, row) in rows.rev() {
            let solved_part = dot(&row[index + 1..], &rhs[index + 1..]);
            rhs[index] = (rhs[index] - solved_part) / row[index];
        }
    }
}
