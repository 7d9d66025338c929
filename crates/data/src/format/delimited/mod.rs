//! CSV, TSV and other delimited text.

mod parser;
mod records;
mod sample;
mod structural_bytes;

use outsample_base::message;

use self::parser::BlockParser;
use self::records::{Dialect, find_record_boundary};
use self::sample::{Sample, choose_escapes, has_backslash_quote};
use super::header::{find_first_data_row, find_header, missing_header_error};
use super::text::{TextStream, find_line_boundary};
use crate::batch::{BatchSink, BatchSource, Projection, Schema};
use crate::cell::utf8::create_encoding_hint;
use crate::error::{Error, ErrorKind, Position, Result};
use crate::options::{Delimiter, ReadOptions};

pub(super) struct DelimitedSource {
    /// The text, from the first data row.
    text: TextStream,
    schema: Schema,
    dialect: Dialect,
    parser: BlockParser,
}

impl DelimitedSource {
    /// Detects the dialect and reads the header.
    pub(super) fn open(mut text: TextStream, options: &ReadOptions) -> Result<Self> {
        let declaration = parse_delimiter_declaration(text.buffered());
        if let Some((_, length)) = declaration {
            text.skip_bytes(length);
        }
        let delimiter =
            options.delimiter.map(|given| given.0).or(declaration.map(|(byte, _)| byte));
        let line_offset = text.skipped_line_count();
        let head = text.peek_head(find_line_boundary)?;
        if head.iter().take(8).any(|&byte| byte == 0) {
            return Err(Error::new(
                ErrorKind::Encoding,
                "this is not text, or is UTF-16 without a byte-order mark",
            )
            .with_hint(message![create_encoding_hint(), ", or utf-16le"]));
        }
        let sample = Sample::detect(head, delimiter);
        let (mut schema, first_row, data_offset) =
            read_header(&sample, options).map_err(|error| error.with_line_offset(line_offset))?;
        let is_text_always_quoted = schema.column_names().enumerate().map(|(column, name)| {
            let is_name_quoted = schema.is_name_quoted.get(column) == Some(&true);
            sample.is_text_always_quoted(first_row, column, is_name_quoted.then_some(name))
        });
        let parser = BlockParser::new(
            schema.column_names.clone(),
            sample.width,
            is_text_always_quoted.collect(),
        );
        let dialect = sample.dialect;
        text.skip_bytes(data_offset);
        schema.delimiter = Some(Delimiter(dialect.delimiter));
        schema.first_position = Position::Line(text.skipped_line_count() + 1);
        Ok(Self { text, schema, dialect, parser })
    }
}

impl BatchSource for DelimitedSource {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn scan(self: Box<Self>, projection: &Projection, sink: BatchSink<'_>) -> Result<()> {
        let Self { text, mut dialect, parser, .. } = *self;
        // Until a `\"` occurs, both kinds of escapes give the same records.
        let mut are_escapes_known = dialect.has_backslash_escapes;
        let mut update_dialect = |lines: &[u8]| {
            if !are_escapes_known && has_backslash_quote(lines) {
                are_escapes_known = true;
                dialect = choose_escapes(lines, dialect, parser.modal_width());
            }
            dialect
        };
        let read_block = |text: &mut TextStream, size| {
            let block = text.read_block(size, |bytes| {
                find_record_boundary(bytes, update_dialect(&bytes[..find_line_boundary(bytes)]))
            })?;
            let dialect = update_dialect(if block.is_last { &block.bytes } else { &[] });
            Ok((block, dialect))
        };
        text.scan_blocks(
            projection,
            read_block,
            |block, dialect| parser.parse_block(&block.bytes, dialect, projection),
            sink,
        )
    }
}

/// Returns the schema, and the index in the sample and the byte offset at which the data starts.
fn read_header(sample: &Sample<'_>, options: &ReadOptions) -> Result<(Schema, usize, usize)> {
    if sample.rows.is_empty() {
        return Err(match sample.error {
            Some((error, line_index)) => Error::from(error).with_line_index(line_index),
            None => Error::new(ErrorKind::NoRows, "the file is empty"),
        });
    }
    if options.no_header {
        let first_row = find_first_data_row(&sample.rows, sample.width);
        let schema = Schema::new((1..=sample.width).map(|number| number.to_string()));
        return Ok((schema, first_row, sample.records[first_row].0.start));
    }
    let header = find_header(&sample.rows, sample.width, options.known_column.as_deref())
        .map_err(|index| missing_header_error().with_line_index(sample.rows[index].lines.start))?;
    let (byte_range, spans) = &sample.records[header];
    let mut schema = Schema::new(&sample.rows[header].cells);
    schema.has_header_row = true;
    schema.is_name_quoted = spans.iter().map(|span| span.is_quoted()).collect();
    if sample.rows[header].is_comment && schema.column_names[0].starts_with(b"# ") {
        schema.column_names[0].drain(..2);
    }
    if sample.has_row_names(header) {
        schema.column_names.insert(0, Vec::new());
        schema.is_name_quoted.insert(0, false);
    }
    Ok((schema, header + 1, byte_range.end))
}

/// Returns the delimiter that a first line such as `sep=;` declares, and the length of that line.
fn parse_delimiter_declaration(text: &[u8]) -> Option<(u8, usize)> {
    let end = memchr::memchr2(b'\r', b'\n', text)?;
    let length = end + if text[end..].starts_with(b"\r\n") { 2 } else { 1 };
    let line = &text[..end];
    match *line.strip_circumfix(b"\"", b"\"").unwrap_or(line) {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter] if delimiter != b'"' => {
            Some((delimiter, length))
        }
        _ => None,
    }
}
