//! Cells stored as numbers.
//!
//! A cell that is not a valid number is *unparsed*: it goes into a dictionary, and its slot holds a
//! NaN whose payload is the code. A clean column therefore has no overhead.

use outsample_base::{Message, message};

use super::cell_error::CellError;
use super::dictionary::Dictionary;
use super::encoded::EncodedCells;
use crate::cell::entry::Entry;
use crate::cell::missing::{is_missing, is_missing_entry};
use crate::cell::number::{
    Decimal, ParsedNumber, Rule, is_number, parse_float, parse_float_with_comma,
};
use crate::cell::utf8::validate_utf8;
use crate::cell::value::Cell;
use crate::error::{Error, ErrorKind, Result, quote};
use crate::option_id::DECIMAL;
use crate::runs::Runs;

/// The index and text of the first cell in some number format.
type FirstOccurrence = Option<(usize, Box<[u8]>)>;

#[derive(Clone, Debug)]
pub(super) struct NumberCells {
    pub(super) values: Vec<f64>,
    pub(super) unparsed: Dictionary,
    rule: Rule,
    decimal: Option<Decimal>,
    /// Whether timestamps are stored as values, for a feature that may consist of dates.
    stores_times: bool,
    /// A cell such as `0.5`, which implies a decimal point.
    first_point: FirstOccurrence,
    /// A cell such as `0,5`, which implies a decimal comma.
    first_comma: FirstOccurrence,
    /// A cell such as `1.234`, which has a decimal point unless there are decimal commas.
    first_ambiguous_point: FirstOccurrence,
    /// The indices of such cells, up to the first that implies a decimal point.
    ambiguous_point_indices: Runs,
    /// Whether a cell such as `1.234,5` shows that points separate thousands.
    has_thousands_points: bool,
}

impl NumberCells {
    pub(super) fn new(rule: Rule, decimal: Option<Decimal>, stores_times: bool) -> Self {
        Self {
            values: Vec::new(),
            unparsed: Dictionary::default(),
            rule,
            decimal,
            stores_times,
            first_point: None,
            first_comma: None,
            first_ambiguous_point: None,
            ambiguous_point_indices: Runs::default(),
            has_thousands_points: false,
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, cell: Cell<'_>) {
        let value = match cell {
            Cell::Text(text) | Cell::String(text) => {
                let may_be_first_point = self.first_point.is_none() && text.contains(&b'.');
                return match if may_be_first_point { None } else { parse_float(text) } {
                    Some(value) if self.rule.allows(value) => self.values.push(value),
                    _ => self.push_localized(text),
                };
            }
            Cell::Decimal(text) => parse_float(text).unwrap_or(f64::NAN),
            Cell::Boolean(value) => value.into(),
            Cell::Integer(value) => value as f64,
            Cell::Float32(value) => value.into(),
            Cell::Float64(value) | Cell::Duration { value, .. } => value,
            Cell::Null(_) | Cell::Nested(_) | Cell::Timestamp(_) => f64::NAN,
        };
        if self.rule.allows(value) {
            self.values.push(value);
        } else {
            self.push_invalid_typed(cell);
        }
    }

    #[inline(never)]
    fn push_invalid_typed(&mut self, cell: Cell<'_>) {
        match cell.normalize_float() {
            Cell::Null(marker) => self.push_unparsed(Entry::Null(marker)),
            Cell::Timestamp(time) if self.stores_times => {
                self.push_unparsed(Entry::Timestamp(time));
            }
            Cell::Timestamp(_) | Cell::Nested(_) => {
                cell.with_text(|text| self.push_unparsed(Entry::Text(text)));
            }
            _ => cell.with_text(|text| self.push_unparsed(Entry::Number(text))),
        }
    }

    /// The slow path, for text that is invalid or may be evidence of the decimal separator.
    #[inline(never)]
    fn push_localized(&mut self, text: &[u8]) {
        let index = self.values.len();
        let known = self.parse_known_format(text).filter(|&value| self.rule.allows(value));
        if known.is_some() && self.first_point.is_none() && text.contains(&b'.') {
            self.ambiguous_point_indices.push(index, 1);
        }
        if let Some(value) = known.or_else(|| self.unparsed.find_code(text).map(encode_nan_payload))
        {
            return self.values.push(value);
        }
        let (value, occurrence) = match ParsedNumber::parse(text, self.decimal) {
            ParsedNumber::Unambiguous(value, Some(Decimal::Point)) => {
                (value, Some(&mut self.first_point))
            }
            ParsedNumber::Unambiguous(value, Some(Decimal::Comma)) => {
                self.has_thousands_points |= text.contains(&b'.');
                (value, Some(&mut self.first_comma))
            }
            ParsedNumber::Unambiguous(value, None) => (value, None),
            ParsedNumber::Ambiguous { point, .. } if text.contains(&b'.') => {
                if self.rule.allows(point) {
                    self.ambiguous_point_indices.push(index, 1);
                }
                (point, Some(&mut self.first_ambiguous_point))
            }
            ParsedNumber::Ambiguous { .. } | ParsedNumber::NotANumber => (f64::NAN, None),
        };
        if let Some(occurrence) = occurrence {
            occurrence.get_or_insert_with(|| (index, text.into()));
        }
        if self.rule.allows(value) {
            self.values.push(value);
        } else {
            self.push_unparsed(Entry::Text(text));
        }
    }

    /// Parses `text` if an earlier cell had the same format, so that it is no new evidence.
    fn parse_known_format(&self, text: &[u8]) -> Option<f64> {
        match text.strip_prefix(b"-").unwrap_or(text) {
            [b'1'..=b'9', middle @ .., b'.', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9']
                if middle.len() < 3 =>
            {
                self.first_ambiguous_point.as_ref().and_then(|_| parse_float(text))
            }
            _ => self.first_comma.as_ref().and_then(|_| parse_float_with_comma(text)),
        }
    }

    fn push_unparsed(&mut self, entry: Entry<'_>) {
        let code = entry.with_bytes(|bytes| self.unparsed.intern(bytes));
        self.values.push(encode_nan_payload(code));
    }

    pub(super) fn append(&mut self, other: Self) {
        let start = self.values.len();
        self.values.extend_from_slice(&other.values);
        if other.unparsed.len() > 0 {
            let new_codes = self.unparsed.merge(&other.unparsed);
            for value in &mut self.values[start..] {
                *value = decode_nan_payload(*value)
                    .map_or(*value, |code| encode_nan_payload(new_codes[code as usize]));
            }
        }
        self.has_thousands_points |= other.has_thousands_points;
        self.ambiguous_point_indices.append(&other.ambiguous_point_indices, start);
        for (earlier, later) in [
            (&mut self.first_point, other.first_point),
            (&mut self.first_comma, other.first_comma),
            (&mut self.first_ambiguous_point, other.first_ambiguous_point),
        ] {
            *earlier = earlier.take().or(later.map(|(index, text)| (start + index, text)));
        }
    }

    pub(super) fn has_decimal_commas(&self) -> bool {
        self.first_comma.is_some()
    }

    /// Infers the decimal separator, and resolves the ambiguous cells with it.
    pub(super) fn infer_decimal_separator(
        &mut self,
        table_has_decimal_commas: bool,
    ) -> Result<(), CellError> {
        let ambiguous_point =
            self.first_ambiguous_point.as_ref().filter(|_| !self.has_thousands_points);
        match (self.first_point.as_ref(), ambiguous_point, self.first_comma.as_ref()) {
            (Some(point), _, Some(comma)) | (_, Some(point), Some(comma)) => {
                let (_, earlier) = point.min(comma);
                let (cell_index, later) = point.max(comma);
                let description = format!(
                    "{} and {} have different decimal separators",
                    quote(later),
                    quote(earlier)
                );
                let error = Error::new(ErrorKind::AmbiguousValue, description)
                    .with_hint(create_decimal_hint());
                return Err(CellError { cell_index: *cell_index, error });
            }
            (None, Some((cell_index, text)), None) if table_has_decimal_commas => {
                return Err(CellError {
                    cell_index: *cell_index,
                    error: ambiguous_number_error(text),
                });
            }
            (Some(_), ..) => self.decimal = Some(Decimal::Point),
            (.., Some(_)) => {
                self.decimal = Some(Decimal::Comma);
                self.reinterpret_points_as_thousands();
            }
            _ => {}
        }
        let resolve_entry = |entry| match ParsedNumber::parse(entry, self.decimal) {
            ParsedNumber::Unambiguous(value, _) if self.rule.allows(value) => Some(value),
            _ => None,
        };
        let resolved: Vec<_> = self.unparsed.iter().map(resolve_entry).collect();
        if resolved.iter().any(Option::is_some) {
            for value in &mut self.values {
                *value = decode_nan_payload(*value)
                    .and_then(|code| resolved[code as usize])
                    .unwrap_or(*value);
            }
        }
        Ok(())
    }

    fn reinterpret_points_as_thousands(&mut self) {
        for position in 0..self.ambiguous_point_indices.len() {
            let value = &mut self.values[self.ambiguous_point_indices.get(position)];
            *value = (*value * 1000.0).round();
            if !self.rule.allows(*value) {
                *value = encode_nan_payload(self.unparsed.intern(value.to_string().as_bytes()));
            }
        }
    }

    /// Returns the index and entry of each unparsed cell whose entry satisfies `predicate`.
    pub(super) fn find_unparsed(
        &self,
        predicate: impl Fn(&[u8]) -> bool,
    ) -> impl Iterator<Item = (usize, &[u8])> {
        let is_match: Vec<_> = self.unparsed.iter().map(predicate).collect();
        let values = if is_match.contains(&true) { self.values.as_slice() } else { &[] };
        values.iter().enumerate().filter_map(move |(index, &value)| {
            let code = decode_nan_payload(value).filter(|&code| is_match[code as usize])?;
            Some((index, self.unparsed.get(code)))
        })
    }

    /// Returns the index and entry of each missing cell.
    pub(super) fn find_missing(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.find_unparsed(|entry| is_missing_entry(entry, is_missing))
    }

    /// Returns whether `entry` is an error whatever the remaining cells are.
    fn is_invalid(&self, entry: &[u8]) -> bool {
        !is_missing_entry(entry, is_missing)
            && !matches!(ParsedNumber::parse(entry, self.decimal), ParsedNumber::Ambiguous { .. })
    }

    /// Returns the first invalid cell once there are enough of them to stop reading early.
    pub(super) fn find_early_error(&self) -> Option<CellError> {
        const MIN_UNPARSED_COUNT: usize = 100;
        let mut latest_codes =
            self.unparsed.len().checked_sub(MIN_UNPARSED_COUNT)?..self.unparsed.len();
        latest_codes.find(|&code| self.is_invalid(self.unparsed.get(code as u32)))?;
        self.find_unparsed(|entry| self.is_invalid(entry))
            .next()
            .map(|cell| self.create_error(cell))
    }

    /// Returns the first unparsed cell that is not missing. Infer the decimal separator first.
    pub(super) fn find_first_error(&self) -> Option<CellError> {
        let mut cells = self.find_unparsed(|entry| !is_missing_entry(entry, is_missing));
        cells.next().map(|cell| self.create_error(cell))
    }

    fn create_error(&self, (cell_index, entry): (usize, &[u8])) -> CellError {
        let entry = Entry::decode(entry);
        let text = entry.to_text();
        let describe =
            |kind, expected| Error::new(kind, format!("{} is not {expected}", quote(&text)));
        let decimal =
            if matches!(entry, Entry::Number(_)) { Some(Decimal::Point) } else { self.decimal };
        let range = self.rule.describe_range();
        let error = match ParsedNumber::parse(&text, decimal) {
            ParsedNumber::Unambiguous(value, _) => describe(ErrorKind::OutOfRange { value }, range),
            ParsedNumber::Ambiguous { point, .. } if text.contains(&b'.') => {
                describe(ErrorKind::OutOfRange { value: point }, range)
            }
            ParsedNumber::Ambiguous { .. } => ambiguous_number_error(&text),
            ParsedNumber::NotANumber if is_number(&text) => {
                describe(ErrorKind::InvalidValue, "a number with this decimal separator")
                    .with_hint(create_decimal_hint())
            }
            ParsedNumber::NotANumber => validate_utf8(&text).err().unwrap_or_else(|| {
                describe(ErrorKind::InvalidValue, "a number").with_hint(
                    "write a plain number without a unit, and leave a missing cell empty",
                )
            }),
        };
        CellError { cell_index, error }
    }

    /// Moves the cells into a dictionary encoding, for a column that is not numeric after all.
    pub(super) fn take_encoded(&mut self) -> EncodedCells {
        let mut encoded = EncodedCells::new(std::mem::take(&mut self.unparsed), self.stores_times);
        for value in std::mem::take(&mut self.values) {
            match decode_nan_payload(value) {
                Some(code) => encoded.codes.push(code),
                None => encoded.push(Cell::Float64(value)),
            }
        }
        encoded
    }
}

fn create_decimal_hint() -> Message {
    message![
        "set the decimal separator with ",
        DECIMAL.with_value(","),
        " or ",
        DECIMAL.with_value(".")
    ]
}

pub(super) fn ambiguous_number_error(text: &[u8]) -> Error {
    let description =
        format!("{} is ambiguous: it has either a decimal or a thousands separator", quote(text));
    Error::new(ErrorKind::AmbiguousValue, description).with_hint(create_decimal_hint())
}

/// Returns a quiet NaN with `code` in its low bits.
fn encode_nan_payload(code: u32) -> f64 {
    f64::from_bits(0x7ff8 << 48 | u64::from(code))
}

/// Returns the dictionary code of an unparsed cell, or `None` for a number.
pub(super) fn decode_nan_payload(value: f64) -> Option<u32> {
    value.is_nan().then(|| value.to_bits() as u32)
}
