//! Number parsing, with either decimal separator and with thousands separators.

use std::str::FromStr;

use crate::error::{Error, Result};

/// The decimal separator, parsed from `.` or `,`. The other character separates thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "." => Ok(Self::Point),
            "," => Ok(Self::Comma),
            _ => Err(Error::invalid_option(text, "a decimal separator: \".\" or \",\"")),
        }
    }
}

/// The valid range of a numeric column. NaN is always a missing value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Any finite number.
    Finite,
    /// Any number, infinities included.
    Extended,
    /// A finite number, 0 or more.
    Weight,
    /// An integer from 0 to 2^53.
    Count,
    /// A number from 0 to 1.
    Probability,
}

impl Rule {
    #[inline]
    pub(crate) fn allows(self, value: f64) -> bool {
        match self {
            Self::Finite => value.is_finite(),
            Self::Extended => !value.is_nan(),
            Self::Weight => (0.0..f64::INFINITY).contains(&value),
            Self::Count => value <= (1u64 << 53) as f64 && value as u64 as f64 == value,
            Self::Probability => (0.0..=1.0).contains(&value),
        }
    }

    /// Describes a valid number, for an error message.
    pub(crate) fn describe_range(self) -> &'static str {
        match self {
            Self::Finite => "a finite number",
            Self::Extended => "a number",
            Self::Weight => "a weight: a finite number, 0 or more",
            Self::Count => "a count: an integer, 0 or more",
            Self::Probability => "a probability: a number from 0 to 1",
        }
    }
}

/// The result of parsing a cell as a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ParsedNumber {
    /// One value, and the decimal separator that the text implies, if any.
    Unambiguous(f64, Option<Decimal>),
    /// `1,234` or `1.234`: a value for each decimal separator.
    Ambiguous {
        point: f64,
        comma: f64,
    },
    NotANumber,
}

impl ParsedNumber {
    /// Parses `text` with the separator `decimal`, or with both if it is `None`.
    pub(crate) fn parse(text: &[u8], decimal: Option<Decimal>) -> Self {
        let parse_with = |separator| {
            decimal
                .is_none_or(|given| given == separator)
                .then(|| parse_localized(text, separator))?
        };
        match (parse_with(Decimal::Point), parse_with(Decimal::Comma)) {
            (Some(point), Some(comma)) if point != comma => Self::Ambiguous { point, comma },
            (Some(value), Some(_)) => Self::Unambiguous(value, None),
            (Some(value), None) => Self::Unambiguous(value, Some(Decimal::Point)),
            (None, Some(value)) => Self::Unambiguous(value, Some(Decimal::Comma)),
            (None, None) => Self::NotANumber,
        }
    }
}

/// Returns whether `text` is a number with either decimal separator.
pub(crate) fn is_number(text: &[u8]) -> bool {
    ParsedNumber::parse(text, None) != ParsedNumber::NotANumber
}

/// Parses `text` with the separator `decimal`. The other separator, a space or an apostrophe may
/// separate thousands, and `true` is 1.
fn parse_localized(text: &[u8], decimal: Decimal) -> Option<f64> {
    if !text.is_ascii() {
        let text = str::from_utf8(text).ok()?;
        let ascii = text.chars().map(|character| match character {
            '\u{2212}' => Some(b'-'),
            '\u{2019}' => Some(b'\''),
            _ if character.is_whitespace() => Some(b' '),
            _ => character.is_ascii().then_some(character as u8),
        });
        return parse_localized(&ascii.collect::<Option<Vec<u8>>>()?, decimal);
    }
    let text = text.trim_ascii();
    if text.first()?.is_ascii_alphabetic() {
        return parse_boolean(text).map(f64::from).or_else(|| parse_float(text));
    }
    let (decimal_separator, group_separators): (_, &[u8]) = match decimal {
        Decimal::Point => (b'.', b", '"),
        Decimal::Comma => (b',', b". '"),
    };
    let (sign, unsigned) = text.split_at(usize::from(matches!(text[0], b'+' | b'-')));
    let is_in_integer = |byte: &&u8| byte.is_ascii_digit() || group_separators.contains(byte);
    let (integer, rest) = unsigned.split_at(unsigned.iter().take_while(is_in_integer).count());
    if !has_valid_grouping(integer) || rest.iter().any(|byte| group_separators.contains(byte)) {
        return None;
    }
    let mut literal = Vec::with_capacity(text.len());
    literal.extend(sign);
    literal.extend(integer.iter().filter(|byte| byte.is_ascii_digit()));
    literal.extend(rest.iter().map(|&byte| if byte == decimal_separator { b'.' } else { byte }));
    parse_float(&literal)
}

/// Returns whether `integer` is only digits, or groups of three (or two in the middle, as in India)
/// with one kind of separator.
fn has_valid_grouping(integer: &[u8]) -> bool {
    let Some(separator) = integer.iter().find(|byte| !byte.is_ascii_digit()) else { return true };
    let mut groups = integer.split(|byte| byte == separator);
    integer.iter().all(|byte| byte == separator || byte.is_ascii_digit())
        && groups.next().is_some_and(|first| matches!(first, [b'1'..=b'9', ..]) && first.len() <= 3)
        && groups.next_back().is_some_and(|last| last.len() == 3)
        && groups.all(|group| matches!(group.len(), 2 | 3))
}

/// Parses `true` or `false` in any letter case.
pub(crate) fn parse_boolean(text: &[u8]) -> Option<bool> {
    [(b"true".as_slice(), true), (b"false", false)]
        .into_iter()
        .find_map(|(word, value)| text.eq_ignore_ascii_case(word).then_some(value))
}

/// Parses a float literal with correct rounding. Returns `None` for NaN.
#[inline]
pub(crate) fn parse_float(text: &[u8]) -> Option<f64> {
    fast_float2::parse(text).ok().filter(|value: &f64| !value.is_nan())
}

/// Parses a float literal of at most 32 bytes that has a decimal comma.
pub(crate) fn parse_float_with_comma(text: &[u8]) -> Option<f64> {
    let mut literal = [0; 32];
    let literal = literal.get_mut(..text.len()).filter(|_| !text.contains(&b'.'))?;
    literal.copy_from_slice(text);
    literal[text.iter().position(|&byte| byte == b',')?] = b'.';
    parse_float(literal)
}

#[cfg(test)]
mod tests {
    use super::Decimal::{Comma, Point};
    use super::ParsedNumber::{self, Ambiguous, NotANumber, Unambiguous};

    #[test]
    fn text_implies_its_decimal_separator_or_is_ambiguous() {
        let cases = [
            ("12", Unambiguous(12.0, None)),
            ("TRUE", Unambiguous(1.0, None)),
            ("1\u{a0}234", Unambiguous(1234.0, None)),
            ("0,375", Unambiguous(0.375, Some(Comma))),
            ("\u{2212}1.234,5", Unambiguous(-1234.5, Some(Comma))),
            ("1,5e-3", Unambiguous(0.0015, Some(Comma))),
            ("1,234,567", Unambiguous(1_234_567.0, Some(Point))),
            ("1'234.5", Unambiguous(1234.5, Some(Point))),
            ("-1,250", Ambiguous { point: -1250.0, comma: -1.25 }),
            ("1.250", Ambiguous { point: 1.25, comma: 1250.0 }),
        ];
        for (text, expected) in cases {
            assert_eq!(ParsedNumber::parse(text.as_bytes(), None), expected, "{text}");
        }
        for text in ["", "-", "nan", "1,2,3", "1 2", "1.2.2026", "12%", "1,23.5", "0x10"] {
            assert_eq!(ParsedNumber::parse(text.as_bytes(), None), NotANumber, "{text}");
        }
    }
}
