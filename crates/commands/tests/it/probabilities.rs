//! Columns of probabilities: which they are, and whether their values can be probabilities.

use approx::assert_relative_eq;
use commands::ErrorKind;

use crate::fixtures::*;

#[test]
fn probability_columns_are_found_under_every_naming() {
    let cases = [
        ("y_true,p_cat,p_cow cat,0.5,0.5 cow,0.75,0.25", "p_"),
        ("y_true,p_cat,p_cow cat,0.5,0.5 cow,0.75,0.25", "p_cow,p_cat"),
        ("y_true,cat,cow cat,0.5,0.5 cow,0.75,0.25", "cat,cow"),
        ("y_true,Class_1,Class_2 Class_1,0.5,0.5 Class_2,0.75,0.25", "Class_"),
        ("rowId,y_true,cat,cow,fold 7,cat,0.5,0.5,1 8,cow,0.75,0.25,2", "''"),
        ("y_true,class_id,class_a,class_b a,4,0.5,0.5 b,5,0.75,0.25", "class_"),
        // Indonesian, not an identifier.
        ("y_true,p_en,p_id en,0.5,0.5 id,0.75,0.25", "p_"),
    ];
    for (rows, spec) in cases {
        let result = run_score(rows, &format!("classification --metric log_loss --proba {spec}"));
        assert_relative_eq!(get_value(result, "log_loss"), 8_f64.ln() / 2.0, max_relative = 1e-12);
    }
}

#[test]
fn out_of_range_score_gives_its_value_and_the_likely_cause() {
    let rounded = "y_true,y_score 1,1.0000001 0,0.2";
    let percentages = "y_true,y_score 1,87.5 0,20";
    let logits = "y_true,y_score 1,2.5 0,-1";
    for (rows, expected) in
        [(rounded, ["1.0000001", "rounding"]), (percentages, ["87.5", "percentages"])]
    {
        for (arguments, options) in [("", &["metric", "threshold"][..]), ("--metric log_loss", &[])]
        {
            let result = run_score(rows, &format!("classification {arguments}"));
            let message = assert_error(result, ErrorKind::InvalidProbability, options);
            assert!(expected.iter().all(|word| message.contains(word)), "{message}");
        }
        assert_eq!(get_value(run_score(rows, "classification --metric roc_auc"), "roc_auc"), 1.0);
    }
    assert_error(
        run_score(logits, "classification --metric log_loss"),
        ErrorKind::InvalidProbability,
        &["logits"],
    );
    let notes = run_score(logits, "classification").unwrap().notes;
    assert!(notes[0].0.to_string().contains("no log_loss"), "{notes:?}");
}

#[test]
fn logits_are_suggested_only_for_class_scores_that_look_like_logits() {
    let cases = [
        ("70,30", "percentages", &[][..]),
        ("1.0005,-0.0005", "rounding", &[]),
        ("0.5,0.2", "sum to 1", &[]),
        ("1.5,-2", "logits", &["logits"]),
    ];
    for (values, cause, options) in cases {
        let result = run_score(&format!("y_true,p0,p1 0,{values}"), "classification --proba p");
        assert!(
            assert_error(result, ErrorKind::InvalidProbability, options).contains(cause),
            "{values}"
        );
    }
}

#[test]
fn labels_that_mostly_contradict_the_probabilities_are_an_error() {
    let arguments = "classification --pred y_pred --proba p --metric accuracy";
    let permuted = "y_true,y_pred,p0,p1,p2 0,0,0.1,0.8,0.1 1,1,0.1,0.1,0.8 2,2,0.8,0.1,0.1";
    assert_error(
        run_score(permuted, arguments),
        ErrorKind::LabelMismatch,
        &["proba", "labels", "pred"],
    );
    let swapped = "y_true,y_pred,p0,p1 0,0,0.1,0.9 1,1,0.8,0.2";
    assert_error(
        run_score(swapped, arguments),
        ErrorKind::LabelMismatch,
        &["proba", "labels", "pred"],
    );
    let low_threshold = "y_true,y_pred,p0,p1 0,0,0.95,0.05 1,1,0.8,0.2 0,1,0.7,0.3 1,1,0.6,0.4";
    assert_eq!(get_value(run_score(low_threshold, arguments), "accuracy"), 0.75);
}
