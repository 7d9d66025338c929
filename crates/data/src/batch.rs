//! The interface that every input format implements.

use crate::cell::value::Cell;
use crate::column::builder::ColumnBuilder;
use crate::error::{Position, Result};
use crate::options::Delimiter;
use crate::runs::Runs;
use crate::totals::SummaryRow;

/// An open table that has a schema and yields the projected columns in batches of rows.
///
/// A source provides names and typed cells. Their interpretation as numbers, labels or times is the
/// same for all sources. [`Input::from_fn`](crate::Input::from_fn) makes one readable.
///
/// ```
/// use outsample_data::{BatchSink, BatchSource, Cell, Input, Projection, ReadOptions};
/// use outsample_data::{Request, Result, Rule, Schema, Source};
///
/// struct Squares(Schema);
///
/// impl BatchSource for Squares {
///     fn schema(&self) -> &Schema {
///         &self.0
///     }
///
///     fn scan(self: Box<Self>, projection: &Projection, sink: BatchSink<'_>) -> Result<()> {
///         let mut batch = projection.create_batch();
///         for n in 1..=3 {
///             batch.push_row(projection, |column| Cell::Integer([n, n * n][column]));
///         }
///         sink(batch)
///     }
/// }
///
/// let input = Input::from_fn("squares", || Ok(Box::new(Squares(Schema::new(["n", "square"])))));
/// let mut request = Request::new();
/// let square = request.numbers("square", Rule::Finite);
/// let mut table = Source::open([input], &ReadOptions::default())?.read(&request)?;
/// assert_eq!(table.take(square), [1.0, 4.0, 9.0]);
/// # Ok::<(), outsample_data::Error>(())
/// ```
pub trait BatchSource: Send {
    /// Returns the columns that are known so far.
    fn schema(&self) -> &Schema;

    /// Extends the schema with the columns that only a full pass can find, such as late JSON keys.
    ///
    /// # Errors
    ///
    /// If the input cannot be read.
    fn complete_schema(&mut self) -> Result<()> {
        Ok(())
    }

    /// Passes all rows of the projected columns to `sink`, in order.
    ///
    /// # Errors
    ///
    /// If the input cannot be read, or `sink` fails.
    fn scan(self: Box<Self>, projection: &Projection, sink: BatchSink<'_>) -> Result<()>;
}

/// The consumer of a source's batches.
pub type BatchSink<'a> = &'a mut (dyn FnMut(Batch) -> Result<()> + Send);

/// The columns of a source, and the layout of its file.
#[derive(Clone, Debug)]
pub struct Schema {
    /// The names in file order, which need not be valid UTF-8.
    pub(crate) column_names: Vec<Vec<u8>>,
    /// The line or row at which the first batch starts.
    pub(crate) first_position: Position,
    /// Whether the names come from a detected header row.
    pub(crate) has_header_row: bool,
    /// The delimiter, if the source is delimited text.
    pub(crate) delimiter: Option<Delimiter>,
    /// For delimited text, whether each name is quoted.
    pub(crate) is_name_quoted: Vec<bool>,
}

impl Schema {
    /// Creates a schema with `column_names`, whose rows are numbered from 1.
    pub fn new(column_names: impl IntoIterator<Item: AsRef<[u8]>>) -> Self {
        Self {
            column_names: column_names.into_iter().map(|name| name.as_ref().to_vec()).collect(),
            first_position: Position::Row(1),
            has_header_row: false,
            delimiter: None,
            is_name_quoted: Vec::new(),
        }
    }

    /// Returns the column names in file order. They need not be valid UTF-8.
    pub fn column_names(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.column_names.iter().map(Vec::as_slice)
    }
}

/// The columns to read from a source, and the type requested for each.
#[derive(Debug)]
pub struct Projection {
    /// For each request, the indices of its columns in the schema.
    pub(crate) column_indices: Vec<Vec<usize>>,
    /// For each request, an empty builder.
    pub(crate) empty_builders: Vec<ColumnBuilder>,
}

impl Projection {
    /// Creates a batch with no rows.
    pub fn create_batch(&self) -> Batch {
        Batch::from_builders(self.empty_builders.clone(), 0)
    }
}

/// Consecutive rows of the projected columns. Batches are independent, so threads can fill them.
#[derive(Debug)]
pub struct Batch {
    pub(crate) builders: Vec<ColumnBuilder>,
    /// The line or row of each row, relative to the start of the batch.
    pub(crate) positions: Runs,
    /// The number of lines or rows that the batch spans, empty ones included.
    pub(crate) position_count: usize,
    /// Those of the last rows that have a label such as `Total`.
    pub(crate) summary_rows: Vec<SummaryRow>,
}

impl Batch {
    /// Creates a batch of `builders` that hold `row_count` rows at consecutive positions.
    pub(crate) fn from_builders(builders: Vec<ColumnBuilder>, row_count: usize) -> Self {
        let mut positions = Runs::default();
        positions.push(0, row_count);
        Self { builders, positions, position_count: row_count, summary_rows: Vec::new() }
    }

    /// Returns the number of rows.
    pub fn row_count(&self) -> usize {
        self.positions.len()
    }

    /// Appends a row. `get_cell` returns its cell in the column with the given schema index.
    pub fn push_row<'a>(&mut self, projection: &Projection, get_cell: impl Fn(usize) -> Cell<'a>) {
        for (builder, columns) in self.builders.iter_mut().zip(&projection.column_indices) {
            columns.iter().for_each(|&column| builder.push(get_cell(column)));
        }
        self.positions.push(self.position_count, 1);
        self.position_count += 1;
    }
}
