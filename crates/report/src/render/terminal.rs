//! ANSI colour and line wrapping.

use outsample_base::escape_unprintable;
use textwrap::{Options, WordSplitter};

use crate::cell::Tone;
use crate::style::Style;

/// A text attribute. The discriminant is its ANSI SGR code.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AnsiStyle {
    Plain = 0,
    Bold = 1,
    Dim = 2,
    Red = 31,
    Green = 32,
}

impl AnsiStyle {
    pub(super) fn from_tone(tone: Tone) -> Self {
        match tone {
            Tone::Neutral => Self::Plain,
            Tone::Good => Self::Green,
            Tone::Bad => Self::Red,
        }
    }

    /// Encloses `text` in escape sequences if `style` has colour.
    pub(super) fn apply(self, text: &str, style: &Style) -> String {
        if style.has_color && self != Self::Plain && !text.is_empty() {
            format!("\x1b[{}m{text}\x1b[0m", self as u8)
        } else {
            text.into()
        }
    }
}

/// Escapes and wraps `text`. Every line ends with a newline.
pub(super) fn render_paragraph(text: &str, ansi_style: AnsiStyle, style: &Style) -> String {
    (wrap_text(&escape_unprintable(text), style.width).iter())
        .filter(|line| !line.is_empty())
        .map(|line| ansi_style.apply(line, style) + "\n")
        .collect()
}

/// Wraps `text` at spaces but not at hyphens, so that a command-line flag stays on one line.
pub(super) fn wrap_text(text: &str, width: usize) -> Vec<String> {
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}
