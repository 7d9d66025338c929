//! Dictionary encoding of cells, so that each distinct value is interpreted only once.

use super::cell_error::CellError;
use super::dictionary::Dictionary;
use super::selection::{compact_codes, remap_codes};
use crate::cell::entry::Entry;
use crate::cell::label::{ExactDecimal, parse_boolean_letter};
use crate::cell::missing::{is_always_missing, is_missing, is_missing_entry};
use crate::cell::number::is_number;
use crate::cell::utf8::validate_utf8;
use crate::cell::value::Cell;
use crate::error::{Error, Result};

/// A code for each cell, and the dictionary of their [entries](Entry).
#[derive(Clone, Debug, Default)]
pub(super) struct EncodedCells {
    pub(super) codes: Vec<u32>,
    pub(super) entries: Dictionary,
    /// The entries that occurred only in rows that were since removed.
    pub(super) removed: Dictionary,
    /// Whether the format typed a cell as a string.
    pub(super) has_strings: bool,
    /// Whether timestamps and durations are stored as values, where labels need their text.
    stores_times: bool,
    /// The codes of `0` to `9`, `false` and `true`. Most labels are these, and they skip hashing.
    cached_codes: [Option<u32>; 12],
}

impl EncodedCells {
    pub(super) fn new(entries: Dictionary, stores_times: bool) -> Self {
        Self { entries, stores_times, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, cell: Cell<'_>) {
        let code = match cell {
            Cell::Text(&[digit @ b'0'..=b'9']) | Cell::Decimal(&[digit @ b'0'..=b'9']) => {
                self.get_cached_code(usize::from(digit - b'0'))
            }
            Cell::Integer(digit @ 0..=9) => self.get_cached_code(digit as usize),
            Cell::Boolean(value) => self.get_cached_code(10 + usize::from(value)),
            Cell::Text(text) => self.entries.intern(text),
            Cell::String(text) => {
                self.has_strings = true;
                self.entries.intern(text)
            }
            _ => self.intern_typed(cell),
        };
        self.codes.push(code);
    }

    #[cfg(feature = "arrow")]
    pub(super) fn push_entry(&mut self, entry: Entry<'_>) {
        let code = entry.with_bytes(|bytes| self.entries.intern(bytes));
        self.codes.push(code);
    }

    #[inline(always)]
    fn get_cached_code(&mut self, slot: usize) -> u32 {
        self.cached_codes[slot].unwrap_or_else(|| self.fill_cache(slot))
    }

    #[cold]
    fn fill_cache(&mut self, slot: usize) -> u32 {
        let cell = if slot < 10 { Cell::Integer(slot as i64) } else { Cell::Boolean(slot == 11) };
        *self.cached_codes[slot].insert(cell.with_text(|text| self.entries.intern(text)))
    }

    fn intern_typed(&mut self, cell: Cell<'_>) -> u32 {
        let entry = match cell.normalize_float() {
            Cell::Integer(digit @ 0..=9) => return self.get_cached_code(digit as usize),
            Cell::Null(marker) => Entry::Null(marker),
            Cell::Timestamp(timestamp) if self.stores_times => Entry::Timestamp(timestamp),
            Cell::Duration { value, .. } if self.stores_times => {
                return self.intern_typed(Cell::Float64(value));
            }
            cell => return cell.with_text(|text| self.entries.intern(text)),
        };
        entry.with_bytes(|bytes| self.entries.intern(bytes))
    }

    pub(super) fn append(&mut self, other: &Self) {
        let new_codes = self.entries.merge(&other.entries);
        self.codes.extend(other.codes.iter().map(|&code| new_codes[code as usize]));
        self.has_strings |= other.has_strings;
    }

    /// Returns whether each entry is a null or text that `is_missing_text` accepts.
    pub(super) fn find_missing(&self, is_missing_text: fn(&[u8]) -> bool) -> Vec<bool> {
        self.entries.iter().map(|entry| is_missing_entry(entry, is_missing_text)).collect()
    }

    /// Returns whether each entry is a missing label, after `rename`. A marker such as `NA` is
    /// missing only if all other labels are numbers or booleans.
    pub(super) fn find_missing_labels<'a>(
        &'a self,
        rename: impl Fn(&'a str) -> &'a str,
    ) -> Vec<bool> {
        let labels = self.entries.iter().map(|entry| match Entry::decode(entry) {
            Entry::Null(_) => "",
            _ => rename(str::from_utf8(entry).unwrap_or("\u{fffd}").trim()),
        });
        let is_marker: Vec<_> = labels.clone().map(|label| is_missing(label.as_bytes())).collect();
        if !is_marker.contains(&true) {
            return is_marker;
        }
        let is_number_or_boolean = |label: &str| {
            ExactDecimal::parse(label).is_some()
                || is_number(label.as_bytes())
                || parse_boolean_letter(label).is_some()
        };
        let mut others = labels.clone().filter(|label| !is_missing(label.as_bytes())).peekable();
        if others.peek().is_some() && others.all(is_number_or_boolean) {
            is_marker
        } else {
            labels.map(|label| is_always_missing(label.as_bytes())).collect()
        }
    }

    /// Applies `function` to each entry. The first error is attributed to that entry's first cell.
    pub(super) fn try_map_entries<'a, T>(
        &'a self,
        mut function: impl FnMut(&'a [u8]) -> Result<T>,
    ) -> Result<Vec<T>, CellError> {
        let results =
            self.entries.iter().enumerate().map(|(code, entry)| {
                function(entry).map_err(|error| self.locate_error(code, error))
            });
        results.collect()
    }

    /// Returns each entry as a string.
    pub(super) fn validate_texts(&self) -> Result<Vec<&str>, CellError> {
        self.try_map_entries(validate_utf8)
    }

    /// Returns the entries that are valid text, trimmed.
    pub(super) fn list_texts(&self) -> Vec<String> {
        self.entries
            .iter()
            .filter_map(|entry| Some(str::from_utf8(entry).ok()?.trim().into()))
            .collect()
    }

    /// Makes every entry valid UTF-8. A null becomes empty, and an invalid byte becomes an escape such
    /// as `\xff`, which keeps distinct texts distinct.
    pub(super) fn escape_entries(&mut self) {
        let entries = std::mem::take(&mut self.entries);
        let new_codes = entries.iter().map(|entry| match Entry::decode(entry) {
            Entry::Null(_) => self.entries.intern(b""),
            _ if str::from_utf8(entry).is_ok() => self.entries.intern(entry),
            _ => self.entries.intern(entry.escape_ascii().to_string().as_bytes()),
        });
        let new_codes: Vec<_> = new_codes.collect();
        remap_codes(&mut self.codes, &new_codes);
    }

    /// Attributes `error` to the first cell that has `code`.
    pub(super) fn locate_error(&self, code: usize, error: Error) -> CellError {
        let cell_index = self.codes.iter().position(|&other| other as usize == code).unwrap_or(0);
        CellError { cell_index, error }
    }
}

/// Moves the entries that no code refers to into `removed`, so that they affect no inference.
pub(super) fn remove_unused_entries(
    codes: &mut [u32],
    entries: &mut Dictionary,
    removed: &mut Dictionary,
) {
    let is_used = compact_codes(codes, entries.len());
    if is_used.contains(&false) {
        for (entry, is_used) in std::mem::take(entries).iter().zip(is_used) {
            if is_used { &mut *entries } else { &mut *removed }.intern(entry);
        }
    }
}
