//! Time columns: numbers or dates of which only the order matters.

use outsample_base::parallel;

use super::cell_error::CellError;
use super::encoded::EncodedCells;
use super::labels::Labels;
use super::numbers::ambiguous_number_error;
use super::selection::{Column, compact_codes, remap_codes};
use crate::cell::entry::Entry;
use crate::cell::label::ExactDecimal;
use crate::cell::number::is_number;
use crate::cell::timestamp::{DateFieldOrder, Timestamp};
use crate::cell::utf8::validate_utf8;
use crate::error::{Error, ErrorKind, Result, quote};
use crate::options::ReadOptions;

const FORMAT_HINT: &str = "write dates as 2026-04-09, or 2026-04-09 13:30:00 with a time";

/// A column of times, as their dense ranks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Times {
    /// The rank of each row's time among the distinct times; the earliest is 0.
    pub codes: Vec<u32>,
    /// The number of distinct times.
    pub distinct_count: usize,
    /// The type of the values.
    pub kind: TimeKind,
}

/// The type of the values in a time column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeKind {
    /// Dates, with or without a time of day.
    Dates,
    /// Integers.
    Integers,
    /// Numbers of which some are fractional.
    Numbers,
}

impl Column for Times {
    fn select_rows(&mut self, rows: &[usize]) {
        self.codes.select_rows(rows);
        let is_used = compact_codes(&mut self.codes, self.distinct_count);
        self.distinct_count = is_used.iter().filter(|&&is_used| is_used).count();
    }
}

impl Times {
    pub(super) fn from_cells(
        cells: EncodedCells,
        options: &ReadOptions,
    ) -> Result<Self, CellError> {
        if let Some(integers) = cells.entries.iter().map(parse_integer).collect::<Option<Vec<_>>>()
        {
            return Ok(Self::rank_keys(cells.codes, integers.into_iter(), TimeKind::Integers));
        }
        if cells.entries.iter().next().is_some_and(is_number) {
            return Self::rank_decimals(cells, options);
        }
        let keys = parse_timestamps(&cells)?.into_iter().map(Timestamp::to_sort_key);
        Ok(Self::rank_keys(cells.codes, keys, TimeKind::Dates))
    }

    /// Replaces each code with the dense rank of its key.
    fn rank_keys<K: Ord>(
        mut codes: Vec<u32>,
        keys: impl Iterator<Item = K>,
        kind: TimeKind,
    ) -> Self {
        let mut sorted: Vec<(K, u32)> = keys.zip(0..).collect();
        sorted.sort_unstable();
        let mut ranks = vec![0; sorted.len()];
        let mut distinct_count = 0;
        for ties in sorted.chunk_by(|lhs, rhs| lhs.0 == rhs.0) {
            ties.iter().for_each(|&(_, code)| ranks[code as usize] = distinct_count as u32);
            distinct_count += 1;
        }
        remap_codes(&mut codes, &ranks);
        Self { codes, distinct_count, kind }
    }

    fn rank_decimals(cells: EncodedCells, options: &ReadOptions) -> Result<Self, CellError> {
        cells.try_map_entries(|entry| {
            let text = Entry::decode(entry).to_text();
            ExactDecimal::parse(&validate_utf8(&text)?.trim().replace(',', "."))
                .map(drop)
                .ok_or_else(|| {
                    let description =
                        format!("{} is not a plain number, but the first time is", quote(&text));
                    Error::new(ErrorKind::InvalidValue, description)
                })
        })?;
        let levels = Labels::from_levels(cells, options)?;
        if let Some(code) = levels.names.iter().position(|name| ExactDecimal::parse(name).is_none())
        {
            let cell_index =
                levels.codes.iter().position(|&other| other as usize == code).unwrap_or(0);
            return Err(CellError {
                cell_index,
                error: ambiguous_number_error(levels.names[code].as_bytes()),
            });
        }
        let kind = if levels.is_fractional() { TimeKind::Numbers } else { TimeKind::Integers };
        Ok(Self { codes: levels.codes, distinct_count: levels.names.len(), kind })
    }
}

fn parse_integer(entry: &[u8]) -> Option<i64> {
    str::from_utf8(entry).ok()?.parse().ok()
}

/// Returns whether `entry` is a date or an integer, as each entry of an optional time column must be.
pub(super) fn is_date_or_integer(entry: &[u8]) -> bool {
    matches!(Entry::decode(entry), Entry::Timestamp(_))
        || str::from_utf8(entry).is_ok_and(|text| {
            ExactDecimal::parse(text)
                .map_or_else(|| Timestamp::is_date(text), |number| number.is_integer())
        })
}

/// Returns the timestamp of each entry. All ambiguous dates must have the same field order.
pub(super) fn parse_timestamps(cells: &EncodedCells) -> Result<Vec<Timestamp>, CellError> {
    let create_error = |code: usize, kind, problem: &str, hint: &str| {
        let text = Entry::decode(cells.entries.get(code as u32)).to_text();
        let error = Error::new(kind, format!("{} {problem}", quote(&text))).with_hint(hint);
        cells.locate_error(code, validate_utf8(&text).err().unwrap_or(error))
    };
    let find_unparsed =
        |timestamps: &[Option<Timestamp>]| timestamps.iter().position(Option::is_none);
    let mut timestamps = vec![None; cells.entries.len()];
    parse_remaining(cells, &mut timestamps, Timestamp::parse);
    if find_unparsed(&timestamps).is_some() {
        let candidates = DateFieldOrder::ALL.map(|order| {
            let mut candidate = timestamps.clone();
            parse_remaining(cells, &mut candidate, |text| Timestamp::parse_with_order(text, order));
            candidate
        });
        let mut complete = candidates.iter().filter(|candidate| find_unparsed(candidate).is_none());
        let Some(first) = complete.next() else {
            let code = candidates
                .iter()
                .filter_map(|candidate| find_unparsed(candidate))
                .max()
                .unwrap_or(0);
            let problem = "is not a date in the format of the other cells";
            return Err(create_error(code, ErrorKind::InvalidValue, problem, FORMAT_HINT));
        };
        if let Some(code) =
            complete.find_map(|other| other.iter().zip(first).position(|(lhs, rhs)| lhs != rhs))
        {
            let problem = "is ambiguous: no date in the column shows whether the day or the month comes first";
            return Err(create_error(code, ErrorKind::AmbiguousValue, problem, FORMAT_HINT));
        }
        timestamps.clone_from(first);
    }
    let timestamps =
        Vec::from_iter(timestamps.into_iter().map(|time| time.expect("every entry is parsed")));
    match timestamps.iter().position(|time| time.has_offset() != timestamps[0].has_offset()) {
        Some(code) => {
            let problem = "cannot be ordered: only some times have an offset from UTC";
            Err(create_error(
                code,
                ErrorKind::AmbiguousValue,
                problem,
                "give all times an offset, or none",
            ))
        }
        None => Ok(timestamps),
    }
}

/// Fills in the `timestamps` that are still `None`, in parallel. A block stops at its first failure,
/// since failures are slow and only the first is reported; a later call resumes there.
fn parse_remaining(
    cells: &EncodedCells,
    timestamps: &mut [Option<Timestamp>],
    parse: impl Fn(&str) -> Option<Timestamp> + Sync,
) {
    const ENTRIES_PER_BLOCK: usize = 1 << 12;
    let blocks = timestamps.chunks_mut(ENTRIES_PER_BLOCK).zip((0..).step_by(ENTRIES_PER_BLOCK));
    parallel::map(blocks.collect(), |(block, first_code)| {
        for (timestamp, code) in
            block.iter_mut().zip(first_code..).filter(|(time, _)| time.is_none())
        {
            *timestamp = match Entry::decode(cells.entries.get(code)) {
                Entry::Timestamp(time) => Some(time),
                Entry::Text(text) => str::from_utf8(text)
                    .ok()
                    .and_then(|text| parse(text).or_else(|| Timestamp::parse(text))),
                Entry::Null(_) | Entry::Number(_) | Entry::List(_) => None,
            };
            if timestamp.is_none() {
                break;
            }
        }
    });
}
