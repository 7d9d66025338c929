//! A cell with the type that its file format gives it.

use std::fmt::NumBuffer;

use super::timestamp::{Timestamp, format_duration};

/// One cell, as a [`BatchSource`](crate::BatchSource) provides it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// A null, with the marker that the file has for it, such as `NA` or `#REF!`; it may be empty.
    Null(&'a [u8]),
    /// Untyped text, which may denote a number, a date or a label.
    Text(&'a [u8]),
    /// Text that the format types as a string.
    String(&'a [u8]),
    /// An exact decimal number, with a decimal point regardless of locale.
    Decimal(&'a [u8]),
    /// A list or a record in JSON syntax.
    Nested(&'a [u8]),
    /// A boolean.
    Boolean(bool),
    /// An integer.
    Integer(i64),
    /// A single-precision float.
    Float32(f32),
    /// A double-precision float.
    Float64(f64),
    /// A date, with or without a time of day.
    Timestamp(Timestamp),
    /// A duration, or a time of day as the duration since midnight.
    Duration {
        /// The stored number, in the unit of the file.
        value: f64,
        /// The same duration in nanoseconds.
        nanoseconds: i64,
    },
}

impl Cell<'_> {
    /// A null without a marker.
    pub const NULL: Self = Self::Null(b"");

    /// Calls `visit` with the text that denotes this cell exactly.
    #[inline]
    pub(crate) fn with_text<R>(self, visit: impl FnOnce(&[u8]) -> R) -> R {
        let text = match self {
            Self::Null(text)
            | Self::Text(text)
            | Self::String(text)
            | Self::Decimal(text)
            | Self::Nested(text) => return visit(text),
            Self::Boolean(value) => return visit(if value { b"true" } else { b"false" }),
            Self::Integer(value) => {
                return visit(value.format_into(&mut NumBuffer::new()).as_bytes());
            }
            Self::Float32(value) => format!("{value:?}"),
            Self::Float64(value) => format!("{value:?}"),
            Self::Timestamp(timestamp) => timestamp.to_string(),
            Self::Duration { nanoseconds, .. } => format_duration(nanoseconds),
        };
        visit(text.as_bytes())
    }

    /// Converts an integral float to an integer and NaN to a null, so that keys compare by value.
    #[inline]
    pub(crate) fn normalize_float(self) -> Self {
        let value = match self {
            Self::Float32(value) => f64::from(value),
            Self::Float64(value) => value,
            _ => return self,
        };
        if value as i64 as f64 == value && value != i64::MAX as f64 {
            Self::Integer(value as i64)
        } else if value.is_nan() {
            Self::Null(b"NaN")
        } else {
            self
        }
    }
}
