//! Borrowed NumPy arrays of the dtypes that the kernels take.

use evalcore::{FloatColumn, InputError};
use numpy::{PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArray1, PyReadonlyArrayDyn};
use outsample_base::ndarray::{ArrayView1, ArrayView2, ArrayViewD, Axis, Ix1, Ix2};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

/// A new vector that is returned to Python.
pub(super) type Vector<'py, T> = Bound<'py, PyArray1<T>>;

/// A vector or matrix of floats.
pub(super) enum Floats<'py> {
    F64(PyReadonlyArrayDyn<'py, f64>),
    F32(PyReadonlyArrayDyn<'py, f32>),
}

/// A view of [`Floats`] in which a vector is one column. It can be used without the GIL.
#[derive(Clone, Copy)]
pub(super) enum FloatMatrix<'a> {
    F64(ArrayView2<'a, f64>),
    F32(ArrayView2<'a, f32>),
}

/// A vector of integer labels.
pub(super) enum Integers<'py> {
    I64(PyReadonlyArray1<'py, i64>),
    I32(PyReadonlyArray1<'py, i32>),
    U8(PyReadonlyArray1<'py, u8>),
}

/// A view of [`Integers`] that can be used without the GIL.
#[derive(Clone, Copy)]
pub(super) enum IntegerColumn<'a> {
    I64(ArrayView1<'a, i64>),
    I32(ArrayView1<'a, i32>),
    U8(ArrayView1<'a, u8>),
}

// A derived extractor would build an exception for each variant that does not match.
impl<'py> FromPyObject<'_, 'py> for Floats<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(match object.cast::<PyArrayDyn<f64>>() {
            Ok(array) => Self::F64(array.try_readonly()?),
            Err(_) => Self::F32(object.cast::<PyArrayDyn<f32>>()?.try_readonly()?),
        })
    }
}

impl<'py> FromPyObject<'_, 'py> for Integers<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(if let Ok(array) = object.cast::<PyArray1<i64>>() {
            Self::I64(array.try_readonly()?)
        } else if let Ok(array) = object.cast::<PyArray1<i32>>() {
            Self::I32(array.try_readonly()?)
        } else {
            Self::U8(object.cast::<PyArray1<u8>>()?.try_readonly()?)
        })
    }
}

impl Floats<'_> {
    pub(super) fn to_matrix(&self) -> PyResult<FloatMatrix<'_>> {
        fn reshape<T>(array: ArrayViewD<'_, T>) -> PyResult<ArrayView2<'_, T>> {
            let matrix = match array.ndim() {
                1 => array.into_dimensionality::<Ix1>().map(|vector| vector.insert_axis(Axis(1))),
                _ => array.into_dimensionality::<Ix2>(),
            };
            matrix.map_err(|_| PyTypeError::new_err("expected a vector or a matrix"))
        }
        Ok(match self {
            Self::F64(array) => FloatMatrix::F64(reshape(array.as_array())?),
            Self::F32(array) => FloatMatrix::F32(reshape(array.as_array())?),
        })
    }

    pub(super) fn to_column(&self) -> PyResult<FloatColumn<'_>> {
        let matrix = self.to_matrix()?;
        (matrix.column_count() == 1).ok_or_else(|| PyTypeError::new_err("expected one column"))?;
        Ok(matrix.get_column(0))
    }
}

/// Returns the view of optional `weights`.
pub(super) fn view_weights<'a>(
    weights: &'a Option<Floats<'_>>,
) -> PyResult<Option<FloatColumn<'a>>> {
    weights.as_ref().map(Floats::to_column).transpose()
}

impl<'a> FloatMatrix<'a> {
    pub(super) fn column_count(self) -> usize {
        match self {
            Self::F64(matrix) => matrix.ncols(),
            Self::F32(matrix) => matrix.ncols(),
        }
    }

    pub(super) fn get_column(self, index: usize) -> FloatColumn<'a> {
        match self {
            Self::F64(matrix) => FloatColumn::F64(matrix.index_axis_move(Axis(1), index)),
            Self::F32(matrix) => FloatColumn::F32(matrix.index_axis_move(Axis(1), index)),
        }
    }
}

impl Integers<'_> {
    pub(super) fn to_column(&self) -> IntegerColumn<'_> {
        match self {
            Self::I64(array) => IntegerColumn::I64(array.as_array()),
            Self::I32(array) => IntegerColumn::I32(array.as_array()),
            Self::U8(array) => IntegerColumn::U8(array.as_array()),
        }
    }
}

/// Converts the label `positive` to the type of a column.
pub(super) fn convert_label<L: TryFrom<i64>>(positive: i64) -> Result<L, InputError> {
    L::try_from(positive)
        .map_err(|_| InputError::setting("positive", positive, "in the range of the dtype"))
}

/// Evaluates `$body` with `$view` bound to the typed view in a `FloatColumn` or a `FloatMatrix`.
macro_rules! match_floats {
    ($type:ident, $value:expr, $view:ident => $body:expr) => {
        match $value {
            $type::F64($view) => $body,
            $type::F32($view) => $body,
        }
    };
}

/// Evaluates `$body` with `$view` bound to the typed view in an `IntegerColumn`, or with two views
/// of columns that have the same dtype.
macro_rules! match_integers {
    ($value:expr, $view:ident => $body:expr) => {
        match $value {
            IntegerColumn::I64($view) => $body,
            IntegerColumn::I32($view) => $body,
            IntegerColumn::U8($view) => $body,
        }
    };
    ($pair:expr, ($lhs:ident, $rhs:ident) => $body:expr) => {
        match $pair {
            (IntegerColumn::I64($lhs), IntegerColumn::I64($rhs)) => $body,
            (IntegerColumn::I32($lhs), IntegerColumn::I32($rhs)) => $body,
            (IntegerColumn::U8($lhs), IntegerColumn::U8($rhs)) => $body,
            _ => Err(pyo3::exceptions::PyTypeError::new_err("expected labels of one dtype")),
        }
    };
}

pub(super) use {match_floats, match_integers};
