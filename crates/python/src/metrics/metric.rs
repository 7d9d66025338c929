//! The parsed metric that the kernels take, and the conversion of evalcore's results.

use pyo3::prelude::*;

use crate::error::create_input_error;
use crate::runtime::run_detached;

/// A metric of the catalog, parsed once from its name.
#[pyclass(frozen, module = "outsample.metrics._kernels")]
pub(super) struct Metric(pub(super) evalcore::Metric);

#[pymethods]
impl Metric {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        name.parse().map(Self).map_err(create_input_error)
    }
}

/// Runs `job` without the GIL. Its error becomes an `InputError` with scikit-learn's argument names.
pub(super) fn run_kernel<T: Send>(
    py: Python<'_>,
    job: impl FnOnce() -> evalcore::Result<T> + Send,
) -> PyResult<T> {
    run_detached(py, || {
        job().map_err(|error| {
            let message = match error {
                evalcore::Error::Undefined(cause) => format!("the metric is undefined: {cause}"),
                error => error.to_string(),
            };
            create_input_error(
                message.replace("`truth`", "`y_true`").replace("`predicted`", "`y_pred`"),
            )
        })
    })
}

/// Returns NaN for an undefined value. Overflow stays an error, since no convention covers it.
pub(super) fn replace_undefined(result: evalcore::Result<f64>) -> evalcore::Result<f64> {
    match result {
        Err(evalcore::Error::Undefined(cause)) if cause != evalcore::Undefined::Overflow => {
            Ok(f64::NAN)
        }
        result => result,
    }
}

/// Computes D². If the truth is constant, it is NaN for a perfect model and otherwise -∞, or with
/// `force_finite` 1 and 0.
pub(super) fn compute_explained_fraction(
    deviances: evalcore::Deviances,
    force_finite: bool,
) -> evalcore::Result<f64> {
    match (deviances.explained_fraction(), deviances.model == 0.0) {
        (Err(evalcore::Undefined::ConstantTruth), is_perfect) if force_finite => {
            Ok(f64::from(is_perfect))
        }
        (Err(evalcore::Undefined::ConstantTruth), true) => Ok(f64::NAN),
        (Err(evalcore::Undefined::ConstantTruth), false) => Ok(f64::NEG_INFINITY),
        (result, _) => Ok(result?),
    }
}
