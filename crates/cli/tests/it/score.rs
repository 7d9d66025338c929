//! What `score` does for every task.

use serde_json::json;

use crate::fixtures::{TestDirectory, assert_near};

#[test]
fn undefined_metric_has_a_cause_and_does_not_affect_the_others() {
    let metrics = TestDirectory::with_rows("y_true,y_pred 0,1 2,4")
        .capture_metrics("score regression in.csv --metric mape,mae");
    assert!(metrics["mape"]["value"].is_null() && metrics["mape"]["undefined"].is_string());
    assert_near(&metrics["mae"]["value"], 1.5);
}

#[test]
fn default_metrics_include_the_constant_baseline() {
    let directory = TestDirectory::with_rows(&format!("y_true,y_pred 1,0{}", " 0,0".repeat(49)));
    let accuracy = &directory.capture_metrics("score classification in.csv")["accuracy"];
    assert_near(&accuracy["value"], 0.98);
    assert_near(&accuracy["trivial"], 0.98);
    assert!(
        directory
            .capture_text("score classification in.csv")
            .contains("is not significantly better than")
    );
    let metrics = TestDirectory::with_rows("y_true,y_pred,w 0,1,3 4,4,1")
        .capture_metrics("score regression in.csv --weight w");
    assert_near(&metrics["mse"]["trivial"], 3.0);
}

#[test]
fn counts_give_the_values_and_intervals_of_repeated_rows() {
    let counted = TestDirectory::with_rows("y_true,y_pred,n 1,1,30 1,0,5 0,1,7 0,0,18")
        .capture_json("score classification in.csv --count n");
    let rows = [(" 1,1", 30), (" 1,0", 5), (" 0,1", 7), (" 0,0", 18)].map(|(row, n)| row.repeat(n));
    let listed = TestDirectory::with_rows(&format!("y_true,y_pred{}", rows.concat()))
        .capture_metrics("score classification in.csv");
    assert_eq!(counted["rows"], 60);
    for (name, metric) in listed.as_object().unwrap() {
        for key in ["value", "low", "high"] {
            assert_near(&counted["models"][0]["metrics"][name][key], metric[key].as_f64().unwrap());
        }
    }
}

#[test]
fn slices_are_ordered_by_value_and_average_over_their_own_labels() {
    let result = TestDirectory::with_rows("y_true,y_pred,age a,a,10 b,b,10 c,a,2 c,c,2")
        .capture_json("score classification in.csv --by age --metric recall_macro");
    let slices = &result["slices"];
    assert_eq!([&slices[0]["name"], &slices[1]["name"]], ["2", "10"]);
    assert_near(&slices[0]["models"][0]["metrics"]["recall_macro"]["value"], 0.25);
    assert_near(&slices[1]["models"][0]["metrics"]["recall_macro"]["value"], 1.0);
}

#[test]
fn folds_give_their_mean_and_the_pooled_value() {
    let mae = &TestDirectory::with_rows("y_true,y_pred,f 0,1,1 0,2,2 0,4,2")
        .capture_metrics("score regression in.csv --fold f")["mae"];
    assert_eq!(mae["splits"], json!([1.0, 3.0]));
    assert_near(&mae["value"], 2.0);
    assert_near(&mae["pooled"], 7.0 / 3.0);
}

#[test]
fn files_are_joined_on_their_ids() {
    let files = [
        ("key.csv", "id,y\na,1\nb,5\n"),
        ("mine.csv", "id,y\nb,7\na,1\n"),
        ("short.csv", "id,y\nb,7\n"),
    ];
    let directory = TestDirectory::new(&files);
    let flags = "--truth-file key.csv --id id --truth y";
    let model = &directory.capture_json(&format!("score regression mine.csv {flags}"))["models"][0];
    assert_eq!(model["name"], "mine");
    assert_near(&model["metrics"]["mae"]["value"], 1.0);
    directory.assert_usage_error(
        &format!("score regression short.csv {flags}"),
        &["short.csv", "\"a\""],
    );
}

#[test]
fn tags_are_sets() {
    let metrics = TestDirectory::with_rows("y_true,y_pred a|b,b|a c,a|c")
        .capture_metrics("score multilabel in.csv --tag-separator |");
    assert_near(&metrics["accuracy"]["value"], 0.5);
    assert_near(&metrics["hamming_loss"]["value"], 1.0 / 6.0);
}

#[test]
fn internal_clustering_metrics_require_no_truth() {
    let metrics = TestDirectory::with_rows("y_pred,x 0,0 0,2 1,10 1,12")
        .capture_metrics("score clustering in.csv --features x");
    assert_near(&metrics["silhouette"]["value"], (9.0 / 11.0 + 7.0 / 9.0) / 2.0);
    assert!(metrics.get("adjusted_rand").is_none());
}

#[test]
fn bootstrap_gives_an_interval_to_a_metric_without_a_default_one() {
    let directory = TestDirectory::with_scores(200);
    let arguments = "score classification in.csv --score strong --score weak --metric ks";
    assert!(directory.capture_metrics(arguments)["ks"]["no_interval"].is_string());
    let result = directory.capture_json(&format!("{arguments} --bootstrap 199"));
    let ks = &result["models"][0]["metrics"]["ks"];
    let pair = &result["comparisons"][0];
    assert!(
        ks["low"].as_f64() < ks["value"].as_f64() && ks["value"].as_f64() < ks["high"].as_f64()
    );
    assert_eq!((&ks["method"], &pair["test"]), (&json!("bca"), &json!("permutation")));
    assert!(pair["low"].as_f64().unwrap() > 0.0 && pair["p_value"].as_f64().unwrap() < 0.05);
    assert_ne!(
        directory.capture_metrics(&format!("{arguments} --bootstrap 199 --seed 1"))["ks"]["low"],
        ks["low"]
    );
}

#[test]
fn error_locates_the_invalid_cell_or_name() {
    let directory = TestDirectory::with_rows("y_true,y_pred 1,2  3,n/a");
    directory.assert_usage_error(
        "score regression in.csv",
        &["in.csv, line 4", "y_pred", "n/a", "--drop-missing"],
    );
    directory
        .assert_usage_error("score regression in.csv --pred y_prd", &["did you mean \"y_pred\""]);
    directory.assert_usage_error("score regression in.csv --metric mean_squared_error", &["mse"]);
    directory.assert_usage_error("score regression in.csv --logits", &["--logits", "regression"]);
    assert_eq!(directory.capture_json("score regression in.csv --drop-missing")["dropped"], 1);
}
