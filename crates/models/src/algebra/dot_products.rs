//! The dot products of a few vectors with many columns. faer is slower at this shape, because it
//! packs its operands.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, f64x4, prelude::*};

/// The number of columns in a register tile. With three vectors, the accumulators use 12 of the 16
/// AVX2 registers.
const TILE_WIDTH: usize = 4;

/// Calls `visit` with the index of each column of the column-major `matrix`, and the dot products
/// of that column with `vectors`.
pub(crate) fn compute_dot_products<const N: usize>(
    vectors: [&[f64]; N],
    matrix: &[f64],
    mut visit: impl FnMut(usize, [f64; N]),
) {
    let row_count = vectors[0].len();
    let column_count = matrix.len() / row_count;
    dispatch!(Level::new(), simd => {
        for first_column in (0..column_count).step_by(TILE_WIDTH) {
            // An incomplete tile is padded with the last column.
            let tile = from_fn(|offset| {
                &matrix[(first_column + offset).min(column_count - 1) * row_count..][..row_count]
            });
            let products = multiply_tile(simd, vectors, tile);
            for (column, products) in (first_column..column_count).zip(products) {
                visit(column, products);
            }
        }
    });
}

#[inline(always)]
fn multiply_tile<S: Simd, const N: usize>(
    simd: S,
    vectors: [&[f64]; N],
    columns: [&[f64]; TILE_WIDTH],
) -> [[f64; N]; TILE_WIDTH] {
    let row_count = vectors[0].len();
    let chunk_count = row_count / 4;
    let vector_chunks: [&[[f64; 4]]; N] = from_fn(|i| &vectors[i].as_chunks().0[..chunk_count]);
    let column_chunks: [&[[f64; 4]]; TILE_WIDTH] =
        from_fn(|j| &columns[j].as_chunks().0[..chunk_count]);
    let mut sums = [[f64x4::splat(simd, 0.0); N]; TILE_WIDTH];
    for chunk in 0..chunk_count {
        for (sums, column) in sums.iter_mut().zip(column_chunks) {
            let values = f64x4::from_slice(simd, &column[chunk]);
            for (sum, vector) in sums.iter_mut().zip(vector_chunks) {
                *sum = f64x4::from_slice(simd, &vector[chunk]).mul_add(values, *sum);
            }
        }
    }
    let mut products = [[0.0; N]; TILE_WIDTH];
    for ((products, sums), column) in products.iter_mut().zip(sums).zip(columns) {
        for ((product, sum), vector) in products.iter_mut().zip(sums).zip(vectors) {
            let lanes = sum.to_array();
            *product = (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
            for row in 4 * chunk_count..row_count {
                *product += vector[row] * column[row];
            }
        }
    }
    products
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sums of small integers are exact in any order.
    fn generate_integers(len: usize, seed: usize) -> Vec<f64> {
        (0..len).map(|index| ((index * index + seed) % 17) as f64 - 8.0).collect()
    }

    fn compute_naive_dot(lhs: &[f64], rhs: &[f64]) -> f64 {
        lhs.iter().zip(rhs).map(|(lhs, rhs)| lhs * rhs).sum()
    }

    #[test]
    fn tiled_products_equal_naive_products_for_any_shape() {
        for row_count in 1..14 {
            let vectors = [1, 2, 3].map(|seed| generate_integers(row_count, seed));
            let vectors = vectors.each_ref().map(Vec::as_slice);
            for column_count in 0..10 {
                let matrix = generate_integers(row_count * column_count, 4);
                let expected = (matrix.chunks(row_count))
                    .map(|column| vectors.map(|vector| compute_naive_dot(vector, column)));
                let mut actual = Vec::new();
                compute_dot_products(vectors, &matrix, |column, products| {
                    actual.push((column, products));
                });
                assert_eq!(actual, Vec::from_iter(expected.enumerate()));
            }
        }
    }
}
