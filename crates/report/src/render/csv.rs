//! The tables of a document as one CSV table in long format.

use outsample_base::escape_unprintable;

use crate::cell::{Cell, CellValue};
use crate::document::{Block, Document};
use crate::table::Table;

const HEADER: [&str; 7] = ["table", "row", "column", "value", "low", "high", "note"];
const INFALLIBLE_WRITE: &str = "writing to a `Vec` cannot fail";

impl Document {
    /// Renders every table in long format at full precision: `table,row,column,value,low,high,note`.
    ///
    /// `table` is the section heading and the table title, and `row` is the row's
    /// [key columns](Table::with_key_column_count), each joined by ` / `. An undefined value is empty,
    /// with its cause in `note`. Text that a spreadsheet would parse as a formula gets a leading `'`.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(HEADER).expect(INFALLIBLE_WRITE);
        let mut heading = None;
        for block in &self.blocks {
            match block {
                Block::Heading(text) => heading = Some(text.as_str()),
                Block::Table(table) => {
                    let parts: Vec<_> = heading.into_iter().chain(table.title.as_deref()).collect();
                    write_table(&mut writer, &escape_csv_formula(&parts.join(" / ")), table);
                }
                _ => {}
            }
        }
        let bytes = writer.into_inner().expect(INFALLIBLE_WRITE);
        String::from_utf8(bytes).expect("every field is a `str`")
    }
}

fn write_table(writer: &mut csv::Writer<Vec<u8>>, table_name: &str, table: &Table) {
    let header: Vec<_> = table.header.iter().map(|name| escape_csv_formula(name)).collect();
    // If every column is a key, the last one is written as the value.
    let key_column_count = table.key_column_count.min(header.len().saturating_sub(1));
    for row in &table.rows {
        let keys: Vec<_> = row.cells.iter().take(key_column_count).map(format_value).collect();
        let row_name = escape_csv_formula(&keys.join(" / "));
        for (cell, column_name) in row.cells.iter().zip(&header).skip(key_column_count) {
            let value = match &cell.value {
                CellValue::Empty => continue,
                CellValue::Text(text) => escape_csv_formula(text),
                _ => format_value(cell),
            };
            let [low, high] = match cell.value {
                CellValue::Number { interval: Some((low, high)), .. } => {
                    [low, high].map(format_float)
                }
                _ => Default::default(),
            };
            let note = escape_csv_formula(cell.note.as_deref().unwrap_or_default());
            let record = [table_name, &row_name, column_name, &value, &low, &high, &note];
            writer.write_record(record).expect(INFALLIBLE_WRITE);
        }
    }
}

fn format_value(cell: &Cell) -> String {
    match cell.value {
        CellValue::Empty | CellValue::Undefined => String::new(),
        CellValue::Text(ref text) => text.clone(),
        CellValue::Count(count) => count.to_string(),
        CellValue::Number { value, .. } | CellValue::PValue(value) => format_float(value),
    }
}

/// Returns the shortest text that parses back to `value`.
fn format_float(value: f64) -> String {
    format!("{value:?}")
}

/// Prevents formula injection in a spreadsheet, and escapes control characters.
fn escape_csv_formula(text: &str) -> String {
    let text = escape_unprintable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.into()
    }
}
