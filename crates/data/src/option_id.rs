//! The options that this crate's messages and hints refer to.

use outsample_base::OptionId;

/// Drops the rows that have a missing cell.
pub const DROP_MISSING: OptionId = OptionId("drop_missing");
/// Treats the first row as data.
pub const NO_HEADER: OptionId = OptionId("no_header");
/// Sets the character between cells.
pub const DELIMITER: OptionId = OptionId("delimiter");
/// Sets the decimal separator.
pub const DECIMAL: OptionId = OptionId("decimal");
/// Sets the text encoding.
pub const ENCODING: OptionId = OptionId("encoding");
/// Selects a worksheet.
pub const SHEET: OptionId = OptionId("sheet");
/// Sets whether letter case distinguishes labels.
pub const LABEL_CASE: OptionId = OptionId("label_case");
/// Renames labels.
pub const MAP: OptionId = OptionId("map");
/// Filters rows by conditions.
pub const WHERE: OptionId = OptionId("where");
/// Sets the text between the tags of a cell.
pub const TAG_SEPARATOR: OptionId = OptionId("tag_separator");
/// Names the join key.
pub const ID: OptionId = OptionId("id");

/// All of the above.
pub const ALL: &[OptionId] = &[
    DROP_MISSING,
    NO_HEADER,
    DELIMITER,
    DECIMAL,
    ENCODING,
    SHEET,
    LABEL_CASE,
    MAP,
    WHERE,
    TAG_SEPARATOR,
    ID,
];
