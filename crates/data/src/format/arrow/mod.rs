//! Arrow record batches. Parquet is read through the same adapter.

pub(super) mod adapter;
mod appender;

use std::fmt::{self, Debug};

use arrow_array::RecordBatch;
use outsample_base::parallel;

use self::adapter::{ArrowColumns, flatten_batch};
use super::pipeline::run_pipeline;
use crate::batch::{Batch, BatchSink, BatchSource, Projection, Schema};
use crate::error::{Error, ErrorKind, Result};

/// The rows that one task converts.
const ROWS_PER_TASK: usize = 1 << 16;

/// A [`BatchSource`] of Arrow record batches in memory, such as those of a data frame.
///
/// The fields of a struct are the columns `struct.field`. A pandas `RangeIndex` in the schema's
/// metadata is a column, and an ordered dictionary gives its order to [`Labels`](crate::Labels).
pub struct ArrowSource {
    columns: ArrowColumns,
    batches: Vec<RecordBatch>,
}

impl ArrowSource {
    /// Creates a source of `batches` that have `schema`.
    ///
    /// # Errors
    ///
    /// If the column types of a batch differ from those of `schema`.
    pub fn new(schema: &arrow_schema::Schema, batches: Vec<RecordBatch>) -> Result<Self> {
        let has_schema = |batch: &RecordBatch| {
            batch
                .columns()
                .iter()
                .map(|array| array.data_type())
                .eq(schema.fields().iter().map(|field| field.data_type()))
        };
        if let Some(index) = batches.iter().position(|batch| !has_schema(batch)) {
            let description =
                format!("the column types of `batches[{index}]` differ from those of `schema`");
            return Err(Error::new(ErrorKind::SchemaMismatch, description));
        }
        let row_count = batches.iter().map(RecordBatch::num_rows).sum();
        Ok(Self { columns: ArrowColumns::new(schema, row_count), batches })
    }

    fn convert_batch(
        &self,
        records: &RecordBatch,
        first_row: usize,
        projection: &Projection,
    ) -> Batch {
        let arrays = flatten_batch(records);
        let mut builders = projection.empty_builders.clone();
        for (builder, columns) in builders.iter_mut().zip(&projection.column_indices) {
            self.columns.append_rows(
                columns,
                |index| &arrays[index],
                first_row,
                records.num_rows(),
                builder,
            );
            if let Some(index) =
                columns.first().and_then(|&column| self.columns.find_stored_index(column))
            {
                arrays[index].declare_order(true, builder);
            }
        }
        Batch::from_builders(builders, records.num_rows())
    }
}

impl BatchSource for ArrowSource {
    fn schema(&self) -> &Schema {
        &self.columns.schema
    }

    fn scan(self: Box<Self>, projection: &Projection, sink: BatchSink<'_>) -> Result<()> {
        let row_bytes = size_of::<f64>() * projection.column_indices.iter().flatten().count();
        let slices = self.batches.iter().flat_map(|records| {
            parallel::split_range(0..records.num_rows(), ROWS_PER_TASK)
                .map(|rows| records.slice(rows.start, rows.len()))
        });
        let jobs = slices.scan(0, |next_row, records| {
            let first_row = *next_row;
            *next_row += records.num_rows();
            Some(((records, first_row), (*next_row - first_row) * row_bytes))
        });
        run_pipeline(
            jobs,
            |(records, first_row)| self.convert_batch(&records, first_row, projection),
            sink,
        )
    }
}

impl Debug for ArrowSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ArrowSource")
            .field("batch_count", &self.batches.len())
            .finish_non_exhaustive()
    }
}
