//! Weighted sums and means.

use pyo3::prelude::*;

use super::arrays::{Floats, view_weights};
use super::metric::run_kernel;

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(compute_sum, module)?)?;
    module.add_function(wrap_pyfunction!(compute_mean, module)?)
}

#[pyfunction]
fn compute_sum(py: Python<'_>, values: Floats<'_>, weights: Option<Floats<'_>>) -> PyResult<f64> {
    let values = values.to_column()?;
    let weights = view_weights(&weights)?;
    run_kernel(py, || evalcore::weighted_sum(values, weights))
}

#[pyfunction]
fn compute_mean(py: Python<'_>, values: Floats<'_>, weights: Option<Floats<'_>>) -> PyResult<f64> {
    let values = values.to_column()?;
    let weights = view_weights(&weights)?;
    run_kernel(py, || evalcore::weighted_mean(values, weights))
}
