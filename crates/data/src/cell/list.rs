//! Lists inside a cell, as JSON, Python, NumPy, DuckDB and PostgreSQL print them.

use std::borrow::Cow;

use super::missing::is_missing;
use super::number::{parse_boolean, parse_float};

/// Returns the text between the brackets, if `text` is a list.
pub(crate) fn strip_brackets(text: &[u8]) -> Option<&[u8]> {
    match text.trim_ascii() {
        [b'[', body @ .., b']'] | [b'(', body @ .., b')'] | [b'{', body @ .., b'}'] => Some(body),
        b"set()" => Some(b""),
        _ => None,
    }
}

/// Splits `0.1, 0.9`, `0.1 0.9` or `'a', "b c"` into items, which keep their quotes.
///
/// Without a comma, whitespace separates the items only where NumPy could have printed them: all
/// quoted or all numbers. DuckDB's `[new york]` is one item.
pub(crate) fn split_items(body: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_numpy_item = |item: &[u8]| {
        matches!(item, [b'\'' | b'"', ..] | b"...")
            || parse_float(item).is_some()
            || parse_boolean(item).is_some()
            || is_missing(item)
    };
    let has_comma = find_outside_quotes(body, |byte| byte == b',') < body.len();
    // A number list is the hot path, so only its first and last items are checked.
    let mut words = body.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let is_numpy_array = !has_comma
        && words.next().is_some_and(is_numpy_item)
        && words
            .next_back()
            .is_none_or(|last| matches!(last, [.., b'\'' | b'"']) || is_numpy_item(last));
    let is_separator =
        move |byte: u8| if is_numpy_array { byte.is_ascii_whitespace() } else { byte == b',' };
    let mut rest = body.trim_ascii();
    std::iter::from_fn(move || {
        (!rest.is_empty()).then(|| {
            let (item, tail) = rest.split_at(find_outside_quotes(rest, is_separator));
            rest = tail.get(1..).unwrap_or_default().trim_ascii_start();
            item.trim_ascii_end()
        })
    })
}

/// Returns whether an item of [`split_items`] is the unquoted null of JSON, SQL or Python.
pub(crate) fn is_null_item(item: &[u8]) -> bool {
    matches!(item, b"null" | b"NULL" | b"None" | b"nan" | b"NaN" | b"<NA>" | br"\N")
}

/// Returns the offset of the first byte outside quotes that satisfies `predicate`, or the length.
fn find_outside_quotes(text: &[u8], predicate: impl Fn(u8) -> bool) -> usize {
    let mut open_quote = None;
    let mut offset = 0;
    while let Some(&byte) = text.get(offset) {
        match open_quote {
            Some(_) if byte == b'\\' => offset += 1,
            Some(quote) if byte == quote => open_quote = None,
            None if predicate(byte) => return offset,
            // The apostrophe in `children's` is not an opening quote.
            None if matches!(byte, b'"' | b'\'') => {
                open_quote =
                    (offset == 0 || !text[offset - 1].is_ascii_alphanumeric()).then_some(byte);
            }
            _ => {}
        }
        offset += 1;
    }
    text.len()
}

/// Removes an item's quotes, and the `np.float32(...)` that NumPy 2 prints around it.
pub(crate) fn unquote_item(item: &[u8]) -> Cow<'_, [u8]> {
    let item = match item {
        [b'n', b'p', b'.', call @ .., b')'] => {
            memchr::memchr(b'(', call).map_or(item, |offset| &call[offset + 1..])
        }
        _ => item,
    };
    match item {
        [b'"', text @ .., b'"'] => serde_json::from_slice::<String>(item)
            .map_or(Cow::Borrowed(text), |text| Cow::Owned(text.into_bytes())),
        [b'\'', text @ .., b'\''] => Cow::Borrowed(text),
        _ => Cow::Borrowed(item),
    }
}
