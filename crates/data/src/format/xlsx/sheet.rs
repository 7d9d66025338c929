//! The typed cells of one worksheet.

use std::io::BufReader;

use calamine::{
    DataRef, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError,
    XlsxFormulaMetadata,
};
use foldhash::HashSet;
use jiff::civil::{Date, Time};
use outsample_base::message;

use super::archive::{ArchiveInfo, invalid_workbook_error, workbook_too_large_error};
use crate::byte_stream::SeekableReader;
use crate::cell::timestamp::Timestamp;
use crate::cell::value::Cell;
use crate::column::dictionary::Dictionary;
use crate::error::{Error, ErrorKind, Result, quote, quote_names};
use crate::limits::{MAX_COLUMNS, MAX_WORKBOOK_BYTES};
use crate::option_id::SHEET;

type Workbook = Xlsx<BufReader<SeekableReader>>;

/// A non-empty cell.
#[derive(Clone, Copy)]
pub(super) struct SheetCell {
    pub(super) row: u32,
    pub(super) column: u32,
    value: Value,
}

/// A compact cell value. Each `u32` is an index into a table of the [`Sheet`].
#[derive(Clone, Copy)]
enum Value {
    Text(u32),
    /// An error value, or a formula without a value.
    Null(u32),
    /// A formula whose value is 0 in a workbook that needs recalculation.
    SuspectZero(u32),
    Number(f64),
    Boolean(bool),
    Timestamp(u32),
    /// A duration or a time of day, in days.
    Duration(f64),
}

#[derive(Default)]
pub(super) struct Sheet {
    /// The cells in row-major order, without declared totals rows.
    cells: Vec<SheetCell>,
    texts: Dictionary,
    timestamps: Vec<Timestamp>,
    pub(super) merged_ranges: Vec<Dimensions>,
}

impl Sheet {
    /// Reads the sheet called `name`, or else the only visible one that holds a table.
    pub(super) fn read(file: SeekableReader, name: Option<&str>) -> Result<Self> {
        let mut info = ArchiveInfo::read(file.clone())?;
        let mut workbook = Xlsx::new(BufReader::new(file)).map_err(invalid_workbook_error)?;
        let name = choose_sheet(&mut workbook, name)?;
        if !info.totals_rows.is_empty() {
            workbook.load_tables().map_err(invalid_workbook_error)?;
            let table_names = workbook.table_names_in_sheet(&name);
            info.totals_rows.retain(|(table_name, _)| table_names.contains(&table_name));
        }
        let mut sheet = Self::default();
        sheet.read_cells(&mut workbook, &name, &info)?;
        if info.has_merged_cells {
            sheet.merged_ranges =
                workbook.merge_cells_by_sheet_name(&name).map_err(invalid_workbook_error)?;
        }
        Ok(sheet)
    }

    fn read_cells(
        &mut self,
        workbook: &mut Workbook,
        name: &str,
        info: &ArchiveInfo,
    ) -> Result<()> {
        let mut reader = workbook.worksheet_cells_reader(name).map_err(invalid_workbook_error)?;
        let mut calculated_columns = HashSet::default();
        while let Some(cell) =
            reader.next_cell_with_formula_metadata().map_err(invalid_workbook_error)?
        {
            let (row, column) = cell.pos;
            if info.totals_rows.iter().any(|(_, rows)| rows.contains(&row)) {
                continue;
            }
            let value = match (&cell.formula, &cell.value) {
                (Some(formula), DataRef::Empty) => Value::Null(self.intern_formula(formula)),
                (Some(formula), DataRef::Float(0.0)) if info.needs_recalculation => {
                    Value::SuspectZero(self.intern_formula(formula))
                }
                (formula, value) => {
                    calculated_columns.extend(formula.as_ref().map(|_| column));
                    let Some(value) = self.convert_value(value) else { continue };
                    value
                }
            };
            if column as usize >= MAX_COLUMNS
                || self.cells.last().is_some_and(|last| (last.row, last.column) >= cell.pos)
            {
                return Err(invalid_workbook_error("its cells are out of order or out of range"));
            }
            self.cells.push(SheetCell { row, column, value });
        }
        // XlsxWriter stores 0 for each formula, unless the caller supplies the results.
        for cell in &mut self.cells {
            if matches!(cell.value, Value::SuspectZero(_))
                && calculated_columns.contains(&cell.column)
            {
                cell.value = Value::Number(0.0);
            }
        }
        Ok(())
    }

    fn intern_formula(&mut self, formula: &XlsxFormulaMetadata) -> u32 {
        let text = match formula {
            XlsxFormulaMetadata::Normal { formula }
            | XlsxFormulaMetadata::Shared { formula, .. } => formula,
            _ => "...",
        };
        self.texts.intern(format!("={text}").as_bytes())
    }

    fn convert_value(&mut self, value: &DataRef<'_>) -> Option<Value> {
        let text: &str = match value {
            DataRef::Empty => return None,
            DataRef::Float(number) => return Some(Value::Number(*number)),
            DataRef::Int(number) => return Some(Value::Number(*number as f64)),
            DataRef::Bool(value) => return Some(Value::Boolean(*value)),
            DataRef::Error(error) => {
                return Some(Value::Null(self.texts.intern(error.to_string().as_bytes())));
            }
            DataRef::DateTime(time) => {
                let Some(timestamp) = convert_date(time) else {
                    return Some(Value::Duration(time.as_f64()));
                };
                self.timestamps.push(timestamp);
                return Some(Value::Timestamp(self.timestamps.len() as u32 - 1));
            }
            DataRef::SharedString(text) => text,
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        };
        (!text.is_empty()).then(|| Value::Text(self.texts.intern(text.as_bytes())))
    }

    /// Returns the cells of each row that is not blank.
    pub(super) fn iter_rows(&self) -> impl Iterator<Item = &[SheetCell]> {
        let is_blank = |cell: &SheetCell| matches!(self.get_value(cell), Cell::Text(text) if text.trim_ascii().is_empty());
        self.cells
            .chunk_by(|lhs, rhs| lhs.row == rhs.row)
            .filter(move |row| !row.iter().all(is_blank))
    }

    /// Returns the value in `column` of `row`. An absent cell is empty text.
    pub(super) fn get_cell(&self, row: &[SheetCell], column: usize) -> Cell<'_> {
        let index = row.binary_search_by_key(&column, |cell| cell.column as usize);
        index.map_or(Cell::Text(b""), |index| self.get_value(&row[index]))
    }

    fn get_value(&self, cell: &SheetCell) -> Cell<'_> {
        const MILLISECONDS_PER_DAY: f64 = 86_400_000.0;
        match cell.value {
            Value::Text(code) => Cell::Text(self.texts.get(code)),
            Value::Null(code) | Value::SuspectZero(code) => Cell::Null(self.texts.get(code)),
            Value::Number(number) => Cell::Float64(number).normalize_float(),
            Value::Boolean(value) => Cell::Boolean(value),
            Value::Timestamp(index) => Cell::Timestamp(self.timestamps[index as usize]),
            Value::Duration(days) => {
                match ((days * MILLISECONDS_PER_DAY).round() as i64).checked_mul(1_000_000) {
                    Some(nanoseconds) => Cell::Duration { value: days, nanoseconds },
                    None => Cell::Float64(days),
                }
            }
        }
    }

    /// Copies the first cell of each of `ranges` to the others, which the file leaves empty.
    pub(super) fn fill_ranges(&mut self, ranges: &[Dimensions]) -> Result<()> {
        let get_position = |cell: &SheetCell| (cell.row, cell.column);
        let last_row = self.cells.last().map_or(0, |cell| cell.row);
        let max_copy_count = MAX_WORKBOOK_BYTES as usize / size_of::<SheetCell>();
        let mut copies = Vec::new();
        for range in ranges {
            let Ok(index) = self.cells.binary_search_by_key(&range.start, get_position) else {
                continue;
            };
            let rows = range.start.0..=range.end.0.min(last_row);
            let columns = range.start.1..=range.end.1;
            if copies.len() + rows.clone().count().saturating_mul(columns.clone().count())
                > max_copy_count
            {
                return Err(workbook_too_large_error());
            }
            let value = self.cells[index].value;
            copies.extend(rows.flat_map(|row| {
                columns.clone().map(move |column| SheetCell { row, column, value })
            }));
        }
        if !copies.is_empty() {
            // The sort is stable, so a copy replaces a hidden value in the range.
            copies.append(&mut self.cells);
            copies.sort_by_key(get_position);
            copies.dedup_by_key(|cell| get_position(cell));
            self.cells = copies;
        }
        Ok(())
    }
}

/// Converts a date cell. Returns `None` for a duration or a time of day.
fn convert_date(time: &ExcelDateTime) -> Option<Timestamp> {
    const SERIAL_DATES: std::ops::Range<f64> = 1.0..3e6;
    if time.is_duration() || !SERIAL_DATES.contains(&time.as_f64()) {
        return None;
    }
    let (year, month, day, hour, minute, second, millisecond) = time.to_ymd_hms_milli();
    let date = Date::new(year as i16, month as i8, day as i8).ok()?;
    let time =
        Time::new(hour as i8, minute as i8, second as i8, i32::from(millisecond) * 1_000_000)
            .ok()?;
    Some(Timestamp::from_civil(date, (time != Time::midnight()).then_some(time), None))
}

fn choose_sheet(workbook: &mut Workbook, requested: Option<&str>) -> Result<String> {
    if let Some(requested) = requested {
        let names = workbook.sheet_names();
        let found =
            names.iter().find(|name| name.trim().to_lowercase() == requested.trim().to_lowercase());
        return found.cloned().ok_or_else(|| {
            Error::new(ErrorKind::NoSuchSheet, format!("there is no sheet {}", quote(requested)))
                .with_hint(format!("the sheets are {}", quote_names(&names)))
        });
    }
    let sheets = workbook.sheets_metadata().iter();
    let visible = sheets.filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    let mut names: Vec<_> = visible.map(|sheet| sheet.name.clone()).collect();
    if names.len() > 1 {
        names.retain(|name| has_table(workbook, name).unwrap_or(true));
    }
    match &names[..] {
        [] => Err(Error::new(ErrorKind::NoRows, "no sheet holds a table")),
        [only] => Ok(only.clone()),
        _ => Err(Error::new(
            ErrorKind::AmbiguousSheet,
            format!("several sheets hold a table: {}", quote_names(&names)),
        )
        .with_hint(message!["choose one with ", SHEET])),
    }
}

/// Returns whether two rows of the sheet have several cells, unlike an empty sheet or a note.
fn has_table(workbook: &mut Workbook, name: &str) -> Result<bool, XlsxError> {
    let mut reader = workbook.worksheet_cells_reader(name)?;
    let mut last_row = None;
    let mut first_wide_row = None;
    while let Some(cell) = reader.next_cell()? {
        let (row, _) = cell.get_position();
        let is_wide = *cell.get_value() != DataRef::Empty && last_row.replace(row) == Some(row);
        if is_wide && *first_wide_row.get_or_insert(row) != row {
            return Ok(true);
        }
    }
    Ok(false)
}
