//! The benchmarks that have a speed target.

mod benchmark;
mod commands;
mod learning;
mod metrics;

pub use crate::data::Data;
pub use benchmark::{Benchmark, Output};

/// Lists every benchmark.
pub fn list_benchmarks() -> Vec<Benchmark> {
    let groups =
        [metrics::list_benchmarks(), learning::list_benchmarks(), commands::list_benchmarks()];
    groups.into_iter().flatten().collect()
}
