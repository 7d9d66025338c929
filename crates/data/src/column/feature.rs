//! Feature columns, whose type is inferred from their cells.

use foldhash::{HashMap, HashSet};

use super::cell_error::CellError;
use super::encoded::EncodedCells;
use super::labels::Labels;
use super::numbers::{NumberCells, decode_nan_payload};
use super::selection::Column;
use super::times::parse_timestamps;
use crate::cell::entry::Entry;
use crate::cell::list::strip_brackets;
use crate::cell::missing::{is_always_missing, is_missing, is_missing_entry, missing_value_error};
use crate::cell::number::{is_number, parse_float};
use crate::cell::timestamp::Timestamp;
use crate::cell::utf8::validate_utf8;
use crate::error::{Error, ErrorKind, Result, quote};
use crate::limits::{MAX_LABELS, too_many_labels_error};
use crate::options::ReadOptions;

/// A numeric or categorical column.
#[derive(Clone, Debug, PartialEq)]
pub enum Feature {
    /// Numbers, booleans as 0 and 1, or dates as days since 1970.
    Numbers(Vec<f64>),
    /// The levels of a categorical column.
    Text(Labels),
}

/// A column that was read leniently, for a description of the table.
#[derive(Clone, Debug, PartialEq)]
pub struct InferredColumn {
    /// Numbers, with NaN for the other cells, or else text. Dates are text.
    pub values: Feature,
    /// The number of missing cells.
    pub missing_count: usize,
    /// The number of distinct values in `values`, excluding missing ones.
    pub distinct_count: usize,
    /// The first invalid cell, or else the first missing one.
    pub error: Option<Error>,
}

impl Column for Feature {
    fn select_rows(&mut self, rows: &[usize]) {
        match self {
            Self::Numbers(values) => values.select_rows(rows),
            Self::Text(labels) => labels.select_rows(rows),
        }
    }
}

impl Column for InferredColumn {
    fn select_rows(&mut self, rows: &[usize]) {
        self.values.select_rows(rows);
    }
}

/// The type of most cells of a column. A cell of another type is an error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FeatureType {
    Numbers,
    Dates,
    Levels,
}

/// Infers the type of a feature. A column of lists is an error.
pub(super) fn infer_feature_type(cells: &NumberCells) -> Result<FeatureType, CellError> {
    const MAX_SAMPLED_CELLS: usize = 10_000;
    const MAX_SAMPLED_DATES: usize = 64;
    if !is_mostly_text(cells) {
        return Ok(FeatureType::Numbers);
    }
    let is_text: Vec<_> = cells.unparsed.iter().map(is_text_entry).collect();
    let is_informative =
        |value: &&f64| decode_nan_payload(**value).is_none_or(|code| is_text[code as usize]);
    let mut seen = HashSet::default();
    let sample = cells.values.iter().filter(is_informative).take(MAX_SAMPLED_CELLS);
    let sample: Vec<_> = sample.filter(|value| seen.insert(value.to_bits())).collect();
    let codes = sample.iter().filter_map(|&&value| decode_nan_payload(value));
    let texts: Vec<_> = codes.map(|code| cells.unparsed.get(code)).collect();
    let is_majority = |texts: &[&[u8]], predicate: fn(&[u8]) -> bool| {
        2 * texts.iter().filter(|text| predicate(text)).count() > texts.len()
    };
    if is_majority(&texts, is_list)
        && let Some((cell_index, text)) = cells.find_unparsed(is_list).next()
    {
        return Err(CellError { cell_index, error: nested_value_error(text) });
    }
    if is_majority(&texts[..texts.len().min(MAX_SAMPLED_DATES)], is_date) {
        return Ok(FeatureType::Dates);
    }
    let has_quantities = 2 * count_quantities(&texts, sample.len() - texts.len()) > sample.len();
    Ok(if has_quantities { FeatureType::Numbers } else { FeatureType::Levels })
}

/// Returns whether over half of the numbers and text cells are text. A column of only symbols,
/// such as `+` and `-`, is text too.
pub(super) fn is_mostly_text(cells: &NumberCells) -> bool {
    if cells.unparsed.len() == 0 {
        return false;
    }
    let text_count = cells.find_unparsed(is_text_entry).count();
    let placeholder_count = cells.find_unparsed(is_placeholder).count();
    let number_count = cells.values.len() - text_count - placeholder_count;
    text_count > number_count
        || (number_count == 0 && cells.find_missing().count() < placeholder_count)
}

/// Returns whether `entry` is missing, or has no letter or digit, such as `-` or `...`.
fn is_placeholder(entry: &[u8]) -> bool {
    is_missing_entry(entry, |text| {
        is_missing(text)
            || str::from_utf8(text).is_ok_and(|text| !text.contains(char::is_alphanumeric))
    })
}

/// Returns whether `entry` is neither a placeholder nor a number. An amount such as `$5` or `12%`
/// counts as a number, so that it is reported instead of becoming a level.
fn is_text_entry(entry: &[u8]) -> bool {
    if entry.first().is_some_and(u8::is_ascii_alphabetic) {
        return !is_missing(entry) && parse_float(entry).is_none();
    }
    let is_amount = |text: &[u8]| {
        is_number(
            String::from_utf8_lossy(text).replace(['$', '€', '£', '¥', '₹', '%'], "").as_bytes(),
        )
    };
    !matches!(Entry::decode(entry), Entry::Number(_)) && !is_placeholder(entry) && !is_amount(entry)
}

fn is_list(entry: &[u8]) -> bool {
    strip_brackets(entry)
        .is_some_and(|body| entry.starts_with(b"[") || body.contains(&b',') || body.contains(&b':'))
}

fn is_date(entry: &[u8]) -> bool {
    match Entry::decode(entry) {
        Entry::Timestamp(_) => true,
        // A shorter text with points is a version number, such as `1.2.10`.
        _ => {
            (entry.len() >= 8 || !entry.contains(&b'.'))
                && str::from_utf8(entry).is_ok_and(Timestamp::is_date)
        }
    }
}

/// Counts the distinct values that are a number with one of the two most frequent units, where a
/// plain number has the empty unit. A unit must occur with three numbers, so `1st`, `2nd`, `3rd`
/// and `2WD`, `4WD` remain levels.
fn count_quantities(texts: &[&[u8]], plain_number_count: usize) -> usize {
    let mut counts = HashMap::from_iter([("", plain_number_count)]);
    for unit in texts.iter().filter_map(|text| parse_unit(str::from_utf8(text).ok()?)) {
        *counts.entry(unit).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_values().filter(|&count| count >= 3).collect();
    counts.sort_unstable();
    counts.iter().rev().take(2).sum()
}

/// Returns the unit of a quantity such as `3.5 kg`, `120m2` or `USD 12`.
fn parse_unit(text: &str) -> Option<&str> {
    const PREFIXES: [&str; 12] =
        ["$", "€", "£", "¥", "₹", "US$", "R$", "USD", "EUR", "GBP", "CHF", "~"];
    const MAX_UNIT_BYTES: usize = 12;
    let prefix = PREFIXES.into_iter().find(|prefix| text.starts_with(prefix)).unwrap_or_default();
    let text = &text[prefix.len()..];
    let is_in_number = |character: char| character.is_ascii_digit() || "+-.,' ".contains(character);
    let unit = text.trim_start_matches(is_in_number);
    let is_unit = unit.len() <= MAX_UNIT_BYTES
        && !unit
            .strip_suffix(['2', '3'])
            .unwrap_or(unit)
            .contains(|character: char| character.is_ascii_digit());
    (is_unit && is_number(&text.as_bytes()[..text.len() - unit.len()]))
        .then_some(if unit.is_empty() { prefix } else { unit })
}

/// Creates the error for a list or a record in a column of scalars.
pub(super) fn nested_value_error(text: &[u8]) -> Error {
    Error::new(
        ErrorKind::InvalidValue,
        format!("{} is a list or a record, not one value", quote(text)),
    )
    .with_hint("the table needs a record for each row, with one value in this column")
}

/// Returns whether `cells` has at least `min_row_count` values and none is repeated.
pub(super) fn is_identifier(cells: &EncodedCells, min_row_count: usize) -> bool {
    let is_missing = cells.find_missing(is_missing);
    let distinct_count = is_missing.iter().filter(|&&is_missing| !is_missing).count();
    distinct_count >= min_row_count
        && cells.codes.iter().filter(|&&code| !is_missing[code as usize]).count() == distinct_count
}

/// Converts a column of dates to days since 1970.
pub(super) fn convert_dates(cells: &EncodedCells) -> Result<Feature, CellError> {
    let timestamps = parse_timestamps(cells)?;
    Ok(Feature::Numbers(
        cells.codes.iter().map(|&code| timestamps[code as usize].to_days()).collect(),
    ))
}

/// Fails if a categorical column exceeds the limit on levels.
pub(super) fn check_level_count(cells: &EncodedCells) -> Result<(), CellError> {
    (cells.entries.len() <= MAX_LABELS)
        .ok_or_else(|| cells.locate_error(MAX_LABELS, too_many_labels_error(false)))
}

/// Infers a column's type without failing. Also returns its first invalid or missing cell.
pub(super) fn infer_column(
    mut cells: NumberCells,
    options: &ReadOptions,
) -> (InferredColumn, Option<CellError>) {
    let feature_type = infer_feature_type(&cells);
    let is_numeric = matches!(feature_type, Ok(FeatureType::Numbers));
    let is_missing_text = if matches!(feature_type, Ok(FeatureType::Levels)) {
        is_always_missing
    } else {
        is_missing
    };
    let mut error = feature_type.err();
    if is_numeric {
        error = cells.infer_decimal_separator(false).err().or_else(|| cells.find_first_error());
    }
    let find_missing = || cells.find_unparsed(|entry| is_missing_entry(entry, is_missing_text));
    let missing_count = find_missing().count();
    let first_missing = find_missing().next().map(|(cell_index, entry)| CellError {
        cell_index,
        error: missing_value_error(entry, missing_count == cells.values.len()),
    });
    let (values, distinct_count) = if is_numeric {
        // Adding zero turns -0.0 into 0.0.
        let numbers = cells.values.iter().filter(|value| !value.is_nan());
        let mut bits: Vec<_> = numbers.map(|value| (value + 0.0).to_bits()).collect();
        bits.sort_unstable();
        bits.dedup();
        (Feature::Numbers(cells.values), bits.len())
    } else {
        let mut encoded = cells.take_encoded();
        let validation = encoded.try_map_entries(|entry| match Entry::decode(entry) {
            Entry::Text(text) => validate_utf8(text).map(drop),
            _ => Ok(()),
        });
        error = error.or(validation.err());
        encoded.escape_entries();
        let levels = Labels::from_levels(encoded, options).unwrap_or_default();
        let distinct_count =
            levels.names.iter().filter(|name| !is_missing_text(name.as_bytes())).count();
        (Feature::Text(levels), distinct_count)
    };
    (InferredColumn { values, missing_count, distinct_count, error: None }, error.or(first_missing))
}
