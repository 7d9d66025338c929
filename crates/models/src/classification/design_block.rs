//! The design matrix X of the classifiers, copied into blocks of rows that fit in the cache.

use std::ops::Range;

use faer::MatRef;
use ndarray::ArrayView2;
use outsample_base::parallel;

use crate::Result;
use crate::algebra::{
    TriangularFactor, add_gram_matrix, add_scaled, compute_dot_products, dot, sum_terms, transpose,
    view_column_major, with_simd,
};
use crate::centring::fill_design_block;
use crate::feature_errors::{diagnose_non_finite, find_overflowing_column};
use crate::row_space::RowSpace;

/// The approximate number of values in a block, which fits in the L2 cache.
const VALUES_PER_BLOCK: usize = 1 << 15;

/// Consecutive rows `(1, features - centre)` of the design matrix, in column-major order.
pub(super) struct DesignBlock {
    /// The indices of these rows in the design matrix.
    pub(super) row_range: Range<usize>,
    values: Vec<f64>,
}

/// Builds the design matrix of `rows`, and returns the intercepts and coefficients that `solve`
/// finds for it. With more features than rows, `solve` receives the coordinates in the row space.
pub(super) fn solve_in_blocks(
    features: ArrayView2<'_, f64>,
    centre: &[f64],
    rows: &[usize],
    solve: impl FnOnce(Vec<DesignBlock>) -> Result<Vec<f64>>,
) -> Result<Vec<f64>> {
    if centre.len() <= rows.len() {
        return solve(build_blocks(features, centre, rows)?);
    }
    let (row_space, coordinates) = RowSpace::new(features, centre, rows)?;
    let origin = vec![0.0; rows.len()];
    let blocks = build_blocks(coordinates.view(), &origin, &Vec::from_iter(0..rows.len()))
        .map_err(|error| error.map_feature_column(|_| find_overflowing_column(features, rows)))?;
    Ok(row_space.map_to_feature_space(&solve(blocks)?))
}

fn build_blocks(
    features: ArrayView2<'_, f64>,
    centre: &[f64],
    rows: &[usize],
) -> Result<Vec<DesignBlock>> {
    let term_count = centre.len() + 1;
    // The 8 extra rows prevent a column stride of 4096 bytes, which maps all columns to one cache set.
    let block_len = (2 * term_count).max(VALUES_PER_BLOCK / term_count).next_multiple_of(64) + 8;
    let blocks = parallel::map_blocks(rows.len(), block_len, |row_range| {
        let rows = &rows[row_range.clone()];
        let mut values = Vec::new();
        fill_design_block(features, centre, rows, term_count, &mut values);
        if !dot(&values, &values).is_finite() {
            return Err(diagnose_non_finite(features, rows, "the square of a feature"));
        }
        Ok(DesignBlock { row_range, values: transpose(&values, term_count) })
    });
    blocks.into_iter().collect()
}

impl DesignBlock {
    pub(super) fn row_count(&self) -> usize {
        self.row_range.len()
    }

    /// Returns the number of columns, including that of the intercept.
    pub(super) fn term_count(&self) -> usize {
        self.values.len() / self.row_count()
    }

    pub(super) fn as_matrix(&self) -> MatRef<'_, f64> {
        view_column_major(&self.values, self.row_count())
    }

    /// Computes `output = X parameters`.
    #[inline(always)]
    pub(super) fn multiply_into(&self, parameters: &[f64], output: &mut [f64]) {
        let row_count = self.row_count();
        let output = &mut output[..row_count];
        let mut columns = self.values[row_count..].chunks_exact(row_count);
        let mut next_column = || &columns.next().expect("a column per coefficient")[..row_count];
        output.fill(parameters[0]);
        // Unrolling over four columns avoids three quarters of the loads and stores of `output`.
        let (chunks, remainder) = parameters[1..].as_chunks();
        for [w0, w1, w2, w3] in chunks {
            let [x0, x1, x2, x3] = [next_column(), next_column(), next_column(), next_column()];
            for (row, output) in output.iter_mut().enumerate() {
                *output += (w0 * x0[row] + w1 * x1[row]) + (w2 * x2[row] + w3 * x3[row]);
            }
        }
        for &coefficient in remainder {
            add_scaled(output, coefficient, next_column());
        }
    }

    /// Computes `Xᵀv` for each v in `vectors`, in one pass over X.
    pub(super) fn multiply_transposed(&self, vectors: [&[f64]; 2]) -> [Vec<f64>; 2] {
        let mut first = vec![0.0; self.term_count()];
        let mut second = first.clone();
        compute_dot_products(vectors, &self.values, |term, products| {
            [first[term], second[term]] = products;
        });
        [first, second]
    }

    /// Computes the upper triangle of `Xᵀ diag(weights) X`, in row-major order.
    pub(super) fn compute_gram(&self, weights: &[f64]) -> Vec<f64> {
        /// With more columns than this, faer is faster despite packing its operands.
        const MAX_UNPACKED_TERM_COUNT: usize = 128;
        /// The number of rows of the Gram matrix that are computed in one pass.
        const TILE_HEIGHT: usize = 3;
        let row_count = self.row_count();
        let term_count = self.term_count();
        let mut gram = vec![0.0; term_count * term_count];
        if term_count > MAX_UNPACKED_TERM_COUNT {
            add_gram_matrix(&mut gram, view_column_major(&self.to_weighted(weights), row_count));
            return gram;
        }
        let mut weighted = vec![0.0; TILE_HEIGHT * row_count];
        let tiles = gram.chunks_mut(TILE_HEIGHT * term_count);
        for (first_term, gram_rows) in (0..).step_by(TILE_HEIGHT).zip(tiles) {
            let trailing = &self.values[first_term * row_count..];
            with_simd(
                #[inline(always)]
                || {
                    for (output, column) in
                        weighted.chunks_mut(row_count).zip(trailing.chunks(row_count))
                    {
                        for ((output, value), weight) in output.iter_mut().zip(column).zip(weights)
                        {
                            *output = value * weight;
                        }
                    }
                },
            );
            let weighted_columns: [_; TILE_HEIGHT] =
                std::array::from_fn(|index| &weighted[index * row_count..][..row_count]);
            compute_dot_products(weighted_columns, trailing, |offset, products| {
                let entries = gram_rows[first_term + offset..].iter_mut().step_by(term_count);
                entries.zip(products).for_each(|(entry, product)| *entry = product);
            });
        }
        gram
    }

    /// Computes the diagonal of `Xᵀ diag(weights) X`.
    pub(super) fn compute_gram_diagonal(&self, weights: &[f64]) -> Vec<f64> {
        let mut diagonal = vec![0.0; self.term_count()];
        with_simd(
            #[inline(always)]
            || {
                for (entry, column) in diagonal.iter_mut().zip(self.values.chunks(self.row_count()))
                {
                    *entry = sum_terms([column, weights], |[value, weight]| value * weight * value);
                }
            },
        );
        diagonal
    }

    /// Computes `diag(√weights) X`, in column-major order.
    fn to_weighted(&self, weights: &[f64]) -> Vec<f64> {
        let mut values = self.values.clone();
        with_simd(
            #[inline(always)]
            || {
                // The intercept's column of ones becomes the square roots themselves.
                let (roots, columns) = values.split_at_mut(self.row_count());
                roots.iter_mut().zip(weights).for_each(|(root, weight)| *root = weight.sqrt());
                for column in columns.chunks_exact_mut(self.row_count()) {
                    column.iter_mut().zip(&*roots).for_each(|(value, root)| *value *= root);
                }
            },
        );
        values
    }
}

/// Factors `gram` plus the Hessian of the penalty ½‖w‖². If Cholesky is inaccurate, it uses QR on
/// the `weighted_blocks` that `gram` was computed from.
pub(super) fn factor_penalised_gram<'a>(
    gram: Vec<f64>,
    weighted_blocks: impl Iterator<Item = (&'a DesignBlock, Vec<f64>)>,
) -> TriangularFactor {
    let mut penalties = vec![1.0; gram.len().isqrt()];
    penalties[0] = 0.0;
    TriangularFactor::from_gram(gram, &penalties).unwrap_or_else(|| {
        let mut factor = TriangularFactor::from_diagonal(&penalties);
        for (block, weights) in weighted_blocks {
            factor.append_rows(&mut block.to_weighted(&weights));
        }
        factor
    })
}
