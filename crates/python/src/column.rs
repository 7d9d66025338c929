//! Arrow columns, built from the buffers and objects that the Python layer passes.

use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::{
    Array, ArrayRef, BooleanArray, DictionaryArray, LargeListArray, NullArray, RecordBatch,
    make_array,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, Schema, SchemaRef, TimeUnit};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use pyo3_arrow::{PyArray, PyChunkedArray, PyTable};

use crate::error::create_input_error;

/// The chunks of one column. Its field's name is not used.
#[pyclass(frozen, module = "outsample._native")]
pub(crate) struct Column {
    field: Field,
    chunks: Vec<ArrayRef>,
}

#[pymethods]
impl Column {
    /// Borrows an aligned, contiguous array of numbers. `time_unit` marks integers as timestamps.
    #[staticmethod]
    #[pyo3(signature = (values, is_missing=None, time_unit=None))]
    fn from_numbers(
        values: PyArray,
        is_missing: Option<PyReadonlyArray1<'_, bool>>,
        time_unit: Option<&str>,
    ) -> PyResult<Self> {
        let (array, _) = values.into_inner();
        let data_type = match time_unit {
            None => array.data_type().clone(),
            Some("D") => DataType::Date32,
            Some("ns") => DataType::Timestamp(TimeUnit::Nanosecond, None),
            Some(_) => DataType::Timestamp(TimeUnit::Microsecond, None),
        };
        let data = array.to_data().into_builder().data_type(data_type);
        let data = data.nulls(is_missing.map(create_null_buffer)).build();
        Ok(Self::from_array(make_array(data.map_err(create_input_error)?)))
    }

    /// Copies bytes that are 0 for false.
    #[staticmethod]
    fn from_booleans(
        values: PyReadonlyArray1<'_, u8>,
        is_missing: Option<PyReadonlyArray1<'_, bool>>,
    ) -> Self {
        let values = values.as_array().iter().map(|&byte| byte != 0).collect();
        Self::from_array(Arc::new(BooleanArray::new(values, is_missing.map(create_null_buffer))))
    }

    /// Copies strings. Any other item is a missing value.
    #[staticmethod]
    fn from_strings(values: &Bound<'_, PyList>) -> PyResult<Self> {
        let mut builder = LargeStringBuilder::with_capacity(values.len(), values.len());
        for value in values {
            builder.append_option(
                value.cast::<PyString>().ok().map(|text| text.to_str()).transpose()?,
            );
        }
        Ok(Self::from_array(Arc::new(builder.finish())))
    }

    /// Creates a categorical column from 32-bit `codes` into `categories`.
    #[staticmethod]
    fn from_categories(codes: &Self, categories: &Self, is_ordered: bool) -> PyResult<Self> {
        let codes = codes.chunks[0].as_primitive::<Int32Type>().clone();
        let array = DictionaryArray::try_new(codes, Arc::clone(&categories.chunks[0]));
        let Self { field, chunks } = Self::from_array(Arc::new(array.map_err(create_input_error)?));
        Ok(Self { field: field.with_dict_is_ordered(is_ordered), chunks })
    }

    /// Creates a column of lists. List `i` has the `items` from 64-bit `offsets[i]` to `offsets[i + 1]`.
    #[staticmethod]
    fn from_lists(
        items: &Self,
        offsets: &Self,
        is_missing: Option<PyReadonlyArray1<'_, bool>>,
    ) -> PyResult<Self> {
        let array = LargeListArray::try_new(
            Arc::new(items.field.clone().with_name("item")),
            OffsetBuffer::new(offsets.chunks[0].as_primitive::<Int64Type>().values().clone()),
            Arc::clone(&items.chunks[0]),
            is_missing.map(create_null_buffer),
        );
        Ok(Self::from_array(Arc::new(array.map_err(create_input_error)?)))
    }

    /// Creates a column whose values are all missing.
    #[staticmethod]
    fn from_row_count(row_count: usize) -> Self {
        Self::from_array(Arc::new(NullArray::new(row_count)))
    }

    /// Borrows an object with the Arrow stream or array interface.
    #[staticmethod]
    fn from_arrow(values: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (chunks, field) = if values.hasattr("__arrow_c_stream__")? {
            values.extract::<PyChunkedArray>()?.into_inner()
        } else {
            let (array, field) = values.extract::<PyArray>()?.into_inner();
            (vec![array], field)
        };
        Ok(Self { field: Arc::unwrap_or_clone(field), chunks })
    }

    fn __len__(&self) -> usize {
        self.chunks.iter().map(Array::len).sum()
    }
}

impl Column {
    fn from_array(array: ArrayRef) -> Self {
        Self { field: Field::new("", array.data_type().clone(), true), chunks: vec![array] }
    }

    /// Returns the index of the row after each chunk.
    fn list_chunk_ends(&self) -> Vec<usize> {
        let ends = self.chunks.iter().scan(0, |end, chunk| {
            *end += chunk.len();
            Some(*end)
        });
        ends.collect()
    }
}

fn create_null_buffer(is_missing: PyReadonlyArray1<'_, bool>) -> NullBuffer {
    is_missing.as_array().iter().map(|is_missing| !is_missing).collect()
}

/// Borrows the named columns of a data frame with the Arrow stream interface.
#[pyfunction]
pub(crate) fn import_frame(frame: PyTable) -> Vec<(String, Column)> {
    let (batches, schema) = frame.into_inner();
    let columns = schema.fields().iter().enumerate().map(|(index, field)| {
        let chunks = batches.iter().map(|batch| Arc::clone(batch.column(index))).collect();
        (field.name().clone(), Column { field: Field::clone(field), chunks })
    });
    columns.collect()
}

/// Combines equally long `columns` into batches without copying. A batch ends wherever a chunk does.
pub(crate) fn create_batches(
    columns: &[(String, Py<Column>)],
) -> PyResult<(SchemaRef, Vec<RecordBatch>)> {
    let fields = columns.iter().map(|(name, column)| column.get().field.clone().with_name(name));
    let schema = Arc::new(Schema::new(Vec::from_iter(fields)));
    let chunk_ends =
        Vec::from_iter(columns.iter().map(|(_, column)| column.get().list_chunk_ends()));
    let mut boundaries = chunk_ends.concat();
    boundaries.push(0);
    boundaries.sort_unstable();
    boundaries.dedup();
    let batches = boundaries.array_windows().map(|&[start, end]| {
        let arrays = columns.iter().zip(&chunk_ends).map(|((_, column), ends)| {
            let index = ends.partition_point(|&chunk_end| chunk_end <= start);
            let chunk = &column.get().chunks[index];
            chunk.slice(start + chunk.len() - ends[index], end - start)
        });
        RecordBatch::try_new(Arc::clone(&schema), arrays.collect()).map_err(create_input_error)
    });
    let batches = batches.collect::<PyResult<_>>()?;
    Ok((schema, batches))
}
