//! Open inputs, whose columns are known and whose rows are still to be read.

use std::fmt::{self, Debug, Display};
use std::io::Write;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::batch::{Batch, BatchSource, Projection};
use crate::condition::Condition;
#[cfg(feature = "datasets")]
use crate::datasets::DatasetInfo;
use crate::error::{Error, ErrorKind, Result};
use crate::input::Input;
use crate::names::ColumnNames;
use crate::options::{Delimiter, ReadOptions};
use crate::output::row_copier::RowCopier;
use crate::request::Request;
use crate::table::Table;
use crate::table_builder::TableBuilder;

/// One input, or several to be stacked. Only the schema of the first has been read.
pub struct Source {
    inputs: Vec<Input>,
    options: ReadOptions,
    initial_names: ColumnNames,
    /// The columns after [`BatchSource::complete_schema`], once that was needed.
    complete_names: OnceLock<ColumnNames>,
    /// The open first input, until its rows are read.
    first_source: Mutex<Option<Box<dyn BatchSource>>>,
}

impl Source {
    /// Opens the first of `inputs`, detects its format from its contents, and reads its schema.
    ///
    /// # Errors
    ///
    /// If `inputs` is empty or has a file twice, or the first cannot be read or has no header.
    pub fn open(inputs: impl IntoIterator<Item = Input>, options: &ReadOptions) -> Result<Self> {
        let mut inputs: Vec<_> = inputs.into_iter().collect();
        if inputs.len() > 1 {
            Input::check_distinct(&inputs)?;
        }
        // Spark writes an empty file for a partition without rows.
        if !inputs.iter().all(Input::is_empty_file) {
            inputs.retain(|input| !input.is_empty_file());
        }
        let input = inputs
            .first_mut()
            .ok_or_else(|| Error::new(ErrorKind::InvalidArgument, "there is no file to read"))?;
        let source = input.open(options)?;
        Ok(Self {
            inputs,
            options: options.clone(),
            initial_names: ColumnNames::new(source.schema()),
            complete_names: OnceLock::new(),
            first_source: Mutex::new(Some(source)),
        })
    }

    /// Returns the name of the first input.
    pub fn name(&self) -> &str {
        &self.inputs[0].name
    }

    /// Returns the description of the embedded data set, if the source is one.
    #[cfg(feature = "datasets")]
    pub fn dataset(&self) -> Option<&'static DatasetInfo> {
        self.inputs[0].dataset
    }

    /// Returns the options that the source is read with.
    pub fn options(&self) -> &ReadOptions {
        &self.options
    }

    /// Returns the column names, except for unnamed columns and an unnamed index.
    ///
    /// For JSON these are the keys in the first MiB, until
    /// [`load_all_columns`](Self::load_all_columns) is called.
    pub fn columns(&self) -> &[String] {
        &self.names().visible
    }

    /// Makes an extra pass over a large JSON input to find all of its keys. Other formats need none.
    ///
    /// # Errors
    ///
    /// If the input cannot be read.
    pub fn load_all_columns(&self) -> Result<()> {
        let mut first_source = self.first_source.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(source) = first_source.as_mut().filter(|_| self.complete_names.get().is_none())
        {
            source.complete_schema().map_err(|error| error.with_source(self.name()))?;
            self.complete_names.get_or_init(|| ColumnNames::new(source.schema()));
        }
        Ok(())
    }

    /// Returns the one of [`columns`](Self::columns) that matches `name`, ignoring letter case,
    /// spaces and underscores.
    pub fn find_column(&self, name: &str) -> Option<&str> {
        self.names().find_name(name)
    }

    /// Returns the only column that matches `name`, after loading all columns if necessary.
    ///
    /// # Errors
    ///
    /// If no column or several match. The hint lists the columns.
    pub fn require_column(&self, name: &str) -> Result<&str> {
        if self.find_column(name).is_none() {
            self.load_all_columns()?;
        }
        Ok(self.names().resolve_name(name).map_err(|error| error.with_source(self.name()))?.0)
    }

    /// Removes and returns the conditions on columns that this source lacks, which another table
    /// of a [join](crate::join_tables) may have.
    pub fn drop_absent_conditions(&mut self) -> Vec<Condition> {
        let mut conditions = std::mem::take(&mut self.options.conditions);
        let is_absent = |condition: &mut Condition| {
            self.require_column(condition.column())
                .is_err_and(|error| error.kind() == ErrorKind::NoSuchColumn)
        };
        let absent = conditions.extract_if(.., is_absent).collect();
        self.options.conditions = conditions;
        absent
    }

    /// Reads the columns of `request` from every input, in one pass.
    ///
    /// # Errors
    ///
    /// If a column is absent, a record is malformed, a requested cell is missing or invalid, the
    /// last row holds totals, a limit is exceeded, or no row remains.
    pub fn read(&mut self, request: &Request) -> Result<Table> {
        let mut first_source =
            self.first_source.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        let mut builder = TableBuilder::new(request, &self.options);
        for input in &mut self.inputs {
            let mut source = first_source.take().map_or_else(|| input.open(&self.options), Ok)?;
            let mut names = ColumnNames::new(source.schema());
            if !builder.is_covered_by(&names) {
                source.complete_schema().map_err(|error| error.with_source(&input.name))?;
                names = ColumnNames::new(source.schema());
            }
            let projection = builder.start_file(&input.name, &names)?;
            scan_source(source, &input.name, &projection, |batch| builder.append(batch))?;
        }
        builder.finish()
    }

    /// Returns the delimiter of a text source, and a comma for any other format.
    pub fn delimiter(&self) -> Delimiter {
        self.names().schema.delimiter.unwrap_or(Delimiter::COMMA)
    }

    /// Writes the header and `rows` as [`write_rows`](Self::write_rows) does, with no extra columns.
    ///
    /// # Errors
    ///
    /// As `write_rows`.
    pub fn write_subset(
        &mut self,
        output: impl Write + Send,
        delimiter: Delimiter,
        rows: &[usize],
    ) -> Result<()> {
        self.write_rows::<u8>(output, delimiter, rows, &[])
    }

    /// Writes the header and `rows` to `output` as delimited text, with every cell unchanged and
    /// `extra_columns` appended.
    ///
    /// `rows` holds [row numbers](Table::get_row_number) in ascending order, and may repeat them. An
    /// extra column is a name and a value for each of `rows`. A pipe must be
    /// [replayable](Input::replayable).
    ///
    /// # Errors
    ///
    /// If a cell has no exact text, stacked inputs differ in their columns, the name of an extra
    /// column is in use, `rows` does not fit the input or `extra_columns`, or reading or writing fails.
    pub fn write_rows<T: Display + Sync>(
        &mut self,
        output: impl Write + Send,
        delimiter: Delimiter,
        rows: &[usize],
        extra_columns: &[(&str, &[T])],
    ) -> Result<()> {
        let mut copier = RowCopier::new(output, delimiter, rows, extra_columns)?;
        for input in &mut self.inputs {
            let mut source = input.open(&self.options)?;
            source.complete_schema().map_err(|error| error.with_source(&input.name))?;
            let projection = copier.start_file(&input.name, source.schema(), &self.options)?;
            scan_source(source, &input.name, &projection, |batch| copier.write_batch(&batch))?;
        }
        copier.finish()
    }

    fn names(&self) -> &ColumnNames {
        self.complete_names.get().unwrap_or(&self.initial_names)
    }
}

/// Scans `source`, and attributes its errors, but not those of `sink`, to the input called `name`.
fn scan_source(
    source: Box<dyn BatchSource>,
    name: &str,
    projection: &Projection,
    mut sink: impl FnMut(Batch) -> Result<()> + Send,
) -> Result<()> {
    let mut has_sink_failed = false;
    let result =
        source.scan(projection, &mut |batch| sink(batch).inspect_err(|_| has_sink_failed = true));
    result.map_err(|error| if has_sink_failed { error } else { error.with_source(name) })
}

impl Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Source")
            .field("name", &self.name())
            .field("columns", &self.columns())
            .finish_non_exhaustive()
    }
}
