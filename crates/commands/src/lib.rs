#![doc = include_str!("../README.md")]

pub mod catalog;
pub mod compare;
pub mod datasets;
pub mod describe;
pub mod diagnose;
mod error;
mod figures;
mod inputs;
mod key_order;
mod label_order;
mod option_id;
mod options;
mod render;
pub mod results;
mod roles;
pub mod score;
mod settings;
pub mod split;
mod text;
mod training;
pub mod tune;
pub mod validate;

pub use error::{Error, ErrorKind, Result};
pub use option_id::OPTION_IDS;
pub use options::{
    MetricOptions, NamedMetric, ParameterGrid, ReadingOptions, Requirement, SplittingOptions,
    TrainingOptions,
};
pub use outsample_base::{Message, OptionId, message};
pub use render::{CommandResult, OptionFormatter, RenderContext};
pub use settings::{ProgressCallback, RunSettings};
pub use training::OutOfFoldTable;
