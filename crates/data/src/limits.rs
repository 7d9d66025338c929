//! The documented limits. Each is far above real use, and exceeding one fails fast.

use crate::error::{Error, ErrorKind};

/// Bytes in one record of a text file.
pub(crate) const MAX_ROW_BYTES: usize = 64 << 20;
/// Columns in a table.
pub(crate) const MAX_COLUMNS: usize = 1_000_000;
/// Rows in a table and lines in a file: both are stored as `u32`.
pub(crate) const MAX_ROWS: usize = 4_000_000_000;
/// Distinct values in a column of labels, slices or categorical features.
pub(crate) const MAX_LABELS: usize = 1_000_000;
/// Levels of nesting in JSON.
pub(crate) const MAX_NESTING_DEPTH: usize = 128;
/// Bytes in a decompressed workbook.
#[cfg(feature = "xlsx")]
pub(crate) const MAX_WORKBOOK_BYTES: u64 = 1 << 30;

pub(crate) fn too_many_rows_error() -> Error {
    Error::new(ErrorKind::LimitExceeded, format!("there are over {MAX_ROWS} rows"))
}

pub(crate) fn too_many_labels_error(fractional: bool) -> Error {
    let message = format!("there are over {MAX_LABELS} distinct labels");
    Error::new(ErrorKind::TooManyLabels { fractional }, message)
}
