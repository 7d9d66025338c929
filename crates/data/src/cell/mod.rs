//! The value of one cell and the parsers for its text, independent of the file format.

pub(crate) mod entry;
pub(crate) mod formula;
pub(crate) mod label;
pub(crate) mod list;
pub(crate) mod missing;
pub(crate) mod number;
pub(crate) mod timestamp;
pub(crate) mod utf8;
pub(crate) mod value;
