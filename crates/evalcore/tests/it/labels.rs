//! Label metrics at their edges. Expected values are from exact arithmetic.

use std::assert_matches;

use evalcore::Average::{Binary, Macro, Samples, Weighted};
use evalcore::classification::{AveragedFScore, Confusion, kappa, mcc, precision, recall};
use evalcore::multilabel::{LabelSets, Multilabel};
use evalcore::{Error, InputError, Label, Metric, Undefined};
use ndarray::array;

use crate::assert_near;

#[test]
fn the_matrix_has_a_row_for_each_true_label_in_order_of_value() {
    let counts = Confusion::new([10, -2, 9, 10], [9, -2, 9, -2]).unwrap();
    assert_eq!(counts.labels(), [-2, 9, 10]);
    assert_eq!(counts.to_matrix(), array![[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]]);
}

#[test]
fn specified_labels_order_the_matrix_and_the_ordinal_weights() {
    let truth = ["low", "high", "mid", "low", "high", "mid", "low", "mid"];
    let predicted = ["mid", "high", "mid", "low", "mid", "high", "mid", "mid"];
    let counts =
        Confusion::new(truth, predicted).unwrap().with_labels(&["low", "mid", "high"]).unwrap();
    assert_eq!(counts.to_matrix().row(0), array![1.0, 2.0, 0.0]);
    assert_near(counts.value(Metric::KappaLinear), 0.36);
}

#[test]
fn large_identifiers_stay_distinct() {
    for id in [1 << 53, u64::MAX - 1] {
        let counts = Confusion::new([id, id + 1], [id, id]).unwrap();
        assert_eq!((counts.labels().len(), counts.value(Metric::Accuracy)), (2, Ok(0.5)));
    }
}

#[test]
fn a_class_that_is_only_predicted_counts_zero_except_in_the_means_of_recall() {
    let counts = Confusion::new([0, 0, 0, 1, 1, 1, 1], [0, 0, 7, 1, 1, 1, 0]).unwrap();
    assert_near(counts.value(Metric::Recall(Macro)), 17.0 / 36.0);
    assert_near(counts.value(Metric::F1(Weighted)), 38.0 / 49.0);
    assert_near(counts.value(Metric::BalancedAccuracy), 17.0 / 24.0);
    assert_near(counts.value(Metric::GMean), 0.5f64.sqrt());
}

#[test]
fn a_ratio_over_an_empty_margin_is_undefined() {
    let truth = [1, 0, 0];
    let all_negative = [0, 0, 0];
    assert_eq!(precision(truth, all_negative, Binary), Err(Undefined::NoPredictedPositives.into()));
    assert_eq!(mcc(truth, all_negative), Err(Undefined::OnePredictedClass.into()));
    assert_eq!(
        [recall(truth, all_negative, Binary), kappa(truth, all_negative)],
        [Ok(0.0), Ok(0.0)]
    );
    assert_eq!(kappa(all_negative, all_negative), Err(Undefined::OneSharedClass.into()));
}

#[test]
fn the_positive_class_is_one_or_true_or_else_named() {
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    enum Customer {
        Stays,
        Leaves,
    }
    impl Label for Customer {}
    use Customer::{Leaves, Stays};

    assert_eq!(recall([1, -1, 1], [1, 1, -1], Binary), Ok(0.5));
    assert_eq!(recall([1, 2], [1, 2], Binary), Err(Error::PositiveClassRequired));
    let counts = Confusion::new([Stays, Leaves, Leaves], [Stays, Leaves, Stays]).unwrap();
    assert_eq!(counts.with_positive(&Leaves).value(Metric::Recall(Binary)), Ok(0.5));
}

#[test]
fn products_of_large_counts_do_not_overflow() {
    for scale in [1e3, 1e18] {
        let matrix = array![[410.0, 52.0], [61.0, 377.0]] * scale;
        let counts = Confusion::from_matrix(&[0, 1], matrix.view()).unwrap();
        assert_near(counts.value(Metric::Mcc), 0.7487261393722601);
        assert_near(counts.value(Metric::Kappa), 0.7485760056959773);
    }
}

#[test]
fn many_classes_keep_only_the_cells_that_occur() {
    let truth: Vec<u32> = (0..20_000).collect();
    let predicted: Vec<u32> = truth.iter().map(|class| class / 2 * 2).collect();
    let counts = Confusion::new(truth, predicted).unwrap();
    assert_eq!(counts.cells().len(), 20_000);
    assert_near(counts.value(Metric::F1(Macro)), 1.0 / 3.0);
}

#[test]
fn the_f_of_mean_rates_is_not_the_f_of_pooled_counts() {
    let runs = [array![[0.0, 1.0], [0.0, 1.0]], array![[0.0, 0.0], [3.0, 1.0]]];
    let runs = runs.map(|matrix| Confusion::from_matrix(&[0, 1], matrix.view()).unwrap());
    assert_near(
        AveragedFScore::of_means(&runs, Binary, 1.0).map(|averaged| averaged.f_score),
        15.0 / 22.0,
    );
    assert_near(AveragedFScore::pooled(&runs, Binary, 1.0).map(|averaged| averaged.f_score), 0.5);
}

#[test]
fn f_score_requires_rates_from_zero_to_one() {
    assert_near(
        AveragedFScore::from_rates(0.5, 1.0, 1.0).map(|averaged| averaged.f_score),
        2.0 / 3.0,
    );
    for invalid_rate in [f64::NAN, -0.5, 85.0] {
        assert_matches!(
            AveragedFScore::from_rates(invalid_rate, 0.5, 1.0),
            Err(Error::Input(InputError::Setting { .. }))
        );
        assert_matches!(
            AveragedFScore::from_rates(0.5, invalid_rate, 1.0),
            Err(Error::Input(InputError::Setting { .. }))
        );
    }
}

#[test]
fn repeated_label_counts_once_and_empty_sets_match() {
    let truth = LabelSets::new([vec!["b", "a", "a"], vec![]]);
    let counts = Multilabel::new(&truth, &LabelSets::new([vec!["a", "c"], vec![]])).unwrap();
    assert_eq!(counts.value(Metric::Accuracy), Ok(0.5));
    assert_eq!(counts.value(Metric::F1(Samples)), Ok(0.25));
    assert_near(counts.value(Metric::HammingLoss), 2.0 / 6.0);
}
