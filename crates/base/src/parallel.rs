//! Parallel maps whose results are independent of the thread count.
//!
//! Block boundaries depend on the input alone, and results are returned in input order. With the
//! `parallel` feature, jobs run on rayon's current pool; without it, on the caller's thread.

use std::ops::Range;

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// Runs `job` on each item and returns the results in order. A single item stays on this thread.
pub fn map<T: Send, R: Send>(items: Vec<T>, job: impl Fn(T) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if items.len() > 1 {
        return items.into_par_iter().map(&job).collect();
    }
    items.into_iter().map(job).collect()
}

/// Runs `job` on a thread of the pool. A thread outside the pool blocks in each [`map`] and has to
/// be woken, so this saves one wake-up for each call when `job` makes many short ones.
pub fn run_in_pool<R: Send>(job: impl FnOnce() -> R + Send) -> R {
    #[cfg(feature = "parallel")]
    return rayon::scope(|_| job());
    #[cfg(not(feature = "parallel"))]
    job()
}

/// Runs `job` on each block of `block_size` rows of `0..row_count`, and returns the results in order.
pub fn map_blocks<R: Send>(
    row_count: usize,
    block_size: usize,
    job: impl Fn(Range<usize>) -> R + Sync,
) -> Vec<R> {
    map(split_range(0..row_count, block_size).collect(), job)
}

/// Splits `rows` into consecutive ranges of `block_size` rows; the last may be shorter.
#[inline]
pub fn split_range(rows: Range<usize>, block_size: usize) -> impl Iterator<Item = Range<usize>> {
    let end = rows.end;
    let block_size = block_size.max(1);
    rows.step_by(block_size).map(move |start| start..end.min(start.saturating_add(block_size)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_cover_the_rows_in_order() {
        assert_eq!(super::map_blocks(7, 3, |rows| rows), [0..3, 3..6, 6..7]);
    }
}
