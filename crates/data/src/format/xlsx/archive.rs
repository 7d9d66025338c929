//! The properties of a workbook's zip archive that calamine does not expose.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::RangeInclusive;

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::byte_stream::SeekableReader;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::MAX_WORKBOOK_BYTES;

#[derive(Default)]
pub(super) struct ArchiveInfo {
    /// Whether the writer asks for recalculation on load, so that its formula values may be dummies.
    pub(super) needs_recalculation: bool,
    /// Whether any sheet may have merged cells. Reading them takes a second pass over its XML.
    pub(super) has_merged_cells: bool,
    /// The name of each table that declares totals rows, and their zero-based indices.
    pub(super) totals_rows: Vec<(String, RangeInclusive<u32>)>,
}

impl ArchiveInfo {
    /// Inspects the archive, and checks its decompressed size against the limit.
    pub(super) fn read(file: SeekableReader) -> Result<Self> {
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(invalid_workbook_error)?;
        if archive.decompressed_size().is_some_and(|size| size > MAX_WORKBOOK_BYTES.into()) {
            return Err(workbook_too_large_error());
        }
        let mut info = Self::default();
        for index in 0..archive.len() {
            let mut part = archive.by_index(index).map_err(invalid_workbook_error)?;
            let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
            // Deflate compresses by at most 1,032, so only a large part can hide more than the limit.
            let is_large = part.compressed_size() > MAX_WORKBOOK_BYTES / 1032;
            let declared_size = part.size().min(MAX_WORKBOOK_BYTES);
            let mut reader =
                BufReader::with_capacity(1 << 16, part.by_ref().take(declared_size + 1));
            if name.ends_with("workbook.xml") {
                let properties = find_element(&mut reader, "calcPr");
                let flag = properties.and_then(|element| get_attribute(&element, "fullCalcOnLoad"));
                info.needs_recalculation = matches!(flag.as_deref(), Some("1" | "true"));
            } else if name.contains("tables/") {
                info.totals_rows.extend(
                    find_element(&mut reader, "table").and_then(|table| parse_totals_rows(&table)),
                );
            } else if name.contains("worksheets/") && !info.has_merged_cells {
                info.has_merged_cells =
                    contains_bytes(&mut reader, b"mergeCell").map_err(invalid_workbook_error)?;
            }
            if is_large {
                io::copy(&mut reader, &mut io::sink()).map_err(invalid_workbook_error)?;
                (reader.get_ref().limit() > 0).ok_or_else(workbook_too_large_error)?;
            }
        }
        Ok(info)
    }
}

/// Returns the first element called `name`. Malformed XML is left for calamine to report.
fn find_element(xml: impl BufRead, name: &str) -> Option<BytesStart<'static>> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(element) | Event::Empty(element)
                if element.local_name().as_ref() == name =>
            {
                return Some(element.into_owned());
            }
            Event::Eof => return None,
            _ => buffer.clear(),
        }
    }
}

fn get_attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.value.into_owned())
}

fn parse_totals_rows(table: &BytesStart<'_>) -> Option<(String, RangeInclusive<u32>)> {
    let totals_row_count: u32 =
        get_attribute(table, "totalsRowCount")?.parse().ok().filter(|&count| count > 0)?;
    let reference = get_attribute(table, "ref")?;
    let last_row_number: u32 =
        reference.rsplit(|character: char| !character.is_ascii_digit()).next()?.parse().ok()?;
    Some((
        get_attribute(table, "displayName")?,
        last_row_number.checked_sub(totals_row_count)?..=last_row_number - 1,
    ))
}

fn contains_bytes(reader: &mut impl BufRead, needle: &[u8]) -> io::Result<bool> {
    let finder = memchr::memmem::Finder::new(needle);
    let mut window = Vec::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        let length = chunk.len();
        window.drain(..window.len().saturating_sub(needle.len()));
        window.extend_from_slice(chunk);
        reader.consume(length);
        if finder.find(&window).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn workbook_too_large_error() -> Error {
    Error::new(
        ErrorKind::LimitExceeded,
        format!("the workbook decompresses to over {} GiB", MAX_WORKBOOK_BYTES >> 30),
    )
    .with_hint("save the sheet as CSV")
}

pub(super) fn invalid_workbook_error(cause: impl Display) -> Error {
    Error::new(
        ErrorKind::CorruptFile,
        format!("this is a zip archive, but not a valid xlsx workbook ({cause})"),
    )
    .with_hint("extract it, or save the sheet as xlsx or CSV")
}
