//! Metrics and their bootstrap, on arrays.

use anyhow::Result;
use outsample::evalcore::clustering::{adjusted_mutual_info, adjusted_rand, silhouette};
use outsample::evalcore::regression::ErrorSums;
use outsample::{
    Average, Confusion, Evaluation, Metric, Resampling, average_precision, mse, roc_auc,
};

use super::benchmark::{Benchmark, DEFAULTS, Output, collect_output};
use crate::data::Data;

const MSE: Benchmark =
    Benchmark { call: |data| collect_output([mse(&data.truth, &data.predicted)?]), ..DEFAULTS };

const AUC: Benchmark = Benchmark {
    generate_data: Data::generate_scores,
    call: |data| collect_output([roc_auc(&data.labels, &data.predicted)?]),
    ..DEFAULTS
};

/// Each library draws different resamples, so the interval bounds agree only to about a third of
/// their distance from the estimate.
const BOOTSTRAP: Benchmark = Benchmark { row_count: 100_000, tolerance: 1e-3, ..DEFAULTS };

pub(super) fn list_benchmarks() -> Vec<Benchmark> {
    vec![
        Benchmark { name: "mse-100", title: "MSE, 100 rows", row_count: 100, ..MSE },
        Benchmark { name: "mse-10k", title: "MSE, 10k", row_count: 10_000, ..MSE },
        Benchmark { name: "mse-large", title: "MSE, 10M", is_memory_bound: true, ..MSE },
        Benchmark {
            name: "errors",
            title: "MSE, RMSE, MAE, R² and MAPE, 10M",
            target_speedup: 4.0,
            is_memory_bound: true,
            call: compute_regression_metrics,
            ..DEFAULTS
        },
        Benchmark {
            name: "confusion",
            title: "precision, recall and F1 of 10 classes, 10M",
            target_speedup: 3.0,
            is_memory_bound: true,
            generate_data: |row_count| Data::generate_labels(row_count, 10),
            call: compute_macro_averages,
            ..DEFAULTS
        },
        Benchmark {
            name: "auc-10k",
            title: "ROC-AUC, 10k",
            target_speedup: 3.0,
            row_count: 10_000,
            ..AUC
        },
        Benchmark {
            name: "auc-distinct",
            title: "ROC-AUC, 10M distinct scores",
            target_speedup: 10.0,
            ..AUC
        },
        Benchmark {
            name: "auc-tied",
            title: "ROC-AUC, 10M scores of three decimals",
            target_speedup: 4.0,
            is_memory_bound: true,
            generate_data: |row_count| {
                Data::generate_scores(row_count)
                    .map_scores(|score| (1000.0 * score).round() / 1000.0)
            },
            ..AUC
        },
        Benchmark {
            name: "average-precision",
            title: "10M distinct scores",
            target_speedup: 8.0,
            call: |data| collect_output([average_precision(&data.labels, &data.predicted)?]),
            ..AUC
        },
        Benchmark {
            name: "bootstrap-auc",
            title: "1,000 resamples of 100k",
            target_speedup: 25.0,
            generate_data: Data::generate_scores,
            call: |data| {
                compute_bootstrap_interval(
                    &Evaluation::scores(&data.labels, &data.predicted)?,
                    Metric::RocAuc,
                )
            },
            ..BOOTSTRAP
        },
        Benchmark {
            name: "bootstrap-f1",
            title: "1,000 resamples of 100k",
            target_speedup: 1000.0,
            generate_data: |row_count| Data::generate_labels(row_count, 2),
            call: |data| {
                let evaluation = Evaluation::classification(&data.labels, &data.predicted_labels)?;
                compute_bootstrap_interval(&evaluation, Metric::F1(Average::Binary))
            },
            ..BOOTSTRAP
        },
        Benchmark {
            name: "bootstrap-mse",
            title: "1,000 resamples of 100k",
            call: |data| {
                compute_bootstrap_interval(
                    &Evaluation::regression(&data.truth, &data.predicted)?,
                    Metric::Mse,
                )
            },
            tolerance: 4e-3,
            ..BOOTSTRAP
        },
        Benchmark {
            name: "adjusted-rand",
            title: "10 × 10 clusters, 1M",
            target_speedup: 5.0,
            row_count: 1_000_000,
            generate_data: |row_count| Data::generate_labels(row_count, 10),
            call: |data| collect_output([adjusted_rand(&data.labels, &data.predicted_labels)?]),
            ..DEFAULTS
        },
        Benchmark {
            name: "adjusted-mutual-info",
            title: "100 × 100 clusters, 1M",
            target_speedup: 100.0,
            row_count: 1_000_000,
            generate_data: |row_count| Data::generate_labels(row_count, 100),
            call: |data| {
                collect_output([adjusted_mutual_info(&data.labels, &data.predicted_labels)?])
            },
            ..DEFAULTS
        },
        Benchmark {
            name: "silhouette",
            title: "10 clusters, 20k × 32",
            target_speedup: 6.0,
            row_count: 20_000,
            generate_data: |row_count| Data::generate_blobs(row_count, 32, 10),
            call: |data| collect_output([silhouette(&data.matrix, &data.labels)?]),
            ..DEFAULTS
        },
    ]
}

fn compute_regression_metrics(data: &Data) -> Result<Output> {
    let metrics = [Metric::Mse, Metric::Rmse, Metric::Mae, Metric::R2, Metric::Mape];
    let mut sums = ErrorSums::new(metrics)?;
    sums.add(&data.truth, &data.predicted)?;
    metrics.into_iter().map(|metric| Ok(sums.value(metric)?)).collect()
}

fn compute_macro_averages(data: &Data) -> Result<Output> {
    let counts = Confusion::new(&data.labels, &data.predicted_labels)?;
    let metrics = [Metric::Precision, Metric::Recall, Metric::F1];
    metrics.into_iter().map(|metric| Ok(counts.value(metric(Average::Macro))?)).collect()
}

/// Computes the percentile interval, which every peer supports.
fn compute_bootstrap_interval(evaluation: &Evaluation<'_>, metric: Metric) -> Result<Output> {
    let interval = Resampling::new()
        .resamples(1000)
        .percentile()
        .interval(evaluation, metric)?
        .estimate
        .interval?;
    collect_output([interval.low, interval.high])
}
