//! Equality and order of labels.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::str::FromStr;

use outsample_base::message;
use unicode_normalization::UnicodeNormalization;

use super::number::parse_boolean;
use crate::error::{Error, ErrorKind, Result, quote};
use crate::option_id::LABEL_CASE;

/// Whether `Cat` and `cat` are two labels or one. Parsed from `keep` or `fold`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelCase {
    /// Two labels.
    Keep,
    /// One label, named by its first spelling.
    Fold,
}

impl FromStr for LabelCase {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "keep" => Ok(Self::Keep),
            "fold" => Ok(Self::Fold),
            _ => Err(Error::invalid_option(text, "keep or fold")),
        }
    }
}

/// Creates the error for two labels that are equal only after case folding.
pub(crate) fn label_case_error(label: &str, other: &str) -> Error {
    let description = format!(
        "{} and {} differ only in case, width or a final period",
        quote(label),
        quote(other)
    );
    Error::new(ErrorKind::LabelCase, description).with_hint(message![
        "pass ",
        LABEL_CASE.with_value("fold"),
        " if they are one label, or ",
        LABEL_CASE.with_value("keep"),
    ])
}

/// The canonical form of a label. Two labels are equal if their canonical forms are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NormalizedLabel {
    Number(ExactDecimal),
    Text(String),
}

impl NormalizedLabel {
    /// Normalizes `label`. `folds_case` also ignores case, character width and a final period.
    pub(crate) fn new(label: &str, folds_case: bool) -> Self {
        let label = label.trim();
        match ExactDecimal::parse(label) {
            Some(number) => Self::Number(number),
            None if folds_case => Self::Text(fold_case(&normalize_unicode(label))),
            None => Self::Text(normalize_unicode(label).into()),
        }
    }
}

/// Removes invisible differences: converts to NFC (macOS writes `é` as two code points) and replaces
/// no-break spaces with plain ones.
pub(crate) fn normalize_unicode(text: &str) -> Cow<'_, str> {
    let replace_space = |character| match character {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => ' ',
        _ => character,
    };
    if text.is_ascii() { text.into() } else { text.nfc().map(replace_space).collect() }
}

/// Converts to lower case and full-width letters to ASCII, and removes the period that a language
/// model puts after its answer.
fn fold_case(text: &str) -> String {
    let word = text.strip_suffix(['.', '。']).filter(|word| word.ends_with(char::is_alphabetic));
    let to_half_width = |character: char| match character {
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        _ => character,
    };
    String::from_iter(word.unwrap_or(text).chars().map(to_half_width)).to_lowercase()
}

/// Parses the `t` and `f` that PostgreSQL writes for booleans, or R's `T` and `F`.
pub(crate) fn parse_boolean_letter(text: &str) -> Option<bool> {
    match text {
        "t" | "T" => Some(true),
        "f" | "F" => Some(false),
        _ => None,
    }
}

/// An arbitrary-precision decimal number: `0.digits` times ten to the `exponent`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ExactDecimal {
    sign: i8,
    exponent: i64,
    /// No leading or trailing zeros, so that equal values are equal structs.
    digits: String,
}

impl ExactDecimal {
    /// Parses a decimal number, or a boolean as 0 or 1.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        const MAX_EXPONENT: u16 = 400;
        let text =
            parse_boolean(text.as_bytes()).map_or(text, |value| if value { "1" } else { "0" });
        let (sign, text) = match text.strip_prefix(['-', '\u{2212}']) {
            Some(rest) => (-1, rest),
            None => (1, text.strip_prefix('+').unwrap_or(text)),
        };
        let (mantissa, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        // A larger exponent indicates an identifier that contains an `e`, such as a hash.
        let power =
            power.parse::<i16>().ok().filter(|power| power.unsigned_abs() <= MAX_EXPONENT)?;
        let all_digits = integer.bytes().chain(fraction.bytes());
        all_digits.clone().next()?;
        if !all_digits.clone().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let leading_zero_count = all_digits.clone().take_while(|&digit| digit == b'0').count();
        let mut digits: String = all_digits.skip(leading_zero_count).map(char::from).collect();
        digits.truncate(digits.trim_end_matches('0').len());
        if digits.is_empty() {
            return Some(Self { sign: 0, exponent: 0, digits });
        }
        let exponent = integer.len() as i64 - leading_zero_count as i64 + i64::from(power);
        Some(Self { sign, exponent, digits })
    }

    pub(crate) fn is_integer(&self) -> bool {
        self.exponent >= self.digits.len() as i64
    }

    /// Returns the value if it is -1, 0 or 1.
    pub(crate) fn to_indicator(&self) -> Option<i8> {
        (self.sign == 0 || (self.exponent == 1 && self.digits == "1")).then_some(self.sign)
    }
}

impl Ord for ExactDecimal {
    fn cmp(&self, other: &Self) -> Ordering {
        self.sign.cmp(&other.sign).then_with(|| {
            let magnitude = (self.exponent, &self.digits).cmp(&(other.exponent, &other.digits));
            if self.sign < 0 { magnitude.reverse() } else { magnitude }
        })
    }
}

impl PartialOrd for ExactDecimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Display for ExactDecimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { sign, exponent, digits } = self;
        let minus = if *sign < 0 { "-" } else { "" };
        let repeat_zero = |count: i64| "0".repeat(count as usize);
        let digit_count = digits.len() as i64;
        if *sign == 0 {
            write!(formatter, "0")
        } else if *exponent <= 0 {
            write!(formatter, "{minus}0.{}{digits}", repeat_zero(-exponent))
        } else if *exponent >= digit_count {
            write!(formatter, "{minus}{digits}{}", repeat_zero(exponent - digit_count))
        } else {
            let (integer, fraction) = digits.split_at(*exponent as usize);
            write!(formatter, "{minus}{integer}.{fraction}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ExactDecimal;

    #[test]
    fn numbers_have_a_canonical_form_and_sort_by_value() {
        let texts = ["-1e1", "-2.50", "-0.0", ".05", "+1", "TRUE", "007", "9007199254740993"];
        let numbers = texts.map(|text| ExactDecimal::parse(text).unwrap());
        assert!(numbers.is_sorted());
        let expected = ["-10", "-2.5", "0", "0.05", "1", "1", "7", "9007199254740993"];
        assert_eq!(numbers.map(|number| number.to_string()), expected);
    }

    #[test]
    fn identifiers_are_not_parsed_as_numbers() {
        for text in ["", ".", "e5", "1e", "12e34567", "1.2.3", "inf", "--1"] {
            assert_eq!(ExactDecimal::parse(text), None, "{text}");
        }
    }
}
