//! Conversion of Rust errors and panics to Python exceptions.

use std::any::Any;
use std::fmt::Display;

use pyo3::PyErr;
use pyo3::exceptions::PyRuntimeError;

pyo3::import_exception!(outsample._errors, InputError);

/// Creates an `outsample.InputError` with the text of `error`.
pub(crate) fn create_input_error(error: impl Display) -> PyErr {
    InputError::new_err(error.to_string())
}

/// Converts a panic to a `RuntimeError`. PyO3's `PanicException` would escape `except Exception`.
pub(crate) fn convert_panic(payload: Box<dyn Any + Send>) -> PyErr {
    let message = payload
        .downcast_ref::<String>()
        .map(String::as_str)
        .or_else(|| payload.downcast_ref::<&str>().copied())
        .unwrap_or("no message");
    PyRuntimeError::new_err(format!("internal error in outsample, please report it: {message}"))
}
