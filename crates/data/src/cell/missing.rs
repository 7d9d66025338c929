//! Recognition of missing values.

use outsample_base::message;

use super::entry::Entry;
use crate::error::{Error, ErrorKind, quote};
use crate::option_id::DROP_MISSING;

/// Returns whether `text` is empty or a missing-value marker of some tool.
pub(crate) fn is_missing(text: &[u8]) -> bool {
    const MARKERS: [&str; 12] =
        ["na", "n/a", "#n/a", "<na>", "nan", "-nan", "nat", "null", "none", "missing", r"\n", "?"];
    let text = text.trim_ascii();
    // Testing the first byte saves most text from being compared with every marker.
    let may_be_marker =
        matches!(text.first(), Some(b'n' | b'N' | b'm' | b'M' | b'#' | b'<' | b'-' | b'\\' | b'?'));
    (may_be_marker && MARKERS.iter().any(|marker| text.eq_ignore_ascii_case(marker.as_bytes())))
        || is_always_missing(text)
}

/// Returns whether `text` is missing even among labels: empty, the `\N` of database exports, or a
/// spreadsheet error.
pub(crate) fn is_always_missing(text: &[u8]) -> bool {
    const SPREADSHEET_ERRORS: [&str; 16] = [
        "#N/A",
        "#DIV/0!",
        "#VALUE!",
        "#REF!",
        "#NAME?",
        "#NUM!",
        "#NULL!",
        "#SPILL!",
        "#CALC!",
        "#FIELD!",
        "#BLOCKED!",
        "#BUSY!",
        "#CONNECT!",
        "#PYTHON!",
        "#UNKNOWN!",
        "#GETTING_DATA",
    ];
    match text.trim_ascii() {
        b"" | br"\N" => true,
        text @ [b'#', ..] => SPREADSHEET_ERRORS.iter().any(|error| error.as_bytes() == text),
        _ => false,
    }
}

/// Returns whether the encoded `entry` is a null, or text that `is_missing_text` accepts.
pub(crate) fn is_missing_entry(entry: &[u8], is_missing_text: impl Fn(&[u8]) -> bool) -> bool {
    match Entry::decode(entry) {
        Entry::Null(_) => true,
        Entry::Text(text) => is_missing_text(text),
        Entry::Number(_) | Entry::Timestamp(_) | Entry::List(_) => false,
    }
}

/// Returns whether the marker of a null is a workbook formula that has no calculated value.
pub(crate) fn is_uncalculated_formula(marker: &[u8]) -> bool {
    marker.starts_with(b"=")
}

pub(crate) const RECALCULATION_HINT: &str =
    "open the workbook in a spreadsheet program and save it, which calculates its formulas";

/// Creates the error for a missing cell. `is_column_empty` says that all of its column is missing.
pub(crate) fn missing_value_error(entry: &[u8], is_column_empty: bool) -> Error {
    let entry = Entry::decode(entry);
    let text = entry.to_text();
    let is_formula = matches!(entry, Entry::Null(marker) if is_uncalculated_formula(marker));
    let mut description = match (entry, text.trim_ascii()) {
        _ if is_formula => format!("the formula {} has no calculated value", quote(&text)),
        (Entry::Null(_), b"") => "the cell is null".into(),
        (Entry::List(_), _) => "the list has a null item".into(),
        (_, b"") => "the cell is empty".into(),
        (_, marker) => format!("{} is a missing value", quote(marker)),
    };
    if is_column_empty {
        description.push_str(", and every cell of the column is missing");
    }
    let hint = match (is_formula, is_column_empty) {
        (true, true) => message![RECALCULATION_HINT],
        (true, false) => message![RECALCULATION_HINT, ", or pass ", DROP_MISSING],
        (false, true) => message!["fill in the column, or use another one"],
        (false, false) => message!["fill it in, or pass ", DROP_MISSING, " to drop such rows"],
    };
    let kind = if is_column_empty { ErrorKind::EmptyColumn } else { ErrorKind::Missing };
    Error::new(kind, description).with_hint(hint)
}
