use faer::MatRef;

use crate::algebra::{Reflector, add_scaled, dot, norm, with_simd};

/// The rounding error of sums over many rows, relative to the norm of a centred column.
const NORM_TOLERANCE: f64 = 1e-12;

/// The error of values that were written with 15 digits, relative to the offset of their column.
const OFFSET_TOLERANCE: f64 = 1e-14;

/// The least-squares solution over a basis of the columns. The other columns are redundant.
pub(super) struct Solution {
    /// The intercept at the centre, followed by the coefficients. A redundant column has 0.
    pub(super) parameters: Vec<f64>,
    /// An estimate of the condition number of the basis columns, each scaled to unit norm.
    pub(super) condition_number: f64,
    /// The largest ratio of a column's norm around the centre to its norm around its mean.
    pub(super) centring_ratio: f64,
    /// The indices of the basis columns, in ascending order.
    basis: Vec<usize>,
    /// R⁻¹ in packed storage, where R is the QR factor of the basis columns.
    packed_inverse: Vec<f64>,
}

/// A left-looking Householder QR factorisation, to which columns are appended one at a time.
#[derive(Default)]
struct IncrementalQr {
    rank: usize,
    /// R in packed storage.
    packed_factor: Vec<f64>,
    /// Each reflector, with the row of its head and the tail of its vector. A column that is already
    /// triangular has none.
    reflectors: Vec<(usize, Reflector, Vec<f64>)>,
}

/// Returns column `index` of an upper triangular matrix in packed column-major storage.
fn get_packed_column(packed: &[f64], index: usize) -> &[f64] {
    &packed[index * (index + 1) / 2..][..=index]
}

impl IncrementalQr {
    /// Overwrites `column` with `Qᵀ column`.
    #[inline(always)]
    fn apply_reflectors(&self, column: &mut [f64]) {
        for (row, reflector, v_tail) in &self.reflectors {
            let (head, tail) = column[*row..].split_at_mut(1);
            reflector.apply(v_tail, &mut head[0], tail);
        }
    }

    /// Computes the `coefficients` that regress a reflected `column` on the basis columns.
    #[inline(always)]
    fn back_substitute(&self, column: &[f64], coefficients: &mut Vec<f64>) {
        coefficients.clear();
        coefficients.extend_from_slice(&column[..self.rank]);
        for index in (0..self.rank).rev() {
            let factor_column = get_packed_column(&self.packed_factor, index);
            let value = coefficients[index] / factor_column[index];
            coefficients[index] = value;
            add_scaled(&mut coefficients[..index], -value, factor_column);
        }
    }

    /// Appends a reflected `column` to the basis, and returns its diagonal entry in R.
    #[inline(always)]
    fn append_column(&mut self, column: &mut [f64]) -> f64 {
        let (upper, subdiagonal) = column.split_at_mut(self.rank + 1);
        if let Some(last) = subdiagonal.iter().rposition(|&value| value != 0.0) {
            let reflector = Reflector::new(&mut upper[self.rank], &mut subdiagonal[..=last]);
            self.reflectors.push((self.rank, reflector, subdiagonal[..=last].to_vec()));
        }
        self.packed_factor.extend_from_slice(upper);
        self.rank += 1;
        upper[self.rank - 1]
    }
}

impl Solution {
    /// Regresses the last column of `matrix` on the others. `matrix` is the augmented matrix of a
    /// problem, or its triangular factor.
    ///
    /// Columns are processed in order. A column is redundant if its residual on the basis so far is
    /// within the rounding error of any column involved. Unlike pivoting by norm, this drops the
    /// later of two collinear columns, regardless of their scales and in every split.
    pub(super) fn new(matrix: MatRef<'_, f64>, centre: &[f64]) -> Self {
        with_simd(
            #[inline(always)]
            || Self::factor_and_solve(matrix, centre),
        )
    }

    #[inline(always)]
    fn factor_and_solve(matrix: MatRef<'_, f64>, centre: &[f64]) -> Self {
        let term_count = centre.len() + 1;
        let target_index = term_count;
        let max_rank = term_count.min(matrix.nrows());
        let packed_len = max_rank * (max_rank + 1) / 2;
        let mut qr =
            IncrementalQr { packed_factor: Vec::with_capacity(packed_len), ..Default::default() };
        let mut packed_inverse = Vec::with_capacity(packed_len);
        let mut basis = Vec::with_capacity(max_rank);
        let mut basis_norms = Vec::with_capacity(max_rank);
        let mut basis_tolerances = Vec::with_capacity(max_rank);
        let mut column = Vec::new();
        let mut coefficients = Vec::with_capacity(max_rank);
        let mut condition_number = 1.0_f64;
        let mut centring_ratio = 1.0_f64;
        let mut intercept_norm = 0.0;

        for index in 0..=target_index {
            if qr.rank == matrix.nrows() && index < target_index {
                continue;
            }
            column.clear();
            column.extend(matrix.col(index).iter());
            let column_norm = norm(&column);
            qr.apply_reflectors(&mut column);
            qr.back_substitute(&column, &mut coefficients);
            if index == 0 {
                intercept_norm = column_norm;
            } else if column_norm > 0.0 {
                centring_ratio = centring_ratio.max(column_norm / norm(&column[1..]));
            }
            if index == target_index {
                break;
            }

            let offset = index.checked_sub(1).map_or(0.0, |feature| centre[feature].abs());
            let tolerance =
                (NORM_TOLERANCE * column_norm).max(OFFSET_TOLERANCE * offset * intercept_norm);
            // The residual is `column - Σ coefficient · basis column`. This gives its largest term.
            let compute_max_term = |column_magnitude: f64, basis_magnitudes: &[f64]| {
                let terms = coefficients.iter().zip(basis_magnitudes);
                terms.fold(column_magnitude, |max, (coefficient, magnitude)| {
                    max.max(coefficient.abs() * magnitude)
                })
            };
            if norm(&column[qr.rank..]) <= compute_max_term(tolerance, &basis_tolerances) {
                continue;
            }
            let pivot = qr.append_column(&mut column);
            condition_number =
                condition_number.max(compute_max_term(column_norm, &basis_norms) / pivot.abs());
            packed_inverse.extend(coefficients.iter().map(|value| -value / pivot));
            packed_inverse.push(1.0 / pivot);
            basis.push(index);
            basis_norms.push(column_norm);
            basis_tolerances.push(tolerance);
        }

        let parameters = scatter(&basis, &coefficients, term_count);
        Self { parameters, condition_number, centring_ratio, basis, packed_inverse }
    }

    pub(super) fn is_full_rank(&self) -> bool {
        self.basis.len() == self.parameters.len()
    }

    /// Returns whether each feature is in the basis.
    pub(super) fn compute_feature_mask(&self) -> Vec<bool> {
        (1..self.parameters.len()).map(|index| self.basis.binary_search(&index).is_ok()).collect()
    }

    fn iter_inverse_columns(&self) -> impl Iterator<Item = &[f64]> {
        (0..self.basis.len()).map(|index| get_packed_column(&self.packed_inverse, index))
    }

    /// Yields the columns of R⁻¹, with zeros for the redundant terms. `XR⁻¹` has orthonormal columns.
    pub(super) fn iter_whitening_columns(&self) -> impl Iterator<Item = Vec<f64>> {
        self.iter_inverse_columns()
            .map(|column| scatter(&self.basis, column, self.parameters.len()))
    }

    /// Solves `RᵀR d = rhs` for d, which is 0 for the redundant terms.
    pub(super) fn solve_seminormal_equations(&self, rhs: &[f64]) -> Vec<f64> {
        let rhs: Vec<f64> = self.basis.iter().map(|&index| rhs[index]).collect();
        let mut solution = vec![0.0; rhs.len()];
        for column in self.iter_inverse_columns() {
            add_scaled(&mut solution, dot(column, &rhs), column);
        }
        scatter(&self.basis, &solution, self.parameters.len())
    }
}

/// Returns a vector of `len` zeros, with `values` at `indices`.
fn scatter(indices: &[usize], values: &[f64], len: usize) -> Vec<f64> {
    let mut output = vec![0.0; len];
    for (&index, &value) in indices.iter().zip(values) {
        output[index] = value;
    }
    output
}
