//! A table as aligned text.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::formatted::{
    FormattedCell, FormattedColumn, FormattedTable, format_superscript, split_into_panels,
};
use super::terminal::{AnsiStyle, render_paragraph, wrap_text};
use crate::style::Style;
use crate::table::Table;

const COLUMN_SEPARATOR: &str = "  ";
/// Wider text wraps, so that one long label does not widen every row.
const MAX_TEXT_WIDTH: usize = 44;
const MAX_NUMERIC_HEADER_WIDTH: usize = 24;

/// A column whose header and cells are lines padded to `width`.
struct ColumnLayout {
    width: usize,
    header: Vec<String>,
    cells: Vec<Vec<String>>,
}

impl ColumnLayout {
    fn width_with_separator(&self) -> usize {
        self.width + COLUMN_SEPARATOR.len()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rows.is_empty() { Ok(()) } else { f.write_str(&render_table(self, &Style::new())) }
    }
}

pub(super) fn render_table(table: &Table, style: &Style) -> String {
    let FormattedTable { columns, footnotes } = FormattedTable::new(table, style);
    let mut layouts: Vec<ColumnLayout> = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        layouts.push(if column.is_numeric {
            layout_numeric_column(column, style)
        } else if index + 1 == columns.len() {
            let used_width = layouts.iter().map(ColumnLayout::width_with_separator).sum();
            let free_width = style.width.saturating_sub(used_width);
            let max_width =
                if free_width < MAX_TEXT_WIDTH / 2 { MAX_TEXT_WIDTH } else { free_width };
            layout_text_column(column, max_width, style)
        } else {
            layout_text_column(column, MAX_TEXT_WIDTH, style)
        });
    }
    let panels = split_into_panels(
        &layouts,
        table.key_column_count,
        style.width + COLUMN_SEPARATOR.len(),
        ColumnLayout::width_with_separator,
    );
    let panels: Vec<_> = panels.iter().map(|columns| render_panel(table, columns, style)).collect();

    let title = table.title.as_deref().unwrap_or_default();
    let mut text = render_paragraph(title, AnsiStyle::Plain, style) + &panels.join("\n");
    for (number, footnote) in (1..).zip(&footnotes) {
        let footnote = format!("{} {footnote}", format_superscript(number));
        text += &render_paragraph(&footnote, AnsiStyle::Dim, style);
    }
    text
}

/// Renders the header and every row of `table`, restricted to `columns`.
fn render_panel(table: &Table, columns: &[&ColumnLayout], style: &Style) -> String {
    let mut text = String::new();
    if table.header.iter().any(|name| !name.is_empty()) {
        write_row(&mut text, columns, |column| &column.header);
        let underlines: Vec<_> = columns.iter().map(|column| "─".repeat(column.width)).collect();
        text += &(AnsiStyle::Dim.apply(&underlines.join(COLUMN_SEPARATOR), style) + "\n");
    }
    for (index, row) in table.rows.iter().enumerate() {
        if row.follows_separator {
            text.push('\n');
        }
        write_row(&mut text, columns, |column| &column.cells[index]);
    }
    text
}

fn write_row(
    output: &mut String,
    columns: &[&ColumnLayout],
    get_lines: impl Fn(&ColumnLayout) -> &[String],
) {
    let line_count = columns.iter().map(|column| get_lines(column).len()).max().unwrap_or(0);
    for line_index in 0..line_count {
        for column in columns {
            match get_lines(column).get(line_index) {
                Some(line) => output.push_str(line),
                None => output.push_str(&repeat_space(column.width)),
            }
            output.push_str(COLUMN_SEPARATOR);
        }
        output.truncate(output.trim_end_matches(' ').len());
        output.push('\n');
    }
}

fn layout_text_column(column: &FormattedColumn, max_width: usize, style: &Style) -> ColumnLayout {
    let header = wrap_text(&column.name, max_width);
    let cell_lines: Vec<_> = (column.cells.iter())
        .map(|cell| wrap_text(&(cell.text.clone() + &cell.format_footnote_marker()), max_width))
        .collect();
    let width = measure_max_width(cell_lines.iter().flatten().chain(&header));
    let pad_lines = |lines: &[String], ansi_style: AnsiStyle| {
        (lines.iter())
            .map(|line| ansi_style.apply(line, style) + &repeat_space(width - line.width()))
            .collect()
    };
    let cells = (cell_lines.iter().zip(&column.cells))
        .map(|(lines, cell)| pad_lines(lines, select_ansi_style(cell)))
        .collect();
    ColumnLayout { width, header: pad_lines(&header, AnsiStyle::Plain), cells }
}

/// Aligns the values at their decimal points, followed by footnote markers and intervals.
fn layout_numeric_column(column: &FormattedColumn, style: &Style) -> ColumnLayout {
    let cells = &column.cells;
    let intervals: Vec<_> = cells.iter().filter_map(|cell| cell.interval.as_ref()).collect();
    let numbers = cells.iter().filter(|cell| cell.is_number).map(|cell| &cell.text);
    let alignment = DecimalAlignment::from_numbers(numbers);
    let low_width = measure_max_width(intervals.iter().map(|(low, _)| low));
    let high_width = measure_max_width(intervals.iter().map(|(_, high)| high));
    let format_interval =
        |(low, high): &(String, String)| format!(" [{low:>low_width$}, {high:>high_width$}]");

    let value_width = measure_max_width(cells.iter().map(|cell| &cell.text)).max(alignment.width());
    let marker_width = measure_max_width(cells.iter().map(FormattedCell::format_footnote_marker))
        .max(usize::from(!intervals.is_empty()));
    let interval_width = measure_max_width(intervals.first().copied().map(format_interval));
    let suffix_width = marker_width + interval_width;
    let header = wrap_text(&column.name, MAX_NUMERIC_HEADER_WIDTH.max(value_width + suffix_width));
    let width = measure_max_width(&header).max(value_width + suffix_width);

    let layout_cell = |cell: &FormattedCell| {
        let value = if cell.is_number { alignment.pad(&cell.text) } else { cell.text.clone() };
        let marker = cell.format_footnote_marker();
        let interval = cell.interval.as_ref().map(format_interval).unwrap_or_default();
        // The marker directly follows the last digit, before the alignment padding.
        let digits = value.trim_end();
        let line = [
            repeat_space(width - suffix_width - value.width()),
            select_ansi_style(cell).apply(digits, style),
            marker.clone(),
            repeat_space(value.len() - digits.len() + marker_width - marker.width()),
            AnsiStyle::Dim.apply(&interval, style),
            repeat_space(interval_width - interval.width()),
        ];
        vec![line.concat()]
    };
    let align_with_values = |line: &String| {
        let indent = (width - suffix_width).saturating_sub(line.width());
        repeat_space(indent) + line + &repeat_space(width - indent - line.width())
    };
    ColumnLayout {
        width,
        header: header.iter().map(align_with_values).collect(),
        cells: cells.iter().map(layout_cell).collect(),
    }
}

/// The widths that align a column of numbers at the decimal point.
#[derive(Default)]
struct DecimalAlignment {
    integer_width: usize,
    /// The width of the decimal point, the decimals and the exponent.
    fraction_width: usize,
}

impl DecimalAlignment {
    fn from_numbers<'a>(numbers: impl Iterator<Item = &'a String>) -> Self {
        numbers.fold(Self::default(), |alignment, number| {
            let integer_width = measure_integer_width(number);
            Self {
                integer_width: alignment.integer_width.max(integer_width),
                fraction_width: alignment.fraction_width.max(number.len() - integer_width),
            }
        })
    }

    fn width(&self) -> usize {
        self.integer_width + self.fraction_width
    }

    fn pad(&self, number: &str) -> String {
        let indented = repeat_space(self.integer_width - measure_integer_width(number)) + number;
        format!("{indented:0$}", self.width())
    }
}

fn measure_integer_width(number: &str) -> usize {
    number.find(['.', 'e']).unwrap_or(number.len())
}

fn select_ansi_style(cell: &FormattedCell) -> AnsiStyle {
    match AnsiStyle::from_tone(cell.tone) {
        AnsiStyle::Plain if cell.is_bold => AnsiStyle::Bold,
        ansi_style => ansi_style,
    }
}

fn measure_max_width(lines: impl IntoIterator<Item: AsRef<str>>) -> usize {
    lines.into_iter().map(|line| line.as_ref().width()).max().unwrap_or(0)
}

fn repeat_space(count: usize) -> String {
    " ".repeat(count)
}
