use crate::number_format::Notation;

/// The rendering options of a [`Document`](crate::Document).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub(crate) digits: Option<usize>,
    pub(crate) has_color: bool,
    pub(crate) width: usize,
}

impl Style {
    /// Creates the default style: automatic decimals, no colour, and lines of 100 columns.
    pub fn new() -> Self {
        Self { digits: None, has_color: false, width: 100 }
    }

    /// Sets the number of decimals, which is capped at 17. `None` selects it from each magnitude.
    pub fn with_digits(self, digits: impl Into<Option<usize>>) -> Self {
        Self { digits: digits.into(), ..self }
    }

    /// Sets whether terminal text has ANSI colour.
    pub fn with_color(self, has_color: bool) -> Self {
        Self { has_color, ..self }
    }

    /// Sets the `width` in columns, at least 40, at which terminal text wraps and tables are split.
    pub fn with_width(self, width: usize) -> Self {
        Self { width: width.max(40), ..self }
    }

    /// Formats `value` as in a table, for use in a sentence.
    pub fn format_number(&self, value: f64) -> String {
        self.format_estimate(value, None)
    }

    /// Formats `value` and its `interval` as in a table: `0.8000 [0.3755, 0.9638]`.
    pub fn format_estimate(&self, value: f64, interval: Option<(f64, f64)>) -> String {
        let notation = Notation::select(value, interval, self.digits);
        let value = notation.format(value);
        match interval {
            Some((low, high)) => {
                format!("{value} [{}, {}]", notation.format(low), notation.format(high))
            }
            None => value,
        }
    }
}

impl Default for Style {
    fn default() -> Self {
        Self::new()
    }
}
