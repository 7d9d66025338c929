//! `outsample._native`, the private native module of the Python package.
#![cfg(feature = "extension")]

mod accumulator;
mod column;
mod error;
mod estimator;
mod inputs;
mod job;
mod keywords;
mod metrics;
mod outputs;
mod report;
mod run;
mod runtime;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command line on `arguments`, which exclude the program's name, and returns its exit status.
#[pyfunction]
fn run_command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| outsample_cli::run(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    runtime::initialize();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<accumulator::Accumulator>()?;
    module.add_class::<column::Column>()?;
    module.add_class::<report::Report>()?;
    module.add_function(wrap_pyfunction!(column::import_frame, module)?)?;
    module.add_function(wrap_pyfunction!(inputs::read_table, module)?)?;
    module.add_function(wrap_pyfunction!(report::restore_report, module)?)?;
    module.add_function(wrap_pyfunction!(run::run_command, module)?)?;
    module.add_function(wrap_pyfunction!(run_command_line, module)?)?;
    module.add_function(wrap_pyfunction!(runtime::count_cores, module)?)?;
    metrics::register(module)
}
