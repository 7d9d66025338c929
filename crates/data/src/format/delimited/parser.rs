//! Parses a block of delimited text into a batch.

use outsample_base::message;

use super::records::{Dialect, Quoting, RecordReader, Span};
use crate::batch::{Batch, Projection};
use crate::cell::missing::is_missing;
use crate::cell::number::is_number;
use crate::cell::value::Cell;
use crate::column::builder::ColumnBuilder;
use crate::column::kind::ColumnKind;
use crate::error::{Error, ErrorKind, Result};
use crate::format::header::repeated_header_error;
use crate::option_id::DELIMITER;
use crate::runs::Runs;
use crate::totals::find_summary_rows;

/// The approximate number of cells that are tokenized before they are converted, which keeps them
/// in the cache.
const CELLS_PER_CHUNK: usize = 2048;

pub(super) struct BlockParser {
    /// The column names. A row has this many cells.
    names: Vec<Vec<u8>>,
    /// Another valid cell count, which may differ only by empty cells and unnamed columns.
    modal_width: usize,
    /// A column whose name is a word, which is checked to detect a repeated header.
    word_column: Option<usize>,
    /// For each column, whether an unquoted missing-value marker is a null even among labels.
    is_text_always_quoted: Vec<bool>,
}

impl BlockParser {
    pub(super) fn new(
        names: Vec<Vec<u8>>,
        modal_width: usize,
        is_text_always_quoted: Vec<bool>,
    ) -> Self {
        let word_column = names.iter().position(|name| !name.is_empty() && !is_number(name));
        Self { names, modal_width, word_column, is_text_always_quoted }
    }

    pub(super) fn modal_width(&self) -> usize {
        self.modal_width
    }

    pub(super) fn parse_block(
        &self,
        text: &[u8],
        dialect: Dialect,
        projection: &Projection,
    ) -> Result<Batch> {
        let width = self.names.len();
        let mut batch = projection.create_batch();
        let mut spans = Vec::new();
        let mut reader = RecordReader::new(text, 0, dialect);
        // If all columns are tags, a row of empty cells is a row without tags.
        let tag_column_count = batch
            .builders
            .iter()
            .filter(|builder| matches!(builder.kind(), ColumnKind::Tags(_)))
            .count();
        let keeps_empty_rows = tag_column_count > 0
            && tag_column_count == self.names.iter().filter(|name| !name.is_empty()).count();
        while !reader.is_done() {
            let first_row = batch.row_count();
            self.tokenize_chunk(
                text,
                &mut reader,
                &mut spans,
                &mut batch.positions,
                keeps_empty_rows,
            )?;
            for (builder, columns) in batch.builders.iter_mut().zip(&projection.column_indices) {
                self.push_columns(text, dialect, &spans, columns, builder);
            }
            if !spans.is_empty() && text[reader.offset..].trim_ascii_start().is_empty() {
                let get_cell = |row: usize, column: usize| {
                    spans[(row - first_row) * width + column].get_raw(text)
                };
                batch.summary_rows =
                    find_summary_rows(first_row..batch.row_count(), width, get_cell);
            }
        }
        batch.position_count = reader.line_index;
        Ok(batch)
    }

    /// Replaces `spans` with the cells of the next validated rows, and appends their `line_indices`.
    #[inline(never)]
    fn tokenize_chunk(
        &self,
        text: &[u8],
        reader: &mut RecordReader<'_>,
        spans: &mut Vec<Span>,
        line_indices: &mut Runs,
        keeps_empty_rows: bool,
    ) -> Result<()> {
        let width = self.names.len();
        spans.clear();
        while !reader.is_done()
            && spans.len() < CELLS_PER_CHUNK.max(16 * width.min(CELLS_PER_CHUNK))
        {
            let RecordReader { offset, line_index, dialect, .. } = *reader;
            let first_span = spans.len();
            reader
                .read_record(spans)
                .map_err(|error| Error::from(error).with_line_index(reader.line_index))?;
            if reader.line_index > line_index + 1 && dialect.delimiter == b'\t' {
                self.check_multiline_record(&text[offset..reader.offset])
                    .map_err(|error| error.with_line_index(line_index))?;
            }
            let row = &spans[first_span..];
            if self.is_empty_row(text, row) && !(keeps_empty_rows && row.len() == width) {
                spans.truncate(first_span);
                continue;
            }
            if row.len() != width || self.may_be_header(text, row) {
                self.check_row(text, dialect, row)
                    .map_err(|error| error.with_line_index(line_index))?;
                spans.resize(first_span + width, Span::EMPTY);
            }
            line_indices.push(line_index, 1);
        }
        Ok(())
    }

    /// Pushes the cells of `columns` in each row of `spans` to `builder`.
    fn push_columns(
        &self,
        text: &[u8],
        dialect: Dialect,
        spans: &[Span],
        columns: &[usize],
        builder: &mut ColumnBuilder,
    ) {
        let rows = spans.chunks_exact(self.names.len());
        match (columns, builder.kind()) {
            (_, ColumnKind::Verbatim) => {
                for span in rows.flat_map(|row| columns.iter().map(|&column| row[column])) {
                    if span.is_quoted() {
                        builder.push(Cell::String(&span.unescape(text, dialect)));
                    } else {
                        builder.push(Cell::Text(span.get_raw(text)));
                    }
                }
            }
            (&[column], kind) => {
                let column_spans = rows.map(|row| row[column]);
                // Among numbers, a marker is missing whether or not it is quoted.
                if self.is_text_always_quoted[column] && !matches!(kind, ColumnKind::Numbers(_)) {
                    push_spans::<true>(text, dialect, column_spans, builder);
                } else {
                    push_spans::<false>(text, dialect, column_spans, builder);
                }
            }
            _ => rows.for_each(|row| {
                push_spans::<false>(
                    text,
                    dialect,
                    columns.iter().map(|&column| row[column]),
                    builder,
                );
            }),
        }
    }

    /// In a table of one column, `""` is a row with a missing cell, as pandas writes it.
    #[inline]
    fn is_empty_row(&self, text: &[u8], spans: &[Span]) -> bool {
        are_empty(text, spans) && (self.names.len() > 1 || spans[0].quoting == Quoting::Unquoted)
    }

    #[inline]
    fn may_be_header(&self, text: &[u8], spans: &[Span]) -> bool {
        self.word_column.is_some_and(|column| {
            let cell = spans[column].get_raw(text);
            let name = &self.names[column];
            cell.len() >= name.len() && cell.last() == name.last() && cell.ends_with(name)
        })
    }

    /// Rejects a tab-separated record whose lines are each a complete row, with numbers in the same
    /// columns. Many TSV writers never quote, so text that starts with a quote would otherwise
    /// absorb all rows up to text that ends with one.
    fn check_multiline_record(&self, record: &[u8]) -> Result<()> {
        if memchr::memchr_iter(b'"', record).count() > 2 {
            return Ok(());
        }
        let lines =
            record.split(|byte| matches!(byte, b'\r' | b'\n')).filter(|line| !line.is_empty());
        let mut patterns =
            lines.map(|line| Vec::from_iter(line.split(|&byte| byte == b'\t').map(is_number)));
        let first = patterns.next().unwrap_or_default();
        if first.len() != self.names.len() || patterns.any(|pattern| pattern != first) {
            return Ok(());
        }
        let description =
            "a quote opens here and closes on a later line, although each line is a complete row";
        Err(Error::new(ErrorKind::Syntax, description)
            .with_hint("remove the quote, or double it and put the whole cell in quotes"))
    }

    /// Rejects a row that has the wrong number of cells or repeats the header.
    fn check_row(&self, text: &[u8], dialect: Dialect, spans: &[Span]) -> Result<()> {
        let actual = spans.len();
        let expected = self.names.len();
        let is_name = |(span, name): (&Span, &Vec<u8>)| {
            let cell = span.unescape(text, dialect);
            cell.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&cell) == name
        };
        if actual > 1 && spans.iter().zip(&self.names).all(is_name) {
            return Err(repeated_header_error());
        }
        let are_extra_cells_empty = are_empty(text, spans.get(expected..).unwrap_or_default());
        let are_absent_cells_unnamed = self.names.iter().skip(actual).all(Vec::is_empty);
        if actual == expected
            || (actual == self.modal_width && are_extra_cells_empty && are_absent_cells_unnamed)
        {
            return Ok(());
        }
        let hint = if actual > expected {
            message![
                "put quotes around a cell that contains the delimiter, or set it with ",
                DELIMITER
            ]
        } else {
            message!["complete the row or remove it"]
        };
        let noun = if actual == 1 { "cell" } else { "cells" };
        Err(Error::new(
            ErrorKind::Syntax,
            format!("the row has {actual} {noun} where {expected} were expected"),
        )
        .with_hint(hint))
    }
}

/// Pushes the cells of `spans` to `builder`. With `HAS_NULLS`, an unquoted marker is a null.
#[inline(never)]
fn push_spans<const HAS_NULLS: bool>(
    text: &[u8],
    dialect: Dialect,
    mut spans: impl Iterator<Item = Span>,
    builder: &mut ColumnBuilder,
) {
    loop {
        // Only a cell with escapes needs a copy, so each run of other cells is pushed at once.
        let mut special = None;
        builder.extend(spans.by_ref().map_while(|span| {
            let cell = span.get_raw(text);
            let is_null = || {
                span.quoting == Quoting::Unquoted
                    && matches!(cell, [b'<'..=u8::MAX, ..])
                    && is_missing(cell)
            };
            if span.quoting == Quoting::QuotedWithEscapes || (HAS_NULLS && is_null()) {
                special = Some(span);
                return None;
            }
            let is_padded =
                matches!(cell, [0..=b' ', ..] | [.., 0..=b' ']) && span.quoting != Quoting::Quoted;
            Some(Cell::Text(if is_padded { cell.trim_ascii() } else { cell }))
        }));
        let Some(span) = special else { return };
        let cell = span.unescape(text, dialect);
        builder.push(if span.is_quoted() { Cell::Text(&cell) } else { Cell::Null(&cell) });
    }
}

#[inline]
fn are_empty(text: &[u8], spans: &[Span]) -> bool {
    for span in spans {
        match span.get_raw(text) {
            [b'!'..=u8::MAX, ..] => return false,
            cell if !cell.trim_ascii().is_empty() => return false,
            _ => {}
        }
    }
    true
}
