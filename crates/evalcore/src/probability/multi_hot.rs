//! Losses of class probabilities against a truth that may have any number of classes in a row.

use ndarray::ArrayRef2;

use super::forecasts::Forecasts;
use crate::catalog::RowScore;
use crate::matrix::check_same_shape;
use crate::{Deviances, FloatColumn, Metric, Real, Result, weighted_mean};

/// Computes the mean over rows of `loss` summed over the classes, and the same if each column
/// predicted its frequency in `truth`.
///
/// The Brier score sums over all classes, and a log loss over the true ones.
///
/// # Errors
///
/// If the shapes differ, or as [`Forecasts::deviances`].
///
/// ```
/// use evalcore::{Metric, probability::multi_hot_deviances};
/// use ndarray::array;
///
/// let truth = array![[true, true], [false, true]];
/// let probabilities = array![[0.5, 0.5], [0.0, 1.0]];
/// assert_eq!(multi_hot_deviances(&truth, &probabilities, None, Metric::Brier)?.model, 0.25);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn multi_hot_deviances(
    truth: &ArrayRef2<bool>,
    probabilities: &ArrayRef2<impl Real>,
    weights: Option<FloatColumn<'_>>,
    loss: Metric,
) -> Result<Deviances> {
    check_same_shape("probabilities", probabilities.dim(), truth.dim())?;
    let row_score = RowScore::from_metric(loss, "multi_hot_deviances")?;
    let mut sums = Deviances { model: 0.0, null: 0.0 };
    for (flags, column) in truth.columns().into_iter().zip(probabilities.columns()) {
        let forecasts =
            Forecasts::for_class(&flags, &column, &true)?.with_optional_weights(weights)?;
        let mut deviances = forecasts.deviances(loss)?;
        if row_score != RowScore::Brier {
            let average_true_rows = |losses: &dyn Fn(usize) -> f64| {
                let terms = flags
                    .indexed_iter()
                    .map(|(row, &is_true)| if is_true { losses(row) } else { 0.0 });
                weighted_mean(FloatColumn::new(&Vec::from_iter(terms)), weights)
            };
            let model_losses = forecasts.score_rows(row_score)?;
            let (_, null_losses) = forecasts.compare_with_frequencies(row_score)?;
            deviances.model = average_true_rows(&|row| model_losses[row])?;
            deviances.null = average_true_rows(&|_| null_losses[1])?;
        }
        sums.model += deviances.model;
        sums.null += deviances.null;
    }
    Ok(sums)
}
