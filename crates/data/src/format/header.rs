//! Header detection for delimited text and worksheets, from the first non-empty rows.
//!
//! 1. The header is the first row that names every column in use, except perhaps the first, which
//!    may be an index. A column is in use if two rows fill it.
//! 2. Such a row is a title if an empty line separates it from a second one.
//! 3. If data comes first, the header is the closest row above it, which may be a `#` comment.
//! 4. In a table of one column, the header is the last word above a column of numbers.
//! 5. A row that has the known column takes priority over one that does not.
//!
//! A header that consists of values is an error.

use std::borrow::Cow;
use std::ops::Range;

use outsample_base::message;

use crate::cell::missing::is_missing;
use crate::cell::number::is_number;
use crate::error::{Error, ErrorKind};
use crate::names::normalize_name;
use crate::option_id::NO_HEADER;

/// The number of non-empty rows that are sampled.
pub(super) const MAX_SAMPLE_ROWS: usize = 200;
/// The number of rows that may precede the header, not counting comments.
const MAX_TITLE_ROWS: usize = 30;

/// A non-empty row at the start of a table.
pub(super) struct SampleRow<'a> {
    pub(super) cells: Vec<Cow<'a, [u8]>>,
    /// The zero-based indices of the lines that the row spans.
    pub(super) lines: Range<usize>,
    pub(super) is_comment: bool,
}

impl SampleRow<'_> {
    /// Returns the trimmed cell in `column`, which is empty if the row is too short.
    pub(super) fn get_cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(b"", |cell| cell.trim_ascii())
    }

    /// Returns the index and the text of each non-empty cell.
    pub(super) fn iter_filled(&self) -> impl Iterator<Item = (usize, &[u8])> + Clone {
        self.cells
            .iter()
            .map(|cell| cell.trim_ascii())
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
    }
}

/// Returns the index of the header among `rows`, most of which have `width` cells. The error is the
/// index of a data row that is in the header's position.
pub(super) fn find_header(
    rows: &[SampleRow<'_>],
    width: usize,
    known_column: Option<&str>,
) -> Result<usize, usize> {
    let by_shape = find_header_by_shape(rows, width);
    // A small number is more likely a column number that was given without `no_header`.
    let known_name =
        known_column.filter(|name| !name.parse().is_ok_and(|number: usize| number <= width));
    let known_name = known_name.map(normalize_name);
    let has_known_name = |&index: &usize| {
        known_name.is_some()
            && rows[index]
                .iter_filled()
                .any(|(_, cell)| str::from_utf8(cell).ok().map(normalize_name) == known_name)
    };
    let is_plausible = |&index: &usize| {
        rows[index].cells.len() + 1 >= width
            && rows[index].iter_filled().count() > 1
            && !Candidate::new(rows, index).has_value()
    };
    let mut with_known_name =
        (0..rows.len()).take(by_shape + MAX_TITLE_ROWS).filter(has_known_name);
    match Some(by_shape).filter(has_known_name).or_else(|| with_known_name.find(is_plausible)) {
        Some(index) => Ok(index),
        None if Candidate::new(rows, by_shape).is_data() => Err(by_shape),
        None => Ok(by_shape),
    }
}

/// Returns the index of the first data row of a table without a header: only comments and one-cell
/// titles are skipped, so that a short row is reported.
pub(super) fn find_first_data_row(rows: &[SampleRow<'_>], width: usize) -> usize {
    let is_title = |index: usize| {
        width > 1 && rows[index].cells.len() == 1 && !Candidate::new(rows, index).has_value()
    };
    (0..rows.len()).find(|&index| !rows[index].is_comment && !is_title(index)).unwrap_or(0)
}

pub(super) fn missing_header_error() -> Error {
    Error::new(ErrorKind::MissingHeader, "this row is data, so the file has no header")
        .with_hint(message!["pass ", NO_HEADER, ", and call the columns 1, 2, ..."])
}

/// Creates the error for a data row that equals the header.
pub(super) fn repeated_header_error() -> Error {
    Error::new(ErrorKind::Syntax, "the header is repeated here")
        .with_hint("remove it, or pass the concatenated files separately")
}

/// Applies rules 1 to 4.
fn find_header_by_shape(rows: &[SampleRow<'_>], width: usize) -> usize {
    let is_full_width = |row: &SampleRow<'_>| !row.is_comment && row.cells.len() == width;
    let first_full_row = rows.iter().position(is_full_width).unwrap_or(0);
    let full_rows: Vec<_> = rows.iter().filter(|row| is_full_width(row)).collect();
    let is_in_use = |&column: &usize| {
        full_rows.iter().filter(|row| !row.get_cell(column).is_empty()).take(2).count()
            >= full_rows.len().clamp(1, 2)
    };
    let used_columns: Vec<_> = (0..width).filter(is_in_use).collect();
    if let [column] = used_columns[..]
        && rows[first_full_row].iter_filled().count() == 1
    {
        return find_single_column_header(rows, column);
    }
    let names_all_columns = |row: &SampleRow<'_>| {
        !row.is_comment
            && used_columns.iter().skip(1).all(|&column| !row.get_cell(column).is_empty())
    };
    let is_title = |index: usize| {
        let [row, next, after_next, ..] = &rows[index..] else { return false };
        let candidate = || Candidate::new(rows, index + 1);
        row.lines.end < next.lines.start
            && names_all_columns(next)
            && next.iter_filled().all(|(_, cell)| is_word(cell))
            // In a double-spaced file, an empty line separates nothing.
            && (candidate().names_numbers() || (!candidate().has_value() && next.lines.end == after_next.lines.start))
    };
    let mut closest_above = None;
    for (index, row) in rows.iter().enumerate().take(first_full_row + MAX_TITLE_ROWS) {
        if let Some(above) =
            closest_above.filter(|_| is_full_width(row) && Candidate::new(rows, index).has_value())
        {
            return above;
        }
        if names_all_columns(row) && !is_title(index) {
            return index;
        }
        let has_enough_names =
            row.iter_filled().count() >= used_columns.len().saturating_sub(1).min(2);
        if has_enough_names && (!row.is_comment || row.cells.len() == width) {
            closest_above = Some(index);
        }
    }
    first_full_row
}

fn find_single_column_header(rows: &[SampleRow<'_>], column: usize) -> usize {
    const MAX_LEADING_WORDS: usize = 4;
    let first_row = rows
        .iter()
        .position(|row| !row.is_comment && !row.get_cell(column).is_empty())
        .unwrap_or(0);
    let word_count =
        rows[first_row..].iter().take_while(|row| is_word(row.get_cell(column))).count();
    let last_word = first_row + word_count.saturating_sub(1);
    if word_count <= MAX_LEADING_WORDS && Candidate::new(rows, last_word).names_numbers() {
        last_word
    } else {
        first_row
    }
}

fn is_word(cell: &[u8]) -> bool {
    !is_number(cell) && !is_missing(cell)
}

/// A possible header, and the rows below it that are not copies of it.
struct Candidate<'a> {
    row: &'a SampleRow<'a>,
    below: Vec<&'a SampleRow<'a>>,
}

impl<'a> Candidate<'a> {
    fn new(rows: &'a [SampleRow<'a>], index: usize) -> Self {
        let row = &rows[index];
        Self {
            row,
            below: rows[index + 1..].iter().filter(|other| other.cells != row.cells).collect(),
        }
    }

    fn iter_below(&self, column: usize) -> impl Iterator<Item = &[u8]> {
        self.below
            .iter()
            .filter(move |row| column < row.cells.len())
            .map(move |row| row.get_cell(column))
    }

    fn recurs_below(&self, column: usize, cell: &[u8]) -> bool {
        self.iter_below(column).any(|other| other == cell)
    }

    /// Returns whether the row has a word above a numeric column, or is pandas' `0, 1, 2, ...`.
    fn names_numbers(&self) -> bool {
        let filled = self.row.iter_filled();
        let has_word_above_numbers = filled.clone().any(|(column, cell)| {
            let mut below =
                self.iter_below(column).filter(|cell| !is_missing(cell)).take(8).peekable();
            is_word(cell) && below.peek().is_some() && below.all(is_number)
        });
        let is_range = filled
            .clone()
            .zip(0..)
            .all(|((_, cell), number)| cell == number.to_string().as_bytes());
        // `0,1` above more integers is as likely a row of labels.
        let is_above_labels = self.row.cells.len() <= 2
            && filled.clone().all(|(column, _)| {
                self.iter_below(column).all(|cell| cell.iter().all(u8::is_ascii_digit))
            });
        has_word_above_numbers || (is_range && !is_above_labels)
    }

    /// Returns whether the row has a number or a label that recurs, and so is probably data.
    fn has_value(&self) -> bool {
        self.row
            .iter_filled()
            .any(|(column, cell)| is_number(cell) || self.recurs_below(column, cell))
            && !self.names_numbers()
    }

    /// Returns whether the row is certainly data. A header may have a year among its words, but not
    /// a fraction or a number that recurs below it.
    fn is_data(&self) -> bool {
        let mut filled = self.row.iter_filled();
        let has_index =
            self.row.get_cell(0).is_empty() && self.iter_below(0).all(|cell| !cell.is_empty());
        let are_all_values =
            filled.clone().all(|(column, cell)| is_number(cell) || self.recurs_below(column, cell));
        let has_measurement = filled.any(|(column, cell)| {
            is_number(cell) && (cell.contains(&b'.') || self.recurs_below(column, cell))
        });
        (are_all_values || has_measurement) && !has_index && !self.names_numbers()
    }
}
