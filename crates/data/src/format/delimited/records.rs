//! The tokenizer that splits delimited text into records and cells.
//!
//! The grammar is that of RFC 4180, extended for real files: spaces may surround quotes, and a quote
//! inside an unquoted cell is a literal character. Unlike the csv crate, which a property test
//! compares it with, it rejects an unclosed quote, counts lines as an editor does, and can split a
//! file into blocks for parallel parsing.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memrchr_iter};

use super::structural_bytes::StructuralByteScanner;
use crate::error::{Error, ErrorKind};
use crate::format::text::{count_line_breaks, find_line_boundary};
use crate::limits::MAX_COLUMNS;

#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    pub(super) delimiter: u8,
    /// Whether a backslash escapes a quote inside quotes, as Spark writes it.
    pub(super) has_backslash_escapes: bool,
}

/// The byte range of a cell's text, without its quotes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    start: u32,
    end: u32,
    pub(super) quoting: Quoting,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub(super) enum Quoting {
    Unquoted,
    Quoted,
    QuotedWithEscapes,
    /// Text follows the closing quote, as in `"Big" pipe`, so the quotes are part of the cell.
    Partial,
}

impl Span {
    pub(super) const EMPTY: Self = Self { start: 0, end: 0, quoting: Quoting::Unquoted };

    #[inline]
    fn new(start: usize, end: usize, quoting: Quoting) -> Self {
        Self { start: start as u32, end: end as u32, quoting }
    }

    pub(super) fn is_quoted(self) -> bool {
        matches!(self.quoting, Quoting::Quoted | Quoting::QuotedWithEscapes)
    }

    #[inline]
    pub(super) fn get_raw(self, text: &[u8]) -> &[u8] {
        &text[self.start as usize..self.end as usize]
    }

    /// Returns the cell's text without escapes, and without the spaces outside its quotes.
    pub(super) fn unescape(self, text: &[u8], dialect: Dialect) -> Cow<'_, [u8]> {
        let raw = self.get_raw(text);
        match self.quoting {
            Quoting::Unquoted | Quoting::Partial => raw.trim_ascii().into(),
            Quoting::Quoted => raw.into(),
            Quoting::QuotedWithEscapes => {
                let mut unescaped = Vec::with_capacity(raw.len());
                let mut bytes = raw.iter().peekable();
                while let Some(byte) = bytes.next() {
                    let is_escape = *byte == b'"' || *byte == dialect.escape_byte();
                    unescaped.push(
                        *bytes
                            .next_if(|next| is_escape && matches!(next, b'"' | b'\\'))
                            .unwrap_or(byte),
                    );
                }
                unescaped.into()
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RecordError {
    /// The text ends inside quotes.
    UnclosedQuote,
    /// A quote is closed only by what is the opening quote of a later line.
    MisalignedQuote,
    TooManyCells,
}

impl From<RecordError> for Error {
    fn from(error: RecordError) -> Self {
        match error {
            RecordError::UnclosedQuote | RecordError::MisalignedQuote => {
                Self::new(ErrorKind::Syntax, "a quote opens here and is not closed")
                    .with_hint("close it, or double it and put the whole cell in quotes")
            }
            RecordError::TooManyCells => {
                Self::new(ErrorKind::LimitExceeded, format!("the row has over {MAX_COLUMNS} cells"))
            }
        }
    }
}

pub(super) struct RecordReader<'a> {
    text: &'a [u8],
    pub(super) dialect: Dialect,
    scanner: StructuralByteScanner<'a>,
    /// The byte offset of the next record.
    pub(super) offset: usize,
    /// The line of the next record, or of the error after one.
    pub(super) line_index: usize,
}

impl<'a> RecordReader<'a> {
    /// Creates a reader of the records of `text` from `offset`.
    #[inline]
    pub(super) fn new(text: &'a [u8], offset: usize, dialect: Dialect) -> Self {
        let needles = [dialect.delimiter, b'\n', b'\r', b'"', dialect.escape_byte()];
        Self {
            text,
            dialect,
            scanner: StructuralByteScanner::new(text, offset, needles),
            offset,
            line_index: 0,
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.offset >= self.text.len()
    }

    /// Appends the cells of one record to `spans`.
    #[inline(always)]
    pub(super) fn read_record(&mut self, spans: &mut Vec<Span>) -> Result<(), RecordError> {
        let Self { text, dialect, .. } = *self;
        let max_span_count = spans.len() + MAX_COLUMNS;
        // The end of the text also ends a line.
        let get_byte = |offset: usize| text.get(offset).copied().unwrap_or(b'\n');
        loop {
            let start = self.offset;
            let mut end = self.scanner.next_offset();
            let mut span = Span::new(start, end, Quoting::Unquoted);
            if !dialect.ends_cell(get_byte(end)) {
                // The fast path for a quoted cell that contains no structural byte.
                let close = self.scanner.next_offset();
                if get_byte(start) == b'"'
                    && get_byte(close) == b'"'
                    && dialect.ends_cell(get_byte(close + 1))
                {
                    span = Span::new(start + 1, close, Quoting::Quoted);
                    end = self.scanner.next_offset();
                } else {
                    let line_break_count;
                    (span, end, line_break_count) = dialect.parse_cell(text, start)?;
                    self.line_index += line_break_count;
                    self.scanner.skip_to(end + 1);
                }
            }
            spans.push(span);
            self.offset = end + 1;
            if get_byte(end) != dialect.delimiter {
                if get_byte(end) == b'\r' && get_byte(end + 1) == b'\n' {
                    self.offset = self.scanner.next_offset() + 1;
                }
                self.offset = self.offset.min(text.len());
                self.line_index += 1;
                return Ok(());
            }
            if spans.len() >= max_span_count {
                return Err(RecordError::TooManyCells);
            }
        }
    }
}

impl Dialect {
    /// Creates the dialect of RFC 4180, in which a quote is escaped by doubling it.
    pub(super) fn new(delimiter: u8) -> Self {
        Self { delimiter, has_backslash_escapes: false }
    }

    pub(super) fn with_backslash_escapes(self) -> Self {
        Self { has_backslash_escapes: true, ..self }
    }

    #[inline]
    pub(super) fn ends_cell(self, byte: u8) -> bool {
        byte == self.delimiter || byte == b'\n' || byte == b'\r'
    }

    fn escape_byte(self) -> u8 {
        if self.has_backslash_escapes { b'\\' } else { b'"' }
    }

    /// Returns the offset of the first delimiter or line break from `offset`.
    fn find_cell_end(self, text: &[u8], offset: usize) -> usize {
        offset + text[offset..].iter().take_while(|&&byte| !self.ends_cell(byte)).count()
    }

    /// Parses any cell at `start`. Returns its span, its end offset and its line break count.
    fn parse_cell(self, text: &[u8], start: usize) -> Result<(Span, usize, usize), RecordError> {
        let is_padding = |&&byte: &&u8| byte == b' ' && byte != self.delimiter;
        let open = start + text[start..].iter().take_while(is_padding).count();
        if text.get(open) != Some(&b'"') {
            let end = self.find_cell_end(text, open);
            return Ok((Span::new(start, end, Quoting::Unquoted), end, 0));
        }
        let mut close = open + 1;
        let mut quoting = Quoting::Quoted;
        loop {
            let rest = text.get(close..).unwrap_or_default();
            close += memchr2(b'"', self.escape_byte(), rest).ok_or(RecordError::UnclosedQuote)?;
            if text[close] == b'"' && text.get(close + 1) != Some(&b'"') {
                break;
            }
            close += 2;
            quoting = Quoting::QuotedWithEscapes;
        }
        let line_break_count = count_line_breaks(&text[open..close]);
        let end = self.find_cell_end(text, close + 1);
        if text[close + 1..end].trim_ascii().is_empty() {
            Ok((Span::new(open + 1, close, quoting), end, line_break_count))
        } else if line_break_count == 0 {
            Ok((Span::new(start, end, Quoting::Partial), end, 0))
        } else {
            Err(RecordError::MisalignedQuote)
        }
    }
}

/// Returns the length of the complete records in `text`, which starts at a record.
///
/// A single quote after an ordinary character either closes a cell or is inside an unquoted one.
/// Both end outside quotes, so only the text after the last such quote has to be parsed.
pub(super) fn find_record_boundary(text: &[u8], dialect: Dialect) -> usize {
    let text = &text[..find_line_boundary(text)];
    let is_ordinary = |byte| !dialect.ends_cell(byte) && !matches!(byte, b'"' | b' ' | b'\\');
    let ends_outside_quotes =
        |&offset: &usize| offset > 0 && is_ordinary(text[offset - 1]) && text[offset + 1] != b'"';
    // The last such quote may be in the incomplete record, so the search backs off exponentially.
    memrchr_iter(b'"', text)
        .filter(ends_outside_quotes)
        .enumerate()
        .filter(|(index, _)| (index + 1).is_power_of_two())
        .map(|(_, quote)| dialect.find_cell_end(text, quote + 1))
        .chain([0])
        .find_map(|start| find_last_record_end(text, start, dialect))
        .unwrap_or(0)
}

/// Returns the end of the last complete record after `start`, which is outside quotes.
fn find_last_record_end(text: &[u8], start: usize, dialect: Dialect) -> Option<usize> {
    let mut offset = start;
    let mut spans = Vec::new();
    while let Some(quote) = memchr(b'"', &text[offset..]) {
        offset += find_line_boundary(&text[offset..=offset + quote]);
        let mut reader = RecordReader::new(text, offset, dialect);
        match reader.read_record(&mut spans) {
            Ok(()) => offset = reader.offset,
            Err(RecordError::UnclosedQuote) => return (offset > start).then_some(offset),
            // The parser of the block reports the error.
            Err(_) => break,
        }
        spans.clear();
    }
    Some(text.len())
}
