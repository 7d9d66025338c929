//! Metric names: parsing, suggestions, and directions inferred from column names.

use std::assert_matches;

use evalcore::Direction::{self, Higher, Lower};
use evalcore::{Metric, ParseMetricError};

use crate::fixtures::list_metric_variants;

fn get_suggestion(name: &str) -> Option<String> {
    match name.parse::<Metric>() {
        Err(ParseMetricError::Unknown { suggestion, .. }) => suggestion,
        other => panic!("{name} parsed as {other:?}"),
    }
}

#[test]
fn every_metric_parses_from_its_name() {
    for metric in list_metric_variants() {
        assert_eq!(metric.to_string().parse(), Ok(metric));
    }
}

#[test]
fn aliases_and_typos_get_a_suggestion() {
    for (name, expected) in [
        ("sensitivity", "recall"),
        ("auc", "roc_auc"),
        ("neg_mean_squared_error", "mse"),
        ("macro_f1", "f1_macro"),
        ("recal_weighted", "recall_weighted"),
        ("top_k", "top_k@2"),
        ("mse_macro", "mse"),
        ("rsme", "rmse"),
        ("MAE", "mae"),
    ] {
        assert_eq!(get_suggestion(name).as_deref(), Some(expected), "{name}");
    }
}

#[test]
fn abbreviation_of_another_metric_gets_no_suggestion() {
    for name in ["map", "mase", "mrr", "ndcg", "wer"] {
        assert_eq!(get_suggestion(name), None, "{name}");
    }
}

#[test]
fn parameter_out_of_range_is_rejected() {
    for name in ["pinball@2", "fbeta@0", "fbeta@nan", "top_k@0", "top_k@1.5", "log_loss@0.5"] {
        assert_matches!(name.parse::<Metric>(), Err(ParseMetricError::Parameter(_)), "{name}");
    }
}

#[test]
fn direction_is_found_among_the_words_of_a_column_name() {
    let lower = "rmse svm_rmse testRMSE RMSETest val.loss error mean_error logLoss rand_forest_mae \
        test_mean_squared_error neg_r2 negative_likelihood_ratio \
        negative_log_likelihood lr_negative";
    let higher = "auc acc R2 r² f1_macro top5 test_neg_log_loss neg_mean_squared_error rocAUC \
        balanced_accuracy split0_test_r2 no_bias_acc";
    let unknown = "score glossary terror account rand_forest model_2 acc_minus_loss _";
    for (names, expected) in [(lower, Some(Lower)), (higher, Some(Higher)), (unknown, None)] {
        for name in names.split_whitespace() {
            assert_eq!(Direction::from_column_name(name), expected, "{name}");
        }
    }
}
