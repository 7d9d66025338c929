//! The shapes that a classifier's output comes in.

use serde_json::json;

use crate::fixtures::{TestDirectory, assert_near};

#[test]
fn probability_columns_are_matched_by_label() {
    let directory =
        TestDirectory::with_rows("y_true,p_dog,p_ant,p_cat cat,0.2,0.3,0.5 dog,0.25,0.5,0.25");
    let metrics = directory.capture_metrics("score classification in.csv --proba p_");
    assert_near(&metrics["log_loss"]["value"], 8_f64.ln() / 2.0);
    assert_near(&metrics["accuracy"]["value"], 0.5);
}

#[test]
fn logits_are_read_from_a_column_range_or_from_lists() {
    let files = [
        ("range.csv", "y_true,0,1,2\n2,0,0,1\n"),
        ("lists.jsonl", r#"{"y_true": 2, "z": [0, 0, 1]}"#),
    ];
    let directory = TestDirectory::new(&files);
    let loss = (2.0 + 1_f64.exp()).ln() - 1.0;
    for input in ["range.csv --proba 0..2", "lists.jsonl --proba z"] {
        let arguments = format!("score classification {input} --logits --metric log_loss");
        assert_near(&directory.capture_metrics(&arguments)["log_loss"]["value"], loss);
    }
}

#[test]
fn confidence_is_not_taken_for_the_positive_class_score() {
    let directory = TestDirectory::with_rows("y_true,y_pred,sure 1,1,0.6 0,0,0.9 1,1,0.8 0,0,0.7");
    let arguments = "score classification in.csv --pred y_pred --metric roc_auc";
    directory.assert_usage_error(&format!("{arguments} --score sure"), &["--confidence"]);
    assert_near(
        &directory.capture_metrics(&format!("{arguments} --confidence sure"))["roc_auc"]["value"],
        1.0,
    );
}

#[test]
fn predictions_that_are_not_labels_of_the_truth_are_rejected() {
    TestDirectory::with_rows("y_true,y_pred 1,0.8 0,0.3")
        .assert_usage_error("score classification in.csv", &["--score"]);
    let directory = TestDirectory::with_rows("y_true,y_pred 1,LABEL_1 0,LABEL_1");
    directory.assert_usage_error("score classification in.csv", &["--map"]);
    assert_near(
        &directory.capture_metrics("score classification in.csv --map LABEL_1=1")["accuracy"]["value"],
        0.5,
    );
}

#[test]
fn positive_class_is_never_guessed() {
    let directory = TestDirectory::with_rows("y_true,y_pred 1,1 2,1 2,2");
    let arguments = "score classification in.csv --metric recall";
    directory.assert_usage_error(arguments, &["--positive", "recall_macro"]);
    assert_near(
        &directory.capture_metrics(&format!("{arguments} --positive 2"))["recall"]["value"],
        0.5,
    );
}

#[test]
fn selected_labels_order_the_report_and_drop_no_row() {
    let directory = TestDirectory::with_rows("y_true,y_pred a,a b,a c,a b,b");
    let model = &directory
        .capture_json("score classification in.csv --labels b,a --metric precision_macro")["models"]
        [0];
    assert_eq!([&model["per_class"][0]["label"], &model["per_class"][1]["label"]], ["b", "a"]);
    assert_near(&model["metrics"]["precision_macro"]["value"], (1.0 + 1.0 / 3.0) / 2.0);
}

#[test]
fn score_at_the_threshold_is_positive_and_margins_require_a_threshold() {
    let directory = TestDirectory::with_rows("y_true,y_score,margin 1,0.5,3 0,0.4,-2 0,0.7,1");
    let counts = |flags| {
        directory.capture_json(&format!("score classification in.csv {flags}"))["models"][0]["confusion"]["counts"].take()
    };
    assert_eq!(counts(""), json!([[1, 1], [0, 1]]));
    assert_eq!(counts("--score margin --threshold 3"), json!([[2, 0], [0, 1]]));
    directory.assert_usage_error(
        "score classification in.csv --score margin --metric f1",
        &["--threshold"],
    );
}

#[test]
fn fitted_threshold_is_cross_fitted() {
    // Each fold is separable, but at another threshold.
    let directory = TestDirectory::with_rows("y_true,y_score,f 0,0.1,1 1,0.2,1 0,0.8,2 1,0.9,2");
    let metrics =
        directory.capture_metrics("score classification in.csv --fold f --threshold youden");
    assert_eq!(metrics["accuracy"]["splits"], json!([0.5, 0.5]));
    let result = TestDirectory::with_scores(100)
        .capture_json("score classification in.csv --score strong --threshold f1");
    assert_eq!(result["models"][0]["threshold"]["cross_fitted"], true);
}

#[test]
fn confusion_matrix_is_sparse_above_a_thousand_labels() {
    let rows = String::from_iter((0..1001).map(|label| format!(" {label},{label}")));
    let result = TestDirectory::with_rows(&format!("y_true,y_pred{rows}"))
        .capture_json("score classification in.csv");
    let confusion = &result["models"][0]["confusion"];
    assert!(confusion.get("counts").is_none());
    assert_eq!(confusion["cells"][1000], json!([1000, 1000, 1]));
}

#[test]
fn fitted_threshold_treats_counts_as_copies() {
    let cells = [(1, 0.9, 40), (1, 0.6, 30), (1, 0.2, 10), (0, 0.9, 5), (0, 0.6, 20), (0, 0.2, 90)];
    let counted = String::from_iter(cells.map(|(class, score, n)| format!(" {class},{score},{n}")));
    let arguments = "score classification in.csv --threshold youden --count n --metric recall";
    assert_near(
        &TestDirectory::with_rows(&format!("y_true,y_score,n{counted}")).capture_metrics(arguments)
            ["recall"]["value"],
        0.875,
    );
}

#[test]
fn score_that_rounds_to_the_threshold_in_its_own_precision_is_positive() {
    let recall = |rows, flags| {
        TestDirectory::with_rows(rows)
            .capture_metrics(&format!("score classification in.csv {flags}"))["recall"]["value"]
            .take()
    };
    assert_eq!(
        recall("y_true,y_score 1,0.699999988079071 1,0.6999999 0,0.1", "--threshold 0.7"),
        0.5
    );
    assert_eq!(recall("y_true,y_pred,c 1,0,0.9 0,0,0.99", "--confidence c --threshold 0.1"), 1.0);
}

#[test]
fn row_of_weight_zero_adds_no_label_and_is_not_validated() {
    let directory = TestDirectory::with_rows("y_true,p0,p1,w 1,0,1,1 0,1,0,1 1,1,0,1 2,0,0,0");
    assert_near(
        &directory.capture_metrics("score classification in.csv --proba p --weight w")["recall"]["value"],
        0.5,
    );
}

#[test]
fn large_logits_keep_their_order() {
    let directory = TestDirectory::with_rows("y_true,l0,l1,l2 0,60,0,0 1,50,0,0 2,40,0,0");
    let metrics = directory
        .capture_metrics("score classification in.csv --proba l --logits --metric roc_auc_ovr");
    assert_near(&metrics["roc_auc_ovr"]["value"], 2.5 / 3.0);
}

#[test]
fn label_absent_from_the_truth_and_unused_flag_are_reported() {
    let directory = TestDirectory::with_rows("y_true,y_pred cat,cat dog,dgo");
    assert!(directory.capture_text("score classification in.csv").contains("predicts \"dgo\""));
    directory.assert_usage_error("score classification in.csv --threshold 0.3", &["--score"]);
}
