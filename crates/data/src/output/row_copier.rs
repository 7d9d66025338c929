//! Copies selected rows of a source to delimited text without altering a cell.

use std::fmt::Display;
use std::io::Write;

use super::csv_writer::{configure_writer, convert_csv_error};
use crate::batch::{Batch, Projection, Schema};
use crate::column::builder::ColumnBuilder;
use crate::column::kind::ColumnKind;
use crate::column::verbatim::TextType;
use crate::error::{Error, ErrorKind, Position, Result, quote};
use crate::names::ColumnNames;
use crate::options::{Delimiter, ReadOptions};
use crate::origin::advance_position;

/// A CSV writer whose caller can force quotes on a cell.
///
/// Quotes carry meaning: `""` is an empty string and not a null, and R's `"NA"` is a label and not
/// a missing value. The csv crate has one quoting style for a whole file, so cells are quoted first.
struct CellWriter<W: Write> {
    writer: csv::Writer<W>,
    quoting_rules: csv_core::Writer,
    buffer: Vec<u8>,
}

impl<W: Write> CellWriter<W> {
    fn write_cell(&mut self, text: &[u8], forces_quotes: bool) -> Result<()> {
        if !forces_quotes && !self.quoting_rules.should_quote(text) {
            return self.writer.write_field(text).map_err(convert_csv_error);
        }
        self.buffer.clear();
        self.buffer.resize(2 * text.len() + 2, b'"');
        let (_, _, length) = csv_core::quote(text, &mut self.buffer[1..], b'"', b'"', true);
        self.writer.write_field(&self.buffer[..length + 2]).map_err(convert_csv_error)
    }

    fn end_row(&mut self) -> Result<()> {
        self.writer.write_record(None::<&[u8]>).map_err(convert_csv_error)
    }
}

pub(crate) struct RowCopier<'a, W: Write, T> {
    writer: CellWriter<W>,
    rows: &'a [usize],
    extra_columns: &'a [(&'a str, &'a [T])],
    /// The column names of the first file.
    column_names: Option<Vec<Vec<u8>>>,
    file_name: String,
    is_file_delimited: bool,
    next_position: Position,
    scanned_count: usize,
    written_count: usize,
}

impl<'a, W: Write, T: Display> RowCopier<'a, W, T> {
    pub(crate) fn new(
        output: W,
        delimiter: Delimiter,
        rows: &'a [usize],
        extra_columns: &'a [(&'a str, &'a [T])],
    ) -> Result<Self> {
        if !rows.is_sorted() || extra_columns.iter().any(|(_, values)| values.len() != rows.len()) {
            let description =
                "`rows` must be in ascending order, and as long as each of `extra_columns`";
            return Err(Error::new(ErrorKind::InvalidArgument, description));
        }
        let writer = CellWriter {
            writer: configure_writer(delimiter)
                .quote_style(csv::QuoteStyle::Never)
                .from_writer(output),
            quoting_rules: csv_core::WriterBuilder::new().delimiter(delimiter.0).build(),
            buffer: Vec::new(),
        };
        Ok(Self {
            writer,
            rows,
            extra_columns,
            column_names: None,
            file_name: String::new(),
            is_file_delimited: false,
            next_position: Position::Row(1),
            scanned_count: 0,
            written_count: 0,
        })
    }

    /// Starts the file called `file_name`, and returns the projection onto all of its columns, in
    /// the order of the first file.
    pub(crate) fn start_file(
        &mut self,
        file_name: &str,
        schema: &Schema,
        options: &ReadOptions,
    ) -> Result<Projection> {
        file_name.clone_into(&mut self.file_name);
        self.is_file_delimited = schema.delimiter.is_some();
        self.next_position = schema.first_position;
        if self.column_names.is_none() {
            self.check_extra_names(schema)?;
            if !options.no_header {
                self.write_header(schema)?;
            }
        }
        let names = self.column_names.get_or_insert_with(|| schema.column_names.clone());
        let column_indices = match_columns(names, &schema.column_names).ok_or_else(|| {
            Error::new(ErrorKind::SchemaMismatch, "its columns differ from those of the first file")
                .with_source(file_name)
        })?;
        let empty_builders = vec![ColumnBuilder::new(ColumnKind::Verbatim, names.len(), options)];
        Ok(Projection { column_indices: vec![column_indices], empty_builders })
    }

    fn check_extra_names(&self, schema: &Schema) -> Result<()> {
        let names = ColumnNames::new(schema);
        self.extra_columns.iter().find_map(|(name, _)| names.find_name(name)).map_or(
            Ok(()),
            |name| {
                Err(Error::new(
                    ErrorKind::DuplicateColumn,
                    format!("there is a column {} already", quote(name)),
                )
                .with_source(&self.file_name)
                .with_hint("rename or remove it"))
            },
        )
    }

    fn write_header(&mut self, schema: &Schema) -> Result<()> {
        for (index, name) in schema.column_names().enumerate() {
            self.writer.write_cell(name, schema.is_name_quoted.get(index) == Some(&true))?;
        }
        for (name, _) in self.extra_columns {
            self.writer.write_cell(name.as_bytes(), false)?;
        }
        self.writer.end_row()
    }

    pub(crate) fn write_batch(&mut self, batch: &Batch) -> Result<()> {
        let builder = &batch.builders[0];
        let names = self.column_names.as_deref().unwrap_or_default();
        if let Some(cell_error) = builder.first_error() {
            let (row, column) = builder.locate_cell(cell_error.cell_index);
            let position = advance_position(self.next_position, batch.positions.get(row));
            let error =
                cell_error.error.clone().with_source(&self.file_name).with_position(position);
            return Err(error.with_column(String::from_utf8_lossy(&names[column])));
        }
        let cells = builder.as_verbatim();
        let mut extra_text = Vec::new();
        while let Some(row) = self.rows.get(self.written_count).map(|row| row - self.scanned_count)
            && row < batch.row_count()
        {
            for cell_index in row * names.len()..(row + 1) * names.len() {
                let (text, text_type) = cells.get(cell_index);
                let is_fragile = text.is_empty() || text.trim_ascii().len() < text.len();
                self.writer.write_cell(
                    text,
                    text_type == TextType::String && (self.is_file_delimited || is_fragile),
                )?;
            }
            for (_, values) in self.extra_columns {
                extra_text.clear();
                write!(extra_text, "{}", values[self.written_count])?;
                self.writer.write_cell(&extra_text, false)?;
            }
            self.writer.end_row()?;
            self.written_count += 1;
        }
        self.scanned_count += batch.row_count();
        self.next_position = advance_position(self.next_position, batch.position_count);
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        if let Some(row) = self.rows.get(self.written_count) {
            let description =
                format!("`rows` has row {row}, but there are {} rows", self.scanned_count);
            return Err(Error::new(ErrorKind::InvalidArgument, description));
        }
        Ok(self.writer.writer.flush()?)
    }
}

/// Returns the index in `names` of each of `expected`, if one is a permutation of the other.
fn match_columns(expected: &[Vec<u8>], names: &[Vec<u8>]) -> Option<Vec<usize>> {
    let sort_indices = |names: &[Vec<u8>]| {
        let mut indices = Vec::from_iter(0..names.len());
        indices.sort_by_key(|&index| &names[index]);
        indices
    };
    let mut matches = (expected.len() == names.len()).then(|| vec![0; names.len()])?;
    for (expected_index, index) in sort_indices(expected).into_iter().zip(sort_indices(names)) {
        matches[expected_index] = (expected[expected_index] == names[index]).then_some(index)?;
    }
    Some(matches)
}
