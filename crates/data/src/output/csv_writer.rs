//! Delimited text that is safe to open in a spreadsheet.

use std::fmt::{Display, Write as _};
use std::io::Write;

use crate::cell::formula::needs_formula_escape;
use crate::error::{Error, ErrorKind, Result};
use crate::options::Delimiter;

/// Writes rows of delimited text, with quotes only where a cell needs them.
///
/// Text that a spreadsheet would evaluate, such as `=1+1`, gets a leading apostrophe, which this
/// crate removes when it reads a label. Numbers are never changed.
///
/// ```
/// use outsample_data::{CsvWriter, Delimiter};
///
/// let mut writer = CsvWriter::new(Vec::new(), Delimiter::COMMA);
/// writer.write_row(["label", "value"])?;
/// writer.write_row(["a, b", "1"])?;
/// writer.write_row(["=1+1", "-2.5"])?;
/// assert_eq!(writer.finish()?, b"label,value\n\"a, b\",1\n'=1+1,-2.5\n");
/// # Ok::<(), outsample_data::Error>(())
/// ```
#[derive(Debug)]
pub struct CsvWriter<W: Write> {
    writer: csv::Writer<W>,
    cell_buffer: String,
}

impl<W: Write> CsvWriter<W> {
    /// Creates a buffered writer to `output`.
    pub fn new(output: W, delimiter: Delimiter) -> Self {
        Self { writer: configure_writer(delimiter).from_writer(output), cell_buffer: String::new() }
    }

    /// Writes one row of `cells`.
    ///
    /// # Errors
    ///
    /// If writing fails, or the row is not as long as the first.
    pub fn write_row(&mut self, cells: impl IntoIterator<Item: Display>) -> Result<()> {
        for cell in cells {
            self.cell_buffer.clear();
            write!(self.cell_buffer, "{cell}").map_err(std::io::Error::other)?;
            if needs_formula_escape(&self.cell_buffer) {
                self.cell_buffer.insert(0, '\'');
            }
            self.writer.write_field(&self.cell_buffer).map_err(convert_csv_error)?;
        }
        self.writer.write_record(None::<&[u8]>).map_err(convert_csv_error)
    }

    /// Flushes the buffer and returns the output.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn finish(self) -> Result<W> {
        self.writer.into_inner().map_err(|error| error.into_error().into())
    }
}

pub(super) fn configure_writer(delimiter: Delimiter) -> csv::WriterBuilder {
    let mut builder = csv::WriterBuilder::new();
    builder.delimiter(delimiter.0).buffer_capacity(1 << 16);
    builder
}

pub(super) fn convert_csv_error(error: csv::Error) -> Error {
    let kind = match error.kind() {
        csv::ErrorKind::Io(cause) => ErrorKind::Io(cause.kind()),
        _ => ErrorKind::InvalidArgument,
    };
    Error::new(kind, error.to_string())
}
