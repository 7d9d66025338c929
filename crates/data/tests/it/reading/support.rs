//! Shortcuts for reading a file from memory and for checking errors.

use std::fmt::Debug;

use outsample_data::{
    ColumnHandle, ErrorKind, Input, Labels, ReadOptions, Request, Result, Rule, Source, Table,
};

pub(super) fn open_source(file: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Source> {
    Source::open([Input::bytes("in.csv", file.as_ref().to_vec())], options)
}

/// Reads the one column that `add_request` requests.
pub(super) fn read_source<T: 'static>(
    source: &mut Source,
    add_request: impl FnOnce(&mut Request) -> ColumnHandle<T>,
) -> Result<T> {
    let mut request = Request::new();
    let handle = add_request(&mut request);
    Ok(source.read(&request)?.take(handle))
}

pub(super) fn read_with<T: 'static>(
    file: impl AsRef<[u8]>,
    options: &ReadOptions,
    add_request: impl FnOnce(&mut Request) -> ColumnHandle<T>,
) -> Result<T> {
    read_source(&mut open_source(file, options)?, add_request)
}

pub(super) fn read_column<T: 'static>(
    file: impl AsRef<[u8]>,
    add_request: impl FnOnce(&mut Request) -> ColumnHandle<T>,
) -> Result<T> {
    read_with(file, &ReadOptions::default(), add_request)
}

/// Reads the column `y` as numbers.
pub(super) fn read_numbers(file: impl AsRef<[u8]>) -> Result<Vec<f64>> {
    read_column(file, |request| request.numbers("y", Rule::Finite))
}

/// Reads the column `y` as labels.
pub(super) fn read_labels(file: impl AsRef<[u8]>) -> Result<Labels> {
    read_column(file, |request| request.labels("y"))
}

/// Returns a TSV file whose column `y` has `cells`.
pub(super) fn format_column(cells: &[impl AsRef<str>]) -> String {
    let rows = cells.iter().zip(1..).map(|(cell, row)| format!("{row}\t{}\n", cell.as_ref()));
    ["x\ty\n".into()].into_iter().chain(rows).collect()
}

pub(super) fn create_options(conditions: &[&str], drop_missing: bool) -> ReadOptions {
    let conditions = conditions.iter().map(|text| text.parse().unwrap()).collect();
    ReadOptions { conditions, drop_missing, ..ReadOptions::default() }
}

pub(super) fn decode_labels(labels: &Labels) -> Vec<&str> {
    labels.codes.iter().map(|&code| labels.names[code as usize].as_str()).collect()
}

pub(super) fn list_row_numbers(table: &Table) -> Vec<usize> {
    (0..table.row_count()).map(|row| table.get_row_number(row)).collect()
}

pub(super) fn copy_rows(
    source: &mut Source,
    rows: &[usize],
    extra_columns: &[(&str, &[u32])],
) -> Result<String> {
    let mut output = Vec::new();
    source.write_rows(&mut output, source.delimiter(), rows, extra_columns)?;
    Ok(String::from_utf8(output).unwrap())
}

pub(super) fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut compressed = Vec::new();
    let mut encoder = flate2::read::GzEncoder::new(bytes, flate2::Compression::fast());
    std::io::copy(&mut encoder, &mut compressed).unwrap();
    compressed
}

/// Asserts that `result` is an error of `kind` whose message and hint contain all `fragments`.
#[track_caller]
pub(super) fn assert_error<T: Debug>(result: Result<T>, kind: ErrorKind, fragments: &[&str]) {
    let error = result.unwrap_err();
    let text = format!("{error} ({})", error.hint().cloned().unwrap_or_default());
    assert_eq!(error.kind(), kind, "{text}");
    assert!(fragments.iter().all(|fragment| text.contains(fragment)), "{fragments:?} in: {text}");
}
