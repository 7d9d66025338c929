//! Row filters, such as `MEDV<50`.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::fmt::{self, Display};
use std::str::FromStr;

use outsample_base::message;

use crate::cell::formula::unescape_formula;
use crate::cell::label::{LabelCase, NormalizedLabel, label_case_error};
use crate::cell::missing::is_missing;
use crate::cell::number::{Decimal, ParsedNumber, parse_float};
use crate::cell::timestamp::Timestamp;
use crate::error::{Error, Result};
use crate::option_id::WHERE;

/// Each operator and the orderings that satisfy it. Longer operators come first.
const OPERATORS: [(&str, &[Ordering]); 7] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("!=", &[Less, Greater]),
    ("==", &[Equal]),
    ("=", &[Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
];

/// A condition on rows. Parsed from `COLUMN<VALUE`, or the same with `<= > >= = !=`.
///
/// Numbers compare by value and dates chronologically. Text is equal as labels are, and is ordered
/// by code point.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    column: String,
    operator: &'static str,
    accepted_orderings: &'static [Ordering],
    value: String,
    operand: Operand,
}

/// The typed value that cells are compared with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operand {
    Number(f64),
    Timestamp(Timestamp),
    Label,
}

impl Condition {
    /// Returns the name of the tested column.
    pub fn column(&self) -> &str {
        &self.column
    }

    pub(crate) fn operand(&self) -> Operand {
        self.operand
    }

    /// Returns whether the condition tests for missing cells, as `note!=` and `x!=NA` do.
    pub(crate) fn tests_for_missing(&self) -> bool {
        is_missing(self.value.as_bytes())
    }

    /// Returns whether a cell with this `ordering` relative to the operand satisfies the condition.
    pub(crate) fn accepts(&self, ordering: Ordering) -> bool {
        self.accepted_orderings.contains(&ordering)
    }

    /// Returns whether the label `cell` satisfies the condition.
    pub(crate) fn accepts_label(
        &self,
        cell: &str,
        label_case: Option<LabelCase>,
        decimal: Option<Decimal>,
    ) -> Result<bool> {
        let cell = unescape_formula(cell.trim());
        let is_same_label = |folds_case| {
            NormalizedLabel::new(cell, folds_case) == NormalizedLabel::new(&self.value, folds_case)
        };
        let is_same_with_decimal_comma = || {
            cell.contains(',')
                && matches!(ParsedNumber::parse(cell.as_bytes(), decimal), ParsedNumber::Unambiguous(number, _)
                    if Some(number) == parse_float(self.value.as_bytes()))
        };
        let is_equal =
            is_same_label(label_case == Some(LabelCase::Fold)) || is_same_with_decimal_comma();
        if !is_equal && label_case.is_none() && is_same_label(true) {
            let error = label_case_error(cell, &self.value);
            let description =
                message!["in ", WHERE.with_value(self), ", ", error.message().clone()];
            return Err(Error::new(error.kind(), description)
                .with_hint(error.hint().cloned().unwrap_or_default()));
        }
        Ok(self.accepts(if is_equal { Equal } else { cell.cmp(&self.value) }))
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let match_operator = |(offset, _)| {
            let found =
                OPERATORS.into_iter().find(|(operator, _)| text[offset..].starts_with(operator));
            Some((offset, found?))
        };
        let (offset, (operator, accepted_orderings)) = text
            .char_indices()
            .find_map(match_operator)
            .filter(|&(offset, _)| !text[..offset].trim().is_empty())
            .ok_or_else(|| {
                Error::invalid_option(
                    text,
                    "a condition such as \"age<50\", with < <= > >= = or !=",
                )
            })?;
        let value = text[offset + operator.len()..].trim();
        let joins_conditions = |conjunction| {
            value
                .to_lowercase()
                .split_once(conjunction)
                .is_some_and(|(_, rest)| rest.contains(['<', '>', '=']))
        };
        if !value.starts_with(['\'', '"'])
            && [" and ", " or ", "&", "|"].into_iter().any(joins_conditions)
        {
            let expected = "one condition: give each separately, or put the value in single quotes";
            return Err(Error::invalid_option(text, expected));
        }
        let strip_quotes = |quote: char| value.strip_circumfix(quote, quote);
        let value = strip_quotes('\'').or_else(|| strip_quotes('"')).unwrap_or(value);
        let is_inequality = operator.starts_with(['<', '>']);
        let operand = match (parse_float(value.as_bytes()), Timestamp::parse(value)) {
            (Some(number), _) if is_inequality => Operand::Number(number),
            (None, Some(timestamp)) => Operand::Timestamp(timestamp),
            // Ordering such a value by code point would silently give a wrong result.
            (None, None) if is_inequality && !value.starts_with(char::is_alphabetic) => {
                let expected = if Timestamp::is_date(value) {
                    "a date such as 2026-04-09"
                } else {
                    "a number such as 1234.5"
                };
                return Err(Error::invalid_option(value, expected));
            }
            _ => Operand::Label,
        };
        let column = text[..offset].trim().into();
        Ok(Self { column, operator, accepted_orderings, value: value.into(), operand })
    }
}

impl Display for Condition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}{}", self.column, self.operator, self.value)
    }
}
