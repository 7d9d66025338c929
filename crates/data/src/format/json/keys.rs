//! The tree of the keys in JSON records, whose paths are the columns.

use super::scanner::{Scanner, unescape_string};
use crate::column::dictionary::Dictionary;
use crate::error::{Error, ErrorKind, Result, quote};
use crate::limits::MAX_COLUMNS;

/// A nested object with more distinct keys is a map, such as token counts, and stays one column.
const MAX_NESTED_KEYS: usize = 10_000;

/// The keys that occur in an object, in order of first appearance.
#[derive(Default)]
pub(super) struct KeyTree {
    keys: Dictionary,
    children: Vec<KeyTree>,
    /// Whether this path has had a value other than an object or `null`.
    has_value: bool,
    /// Whether the object is not split into columns, because it is a map or is malformed.
    is_opaque: bool,
}

impl KeyTree {
    pub(super) fn is_empty(&self) -> bool {
        self.children.is_empty()
    }

    /// Adds the keys of the record at `scanner`.
    pub(super) fn add_record(&mut self, scanner: &mut Scanner<'_>) -> Result<()> {
        self.add_object(scanner, MAX_COLUMNS)
    }

    fn add_object(&mut self, scanner: &mut Scanner<'_>, max_key_count: usize) -> Result<()> {
        scanner.read_object(|key, value| {
            let index = self.keys.intern(&unescape_string(key)) as usize;
            if index >= max_key_count {
                return Err(Error::new(
                    ErrorKind::LimitExceeded,
                    format!("there are over {max_key_count} keys"),
                ));
            }
            if index == self.children.len() {
                self.children.push(Self::default());
            }
            let child = &mut self.children[index];
            if !value.starts_with(b"{") {
                child.has_value |= value != b"null" && value != b"NaN";
            } else if !child.is_opaque
                && child.add_object(&mut Scanner::new(value), MAX_NESTED_KEYS).is_err()
            {
                *child = Self { is_opaque: true, ..Self::default() };
            }
            Ok(())
        })
    }

    fn is_column(&self) -> bool {
        self.has_value || self.is_empty()
    }

    /// Appends the name of each column under `prefix` to `names`, in depth-first order.
    pub(super) fn list_columns(&self, prefix: &[u8], names: &mut Vec<Vec<u8>>) {
        for (key, child) in self.keys.iter().zip(&self.children) {
            if child.is_column() {
                names.push([prefix, key].concat());
            }
            if !child.is_empty() {
                child.list_columns(&[prefix, key, b"."].concat(), names);
            }
        }
    }

    /// Creates the selector for the columns that `is_requested` marks. `next_column` counts the
    /// columns in the order of [`Self::list_columns`].
    pub(super) fn create_selector(
        &self,
        is_requested: &[bool],
        next_column: &mut usize,
    ) -> Selector<'_> {
        let slots = self.children.iter().map(|child| {
            let column =
                Some(*next_column).filter(|&column| child.is_column() && is_requested[column]);
            *next_column += usize::from(child.is_column());
            let nested = child.create_selector(is_requested, next_column);
            let has_requests =
                nested.slots.iter().any(|slot| slot.column.is_some() || slot.nested.is_some());
            Slot { column, nested: has_requests.then_some(nested) }
        });
        Selector { keys: &self.keys, slots: slots.collect() }
    }
}

/// Extracts the values of the requested columns from an object.
pub(super) struct Selector<'a> {
    keys: &'a Dictionary,
    slots: Vec<Slot<'a>>,
}

/// What to do with the value of one key.
struct Slot<'a> {
    column: Option<usize>,
    nested: Option<Selector<'a>>,
}

/// The last row that had a value in some column, and the source text of that value.
pub(super) type LatestValue<'a> = Option<(usize, &'a [u8])>;

impl Selector<'_> {
    /// Reads the object at `scanner`, and stores its requested `values` as those of `row`.
    pub(super) fn extract_values<'a>(
        &self,
        scanner: &mut Scanner<'a>,
        row: usize,
        values: &mut [LatestValue<'a>],
    ) -> Result<()> {
        // Most records have their keys in the same order, which avoids hashing.
        let mut predicted = 0;
        scanner.read_object(|key, value| {
            let is_predicted = predicted < self.slots.len()
                && self.keys.get(predicted as u32) == &key[1..key.len() - 1];
            let find_index = || Some(self.keys.find_code(&unescape_string(key))? as usize);
            let Some(index) = is_predicted.then_some(predicted).or_else(find_index) else {
                return Ok(());
            };
            predicted = index + 1;
            let slot = &self.slots[index];
            if let Some(column) = slot.column
                && values[column].replace((row, value)).is_some_and(|(last_row, _)| last_row == row)
            {
                return Err(Error::new(
                    ErrorKind::Syntax,
                    format!("the key {} occurs twice", quote(unescape_string(key))),
                ));
            }
            match &slot.nested {
                Some(nested) if value.starts_with(b"{") => {
                    nested.extract_values(&mut Scanner::new(value), row, values)
                }
                _ => Ok(()),
            }
        })
    }
}
