//! A table on the HTML page.

use askama::Template;
use unicode_width::UnicodeWidthStr;

use super::formatted::{FormattedCell, FormattedColumn, FormattedTable, split_into_panels};
use super::html_text::{format_class_attribute, truncate_cell, truncate_text};
use crate::cell::Tone;
use crate::number_format::format_count;
use crate::style::Style;
use crate::table::{Row, Table};

const MAX_ROW_COUNT: usize = 200;
const MAX_COLUMN_COUNT: usize = 40;
/// The width of the page on a desktop or in print, in characters.
const PAGE_WIDTH: usize = 112;
/// The width in characters above which a cell wraps.
const MAX_TEXT_WIDTH: usize = 36;

#[derive(Template)]
#[template(path = "table.html")]
pub(super) struct TableTemplate<'a> {
    table: &'a Table,
    rows: Vec<&'a Row>,
    formatted: FormattedTable,
}

/// A column of a panel. If it has intervals, they follow in a column of their own.
struct PanelColumn<'a> {
    column: &'a FormattedColumn,
    has_intervals: bool,
}

impl<'a> TableTemplate<'a> {
    pub(super) fn new(table: &'a Table, style: &Style) -> Self {
        let rows = select_rows(&table.rows);
        let formatted = FormattedTable::from_subset(table, &rows, MAX_COLUMN_COUNT, style);
        Self { table, rows, formatted }
    }

    fn build_panels(&self) -> Vec<Vec<PanelColumn<'_>>> {
        let columns = &self.formatted.columns;
        split_into_panels(columns, self.table.key_column_count, PAGE_WIDTH, estimate_width)
            .into_iter()
            .map(|panel| panel.into_iter().map(PanelColumn::new).collect())
            .collect()
    }

    /// Returns a phrase such as "200 of 5,000 rows" for each dimension that is truncated.
    fn describe_truncations(&self) -> Vec<String> {
        let dimensions = [
            (self.rows.len(), self.table.rows.len(), "rows"),
            (self.formatted.columns.len(), self.table.header.len(), "columns"),
        ];
        (dimensions.into_iter())
            .filter(|(count, total_count, _)| count < total_count)
            .map(|(count, total_count, plural_noun)| {
                format!("{count} of {} {plural_noun}", format_count(total_count as f64))
            })
            .collect()
    }
}

impl<'a> PanelColumn<'a> {
    fn new(column: &'a FormattedColumn) -> Self {
        Self { column, has_intervals: column.cells.iter().any(|cell| cell.interval.is_some()) }
    }

    fn format_header_class(&self) -> String {
        let wraps = self.column.name.width() > MAX_TEXT_WIDTH;
        format_class_attribute(&[("n", self.column.is_numeric), ("wrap", wraps)], Tone::Neutral)
    }

    fn format_cell_class(&self, cell: &FormattedCell) -> String {
        let wraps = cell.text.width() > MAX_TEXT_WIDTH;
        let classes = [("n", self.column.is_numeric), ("strong", cell.is_bold), ("wrap", wraps)];
        format_class_attribute(&classes, cell.tone)
    }
}

fn has_header(panel: &[PanelColumn]) -> bool {
    panel.iter().any(|entry| !entry.column.name.is_empty())
}

/// Selects at most [`MAX_ROW_COUNT`] rows: the first rows, and the summary rows after the last separator.
fn select_rows(rows: &[Row]) -> Vec<&Row> {
    let mut last_rows = rows.iter().rev().take(MAX_ROW_COUNT / 10);
    let summary_count =
        last_rows.position(|row| row.follows_separator).map_or(0, |index| index + 1);
    let (body, summary) = rows.split_at(rows.len() - summary_count);
    body.iter().take(MAX_ROW_COUNT - summary_count).chain(summary).collect()
}

/// Estimates the width of `column` in characters, including its padding.
fn estimate_width(column: &FormattedColumn) -> usize {
    let cell_widths = (column.cells.iter())
        .map(|cell| cell.text.width() + cell.format_interval().map_or(0, |text| text.len()));
    cell_widths.fold(column.name.width(), usize::max).min(MAX_TEXT_WIDTH) + 4
}
