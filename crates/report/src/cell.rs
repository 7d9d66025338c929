use std::fmt::Display;

/// Whether a value or a sentence reports a success, a failure or neither. It selects the colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Tone {
    /// Neither a success nor a failure.
    #[default]
    Neutral,
    /// A success, such as a requirement that is met.
    Good,
    /// A failure, such as a requirement that is not met.
    Bad,
}

/// One entry of a [`Table`](crate::Table), or a headline value. It stores numbers unrounded.
///
/// Text, floats and counts convert with `into`. `None` is an empty cell, and an `Err` is an
/// undefined value with the error as its cause.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    pub(crate) value: CellValue,
    pub(crate) note: Option<Box<str>>,
    pub(crate) tone: Tone,
    pub(crate) is_bold: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub(crate) enum CellValue {
    #[default]
    Empty,
    Text(String),
    Count(#[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))] f64),
    Number {
        #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
        value: f64,
        #[cfg_attr(feature = "serde", serde(with = "crate::serde_float::interval"))]
        interval: Option<(f64, f64)>,
    },
    PValue(#[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))] f64),
    Undefined,
}

impl Cell {
    fn from_value(value: CellValue) -> Self {
        Self { value, ..Self::default() }
    }

    /// Creates an empty cell.
    pub fn empty() -> Self {
        Self::default()
    }

    /// Creates a text cell. Every output format escapes `text`.
    pub fn text(text: impl Into<String>) -> Self {
        Self::from_value(CellValue::Text(text.into()))
    }

    /// Creates a cell for a count or a total weight, which has decimals only if it is not an integer.
    pub fn count(count: f64) -> Self {
        Self::from_value(CellValue::Count(count))
    }

    /// Creates a cell for a number without an interval.
    pub fn number(value: f64) -> Self {
        Self::estimate(value, None)
    }

    /// Creates a cell for `value` and the lower and upper bounds of its `interval`, if it has one.
    pub fn estimate(value: f64, interval: Option<(f64, f64)>) -> Self {
        Self::from_value(CellValue::Number { value, interval })
    }

    /// Creates a cell for a p-value.
    pub fn p_value(p_value: f64) -> Self {
        Self::from_value(CellValue::PValue(p_value))
    }

    /// Creates a cell for an undefined value, with `cause` as its footnote.
    pub fn undefined(cause: impl Display) -> Self {
        Self::from_value(CellValue::Undefined).with_note(cause.to_string())
    }

    /// Sets the footnote. Cells of one table that have the same `note` get the same footnote number.
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into().into()), ..self }
    }

    /// Sets the `tone`, which colours the cell in the formats that have colour.
    pub fn with_tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    /// Makes the cell bold, for example to mark the best value of a row.
    pub fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }
}

macro_rules! impl_from_for_cell {
    ($($source:ty => $constructor:expr),*) => {$(
        impl From<$source> for Cell {
            fn from(value: $source) -> Self {
                $constructor(value)
            }
        }
    )*};
}
impl_from_for_cell!(
    &str => Cell::text,
    String => Cell::text,
    &String => Cell::text,
    f64 => Cell::number,
    usize => |count| Cell::count(count as f64),
    u64 => |count| Cell::count(count as f64)
);

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or_else(Self::empty, T::into)
    }
}

impl<T: Into<Cell>, E: Display> From<Result<T, E>> for Cell {
    fn from(value: Result<T, E>) -> Self {
        value.map_or_else(Self::undefined, T::into)
    }
}
