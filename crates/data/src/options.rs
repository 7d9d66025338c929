//! The options that resolve what a file leaves ambiguous.

use std::path::Path;
use std::str::FromStr;

use crate::cell::label::{LabelCase, NormalizedLabel};
use crate::cell::number::Decimal;
use crate::condition::Condition;
use crate::error::{Error, Result};

/// Options for reading. The defaults suit any file that is not ambiguous.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The character between cells. By default it is detected.
    pub delimiter: Option<Delimiter>,
    /// The decimal separator. By default it is inferred for each column.
    pub decimal: Option<Decimal>,
    /// The encoding of text without a byte-order mark. The default is UTF-8.
    pub encoding: Option<Encoding>,
    /// The name of the worksheet.
    pub sheet: Option<String>,
    /// Whether the first row is data. The columns are then named `1`, `2`, ...
    pub no_header: bool,
    /// A column that the table is known to have, which distinguishes the header from titles.
    pub known_column: Option<String>,
    /// Whether to drop the rows with a missing cell in a requested column, instead of failing.
    pub drop_missing: bool,
    /// How to treat labels that differ only in case, width or a final period. By default they are
    /// one label in different columns, and an error in the same column.
    pub label_case: Option<LabelCase>,
    /// Labels to rename. All entries apply simultaneously, so two labels can be swapped.
    pub map: Vec<Mapping>,
    /// Conditions that every kept row satisfies.
    pub conditions: Vec<Condition>,
}

impl ReadOptions {
    /// Returns the new name of `label` in [`map`](Self::map), or `label` if no entry matches.
    pub fn apply_map<'a>(&'a self, label: &'a str) -> &'a str {
        self.find_mapping(label).map_or(label, |index| &self.map[index].new)
    }

    /// Returns the index of the entry of `map` that renames `label`. An exact match has priority.
    pub(crate) fn find_mapping(&self, label: &str) -> Option<usize> {
        if self.map.is_empty() {
            return None;
        }
        let find_match = |folds_case| {
            let label = NormalizedLabel::new(label, folds_case);
            self.map.iter().position(|entry| NormalizedLabel::new(&entry.old, folds_case) == label)
        };
        find_match(false).or_else(|| find_match(self.folds_case()))
    }

    pub(crate) fn folds_case(&self) -> bool {
        self.label_case != Some(LabelCase::Keep)
    }
}

/// The character between cells. Parsed from one ASCII character, `tab` or `\t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delimiter(pub(crate) u8);

impl Delimiter {
    /// The delimiter of CSV.
    pub const COMMA: Self = Self(b',');
    /// The delimiter of TSV.
    pub const TAB: Self = Self(b'\t');

    /// Returns the delimiter for a copy at `path` of a table that has this one: a tab for `.tsv`, a
    /// comma for `.csv` unless this is a semicolon, and otherwise this one.
    #[must_use]
    pub fn choose_for_path(self, path: Option<&Path>) -> Self {
        match path.and_then(Path::extension).map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "tsv" => Self::TAB,
            Some(extension) if extension == "csv" && self.0 != b';' => Self::COMMA,
            _ => self,
        }
    }
}

impl FromStr for Delimiter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.as_bytes() {
            b"tab" | br"\t" => Ok(Self::TAB),
            &[byte] if !b"\"\r\n".contains(&byte) => Ok(Self(byte)),
            _ => Err(Error::invalid_option(
                text,
                "one ASCII character other than a quote, or \"tab\"",
            )),
        }
    }
}

/// A text encoding. Parsed from a WHATWG label, such as `gbk` or `windows-1252`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let hyphenated = text.to_lowercase().replace('_', "-");
        // Python's codec names that are not WHATWG labels.
        let label = match hyphenated.as_str() {
            "utf-8-sig" => "utf-8",
            "cp932" => "shift_jis",
            "cp936" => "gbk",
            "cp949" => "euc-kr",
            "cp950" => "big5",
            _ => text,
        };
        [label, &hyphenated, &hyphenated.replace('-', "")]
            .iter()
            .find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()))
            .map(Self)
            .ok_or_else(|| {
                Error::invalid_option(text, "an encoding such as windows-1252, gbk or shift_jis")
            })
    }
}

/// A label and its new name. Parsed from `OLD=NEW`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mapping {
    pub(crate) old: String,
    pub(crate) new: String,
}

impl FromStr for Mapping {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // A label such as `<=50K` contains an equals sign itself.
        let mut offsets =
            text.match_indices('=').map(|(offset, _)| offset).filter(|&offset| offset > 0);
        let standalone = offsets.clone().find(|&offset| !text[..offset].ends_with(['<', '>']));
        standalone
            .or_else(|| offsets.next())
            .map(|offset| Self {
                old: text[..offset].trim().into(),
                new: text[offset + 1..].trim().into(),
            })
            .filter(|mapping| !mapping.old.is_empty() && !mapping.new.is_empty())
            .ok_or_else(|| Error::invalid_option(text, "OLD=NEW, such as LABEL_1=1"))
    }
}
