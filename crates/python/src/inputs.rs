//! The tables that a command reads.

use std::path::PathBuf;

use commands::ReadingOptions;
use numpy::IntoPyArray;
use outsample_data::{Feature, InferredColumn, Input, Request};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::column::{Column, create_batches};
use crate::keywords::{Keywords, convert_error, parse_options};
use crate::runtime::run_detached;

/// A table as the Python layer passes it.
#[derive(FromPyObject)]
pub(crate) enum TableSource {
    /// Its name and its named columns.
    Columns(String, Vec<(String, Py<Column>)>),
    /// A file, or the name of an embedded data set.
    Path(PathBuf),
}

impl TableSource {
    pub(crate) fn to_input(&self) -> PyResult<Input> {
        match self {
            Self::Columns(name, columns) => {
                let (schema, batches) = create_batches(columns)?;
                Ok(Input::record_batches(name, schema, batches))
            }
            Self::Path(path) => Ok(Input::path_or_dataset(path)),
        }
    }

    pub(crate) fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::Columns(..) => None,
            Self::Path(path) => Some(path),
        }
    }
}

/// A table's name, its default target, and its named columns.
type LoadedTable<'py> = (String, Option<&'static str>, Vec<(String, Bound<'py, PyAny>)>);

/// Reads every column of a file or an embedded data set: numbers as an array, with NaN for a
/// missing value, and text as a list, with `None`.
#[pyfunction]
pub(crate) fn read_table(
    py: Python<'_>,
    path: PathBuf,
    keywords: Keywords,
) -> PyResult<LoadedTable<'_>> {
    let options: ReadingOptions = parse_options(&keywords, |parser| parser)?;
    let read_columns = || -> commands::Result<_> {
        let mut source =
            commands::open_table(Input::path_or_dataset(path), &options.to_read_options(None))?;
        let names = source.columns().to_vec();
        let mut request = Request::new();
        let handles = Vec::from_iter(names.iter().map(|name| request.inferred(name)));
        let mut table = source.read(&request)?;
        let columns = handles.into_iter().map(|handle| take_valid_values(table.take(handle)));
        let columns = columns.collect::<outsample_data::Result<Vec<_>>>()?;
        let target = source.dataset().map(|dataset| dataset.target);
        Ok((source.name().to_owned(), target, Vec::from_iter(names.into_iter().zip(columns))))
    };
    let (name, target, columns) = run_detached(py, || read_columns().map_err(convert_error))?;
    let columns = columns.into_iter().map(|(name, values)| {
        let values = match values {
            Feature::Numbers(numbers) => numbers.into_pyarray(py).into_any(),
            Feature::Text(labels) => {
                let texts = labels
                    .codes
                    .iter()
                    .map(|&code| labels.names.get(code as usize).filter(|name| !name.is_empty()));
                Vec::from_iter(texts).into_bound_py_any(py)?
            }
        };
        Ok((name, values))
    });
    Ok((name, target, columns.collect::<PyResult<_>>()?))
}

/// Returns the values of `column`, unless a cell is neither missing nor of the column's type.
fn take_valid_values(column: InferredColumn) -> outsample_data::Result<Feature> {
    use outsample_data::ErrorKind::{EmptyColumn, Missing};
    match column.error {
        Some(error) if !matches!(error.kind(), Missing | EmptyColumn) => Err(error),
        _ => Ok(column.values),
    }
}
