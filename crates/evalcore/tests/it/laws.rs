//! Properties of every metric in the catalog, so that defining a metric also tests it.

use evalcore::classification::Confusion;
use evalcore::clustering::Contingency;
use evalcore::multilabel::Multilabel;
use evalcore::probability::{Calibration, Forecasts, Mean};
use evalcore::ranking::Ranking;
use evalcore::regression::ErrorSums;
use evalcore::{Error, InputError, InputKind, Level, Metric, Result};
use rand::prelude::*;

use crate::fixtures::{Columns, Kind, Row, load_cases};

/// Returns the reference rows, and short ranges of them that put many metrics at an edge case.
fn load_samples() -> Vec<Vec<Row>> {
    let take_ranges =
        |rows: Vec<Row>| [rows[..1].to_vec(), rows[3..5].to_vec(), rows[9..15].to_vec(), rows];
    load_cases().into_iter().flat_map(|case| take_ranges(case.rows)).collect()
}

fn round_up_weights(rows: &[Row]) -> Vec<Row> {
    rows.iter().map(|row| Row { weight: row.weight.ceil(), ..row.clone() }).collect()
}

#[track_caller]
fn assert_same(a: Result<f64>, b: Result<f64>, context: (Kind, Metric)) {
    let is_same = match (&a, &b) {
        (Ok(a), Ok(b)) => approx::relative_eq!(a, b, epsilon = 1e-13, max_relative = 1e-12),
        _ => a == b,
    };
    assert!(is_same, "{context:?}: {a:?} is not {b:?}");
}

/// Asserts that `transform` leaves each metric's weighted value as it is.
fn assert_invariant(transform: impl Fn(&[Row]) -> Columns, is_applicable: fn(Metric) -> bool) {
    for rows in load_samples() {
        let before = Columns::new(&rows);
        let after = transform(&rows);
        for (kind, metric) in
            before.list_metrics().into_iter().filter(|&(_, metric)| is_applicable(metric))
        {
            let [a, b] = [&before, &after].map(|columns| columns.weighted(kind).value(metric));
            assert_same(a, b, (kind, metric));
        }
    }
}

#[test]
fn value_is_independent_of_row_order() {
    let shuffled = |rows: &[Row]| {
        let mut rows = rows.to_vec();
        rows.shuffle(&mut StdRng::seed_from_u64(1));
        Columns::new(&rows)
    };
    assert_invariant(shuffled, |_| true);
}

#[test]
fn a_row_of_weight_zero_is_absent() {
    let with_outlier = |rows: &[Row]| {
        let mut probabilities = vec![0.0; rows[0].probabilities.len()];
        probabilities[1] = 1.0;
        let outlier = Row {
            value: 0.0,
            predicted_value: -1e200,
            label: 0,
            predicted_label: 9,
            score: f64::NAN,
            probabilities,
            features: vec![1e200; 3],
            weight: 0.0,
            ..rows[0].clone()
        };
        Columns::new(&[&[outlier], rows].concat())
    };
    assert_invariant(with_outlier, |_| true);
}

#[test]
fn value_is_independent_of_label_names() {
    let renamed = |rows: &[Row]| {
        let class_count = rows[0].probabilities.len() as u32;
        let mut rows = rows.to_vec();
        for row in &mut rows {
            row.label = (row.label + 1) % class_count;
            row.predicted_label = (row.predicted_label + 1) % class_count;
            row.probabilities.rotate_right(1);
            row.label_sets.reverse();
            row.predicted_label_sets.reverse();
        }
        Columns { positive: 2 % class_count, ..Columns::new(&rows) }
    };
    assert_invariant(renamed, |metric| {
        !matches!(metric, Metric::KappaLinear | Metric::KappaQuadratic)
    });
}

#[test]
fn the_scale_of_the_weights_matters_only_to_metrics_that_count_rows() {
    let counts_rows = |metric: Metric| {
        metric.info().undefined.is_some_and(|condition| condition.contains("integers"))
    };
    for (rows, scale) in load_samples().into_iter().zip([1e-200, 1e200, 0.1].into_iter().cycle()) {
        let columns = Columns::new(&rows);
        let weights: Vec<_> = columns.weights.iter().map(|weight| weight * scale).collect();
        for (kind, metric) in
            columns.list_metrics().into_iter().filter(|&(_, metric)| !counts_rows(metric))
        {
            let scaled = columns.unweighted(kind).with_weights(&weights).unwrap();
            assert_same(columns.weighted(kind).value(metric), scaled.value(metric), (kind, metric));
        }
    }
}

#[test]
fn integer_weight_equals_copies_in_values_and_count_in_intervals() {
    for rows in load_samples() {
        let columns = Columns::new(&round_up_weights(&rows));
        let copies = |(row, &weight): (usize, &f64)| vec![row; weight as usize];
        let copies: Vec<_> = columns.weights.iter().enumerate().flat_map(copies).collect();
        for (kind, metric) in columns.list_metrics() {
            let repeated = columns.unweighted(kind).select(&copies).unwrap();
            assert_same(
                columns.weighted(kind).value(metric),
                repeated.value(metric),
                (kind, metric),
            );
            let counted = columns.unweighted(kind).with_counts(&columns.weights).unwrap();
            let [a, b] = [counted, repeated].map(|evaluation| {
                let interval = evaluation.estimate(metric, Level::default())?.interval?;
                Ok((interval.high - interval.low) as f32 as f64)
            });
            assert_same(a, b, (kind, metric));
        }
    }
}

#[test]
fn values_and_intervals_lie_in_the_stated_range() {
    for columns in load_samples().iter().map(|rows| Columns::new(rows)) {
        for (kind, metric) in columns.list_metrics() {
            let (min, max) = metric.info().range;
            match columns.weighted(kind).estimate(metric, Level::default()) {
                Ok(estimate) => {
                    let value = estimate.value;
                    let (low, high) = estimate
                        .interval
                        .map_or((value, value), |interval| (interval.low, interval.high));
                    let is_ordered = [min, low, value, high, max].is_sorted();
                    assert!(
                        is_ordered && (high - low).is_finite(),
                        "{kind:?} {metric}: {estimate:?}"
                    );
                }
                Err(Error::Input(InputError::Empty { .. })) => {
                    assert!(columns.weights.iter().all(|&weight| weight == 0.0));
                }
                Err(Error::Undefined(cause)) => {
                    assert!(metric.info().undefined.is_some(), "{metric} does not list: {cause}");
                }
                Err(error) => panic!("{kind:?} {metric}: {error}"),
            }
        }
    }
}

#[test]
fn a_perfect_model_is_better_in_the_stated_direction() {
    let rows = load_cases().swap_remove(3).rows;
    let perfect = rows.iter().map(|row| Row {
        predicted_value: row.value,
        predicted_label: row.label,
        score: f64::from(row.label == 1),
        probabilities: (0..4).map(|class| f64::from(class == row.label)).collect(),
        predicted_label_sets: row.label_sets.clone(),
        features: row.features.iter().map(|x| x + 100.0 * f64::from(row.label)).collect(),
        ..row.clone()
    });
    let perfect = Columns::new(&perfect.collect::<Vec<_>>());
    let imperfect = Columns::new(&rows);
    // Without a false positive, the positive likelihood ratio is undefined.
    for (kind, metric) in
        imperfect.list_metrics().into_iter().filter(|&(_, metric)| metric != Metric::LrPositive)
    {
        let [a, b] =
            [&perfect, &imperfect].map(|columns| columns.unweighted(kind).value(metric).unwrap());

        assert!(metric.direction().gain(a, b) > 0.0, "{kind:?} {metric}: {a} against {b}");
    }
}

/// Computes `metric` from merged summaries of `batches`, or returns `None` if it needs all rows.
fn merge_batches(batches: &[Columns], kind: Kind, metric: Metric) -> Option<Result<f64>> {
    fn merge_summaries<S>(
        batches: &[Columns],
        summarize: impl Fn(&Columns) -> Result<S>,
        merge: fn(&mut S, &S),
    ) -> S {
        let mut merged = summarize(&batches[0]).unwrap();
        batches[1..].iter().for_each(|batch| merge(&mut merged, &summarize(batch).unwrap()));
        merged
    }
    let create_forecasts = |columns| create_forecasts(columns, kind);
    let mean = |metric| {
        let mut merged = Mean::new(metric);
        batches
            .iter()
            .try_for_each(|columns| merged.merge(&create_forecasts(columns)?.mean(metric)?))?;
        merged.value()
    };
    let ranking = || {
        merge_summaries(
            batches,
            |columns| columns.weighted(kind).ranking().cloned(),
            Ranking::merge,
        )
    };
    Some(match (kind, metric) {
        (_, Metric::MedianAe | Metric::RocAucOvr | Metric::RocAucOvo) => return None,
        _ if metric.inputs() == [InputKind::Features] => return None,
        _ if metric.info().name.starts_with("d2_") => return None,
        (Kind::Regression, _) => {
            let summarize = |columns: &Columns| {
                let mut sums = ErrorSums::new([metric])?;
                sums.add_weighted(&columns.values[0], &columns.values[1], &columns.weights)
                    .map(|()| sums)
            };
            merge_summaries(batches, summarize, |a, b| a.merge(b).unwrap()).value(metric)
        }
        (Kind::Labels, _) => {
            let summarize = |columns: &Columns| {
                Confusion::weighted(&columns.labels[0], &columns.labels[1], &columns.weights)
            };
            merge_summaries(batches, summarize, Confusion::merge).with_positive(&1).value(metric)
        }
        (Kind::LabelSets, _) => {
            let summarize = |columns: &Columns| {
                Multilabel::weighted(
                    &columns.label_sets[0],
                    &columns.label_sets[1],
                    &columns.weights,
                )
            };
            merge_summaries(batches, summarize, |a, b| a.merge(b).unwrap()).value(metric)
        }
        (Kind::Clusters, _) => {
            let summarize = |columns: &Columns| {
                Contingency::weighted(&columns.labels[0], &columns.labels[1], &columns.weights)
            };
            merge_summaries(batches, summarize, Contingency::merge).value(metric)
        }
        (_, Metric::RocAuc | Metric::AveragePrecision | Metric::Ks) => ranking().value(metric),
        (
            _,
            Metric::LogLoss
            | Metric::ClippedLogLoss(_)
            | Metric::Brier
            | Metric::Hinge
            | Metric::TopK(_),
        ) => mean(metric),
        (_, Metric::Ece) => merge_summaries(
            batches,
            |columns| columns.weighted(kind).forecasts()?.calibration(),
            Calibration::merge,
        )
        .ece(),
        _ => panic!("{metric} has no summary"),
    })
}

fn create_forecasts(columns: &Columns, kind: Kind) -> Result<Forecasts<'_>> {
    let truth = &columns.labels[0];
    let matrix = &columns.probabilities;
    match kind {
        Kind::Scores => Forecasts::for_class(truth, &columns.scores, &1),
        _ => Forecasts::per_class(truth, matrix, Vec::from_iter(0..matrix.ncols() as u32)),
    }?
    .with_weights(&columns.weights)
}

#[test]
fn merged_summaries_equal_the_summary_of_all_rows() {
    for case in load_cases() {
        let mut rows = case.rows.clone();
        let all_rows = Columns::new(&case.rows);
        // The first batch has no weight, and several lack a class.
        rows.sort_by_key(|row| (row.weight > 0.0, row.label));
        let batches: Vec<_> = rows.chunks(7).map(Columns::new).collect();
        for (kind, metric) in all_rows.list_metrics() {
            if let Some(value) = merge_batches(&batches, kind, metric) {
                assert_same(value, all_rows.weighted(kind).value(metric), (kind, metric));
            }
        }
    }
}

#[test]
fn result_is_independent_of_thread_count() {
    let source = load_cases().swap_remove(5).rows;
    let rng = &mut StdRng::seed_from_u64(1);
    let mut draw = |_| Row {
        score: rng.random(),
        weight: rng.random(),
        ..source.choose(rng).unwrap().clone()
    };
    let rows: Vec<_> = (0..70_000).map(&mut draw).collect();
    let large = Columns::new(&rows);
    let small = Columns::new(&round_up_weights(&rows[..300]));
    let run = |thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        let kinds = large.list_metrics();
        let values = kinds.chunk_by(|a, b| a.0 == b.0).map(|metrics| {
            let kind = metrics[0].0;
            let columns =
                if matches!(kind, Kind::Clusters | Kind::LabelSets) { &small } else { &large };
            let evaluation = columns.weighted(kind);
            let values = metrics.iter().map(|&(_, metric)| evaluation.value(metric).unwrap());
            (values.collect::<Vec<_>>(), evaluation.estimate(metrics[0].1, Level::default()))
        });
        pool.install(|| values.collect::<Vec<_>>())
    };
    assert_eq!(run(1), run(3));
}
