//! Metrics of predicted probabilities: log loss, Brier score, top-k accuracy and calibration.
//!
//! [`Forecasts`] borrows the rows, with one probability each or one per class. It gives values at
//! once, or the summaries [`Mean`] and [`Calibration`], which merge across batches.
//!
//! ```
//! use evalcore::Metric;
//! use evalcore::probability::{Forecasts, Mean};
//!
//! let mut loss = Mean::new(Metric::LogLoss);
//! for (truth, logits) in [([0, 1], [-2.0, 1.5]), ([1, 1], [0.0, 40.0])] {
//!     loss.merge(&Forecasts::new(&truth, &logits)?.logits().mean(Metric::LogLoss)?)?;
//! }
//! assert!((loss.value()? - 0.2554).abs() < 1e-4);
//! # Ok::<(), evalcore::Error>(())
//! ```

mod calibration;
mod calibration_interval;
mod forecasts;
mod logits;
mod mean;
mod metrics;
mod multi_hot;
mod multiclass_auc;
mod null_model;

pub use calibration::{Calibration, CalibrationBin};
pub(crate) use calibration_interval::{BinnedResiduals, ResidualNorms};
pub use forecasts::Forecasts;
pub(crate) use forecasts::encode_truth_as_columns;
pub(crate) use logits::compute_log_odds;
pub use logits::{argmax_rows, sigmoid, softmax};
pub use mean::Mean;
pub use multi_hot::multi_hot_deviances;
use ndarray::ArrayRef2;

use crate::{Column, Label, Metric, Real, Result};

/// Computes the log loss: the mean of `-ln p`, where p is the probability of the true class. Lower
/// is better.
///
/// `probabilities` are those of the positive class: 1 (with 0 or -1) or `true`.
///
/// # Errors
///
/// If the columns are empty or differ in length, a probability is outside 0 to 1, or there is no
/// default positive class. Undefined if a true class has probability 0.
pub fn log_loss(
    truth: impl Column<Item: Label>,
    probabilities: impl Column<Item: Real>,
) -> Result<f64> {
    Forecasts::new(&truth, &probabilities)?.value(Metric::LogLoss)
}

/// Computes the Brier score: the mean of `(truth - probability)²`. Lower is better.
///
/// # Errors
///
/// For the same input as [`log_loss`].
///
/// ```
/// assert_eq!(evalcore::probability::brier([1, 0], [0.5, 0.0])?, 0.125);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn brier(
    truth: impl Column<Item: Label>,
    probabilities: impl Column<Item: Real>,
) -> Result<f64> {
    Forecasts::new(&truth, &probabilities)?.value(Metric::Brier)
}

/// Computes the expected calibration error; see [`Calibration::ece`].
///
/// # Errors
///
/// For the same input as [`log_loss`].
pub fn ece(truth: impl Column<Item: Label>, probabilities: impl Column<Item: Real>) -> Result<f64> {
    Forecasts::new(&truth, &probabilities)?.calibration()?.ece()
}

/// Computes top-k accuracy: the fraction of rows whose class is among the `k` highest scores.
///
/// `scores` has a column for each of `classes`, and need not hold probabilities.
///
/// # Errors
///
/// As [`Forecasts::per_class`], or if `k` is 0 or a score is NaN.
pub fn top_k<L: Label>(
    truth: impl Column<Item = L>,
    scores: &ArrayRef2<impl Real>,
    classes: impl Column<Item = L>,
    k: usize,
) -> Result<f64> {
    Forecasts::per_class(truth, scores, classes)?.logits().value(Metric::TopK(k))
}
