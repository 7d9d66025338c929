//! Parsing and formatting of dates and times.

use std::fmt::{self, Display};

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

/// The first field of a date such as `03/04/26`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DateFieldOrder {
    Day,
    Month,
    Year,
}

impl DateFieldOrder {
    pub(crate) const ALL: [Self; 3] = [Self::Day, Self::Month, Self::Year];

    fn formats(self) -> &'static [&'static str] {
        match self {
            Self::Day => &["%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y", "%d-%m-%y", "%d.%m.%y"],
            Self::Month => &["%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y", "%m-%d-%y"],
            Self::Year => &["%y/%m/%d", "%y-%m-%d"],
        }
    }
}

/// Unambiguous date formats. One without a day denotes the first of the month.
const DATE_FORMATS: [&str; 22] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%Y",
    "%Y年%m月%d日",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%a, %d %b %Y",
    "%A, %B %d, %Y",
    "%Y-%m",
    "%Y/%m",
    "%m/%Y",
    "%Y年%m月",
    "%b %Y",
    "%B %Y",
    "%b-%Y",
];
/// The two 12-hour formats come first.
const TIME_FORMATS: [&str; 5] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M", "%H%M%S"];

const NANOSECONDS_PER_SECOND: i128 = 1_000_000_000;
const SECONDS_PER_DAY: i64 = 86_400;
const UNIX_EPOCH: DateTime = jiff::civil::datetime(1970, 1, 1, 0, 0, 0, 0);

/// A date or a point in time. It displays in ISO 8601 format with all significant digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timestamp {
    /// Seconds since 1970, in UTC if the offset is known.
    seconds: i64,
    subsecond_nanoseconds: u32,
    kind: TimestampKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TimestampKind {
    Date,
    Local,
    /// The offset from UTC in seconds.
    Offset(i32),
}

impl Timestamp {
    /// The length of the encoding of [`Self::to_bytes`].
    pub(crate) const BYTE_COUNT: usize = 13;

    /// Creates the date that is `days` after 1970-01-01.
    pub fn from_days(days: i32) -> Self {
        let seconds = i64::from(days) * SECONDS_PER_DAY;
        Self { seconds, subsecond_nanoseconds: 0, kind: TimestampKind::Date }
    }

    /// Creates the time that is `nanoseconds` after 1970. With `offset_seconds`, that is a time in
    /// UTC, which displays with this offset; without, it is a local time.
    pub fn from_nanoseconds(nanoseconds: i128, offset_seconds: Option<i32>) -> Self {
        Self {
            seconds: nanoseconds.div_euclid(NANOSECONDS_PER_SECOND) as i64,
            subsecond_nanoseconds: nanoseconds.rem_euclid(NANOSECONDS_PER_SECOND) as u32,
            kind: offset_seconds.map_or(TimestampKind::Local, TimestampKind::Offset),
        }
    }

    /// Creates a timestamp from calendar fields. Without a `time`, it is a date.
    pub(crate) fn from_civil(date: Date, time: Option<Time>, offset: Option<Offset>) -> Self {
        let local = date.to_datetime(time.unwrap_or_default()).duration_since(UNIX_EPOCH);
        let offset_seconds = offset.map(Offset::seconds);
        let shift = i128::from(offset_seconds.unwrap_or(0)) * NANOSECONDS_PER_SECOND;
        let timestamp = Self::from_nanoseconds(local.as_nanos() - shift, offset_seconds);
        if time.is_some() { timestamp } else { Self { kind: TimestampKind::Date, ..timestamp } }
    }

    /// Parses an unambiguous date, with an optional time of day and offset.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        match Pieces::parse(text) {
            Ok(iso) => Some(Self::from_civil(iso.date(), iso.time(), iso.to_numeric_offset())),
            Err(_) => Self::parse_with_formats(&DATE_FORMATS, text),
        }
    }

    /// Parses a date whose meaning depends on the `order` of its fields.
    pub(crate) fn parse_with_order(text: &str, order: DateFieldOrder) -> Option<Self> {
        Self::parse_with_formats(order.formats(), text)
    }

    /// Returns whether `text` is a date in any supported format and field order.
    pub(crate) fn is_date(text: &str) -> bool {
        text.contains(|character: char| character.is_ascii_digit())
            && (Self::parse(text).is_some()
                || DateFieldOrder::ALL
                    .iter()
                    .any(|&order| Self::parse_with_order(text, order).is_some()))
    }

    fn parse_with_formats(formats: &[&str], text: &str) -> Option<Self> {
        // A failed parse is slow, and most formats lack the first separator of `text`.
        let separator = text.trim().chars().find(|character| !character.is_ascii_alphanumeric());
        let mut candidates = formats
            .iter()
            .filter(|format| separator.is_none_or(|separator| format.contains(separator)));
        candidates.find_map(|format| {
            let (fields, rest) = parse_prefix(format, text.trim())?;
            let year = fields.year().filter(|&year| year >= 1000)?;
            let date = Date::new(year, fields.month()?, fields.day().unwrap_or(1)).ok()?;
            if rest.is_empty() {
                return Some(Self::from_civil(date, None, None));
            }
            let (time, offset) = parse_time_of_day(rest)?;
            Some(Self::from_civil(date, Some(time), offset))
        })
    }

    /// Returns a key that sorts timestamps chronologically.
    pub(crate) fn to_sort_key(self) -> (i64, u32) {
        (self.seconds, self.subsecond_nanoseconds)
    }

    /// Returns the number of days since 1970, with the time of day as the fraction.
    pub(crate) fn to_days(self) -> f64 {
        (self.seconds as f64 + f64::from(self.subsecond_nanoseconds) / 1e9) / SECONDS_PER_DAY as f64
    }

    pub(crate) fn has_offset(self) -> bool {
        matches!(self.kind, TimestampKind::Offset(_))
    }

    /// Encodes the timestamp for a dictionary. Any offset is normalized to UTC.
    pub(crate) fn to_bytes(self) -> [u8; Self::BYTE_COUNT] {
        let mut bytes = [0; Self::BYTE_COUNT];
        bytes[..8].copy_from_slice(&self.seconds.to_le_bytes());
        bytes[8..12].copy_from_slice(&self.subsecond_nanoseconds.to_le_bytes());
        bytes[12] = match self.kind {
            TimestampKind::Date => 0,
            TimestampKind::Local => 1,
            TimestampKind::Offset(_) => 2,
        };
        bytes
    }

    /// Decodes the result of [`Self::to_bytes`].
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (seconds, rest) = bytes.split_first_chunk()?;
        let (nanoseconds, rest) = rest.split_first_chunk()?;
        let kind = match rest {
            [0] => TimestampKind::Date,
            [1] => TimestampKind::Local,
            [2] => TimestampKind::Offset(0),
            _ => return None,
        };
        let subsecond_nanoseconds = u32::from_le_bytes(*nanoseconds);
        Some(Self { seconds: i64::from_le_bytes(*seconds), subsecond_nanoseconds, kind })
    }

    /// Returns the local calendar fields, if the year is from -9999 to 9999.
    pub(crate) fn to_civil(self) -> Option<DateTime> {
        let offset_seconds = match self.kind {
            TimestampKind::Offset(seconds) => seconds,
            TimestampKind::Date | TimestampKind::Local => 0,
        };
        let seconds = SignedDuration::from_secs(self.seconds.checked_add(offset_seconds.into())?);
        let fraction = SignedDuration::from_nanos(self.subsecond_nanoseconds.into());
        UNIX_EPOCH.checked_add(seconds.checked_add(fraction)?).ok()
    }
}

impl Display for Timestamp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(local) = self.to_civil() else {
            return write!(
                formatter,
                "{}.{:09} s after 1970",
                self.seconds, self.subsecond_nanoseconds
            );
        };
        match self.kind {
            TimestampKind::Date => write!(formatter, "{}", local.date()),
            TimestampKind::Local => write!(formatter, "{local}"),
            TimestampKind::Offset(0) => write!(formatter, "{local}Z"),
            TimestampKind::Offset(seconds) => {
                let sign = if seconds < 0 { '-' } else { '+' };
                let offset = format_duration(i64::from(seconds.unsigned_abs()) * 1_000_000_000);
                write!(formatter, "{local}{sign}{}", offset.strip_suffix(":00").unwrap_or(&offset))
            }
        }
    }
}

/// Formats a duration as `HH:MM:SS`, with more hours and a fraction where needed.
pub(crate) fn format_duration(nanoseconds: i64) -> String {
    let sign = if nanoseconds < 0 { "-" } else { "" };
    let seconds = nanoseconds.unsigned_abs() / 1_000_000_000;
    let fraction = format!(".{:09}", nanoseconds.unsigned_abs() % 1_000_000_000);
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{sign}{:02}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Parses the time and offset that follow a date.
fn parse_time_of_day(text: &str) -> Option<(Time, Option<Offset>)> {
    let text = text.strip_prefix(['T', 't', ' ', ',', '_'])?.trim_start();
    let first_format = if text.contains(['M', 'm']) { 0 } else { 2 };
    TIME_FORMATS[first_format..].iter().find_map(|format| {
        let (fields, rest) = parse_prefix(format, text)?;
        let offset = match rest.trim_start() {
            "" => None,
            "Z" | "z" | "UTC" | "GMT" => Some(Offset::UTC),
            offset => Some(
                ["%:z", "%z", "%:::z"]
                    .iter()
                    .find_map(|format| BrokenDownTime::parse(format, offset).ok()?.offset())?,
            ),
        };
        Some((fields.to_time().ok()?, offset))
    })
}

fn parse_prefix<'a>(format: &str, text: &'a str) -> Option<(BrokenDownTime, &'a str)> {
    let (fields, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
    Some((fields, text.get(length..)?))
}

#[cfg(test)]
mod tests {
    use super::Timestamp;

    fn parse_seconds(text: &str) -> Option<i64> {
        Timestamp::parse(text).map(|timestamp| timestamp.seconds)
    }

    #[test]
    fn common_formats_give_the_same_timestamp() {
        // As `date -u -d 2026-04-09 +%s` prints it.
        let midnight = 1_775_692_800;
        for text in
            ["2026-04-09", "2026/4/9", "9.4.2026", "9 Apr 2026", "April 9, 2026", "2026年4月9日"]
        {
            assert_eq!(parse_seconds(text), Some(midnight), "{text}");
        }
        for time in
            ["T13:30", " 13:30:00.25", " 1:30 PM", "T13:30:00Z", "T15:30:00+02:00", " 08:30:00-05"]
        {
            assert_eq!(
                parse_seconds(&format!("2026-04-09{time}")),
                Some(midnight + 48_600),
                "{time}"
            );
        }
    }

    #[test]
    fn invalid_and_ambiguous_dates_are_rejected() {
        for text in ["2026-02-30", "03/04/2026", "03/04/26", "2026-04-09 25:00", "2026-04-09x", ""]
        {
            assert_eq!(parse_seconds(text), None, "{text}");
        }
    }
}
