use std::borrow::Cow;

/// Escapes the characters of `text` that could control a terminal, reorder a line or be invisible.
///
/// ```
/// assert_eq!(outsample_base::escape_unprintable("a\tb\u{1b}[2J"), r"a\tb\u{1b}[2J");
/// ```
pub fn escape_unprintable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// Matches control characters, bidirectional marks, line separators, zero-width spaces and the two
/// characters that XML forbids.
fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}
