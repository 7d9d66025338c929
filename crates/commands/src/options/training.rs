//! The options of the commands that fit models.

use super::metrics::MetricOptions;
use super::reading::ReadingOptions;
use super::splitting::SplittingOptions;

/// The options that `validate`, `tune` and `diagnose` share.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct TrainingOptions {
    /// The column to predict. Default: an embedded data set's target
    #[arg(long, value_name = "COLUMN")]
    pub target: Option<String>,
    /// The feature columns. Default: all columns without another role, except identifiers and folds
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub features: Vec<String>,
    /// The columns to exclude from the features
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub exclude: Vec<String>,
    /// How to split the rows.
    #[command(flatten)]
    pub splitting: SplittingOptions,
    /// What to measure.
    #[command(flatten)]
    pub metrics: MetricOptions,
    /// How to parse the input.
    #[command(flatten)]
    pub reading: ReadingOptions,
}
