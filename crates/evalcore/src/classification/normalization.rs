//! Rescalings of confusion counts.

use ndarray::{ArrayRef2, Axis};

use super::confusion::Confusion;
use crate::{Label, Metric, Result, Undefined};

impl<L: Label> Confusion<L> {
    /// Computes balanced accuracy, rescaled so that chance gives 0 and a perfect model 1.
    ///
    /// # Errors
    ///
    /// If there are no rows. Undefined if the truth has one class.
    pub fn adjusted_balanced_accuracy(&self) -> Result<f64> {
        let balanced_accuracy = self.value(Metric::BalancedAccuracy)?;
        let class_count =
            self.class_counts().iter().filter(|counts| counts.support() > 0.0).count();
        (class_count > 1).ok_or(Undefined::OneTrueClass)?;
        Ok((class_count as f64 * balanced_accuracy - 1.0) / (class_count - 1) as f64)
    }
}

/// Divides a confusion matrix by its sums along `axis`, or by its total if `axis` is `None`.
/// Cells whose sum is 0 stay 0.
///
/// ```
/// use ndarray::{Axis, array};
///
/// let mut matrix = array![[1.0, 3.0], [0.0, 0.0]];
/// evalcore::classification::normalize_matrix(&mut matrix, Some(Axis(1)));
/// assert_eq!(matrix, array![[0.25, 0.75], [0.0, 0.0]]);
/// ```
pub fn normalize_matrix(matrix: &mut ArrayRef2<f64>, axis: Option<Axis>) {
    let sums = match axis {
        Some(axis) => matrix.sum_axis(axis).insert_axis(axis),
        None => ndarray::array![[matrix.sum()]],
    };
    matrix.zip_mut_with(&sums, |cell, &sum| *cell = if sum > 0.0 { *cell / sum } else { 0.0 });
}
