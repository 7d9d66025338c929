//! Formats estimates and p-values as table cells and as phrases.

use evalcore::Level;
use report::{Cell, Style};

use crate::results::MetricResult;

/// A name, an estimate and the bounds of its interval.
type ForestEntry<'a> = (&'a str, f64, Option<(f64, f64)>);

pub(super) fn create_estimate_cell(result: &MetricResult) -> Cell {
    match (result.try_value(), &result.no_interval) {
        (Err(cause), _) => Cell::undefined(cause),
        (Ok(value), Some(cause)) => Cell::number(value).with_note(format!("no interval: {cause}")),
        (Ok(value), None) => Cell::estimate(value, result.bounds()),
    }
}

/// Returns the entry of a forest plot for `result`, unless its value is undefined.
pub(super) fn to_forest_entry<'a>(name: &'a str, result: &MetricResult) -> Option<ForestEntry<'a>> {
    Some((name, result.value?, result.bounds()))
}

/// Formats an estimate as in `0.8 (95% interval 0.7 to 0.9)`.
pub(super) fn format_estimate(result: &MetricResult, level: Level, style: &Style) -> String {
    let value = match result.try_value() {
        Ok(value) => style.format_number(value),
        Err(cause) => return format!("undefined ({cause})"),
    };
    match result.bounds() {
        Some(bounds) => format!("{value} ({})", format_interval(bounds, level, style)),
        None => value,
    }
}

pub(super) fn format_interval((low, high): (f64, f64), level: Level, style: &Style) -> String {
    format!("{level} interval {} to {}", style.format_number(low), style.format_number(high))
}

/// Formats a p-value as `p = 0.0312` or `p < 0.0001`.
pub(super) fn format_p_statement(p_value: f64) -> String {
    let formatted = report::format_p_value(p_value);
    match formatted.strip_prefix('<') {
        Some(bound) => format!("p < {bound}"),
        None => format!("p = {formatted}"),
    }
}
