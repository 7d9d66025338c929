//! Probability metrics at their edges. Expected values are from exact arithmetic.

use std::assert_matches;

use evalcore::probability::{Forecasts, brier, ece, log_loss, sigmoid, top_k};
use evalcore::{Error, InputError, Metric, Undefined};
use ndarray::array;

use crate::assert_near;

#[test]
fn tie_at_rank_k_counts_fractionally() {
    let uniform = array![[0.25; 4], [0.25; 4]];
    assert_eq!(top_k([0, 3], &uniform, [0, 1, 2, 3], 2), Ok(0.5));
    let pairs = array![[0.4, 0.4, 0.1, 0.1], [0.4, 0.4, 0.1, 0.1]];
    assert_eq!(
        [1, 2, 3].map(|k| top_k([0, 3], &pairs, [0, 1, 2, 3], k).unwrap()),
        [0.25, 0.5, 0.75]
    );
}

#[test]
fn columns_are_matched_by_class_even_if_one_has_no_row() {
    let probabilities = array![[0.5f32, 0.25, 0.25], [0.125, 0.125, 0.75]];
    let forecasts =
        Forecasts::per_class(["pear", "fig"], &probabilities, ["pear", "fig", "lime"]).unwrap();
    assert_near(forecasts.value(Metric::LogLoss), 4f64.ln());
    assert_eq!(forecasts.roc_auc_per_class(), Ok(vec![Some(1.0), Some(0.0), None]));
    let create = |classes: &[&str]| Forecasts::per_class(["plum", "fig"], &probabilities, classes);
    assert_matches!(create(&["pear", "fig", "lime"]), Err(Error::UnknownTrueLabel { .. }));
    assert_matches!(create(&["plum", "fig", "fig"]), Err(Error::DuplicateLabel { .. }));
    assert_matches!(create(&["plum", "fig"]), Err(Error::ClassCountMismatch { .. }));
}

#[test]
fn log_loss_is_clipped_only_on_request() {
    assert_near(log_loss([1], [1e-40]), 40.0 * 10f64.ln());
    assert_near(log_loss([0], [1e-40]), 1e-40);
    assert_eq!(log_loss([1, 0], [0.0, 0.5]), Err(Undefined::ZeroProbability.into()));
    assert_eq!(log_loss([0], [1.0]), Err(Undefined::ZeroProbability.into()));
    let clipped = Forecasts::new(&[1], &[0.0]).unwrap().value(Metric::ClippedLogLoss(1e-15));
    assert_near(clipped, 15.0 * 10f64.ln());
}

#[test]
fn logits_stay_precise_where_probabilities_saturate() {
    let binary = Forecasts::new(&[1, 1, 0], &[-800.0, 50.0, f64::NEG_INFINITY]).unwrap().logits();
    assert_eq!(binary.per_row(Metric::LogLoss), Ok(vec![800.0, (-50f64).exp(), 0.0]));
    let logits = array![[1000.0, 1000.0, f64::NEG_INFINITY]];
    let per_class = Forecasts::per_class([0], &logits, [0, 1, 2]).unwrap().logits();
    assert_near(per_class.value(Metric::LogLoss), 2f64.ln());
    assert_near(per_class.value(Metric::Brier), 0.5);
    assert_eq!([-800.0, 0.0, 800.0].map(sigmoid), [0.0, 0.5, 1.0]);
}

#[test]
fn invalid_probability_is_reported_with_its_row() {
    let message = brier([0, 1], [0.5, 1.5]).unwrap_err().to_string();
    assert_eq!(message, "`probabilities` contains 1.5 at row 1: it must be from 0 to 1");
    let rows = array![[0.33, 0.33, 0.33], [0.5, 0.3, 0.1]];
    let error = Forecasts::per_class([0, 1], &rows, [0, 1, 2]).unwrap().calibration().unwrap_err();
    assert!(error.to_string().contains("at row 1: it must be a row that sums to 1"), "{error}");
}

#[test]
fn a_probability_on_an_edge_belongs_to_the_bin_below() {
    for tenths in 1..10 {
        let edge = f64::from(tenths) / 10.0;
        assert_near(ece([1, 0], [edge, edge - 0.04]), (1.04 - 2.0 * edge).abs() / 2.0);
    }
}

#[test]
fn calibration_bins_have_equal_weight_and_split_no_tie() {
    let table = |probabilities: &[f64; 6]| {
        let table =
            Forecasts::new(&[0, 0, 0, 1, 1, 1], probabilities).unwrap().calibration_table(3);
        Vec::from_iter(table.unwrap().iter().map(|bin| (bin.low, bin.weight, bin.observed)))
    };
    let expected = [(0.1, 2.0, 0.0), (0.3, 2.0, 0.5), (0.8, 2.0, 1.0)];
    assert_eq!(table(&[0.1, 0.2, 0.3, 0.4, 0.8, 0.9]), expected);
    assert_eq!(table(&[0.1, 0.1, 0.1, 0.1, 0.8, 0.9]), [(0.1, 4.0, 0.25), (0.8, 2.0, 1.0)]);
}

#[test]
fn metric_of_other_inputs_is_rejected() {
    let forecasts = Forecasts::new(&[0, 1], &[0.25, 0.75]).unwrap();
    assert_near(forecasts.value(Metric::Ece), 0.25);
    assert_matches!(forecasts.value(Metric::Mse), Err(Error::UnsupportedMetric { .. }));
    assert_matches!(forecasts.mean(Metric::Ece), Err(Error::UnsupportedMetric { .. }));
    assert_matches!(
        forecasts.value(Metric::TopK(0)),
        Err(Error::Input(InputError::Setting { .. }))
    );
}
