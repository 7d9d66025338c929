use std::ops::Range;

use ndarray::{ArrayBase, ArrayView1, Axis, Ix1, ViewRepr};

use crate::Column;

/// `f32` or `f64`. Arithmetic is always done in `f64`.
pub trait Real: Copy + Into<f64> + Send + Sync + 'static {
    /// Wraps `view` in a [`FloatColumn`], which erases its element type.
    fn into_float_column(view: ArrayView1<'_, Self>) -> FloatColumn<'_>;
}

impl Real for f64 {
    #[inline]
    fn into_float_column(view: ArrayView1<'_, f64>) -> FloatColumn<'_> {
        FloatColumn::F64(view)
    }
}

impl Real for f32 {
    #[inline]
    fn into_float_column(view: ArrayView1<'_, f32>) -> FloatColumn<'_> {
        FloatColumn::F32(view)
    }
}

/// `ArrayView1` with its element type spelled out, which lets the compiler shorten its lifetime.
type View<'a, T> = ArrayBase<ViewRepr<&'a T>, Ix1, T>;

/// A borrowed column of either [`Real`] type, so that a kernel is compiled once, for `&[f64]`.
#[derive(Clone, Copy, Debug)]
pub enum FloatColumn<'a> {
    /// Double precision.
    F64(View<'a, f64>),
    /// Single precision.
    F32(View<'a, f32>),
}

impl<'a> FloatColumn<'a> {
    /// Borrows a column.
    #[inline]
    pub fn new<C: Column<Item: Real> + ?Sized>(column: &'a C) -> Self {
        Real::into_float_column(column.as_view())
    }

    /// Returns the number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::F64(view) => view.len(),
            Self::F32(view) => view.len(),
        }
    }

    /// Returns whether there are no rows.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the value at index `row`.
    ///
    /// # Panics
    ///
    /// If the row is out of range.
    #[inline]
    pub fn at(&self, row: usize) -> f64 {
        match self {
            Self::F64(view) => view[row],
            Self::F32(view) => view[row].into(),
        }
    }

    /// Iterates over the values.
    pub fn iter(self) -> impl ExactSizeIterator<Item = f64> + Clone + 'a {
        (0..self.len()).map(move |row| self.at(row))
    }

    /// Returns the column as a slice, if it is contiguous `f64`.
    #[inline]
    pub fn as_slice(&self) -> Option<&'a [f64]> {
        match self {
            Self::F64(view) => view.to_slice(),
            Self::F32(_) => None,
        }
    }

    /// Returns `rows` as a slice, borrowed if the column is contiguous `f64` and else copied to `buffer`.
    ///
    /// # Panics
    ///
    /// If the rows are out of range.
    #[inline]
    pub fn block<'b>(&'b self, rows: Range<usize>, buffer: &'b mut Vec<f64>) -> &'b [f64] {
        match self.as_slice() {
            Some(values) => &values[rows],
            None => self.copy_block(rows, buffer),
        }
    }

    fn copy_block<'b>(&self, rows: Range<usize>, buffer: &'b mut Vec<f64>) -> &'b [f64] {
        fn extend_as_f64<T: Real>(
            view: &ArrayView1<'_, T>,
            rows: Range<usize>,
            buffer: &mut Vec<f64>,
        ) {
            let view = view.slice_axis(Axis(0), rows.into());
            match view.as_slice() {
                Some(values) => buffer.extend(values.iter().map(|&value| value.into())),
                None => buffer.extend((0..view.len()).map(|row| view[row].into())),
            }
        }
        buffer.clear();
        match self {
            Self::F64(view) => extend_as_f64(view, rows, buffer),
            Self::F32(view) => extend_as_f64(view, rows, buffer),
        }
        buffer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn block_values_are_independent_of_layout() {
        let matrix = ndarray::array![[1.0, 9.0], [2.5, 9.0], [4.0, 9.0]];
        let (strided, single, contiguous) = (matrix.column(0), [1.0f32, 2.5, 4.0], [1.0, 2.5, 4.0]);
        for column in
            [FloatColumn::new(&strided), FloatColumn::new(&single), FloatColumn::new(&contiguous)]
        {
            assert_eq!(column.block(1..3, &mut vec![7.0]), [2.5, 4.0]);
        }
    }
}
