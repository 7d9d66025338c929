//! The notation and precision of printed numbers.

/// The number of significant digits that identifies any `f64`.
pub(crate) const MAX_DECIMALS: usize = 17;

/// Formats `value` with a number of decimals that depends on its magnitude.
///
/// ```
/// assert_eq!(report::format_number(0.96666), "0.9667");
/// assert_eq!(report::format_number(1.23456e-9), "1.235e-9");
/// assert_eq!(report::format_number(1234567890.1), "1,234,567,890");
/// ```
pub fn format_number(value: f64) -> String {
    Notation::select(value, None, None).format(value)
}

/// Formats a count such as `21,841`, or a total weight such as `12.5`.
pub fn format_count(count: f64) -> String {
    match Notation::select(count, None, None) {
        notation @ Notation::Fixed(1..) => {
            notation.format(count).trim_end_matches('0').trim_end_matches('.').into()
        }
        notation => notation.format(count),
    }
}

/// Formats `p_value` with four decimals, or as `<0.0001`.
pub fn format_p_value(p_value: f64) -> String {
    if p_value < 1e-4 { "<0.0001".into() } else { Notation::Fixed(4).format(p_value) }
}

/// A notation and its number of decimals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Notation {
    Fixed(usize),
    Scientific(usize),
}

impl Notation {
    /// Selects one notation for `value` and the bounds of its `interval`, so that they are easy to
    /// compare. `digits` overrides the number of decimals.
    pub(crate) fn select(value: f64, interval: Option<(f64, f64)>, digits: Option<usize>) -> Self {
        let (low, high) = interval.unwrap_or((value, value));
        // A value near zero takes the magnitude of the bound that is closer to zero.
        let bounds = [low.abs(), high.abs()].into_iter().filter(|bound| bound.is_normal());
        let magnitude = value.abs().max(bounds.reduce(f64::min).unwrap_or(0.0));
        let default = Self::from_magnitude(magnitude);
        if let Some(digits) = digits.map(|digits| digits.min(MAX_DECIMALS)) {
            let is_below_precision = magnitude < 10f64.powi(-(digits as i32));
            return match default {
                Self::Scientific(_) if magnitude > 1.0 || is_below_precision => {
                    Self::Scientific(digits)
                }
                _ => Self::Fixed(digits),
            };
        }
        if low == high || high - low > magnitude / 10.0 {
            return default;
        }
        let distinguishes_bounds = |notation: &Self| notation.format(low) != notation.format(high);
        (0..=4)
            .map(|extra| default.add_decimals(extra))
            .find(distinguishes_bounds)
            .unwrap_or(default)
    }

    fn from_magnitude(magnitude: f64) -> Self {
        match magnitude {
            0.0 => Self::Fixed(4),
            ..1e-4 | 1e12.. => Self::Scientific(3),
            ..1e-3 => Self::Fixed(6),
            ..1e-2 => Self::Fixed(5),
            ..1e3 => Self::Fixed(4),
            ..1e6 => Self::Fixed(2),
            _ => Self::Fixed(0),
        }
    }

    fn add_decimals(self, extra: usize) -> Self {
        match self {
            Self::Fixed(decimals) => Self::Fixed(decimals + extra),
            Self::Scientific(decimals) => Self::Scientific(decimals + extra),
        }
    }

    pub(crate) fn format(self, value: f64) -> String {
        match self {
            _ if !value.is_finite() => value.to_string(),
            Self::Fixed(decimals) if value.abs() < 1e15 => format_fixed(value, decimals),
            Self::Scientific(_) if value == 0.0 => "0".into(),
            Self::Fixed(decimals) | Self::Scientific(decimals) => format!("{value:.decimals$e}"),
        }
    }
}

/// Formats `value` in fixed-point notation with commas as thousands separators.
fn format_fixed(value: f64, decimals: usize) -> String {
    let mut text = format!("{:.decimals$}", value.abs());
    let integer_length = text.find('.').unwrap_or(text.len());
    for index in (1..integer_length).rev().skip(2).step_by(3) {
        text.insert(index, ',');
    }
    if value < 0.0 {
        text.insert(0, '-');
    }
    text
}
