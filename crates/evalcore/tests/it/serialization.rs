//! The serialized forms of results and of the accumulator's state.

use evalcore::ranking::{Ranking, RocPoint};
use evalcore::{Accumulator, Average, Comparison, Evaluation, Level, Metric};
use ndarray::array;
use serde_json::{Value, json};

/// A classifier's state and a regressor's, as format version 1 stores them. Never regenerate it.
const STORED_STATES: &str = include_str!("../stored/accumulator-v1.jsonl");

const CLASSIFIER_METRICS: [Metric; 5] =
    [Metric::Accuracy, Metric::F1(Average::Macro), Metric::RocAuc, Metric::LogLoss, Metric::Ece];
const REGRESSOR_METRICS: [Metric; 3] = [Metric::Rmse, Metric::R2, Metric::MaxError];

/// Calls `function` with the rows and the metrics behind each stored state.
fn for_each_stored_state(mut function: impl FnMut(&str, &Evaluation<'_>, &[Metric])) {
    let probabilities =
        array![[0.75, 0.25], [0.375, 0.625], [0.125, 0.875], [0.625, 0.375], [0.875, 0.125]];
    let classifier = Evaluation::probabilities([0, 0, 1, 1, 0], &probabilities, [0, 1]).unwrap();
    let regressor =
        Evaluation::regression(&[1.0, 2.0, 4.0, 8.0, 5.0], &[1.5, 2.0, 3.0, 6.0, 5.5]).unwrap();
    let lines = Vec::from_iter(STORED_STATES.lines());
    function(
        lines[0],
        &classifier.with_weights(&[1.0, 2.0, 1.0, 0.5, 4.0]).unwrap(),
        &CLASSIFIER_METRICS,
    );
    function(lines[1], &regressor, &REGRESSOR_METRICS);
}

/// Replaces each number with 0, which leaves the structure of the format.
fn erase_numbers(value: Value) -> Value {
    match value {
        Value::Number(_) => json!(0),
        Value::Array(items) => items.into_iter().map(erase_numbers).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, value)| (key, erase_numbers(value))).collect()
        }
        other => other,
    }
}

#[test]
fn stored_state_gives_the_estimates_of_its_rows_and_has_the_current_format() {
    for_each_stored_state(|line, evaluation, metrics| {
        let mut current = Accumulator::new(metrics.iter().copied()).unwrap();
        current.update(evaluation).unwrap();
        let stored: Accumulator = serde_json::from_str(line).unwrap();
        for &metric in metrics {
            let estimates = [
                stored.estimate(metric, Level::default()),
                evaluation.estimate(metric, Level::default()),
            ];
            let [actual, expected] = estimates.map(|estimate| format!("{:.10}", estimate.unwrap()));
            assert_eq!(actual, expected, "{metric}");
        }
        assert_eq!(
            erase_numbers(serde_json::to_value(&current).unwrap()),
            erase_numbers(serde_json::from_str(line).unwrap())
        );
    });
}

#[test]
fn invalid_state_is_rejected_with_its_reason() {
    let lines = Vec::from_iter(STORED_STATES.lines());
    for (line, pointer, replacement, reason) in [
        (0, "/version", json!(2), "format version 2"),
        (0, "/metrics/2", json!("mse"), "does not match"),
        (0, "/metrics/0", json!("median_ae"), "does not support"),
        (0, "/totals/weight", json!(-1), "negative"),
        (0, "/classes/labels", json!([{"integer": 1}, {"integer": 1}]), "twice"),
        (0, "/summaries/0/1/confusion/cells/0/1/total", json!(-1), "summary of accuracy"),
        (0, "/summaries/1/1/ranking/weighted/0/score", json!("NaN"), "summary of roc_auc"),
        (0, "/summaries/1/1/ranking/weighted", json!([]), "summary of roc_auc"),
        (0, "/summaries/2/1/mean/moments/tensors/2", json!([1]), "summary of log_loss"),
        (1, "/summaries/1/1/regression/moments/coordinates/0", json!([1]), "summary of r2"),
        (1, "/summaries/1/1/regression/sums/truth", json!(null), "summary of r2"),
        (1, "/summaries/0/1", json!({"confusion": {"cells": []}}), "summary of rmse"),
    ] {
        let mut state: Value = serde_json::from_str(lines[line]).unwrap();
        *state.pointer_mut(pointer).unwrap() = replacement;
        let message = serde_json::from_value::<Accumulator>(state).unwrap_err().to_string();
        assert!(message.contains(reason), "{pointer}: {message}");
    }
}

#[test]
fn state_of_sums_and_counts_does_not_grow_with_the_rows() {
    for_each_stored_state(|_, evaluation, metrics| {
        let metrics = metrics.iter().copied().filter(|&metric| metric != Metric::RocAuc);
        let mut accumulator = Accumulator::new(metrics).unwrap();
        let mut add_batches = |batch_count| {
            (0..batch_count).for_each(|_| accumulator.update(evaluation).unwrap());
            erase_numbers(serde_json::to_value(&accumulator).unwrap())
        };
        assert_eq!(add_batches(1), add_batches(50));
    });
}

#[test]
fn results_survive_a_round_trip() {
    let [a, b] = [[1, 0, 1], [0, 0, 1]]
        .map(|predicted| Evaluation::classification([1, 0, 1], predicted).unwrap());
    let comparison = a.compare(&b, Metric::Accuracy, Level::default()).unwrap();
    let value = serde_json::to_value(comparison).unwrap();
    assert_eq!(value["test"], comparison.test.name());
    assert_eq!(serde_json::from_value::<Comparison>(value).unwrap(), comparison);

    let curve = Vec::from_iter(Ranking::new([0, 1], [0.25, 0.5]).unwrap().roc_curve().unwrap());
    let value = serde_json::to_value(&curve).unwrap();
    assert_eq!(value[0]["threshold"], "inf");
    assert_eq!(serde_json::from_value::<Vec<RocPoint>>(value).unwrap(), curve);

    assert_eq!(json!(Metric::Fbeta(Average::Macro, 2.0)), "fbeta_macro@2");
    let message = serde_json::from_str::<Level>("95").unwrap_err().to_string();
    assert!(message.contains("above 0 and below 1"), "{message}");
}
