//! `score`: metrics of existing predictions, and the differences between models.

mod class_names;
mod classification;
mod clustering;
mod model_columns;
mod multilabel;
mod options;
mod regression;
mod result;
mod row_metadata;
mod scorer;
mod sources;

use outsample_data::Input;

pub use options::{ModelOutput, ModelOutputs, ScoreOptions, Task};
pub(crate) use regression::DEFAULT_REGRESSION_METRICS;
pub use result::{BootstrapSettings, Dependence, ScoreAttachments, ScoreResult, SliceResult};
use sources::JoinedSources;

use crate::error::Result;
use crate::settings::RunSettings;

/// Scores the predictions in `inputs`.
///
/// Without `truth`, the inputs are stacked into one table that also has the truth. With it, each
/// input is one model's table, joined to `truth` on the column `options.id`.
///
/// # Errors
///
/// If an input cannot be read as the options say, or the options conflict.
pub fn run(
    inputs: Vec<Input>,
    truth: Option<Input>,
    options: &ScoreOptions,
    settings: RunSettings<'_>,
) -> Result<ScoreResult> {
    options.check_consistency()?;
    let sources = JoinedSources::open(inputs, truth, options)?;
    let score_task = match options.task {
        Task::Regression => regression::score_regression,
        Task::Classification => classification::score_classification,
        Task::Multilabel => multilabel::score_multilabel,
        Task::Clustering => clustering::score_clustering,
    };
    score_task(sources, options, settings)
}
