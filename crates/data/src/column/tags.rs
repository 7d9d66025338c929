//! Multilabel columns, in which each row has a set of labels.

use outsample_base::message;

use super::cell_error::CellError;
use super::encoded::EncodedCells;
use super::labels::{Labels, are_fractional};
use super::selection::{Column, get_item_range};
use crate::cell::entry::{Entry, ITEM_TERMINATOR};
use crate::cell::label::ExactDecimal;
use crate::cell::list::{is_null_item, split_items, strip_brackets, unquote_item};
use crate::cell::missing::{is_always_missing, is_missing};
use crate::cell::number::parse_float;
use crate::cell::utf8::validate_utf8;
use crate::cell::value::Cell;
use crate::error::{Error, ErrorKind, Result, quote};
use crate::option_id::TAG_SEPARATOR;
use crate::options::ReadOptions;

/// A set of labels for each row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tags {
    /// The concatenated tags of all rows. A [`LabelSpace`](crate::LabelSpace) re-encodes these.
    pub labels: Labels,
    /// The end offset of each row in `labels.codes`.
    offsets: Vec<usize>,
}

impl Tags {
    /// Returns the codes of each row's tags, without duplicates.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        (0..self.offsets.len()).map(|row| &self.labels.codes[get_item_range(&self.offsets, row)])
    }

    pub(super) fn from_cells(
        cells: &EncodedCells,
        separator: Option<&str>,
        options: &ReadOptions,
    ) -> Result<Self, CellError> {
        let lists = ItemLists::split_entries(cells, separator);
        cells.try_map_entries(|entry| check_entry(entry, separator))?;
        lists.reject_scores(cells)?;
        let ItemLists { items, offsets } = lists.decode_indicators(cells)?;
        let labels =
            Labels::from_classes(items, options).map_err(|CellError { cell_index, error }| {
                cells.locate_error(offsets.partition_point(|&end| end <= cell_index), error)
            })?;
        // Until the second step, there is a row for each distinct cell.
        let mut tags = Self { labels, offsets };
        tags.gather_rows(0..cells.entries.len(), |codes| {
            codes.sort_unstable();
            codes.dedup();
        });
        tags.gather_rows(cells.codes.iter().map(|&code| code as usize), |_| {});
        Ok(tags)
    }

    /// Keeps `rows` in the given order, and applies `transform` to the codes of each.
    fn gather_rows(
        &mut self,
        rows: impl Iterator<Item = usize>,
        transform: impl Fn(&mut Vec<u32>),
    ) {
        let mut codes = Vec::new();
        let mut row_codes = Vec::new();
        let offsets = rows.map(|row| {
            row_codes.extend_from_slice(&self.labels.codes[get_item_range(&self.offsets, row)]);
            transform(&mut row_codes);
            codes.append(&mut row_codes);
            codes.len()
        });
        self.offsets = offsets.collect();
        self.labels.codes = codes;
    }
}

impl Column for Tags {
    fn select_rows(&mut self, rows: &[usize]) {
        self.gather_rows(rows.iter().copied(), |_| {});
        self.labels.remove_unused_names();
    }
}

/// Returns whether each entry of `cells` is missing: a null, a list with a null item, or a marker
/// such as `NA` among numbers or lists. An empty cell is an empty set.
pub(super) fn find_missing_tags(cells: &EncodedCells, separator: Option<&str>) -> Vec<bool> {
    let is_marker = |text: &[u8]| is_missing(text) && !text.trim_ascii().is_empty();
    let markers_are_missing = cells.entries.iter().any(is_marker) && {
        let items = ItemLists::split_entries(cells, separator).items;
        let is_item_missing = items.find_missing_labels(|tag| tag);
        let is_list_or_missing = |entry| is_missing(entry) || strip_list_brackets(entry).is_some();
        items
            .entries
            .iter()
            .zip(is_item_missing)
            .any(|(item, is_missing)| is_missing && is_marker(item))
            || (cells.entries.iter().all(is_list_or_missing)
                && !cells.entries.iter().all(is_missing))
    };
    let is_missing_entry = |entry| match Entry::decode(entry) {
        Entry::Null(_) => true,
        Entry::Text(text) if is_marker(text) => markers_are_missing || is_always_missing(text),
        Entry::Text(text) => {
            strip_list_brackets(text).is_some_and(|body| split_items(body).any(is_null_item))
        }
        Entry::Number(_) | Entry::Timestamp(_) | Entry::List(_) => false,
    };
    cells.entries.iter().map(is_missing_entry).collect()
}

/// Returns the distinct tags of all cells.
pub(super) fn list_tags(cells: &EncodedCells, separator: Option<&str>) -> Vec<String> {
    ItemLists::split_entries(cells, separator).items.list_texts()
}

/// Returns the body of a list. `(a),(b)` is two tags in parentheses, not a list.
fn strip_list_brackets(text: &[u8]) -> Option<&[u8]> {
    strip_brackets(text).filter(|body| !text.starts_with(b"(") || !body.contains(&b'('))
}

/// Rejects invalid UTF-8, and tags joined by `|` or `;` when no `separator` was given.
fn check_entry(entry: &[u8], separator: Option<&str>) -> Result<()> {
    let Entry::Text(text) = Entry::decode(entry) else { return Ok(()) };
    let text = validate_utf8(text)?;
    let is_unchecked = separator.is_some() || strip_list_brackets(entry).is_some();
    match text.matches(['|', ';']).next().filter(|_| !is_unchecked) {
        None => Ok(()),
        Some(found) => {
            let description =
                format!("{} seems to be several tags joined by {}", quote(text), quote(found));
            Err(Error::new(ErrorKind::TagSeparator, description).with_hint(message![
                "pass ",
                TAG_SEPARATOR.with_value(found),
                ", or ",
                TAG_SEPARATOR.with_value(","),
                " if that character is part of the tag",
            ]))
        }
    }
}

/// The items of each distinct cell, concatenated.
struct ItemLists {
    items: EncodedCells,
    /// The end offset of each cell's items.
    offsets: Vec<usize>,
}

impl ItemLists {
    fn split_entries(cells: &EncodedCells, separator: Option<&str>) -> Self {
        let separator = separator.unwrap_or(",");
        let mut items = EncodedCells::default();
        let offsets = cells.entries.iter().map(|entry| {
            let mut push_item = |item: &[u8]| {
                if !item.trim_ascii().is_empty() {
                    items.push(Cell::Text(item));
                }
            };
            match Entry::decode(entry) {
                Entry::List(list) => {
                    list.split(|&byte| byte == ITEM_TERMINATOR).for_each(push_item);
                }
                Entry::Text(text) if let Some(body) = strip_list_brackets(text) => {
                    split_items(body).for_each(|item| push_item(&unquote_item(item)));
                }
                Entry::Text(text) => match str::from_utf8(text) {
                    Ok(text) if !separator.is_empty() => {
                        text.split(separator).map(str::as_bytes).for_each(push_item);
                    }
                    _ => push_item(text),
                },
                Entry::Null(_) | Entry::Number(_) | Entry::Timestamp(_) => {}
            }
            items.codes.len()
        });
        let offsets = offsets.collect();
        Self { items, offsets }
    }

    fn iter_lengths(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.offsets.len()).map(|index| get_item_range(&self.offsets, index).len())
    }

    fn iter_texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.items.entries.iter().map(|item| str::from_utf8(item).unwrap_or_default().trim())
    }

    /// Fails if the items are fractional numbers, and either all are from 0 to 1 or all lists are
    /// equally long. Numeric codes such as `250.1` in lists of varying length are tags.
    fn reject_scores(&self, cells: &EncodedCells) -> Result<(), CellError> {
        if !are_fractional(self.iter_texts()) {
            return Ok(());
        }
        let is_probability = |text: &str| {
            parse_float(text.as_bytes()).is_some_and(|value| (0.0..=1.0).contains(&value))
        };
        let width = self.iter_lengths().max().unwrap_or(0);
        let is_matrix = width >= 2 && self.iter_lengths().all(|length| length == width);
        if !is_matrix && !self.iter_texts().all(is_probability) {
            return Ok(());
        }
        let (code, text) = self
            .iter_texts()
            .enumerate()
            .find(|&(_, text)| are_fractional([text].into_iter()))
            .expect("some item is fractional");
        let error =
            Error::new(ErrorKind::ScoresAsTags, format!("{} is a score, not a tag", quote(text)));
        let CellError { cell_index, error } = self.items.locate_error(code, error);
        Err(cells.locate_error(self.offsets.partition_point(|&end| end <= cell_index), error))
    }

    /// Replaces rows of an indicator matrix, such as `[0, 1, 1]` or `[-1, 1, 1]`, with the indices
    /// of their ones. Other lists are returned unchanged.
    fn decode_indicators(self, cells: &EncodedCells) -> Result<Self, CellError> {
        let indicators = self.iter_texts().map(|text| ExactDecimal::parse(text)?.to_indicator());
        let Some(indicators) = indicators.collect::<Option<Vec<_>>>() else { return Ok(self) };
        let width = self.iter_lengths().max().unwrap_or(0);
        let ragged_row = self.iter_lengths().enumerate().find(|&(_, length)| length != width);
        let is_ternary = indicators.contains(&0) && indicators.contains(&-1);
        // A list with more items than there are distinct values is not a set of tags.
        let is_too_long_for_tags = width > if is_ternary { 3 } else { 2 };
        let (code, description) = match ragged_row {
            None if width >= 2 && !is_ternary => {
                return Ok(self.convert_to_indices(&indicators, width));
            }
            None if width >= 3 => (0, "the indicator lists mix -1, 0 and 1".into()),
            Some((code, length)) if is_too_long_for_tags => {
                (code, format!("this row has {length} indicators, but another has {width}"))
            }
            _ => return Ok(self),
        };
        let hint = "give every row one indicator for each label: 0 and 1, or -1 and 1";
        Err(cells
            .locate_error(code, Error::new(ErrorKind::InvalidValue, description).with_hint(hint)))
    }

    fn convert_to_indices(&self, indicators: &[i8], width: usize) -> Self {
        let mut items = EncodedCells::default();
        let offsets = self.items.codes.chunks(width).map(|row| {
            let ones = row.iter().zip(0..).filter(|&(&code, _)| indicators[code as usize] == 1);
            ones.for_each(|(_, index)| items.push(Cell::Integer(index)));
            items.codes.len()
        });
        let offsets = offsets.collect();
        Self { items, offsets }
    }
}
