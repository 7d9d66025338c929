//! Finds the feature that caused a non-finite result. Solvers check only their results, and scan
//! the input only after a failure.

use ndarray::ArrayView2;
use outsample_base::InputError;

use crate::Error;

/// A feature above this magnitude can make a sum of squares overflow.
const MAX_SAFE_MAGNITUDE: f64 = 1e140;

/// Returns the error for a `quantity` that was computed from `rows` and is not finite: the first
/// non-finite feature value, or else an overflow.
pub(crate) fn diagnose_non_finite(
    features: ArrayView2<'_, f64>,
    rows: &[usize],
    quantity: &'static str,
) -> Error {
    for &row in rows {
        if let Some(column) = features.row(row).iter().position(|value| !value.is_finite()) {
            return invalid_feature_error(features, row, column, "a finite number");
        }
    }
    Error::Overflow { quantity, column: find_overflowing_column(features, rows) }
}

/// Returns the column with the largest magnitude in `rows`, if that is large enough to overflow.
pub(crate) fn find_overflowing_column(
    features: ArrayView2<'_, f64>,
    rows: &[usize],
) -> Option<usize> {
    let values = rows.iter().flat_map(|&row| features.row(row).into_iter().enumerate());
    let (column, value) = values.max_by(|lhs, rhs| lhs.1.abs().total_cmp(&rhs.1.abs()))?;
    (value.abs() > MAX_SAFE_MAGNITUDE).then_some(column)
}

pub(crate) fn invalid_feature_error(
    features: ArrayView2<'_, f64>,
    row: usize,
    column: usize,
    expected: &'static str,
) -> Error {
    let value = features[[row, column]];
    InputError::Value { argument: "features", row, column: Some(column), value, expected }.into()
}
