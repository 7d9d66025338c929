//! Cells stored as exact text, to be written again.

use super::dictionary::ByteStrings;
use crate::cell::missing::{RECALCULATION_HINT, is_uncalculated_formula};
use crate::cell::value::Cell;
use crate::error::{Error, ErrorKind, Result, quote};

/// What a writer must preserve about a cell besides its text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TextType {
    Null,
    /// A number, a boolean or nested JSON.
    Literal,
    /// Text that was not quoted, or a formatted time.
    Unquoted,
    /// A typed or quoted string.
    String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct VerbatimCells {
    texts: ByteStrings,
    types: Vec<TextType>,
}

impl VerbatimCells {
    pub(crate) fn len(&self) -> usize {
        self.types.len()
    }

    pub(crate) fn get(&self, index: usize) -> (&[u8], TextType) {
        (self.texts.get(index), self.types[index])
    }

    /// Appends `cell`, and returns an error if its text does not represent it exactly.
    pub(super) fn push(&mut self, cell: Cell<'_>) -> Result<()> {
        cell.with_text(|text| self.texts.push(text));
        self.types.push(match cell {
            Cell::Null(_) => TextType::Null,
            Cell::String(_) => TextType::String,
            Cell::Text(_) | Cell::Timestamp(_) | Cell::Duration { .. } => TextType::Unquoted,
            _ => TextType::Literal,
        });
        match cell {
            Cell::Null(formula) if is_uncalculated_formula(formula) => {
                let description =
                    format!("the formula {} has no calculated value to write", quote(formula));
                Err(Error::new(ErrorKind::UnwritableValue, description)
                    .with_hint(RECALCULATION_HINT))
            }
            Cell::Timestamp(time) if time.to_civil().is_none() => {
                Err(unwritable_value_error(&format!("the time {time}")))
            }
            _ => Ok(()),
        }
    }
}

/// Creates the error for a `value` that delimited text cannot hold.
pub(crate) fn unwritable_value_error(value: &str) -> Error {
    Error::new(ErrorKind::UnwritableValue, format!("{value} cannot be written as delimited text"))
        .with_hint("remove the column or convert it to text, or select the rows by their numbers")
}
