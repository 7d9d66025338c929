//! Escaping of text for HTML and SVG.

use std::fmt;

use outsample_base::escape_unprintable;

/// Escapes `text` for use as element content or in a double-quoted attribute.
pub(crate) fn escape_markup(text: &str) -> String {
    let text = escape_unprintable(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Applies [`escape_markup`] to every value in the HTML templates. `askama.toml` registers it.
#[derive(Clone, Copy)]
pub(crate) struct MarkupEscaper;

impl askama::filters::Escaper for MarkupEscaper {
    fn write_escaped_str<W: fmt::Write>(&self, mut output: W, text: &str) -> fmt::Result {
        output.write_str(&escape_markup(text))
    }
}
