//! Functions that the HTML templates call.

use std::borrow::Cow;

use crate::cell::Tone;

const MAX_TEXT_LENGTH: usize = 4000;
const MAX_CELL_LENGTH: usize = 400;

/// Shortens a title, paragraph or label to [`MAX_TEXT_LENGTH`] characters.
pub(super) fn truncate_text(text: &str) -> Cow<'_, str> {
    truncate_characters(text, MAX_TEXT_LENGTH)
}

/// Shortens the text of a table cell to [`MAX_CELL_LENGTH`] characters.
pub(super) fn truncate_cell(text: &str) -> Cow<'_, str> {
    truncate_characters(text, MAX_CELL_LENGTH)
}

fn truncate_characters(text: &str, max_length: usize) -> Cow<'_, str> {
    match text.char_indices().nth(max_length) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Returns the `class` attribute of `tone` and of the `classes` whose condition is true, with a
/// leading space. It is empty if there is no class. It needs no escaping.
pub(super) fn format_class_attribute(classes: &[(&'static str, bool)], tone: Tone) -> String {
    let tone_classes = [("good", tone == Tone::Good), ("bad", tone == Tone::Bad)];
    let names: Vec<_> = (classes.iter().chain(&tone_classes))
        .filter_map(|&(name, condition)| condition.then_some(name))
        .collect();
    if names.is_empty() { String::new() } else { format!(" class=\"{}\"", names.join(" ")) }
}
