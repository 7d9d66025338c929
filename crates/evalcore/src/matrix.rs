//! A borrowed matrix of `f32` or `f64` in any layout, behind one type.

use std::ops::Range;

use ndarray::{ArrayBase, ArrayView2, Axis, CowRepr, Ix2};
use outsample_base::parallel;

use crate::summation::ROWS_PER_BLOCK;
use crate::{Error, FloatColumn, InputError, Real};

/// `CowArray` with an explicit element type, which makes it covariant in its lifetime.
pub(crate) type CowMatrix<'a> = ArrayBase<CowRepr<'a, f64>, Ix2, f64>;

pub(crate) trait Matrix: Send + Sync {
    fn row_count(&self) -> usize;

    fn column_count(&self) -> usize;

    fn get_column(&self, column: usize) -> FloatColumn<'_>;

    /// Copies `rows` into `buffer`, in row-major order.
    fn copy_rows<'b>(&self, rows: Range<usize>, buffer: &'b mut Vec<f64>) -> &'b mut [f64];
}

impl<T: Real> Matrix for ArrayView2<'_, T> {
    fn row_count(&self) -> usize {
        self.nrows()
    }

    fn column_count(&self) -> usize {
        self.ncols()
    }

    fn get_column(&self, column: usize) -> FloatColumn<'_> {
        T::into_float_column(self.column(column))
    }

    fn copy_rows<'b>(&self, rows: Range<usize>, buffer: &'b mut Vec<f64>) -> &'b mut [f64] {
        let rows = self.slice_axis(Axis(0), rows.into());
        buffer.clear();
        match rows.as_slice() {
            Some(values) => buffer.extend(values.iter().map(|&value| value.into())),
            None => rows.iter().for_each(|&value| buffer.push(value.into())),
        }
        buffer
    }
}

/// Checks that each of the `values` of one matrix row `is_valid`. `expected` describes the valid
/// values.
#[inline]
pub(crate) fn validate_row(
    argument: &'static str,
    row: usize,
    values: &[f64],
    expected: &'static str,
    is_valid: impl Fn(f64) -> bool,
) -> Result<(), InputError> {
    values.iter().position(|&value| !is_valid(value)).map_or(Ok(()), |column| {
        let value = values[column];
        let column = Some(column);
        Err(InputError::Value { argument, row, column, value, expected })
    })
}

/// Checks that there are rows, and that every value is finite.
pub(crate) fn check_finite(argument: &'static str, matrix: &dyn Matrix) -> Result<(), InputError> {
    if matrix.row_count() == 0 {
        return Err(InputError::Empty { argument });
    }
    let width = matrix.column_count().max(1);
    let mut buffer = Vec::new();
    parallel::split_range(0..matrix.row_count(), ROWS_PER_BLOCK / width).try_for_each(|rows| {
        let mut rows = rows.clone().zip(matrix.copy_rows(rows, &mut buffer).chunks(width));
        rows.try_for_each(|(row, values)| {
            validate_row(argument, row, values, "a finite number", f64::is_finite)
        })
    })
}

/// Checks that a matrix has the `expected` numbers of rows and columns.
pub(crate) fn check_same_shape(
    argument: &'static str,
    found: (usize, usize),
    expected: (usize, usize),
) -> Result<(), Error> {
    (found == expected).ok_or(Error::ShapeMismatch { argument, found, expected })
}
