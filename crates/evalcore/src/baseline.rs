//! Constant baselines: the metrics of a model that ignores the features.

use ndarray::aview1;

use crate::evaluation::{ClassPriors, compute_mean};
use crate::regression::repeat_value;
use crate::{
    EncodedPredictions, Evaluation, FloatColumn, Metric, Result, ScoreKind, Scores, Undefined,
    transpose_undefined,
};

/// The best constant prediction for some rows, and its metrics on those rows.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Baseline {
    /// The prediction for every row.
    pub prediction: BaselinePrediction,
    /// The value of each metric. One that needs other predictions is [`Undefined::MissingInput`].
    pub values: Vec<Result<f64, Undefined>>,
}

/// A constant prediction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum BaselinePrediction {
    /// The weighted mean of the truth.
    Mean(f64),
    /// The code of the class with the largest weight, the lowest on a tie. The predicted
    /// probabilities are the class priors.
    MajorityClass(u32),
}

/// Computes `metrics` for the constant baseline of the truth, weights and counts of `models[0]`.
/// The baseline has a probability for each class if any of `models` has a score for each class.
///
/// Returns `None` if there is no model, the task is neither regression nor classification, or the
/// mean of the truth overflows.
///
/// # Errors
///
/// As [`Evaluation::value`], except for an undefined value.
///
/// ```
/// use evalcore::{BaselinePrediction, Evaluation, Metric, evaluate_baseline};
///
/// let model = Evaluation::regression(&[1.0, 2.0, 6.0], &[1.5, 2.0, 5.0])?;
/// let baseline = evaluate_baseline(&[&model], &[Metric::Mae, Metric::R2])?.unwrap();
/// assert_eq!(baseline.prediction, BaselinePrediction::Mean(3.0));
/// assert_eq!(baseline.values, [Ok(2.0), Ok(0.0)]);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn evaluate_baseline(
    models: &[&Evaluation<'_>],
    metrics: &[Metric],
) -> Result<Option<Baseline>> {
    let Some(first) = models.first() else { return Ok(None) };
    if let Some((truth, _)) = first.as_values() {
        return evaluate_mean(truth, first.design.combined_weights(), metrics);
    }
    let matrix_width = models.iter().find_map(|model| match model.as_encoded()?.scores? {
        (Scores::PerClass(matrix), _) => Some(matrix.ncols()),
        (Scores::Positive(_), _) => None,
    });
    let evaluate = |encoded| {
        evaluate_majority(encoded, first.design.combined_weights(), matrix_width, metrics)
    };
    first.as_encoded().map(evaluate).transpose()
}

fn evaluate_mean(
    truth: FloatColumn<'_>,
    weights: Option<FloatColumn<'_>>,
    metrics: &[Metric],
) -> Result<Option<Baseline>> {
    let Some(mean) = compute_mean(truth, weights)? else { return Ok(None) };
    let model = Evaluation::from_columns(truth, repeat_value(&mean, truth.len()), weights)?;
    let mut values = evaluate_metrics(&model, metrics)?;
    for (value, metric) in values.iter_mut().zip(metrics) {
        // These are 0 for the exact mean by definition. Any other result is the rounding of `mean`.
        if matches!(
            metric,
            Metric::R2 | Metric::ExplainedVariance | Metric::MeanError | Metric::D2Tweedie(_)
        ) {
            *value = value.and(Ok(0.0));
        }
    }
    Ok(Some(Baseline { prediction: BaselinePrediction::Mean(mean), values }))
}

/// Evaluates one row per class, weighted by the class's total weight, which gives the same metrics
/// as all the rows do.
fn evaluate_majority(
    model: EncodedPredictions<'_>,
    weights: Option<FloatColumn<'_>>,
    matrix_width: Option<usize>,
    metrics: &[Metric],
) -> Result<Baseline> {
    let priors = ClassPriors::new(model.truth, weights, matrix_width)?;
    let class_count = priors.class_weights.len();
    let majority = priors.majority_class;
    let prior_row = aview1(&priors.probabilities);
    let scores = priors.to_scores(&prior_row, class_count, model.positive);
    let truth = Vec::from_iter(0..class_count as u32);
    let predicted = vec![majority; class_count];
    let baseline = Evaluation::from_encoded(EncodedPredictions {
        truth: &truth,
        predicted: Some(&predicted),
        scores: scores.map(|scores| (scores, ScoreKind::Probability)),
        positive: model.positive,
        labels: model.labels,
    })?;
    let values = evaluate_metrics(&baseline.with_weights(&priors.class_weights)?, metrics)?;
    Ok(Baseline { prediction: BaselinePrediction::MajorityClass(majority), values })
}

fn evaluate_metrics(
    model: &Evaluation<'_>,
    metrics: &[Metric],
) -> Result<Vec<Result<f64, Undefined>>> {
    let evaluate = |&metric: &Metric| {
        model.require_input(metric)?;
        model.value(metric)
    };
    metrics.iter().map(evaluate).map(transpose_undefined).collect()
}
