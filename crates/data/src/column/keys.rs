//! Ids and groups, which are compared exactly as written.

use super::cell_error::CellError;
use super::dictionary::Dictionary;
use super::encoded::{EncodedCells, remove_unused_entries};
use super::selection::Column;
use crate::cell::utf8::validate_utf8;
use crate::error::Result;

/// A column of ids or groups.
#[derive(Clone, Debug)]
pub struct Keys {
    /// The code of each row, below [`distinct_count`](Self::distinct_count).
    pub codes: Vec<u32>,
    pub(crate) names: Dictionary,
    /// The keys of the rows that were removed.
    pub(crate) removed: Dictionary,
    is_string_typed: bool,
}

impl Keys {
    pub(super) fn from_cells(cells: EncodedCells) -> Result<Self, CellError> {
        cells.try_map_entries(|entry| validate_utf8(entry).map(drop))?;
        let EncodedCells { codes, entries, removed, has_strings, .. } = cells;
        Ok(Self { codes, names: entries, removed, is_string_typed: has_strings })
    }

    /// Returns the number of distinct keys.
    pub fn distinct_count(&self) -> usize {
        self.names.len()
    }

    /// Returns the text of the key with `code`.
    ///
    /// # Panics
    ///
    /// If `code` is not below [`distinct_count`](Self::distinct_count).
    pub fn get_name(&self, code: u32) -> &str {
        str::from_utf8(self.names.get(code)).expect("keys are validated when they are read")
    }

    /// Returns whether the file types the keys as strings, as Parquet, Arrow and JSON can. NumPy
    /// sorts such keys by code point even if they are digits.
    pub fn is_string_typed(&self) -> bool {
        self.is_string_typed
    }
}

impl Column for Keys {
    fn select_rows(&mut self, rows: &[usize]) {
        self.codes.select_rows(rows);
        remove_unused_entries(&mut self.codes, &mut self.names, &mut self.removed);
    }
}
