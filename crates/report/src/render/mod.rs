//! The renderers of a document, one for each output format.

mod csv;
mod formatted;
#[cfg(feature = "figures")]
mod html;
#[cfg(feature = "figures")]
mod html_table;
#[cfg(feature = "figures")]
mod html_text;
mod markdown;
mod terminal;
mod text;
mod text_table;
