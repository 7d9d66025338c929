//! The apostrophe that keeps a spreadsheet from evaluating text as a formula.

use super::number::parse_float;

/// Returns whether `text` needs a leading apostrophe. Text that already has apostrophes before a
/// formula gets one more, so that [`unescape_formula`] is the inverse.
pub(crate) fn needs_formula_escape(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
        && parse_float(text.trim().as_bytes()).is_none()
}

/// Removes the apostrophe that escapes a formula.
pub(crate) fn unescape_formula(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_formula_escape(rest)).unwrap_or(text)
}
