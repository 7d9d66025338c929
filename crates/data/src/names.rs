//! Lookup of a column by a name that a user typed.

use foldhash::HashMap;
use outsample_base::{find_closest_name, message};

use crate::batch::Schema;
use crate::cell::formula::unescape_formula;
use crate::cell::label::normalize_unicode;
use crate::cell::number::is_number;
use crate::cell::utf8::{create_encoding_hint, validate_utf8};
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{DELIMITER, NO_HEADER};

#[derive(Debug)]
pub(crate) struct ColumnNames {
    pub(crate) schema: Schema,
    /// The names of the columns that can be requested.
    pub(crate) visible: Vec<String>,
    /// The index in the schema of each visible column.
    schema_indices: Vec<usize>,
    /// The indices in `visible` for each normalized name.
    by_normalized_name: HashMap<String, Vec<usize>>,
}

impl ColumnNames {
    pub(crate) fn new(schema: &Schema) -> Self {
        let names = schema
            .column_names()
            .map(|name| unescape_formula(String::from_utf8_lossy(name).trim()).to_owned());
        let (visible, schema_indices): (Vec<_>, _) =
            names.zip(0..).filter(|(name, index)| !is_unnamed_index(name, *index)).unzip();
        let mut by_normalized_name = HashMap::<_, Vec<_>>::default();
        for (index, name) in visible.iter().enumerate() {
            by_normalized_name.entry(normalize_name(name)).or_default().push(index);
        }
        Self { schema: schema.clone(), visible, schema_indices, by_normalized_name }
    }

    /// Returns the indices in `visible` of the exact matches of `name`, or else of the normalized.
    fn find_matches(&self, name: &str) -> Vec<usize> {
        let matches =
            self.by_normalized_name.get(&normalize_name(name)).cloned().unwrap_or_default();
        let exact: Vec<_> =
            matches.iter().copied().filter(|&index| self.visible[index] == name.trim()).collect();
        if exact.is_empty() { matches } else { exact }
    }

    /// Returns the file's spelling of the first column that matches `name`.
    pub(crate) fn find_name(&self, name: &str) -> Option<&str> {
        self.find_matches(name).first().map(|&index| self.visible[index].as_str())
    }

    /// Returns the file's spelling and the schema index of the only column that matches `name`.
    pub(crate) fn resolve_name(&self, name: &str) -> Result<(&str, usize)> {
        match self.find_matches(name)[..] {
            [] => Err(self.create_not_found_error(name)),
            [index] => {
                validate_utf8(&self.schema.column_names[self.schema_indices[index]])
                    .map_err(|error| error.with_column(&self.visible[index]))?;
                Ok((&self.visible[index], self.schema_indices[index]))
            }
            [first, second, ..] => {
                let numbers = [first, second].map(|index| self.schema_indices[index] + 1);
                let description =
                    format!("columns {} and {} have this same name", numbers[0], numbers[1]);
                Err(Error::new(ErrorKind::DuplicateColumn, description)
                    .with_column(&self.visible[first])
                    .with_hint("rename one of them"))
            }
        }
    }

    /// Creates the error for an absent column, with a further hint that fits the file's format.
    fn create_not_found_error(&self, name: &str) -> Error {
        let error = Error::no_such_column(name, &self.visible);
        let is_delimited = self.schema.delimiter.is_some();
        let is_typo = find_closest_name(name, &self.visible).is_some()
            && !self.schema.column_names().any(is_number);
        let advice = if self.schema.column_names().any(|name| str::from_utf8(name).is_err()) {
            message!["the header is not UTF-8: ", create_encoding_hint()]
        } else if is_typo || !self.schema.has_header_row {
            return error;
        } else if is_delimited && self.visible.len() == 1 {
            message!["if that is several columns, set the character between them with ", DELIMITER]
        } else {
            message!["if those are data, pass ", NO_HEADER, " and call the columns 1, 2, ..."]
        };
        let hint = message![error.hint().cloned().unwrap_or_default(), "; ", advice];
        error.with_hint(hint)
    }
}

/// Returns whether a column has no name, or the one that pandas or readr gives to an unnamed index.
fn is_unnamed_index(name: &str, index: usize) -> bool {
    name.is_empty()
        || name.starts_with("__index_level_")
        || name.starts_with("Unnamed: 0")
        || (index == 0 && name == "...1")
}

/// Normalizes letter case, whitespace and underscores.
pub(crate) fn normalize_name(name: &str) -> String {
    normalize_unicode(name)
        .replace('_', " ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase()
}
