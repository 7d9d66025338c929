//! The figures that need the rows, and that both `score` and `validate` draw.

use evalcore::{Evaluation, Metric};
use report::{Curve, Figure};

const CALIBRATION_BIN_COUNT: usize = 10;

pub(crate) fn create_curve(
    name: impl Into<String>,
    points: impl Iterator<Item = (f64, f64)>,
) -> Curve {
    let (x, y): (Vec<_>, Vec<_>) = points.unzip();
    Curve::new(name, x, y)
}

/// Adds `model_name` to the title and file stem of `figure`, if there are several models.
pub(crate) fn label_figure(figure: Figure, model_name: &str, model_count: usize) -> Figure {
    if model_count > 1 { figure.of(model_name) } else { figure }
}

pub(crate) fn plot_regression_errors(truth: &[f64], predicted: &[f64]) -> [Figure; 2] {
    [Figure::predicted_against_true(truth, predicted), Figure::residuals(truth, predicted)]
}

/// Plots the ROC, precision-recall, calibration and gain curves of the models that have scores.
pub(crate) fn plot_score_curves<'a>(
    models: impl IntoIterator<Item = (&'a str, &'a Evaluation<'a>)>,
) -> Vec<Figure> {
    let mut roc_curves = Vec::new();
    let mut precision_recall_curves = Vec::new();
    let mut calibration_curves = Vec::new();
    let mut gain_curves = Vec::new();
    let mut prevalence = 0.0;
    for (name, evaluation) in models {
        let forecasts = evaluation.forecasts();
        if let Ok(bins) = forecasts.and_then(|each| each.calibration_table(CALIBRATION_BIN_COUNT)) {
            let suffix = if evaluation.supports(Metric::RocAuc) { "" } else { " (its top class)" };
            let points = bins.iter().map(|bin| (bin.mean_probability, bin.observed));
            calibration_curves.push(create_curve(format!("{name}{suffix}"), points));
        }
        let Ok(ranking) = evaluation.ranking() else { continue };
        prevalence = ranking.positives() / (ranking.positives() + ranking.negatives());
        if let (Ok(points), Ok(area)) = (ranking.roc_curve(), ranking.roc_auc()) {
            let points = points.map(|point| (point.fpr, point.tpr));
            roc_curves.push(create_curve(format!("{name} (AUC {area:.3})"), points));
        }
        if let (Ok(points), Ok(area)) =
            (ranking.precision_recall_curve(), ranking.average_precision())
        {
            let points = points.map(|point| (point.recall, point.precision));
            precision_recall_curves.push(create_curve(format!("{name} (AP {area:.3})"), points));
        }
        if let Ok(points) = ranking.gain_curve() {
            gain_curves.push(create_curve(name, points.map(|point| (point.fraction, point.gain))));
        }
    }
    let figures = [
        (!roc_curves.is_empty()).then(|| Figure::roc(roc_curves)),
        (!precision_recall_curves.is_empty())
            .then(|| Figure::precision_recall(precision_recall_curves, prevalence)),
        (!calibration_curves.is_empty()).then(|| Figure::calibration(calibration_curves)),
        (!gain_curves.is_empty()).then(|| Figure::gain(gain_curves, prevalence)),
    ];
    figures.into_iter().flatten().collect()
}
