//! Formats counts and lists of names for messages and documents.

use outsample_data::quote;

/// Formats `count` with `noun` in the singular or plural: `1 row`, `2,000 rows`.
pub(crate) fn format_quantity(count: f64, noun: &str) -> String {
    format!("{} {noun}{}", report::format_count(count), if count == 1.0 { "" } else { "s" })
}

/// Quotes the first 16 `names`, separated by commas, and counts the rest.
pub(crate) fn format_names(names: &[impl AsRef<str>]) -> String {
    const MAX_NAME_COUNT: usize = 16;
    let quoted: Vec<_> =
        names.iter().take(MAX_NAME_COUNT).map(|name| quote(name.as_ref())).collect();
    match names.len() - quoted.len() {
        0 => quoted.join(", "),
        omitted_count => format!("{} and {omitted_count} more", quoted.join(", ")),
    }
}

/// Joins `names` as in `a, b and c`, with `conjunction` before the last. A long list is truncated.
pub(crate) fn join_names(
    names: impl IntoIterator<Item: Into<String>>,
    conjunction: &str,
) -> String {
    const MAX_NAME_COUNT: usize = 6;
    let mut names: Vec<String> = names.into_iter().map(Into::into).collect();
    if names.len() > MAX_NAME_COUNT {
        let omitted_count = names.split_off(MAX_NAME_COUNT - 1).len();
        names.push(format!("{omitted_count} others"));
    }
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {conjunction} {last}", others.join(", ")),
        _ => names.concat(),
    }
}
