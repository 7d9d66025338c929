//! The roles of the columns in a table of scores.

use evalcore::Direction;

use super::names::{Role, infer_role, normalize_name};

const DURATION_WORDS: &[&str] =
    &["time", "seconds", "secs", "sec", "ms", "minutes", "duration", "runtime", "latency"];
const SIZE_WORDS: &[&str] =
    &["size", "rows", "count", "samples", "instances", "features", "classes", "params"];
const PARAMETER_NAMES: &[&str] = &[
    "epoch",
    "epochs",
    "step",
    "steps",
    "iteration",
    "trial",
    "run",
    "year",
    "rank",
    "lr",
    "learning_rate",
    "alpha",
    "depth",
    "max_depth",
];
const MODEL_WORDS: &[&str] =
    &["model", "classifier", "regressor", "algorithm", "method", "estimator", "learner"];

/// What a column of a score table holds, judging by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScoreColumnRole {
    /// The name of each row's data set.
    Dataset,
    /// Another key of the row: its fold, repeat, seed or id.
    Key,
    /// An identifier under another spelling than the keys'.
    Identifier,
    /// The name of each row's model, as in a table in long format.
    ModelName,
    Duration,
    Size,
    Parameter,
    /// Anything else: a model's scores, if the values are numbers.
    Unknown,
}

impl ScoreColumnRole {
    pub(crate) fn infer(column: &str) -> Self {
        let lowercase = column.to_lowercase();
        let name = normalize_name(column);
        let words: Vec<_> = name.split('_').collect();
        let last_word = words[words.len() - 1];
        match words[..] {
            ["dataset"] | ["dataset", "name"] | ["data", "set"] => Self::Dataset,
            ["fold" | "split" | "repeat" | "seed" | "id" | "index"] => Self::Key,
            _ if lowercase.ends_with("_id") => Self::Key,
            _ if infer_role(column) == Some(Role::Identifier) => Self::Identifier,
            [word] | [word, "name"] if MODEL_WORDS.contains(&word) => Self::ModelName,
            ["time", "s" | "taken"] | [.., "time", "s"] => Self::Duration,
            _ if DURATION_WORDS.contains(&last_word) => Self::Duration,
            ["n" | "num", ..] => Self::Size,
            _ if SIZE_WORDS.contains(&last_word) => Self::Size,
            ["param" | "params", ..] => Self::Parameter,
            _ if PARAMETER_NAMES.contains(&name.as_str()) => Self::Parameter,
            _ => Self::Unknown,
        }
    }

    pub(crate) fn is_key(self) -> bool {
        matches!(self, Self::Dataset | Self::Key)
    }
}

/// Returns the direction that the name of a column of scores implies: that of a known metric, or
/// lower for a duration.
pub(crate) fn infer_direction(column: &str) -> Option<Direction> {
    let is_duration = ScoreColumnRole::infer(column) == ScoreColumnRole::Duration;
    if is_duration { Some(Direction::Lower) } else { Direction::from_column_name(column) }
}
