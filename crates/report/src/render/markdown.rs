//! A document as GitHub-flavoured Markdown.

use outsample_base::escape_unprintable;

use super::formatted::{FormattedCell, FormattedColumn, FormattedTable, format_superscript};
use crate::cell::Tone;
use crate::document::{Block, Document};
use crate::style::Style;
use crate::table::Table;

impl Document {
    /// Renders GitHub-flavoured Markdown, without the headline cards and the figures.
    pub fn to_markdown(&self, style: &Style) -> String {
        let mut parts = Vec::new();
        if !self.title.is_empty() {
            parts.push(format!("## {}", escape_inline(&self.title)));
        }
        parts.push(escape_paragraph(&self.subtitle));
        parts.extend(self.verdict.iter().map(|(tone, sentence)| match tone {
            Tone::Neutral => escape_paragraph(sentence),
            Tone::Good => format!("✅ {}", escape_inline(sentence)),
            Tone::Bad => format!("❌ {}", escape_inline(sentence)),
        }));
        parts.extend(self.visible_blocks(false).map(|block| match block {
            Block::Heading(text) => format!("### {}", escape_inline(text)),
            Block::Paragraph(text) => escape_paragraph(text),
            Block::Note(text) => format!("> {}", escape_paragraph(text)),
            Block::Table(table) => render_table(table, style),
            Block::Figure(_) => String::new(),
        }));
        if !self.provenance.is_empty() {
            let items: Vec<_> = (self.provenance.iter())
                .map(|(name, value)| {
                    format!("- {}: {}", escape_paragraph(name), format_code_span(value))
                })
                .collect();
            parts.push("### To reproduce".into());
            parts.push(items.join("\n"));
        }
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n") + "\n"
    }
}

fn render_table(table: &Table, style: &Style) -> String {
    let FormattedTable { columns, footnotes } = FormattedTable::new(table, style);
    let render_row = |render_cell: &dyn Fn(&FormattedColumn) -> String| {
        format!("| {} |", columns.iter().map(render_cell).collect::<Vec<_>>().join(" | "))
    };

    let mut lines = Vec::new();
    lines.extend(table.title.iter().map(|title| format_bold(&escape_inline(title)) + "\n"));
    lines.push(render_row(&|column| escape_inline(&column.name)));
    lines.push(render_row(&|column| if column.is_numeric { "---:" } else { ":---" }.into()));
    for row_index in 0..table.rows.len() {
        lines.push(render_row(&|column| render_cell(&column.cells[row_index])));
    }
    for (number, footnote) in (1..).zip(&footnotes) {
        lines.push(format!("\n{} {}", format_superscript(number), escape_inline(footnote)));
    }
    lines.join("\n")
}

fn render_cell(cell: &FormattedCell) -> String {
    let mut text = escape_inline(&cell.text);
    if cell.is_bold {
        text = format_bold(&text);
    }
    text += &cell.format_footnote_marker();
    text.extend(cell.format_interval().map(|interval| format!(" {interval}")));
    text
}

fn format_bold(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("**{text}**") }
}

/// Escapes every character that could start inline markup, HTML or a table cell.
fn escape_inline(text: &str) -> String {
    let characters: Vec<char> = escape_unprintable(text).trim().chars().collect();
    let is_alphanumeric =
        |index: usize| characters.get(index).is_some_and(|character| character.is_alphanumeric());
    let mut escaped = String::new();
    for (index, &character) in characters.iter().enumerate() {
        // An underscore inside a word, as in `roc_auc`, never starts emphasis.
        let is_inside_word = index > 0 && is_alphanumeric(index - 1) && is_alphanumeric(index + 1);
        if r"\`*[]<>|&~#$".contains(character) || character == '_' && !is_inside_word {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Escapes `text` at the start of a line, where it could also start a list or a thematic break.
fn escape_paragraph(text: &str) -> String {
    let mut escaped = escape_inline(text);
    let suffix = escaped.trim_start_matches(|character: char| character.is_ascii_digit());
    let digit_count = escaped.len() - suffix.len();
    let starts_block = if digit_count == 0 {
        suffix.starts_with(['-', '+'])
    } else {
        matches!(suffix.as_bytes(), [b'.' | b')'] | [b'.' | b')', b' ', ..])
    };
    if starts_block {
        escaped.insert(digit_count, '\\');
    }
    escaped
}

/// Formats a code span whose delimiter is longer than any run of backticks in `text`.
fn format_code_span(text: &str) -> String {
    let max_run_length = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let delimiter = "`".repeat(max_run_length + 1);
    let padding = if max_run_length > 0 { " " } else { "" };
    format!("{delimiter}{padding}{}{padding}{delimiter}", escape_unprintable(text))
}
