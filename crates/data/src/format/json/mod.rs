//! JSON Lines, and a JSON array of records.

mod keys;
mod scanner;

use self::keys::{KeyTree, LatestValue, Selector};
use self::scanner::{ORIENT_HINT, Scanner, unescape_string};
use super::text::{Block, TextStream, count_line_breaks, find_line_boundary};
use crate::batch::{Batch, BatchSink, BatchSource, Projection, Schema};
use crate::cell::value::Cell;
use crate::error::{Error, ErrorKind, Position, Result};

/// The length of the text whose keys are read on opening. The rest needs `complete_schema`.
const HEAD_BYTES: usize = 1 << 20;

/// Returns whether `text` starts like JSON.
pub(super) fn is_json(text: &[u8]) -> bool {
    let mut bytes = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        (bytes.next(), bytes.next()),
        (Some(b'{'), Some(b'"' | b'}' | b'\'') | None)
            | (Some(b'['), Some(b'{' | b'[' | b']') | None)
    )
}

/// Fails if `text` is JSON below a comment or a Markdown code fence, which would be read as CSV.
pub(super) fn reject_wrapped_json(text: &[u8]) -> Result<()> {
    let text = text.trim_ascii_start();
    let is_wrapped =
        [b"```".as_slice(), b"//", b"/*", b"#"].iter().any(|prefix| text.starts_with(prefix))
            && memchr::memchr(b'\n', text).is_some_and(|line_end| is_json(&text[line_end..]));
    (!is_wrapped).ok_or_else(|| {
        Error::new(ErrorKind::Syntax, "the JSON starts with a comment or a code fence")
            .with_hint("remove the lines around the JSON")
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// One record on each line, so that blocks can be split without parsing.
    Lines,
    /// Concatenated records that span lines.
    Concatenated,
    Array,
}

pub(super) struct JsonSource {
    text: TextStream,
    layout: Layout,
    keys: KeyTree,
    schema: Schema,
    is_schema_complete: bool,
}

impl JsonSource {
    /// Reads the keys of the first records.
    pub(super) fn open(mut text: TextStream) -> Result<Self> {
        let start = text.buffered().len() - text.buffered().trim_ascii_start().len();
        let is_array = text.buffered()[start] == b'[';
        text.skip_bytes(start + usize::from(is_array));
        text.fill_buffer(HEAD_BYTES);
        let layout = match Scanner::new(text.buffered()).read_value() {
            _ if is_array => Layout::Array,
            Ok(record) if count_line_breaks(record) == 0 => Layout::Lines,
            _ => Layout::Concatenated,
        };
        let line_offset = text.skipped_line_count();
        let head = text.peek_head(|text| layout.find_record_boundary(text))?;
        if !is_array && is_column_oriented(head) {
            return Err(Error::new(
                ErrorKind::UnsupportedFormat,
                "the JSON is one object that holds the whole table",
            )
            .with_hint(ORIENT_HINT));
        }
        let mut keys = KeyTree::default();
        layout
            .collect_keys(head, &mut keys)
            .map_err(|error| error.with_line_offset(line_offset))?;
        let schema = create_schema(&keys, line_offset);
        let mut source =
            Self { is_schema_complete: text.is_fully_buffered(), text, layout, keys, schema };
        if source.keys.is_empty() {
            source.complete_schema()?;
        }
        (!source.keys.is_empty())
            .ok_or_else(|| Error::new(ErrorKind::NoRows, "there are no rows"))?;
        Ok(source)
    }
}

impl BatchSource for JsonSource {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn complete_schema(&mut self) -> Result<()> {
        if self.is_schema_complete {
            return Ok(());
        }
        let mut text = self.text.try_clone()?;
        let mut line_offset = text.skipped_line_count();
        while !self.is_schema_complete {
            let block = text
                .read_block(HEAD_BYTES, |text| self.layout.find_record_boundary(text))
                .and_then(|block| {
                    self.layout.collect_keys(&block.bytes, &mut self.keys).map(|()| block)
                })
                .map_err(|error| error.with_line_offset(line_offset))?;
            line_offset += count_line_breaks(&block.bytes);
            self.is_schema_complete = block.is_last;
        }
        self.schema = create_schema(&self.keys, self.text.skipped_line_count());
        Ok(())
    }

    fn scan(self: Box<Self>, projection: &Projection, sink: BatchSink<'_>) -> Result<()> {
        let Self { text, layout, keys, schema, .. } = *self;
        let mut is_requested = vec![false; schema.column_names.len()];
        projection.column_indices.iter().flatten().for_each(|&column| is_requested[column] = true);
        let selector = keys.create_selector(&is_requested, &mut 0);
        text.scan_blocks(
            projection,
            |text, size| Ok((text.read_block(size, |text| layout.find_record_boundary(text))?, ())),
            |block, ()| layout.parse_block(block, &selector, is_requested.len(), projection),
            sink,
        )
    }
}

fn create_schema(keys: &KeyTree, line_offset: usize) -> Schema {
    let mut names = Vec::new();
    keys.list_columns(b"", &mut names);
    Schema { first_position: Position::Line(line_offset + 1), ..Schema::new(names) }
}

/// Returns whether `text` is a single object in a pandas orientation other than `records`: all
/// values are objects (`columns`, `index`), or `data` is an array (`split`, `table`).
fn is_column_oriented(text: &[u8]) -> bool {
    let mut scanner = Scanner::new(text);
    let mut are_all_objects = None;
    let mut has_data_array = false;
    let result = scanner.read_object(|key, value| {
        *are_all_objects.get_or_insert(true) &= value.starts_with(b"{");
        has_data_array |= key == b"\"data\"" && value.starts_with(b"[");
        Ok(())
    });
    result.is_ok()
        && scanner.peek_byte().is_none()
        && (are_all_objects == Some(true) || has_data_array)
}

impl Layout {
    /// Returns the length of the complete records in `text`.
    fn find_record_boundary(self, text: &[u8]) -> usize {
        if self == Self::Lines {
            return find_line_boundary(text);
        }
        let mut scanner = Scanner::new(text);
        let mut end = 0;
        while scanner.seek_record(self == Self::Array) {
            match scanner.read_value() {
                Ok([b'{', ..]) => end = scanner.offset,
                // An error before the end of the text is for the parser of the block to report.
                _ if scanner.offset < text.len() => return text.len(),
                _ => break,
            }
        }
        end
    }

    fn collect_keys(self, text: &[u8], keys: &mut KeyTree) -> Result<()> {
        let mut scanner = Scanner::new(text);
        while scanner.seek_record(self == Self::Array) {
            keys.add_record(&mut scanner).map_err(|error| scanner.locate_error(error))?;
        }
        Ok(())
    }

    fn parse_block(
        self,
        block: &Block,
        selector: &Selector<'_>,
        column_count: usize,
        projection: &Projection,
    ) -> Result<Batch> {
        let text = block.bytes.as_slice();
        let mut batch = projection.create_batch();
        let mut scanner = Scanner::new(text);
        let mut values: Vec<LatestValue<'_>> = vec![None; column_count];
        let mut line_index = 0;
        let mut record_start = 0;
        while scanner.seek_record(self == Self::Array) {
            line_index += count_line_breaks(&text[record_start..scanner.offset]);
            record_start = scanner.offset;
            let row = batch.row_count();
            // A record that reaches the end of the text lacks a bracket, most likely on its first line.
            selector.extract_values(&mut scanner, row, &mut values).map_err(|error| {
                if scanner.offset == text.len() {
                    error.with_line_index(line_index)
                } else {
                    scanner.locate_error(error)
                }
            })?;
            batch.positions.push(line_index, 1);
            for (builder, columns) in batch.builders.iter_mut().zip(&projection.column_indices) {
                for &column in columns {
                    match values[column]
                        .filter(|&(last_row, _)| last_row == row)
                        .map(|(_, value)| value)
                    {
                        None | Some(b"null") => builder.push(Cell::NULL),
                        Some(marker @ b"NaN") => builder.push(Cell::Null(marker)),
                        Some(boolean @ (b"true" | b"false")) => {
                            builder.push(Cell::Boolean(boolean == b"true"));
                        }
                        Some(string @ [b'"', ..]) => {
                            builder.push(Cell::String(&unescape_string(string)));
                        }
                        Some(nested @ [b'[' | b'{', ..]) => builder.push(Cell::Nested(nested)),
                        Some(number) => builder.push(Cell::Decimal(number)),
                    }
                }
            }
        }
        let expected_tail: &[u8] = if self == Self::Array && block.is_last { b"]" } else { b"" };
        if text[scanner.offset..].trim_ascii() != expected_tail {
            return Err(scanner.locate_error(
                scanner.create_syntax_error("one closing bracket at the end of the file"),
            ));
        }
        batch.position_count = line_index + count_line_breaks(&text[record_start..]);
        Ok(batch)
    }
}
