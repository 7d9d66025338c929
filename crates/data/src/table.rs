//! The typed columns that a read produces.

use std::any::Any;
use std::fmt::{self, Debug};

use outsample_base::Message;

use crate::column::selection::Column;
use crate::error::{Error, ErrorKind, Location};
use crate::origin::RowOrigins;
use crate::request::ColumnHandle;

/// The equally long columns of a [`Request`](crate::Request), and the origin of each row.
pub struct Table {
    pub(crate) columns: Vec<Option<Box<dyn Column>>>,
    pub(crate) origins: RowOrigins,
    pub(crate) filtered_count: usize,
    pub(crate) dropped_count: usize,
    pub(crate) dropped_counts_by_column: Vec<(String, usize)>,
    /// The labels in the input before the options' map applied; empty if there is no map.
    pub(crate) unmapped_labels: Vec<String>,
}

const FOREIGN_HANDLE: &str = "the handle must come from the request that produced this table";

impl Table {
    /// Returns the number of rows. A table that was just read has at least one.
    pub fn row_count(&self) -> usize {
        self.origins.row_count()
    }

    /// Returns the number of rows that were removed because they failed a condition.
    pub fn filtered_count(&self) -> usize {
        self.filtered_count
    }

    /// Returns the number of rows that were removed because of a missing cell.
    pub fn dropped_count(&self) -> usize {
        self.dropped_count
    }

    /// Returns each column that caused rows to be dropped, with their number. A row with several
    /// missing cells counts in each of their columns.
    pub fn dropped_counts_by_column(&self) -> &[(String, usize)] {
        &self.dropped_counts_by_column
    }

    /// Borrows the column of `handle`.
    ///
    /// # Panics
    ///
    /// If `handle` comes from another request.
    pub fn get<T: 'static>(&self, handle: &ColumnHandle<T>) -> &T {
        let column: &dyn Any = self.columns[handle.index].as_deref().expect(FOREIGN_HANDLE);
        column.downcast_ref().expect(FOREIGN_HANDLE)
    }

    /// Moves the column of `handle` out of the table.
    ///
    /// # Panics
    ///
    /// If `handle` comes from another request.
    pub fn take<T: 'static>(&mut self, handle: ColumnHandle<T>) -> T {
        let column: Box<dyn Any> = self.columns[handle.index].take().expect(FOREIGN_HANDLE);
        *column.downcast().expect(FOREIGN_HANDLE)
    }

    /// Returns the zero-based number of `row` among all rows of the input, across stacked files.
    pub fn get_row_number(&self, row: usize) -> usize {
        self.origins.get_row_number(row)
    }

    /// Returns the file and the line of `row`.
    pub fn get_location(&self, row: usize) -> Location {
        self.origins.get_location(row)
    }

    /// Creates an [`ErrorKind::InvalidValue`] error for the cell in `row` and `column`.
    pub fn create_cell_error(
        &self,
        row: usize,
        column: &str,
        message: impl Into<Message>,
    ) -> Error {
        self.origins.locate_error(row, column, Error::new(ErrorKind::InvalidValue, message))
    }

    /// Keeps `rows`, in the given order, in the columns that were not taken. A row may repeat.
    ///
    /// # Panics
    ///
    /// If a row is out of bounds.
    pub fn select_rows(&mut self, rows: &[usize]) {
        if !rows.iter().copied().eq(0..self.row_count()) {
            self.columns.iter_mut().flatten().for_each(|column| column.select_rows(rows));
            self.origins.select_rows(rows.iter().copied());
        }
    }
}

impl Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Table")
            .field("source", &self.origins.format_name())
            .field("row_count", &self.row_count())
            .finish_non_exhaustive()
    }
}
