//! Conversion of lists to arrays, and the scans that validate an array's values.

use numpy::IntoPyArray;
use outsample_base::ndarray::{ArrayD, ArrayView2};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList};

use super::arrays::{FloatMatrix, Floats, match_floats};
use crate::runtime::run_detached;

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(read_numbers, module)?)?;
    module.add_function(wrap_pyfunction!(find_range, module)?)?;
    module.add_function(wrap_pyfunction!(find_row_sum_range, module)?)
}

/// Reads the items of `values`, or of its rows if it is a list of lists of one length. Returns
/// `None` if `read` rejects an item, or the rows differ.
fn read_items<T>(
    values: &Bound<'_, PyList>,
    read: impl Fn(&Bound<'_, PyAny>) -> Option<T>,
) -> Option<ArrayD<T>> {
    let mut numbers = Vec::with_capacity(values.len());
    let mut read_row = |row: &Bound<'_, PyList>| {
        row.iter().try_for_each(|value| read(&value).map(|number| numbers.push(number)))
    };
    let first_row = values.iter().next().and_then(|first| first.cast_into::<PyList>().ok());
    let shape = match first_row.map(|row| row.len()) {
        None => read_row(values).map(|()| vec![values.len()])?,
        Some(column_count) => {
            for row in values {
                read_row(row.cast::<PyList>().ok().filter(|row| row.len() == column_count)?)?;
            }
            vec![values.len(), column_count]
        }
    };
    ArrayD::from_shape_vec(shape, numbers).ok()
}

/// Converts a flat or nested list of ints to int64, or one of ints and floats to float64. Returns
/// `None` for any other list.
#[pyfunction]
fn read_numbers<'py>(values: &Bound<'py, PyList>) -> Option<Bound<'py, PyAny>> {
    let read_integer =
        |value: &Bound<'_, PyAny>| value.cast_exact::<PyInt>().ok()?.extract::<i64>().ok();
    let read_float = |value: &Bound<'_, PyAny>| match value.cast::<PyFloat>() {
        Ok(float) => Some(float.value()),
        Err(_) => read_integer(value).map(|integer| integer as f64),
    };
    let py = values.py();
    match read_items(values, read_integer) {
        Some(integers) => Some(integers.into_pyarray(py).into_any()),
        None => Some(read_items(values, read_float)?.into_pyarray(py).into_any()),
    }
}

/// The minimum and the maximum of some values, in independent lanes so that a scan is vectorized.
struct Extrema<T> {
    minima: [T; LANES],
    maxima: [T; LANES],
    nan_flags: [T; LANES],
}

const LANES: usize = 8;

impl<T: Copy + PartialOrd + From<f32> + Into<f64>> Extrema<T> {
    fn new() -> Self {
        let [minima, maxima, nan_flags] =
            [f32::INFINITY, f32::NEG_INFINITY, 0.0].map(|value| [value.into(); LANES]);
        Self { minima, maxima, nan_flags }
    }

    #[inline(always)]
    fn update(&mut self, lane: usize, value: T) {
        self.minima[lane] = if value < self.minima[lane] { value } else { self.minima[lane] };
        self.maxima[lane] = if value > self.maxima[lane] { value } else { self.maxima[lane] };
        self.nan_flags[lane] =
            if value.partial_cmp(&value).is_none() { value } else { self.nan_flags[lane] };
    }

    fn scan(matrix: ArrayView2<'_, T>) -> Self {
        let mut extrema = Self::new();
        let Some(values) = matrix.as_slice_memory_order() else {
            matrix.for_each(|&value| extrema.update(0, value));
            return extrema;
        };
        let (chunks, remainder) = values.as_chunks::<LANES>();
        for chunk in chunks {
            (0..LANES).for_each(|lane| extrema.update(lane, chunk[lane]));
        }
        remainder.iter().for_each(|&value| extrema.update(0, value));
        extrema
    }

    fn into_range(self) -> (f64, f64) {
        let [minima, maxima, nan_flags] =
            [self.minima, self.maxima, self.nan_flags].map(|lanes| lanes.map(Into::<f64>::into));
        if nan_flags.iter().any(|flag| flag.is_nan()) {
            return (f64::NAN, f64::NAN);
        }
        (
            minima.into_iter().fold(f64::INFINITY, f64::min),
            maxima.into_iter().fold(f64::NEG_INFINITY, f64::max),
        )
    }
}

/// Returns the minimum and the maximum, or NaN for both if a value is NaN.
#[pyfunction]
fn find_range(py: Python<'_>, values: Floats<'_>) -> PyResult<(f64, f64)> {
    let matrix = values.to_matrix()?;
    run_detached(py, || {
        Ok(match_floats!(FloatMatrix, matrix, view => Extrema::scan(view).into_range()))
    })
}

/// Returns the minimum and the maximum of the rows' sums.
#[pyfunction]
fn find_row_sum_range(py: Python<'_>, values: Floats<'_>) -> PyResult<(f64, f64)> {
    fn scan_rows<T: Copy + Into<f64>>(matrix: ArrayView2<'_, T>) -> (f64, f64) {
        let mut extrema = Extrema::new();
        for row in matrix.outer_iter() {
            extrema.update(0, row.fold(0.0, |sum, &value| sum + value.into()));
        }
        extrema.into_range()
    }
    let matrix = values.to_matrix()?;
    run_detached(py, || Ok(match_floats!(FloatMatrix, matrix, view => scan_rows(view))))
}
