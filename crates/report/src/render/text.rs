//! A document as terminal text.

use std::fmt;

use super::terminal::{AnsiStyle, render_paragraph};
use super::text_table::render_table;
use crate::cell::Tone;
use crate::document::{Block, Document};
use crate::style::Style;

impl Document {
    /// Renders the title, the verdict and the sections as terminal text, without the figures.
    pub fn to_text(&self, style: &Style) -> String {
        let mut parts = vec![
            render_paragraph(&self.title, AnsiStyle::Bold, style)
                + &render_paragraph(&self.subtitle, AnsiStyle::Dim, style),
            self.verdict.iter().map(|(tone, text)| render_verdict(*tone, text, style)).collect(),
        ];
        let mut previous_block = None;
        for block in self.visible_blocks(false) {
            let text = match block {
                Block::Heading(text) => render_paragraph(text, AnsiStyle::Bold, style),
                Block::Paragraph(text) => render_paragraph(text, AnsiStyle::Plain, style),
                Block::Note(text) => render_paragraph(text, AnsiStyle::Dim, style),
                Block::Table(table) => render_table(table, style),
                Block::Figure(_) => continue,
            };
            let omits_blank_line = matches!(
                (previous_block.replace(block), block),
                (Some(Block::Heading(_)), _) | (Some(Block::Note(_)), Block::Note(_))
            );
            match parts.last_mut() {
                Some(last_part) if omits_blank_line => last_part.push_str(&text),
                _ => parts.push(text),
            }
        }
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text(&Style::new()))
    }
}

/// Renders `sentence` with a symbol for `tone` as well as a colour, because logs have no colour.
fn render_verdict(tone: Tone, sentence: &str, style: &Style) -> String {
    let symbol = match tone {
        Tone::Neutral => "",
        Tone::Good => "✓ ",
        Tone::Bad => "✗ ",
    };
    render_paragraph(&format!("{symbol}{sentence}"), AnsiStyle::from_tone(tone), style)
}
