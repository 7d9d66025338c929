//! The options of `compare`.

use evalcore::{Level, ScoreDesign};
use outsample_base::message;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{FOLDS, OVER, TEST_SIZE};
use crate::options::{ReadingOptions, parse_level};

/// What each score of a model was measured on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum ComparisonUnit {
    /// The splits of one data set
    Folds,
    /// Independent data sets
    #[default]
    Datasets,
}

/// The options of `compare`.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct CompareOptions {
    /// What each score of a model was measured on
    #[arg(long)]
    pub over: ComparisonUnit,
    /// The k of the k-fold cross-validation, however often it was repeated
    #[arg(long, value_name = "K")]
    pub folds: Option<usize>,
    /// The fraction of the rows in each hold-out's test set
    #[arg(long, value_name = "F", conflicts_with = "folds")]
    pub test_size: Option<f64>,
    /// The models' columns. Default: all numeric columns except fold, split, repeat, seed, dataset
    /// and id
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub models: Vec<String>,
    /// The column of scores, where each file is a model; or the metric to take from scikit-learn's
    /// cv_results_
    #[arg(long, value_name = "COLUMN", conflicts_with = "models")]
    pub value: Option<String>,
    /// The scores are losses. Default: the direction of the metric that the columns are named after
    #[arg(long)]
    pub lower_is_better: bool,
    /// Higher scores are better, whatever the columns are named
    #[arg(long, conflicts_with = "lower_is_better")]
    pub higher_is_better: bool,
    /// The confidence level of intervals and tests
    #[arg(long, default_value = "0.95", value_parser = parse_level)]
    pub level: Level,
    /// How to parse the inputs.
    #[command(flatten)]
    pub reading: ReadingOptions,
}

impl CompareOptions {
    pub(super) fn resolve_design(&self) -> Result<ScoreDesign> {
        let test_to_train = match (self.over, self.folds, self.test_size) {
            (ComparisonUnit::Datasets, None, None) => return Ok(ScoreDesign::IndependentDatasets),
            (ComparisonUnit::Datasets, ..) => {
                let message =
                    message![FOLDS, " and ", TEST_SIZE, " require ", OVER.with_value("folds")];
                return Err(Error::new(ErrorKind::ConflictingOptions, message));
            }
            (_, None, None) => {
                let message =
                    "the number of rows does not determine how much the training sets overlap";
                return Err(Error::new(ErrorKind::MissingOption, message).with_hint(message![
                    "pass ",
                    FOLDS.with_value("K"),
                    " for k-fold, repeated or not, or ",
                    TEST_SIZE.with_value("F"),
                    " for hold-outs"
                ]));
            }
            (_, Some(fold_count @ 2..), _) => 1.0 / (fold_count - 1) as f64,
            (_, None, Some(fraction)) if fraction > 0.0 && fraction < 1.0 => {
                fraction / (1.0 - fraction)
            }
            _ => {
                let message =
                    message![FOLDS, " must be 2 or more, and ", TEST_SIZE, " above 0 and below 1"];
                return Err(Error::new(ErrorKind::InvalidOption, message));
            }
        };
        Ok(ScoreDesign::ResampledSplits { test_to_train })
    }
}
