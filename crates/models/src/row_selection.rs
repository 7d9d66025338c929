use std::borrow::Cow;
use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use outsample_base::InputError;

use crate::Result;

/// The rows of a feature matrix that a model predicts: all of them, or a list of indices.
#[derive(Clone, Copy)]
pub(crate) struct RowSelection<'a> {
    pub(crate) features: ArrayView2<'a, f64>,
    rows: Option<&'a [usize]>,
}

impl<'a> RowSelection<'a> {
    pub(crate) fn all(features: ArrayView2<'a, f64>) -> Self {
        Self { features, rows: None }
    }

    pub(crate) fn from_indices<'b: 'a>(
        features: ArrayView2<'b, f64>,
        rows: &'a [usize],
    ) -> Result<Self> {
        InputError::check_rows("rows", rows, features.nrows())?;
        Ok(Self { features: features.reborrow(), rows: Some(rows) })
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.map_or(self.features.nrows(), <[usize]>::len)
    }

    /// Returns the row indices for a `range` of the selection.
    pub(crate) fn get_rows(&self, range: Range<usize>) -> Cow<'a, [usize]> {
        match self.rows {
            Some(rows) => Cow::Borrowed(&rows[range]),
            None => range.collect(),
        }
    }
}

/// Copies `rows` into a row-major matrix, several times faster than ndarray's `select`.
pub(crate) fn copy_rows(features: ArrayView2<'_, f64>, rows: &[usize]) -> Result<Array2<f64>> {
    InputError::check_rows("rows", rows, features.nrows())?;
    let mut values = Vec::with_capacity(rows.len() * features.ncols());
    for row in rows.iter().map(|&row| features.row(row)) {
        match row.as_slice() {
            Some(row) => values.extend_from_slice(row),
            None => values.extend((0..row.len()).map(|column| row[column])),
        }
    }
    let shape = (rows.len(), features.ncols());
    Ok(Array2::from_shape_vec(shape, values).expect("every column of every row was copied"))
}
