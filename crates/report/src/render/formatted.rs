//! Tables with formatted numbers and numbered footnotes, shared by text, Markdown and HTML.

use std::collections::HashMap;

use outsample_base::escape_unprintable;

use crate::cell::{Cell, CellValue, Tone};
use crate::number_format::{Notation, format_count, format_p_value};
use crate::style::Style;
use crate::table::{Row, Table};

/// A cell as printable text.
#[derive(Clone, Default)]
pub(super) struct FormattedCell {
    pub(super) text: String,
    pub(super) interval: Option<(String, String)>,
    pub(super) footnote_number: Option<usize>,
    pub(super) is_number: bool,
    pub(super) tone: Tone,
    pub(super) is_bold: bool,
}

impl FormattedCell {
    pub(super) fn new(cell: &Cell, digits: Option<usize>) -> Self {
        let mut formatted_interval = None;
        let text = match cell.value {
            CellValue::Empty => String::new(),
            CellValue::Text(ref text) => escape_unprintable(text).into(),
            CellValue::Count(count) => format_count(count),
            CellValue::PValue(p_value) => match digits {
                Some(5..) => Notation::select(p_value, None, digits).format(p_value),
                _ => format_p_value(p_value),
            },
            CellValue::Undefined => "undefined".into(),
            CellValue::Number { value, interval } => {
                let notation = Notation::select(value, interval, digits);
                formatted_interval =
                    interval.map(|(low, high)| (notation.format(low), notation.format(high)));
                notation.format(value)
            }
        };
        Self {
            text,
            interval: formatted_interval,
            footnote_number: None,
            is_number: matches!(
                cell.value,
                CellValue::Count(_) | CellValue::Number { .. } | CellValue::PValue(_)
            ),
            tone: cell.tone,
            is_bold: cell.is_bold,
        }
    }

    /// Formats the interval as `[low, high]`.
    pub(super) fn format_interval(&self) -> Option<String> {
        self.interval.as_ref().map(|(low, high)| format!("[{low}, {high}]"))
    }

    /// Formats the footnote number as a superscript. It is empty if the cell has no footnote.
    pub(super) fn format_footnote_marker(&self) -> String {
        self.footnote_number.map(format_superscript).unwrap_or_default()
    }
}

pub(super) struct FormattedColumn {
    pub(super) name: String,
    pub(super) cells: Vec<FormattedCell>,
    /// Whether the column has a number, in which case it is right-aligned.
    pub(super) is_numeric: bool,
}

pub(super) struct FormattedTable {
    pub(super) columns: Vec<FormattedColumn>,
    /// The footnote with number `n` has index `n - 1`.
    pub(super) footnotes: Vec<String>,
}

impl FormattedTable {
    pub(super) fn new(table: &Table, style: &Style) -> Self {
        let rows: Vec<_> = table.rows.iter().collect();
        Self::from_subset(table, &rows, table.header.len(), style)
    }

    /// Formats the first `max_column_count` columns of `rows`, which belong to `table`.
    pub(super) fn from_subset(
        table: &Table,
        rows: &[&Row],
        max_column_count: usize,
        style: &Style,
    ) -> Self {
        let mut columns: Vec<_> = (table.header.iter().take(max_column_count))
            .map(|name| FormattedColumn {
                name: escape_unprintable(name).into(),
                cells: Vec::with_capacity(rows.len()),
                is_numeric: false,
            })
            .collect();
        let mut footnotes = Vec::new();
        let mut footnote_numbers = HashMap::new();
        for row in rows {
            for (column, cell) in columns.iter_mut().zip(&row.cells) {
                let mut formatted = FormattedCell::new(cell, style.digits.or(table.digits));
                formatted.footnote_number = cell.note.as_deref().map(|note| {
                    *footnote_numbers.entry(note).or_insert_with(|| {
                        footnotes.push(escape_unprintable(note).into());
                        footnotes.len()
                    })
                });
                column.is_numeric |= formatted.is_number || cell.value == CellValue::Undefined;
                column.cells.push(formatted);
            }
            for column in columns.iter_mut().skip(row.cells.len()) {
                column.cells.push(FormattedCell::default());
            }
        }
        Self { columns, footnotes }
    }
}

/// Splits `columns` into panels of at most `max_width`, each of which repeats the key columns.
/// A panel has at least one other column, even if it then exceeds `max_width`.
pub(super) fn split_into_panels<T>(
    columns: &[T],
    key_column_count: usize,
    max_width: usize,
    measure_width: impl Fn(&T) -> usize,
) -> Vec<Vec<&T>> {
    let (key_columns, value_columns) = columns.split_at(key_column_count.min(columns.len()));
    let key_width: usize = key_columns.iter().map(&measure_width).sum();
    let mut panels = Vec::new();
    let mut panel = Vec::from_iter(key_columns);
    let mut panel_width = key_width;
    for column in value_columns {
        let width = measure_width(column);
        if panel_width + width > max_width && panel.len() > key_columns.len() {
            panels.push(std::mem::replace(&mut panel, Vec::from_iter(key_columns)));
            panel_width = key_width;
        }
        panel.push(column);
        panel_width += width;
    }
    panels.push(panel);
    panels
}

/// Formats `number` in superscript digits.
pub(super) fn format_superscript(number: usize) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    number.to_string().bytes().map(|digit| DIGITS[usize::from(digit - b'0')]).collect()
}
