//! The accumulator and the second pass agree with one in-memory evaluation of all rows.

use std::assert_matches;

use evalcore::{
    Accumulator, Average, Error, Estimate, Evaluation, InfluencePass, InfluenceSums, InputError,
    InputKind, Label, Level, Metric, Result, Undefined,
};
use rand::prelude::*;

use crate::fixtures::{Columns, Kind, Row, list_metric_variants, load_cases};

/// Which columns of the sampling design an evaluation has.
#[derive(Clone, Copy, Debug)]
struct Design {
    has_weights: bool,
    has_counts: bool,
}

const DESIGNS: [Design; 3] = [
    Design { has_weights: false, has_counts: false },
    Design { has_weights: true, has_counts: false },
    Design { has_weights: true, has_counts: true },
];

/// Rows with a frequency count and a group for each, derived from the row's own values.
struct Batch {
    columns: Columns,
    counts: Vec<f64>,
    groups: Vec<u64>,
}

impl Batch {
    fn new(rows: &[Row]) -> Self {
        let hash_row = |row: &Row| row.value.to_bits() % 1009;
        Self {
            columns: Columns::new(rows),
            counts: rows.iter().map(|row| (hash_row(row) % 3 + 1) as f64).collect(),
            groups: rows.iter().map(|row| hash_row(row) % 11).collect(),
        }
    }

    fn evaluate(&self, kind: Kind, design: Design) -> Evaluation<'_> {
        let columns = &self.columns;
        let evaluation =
            if design.has_weights { columns.weighted(kind) } else { columns.unweighted(kind) };
        if design.has_counts { evaluation.with_counts(&self.counts).unwrap() } else { evaluation }
    }

    fn list_supported_metrics(&self) -> impl Iterator<Item = (Kind, Metric)> {
        let is_supported = |&(kind, metric): &(Kind, Metric)| {
            kind != Kind::LabelSets && Accumulator::new([metric]).is_ok()
        };
        self.columns.list_metrics().into_iter().filter(is_supported)
    }
}

/// Passes `value` through JSON, if the `serde` feature is on.
#[cfg(feature = "serde")]
fn round_trip<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) -> T {
    serde_json::from_str(&serde_json::to_string(&value).unwrap()).unwrap()
}

#[cfg(not(feature = "serde"))]
fn round_trip<T>(value: T) -> T {
    value
}

#[track_caller]
fn assert_same_estimate(
    actual: Result<Estimate>,
    expected: Result<Estimate>,
    context: impl std::fmt::Debug,
) {
    let flatten = |estimate: &Result<Estimate>| {
        let Estimate { value, interval } = estimate.clone()?;
        let (low, high) = interval.map_or((value, value), |interval| interval.bounds());
        Ok::<_, Error>(([value, low, high], interval.map(|interval| interval.method)))
    };
    let is_same = match (flatten(&actual), flatten(&expected)) {
        (Ok(lhs), Ok(rhs)) => {
            let tolerance = 1e-9 * rhs.0.iter().fold(0.0, |max, value| value.abs().max(max));
            lhs.1 == rhs.1 && approx::abs_diff_eq!(lhs.0[..], rhs.0[..], epsilon = tolerance)
        }
        (lhs, rhs) => lhs == rhs,
    };
    assert!(is_same, "{context:?}: {actual:?} is not {expected:?}");
}

/// Feeds `batches` to three accumulators in turn, then merges those in random order.
fn accumulate(
    batches: &[Batch],
    kind: Kind,
    metric: Metric,
    design: Design,
    rng: &mut StdRng,
) -> Accumulator {
    let mut workers = vec![Accumulator::new([metric]).unwrap(); 3];
    for batch in batches {
        workers.choose_mut(rng).unwrap().update(&batch.evaluate(kind, design)).unwrap();
    }
    workers.shuffle(rng);
    let merge = |mut merged: Accumulator, other| {
        merged.merge(&other).unwrap();
        round_trip(merged)
    };
    workers.into_iter().map(round_trip).reduce(merge).unwrap()
}

#[test]
fn estimate_is_independent_of_batching_merge_order_and_serialization() {
    let rng = &mut StdRng::seed_from_u64(1);
    let mut checked = Vec::new();
    for (case, batch_size) in load_cases().into_iter().zip([1, 7, 1000].into_iter().cycle()) {
        // Short samples put many metrics at the edge of their range.
        for rows in [&case.rows[..], &case.rows[9..15], &case.rows[..1]] {
            let all_rows = Batch::new(rows);
            // The first rows have weight 0, and most batches lack a class.
            let mut rows = rows.to_vec();
            rows.sort_by_key(|row| (row.weight > 0.0, row.label));
            let batches = Vec::from_iter(rows.chunks(batch_size).map(Batch::new));
            for (kind, metric) in all_rows.list_supported_metrics() {
                for design in DESIGNS {
                    let actual = accumulate(&batches, kind, metric, design, rng)
                        .estimate(metric, Level::default());
                    let expected =
                        all_rows.evaluate(kind, design).estimate(metric, Level::default());
                    assert_same_estimate(actual, expected, (kind, metric, design, rows.len()));
                }
                checked.push(metric);
            }
        }
    }
    for metric in list_metric_variants().filter(|metric| !checked.contains(metric)) {
        let needs_all_rows =
            matches!(metric, Metric::MedianAe | Metric::RocAucOvr | Metric::RocAucOvo)
                || metric.info().name.starts_with("d2_");
        let has_other_input = matches!(
            metric.inputs(),
            [InputKind::LabelSets | InputKind::Clusters | InputKind::Features]
        );
        assert!(needs_all_rows || has_other_input, "{metric} is not accumulated");
        assert_matches!(Accumulator::new([metric]), Err(Error::UnsupportedMetric { .. }));
    }
}

#[test]
fn second_pass_gives_the_in_memory_result_for_groups_and_pairs() {
    let rng = &mut StdRng::seed_from_u64(2);
    let level = Level::default();
    for case_index in [0, 5] {
        let rows = load_cases().swap_remove(case_index).rows;
        let swap_predictions = |(row, other): (&Row, &Row)| Row {
            value: row.value,
            label: row.label,
            weight: row.weight,
            ..other.clone()
        };
        let other_rows = Vec::from_iter(rows.iter().zip(rows.iter().rev()).map(swap_predictions));
        let [all_a, all_b] = [&rows, &other_rows].map(|rows| Batch::new(rows));
        let [batches_a, batches_b] =
            [&rows, &other_rows].map(|rows| Vec::from_iter(rows.chunks(13).map(Batch::new)));
        for ((kind, metric), design) in
            all_a.list_supported_metrics().flat_map(|pair| DESIGNS.map(|design| (pair, design)))
        {
            let [a, b] = [&batches_a, &batches_b]
                .map(|batches| accumulate(batches, kind, metric, design, rng));
            let single = InfluencePass::new([&a], metric).unwrap();
            let paired = InfluencePass::new([&a, &b], metric).unwrap();
            for is_grouped in [false, true] {
                let mut single_sums = InfluenceSums::default();
                let mut paired_sums = InfluenceSums::default();
                for (lhs, rhs) in batches_a.iter().zip(&batches_b).rev() {
                    let groups = &lhs.groups;
                    let [lhs, rhs] = [lhs, rhs].map(|batch| batch.evaluate(kind, design));
                    let [single_batch, paired_batch] = if is_grouped {
                        [
                            single.summarize_groups([&lhs], groups),
                            paired.summarize_groups([&lhs, &rhs], groups),
                        ]
                    } else {
                        [single.summarize([&lhs]), paired.summarize([&lhs, &rhs])]
                    };
                    single_sums.merge(&round_trip(single_batch.unwrap())).unwrap();
                    paired_sums.merge(&round_trip(paired_batch.unwrap())).unwrap();
                }
                let [lhs, rhs] = [&all_a, &all_b].map(|batch| {
                    let evaluation = batch.evaluate(kind, design);
                    if is_grouped {
                        evaluation.with_groups(&batch.groups).unwrap()
                    } else {
                        evaluation
                    }
                });
                let context = (kind, metric, design, is_grouped);
                let mut expected = lhs.estimate(metric, level);
                if let (Ok(estimate), Metric::Ece, true) = (&mut expected, metric, is_grouped) {
                    estimate.interval = Err(Undefined::NoDefaultInterval);
                }
                assert_same_estimate(single.estimate(&single_sums, level), expected, context);
                let actual = paired.compare(&paired_sums, level).unwrap();
                let expected = lhs.compare(&rhs, metric, level).unwrap();
                assert_same_estimate(Ok(actual.difference), Ok(expected.difference), context);
                assert_eq!(
                    (actual.test, actual.p_value.err()),
                    (expected.test, expected.p_value.err())
                );
                approx::assert_relative_eq!(
                    actual.p_value.unwrap_or(0.0),
                    expected.p_value.unwrap_or(0.0),
                    max_relative = 1e-9
                );
            }
        }
    }
}

/// Returns the estimate of 1 minus the value.
fn complement(Estimate { value, interval }: Estimate) -> Estimate {
    let interval = interval.map(|interval| evalcore::Interval {
        low: 1.0 - interval.high,
        high: 1.0 - interval.low,
        ..interval
    });
    Estimate { value: 1.0 - value, interval }
}

#[test]
fn regression_estimates_survive_offsets_extreme_scales_and_drift() {
    let rng = &mut StdRng::seed_from_u64(3);
    // The truth drifts, so the mean of an early batch is far from the final one.
    let truth = Vec::from_iter((0..3000).map(|row| f64::from(row) + rng.random_range(0.0..9.0)));
    let noisy = Vec::from_iter(truth.iter().map(|value| value + rng.random_range(-90.0..99.0)));
    // For a nearly constant prediction, the two terms of R²'s influence values nearly cancel.
    let nearly_constant = Vec::from_iter(truth.iter().map(|_| 1504.0 + rng.random_range(0.0..0.1)));
    let metrics = [Metric::Mse, Metric::Rmse, Metric::Mae, Metric::R2, Metric::ExplainedVariance];
    for (offset, scale) in [(0.0, 1.0), (1.7e12, 1.0), (0.0, 1e-200), (0.0, 1e200)] {
        for predicted in [&noisy, &nearly_constant] {
            let [truth, predicted] = [&truth, predicted]
                .map(|column| Vec::from_iter(column.iter().map(|value| offset + scale * value)));
            let all_rows = Evaluation::regression(&truth, &predicted).unwrap();
            for batch_size in [37, 2500] {
                let mut accumulator = Accumulator::new(metrics).unwrap();
                for (truth, predicted) in truth.chunks(batch_size).zip(predicted.chunks(batch_size))
                {
                    accumulator.update(&Evaluation::regression(truth, predicted).unwrap()).unwrap();
                }
                let accumulator = round_trip(accumulator);
                for metric in metrics {
                    let estimates = [
                        accumulator.estimate(metric, Level::default()),
                        all_rows.estimate(metric, Level::default()),
                    ];
                    // An R² near 0 is 1 minus a ratio, so its rounding error is relative to 1.
                    let is_complement = metric.info().range.1 == 1.0;
                    let [actual, expected] = estimates.map(|estimate| {
                        estimate.map(
                            |estimate| if is_complement { complement(estimate) } else { estimate },
                        )
                    });
                    assert_same_estimate(actual, expected, (metric, offset, scale));
                }
            }
        }
    }
}

#[test]
fn unweighted_batches_have_weight_one_among_weighted_batches() {
    let truth = [1, 0, 1, 1, 0, 0, 1, 0];
    let scores = [0.9, 0.4, 0.4, 0.7, f64::NEG_INFINITY, 0.8, 0.4, 0.1];
    let weights = [1.0, 1.0, 1.0, 1.0, 3.0, 0.5, 2.0, 4.0];
    let mut accumulator = Accumulator::new([Metric::RocAuc]).unwrap();
    accumulator.update(&Evaluation::scores(&truth[..4], &scores[..4]).unwrap()).unwrap();
    let weighted =
        Evaluation::scores(&truth[4..], &scores[4..]).unwrap().with_weights(&weights[4..]);
    accumulator.update(&weighted.unwrap()).unwrap();
    let all_rows = Evaluation::scores(truth, &scores).unwrap().with_weights(&weights).unwrap();
    let actual = round_trip(accumulator).estimate(Metric::RocAuc, Level::default());
    assert_same_estimate(actual, all_rows.estimate(Metric::RocAuc, Level::default()), "mixed");
}

#[test]
fn labels_keep_their_identity_across_batches() {
    let recall = Metric::Recall(Average::Binary);
    let mut specified = Accumulator::new([recall]).unwrap().with_positive(&"dog").unwrap();
    let mut unspecified = Accumulator::new([recall]).unwrap();
    for (truth, predicted) in [(["cat", "ant"], ["cat", "cat"]), (["dog", "dog"], ["dog", "eel"])] {
        let batch = Evaluation::classification(truth, predicted).unwrap();
        specified.update(&batch).unwrap();
        unspecified.update(&batch).unwrap();
    }
    assert_eq!(specified.value(recall), Ok(0.5));
    assert_eq!(unspecified.value(recall), Err(Error::PositiveClassRequired));
    assert_matches!(specified.merge(&unspecified), Err(Error::IncompatibleMerge { .. }));

    // The default positive class, 1, is absent from the first batch.
    let mut accumulator = Accumulator::new([Metric::RocAuc]).unwrap();
    accumulator.update(&Evaluation::scores([0, 0], &[0.2, 0.6]).unwrap()).unwrap();
    accumulator.update(&Evaluation::scores([1], &[0.4]).unwrap()).unwrap();
    assert_eq!(accumulator.value(Metric::RocAuc), Ok(0.5));
}

#[test]
fn weighted_kappa_requires_the_order_of_an_enum() {
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    enum Grade {
        Low,
        Medium,
        High,
    }
    impl Label for Grade {}
    use Grade::{High, Low, Medium};

    let batch = Evaluation::classification([Low, Medium, High], [Medium, Medium, High]).unwrap();
    let mut accumulator = Accumulator::new([Metric::KappaLinear]).unwrap();
    assert_matches!(accumulator.update(&batch), Err(Error::LabelOrderRequired { .. }));
    let mut accumulator = accumulator.with_labels(&[Low, Medium, High]).unwrap();
    accumulator.update(&batch).unwrap();
    assert_eq!(accumulator.value(Metric::KappaLinear), batch.value(Metric::KappaLinear));
}

#[test]
fn rejected_batch_leaves_the_accumulator_unchanged() {
    let mut accumulator = Accumulator::new([Metric::Mae, Metric::Mape]).unwrap();
    assert_matches!(accumulator.value(Metric::Mae), Err(Error::Input(InputError::Empty { .. })));
    let valid = Evaluation::regression(&[0.0, 2.0], &[1.0, 4.0]).unwrap();
    accumulator.update(&valid).unwrap();
    let not_finite = Evaluation::regression(&[1.0], &[f64::NAN]).unwrap();
    assert_matches!(accumulator.update(&not_finite), Err(Error::Input(InputError::Value { .. })));
    let labels = Evaluation::classification([1], [1]).unwrap();
    assert_matches!(accumulator.update(&labels), Err(Error::MissingInput { .. }));
    assert_eq!(
        accumulator.update(&valid.clone().with_groups([1, 1]).unwrap()),
        Err(Error::GroupedBatch)
    );
    let error = accumulator.merge(&Accumulator::new([Metric::Mse]).unwrap()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "cannot merge accumulators of different metrics: `self` has [mae, mape] but `other` has [mse]"
    );

    let accumulator = round_trip(accumulator);
    assert_eq!((accumulator.row_count(), accumulator.value(Metric::Mae)), (2.0, Ok(1.5)));
    assert_eq!(accumulator.value(Metric::Mape), Err(Undefined::ZeroTruth.into()));
    assert_matches!(accumulator.value(Metric::Mse), Err(Error::UntrackedMetric { .. }));
    let pass = InfluencePass::new([&accumulator], Metric::Mae).unwrap();
    assert_matches!(
        pass.estimate(&InfluenceSums::default(), Level::default()),
        Err(Error::PassMismatch { .. })
    );
}
