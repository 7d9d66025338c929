//! The selection and order of class labels.

use approx::assert_relative_eq;
use commands::ErrorKind;

use crate::fixtures::*;

const GRADES: &str = "y_true,y_pred low,low low,medium medium,medium high,high";

#[test]
fn ordinal_metric_requires_an_order_of_text_labels() {
    let arguments = "classification --metric kappa_linear";
    assert_error(run_score(GRADES, arguments), ErrorKind::MissingLabelOrder, &["labels"]);
    // The mean distance is 1/4, against 7/8 by chance.
    let ordered = run_score(GRADES, &format!("{arguments} --labels low,medium,high"));
    assert_relative_eq!(get_value(ordered, "kappa_linear"), 5.0 / 7.0, max_relative = 1e-12);
    let numbered = run_score("y_true,y_pred 2,2 2,9 9,9 10,10", arguments);
    assert_relative_eq!(get_value(numbered, "kappa_linear"), 5.0 / 7.0, max_relative = 1e-12);
    let validation =
        run_validate(GRADES, "--target y_true --model majority --folds 2 --metric kappa_linear");
    assert_error(validation, ErrorKind::MissingLabelOrder, &["map"]);
}

#[test]
fn misspelled_label_is_an_error_but_an_absent_class_is_not() {
    for task in ["classification", "multilabel"] {
        let score_labels = |labels: &str| {
            run_score(GRADES, &format!("{task} --metric recall_macro --labels {labels}"))
        };
        let message =
            assert_error(score_labels("low,mediun,high"), ErrorKind::UnknownName, &["labels"]);
        assert!(message.contains("did you mean \"medium\""), "{message}");
        assert_eq!(get_value(score_labels("low,medium,high,extreme"), "recall_macro"), 2.5 / 4.0);
    }
}

#[test]
fn misspelled_map_entry_is_an_error() {
    let result = run_score(GRADES, "classification --map mediun=high");
    assert_eq!(
        result.unwrap_err().kind(),
        ErrorKind::Data(outsample_data::ErrorKind::UnusedMapping)
    );
}
