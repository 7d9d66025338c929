//! The error type: a kind, a location, a one-line message and a hint.

use std::fmt::{self, Display};
use std::io;

use outsample_base::{Message, escape_unprintable, find_closest_name};

/// The result of reading or writing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Invalid input, or output that cannot be written.
///
/// It displays as one line, such as `a.csv, line 14, column "x": "n/a" is a missing value`.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    kind: ErrorKind,
    location: Location,
    message: Message,
    hint: Option<Message>,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system failed to read or write.
    Io(io::ErrorKind),
    /// The text of an option value cannot be parsed.
    InvalidOption,
    /// A function argument violates the function's contract.
    InvalidArgument,
    /// The file format or the column type is not supported.
    UnsupportedFormat,
    /// A binary or compressed file is truncated or corrupt.
    CorruptFile,
    /// A CSV or JSON record is malformed.
    Syntax,
    /// Text is not valid in the expected encoding.
    Encoding,
    /// The first row holds data, not column names.
    MissingHeader,
    /// The input has no rows, or filtering left none.
    NoRows,
    /// No sheet has the requested name.
    NoSuchSheet,
    /// Several sheets hold a table, and none was selected.
    AmbiguousSheet,
    /// No column has the requested name.
    NoSuchColumn,
    /// Several columns have the same name.
    DuplicateColumn,
    /// A file is given twice.
    DuplicateInput,
    /// Stacked files or record batches have different columns.
    SchemaMismatch,
    /// A final row holds the sums or means of the rows above it.
    TotalsRow,
    /// A cell of a requested column is missing.
    Missing,
    /// Every cell of a requested column is missing.
    EmptyColumn,
    /// A cell is not of the requested type.
    InvalidValue,
    /// A number violates the requested rule.
    OutOfRange {
        /// The number.
        value: f64,
    },
    /// A number or a date has several interpretations.
    AmbiguousValue,
    /// Two labels differ only in case, character width or a final period.
    LabelCase,
    /// An entry of the label map matches no label.
    UnusedMapping,
    /// Tags seem to be joined by a separator other than the default.
    TagSeparator,
    /// A column of tags holds lists of scores or probabilities.
    ScoresAsTags,
    /// A column exceeds the limit on distinct labels.
    TooManyLabels {
        /// Whether the labels are fractional numbers, and so probably scores.
        fractional: bool,
    },
    /// The input exceeds another documented limit.
    LimitExceeded,
    /// An id occurs twice in a joined table.
    DuplicateId,
    /// An id of one joined table is absent from another.
    UnmatchedId,
    /// The output path is one of the inputs.
    OutputIsInput,
    /// The output file exists and is read-only.
    ReadOnlyOutput,
    /// A cell has no exact representation in delimited text.
    UnwritableValue,
}

/// The location of an error. It displays as `a.csv, line 14, column "x"`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location {
    /// The name of the file or other input.
    pub source: Option<String>,
    /// The line or row.
    pub position: Option<Position>,
    /// The name of the column.
    pub column: Option<String>,
}

/// A one-based position in an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// A line of a text file, as an editor counts it.
    Line(usize),
    /// A row of a worksheet, a Parquet file or a data frame.
    Row(usize),
}

impl Location {
    /// Returns whether no part of the location is known.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = self.source.as_ref().map(|source| escape_unprintable(source).into_owned());
        let position = self.position.map(|position| match position {
            Position::Line(line) => format!("line {line}"),
            Position::Row(row) => format!("row {row}"),
        });
        let column = self.column.as_ref().map(|column| format!("column {}", quote(column)));
        let parts: Vec<_> = [source, position, column].into_iter().flatten().collect();
        formatter.write_str(&parts.join(", "))
    }
}

impl Error {
    /// Creates an error with no location and no hint.
    pub fn new(kind: ErrorKind, message: impl Into<Message>) -> Self {
        let location = Location::default();
        Self(Box::new(Details { kind, location, message: message.into(), hint: None }))
    }

    /// Returns the cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Returns the file, position and column, as far as they are known.
    pub fn location(&self) -> &Location {
        &self.0.location
    }

    /// Returns the name of the column that the error concerns.
    pub fn column(&self) -> Option<&str> {
        self.0.location.column.as_deref()
    }

    /// Returns the description of the error, without the location.
    pub fn message(&self) -> &Message {
        &self.0.message
    }

    /// Returns the suggested fix.
    pub fn hint(&self) -> Option<&Message> {
        self.0.hint.as_ref()
    }

    /// Replaces the suggested fix.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<Message>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Replaces the whole location.
    #[must_use]
    pub fn with_location(mut self, location: Location) -> Self {
        self.0.location = location;
        self
    }

    /// Sets the name of the input.
    #[must_use]
    pub fn with_source(mut self, source: impl Display) -> Self {
        self.0.location.source = Some(source.to_string());
        self
    }

    /// Sets the line or row.
    #[must_use]
    pub fn with_position(mut self, position: Position) -> Self {
        self.0.location.position = Some(position);
        self
    }

    /// Sets the name of the column.
    #[must_use]
    pub fn with_column(mut self, column: impl Into<String>) -> Self {
        self.0.location.column = Some(column.into());
        self
    }

    /// Creates the error for an absent column. The hint gives the closest of `names` and lists them.
    pub(crate) fn no_such_column(requested: &str, names: &[impl AsRef<str>]) -> Self {
        let suggestion = find_closest_name(requested, names)
            .map_or_else(String::new, |name| format!("did you mean {}? ", quote(name.as_ref())));
        Self::new(ErrorKind::NoSuchColumn, format!("there is no column {}", quote(requested)))
            .with_hint(format!("{suggestion}the columns are {}", quote_names(names)))
    }

    /// Creates the error for the `text` of an option value that is not the `expected` kind of value.
    #[cfg(feature = "read")]
    pub(crate) fn invalid_option(text: &str, expected: &str) -> Self {
        Self::new(ErrorKind::InvalidOption, format!("{} is not {expected}", quote(text)))
    }

    /// Adds `offset` to the line number, for an error from a block of a text file.
    #[cfg(feature = "read")]
    pub(crate) fn with_line_offset(mut self, offset: usize) -> Self {
        if let Some(Position::Line(line)) = &mut self.0.location.position {
            *line += offset;
        }
        self
    }

    /// Sets the position to the line with the zero-based `line_index`.
    #[cfg(feature = "read")]
    pub(crate) fn with_line_index(self, line_index: usize) -> Self {
        self.with_position(Position::Line(line_index + 1))
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.location().is_empty() {
            write!(formatter, "{}: ", self.location())?;
        }
        Display::fmt(self.message(), formatter)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error.to_string())
    }
}

/// Formats `text` from a file for a message: quoted, truncated to 60 characters, and with control
/// characters and invalid UTF-8 escaped.
///
/// ```
/// assert_eq!(outsample_data::quote("two\nlines"), r#""two\nlines""#);
/// ```
pub fn quote(text: impl AsRef<[u8]>) -> String {
    const MAX_CHARACTERS: usize = 60;
    let mut characters = text.as_ref().utf8_chunks().flat_map(|chunk| {
        let invalid = chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}"));
        chunk.valid().chars().map(String::from).chain(invalid)
    });
    let prefix: String = characters.by_ref().take(MAX_CHARACTERS).collect();
    let ellipsis = if characters.next().is_some() { "..." } else { "" };
    format!("\"{}{ellipsis}\"", escape_unprintable(&prefix))
}

/// Formats the first 12 of `names` as a quoted list, followed by the count of the others.
pub fn quote_names(names: &[impl AsRef<str>]) -> String {
    const MAX_NAMES: usize = 12;
    let quoted: Vec<_> = names.iter().take(MAX_NAMES).map(|name| quote(name.as_ref())).collect();
    match names.len().saturating_sub(MAX_NAMES) {
        0 => quoted.join(", "),
        omitted_count => format!("{} and {omitted_count} more", quoted.join(", ")),
    }
}
