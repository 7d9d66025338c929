use std::fmt::Debug;

use ndarray::Array2;
use splits::{Split, Stream};

/// Draws a matrix of independent values, uniform from 0 to 1.
pub(crate) fn draw_uniform(row_count: usize, column_count: usize, seed: u64) -> Array2<f64> {
    let mut stream = Stream::new(seed, "tests", 0);
    Array2::from_shape_simple_fn((row_count, column_count), || stream.uniform())
}

/// Draws a column of independent values, uniform from 0 to 1.
pub(crate) fn draw_column(row_count: usize, seed: u64) -> Vec<f64> {
    draw_uniform(row_count, 1, seed).into_iter().collect()
}

/// Returns the elements of `values` at the test rows of `split`.
pub(crate) fn gather_test_rows<V: Copy>(values: &[V], split: &Split) -> Vec<V> {
    split.test().iter().map(|&row| values[row]).collect()
}

/// Asserts that `compute` returns the same on one thread and on five.
pub(crate) fn assert_independent_of_thread_count<R: PartialEq + Debug + Send>(
    compute: impl Fn() -> R + Sync,
) {
    let run_on_pool = |thread_count| {
        rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap().install(&compute)
    };
    assert_eq!(run_on_pool(1), run_on_pool(5));
}
