//! The option groups that several commands share.
//!
//! Each field is one option. Its name is the option's identity, its doc comment is the help text,
//! and the command line derives its flag from it. Help texts refer to other options by field name,
//! in backticks.

mod grid;
mod metrics;
mod named_metric;
mod reading;
mod requirement;
mod splitting;
mod training;

pub use grid::ParameterGrid;
pub(crate) use grid::expand_grid;
pub use metrics::MetricOptions;
pub(crate) use metrics::{check_unique_model_names, parse_level};
pub use named_metric::NamedMetric;
pub use reading::ReadingOptions;
pub use requirement::Requirement;
pub(crate) use requirement::{Bound, Relation};
pub use splitting::SplittingOptions;
pub use training::TrainingOptions;
