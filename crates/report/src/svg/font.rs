//! Text measurement, truncation and wrapping from approximate glyph widths, without a font file.

use outsample_base::escape_unprintable;
use unicode_width::UnicodeWidthChar;

use super::palette::Color;

/// Arial and its metric-compatible substitutes.
pub(super) const FONT_FAMILY: &str = "Arial,Helvetica,'Liberation Sans',Arimo,sans-serif";

/// Scales a fallback font until its digits are as wide as Arial's, which the layout assumes.
pub(super) const FONT_SIZE_ADJUST: &str = "font-size-adjust:ch-width 0.556";

/// The SVG `text-anchor`: the part of a text that is at its position.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct TextStyle {
    pub(super) font: Font,
    pub(super) color: Color,
    pub(super) anchor: Anchor,
}

impl TextStyle {
    pub(super) const fn start_aligned(font: Font, color: Color) -> Self {
        Self { font, color, anchor: Anchor::Start }
    }

    pub(super) const fn centered(font: Font, color: Color) -> Self {
        Self { font, color, anchor: Anchor::Middle }
    }

    pub(super) const fn end_aligned(font: Font, color: Color) -> Self {
        Self { font, color, anchor: Anchor::End }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Font {
    /// In pixels.
    pub(super) size: f64,
}

impl Font {
    pub(super) const TITLE: Self = Self { size: 16.0 };
    pub(super) const LABEL: Self = Self { size: 13.0 };
    pub(super) const TICK: Self = Self { size: 12.0 };
    pub(super) const CAPTION: Self = Self { size: 11.0 };

    /// Returns an upper bound on the width of `text` in pixels.
    pub(super) fn measure_width(self, text: &str) -> f64 {
        self.size * text.chars().map(estimate_em_width).sum::<f64>()
    }

    pub(super) fn measure_max_width(self, lines: impl IntoIterator<Item: AsRef<str>>) -> f64 {
        lines.into_iter().map(|line| self.measure_width(line.as_ref())).fold(0.0, f64::max)
    }

    pub(super) fn line_height(self) -> f64 {
        1.25 * self.size
    }

    pub(super) fn measure_height(self, lines: &[String]) -> f64 {
        self.line_height() * lines.len() as f64
    }

    /// Shortens `text` to `max_width` with an ellipsis in the middle, because similar names usually
    /// differ in their prefix or suffix.
    pub(super) fn truncate(self, text: &str, max_width: f64) -> String {
        let text = escape_unprintable(text);
        if self.measure_width(&text) <= max_width {
            return text.into();
        }
        let half_width = (max_width - self.measure_width("…")) / 2.0;
        let prefix_end = self.count_fitting_bytes(text.chars(), half_width);
        let suffix_start = text.len() - self.count_fitting_bytes(text.chars().rev(), half_width);
        format!("{}…{}", text[..prefix_end].trim_end(), text[suffix_start..].trim_start())
    }

    /// Wraps `text` to `max_width`, at word boundaries where possible. The last of `max_line_count`
    /// lines is truncated.
    pub(super) fn wrap(self, text: &str, max_width: f64, max_line_count: usize) -> Vec<String> {
        let text = escape_unprintable(text);
        let mut remainder = text.trim();
        let mut lines = Vec::new();
        while lines.len() + 1 < max_line_count && self.measure_width(remainder) > max_width {
            let max_length = self.count_fitting_bytes(remainder.chars(), max_width);
            let delimiter_index = remainder[..max_length].rfind([' ', '_', ',', '/']);
            let length = match delimiter_index {
                Some(index) if index >= max_length / 2 => index + 1,
                _ => max_length,
            };
            lines.push(remainder[..length].trim_end().into());
            remainder = remainder[length..].trim_start();
        }
        lines.extend((!remainder.is_empty()).then(|| self.truncate(remainder, max_width)));
        lines
    }

    /// Counts the UTF-8 bytes of the leading `characters` that fit in `max_width`.
    fn count_fitting_bytes(self, characters: impl Iterator<Item = char>, max_width: f64) -> usize {
        let mut remaining_width = max_width;
        let fits = |character: &char| {
            remaining_width -= self.size * estimate_em_width(*character);
            remaining_width >= 0.0
        };
        characters.take_while(fits).map(char::len_utf8).sum()
    }
}

/// Returns the width of `character` in Arial, in ems, rounded up. Other scripts get their maximum.
fn estimate_em_width(character: char) -> f64 {
    match character {
        ' ' | '.' | ',' | ':' | ';' | '!' | '\'' | '|' | '/' | 'i' | 'j' | 'l' | 'I' => 0.29,
        'f' | 'r' | 't' | '-' | '(' | ')' | '[' | ']' => 0.35,
        'm' | 'M' | 'W' | '%' | '@' | '…' => 1.02,
        'A'..='Z' | 'w' | '&' => 0.78,
        '0'..='9' | 'a'..='z' => 0.57,
        ' '..='~' | '−' => 0.6,
        _ if character.width() == Some(0) => 0.0,
        '\u{a0}'..='\u{52f}' => 0.82,
        '\u{2e80}'..='\u{ffff}' => 1.03,
        _ => 1.3,
    }
}
