//! The kernels of the regression metrics. Each returns a value for each output.

use evalcore::regression::ValuePairs;
use pyo3::prelude::*;

use super::arrays::{Floats, view_weights};
use super::metric::{Metric, compute_explained_fraction, run_kernel};

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(compute_errors, module)?)?;
    module.add_function(wrap_pyfunction!(compute_floored_mape, module)?)?;
    module.add_function(wrap_pyfunction!(compute_explained_fractions, module)?)
}

fn map_outputs<T: Send>(
    py: Python<'_>,
    truth: &Floats<'_>,
    predicted: &Floats<'_>,
    weights: &Option<Floats<'_>>,
    compute: impl Fn(ValuePairs<'_>) -> evalcore::Result<T> + Sync,
) -> PyResult<Vec<T>> {
    let truth = truth.to_matrix()?;
    let predicted = predicted.to_matrix()?;
    let weights = view_weights(weights)?;
    let compute_output = |output| {
        compute(ValuePairs::new(truth.get_column(output), predicted.get_column(output), weights)?)
    };
    run_kernel(py, || (0..truth.column_count()).map(compute_output).collect())
}

#[pyfunction]
fn compute_errors(
    py: Python<'_>,
    metric: &Metric,
    truth: Floats<'_>,
    predicted: Floats<'_>,
    weights: Option<Floats<'_>>,
) -> PyResult<Vec<f64>> {
    map_outputs(py, &truth, &predicted, &weights, |pairs| pairs.value(metric.0))
}

#[pyfunction]
fn compute_floored_mape(
    py: Python<'_>,
    truth: Floats<'_>,
    predicted: Floats<'_>,
    weights: Option<Floats<'_>>,
    floor: f64,
) -> PyResult<Vec<f64>> {
    map_outputs(py, &truth, &predicted, &weights, |pairs| pairs.floored_mape(floor))
}

/// Returns the outputs' scores, and their null deviances.
#[pyfunction]
fn compute_explained_fractions(
    py: Python<'_>,
    metric: &Metric,
    truth: Floats<'_>,
    predicted: Floats<'_>,
    weights: Option<Floats<'_>>,
    force_finite: bool,
) -> PyResult<(Vec<f64>, Vec<f64>)> {
    let outputs = map_outputs(py, &truth, &predicted, &weights, |pairs| {
        let deviances = pairs.deviances(metric.0)?;
        Ok((compute_explained_fraction(deviances, force_finite)?, deviances.null))
    })?;
    Ok(outputs.into_iter().unzip())
}
