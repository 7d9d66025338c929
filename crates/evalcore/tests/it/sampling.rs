//! How intervals treat weights, groups and small samples.

use approx::assert_relative_eq;
use evalcore::{Average, Evaluation, Interval, IntervalMethod, Level, Metric, Undefined};
use ndarray::array;

use crate::fixtures::{Columns, load_cases};

fn compute_interval(evaluation: &Evaluation<'_>, metric: Metric) -> Result<Interval, Undefined> {
    evaluation.estimate(metric, Level::default()).unwrap().interval
}

#[test]
fn singleton_groups_equal_no_groups() {
    let mut rows = load_cases().swap_remove(3).rows;
    let lhs = Columns::new(&rows);
    let first = rows[0].clone();
    (rows[1].score, rows[1].predicted_label) = (first.score, first.predicted_label + 1);
    rows[1].predicted_value = first.predicted_value;
    let rhs = Columns::new(&rows);
    let groups = Vec::from_iter(0..rows.len());
    for (kind, metric) in lhs.list_metrics() {
        let unweighted = [lhs.unweighted(kind), rhs.unweighted(kind)];
        let grouped = unweighted.clone().map(|evaluation| evaluation.with_groups(&groups).unwrap());
        let [unweighted, grouped] = [unweighted, grouped]
            .map(|[a, b]| (compute_interval(&a, metric), a.compare(&b, metric, Level::default())));
        assert_eq!(unweighted, grouped, "{kind:?} {metric}");
    }
}

#[test]
fn interval_is_independent_of_weight_scale() {
    let columns = Columns::new(&load_cases().swap_remove(3).rows);
    let groups = Vec::from_iter((0..columns.weights.len()).map(|row| row % 9));
    let metrics =
        columns.list_metrics().into_iter().filter(|pair| pair.0 != crate::fixtures::Kind::Clusters);
    for ((kind, metric), grouped) in metrics.flat_map(|pair| [(pair, false), (pair, true)]) {
        let [unscaled, small, large] = [1.0, 1e-200, 1e200].map(|scale| {
            let weights: Vec<_> = columns.weights.iter().map(|weight| weight * scale).collect();
            let mut evaluation = columns.unweighted(kind).with_weights(&weights).unwrap();
            if grouped {
                evaluation = evaluation.with_groups(&groups).unwrap();
            }
            compute_interval(&evaluation, metric)
                .map(|interval| [interval.low as f32, interval.high as f32])
        });
        assert_eq!([small, large], [unscaled; 2], "{kind:?} {metric} {grouped}");
    }
}

#[test]
fn unequal_groups_get_the_standard_error_of_the_jackknife() {
    // Without one group in turn, the mean error of 3 becomes 16/5, 7/2 and 2.
    let errors = [2.0, 1.0, 3.0, 2.0, 4.0, 6.0];
    let error = f64::sqrt((0.04 + 0.25 + 1.0) * 2.0 / 3.0);
    let [imperfect, perfect] = [&errors, &[0.0; 6]].map(|predicted| {
        Evaluation::regression(&[0.0; 6], predicted)
            .unwrap()
            .with_groups([0, 1, 1, 2, 2, 2])
            .unwrap()
    });
    let difference = imperfect.compare(&perfect, Metric::Mae, Level::default()).unwrap().difference;
    assert_relative_eq!(
        difference.interval.unwrap().high,
        3.0 + 4.302652729749 * error,
        epsilon = 1e-9
    );
}

#[test]
fn positives_from_one_group_are_one_unit() {
    let truth = Vec::from_iter((0..200).map(|row| u8::from(row < 20)));
    let scores =
        Vec::from_iter((0..200).map(|row| f64::from(row % 20) + f64::from(row < 20) * 9.5));
    let predicted = Vec::from_iter(scores.iter().map(|&score| u8::from(score > 15.0)));
    let groups = Vec::from_iter((0..200).map(|row| row / 20));
    let ranked = Evaluation::scores(&truth, &scores).unwrap().with_groups(&groups).unwrap();
    assert_eq!(compute_interval(&ranked, Metric::RocAuc), Err(Undefined::TooFewRows));
    let labelled = Evaluation::classification(&truth, &predicted).unwrap();
    let recall =
        compute_interval(&labelled.with_groups(&groups).unwrap(), Metric::Recall(Average::Binary));
    assert!(recall.is_ok_and(|recall| recall.low < 0.2 && recall.high > 0.95));
}

#[test]
fn the_interval_of_rmse_is_the_root_of_that_of_mse() {
    let errors = [0.1, -0.3, 0.2, 0.5, -0.2, 0.4, 2.0, -0.1, 0.3, 0.6, -0.4, 0.2].repeat(5);
    let model = Evaluation::regression(&[0.0; 60], &errors).unwrap();
    let [root, square] =
        [Metric::Rmse, Metric::Mse].map(|metric| compute_interval(&model, metric).unwrap());
    assert_relative_eq!(root.low.powi(2), square.low, max_relative = 1e-12);
    assert_relative_eq!(root.high.powi(2), square.high, max_relative = 1e-12);
}

#[test]
fn skewness_widens_the_interval_toward_the_heavy_tail() {
    let errors = Vec::from_iter((1..60).map(|row| -(f64::from(row) / 60.0).ln()));
    let model = Evaluation::regression(&[0.0; 59], &errors).unwrap();
    let mean = model.value(Metric::MeanError).unwrap();
    let interval_result = compute_interval(&model, Metric::MeanError);
    assert!(interval_result.is_ok_and(
        |interval_result| interval_result.high - mean > 1.1 * (mean - interval_result.low)
    ));
}

#[test]
fn perfect_multiclass_predictions_have_a_nonzero_width() {
    let probabilities = array![[0.8, 0.1, 0.1], [0.2, 0.7, 0.1], [0.1, 0.3, 0.6]];
    let model = Evaluation::probabilities([0, 1, 2], &probabilities, [0, 1, 2]).unwrap();
    let model = model.with_counts(&[10.0, 20.0, 30.0]).unwrap();
    for metric in [Metric::RocAucOvr, Metric::RocAucOvo] {
        let Interval { low, high, method } = compute_interval(&model, metric).unwrap();
        assert_relative_eq!(low.powi(10), 0.025, max_relative = 1e-12);
        assert_eq!((high, method), (1.0, IntervalMethod::Bound));
    }
    for metric in [Metric::KappaLinear, Metric::KappaQuadratic] {
        assert!(
            compute_interval(&model, metric)
                .is_ok_and(|interval| (0.5..0.95).contains(&interval.low) && interval.high == 1.0)
        );
    }
}

#[test]
fn medians_are_paired_unless_ties_are_heavy() {
    let errors = |unit: f64, offset: f64| -> Vec<f64> {
        (0..400).map(|row| (f64::from(row) / unit).floor() * unit + offset).collect()
    };
    let p_value = |a: Vec<f64>, b: Vec<f64>| {
        let [a, b] = [&a, &b].map(|errors| Evaluation::regression(&[0.0; 400], errors).unwrap());
        a.compare(&b, Metric::MedianAe, Level::default()).unwrap().p_value
    };
    // Each row is on opposite sides of the two medians, so the standard error is 400 / √399.
    let reversed = errors(1.0, 40.0).into_iter().rev().collect();
    assert_relative_eq!(p_value(errors(1.0, 0.0), reversed).unwrap(), 0.0465, epsilon = 0.002);
    // Each median lies halfway between two tied values, so each has a standard error of 25 / 1.96.
    let tied = p_value(errors(50.0, 0.0), errors(50.0, 50.0));
    assert_relative_eq!(tied.unwrap(), 0.0058, epsilon = 0.0001);
}
