#![doc = include_str!("../README.md")]

mod cell;
mod classification_report;
mod document;
mod extent;
mod figure;
#[cfg(feature = "figures")]
mod markup;
mod matrix_table;
mod number_format;
mod render;
#[cfg(feature = "serde")]
mod serde_float;
mod sparse_matrix;
mod style;
#[cfg(feature = "figures")]
mod svg;
mod table;

pub use cell::{Cell, Tone};
pub use classification_report::ClassificationReport;
pub use document::Document;
pub use figure::curve::Curve;
pub use figure::definition::Figure;
pub use number_format::{format_count, format_number, format_p_value};
pub use outsample_base::escape_unprintable;
pub use style::Style;
pub use table::Table;
