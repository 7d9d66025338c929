//! Converts results to documents, from which text, Markdown, CSV and HTML are rendered.

mod catalog;
mod cells;
mod compare;
mod context;
mod describe;
mod diagnose;
mod heading;
mod model_comparison;
mod score;
mod split;
mod split_tables;
mod tune;
mod tuning_figures;
mod validate;
mod verdict;

pub use context::{CommandResult, OptionFormatter, RenderContext};
