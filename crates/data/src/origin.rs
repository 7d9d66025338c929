//! The file and line of each row, in memory proportional to the irregularities, not to the rows.

use crate::batch::Batch;
use crate::error::{Error, Location, Position};
use crate::runs::Runs;

#[derive(Clone, Debug)]
struct SourceFile {
    name: String,
    first_row_number: usize,
    first_position: Position,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RowOrigins {
    files: Vec<SourceFile>,
    /// For every row that was read, its offset from the first position of its file.
    offsets: Runs,
    /// The offset at which the next batch of the current file starts.
    next_offset: usize,
    /// The numbers of the remaining rows, counted from 0 across all files.
    row_numbers: Runs,
}

impl RowOrigins {
    pub(crate) fn row_count(&self) -> usize {
        self.row_numbers.len()
    }

    /// Returns the larger of the counts of rows and of lines that appending `batch` would give.
    pub(crate) fn count_after(&self, batch: &Batch) -> usize {
        (self.row_count() + batch.row_count()).max(self.next_offset + batch.position_count)
    }

    pub(crate) fn start_file(&mut self, name: &str, first_position: Position) {
        self.files.push(SourceFile {
            name: name.into(),
            first_row_number: self.offsets.len(),
            first_position,
        });
        self.next_offset = 0;
    }

    pub(crate) fn append(&mut self, batch: &Batch) {
        self.row_numbers.push(self.offsets.len(), batch.row_count());
        self.offsets.append(&batch.positions, self.next_offset);
        self.next_offset += batch.position_count;
    }

    /// Keeps `rows`, in the given order.
    pub(crate) fn select_rows(&mut self, rows: impl Iterator<Item = usize>) {
        let row_numbers = std::mem::take(&mut self.row_numbers);
        rows.for_each(|row| self.row_numbers.push(row_numbers.get(row), 1));
    }

    pub(crate) fn get_row_number(&self, row: usize) -> usize {
        self.row_numbers.get(row)
    }

    /// Returns the name of the first file, and the count of the others.
    pub(crate) fn format_name(&self) -> String {
        match self.files.as_slice() {
            [] => String::new(),
            [only] => only.name.clone(),
            [first, rest @ ..] => format!("{} and {} more", first.name, rest.len()),
        }
    }

    pub(crate) fn get_location(&self, row: usize) -> Location {
        let row_number = self.get_row_number(row);
        let file =
            &self.files[self.files.partition_point(|file| file.first_row_number <= row_number) - 1];
        let position = advance_position(file.first_position, self.offsets.get(row_number));
        Location { source: Some(file.name.clone()), position: Some(position), column: None }
    }

    /// Sets the location of `error` to a cell.
    pub(crate) fn locate_error(&self, row: usize, column: &str, error: Error) -> Error {
        error.with_location(self.get_location(row)).with_column(column)
    }
}

pub(crate) fn advance_position(position: Position, offset: usize) -> Position {
    match position {
        Position::Line(line) => Position::Line(line + offset),
        Position::Row(row) => Position::Row(row + offset),
    }
}
