//! Parquet, decoded to Arrow by the parquet crate. Only the projected columns are read.

use std::fmt::Display;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use arrow_schema::{DataType, TimeUnit};
use outsample_base::parallel;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ProjectionMask};
use parquet::basic::Type as PhysicalType;
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, Length};

use super::arrow::adapter::{ArrowColumns, flatten_batch, flatten_fields};
use super::pipeline::run_pipeline;
use crate::batch::{Batch, BatchSink, BatchSource, Projection, Schema};
use crate::byte_stream::SeekableReader;
use crate::column::builder::ColumnBuilder;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{MAX_ROWS, too_many_rows_error};

/// The approximate number of values in a record batch, which keeps it in the cache.
const VALUES_PER_BATCH: usize = 8192;
/// A smaller row group is decoded on one thread.
const MIN_PARALLEL_VALUES: usize = 1 << 16;
/// The most readers for one row group. Creating one takes time proportional to the whole schema.
const MAX_READERS: usize = 64;

pub(super) struct ParquetSource {
    file: SeekableReader,
    metadata: ArrowReaderMetadata,
    columns: ArrowColumns,
    /// The Parquet leaf columns of each stored column. A list of records has several.
    leaf_ranges: Vec<Range<usize>>,
    /// The rows of each row group.
    row_ranges: Vec<Range<usize>>,
}

impl ParquetSource {
    pub(super) fn open(file: SeekableReader) -> Result<Self> {
        let metadata = catch_decoder_panic(|| load_metadata(&file).map_err(corrupt_file_error))?;
        let row_counts = metadata
            .metadata()
            .row_groups()
            .iter()
            .map(|group| usize::try_from(group.num_rows()).unwrap_or(usize::MAX));
        let row_ranges = accumulate_ranges(row_counts);
        let row_count = row_ranges.last().map_or(0, |rows| rows.end);
        (row_count <= MAX_ROWS).ok_or_else(too_many_rows_error)?;
        let fields = flatten_fields(metadata.schema().fields());
        let leaf_ranges =
            accumulate_ranges(fields.iter().map(|(_, field)| count_leaves(field.data_type())));
        Ok(Self {
            file,
            columns: ArrowColumns::new(metadata.schema(), row_count),
            leaf_ranges,
            row_ranges,
            metadata,
        })
    }

    fn read_row_group(&self, row_group: usize, projection: &Projection) -> Result<Batch> {
        let row_count = self.row_ranges[row_group].len();
        let mut builders = projection.empty_builders.clone();
        let request_count = builders.len();
        let is_small = row_count * request_count < MIN_PARALLEL_VALUES;
        let chunk_size =
            if is_small { request_count } else { request_count.div_ceil(MAX_READERS) }.max(1);
        let chunks = builders
            .chunks_mut(chunk_size)
            .zip(projection.column_indices.chunks(chunk_size))
            .collect();
        let results = parallel::map(chunks, |(builders, requests)| {
            catch_decoder_panic(|| self.read_columns(row_group, requests, builders))
        });
        results.into_iter().collect::<Result<()>>()?;
        Ok(Batch::from_builders(builders, row_count))
    }

    /// Decodes the columns of each of `requests` in `row_group` into the corresponding builder.
    fn read_columns(
        &self,
        row_group: usize,
        requests: &[Vec<usize>],
        builders: &mut [ColumnBuilder],
    ) -> Result<()> {
        let rows = &self.row_ranges[row_group];
        let group_metadata = self.metadata.metadata().row_group(row_group);
        let mut stored_indices: Vec<_> = requests
            .iter()
            .flatten()
            .filter_map(|&column| self.columns.find_stored_index(column))
            .collect();
        stored_indices.sort_unstable();
        stored_indices.dedup();
        let leaves = stored_indices.iter().flat_map(|&index| self.leaf_ranges[index].clone());
        let value_count: f64 =
            leaves.clone().map(|leaf| group_metadata.column(leaf).num_values() as f64).sum();
        let batch_size = (VALUES_PER_BATCH as f64 * rows.len() as f64 / value_count) as usize;
        let reader = ParquetRecordBatchReaderBuilder::new_with_metadata(
            self.file.clone(),
            self.metadata.clone(),
        )
        .with_row_groups(vec![row_group])
        .with_projection(ProjectionMask::leaves(self.metadata.parquet_schema(), leaves))
        .with_batch_size(batch_size.clamp(256, VALUES_PER_BATCH))
        .build();
        let mut next_row = rows.start;
        for records in reader.map_err(corrupt_file_error)? {
            let records = records.map_err(corrupt_file_error)?;
            let arrays = flatten_batch(&records);
            let get_array = |index| &arrays[stored_indices.partition_point(|&other| other < index)];
            for (builder, columns) in builders.iter_mut().zip(requests) {
                self.columns.append_rows(columns, get_array, next_row, records.num_rows(), builder);
                if let Some(index) =
                    columns.first().and_then(|&column| self.columns.find_stored_index(column))
                {
                    let chunk = group_metadata.column(self.leaf_ranges[index].start);
                    get_array(index)
                        .declare_order(chunk.dictionary_page_offset().is_some(), builder);
                }
            }
            next_row += records.num_rows();
        }
        (next_row == rows.end)
            .ok_or_else(|| corrupt_file_error("a column has the wrong number of rows"))
    }
}

impl BatchSource for ParquetSource {
    fn schema(&self) -> &Schema {
        &self.columns.schema
    }

    fn scan(self: Box<Self>, projection: &Projection, sink: BatchSink<'_>) -> Result<()> {
        let row_bytes = size_of::<f64>() * projection.column_indices.iter().flatten().count();
        let row_groups = self.row_ranges.iter().enumerate().filter(|(_, rows)| !rows.is_empty());
        let jobs = row_groups.map(|(index, rows)| (index, rows.len().saturating_mul(row_bytes)));
        run_pipeline(
            jobs,
            |row_group| self.read_row_group(row_group, projection),
            |batch| sink(batch?),
        )
    }
}

/// Loads the footer. Spark's INT96 timestamps are read in microseconds, their precision, because a
/// date such as 9999-12-31 overflows in nanoseconds.
fn load_metadata(file: &SeekableReader) -> Result<ArrowReaderMetadata, ParquetError> {
    let metadata = ArrowReaderMetadata::load(file, ArrowReaderOptions::new())?;
    let key_values = metadata.metadata().file_metadata().key_value_metadata();
    let has_arrow_schema =
        key_values.into_iter().flatten().any(|entry| entry.key == ARROW_SCHEMA_META_KEY);
    let roots = metadata.parquet_schema().root_schema().get_fields();
    let is_int96 = |index: usize| {
        roots[index].is_primitive() && roots[index].get_physical_type() == PhysicalType::INT96
    };
    if has_arrow_schema || !(0..roots.len()).any(is_int96) {
        return Ok(metadata);
    }
    let fields = metadata.schema().fields().iter().enumerate().map(|(index, field)| {
        let field = field.as_ref().clone();
        if is_int96(index) {
            field.with_data_type(DataType::Timestamp(TimeUnit::Microsecond, None))
        } else {
            field
        }
    });
    let schema = arrow_schema::Schema::new_with_metadata(
        fields.collect::<Vec<_>>(),
        metadata.schema().metadata().clone(),
    );
    ArrowReaderMetadata::try_new(
        Arc::clone(metadata.metadata()),
        ArrowReaderOptions::new().with_schema(Arc::new(schema)),
    )
}

/// Returns consecutive ranges from 0 with the given `lengths`.
fn accumulate_ranges(lengths: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let ranges = lengths.scan(0usize, |end, length| {
        let start = *end;
        *end = start.saturating_add(length);
        Some(start..*end)
    });
    ranges.collect()
}

fn count_leaves(data_type: &DataType) -> usize {
    match data_type {
        DataType::Struct(fields) => {
            fields.iter().map(|field| count_leaves(field.data_type())).sum()
        }
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::ListView(item)
        | DataType::LargeListView(item)
        | DataType::FixedSizeList(item, _)
        | DataType::Map(item, _) => count_leaves(item.data_type()),
        _ => 1,
    }
}

/// Converts a panic to an error, since the parquet crate panics on some corrupt pages.
fn catch_decoder_panic<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(corrupt_file_error("a page cannot be decoded")))
}

fn corrupt_file_error(cause: impl Display) -> Error {
    Error::new(
        ErrorKind::CorruptFile,
        format!("the Parquet file is truncated or corrupt ({cause})"),
    )
    .with_hint("copy or export it again")
}

impl Length for SeekableReader {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for SeekableReader {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        let mut reader = self.clone();
        reader.seek(SeekFrom::Start(start))?;
        Ok(BufReader::with_capacity(1024, reader))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<bytes::Bytes, ParquetError> {
        if start.saturating_add(length as u64) > self.length {
            return Err(ParquetError::EOF("a page extends beyond the end of the file".into()));
        }
        let mut bytes = vec![0; length];
        self.get_read(start)?.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
