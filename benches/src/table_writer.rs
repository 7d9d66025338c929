//! Writes columns in each file format that outsample reads.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use arrow_array::{ArrayRef, Float64Array, Int64Array, RecordBatch, StringArray};
use flate2::write::GzEncoder;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use crate::data::Data;

enum ColumnValues {
    Floats(Vec<f64>),
    Integers(Vec<i64>),
    /// Written in quotes without escaping, so it must not contain one.
    Text(Vec<String>),
}

pub(crate) struct TableWriter {
    row_count: usize,
    columns: Vec<(String, ColumnValues)>,
}

impl TableWriter {
    /// Adds each non-empty array of `data` under the column name that the command line detects.
    pub(crate) fn from_data(data: &Data) -> Self {
        let predicted_name = if data.labels.is_empty() { "y_pred" } else { "y_score" };
        let integers =
            [("y_true", &data.labels), ("y_pred", &data.predicted_labels), ("group", &data.groups)];
        let floats =
            [("y_true", &data.truth), (predicted_name, &data.predicted), ("weight", &data.weights)];
        let mut writer = Self { row_count: data.row_count(), columns: Vec::new() };
        for (name, column) in integers.into_iter().filter(|(_, column)| !column.is_empty()) {
            writer = writer.with_integer_column(name, |row| column[row]);
        }
        for (name, column) in floats.into_iter().filter(|(_, column)| !column.is_empty()) {
            writer = writer.with_float_column(name, |row| column[row]);
        }
        for (index, column) in data.matrix.columns().into_iter().enumerate() {
            writer = writer.with_float_column(&format!("x{index}"), |row| column[row]);
        }
        writer
    }

    pub(crate) fn with_float_column(
        mut self,
        name: &str,
        compute_value: impl Fn(usize) -> f64,
    ) -> Self {
        self.columns.push((
            name.into(),
            ColumnValues::Floats((0..self.row_count).map(compute_value).collect()),
        ));
        self
    }

    pub(crate) fn with_integer_column(
        mut self,
        name: &str,
        compute_value: impl Fn(usize) -> i64,
    ) -> Self {
        self.columns.push((
            name.into(),
            ColumnValues::Integers((0..self.row_count).map(compute_value).collect()),
        ));
        self
    }

    pub(crate) fn with_text_column(
        mut self,
        name: &str,
        compute_value: impl Fn(usize) -> String,
    ) -> Self {
        self.columns.push((
            name.into(),
            ColumnValues::Text((0..self.row_count).map(compute_value).collect()),
        ));
        self
    }

    /// Writes the table in the format given by the extension of `path`.
    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        let file = File::create(path)?;
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("csv") => self.write_delimited(&file, ",")?,
            Some("tsv") => self.write_delimited(&file, "\t")?,
            Some("gz") => {
                self.write_delimited(GzEncoder::new(&file, flate2::Compression::fast()), ",")?;
            }
            Some("zst") => {
                self.write_delimited(zstd::Encoder::new(&file, 3)?.auto_finish(), ",")?;
            }
            Some("jsonl") => self.write_json_records(&file, ["", "\n", "\n"])?,
            Some("json") => self.write_json_records(&file, ["[", ",", "]"])?,
            Some("parquet") => self.write_parquet(&file)?,
            Some("xlsx") => self.write_workbook(&file)?,
            _ => bail!("{} has an unsupported extension", path.display()),
        }
        // Flushing now prevents write-back during a timed call.
        Ok(file.sync_all()?)
    }

    fn write_delimited(&self, output: impl Write, delimiter: &str) -> Result<()> {
        let mut output = BufWriter::new(output);
        let names = Vec::from_iter(self.columns.iter().map(|(name, _)| name.as_str()));
        writeln!(output, "{}", names.join(delimiter))?;
        for row in 0..self.row_count {
            for (index, (_, values)) in self.columns.iter().enumerate() {
                output.write_all(if index == 0 { b"" } else { delimiter.as_bytes() })?;
                values.write_cell(row, &mut output)?;
            }
            writeln!(output)?;
        }
        Ok(output.flush()?)
    }

    fn write_json_records(
        &self,
        file: &File,
        [prefix, separator, suffix]: [&str; 3],
    ) -> Result<()> {
        let mut output = BufWriter::new(file);
        for row in 0..self.row_count {
            write!(output, "{}", if row == 0 { prefix } else { separator })?;
            for (index, (name, values)) in self.columns.iter().enumerate() {
                write!(output, "{}\"{name}\":", if index == 0 { '{' } else { ',' })?;
                values.write_cell(row, &mut output)?;
            }
            write!(output, "}}")?;
        }
        write!(output, "{suffix}")?;
        Ok(output.flush()?)
    }

    /// Writes nullable columns, Snappy compression and row groups of 2²⁰ rows, as pandas does.
    fn write_parquet(&self, file: &File) -> Result<()> {
        let columns = self.columns.iter().map(|(name, values)| (name, values.to_arrow(), true));
        let batch = RecordBatch::try_from_iter_with_nullable(columns)?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let mut writer = ArrowWriter::try_new(file, batch.schema(), Some(properties))?;
        writer.write(&batch)?;
        writer.close()?;
        Ok(())
    }

    fn write_workbook(&self, file: &File) -> Result<()> {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let sheet = workbook.add_worksheet();
        for (column, (name, values)) in (0..).zip(&self.columns) {
            sheet.write(0, column, name)?;
            match values {
                ColumnValues::Floats(values) => {
                    sheet.write_column(1, column, values.iter().copied())
                }
                ColumnValues::Integers(values) => {
                    sheet.write_column(1, column, values.iter().copied())
                }
                ColumnValues::Text(values) => sheet.write_column(1, column, values),
            }?;
        }
        Ok(workbook.save_to_writer(file)?)
    }
}

impl ColumnValues {
    fn to_arrow(&self) -> ArrayRef {
        match self {
            Self::Floats(values) => Arc::new(Float64Array::from(values.clone())),
            Self::Integers(values) => Arc::new(Int64Array::from(values.clone())),
            Self::Text(values) => Arc::new(StringArray::from_iter_values(values)),
        }
    }

    fn write_cell(&self, row: usize, output: &mut impl Write) -> std::io::Result<()> {
        match self {
            Self::Floats(values) => write!(output, "{}", values[row]),
            Self::Integers(values) => write!(output, "{}", values[row]),
            Self::Text(values) => write!(output, "\"{}\"", values[row]),
        }
    }
}
