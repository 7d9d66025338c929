use std::collections::HashMap;

use crate::cell::{Cell, Tone};
use crate::figure::definition::Figure;
use crate::table::Table;

/// A report as a value: a title, a verdict, headline values, sections and provenance.
///
/// Paragraphs, notes, tables and figures appear in the order in which they are added. Its `Display`
/// is [`to_text`](Self::to_text) in the default [`Style`](crate::Style).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub(crate) title: String,
    pub(crate) subtitle: String,
    pub(crate) verdict: Vec<(Tone, String)>,
    pub(crate) headlines: Vec<(String, Cell)>,
    pub(crate) blocks: Vec<Block>,
    pub(crate) provenance: Vec<(String, String)>,
    /// The number of figures that have requested each file stem.
    stem_counts: HashMap<String, usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Block {
    Heading(String),
    Paragraph(String),
    Note(String),
    Table(Table),
    Figure(Figure),
}

impl Document {
    /// Creates a document that has only a `title`.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Sets the line under the title, such as the data set and its number of rows.
    pub fn subtitle(&mut self, subtitle: impl Into<String>) -> &mut Self {
        self.subtitle = subtitle.into();
        self
    }

    /// Adds `sentence` to the conclusion at the top of the document.
    pub fn verdict(&mut self, tone: Tone, sentence: impl Into<String>) -> &mut Self {
        self.verdict.push((tone, sentence.into()));
        self
    }

    /// Adds a card with `label` and `value` to the top of the HTML page. Other formats omit it.
    pub fn headline(&mut self, label: impl Into<String>, value: impl Into<Cell>) -> &mut Self {
        self.headlines.push((label.into(), value.into()));
        self
    }

    /// Starts a section. A format in which the section is empty omits its `heading`.
    pub fn section(&mut self, heading: impl Into<String>) -> &mut Self {
        self.push_block(Block::Heading(heading.into()))
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: impl Into<String>) -> &mut Self {
        self.push_block(Block::Paragraph(text.into()))
    }

    /// Adds a note, which is rendered in smaller or dimmed type.
    pub fn note(&mut self, text: impl Into<String>) -> &mut Self {
        self.push_block(Block::Note(text.into()))
    }

    /// Adds `table`, unless it has no rows.
    pub fn table(&mut self, table: Table) -> &mut Self {
        if table.rows.is_empty() { self } else { self.push_block(Block::Table(table)) }
    }

    /// Adds `figure`, which only the HTML page renders. A duplicate file stem gets a numeric suffix.
    pub fn figure(&mut self, mut figure: Figure) -> &mut Self {
        while let Some(count) = self.stem_counts.get_mut(&figure.stem) {
            *count += 1;
            figure.stem = format!("{}-{count}", figure.stem);
        }
        self.stem_counts.insert(figure.stem.clone(), 1);
        self.push_block(Block::Figure(figure))
    }

    /// Adds an item, such as the command or the seed, to the "To reproduce" list of HTML and Markdown.
    pub fn add_provenance(&mut self, name: impl Into<String>, value: impl ToString) -> &mut Self {
        self.provenance.push((name.into(), value.to_string()));
        self
    }

    /// Appends the sections of `other`, without its title, verdict, headlines or provenance.
    pub fn append(&mut self, other: Self) -> &mut Self {
        for block in other.blocks {
            match block {
                Block::Figure(figure) => self.figure(figure),
                block => self.push_block(block),
            };
        }
        self
    }

    /// Returns the figures in order. Their [stems](Figure::stem) are distinct.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Figure(figure) => Some(figure),
            _ => None,
        })
    }

    fn push_block(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    /// Returns the blocks that a format renders, without the headings of empty sections.
    pub(crate) fn visible_blocks(&self, include_figures: bool) -> impl Iterator<Item = &Block> {
        let is_visible =
            move |block: &&Block| include_figures || !matches!(block, Block::Figure(_));
        let mut blocks = self.blocks.iter().filter(is_visible).peekable();
        std::iter::from_fn(move || {
            loop {
                match (blocks.next()?, blocks.peek()) {
                    (Block::Heading(_), None | Some(Block::Heading(_))) => {}
                    (block, _) => return Some(block),
                }
            }
        })
    }
}
