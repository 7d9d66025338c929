//! Runs the benchmarks that have a speed target under criterion.

use std::cell::LazyCell;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_secs(1))
        .configure_from_args();
    let mut group = criterion.benchmark_group("targets");
    group.sampling_mode(SamplingMode::Flat);
    for benchmark in benches::targets::list_benchmarks() {
        // The data is generated lazily, so a benchmark that is filtered out costs nothing.
        let prepared =
            LazyCell::new(|| benchmark.prepare_data().expect("cannot generate the data"));
        group.bench_function(benchmark.name, |bencher| {
            let (_directory, data) = &*prepared;
            bencher.iter(|| benchmark.run(data).expect("the benchmark failed"));
        });
    }
    group.finish();
    criterion.final_summary();
}
