//! Block sizes and SIMD sums, which all kernels share.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

/// The number of rows whose columns fit in the L1 cache together, so that further passes over them
/// are cheap.
pub(crate) const ROWS_PER_BLOCK: usize = 1024;
/// The minimum number of rows that justifies a parallel task.
pub(crate) const ROWS_PER_TASK: usize = 64 * ROWS_PER_BLOCK;

/// Computes the sum of `term` over the rows of `columns`, which have equal lengths.
///
/// Row `i` goes to lane `i % 16` on every instruction set, so all of them give the same bits.
#[inline]
pub(crate) fn sum_simd<const N: usize>(
    columns: [&[f64]; N],
    term: impl Fn([f64; N]) -> f64,
) -> f64 {
    #[inline(always)]
    fn sum_lanes<S: Simd, const N: usize>(
        simd: S,
        columns: [&[f64]; N],
        term: impl Fn([f64; N]) -> f64,
    ) -> f64 {
        use std::array::from_fn;
        let row_count = columns[0].len();
        // An explicit loop, because `from_fn` may not be inlined, which would hide the lengths from
        // the optimizer.
        let mut chunks: [&[[f64; 16]]; N] = [&[]; N];
        for (chunks, column) in chunks.iter_mut().zip(columns) {
            *chunks = &column.as_chunks().0[..row_count / 16];
        }
        let mut lanes = [f64x8::splat(simd, 0.0); 2];
        #[expect(clippy::needless_range_loop, reason = "one index addresses all the columns")]
        for chunk in 0..row_count / 16 {
            let mut terms = [0.0; 16];
            for (lane, output) in terms.iter_mut().enumerate() {
                *output = term(from_fn(|column| chunks[column][chunk][lane]));
            }
            lanes[0] += f64x8::from_slice(simd, &terms[..8]);
            lanes[1] += f64x8::from_slice(simd, &terms[8..]);
        }
        let lane_sums = (lanes[0] + lanes[1]).to_array();
        let sum = ((lane_sums[0] + lane_sums[4]) + (lane_sums[2] + lane_sums[6]))
            + ((lane_sums[1] + lane_sums[5]) + (lane_sums[3] + lane_sums[7]));
        (row_count / 16 * 16..row_count)
            .fold(sum, |sum, row| sum + term(from_fn(|column| columns[column][row])))
    }
    dispatch!(Level::new(), simd => sum_lanes(simd, columns, term))
}

/// Calls `update` with each item and its `address`, computing four addresses at a time.
///
/// A load may stall until the processor knows the addresses of all earlier stores. One item at a
/// time, each address would depend on the previous one.
#[inline(always)]
pub(crate) fn for_each_batched<T, A: Copy>(
    items: &[T],
    address: impl Fn(&T) -> A,
    mut update: impl FnMut(&T, A),
) {
    let (batches, remainder) = items.as_chunks::<4>();
    for batch in batches {
        let addresses = batch.each_ref().map(&address);
        batch.iter().zip(addresses).for_each(|(item, address)| update(item, address));
    }
    remainder.iter().for_each(|item| update(item, address(item)));
}

/// Returns the power of two that scales `magnitude` to between 0.5 and 1. Scaling by it is exact,
/// and keeps products in range.
pub(crate) fn power_of_two_scale(magnitude: f64) -> f64 {
    const EXPONENT: u64 = f64::INFINITY.to_bits();
    0.5 / f64::from_bits(magnitude.max(f64::MIN_POSITIVE).to_bits() & EXPONENT)
}
