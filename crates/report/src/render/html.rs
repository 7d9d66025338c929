//! A document as one HTML page that needs no network and no script.
//!
//! The markup is in `templates/`, where every value is escaped unless it is marked `safe`.

use askama::Template;

use super::formatted::FormattedCell;
use super::html_table::TableTemplate;
use super::html_text::{format_class_attribute, truncate_text};
use crate::cell::Tone;
use crate::document::{Block, Document};
use crate::figure::definition::{Chart, Figure};
use crate::number_format::format_count;
use crate::style::Style;
use crate::svg::canvas::DEFAULT_WIDTH;
use crate::svg::palette::build_dark_mode_css;

/// The size limit of the sections.
const MAX_BODY_BYTES: usize = 1_700_000;
/// The size limit of each of the verdict, the cards and the provenance. The total is under 2 MB.
const MAX_SUMMARY_BYTES: usize = 60_000;

/// The page. The `_html` fields are rendered [`Fragment`]s.
#[derive(Template)]
#[template(path = "page.html")]
struct PageTemplate<'a> {
    title: &'a str,
    subtitle: &'a str,
    verdict_html: String,
    cards_html: String,
    body_html: String,
    provenance_html: String,
}

/// A part of the page. It is rendered separately so that it can be omitted if it exceeds a size limit.
#[derive(Template)]
#[template(path = "fragment.html")]
enum Fragment<'a> {
    Verdict { tone: Tone, sentence: &'a str },
    Card { label: &'a str, cell: FormattedCell, note: Option<&'a str> },
    Heading(&'a str),
    Paragraph(&'a str),
    Note(&'a str),
    Table(TableTemplate<'a>),
    Figure { figure: &'a Figure, layout: FigureLayout, svg: String },
    Provenance { name: &'a str, value: &'a str },
}

enum FigureLayout {
    Default,
    Grid,
    /// The figure scrolls horizontally below `min_width` pixels, where its labels become illegible.
    Scrolling {
        min_width: f64,
    },
}

impl Document {
    /// Renders a self-contained HTML page of under 2 MB, for desktop, phone, dark mode and print.
    ///
    /// It shows up to 200 rows and 40 columns of a table, and states what it omits.
    pub fn to_html(&self, style: &Style) -> String {
        let verdict =
            self.verdict.iter().map(|(tone, sentence)| Fragment::Verdict { tone: *tone, sentence });
        let cards = self.headlines.iter().map(|(label, cell)| Fragment::Card {
            label,
            cell: FormattedCell::new(cell, style.digits),
            note: cell.note.as_deref(),
        });
        let body = self.visible_blocks(true).map(|block| Fragment::from_block(block, style));
        let provenance =
            self.provenance.iter().map(|(name, value)| Fragment::Provenance { name, value });
        let page = PageTemplate {
            title: &self.title,
            subtitle: &self.subtitle,
            verdict_html: render_fragments(verdict, MAX_SUMMARY_BYTES),
            cards_html: render_fragments(cards, MAX_SUMMARY_BYTES),
            body_html: render_fragments(body, MAX_BODY_BYTES),
            provenance_html: render_fragments(provenance, MAX_SUMMARY_BYTES),
        };
        format!("{page}\n")
    }
}

impl<'a> Fragment<'a> {
    fn from_block(block: &'a Block, style: &Style) -> Self {
        match block {
            Block::Heading(text) => Self::Heading(text),
            Block::Paragraph(text) => Self::Paragraph(text),
            Block::Note(text) => Self::Note(text),
            Block::Table(table) => Self::Table(TableTemplate::new(table, style)),
            Block::Figure(figure) => Self::from_figure(figure),
        }
    }

    fn from_figure(figure: &'a Figure) -> Self {
        let panels = figure.draw_panels();
        let width = panels.iter().map(|panel| panel.width).fold(0.0, f64::max);
        let layout = match figure.chart {
            Chart::Grid(_) => FigureLayout::Grid,
            _ if width > 1.1 * DEFAULT_WIDTH => FigureLayout::Scrolling { min_width: 0.75 * width },
            _ => FigureLayout::Default,
        };
        let svg = panels.iter().map(|panel| panel.to_svg(figure.title(), false)).collect();
        Self::Figure { figure, layout, svg }
    }
}

/// Renders the `fragments` that fit in `max_bytes`, followed by a note that counts the others.
fn render_fragments<'a>(fragments: impl Iterator<Item = Fragment<'a>>, max_bytes: usize) -> String {
    let mut html = String::new();
    let mut omitted_count = 0.0;
    for fragment in fragments {
        let fragment_html = format!("{fragment}\n");
        if html.len() + fragment_html.len() <= max_bytes {
            html += &fragment_html;
        } else {
            omitted_count += 1.0;
        }
    }
    if omitted_count > 0.0 {
        let note =
            format!("Parts left out to keep this page small: {}.", format_count(omitted_count));
        html += &format!("{}\n", Fragment::Note(&note));
    }
    html
}

/// Returns the `class` attribute of a card's value. A long value gets a smaller font.
fn format_card_class(cell: &FormattedCell) -> String {
    format_class_attribute(&[("long", cell.text.len() > 11)], cell.tone)
}
