//! Figures of a metric along a hyperparameter or the training size.

use report::{Curve, Figure};

use crate::options::ParameterGrid;
use crate::results::{MetricResult, ModelResult};

/// Plots the first metric of each candidate: as a validation curve if `grid` is a single numeric
/// hyperparameter, and otherwise as one marker for each candidate.
pub(super) fn plot_candidates(grid: &[ParameterGrid], candidates: &[ModelResult]) -> Figure {
    let metric = &candidates[0].metrics[0].0.name;
    let results = candidates.iter().map(|candidate| &candidate.metrics[0].1);
    if let [parameter] = grid
        && let Some(values) = parameter.parse_numeric_values()
    {
        let curves = create_test_and_train_curves(values.into_iter().zip(results).collect());
        return Figure::validation_curve(&parameter.key, metric, curves);
    }
    let markers = candidates.iter().zip(results).filter_map(|(candidate, result)| {
        Some((&candidate.name, result.value?, result.bounds(), result.train.flatten()))
    });
    Figure::candidates(metric, markers)
}

/// Creates the curve of the test values with its confidence band, and that of the training values.
pub(super) fn create_test_and_train_curves(mut points: Vec<(f64, &MetricResult)>) -> Vec<Curve> {
    points.sort_by(|lhs, rhs| lhs.0.total_cmp(&rhs.0));
    let x: Vec<_> = points.iter().map(|&(x, _)| x).collect();
    let collect_y = |select: fn(&MetricResult) -> Option<f64>| -> Vec<f64> {
        points.iter().map(|(_, result)| select(result).unwrap_or(f64::NAN)).collect()
    };
    let lows = collect_y(|result| Some(result.interval?.low));
    let highs = collect_y(|result| Some(result.interval?.high));
    let mut curves =
        vec![Curve::new("test rows", &x, collect_y(|result| result.value)).with_band(lows, highs)];
    let train_values = collect_y(|result| result.train.flatten());
    if train_values.iter().any(|value| !value.is_nan()) {
        curves.push(Curve::new("training rows", &x, train_values));
    }
    curves
}
