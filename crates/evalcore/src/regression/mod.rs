//! Regression metrics.
//!
//! Each function takes two columns of `f32` or `f64`. [`ErrorSums`] takes weights and batches, and
//! gives several metrics from one pass.

mod linearization;
mod loss;
mod median;
mod null_model;
mod pairs;
mod scaled_sum;
mod summary;
mod tweedie;
mod value_pairs;
mod variance;

pub(crate) use linearization::Linearization;
pub(crate) use median::MedianError;
pub(crate) use null_model::{NullComparison, repeat_value};
pub(crate) use pairs::{Buffers, Pairs};
pub use summary::ErrorSums;
use summary::require_finite;
pub use value_pairs::ValuePairs;

use crate::catalog::Loss;
use crate::{Column, Metric, Real, Result};

fn compute_metric(pairs: &Pairs<'_>, metric: Metric) -> Result<f64> {
    ErrorSums::from_pairs(pairs, metric)?.value(metric)
}

#[inline(always)]
fn compute_mean(pairs: &Pairs<'_>, loss: Loss) -> Result<f64> {
    require_finite(loss.compute_mean(pairs)?.to_f64())
}

/// Computes the mean squared error: the mean of `(predicted - truth)²`. Lower is better.
///
/// # Errors
///
/// If the columns are empty, differ in length, or hold a value that is not finite.
///
/// ```
/// assert_eq!(evalcore::regression::mse(&[1.0, 4.0], &[2.0, 1.0])?, 5.0);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn mse(truth: impl Column<Item: Real>, predicted: impl Column<Item: Real>) -> Result<f64> {
    compute_mean(&Pairs::new(&truth, &predicted)?, Loss::Squared)
}

/// Computes the root mean squared error: the root of [`mse`], in the target's unit. Lower is
/// better.
///
/// # Errors
///
/// As [`mse`].
pub fn rmse(truth: impl Column<Item: Real>, predicted: impl Column<Item: Real>) -> Result<f64> {
    require_finite(Loss::Squared.compute_mean(&Pairs::new(&truth, &predicted)?)?.sqrt())
}

/// Computes the mean absolute error: the mean of `|predicted - truth|`, in the target's unit. Lower
/// is better.
///
/// # Errors
///
/// As [`mse`].
///
/// ```
/// assert_eq!(evalcore::regression::mae(&[1.0, 4.0], &[2.0, 1.0])?, 2.0);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn mae(truth: impl Column<Item: Real>, predicted: impl Column<Item: Real>) -> Result<f64> {
    compute_mean(&Pairs::new(&truth, &predicted)?, Loss::Absolute)
}

/// Computes R²: `1 - mse / variance of the truth`. 1 is perfect, and 0 is what the truth's mean
/// scores.
///
/// # Errors
///
/// As [`mse`]. Undefined if the truth is constant.
pub fn r2(truth: impl Column<Item: Real>, predicted: impl Column<Item: Real>) -> Result<f64> {
    compute_metric(&Pairs::new(&truth, &predicted)?, Metric::R2)
}

/// Computes [`r2`] after the mean error is removed:
/// `1 - variance of the errors / variance of the truth`.
///
/// # Errors
///
/// As [`mse`]. Undefined if the truth is constant.
pub fn explained_variance(
    truth: impl Column<Item: Real>,
    predicted: impl Column<Item: Real>,
) -> Result<f64> {
    compute_metric(&Pairs::new(&truth, &predicted)?, Metric::ExplainedVariance)
}

/// Computes the mean absolute percentage error, as a fraction: the mean of
/// `|predicted - truth| / |truth|`.
///
/// # Errors
///
/// As [`mse`]. Undefined if a true value is 0.
///
/// ```
/// assert_eq!(evalcore::regression::mape(&[1.0, 4.0], &[2.0, 1.0])?, 0.875);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn mape(truth: impl Column<Item: Real>, predicted: impl Column<Item: Real>) -> Result<f64> {
    compute_mean(&Pairs::new(&truth, &predicted)?, Loss::Relative)
}

/// Computes the symmetric MAPE, from 0 to 2: the mean of
/// `2 |predicted - truth| / (|truth| + |predicted|)`. A row where both are 0 has no error.
///
/// # Errors
///
/// As [`mse`].
pub fn smape(truth: impl Column<Item: Real>, predicted: impl Column<Item: Real>) -> Result<f64> {
    compute_mean(&Pairs::new(&truth, &predicted)?, Loss::SymmetricRelative)
}

/// Computes the weighted absolute percentage error: `Σ |predicted - truth| / Σ |truth|`.
///
/// # Errors
///
/// As [`mse`]. Undefined if every true value is 0.
pub fn wape(truth: impl Column<Item: Real>, predicted: impl Column<Item: Real>) -> Result<f64> {
    compute_metric(&Pairs::new(&truth, &predicted)?, Metric::Wape)
}

/// Computes the mean squared logarithmic error: the mean of `(ln(1 + predicted) - ln(1 + truth))²`.
///
/// # Errors
///
/// As [`mse`]. Undefined if a value is at or below -1.
pub fn msle(truth: impl Column<Item: Real>, predicted: impl Column<Item: Real>) -> Result<f64> {
    compute_mean(&Pairs::new(&truth, &predicted)?, Loss::SquaredLog)
}

/// Computes the root of [`msle`].
///
/// # Errors
///
/// As [`mse`]. Undefined if a value is at or below -1.
pub fn rmsle(truth: impl Column<Item: Real>, predicted: impl Column<Item: Real>) -> Result<f64> {
    require_finite(Loss::SquaredLog.compute_mean(&Pairs::new(&truth, &predicted)?)?.sqrt())
}

/// Computes the median of `|predicted - truth|`, which is robust to outliers.
///
/// # Errors
///
/// As [`mse`].
pub fn median_ae(
    truth: impl Column<Item: Real>,
    predicted: impl Column<Item: Real>,
) -> Result<f64> {
    Ok(MedianError::new(Pairs::new(&truth, &predicted)?)?.value)
}

/// Computes the largest `|predicted - truth|`.
///
/// # Errors
///
/// As [`mse`].
pub fn max_error(
    truth: impl Column<Item: Real>,
    predicted: impl Column<Item: Real>,
) -> Result<f64> {
    compute_metric(&Pairs::new(&truth, &predicted)?, Metric::MaxError)
}

/// Computes the mean of `predicted - truth`: above 0 where the model predicts too much.
///
/// # Errors
///
/// As [`mse`].
pub fn mean_error(
    truth: impl Column<Item: Real>,
    predicted: impl Column<Item: Real>,
) -> Result<f64> {
    compute_mean(&Pairs::new(&truth, &predicted)?, Loss::Signed)
}

/// Computes the loss that the true `quantile` minimizes: the mean of `quantile * |error|` where the
/// prediction is too low, and of `(1 - quantile) * |error|` where it is too high.
///
/// # Errors
///
/// As [`mse`], or if the quantile is outside 0 to 1.
pub fn pinball(
    truth: impl Column<Item: Real>,
    predicted: impl Column<Item: Real>,
    quantile: f64,
) -> Result<f64> {
    compute_metric(&Pairs::new(&truth, &predicted)?, Metric::Pinball(quantile))
}

/// Computes the mean Poisson deviance: the mean of
/// `2 (truth ln(truth / predicted) - truth + predicted)`.
///
/// # Errors
///
/// As [`mse`]. Undefined if a true value is negative or a prediction is not above 0.
pub fn poisson_deviance(
    truth: impl Column<Item: Real>,
    predicted: impl Column<Item: Real>,
) -> Result<f64> {
    compute_mean(&Pairs::new(&truth, &predicted)?, Loss::Poisson)
}

/// Computes the mean gamma deviance: the mean of
/// `2 (ln(predicted / truth) + truth / predicted - 1)`.
///
/// # Errors
///
/// As [`mse`]. Undefined if a value is not above 0.
pub fn gamma_deviance(
    truth: impl Column<Item: Real>,
    predicted: impl Column<Item: Real>,
) -> Result<f64> {
    compute_mean(&Pairs::new(&truth, &predicted)?, Loss::Gamma)
}
