//! End-to-end runs of the binary, from a file to the result. The peers compute no intervals.

use anyhow::{Context, Result};
use serde_json::Value;

use super::benchmark::{Benchmark, DEFAULTS, Output};
use crate::command::run_outsample;
use crate::data::Data;

const CLASSIFICATION_METRICS: &str = "accuracy,precision,recall,f1,roc_auc,average_precision";

const CLASSIFICATION: Benchmark = Benchmark {
    generate_data: |row_count| Data::generate_scores(row_count).with_predicted_labels(),
    file_name: Some("table.csv"),
    call: |data| run_score_command(data, "classification table.csv", CLASSIFICATION_METRICS),
    ..DEFAULTS
};

pub(super) fn list_benchmarks() -> Vec<Benchmark> {
    vec![
        Benchmark {
            name: "file-small",
            title: "report, AUC and average precision from a 100-row CSV",
            target_speedup: 100.0,
            row_count: 100,
            ..CLASSIFICATION
        },
        Benchmark {
            name: "file-csv",
            title: "the same from 10M rows",
            target_speedup: 6.0,
            max_bytes: Some(300e6),
            ..CLASSIFICATION
        },
        Benchmark {
            name: "file-parquet",
            title: "the same from Parquet",
            target_speedup: 7.0,
            file_name: Some("table.parquet"),
            call: |data| {
                run_score_command(data, "classification table.parquet", CLASSIFICATION_METRICS)
            },
            ..CLASSIFICATION
        },
        Benchmark {
            name: "file-errors",
            title: "MSE, MAE, R² and MAPE from a CSV of 10M rows",
            max_bytes: Some(250e6),
            file_name: Some("table.csv"),
            call: |data| run_score_command(data, "regression table.csv", "mse,mae,r2,mape"),
            ..DEFAULTS
        },
    ]
}

fn run_score_command(data: &Data, input: &str, metrics: &str) -> Result<Output> {
    let output =
        run_outsample(&data.directory, &format!("score {input} --metric {metrics} --format json"))?;
    let output: Value = serde_json::from_slice(&output)?;
    let get_value = |name| output["models"][0]["metrics"][name]["value"].as_f64();
    metrics
        .split(',')
        .map(|name| get_value(name).with_context(|| format!("the output has no value for {name}")))
        .collect()
}
