//! Detection of the dialect from the first rows of a file.

use foldhash::{HashMap, HashSet};
use memchr::memchr;

use super::records::{Dialect, Quoting, RecordError, RecordReader, Span};
use crate::cell::missing::is_missing;
use crate::cell::number::{is_number, parse_float};
use crate::format::header::{MAX_SAMPLE_ROWS, SampleRow};

/// The first non-empty rows of a file, parsed with one dialect.
pub(super) struct Sample<'a> {
    pub(super) dialect: Dialect,
    pub(super) rows: Vec<SampleRow<'a>>,
    /// The byte range and the cell spans of each row.
    pub(super) records: Vec<(std::ops::Range<usize>, Vec<Span>)>,
    /// The most frequent number of cells in a row.
    pub(super) width: usize,
    /// The error that ended the sample, and its line index.
    pub(super) error: Option<(RecordError, usize)>,
}

impl<'a> Sample<'a> {
    /// Parses `head` with the `given` delimiter, or else with the one that fits the most rows.
    pub(super) fn detect(head: &'a [u8], given: Option<u8>) -> Self {
        // A tie goes to the last candidate, because a comma is also a decimal separator.
        let present = b",|;\t".iter().copied().filter(|&byte| memchr(byte, head).is_some());
        let delimiters = given.map_or_else(|| present.collect(), |given| vec![given]);
        let may_have_escapes = has_backslash_quote(head);
        let dialects =
            delimiters.iter().map(|&delimiter| Dialect::new(delimiter)).flat_map(|dialect| {
                may_have_escapes
                    .then_some(dialect.with_backslash_escapes())
                    .into_iter()
                    .chain([dialect])
            });
        let samples = dialects.map(|dialect| Self::new(head, dialect));
        let best = samples
            .filter(|sample| given.is_some() || sample.is_table())
            .max_by_key(Self::compute_score);
        best.unwrap_or_else(|| {
            let absent = b",\t;|".iter().find(|delimiter| !delimiters.contains(delimiter));
            Self::new(head, Dialect::new(*absent.unwrap_or(&b',')))
        })
    }

    fn new(head: &'a [u8], dialect: Dialect) -> Self {
        const MAX_CELLS: usize = 20_000;
        const MIN_ROWS: usize = 8;
        let mut sample =
            Self { dialect, rows: Vec::new(), records: Vec::new(), width: 1, error: None };
        let mut reader = RecordReader::new(head, 0, dialect);
        let mut cell_count = 0;
        let mut row_count = 0;
        while !reader.is_done()
            && row_count < MAX_SAMPLE_ROWS
            && (cell_count < MAX_CELLS || row_count < MIN_ROWS)
            && sample.rows.len() < MAX_CELLS
        {
            let RecordReader { offset, line_index, .. } = reader;
            let mut spans = Vec::new();
            if let Err(error) = reader.read_record(&mut spans) {
                sample.error = Some((error, reader.line_index));
                break;
            }
            let row = SampleRow {
                cells: spans.iter().map(|span| span.unescape(head, dialect)).collect(),
                lines: line_index..reader.line_index,
                is_comment: head[offset] == b'#',
            };
            if row.iter_filled().next().is_some() {
                cell_count += spans.len();
                row_count += usize::from(!row.is_comment);
                sample.rows.push(row);
                sample.records.push((offset..reader.offset, spans));
            }
        }
        sample.width = sample.find_modal_width();
        sample
    }

    /// Returns the most frequent width above 1. A tie goes to the width of the latest row.
    fn find_modal_width(&self) -> usize {
        let mut votes = HashMap::<usize, (usize, usize)>::default();
        for (index, row) in self.rows.iter().enumerate().filter(|(_, row)| row.cells.len() > 1) {
            let (count, last_index) = votes.entry(row.cells.len()).or_default();
            *count += usize::from(!row.is_comment);
            *last_index = index;
        }
        votes.into_iter().max_by_key(|&(_, vote)| vote).map_or(1, |(width, _)| width)
    }

    /// Scores the dialect: 2 for each well-formed row of the modal width, and 1 for one cell fewer.
    fn compute_score(&self) -> usize {
        self.iter_rows(0)
            .filter(|(row, spans)| !row.is_comment && !has_partial_quotes(spans))
            .map(|(row, _)| match row.cells.len() {
                width if width == self.width => 2,
                width => usize::from(width > 1 && width + 1 == self.width),
            })
            .sum()
    }

    fn iter_rows(&self, first: usize) -> impl Iterator<Item = (&SampleRow<'a>, &[Span])> + Clone {
        self.rows.iter().zip(self.records.iter().map(|(_, spans)| spans.as_slice())).skip(first)
    }

    /// Returns whether there are several columns, and not one whose cells contain the delimiter.
    fn is_table(&self) -> bool {
        let Some(first) = self.rows.iter().position(|row| row.cells.len() > 1) else {
            return false;
        };
        let rest = &self.rows[first..];
        let is_mostly_split =
            2 * rest.iter().filter(|row| row.cells.len() > 1).count() > rest.len();
        let is_one_number =
            |row: &SampleRow<'_>| row.cells.len() <= 2 && is_number(&row.cells.join(&b","[..]));
        let has_row_numbers = rest
            .iter()
            .zip(1..)
            .all(|(row, number)| *row.cells[0] == *number.to_string().as_bytes());
        let has_decimal_commas =
            self.dialect.delimiter == b',' && rest.iter().all(is_one_number) && !has_row_numbers;
        first == 0 || (is_mostly_split && (self.rows[first - 1].is_comment || !has_decimal_commas))
    }

    /// Returns whether the header is one cell short because each row starts with its name, as in
    /// the output of R's `write.table`.
    pub(super) fn has_row_names(&self, header: usize) -> bool {
        let get_extent =
            |row: &SampleRow<'_>| row.iter_filled().last().map_or(0, |(column, _)| column + 1);
        let mut rows = self.iter_rows(header + 1).filter(|(row, _)| row.cells.len() == self.width);
        // Without such a row, the extra cell comes from a delimiter at the end of each line.
        let has_last_cell = |(row, spans): (&SampleRow<'_>, &[Span])| {
            let has_unquoted_cell = row.iter_filled().any(|(column, _)| !spans[column].is_quoted());
            get_extent(row) > get_extent(&self.rows[header])
                || spans[self.width - 1].is_quoted()
                || (spans[0].is_quoted() && has_unquoted_cell && is_number(&row.cells[0]))
        };
        // Unquoted numbers that are not row numbers are values, split by a decimal comma.
        let first_numbers = rows
            .clone()
            .map(|(row, spans)| parse_float(&row.cells[0]).filter(|_| !spans[0].is_quoted()));
        let are_row_numbers = |numbers: &[f64]| {
            [0, 1].into_iter().any(|first| {
                numbers.iter().zip(first..).all(|(&number, row)| number == f64::from(row))
            })
        };
        let has_decimal_commas = self.dialect.delimiter == b','
            && first_numbers
                .collect::<Option<Vec<_>>>()
                .is_some_and(|numbers| !are_row_numbers(&numbers));
        // R names the copies of row 3 `3.1` and `3.2`, but it quotes them.
        let is_fraction = |name: &[u8]| name.contains(&b'.') && is_number(name);
        let mut seen = HashSet::default();
        self.rows[header].cells.len() + 1 == self.width
            && self.rows.get(header + 1).is_some_and(|first| first.cells.len() == self.width)
            && rows.clone().any(has_last_cell)
            && !has_decimal_commas
            && rows.all(|(row, spans)| {
                seen.insert(&row.cells[0]) && (spans[0].is_quoted() || !is_fraction(&row.cells[0]))
            })
    }

    /// Returns whether the writer quotes all text in `column`, as R does, so that an unquoted `NA`
    /// is a null. That holds if the name or a word is quoted without need, and no word is unquoted.
    pub(super) fn is_text_always_quoted(
        &self,
        first_row: usize,
        column: usize,
        quoted_name: Option<&[u8]>,
    ) -> bool {
        let needs_no_quotes = |text: &[u8]| {
            !text.iter().any(|&byte| {
                byte == b'"' || b",;\t| ".contains(&byte) || self.dialect.ends_cell(byte)
            })
        };
        let cells = self.iter_rows(first_row).filter(|(row, _)| column < row.cells.len());
        let mut cells = cells.map(|(row, spans)| (row.get_cell(column), spans[column].is_quoted()));
        let is_word = |text: &[u8]| !is_missing(text) && !is_number(text);
        let has_needless_quotes = quoted_name.is_some_and(needs_no_quotes)
            || cells
                .clone()
                .any(|(text, is_quoted)| is_quoted && is_word(text) && needs_no_quotes(text));
        has_needless_quotes && cells.all(|(text, is_quoted)| is_quoted || !is_word(text))
    }
}

pub(super) fn has_backslash_quote(text: &[u8]) -> bool {
    memchr::memchr_iter(b'\\', text).any(|offset| text.get(offset + 1) == Some(&b'"'))
}

fn has_partial_quotes(spans: &[Span]) -> bool {
    spans.iter().any(|span| span.quoting == Quoting::Partial)
}

/// Returns the variant of `dialect` that parses more records of `text` into `width` cells. It is
/// for a file whose first `\"` comes after the sample.
pub(super) fn choose_escapes(text: &[u8], dialect: Dialect, width: usize) -> Dialect {
    let count_valid_records = |dialect| {
        let mut reader = RecordReader::new(text, 0, dialect);
        let mut spans = Vec::new();
        let mut valid_count = 0;
        while !reader.is_done() && reader.read_record(&mut spans).is_ok() {
            valid_count += usize::from(spans.len() == width && !has_partial_quotes(&spans));
            spans.clear();
        }
        valid_count
    };
    let alternative = dialect.with_backslash_escapes();
    if count_valid_records(alternative) > count_valid_records(dialect) {
        alternative
    } else {
        dialect
    }
}
