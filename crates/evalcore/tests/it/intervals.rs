//! Default intervals and paired comparisons.

use std::assert_matches;

use approx::assert_relative_eq;
use evalcore::interval::{corrected_t_interval, hoeffding_margin, hoeffding_rows};
use evalcore::multilabel::LabelSets;
use evalcore::{Error, Evaluation, Level, Metric, PairedTest, Undefined};

use crate::fixtures::{Columns, Row, generate_noise, load_cases};

/// A frequency count so large that small-sample corrections are negligible.
const COUNT_PER_ROW: f64 = 1e6;
const Z: f64 = 1.959963984540054;

/// Computes the standard error of `value` from its numerical derivative with respect to each
/// weight.
fn differentiate_standard_error(weights: &[f64], value: impl Fn(&[f64]) -> f64) -> f64 {
    const STEP: f64 = 1e-6;
    let base_value = value(weights);
    let squares = (0..weights.len()).map(|row| {
        let mut perturbed = weights.to_vec();
        perturbed[row] *= 1.0 + STEP;
        ((value(&perturbed) - base_value) / STEP).powi(2)
    });
    (squares.sum::<f64>() / COUNT_PER_ROW).sqrt()
}

#[test]
fn large_sample_width_matches_numerical_derivatives() {
    let rows = &load_cases().swap_remove(5).rows[..24];
    let other_rows = rows.iter().zip(rows.iter().rev()).map(|(row, other)| Row {
        value: row.value,
        label: row.label,
        label_sets: row.label_sets.clone(),
        ..other.clone()
    });
    let a = Columns::new(rows);
    let b = Columns::new(&other_rows.collect::<Vec<_>>());
    let counts = vec![COUNT_PER_ROW; rows.len()];
    let ones = vec![1.0; rows.len()];
    let mut mismatches = Vec::new();
    for ((kind, metric), weighted) in
        a.list_metrics().into_iter().flat_map(|pair| [(pair, false), (pair, true)])
    {
        // A median is a step function of the weights.
        if metric == Metric::MedianAe {
            continue;
        }
        let weights = if weighted { &a.weights } else { &ones };
        let [lhs, rhs] = [&a, &b].map(|columns| {
            let counted = columns.unweighted(kind).with_counts(&counts).unwrap();
            if weighted { counted.with_weights(weights).unwrap() } else { counted }
        });
        let Ok(Ok(single)) =
            lhs.estimate(metric, Level::default()).map(|estimate| estimate.interval)
        else {
            continue;
        };
        let Ok(paired) = lhs.compare(&rhs, metric, Level::default()).unwrap().difference.interval
        else {
            continue;
        };
        let [lhs, rhs] = [a.unweighted(kind), b.unweighted(kind)];
        let value = |evaluation: &Evaluation<'_>, weights: &[f64]| {
            evaluation
                .select(&Vec::from_iter(0..rows.len()))
                .unwrap()
                .with_weights(weights)
                .unwrap()
                .value(metric)
                .unwrap()
        };
        let errors = [
            differentiate_standard_error(weights, |weights| value(&lhs, weights)),
            differentiate_standard_error(weights, |weights| {
                value(&lhs, weights) - value(&rhs, weights)
            }),
        ];
        for (interval, error) in [single, paired].into_iter().zip(errors) {
            let ratio = (interval.high - interval.low) / (2.0 * Z * error);
            // The effective size of a weighted proportion is capped at Kish's.
            let max_ratio = if weighted && interval.method == evalcore::IntervalMethod::Wilson {
                1.5
            } else {
                1.01
            };
            if !(0.99..max_ratio).contains(&ratio) && error > 1e-9 {
                mismatches
                    .push(format!("{kind:?} {metric} {:?} {weighted}: {ratio}", interval.method));
            }
        }
    }
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

#[test]
fn only_the_listed_metrics_lack_a_default_interval() {
    let columns = Columns::new(&load_cases().swap_remove(3).rows);
    for (kind, metric) in columns.list_metrics() {
        let has_no_interval = kind == crate::fixtures::Kind::Clusters
            || matches!(metric, Metric::MaxError | Metric::Ks);
        let interval =
            columns.unweighted(kind).estimate(metric, Level::default()).unwrap().interval;
        assert_eq!(
            interval.err(),
            has_no_interval.then_some(Undefined::NoDefaultInterval),
            "{metric}"
        );
    }
}

#[test]
fn a_model_does_not_differ_from_itself() {
    let columns = Columns::new(&load_cases().swap_remove(3).rows);
    for (kind, metric) in columns.list_metrics() {
        let model = columns.unweighted(kind);
        let comparison = model.compare(&model, metric, Level::default()).unwrap();
        assert_eq!(comparison.difference.value, 0.0);
        assert!(
            matches!(comparison.p_value, Ok(1.0) | Err(Undefined::NoDefaultInterval)),
            "{metric}"
        );
    }
}

#[test]
fn repeating_rows_within_groups_does_not_narrow_the_interval() {
    let columns = Columns::new(&load_cases().swap_remove(3).rows);
    let tripled: Vec<_> = (0..3 * columns.weights.len()).map(|copy| copy / 3).collect();
    for (kind, metric) in columns.list_metrics() {
        let unweighted = columns.unweighted(kind);
        let grouped = unweighted.select(&tripled).unwrap().with_groups(&tripled).unwrap();
        let widths = [unweighted, grouped].map(|evaluation| {
            evaluation
                .estimate(metric, Level::default())
                .unwrap()
                .interval
                .map(|interval| interval.high - interval.low)
        });
        if let [Ok(unweighted), Ok(grouped)] = widths {
            // Without the groups, the ratio would be 1 / √3.
            assert!((0.8..1.3).contains(&(grouped / unweighted)), "{kind:?} {metric}: {widths:?}");
        }
    }
}

const TRUTH: [u8; 12] = [1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0];
const PERFECT: [f64; 12] = [0.9, 0.8, 0.85, 0.7, 0.95, 0.75, 0.1, 0.3, 0.2, 0.4, 0.35, 0.15];

#[test]
fn perfect_ranking_of_few_rows_has_a_wide_interval() {
    let model = Evaluation::scores(TRUTH, &PERFECT).unwrap();
    let interval = model.estimate(Metric::RocAuc, Level::default()).unwrap().interval.unwrap();
    assert!(interval.low < 0.9 && interval.high == 1.0);
}

#[test]
fn delong_compares_a_perfect_ranking_with_another() {
    let imperfect = [0.8, 0.4, 0.6, 0.3, 0.9, 0.6, 0.2, 0.6, 0.1, 0.5, 0.4, 0.3];
    let [a, b] = [&PERFECT, &imperfect].map(|scores| Evaluation::scores(TRUTH, scores).unwrap());
    let comparison = a.compare(&b, Metric::RocAuc, Level::default()).unwrap();
    assert_eq!(comparison.test, PairedTest::Delong);
    assert_relative_eq!(comparison.difference.value, 7.0 / 36.0, max_relative = 1e-12);
    assert_relative_eq!(comparison.p_value.unwrap(), 0.13381260580584342, max_relative = 1e-9);
}

#[test]
fn equal_recalls_on_few_positives_have_a_wide_difference_interval() {
    let predicted = [[1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0], [1, 1, 1, 1, 1, 0, 1, 1, 0, 0, 0, 0]];
    let [a, b] = predicted.map(|predicted| Evaluation::classification(TRUTH, predicted).unwrap());
    let comparison = a.compare(&b, "recall".parse().unwrap(), Level::default()).unwrap();
    assert_eq!(comparison.p_value, Ok(1.0));
    // One more positive that only one model finds would move the difference by about a sixth.
    assert!(
        comparison
            .difference
            .interval
            .is_ok_and(|interval| interval.low < -1.0 / 6.0 && interval.high == -interval.low)
    );
}

#[test]
fn sets_of_labels_are_compared_only_on_the_same_truth() {
    let model = |truth: [Vec<u8>; 2], predicted: [Vec<u8>; 2]| {
        Evaluation::multilabel(&LabelSets::new(truth), &LabelSets::new(predicted)).unwrap()
    };
    let lhs = model([vec![1, 3], vec![3]], [vec![1], vec![3]]);
    let compare = |other| lhs.compare(&other, Metric::Accuracy, Level::default());
    assert_eq!(
        compare(model([vec![3, 1], vec![3]], [vec![0, 2], vec![]])).unwrap().difference.value,
        0.5
    );
    assert_eq!(
        compare(model([vec![1, 3], vec![1]], [vec![1], vec![3]])),
        Err(Error::UnpairedModels { property: "truth" })
    );
}

#[test]
fn hoeffding_rows_is_the_minimum_for_the_margin() {
    let margin = |rows, models| hoeffding_margin(rows, models, Level::default()).unwrap();
    assert_relative_eq!(margin(500, 25), (1000f64.ln() / 1000.0).sqrt(), max_relative = 1e-12);
    for (target_margin, models) in [(0.1, 1), (0.02, 25), (1e-4, 1_000_000)] {
        let rows = hoeffding_rows(target_margin, models, Level::default()).unwrap();
        assert!(margin(rows, models) <= target_margin && target_margin < margin(rows - 1, models));
    }
}

#[test]
fn the_difference_of_error_rates_mirrors_that_of_accuracies() {
    let [a, b] = [[1, 1, 0], [1, 0, 1]].map(|predicted| {
        let model = Evaluation::classification([1, 1, 1], predicted).unwrap();
        model.with_counts(&[86.0, 9.0, 3.0]).unwrap()
    });
    let [accuracy, error_rate] = [Metric::Accuracy, Metric::ErrorRate].map(|metric| {
        a.compare(&b, metric, Level::default()).unwrap().difference.interval.unwrap()
    });
    // Bonett and Price add one row to each side: 10 and 4 of 100.
    assert_relative_eq!(accuracy.high, 0.06 + Z * f64::sqrt(0.1364 / 100.0), max_relative = 1e-12);
    assert_eq!([error_rate.low, error_rate.high], [-accuracy.high, -accuracy.low]);
}

#[test]
fn overflow_is_reported() {
    let mean = corrected_t_interval([1e307, 1e308], 1.0, (0.0, f64::INFINITY), Level::default());
    assert_eq!(mean.unwrap().interval, Err(Undefined::Overflow));
    let weighted = Evaluation::classification([0, 1], [0, 1]).unwrap().with_weights(&[1e300, 1.0]);
    assert_matches!(weighted.unwrap().with_counts(&[1e9, 1.0]), Err(Error::WeightOverflow));
}

#[test]
fn ece_interval_allows_for_its_upward_bias() {
    let probabilities = Vec::from_iter((0..1000).map(|row| (f64::from(row % 100) + 0.5) / 100.0));
    let compute_interval = |is_positive: &dyn Fn(usize, f64) -> bool| {
        let truth = probabilities.iter().enumerate().map(|(row, &p)| is_positive(row, p));
        let model = Evaluation::scores(Vec::from_iter(truth), &probabilities);
        model.unwrap().estimate(Metric::Ece, Level::default()).unwrap().interval.unwrap()
    };
    assert_eq!(compute_interval(&|row, p| ((row / 100) as f64 + 0.4) / 10.0 < p).low, 0.0);
    // The bounds are from NumPy.
    let (low, high) = compute_interval(&|row, p| generate_noise(row) < p * p).bounds();
    let expected = [0.10358158915443047, 0.1797328597742148];
    approx::assert_relative_eq!([low, high][..], expected[..], max_relative = 1e-9);
}

#[test]
fn auc_difference_near_one_is_widened_except_toward_zero() {
    let truth = Vec::from_iter((0..200).map(|row| u8::from(row >= 180)));
    let perfect = Vec::from_iter((0..200).map(f64::from));
    let shifted = Vec::from_iter((0..200).map(|row| f64::from(row - 10 * i32::from(row >= 180))));
    let [lhs, rhs] = [&perfect, &shifted].map(|scores| Evaluation::scores(&truth, scores).unwrap());
    let comparison = lhs.compare(&rhs, Metric::RocAuc, Level::default()).unwrap();
    let difference = comparison.difference.value;
    let (low, high) = comparison.difference.interval.unwrap().bounds();
    assert!(comparison.p_value.unwrap() < 0.05 && low > 0.0);
    assert!(high - difference > 1.5 * (difference - low), "{}", comparison.difference);
}

#[test]
fn baseline_comparison_equals_comparison_with_the_constant_model() {
    let truth = Vec::from_iter((0..200).map(|row| u32::from(row % 4 == 0)));
    let values = Vec::from_iter(truth.iter().map(|&class| f64::from(class)));
    let scores =
        Vec::from_iter((0..200).map(|row| 0.05 + 0.1 * values[row] + 0.8 * generate_noise(row)));
    let predicted = Vec::from_iter(scores.iter().map(|&score| u32::from(score > 0.5)));
    let groups = Vec::from_iter((0..200).map(|row| row / 5));
    let priors = [0.25; 200];
    let cases = [
        (
            [&scores[..], &priors].map(|scores| Evaluation::regression(&values, scores)),
            vec![Metric::Mae, Metric::R2],
        ),
        (
            [&scores[..], &priors].map(|scores| Evaluation::scores(&truth, scores)),
            vec![Metric::RocAuc, Metric::AveragePrecision, Metric::LogLoss],
        ),
        (
            [&predicted[..], &[0; 200]].map(|labels| Evaluation::classification(&truth, labels)),
            vec![Metric::Accuracy, Metric::BalancedAccuracy, Metric::Kappa],
        ),
    ];
    for (models, metrics) in cases {
        let models = models.map(Result::unwrap);
        let grouped = models.clone().map(|model| model.with_groups(&groups).unwrap());
        for [model, constant] in [models, grouped] {
            for &metric in &metrics {
                let actual =
                    model.compare_with_baseline(metric, Level::default()).unwrap().unwrap();
                let expected = model.compare(&constant, metric, Level::default()).unwrap();
                let [actual, expected] = [actual, expected].map(|comparison| {
                    let p_value = comparison.p_value.unwrap();
                    format!("{:?} {:.9} {p_value:.9}", comparison.test, comparison.difference)
                });
                assert_eq!(actual, expected, "{metric}");
            }
        }
    }
}
