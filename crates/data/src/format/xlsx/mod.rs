//! A worksheet of an xlsx workbook.

mod archive;
mod sheet;

use calamine::Dimensions;

use self::sheet::{Sheet, SheetCell};
use super::header::{
    MAX_SAMPLE_ROWS, SampleRow, find_header, missing_header_error, repeated_header_error,
};
use crate::batch::{BatchSink, BatchSource, Projection, Schema};
use crate::byte_stream::SeekableReader;
use crate::cell::value::Cell;
use crate::error::{Error, ErrorKind, Position, Result};
use crate::options::ReadOptions;
use crate::totals::find_summary_rows;

pub(super) struct SheetSource {
    sheet: Sheet,
    schema: Schema,
    /// The zero-based index of the first row below the header.
    first_data_row: u32,
}

impl SheetSource {
    /// Reads the selected sheet and detects its header.
    pub(super) fn open(file: SeekableReader, options: &ReadOptions) -> Result<Self> {
        let mut sheet = Sheet::read(file, options.sheet.as_deref())?;
        let merged_ranges = std::mem::take(&mut sheet.merged_ranges);
        // Ranges are first filled only downward, since a title that is copied across would look like
        // a header.
        let first_columns = merged_ranges
            .iter()
            .map(|range| Dimensions { end: (range.end.0, range.start.1), ..*range });
        sheet.fill_ranges(&first_columns.collect::<Vec<_>>())?;
        let (schema, first_data_row) = read_header(&sheet, &merged_ranges, options)?;
        // A range that spans all columns is a note, not a value of each.
        let named_count = schema.column_names().filter(|name| !name.is_empty()).count();
        let is_data = |range: &Dimensions| {
            range.start.0 >= first_data_row
                && (range.end.1.saturating_sub(range.start.1) as usize)
                    < named_count.saturating_sub(1).max(2)
        };
        sheet.fill_ranges(&merged_ranges.into_iter().filter(is_data).collect::<Vec<_>>())?;
        Ok(Self { sheet, schema, first_data_row })
    }

    fn get_text(&self, row: &[SheetCell], column: usize) -> &[u8] {
        match self.sheet.get_cell(row, column) {
            Cell::Text(text) => text,
            _ => b"",
        }
    }

    fn is_repeated_header(&self, row: &[SheetCell]) -> bool {
        let mut names = self.schema.column_names().enumerate();
        self.schema.has_header_row
            && row.len() > 1
            && names.all(|(column, name)| self.get_text(row, column) == name)
    }
}

impl BatchSource for SheetSource {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn scan(self: Box<Self>, projection: &Projection, sink: BatchSink<'_>) -> Result<()> {
        let rows: Vec<_> =
            self.sheet.iter_rows().filter(|row| row[0].row >= self.first_data_row).collect();
        let mut batch = projection.create_batch();
        for row in &rows {
            batch.position_count = row[0].row as usize;
            if self.is_repeated_header(row) {
                return Err(
                    repeated_header_error().with_position(Position::Row(batch.position_count + 1))
                );
            }
            batch.push_row(projection, |column| self.sheet.get_cell(row, column));
        }
        let column_count = self.schema.column_names.len();
        batch.summary_rows = find_summary_rows(0..rows.len(), column_count, |row, column| {
            self.get_text(rows[row], column)
        });
        sink(batch)
    }
}

/// Returns the schema, and the zero-based index of the first row below the header.
fn read_header(
    sheet: &Sheet,
    merged_ranges: &[Dimensions],
    options: &ReadOptions,
) -> Result<(Schema, u32)> {
    let rows: Vec<_> = sheet.iter_rows().take(MAX_SAMPLE_ROWS).collect();
    let width = rows.iter().filter_map(|row| Some(row.last()?.column as usize + 1)).max();
    let width = width.ok_or_else(|| Error::new(ErrorKind::NoRows, "the sheet is empty"))?;
    if options.no_header {
        return Ok((Schema::new((1..=width).map(|number| number.to_string())), 0));
    }
    let format_row = |row: &&[SheetCell]| SampleRow {
        cells: (0..width)
            .map(|column| sheet.get_cell(row, column).with_text(<[u8]>::to_vec).into())
            .collect(),
        lines: row[0].row as usize..row[0].row as usize + 1,
        is_comment: false,
    };
    let sample: Vec<_> = rows.iter().map(format_row).collect();
    let mut header =
        find_header(&sample, width, options.known_column.as_deref()).map_err(|index| {
            missing_header_error().with_position(Position::Row(sample[index].lines.end))
        })?;
    // A header whose cells are merged downward ends at the last of those rows.
    let is_merged_with_next = |index: usize| {
        let row = rows[index][0].row;
        rows.get(index + 1).is_some_and(|next| {
            next.iter()
                .all(|cell| matches!(sheet.get_cell(next, cell.column as usize), Cell::Text(_)))
                && merged_ranges
                    .iter()
                    .any(|range| range.start.0 <= row && next[0].row <= range.end.0)
        })
    };
    while is_merged_with_next(header) {
        header += 1;
    }
    Ok((
        Schema { has_header_row: true, ..Schema::new(&sample[header].cells) },
        rows[header][0].row.saturating_add(1),
    ))
}
