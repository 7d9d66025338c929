//! Metrics of predicted labels.
//!
//! [`Confusion`] counts the rows once and gives every label metric. It also takes weights, batches
//! and a positive class. The functions are shorthands for its most common uses.

mod averaged_f_score;
mod cell_influence;
mod cells;
mod class_counts;
mod confusion;
mod dual;
mod formula;
mod jackknife;
mod label_influence;
mod normalization;
mod proportion;
mod weighted_kappa;

pub use crate::catalog::Average;
pub use averaged_f_score::AveragedFScore;
pub(crate) use cell_influence::ClassGradient;
pub use cells::Cell;
pub(crate) use cells::CellTable;
pub use class_counts::ClassCounts;
pub use confusion::Confusion;
pub(crate) use confusion::validate_label_list;
pub(crate) use formula::{PerClassCounts, PositiveClass};
pub(crate) use jackknife::{
    ClassJackknife, OutcomeTotals, check_singleton_fraction, estimate_class_sizes,
    has_small_classes, list_cell_outcomes,
};
pub(crate) use label_influence::LabelInfluence;
pub use normalization::normalize_matrix;
pub(crate) use proportion::Proportion;

use crate::{Column, Label, Metric, Result};

/// Computes the fraction of rows whose predicted label is the true one.
///
/// # Errors
///
/// If the columns are empty or differ in length.
///
/// ```
/// assert_eq!(evalcore::classification::accuracy(&[1, 0, 1, 1], &[1, 0, 0, 1])?, 0.75);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn accuracy<L: Label>(
    truth: impl Column<Item = L>,
    predicted: impl Column<Item = L>,
) -> Result<f64> {
    Confusion::new(truth, predicted)?.value(Metric::Accuracy)
}

/// Computes the fraction of rows whose predicted label is incorrect.
///
/// # Errors
///
/// As [`accuracy`].
pub fn error_rate<L: Label>(
    truth: impl Column<Item = L>,
    predicted: impl Column<Item = L>,
) -> Result<f64> {
    Confusion::new(truth, predicted)?.value(Metric::ErrorRate)
}

/// Computes the mean of the true classes' recalls.
///
/// # Errors
///
/// As [`accuracy`].
pub fn balanced_accuracy<L: Label>(
    truth: impl Column<Item = L>,
    predicted: impl Column<Item = L>,
) -> Result<f64> {
    Confusion::new(truth, predicted)?.value(Metric::BalancedAccuracy)
}

/// Computes the geometric mean of the true classes' recalls.
///
/// # Errors
///
/// As [`accuracy`].
pub fn g_mean<L: Label>(
    truth: impl Column<Item = L>,
    predicted: impl Column<Item = L>,
) -> Result<f64> {
    Confusion::new(truth, predicted)?.value(Metric::GMean)
}

/// Computes Matthews' correlation between truth and prediction, from -1 to 1.
///
/// # Errors
///
/// As [`accuracy`]. Undefined if either side has only one class.
pub fn mcc<L: Label>(
    truth: impl Column<Item = L>,
    predicted: impl Column<Item = L>,
) -> Result<f64> {
    Confusion::new(truth, predicted)?.value(Metric::Mcc)
}

/// Computes Cohen's kappa: `(accuracy - chance) / (1 - chance)`.
///
/// # Errors
///
/// As [`accuracy`]. Undefined if both sides hold one and the same class.
pub fn kappa<L: Label>(
    truth: impl Column<Item = L>,
    predicted: impl Column<Item = L>,
) -> Result<f64> {
    Confusion::new(truth, predicted)?.value(Metric::Kappa)
}

/// Computes `TP / (TP + FP)`: the fraction of the predicted positives that are correct.
///
/// # Errors
///
/// As [`accuracy`]. With [`Average::Binary`], also if the labels imply no positive class;
/// undefined if no row is predicted positive.
pub fn precision<L: Label>(
    truth: impl Column<Item = L>,
    predicted: impl Column<Item = L>,
    average: Average,
) -> Result<f64> {
    Confusion::new(truth, predicted)?.value(Metric::Precision(average))
}

/// Computes `TP / (TP + FN)`: the fraction of the positives that are predicted positive.
///
/// # Errors
///
/// As [`accuracy`]. With [`Average::Binary`], also if the labels imply no positive class;
/// undefined if there are no positives.
pub fn recall<L: Label>(
    truth: impl Column<Item = L>,
    predicted: impl Column<Item = L>,
    average: Average,
) -> Result<f64> {
    Confusion::new(truth, predicted)?.value(Metric::Recall(average))
}

/// Computes the harmonic mean of precision and recall: `2 TP / (2 TP + FP + FN)`.
///
/// # Errors
///
/// As [`accuracy`]. With [`Average::Binary`], also if the labels imply no positive class;
/// undefined if the positive class occurs on neither side.
pub fn f1<L: Label>(
    truth: impl Column<Item = L>,
    predicted: impl Column<Item = L>,
    average: Average,
) -> Result<f64> {
    Confusion::new(truth, predicted)?.value(Metric::F1(average))
}

/// Computes [`f1`] with recall weighted `beta` times as much:
/// `(1 + β²) TP / ((1 + β²) TP + FP + β² FN)`.
///
/// # Errors
///
/// As [`f1`], or if `beta` is not above 0.
pub fn fbeta<L: Label>(
    truth: impl Column<Item = L>,
    predicted: impl Column<Item = L>,
    average: Average,
    beta: f64,
) -> Result<f64> {
    Confusion::new(truth, predicted)?.value(Metric::Fbeta(average, beta))
}
