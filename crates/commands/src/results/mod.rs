//! The plain data that command results consist of. Their serialized form is the JSON output, and
//! field names are JSON keys.

mod comparison;
mod count;
mod details;
mod input_summary;
mod metric;
mod model;
mod model_comparison;
mod note;
mod requirement;
mod split_sizes;
mod training_summary;

pub use comparison::NamedComparison;
pub(crate) use comparison::OPPOSITE_SIGNS;
pub use count::Count;
pub use details::{ClassMetrics, ConfusionMatrix, ContingencyTable, CountMatrix, Threshold};
pub use input_summary::{InputSummary, Schema};
pub use metric::MetricResult;
pub(crate) use metric::keyed_by_name;
pub use model::ModelResult;
pub use model_comparison::ModelComparison;
pub use note::Note;
pub use requirement::RequirementResult;
pub use split_sizes::SplitSizes;
pub use training_summary::TrainingSummary;
