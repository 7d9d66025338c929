//! The kernels of `outsample.metrics`.
//!
//! The Python side validates the arguments and converts them to aligned arrays. The kernels call
//! evalcore, and return NaN for an undefined value, which the Python side replaces by
//! scikit-learn's convention.

mod aggregation;
mod arrays;
mod classification;
mod clustering;
mod conversion;
mod labels;
mod metric;
mod probability;
mod ranking;
mod regression;

use pyo3::prelude::*;

/// Registers the module `outsample.metrics._kernels`, whose code is part of the native `module`.
pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    const NAME: &str = "outsample.metrics._kernels";
    let py = module.py();
    let kernels = PyModule::new(py, NAME)?;
    kernels.add_class::<metric::Metric>()?;
    aggregation::register(&kernels)?;
    classification::register(&kernels)?;
    clustering::register(&kernels)?;
    conversion::register(&kernels)?;
    labels::register(&kernels)?;
    probability::register(&kernels)?;
    ranking::register(&kernels)?;
    regression::register(&kernels)?;
    py.import("sys")?.getattr("modules")?.set_item(NAME, kernels)
}
