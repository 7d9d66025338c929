//! The options of `score`.

use std::fmt;

use clap::{Arg, ArgAction, ArgMatches, Command};
use evalcore::ranking::ThresholdRule;
use outsample_base::{OptionId, message};
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{
    BOOTSTRAP, CONFIDENCE, FEATURES, FOLD, LABEL_NAMES, LABELS, LOGITS, NO_INTERVALS, POSITIVE,
    PRED, PROBA, SCORE, TAG_SEPARATOR, THRESHOLD,
};
use crate::options::{MetricOptions, ReadingOptions};

pub(super) const DEFAULT_TRUTH_COLUMN: &str = "y_true";
pub(super) const DEFAULT_PREDICTION_COLUMN: &str = "y_pred";
pub(super) const DEFAULT_SCORE_COLUMN: &str = "y_score";

/// The kind of prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names suffice, and clap would list descriptions in the help")]
pub enum Task {
    #[default]
    Regression,
    Classification,
    Multilabel,
    Clustering,
}

impl fmt::Display for Task {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The options of `score`.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct ScoreOptions {
    /// The kind of prediction
    #[arg(index = 1)]
    pub task: Task,
    /// The column of true labels or values. Default: y_true
    #[arg(long, value_name = "COLUMN")]
    pub truth: Option<String>,
    /// The models' columns.
    #[command(flatten)]
    pub outputs: ModelOutputs,
    /// The scores or probabilities are logits
    #[arg(long)]
    pub logits: bool,
    /// The rule that converts scores to labels: a number, youden, f1, recall:0.9 or
    /// cost:fp=5,fn=100. Default: 0.5
    #[arg(long, value_name = "RULE", allow_negative_numbers = true)]
    pub threshold: Option<ThresholdRule>,
    /// A column of groups whose rows are dependent, such as customers; repeatable
    #[arg(long, value_name = "COLUMN")]
    pub group: Vec<String>,
    /// The column of numbers or dates that orders the rows in time; errors may be autocorrelated
    #[arg(long, value_name = "COLUMN")]
    pub time: Option<String>,
    /// Do not detect repeated identifiers or a time column
    #[arg(long)]
    pub independent: bool,
    /// Also score the rows of each value of this column
    #[arg(long, value_name = "COLUMN")]
    pub by: Option<String>,
    /// The column with the fold numbers of out-of-fold predictions
    #[arg(long, value_name = "COLUMN")]
    pub fold: Option<String>,
    /// Compute the intervals from N resamples (BCa), also for metrics that have none by default
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=1_000_000))]
    pub bootstrap: Option<u32>,
    /// The random seed of the resamples
    #[arg(long, value_name = "N", default_value_t, requires = "bootstrap")]
    pub seed: u64,
    /// The classes that the report and the averages cover, in order
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    pub labels: Vec<String>,
    /// The display names of the classes
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    pub label_names: Vec<String>,
    /// The column that joins each model's file to `truth_file`
    #[arg(long, value_name = "COLUMN")]
    pub id: Option<String>,
    /// Multilabel: the separator between the labels of a cell. Default: a comma
    #[arg(long, value_name = "C", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub tag_separator: Option<String>,
    /// Clustering: the feature columns that the clusters are evaluated on
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub features: Vec<String>,
    /// What to measure.
    #[command(flatten)]
    pub metrics: MetricOptions,
    /// How to parse the inputs.
    #[command(flatten)]
    pub reading: ReadingOptions,
}

impl ScoreOptions {
    /// Rejects options that conflict, or that the task would ignore.
    pub(super) fn check_consistency(&self) -> Result<()> {
        use Task::{Classification, Clustering, Multilabel};
        if self.bootstrap.is_some() && (self.fold.is_some() || self.metrics.no_intervals) {
            let message =
                message![BOOTSTRAP, " cannot be combined with ", FOLD, " or ", NO_INTERVALS];
            return Err(Error::new(ErrorKind::ConflictingOptions, message));
        }
        let has_output = |option| self.outputs.0.iter().any(|output| output.option() == option);
        let task_options: [(_, _, &[Task]); 10] = [
            (SCORE, has_output(SCORE), &[Classification]),
            (PROBA, has_output(PROBA), &[Classification]),
            (CONFIDENCE, has_output(CONFIDENCE), &[Classification]),
            (LOGITS, self.logits, &[Classification]),
            (THRESHOLD, self.threshold.is_some(), &[Classification]),
            (POSITIVE, self.metrics.positive.is_some(), &[Classification]),
            (LABELS, !self.labels.is_empty(), &[Classification, Multilabel]),
            (LABEL_NAMES, !self.label_names.is_empty(), &[Classification, Multilabel]),
            (TAG_SEPARATOR, self.tag_separator.is_some(), &[Multilabel]),
            (FEATURES, !self.features.is_empty(), &[Clustering]),
        ];
        for (option, is_given, tasks) in task_options {
            if is_given && !tasks.contains(&self.task) {
                let message = message![option, format!(" does not apply to {}", self.task)];
                return Err(Error::new(ErrorKind::ConflictingOptions, message)
                    .with_hint(format!("remove it, or use the task {}", tasks[0])));
            }
        }
        Ok(())
    }

    /// Returns whether the threshold is chosen from the data.
    pub(super) fn fits_threshold(&self) -> bool {
        self.threshold.is_some_and(|rule| !matches!(rule, ThresholdRule::Fixed(_)))
    }

    pub(super) fn truth_column(&self) -> &str {
        self.truth.as_deref().unwrap_or(DEFAULT_TRUTH_COLUMN)
    }

    /// Returns every column that an option assigns a role.
    pub(super) fn list_named_columns(&self) -> Vec<&str> {
        let single_columns = [&self.by, &self.fold, &self.id, &self.time].into_iter().flatten();
        let columns = single_columns.chain(&self.group).chain(&self.features).map(String::as_str);
        columns
            .chain(self.outputs.0.iter().map(ModelOutput::column))
            .chain(self.metrics.named_columns())
            .chain([self.truth_column()])
            .collect()
    }
}

/// The column or columns that hold one output of a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModelOutput {
    /// A column of predicted labels or values.
    Predicted(String),
    /// A column of the positive class's score or probability.
    Score(String),
    /// A probability for each class: a prefix of columns, a range such as `0..9`, a comma-separated
    /// list of columns, or one column of lists.
    Probabilities(String),
    /// A column with the probability of the predicted label.
    Confidence(String),
}

impl ModelOutput {
    pub(super) fn column(&self) -> &str {
        let (Self::Predicted(name)
        | Self::Score(name)
        | Self::Probabilities(name)
        | Self::Confidence(name)) = self;
        name
    }

    fn option(&self) -> OptionId {
        match self {
            Self::Predicted(_) => PRED,
            Self::Score(_) => SCORE,
            Self::Probabilities(_) => PROBA,
            Self::Confidence(_) => CONFIDENCE,
        }
    }
}

/// The options `pred`, `score`, `proba` and `confidence`, in the order in which they were given.
///
/// Each is a model, except that one column of labels and one other output form a single model.
/// Without any, the columns `y_pred` and `y_score` are used.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ModelOutputs(pub Vec<ModelOutput>);

type OutputConstructor = fn(String) -> ModelOutput;

/// For each kind of output: its constructor, the name of its value, and its help text.
const OUTPUT_OPTIONS: [(OutputConstructor, &str, &str); 4] = [
    (ModelOutput::Predicted, "COLUMN", "A model's labels or values; repeatable. Default: y_pred"),
    (
        ModelOutput::Score,
        "COLUMN",
        "A model's score or probability of the positive class; repeatable. Default: y_score",
    ),
    (
        ModelOutput::Probabilities,
        "COLUMNS",
        "A model's probability of each class: a prefix, a range 0..9, a list A,B,C, or a column of \
         lists; repeatable",
    ),
    (ModelOutput::Confidence, "COLUMN", "The probability of the label in `pred`"),
];

impl clap::Args for ModelOutputs {
    fn augment_args(command: Command) -> Command {
        command.args(OUTPUT_OPTIONS.map(|(create_output, value_name, help)| {
            let OptionId(name) = create_output(String::new()).option();
            Arg::new(name).long(name).value_name(value_name).help(help).action(ArgAction::Append)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for ModelOutputs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut outputs = Vec::new();
        for (create_output, ..) in OUTPUT_OPTIONS {
            let OptionId(name) = create_output(String::new()).option();
            let columns = matches.get_many::<String>(name).into_iter().flatten().cloned();
            outputs.extend(
                matches.indices_of(name).into_iter().flatten().zip(columns.map(create_output)),
            );
        }
        outputs.sort_by_key(|&(argument_index, _)| argument_index);
        Ok(Self(outputs.into_iter().map(|(_, output)| output).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
