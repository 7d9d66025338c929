use std::ops::RangeInclusive;

use evalcore::ranking::ThresholdRule;
use evalcore::{InputKind, Metric, Undefined};
use models::TaskKind;
use outsample_base::InputError;

/// The result type of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The error type of this crate. The errors of the lower crates convert into it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is invalid.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The splitter cannot split the rows.
    #[error(transparent)]
    Splits(#[from] splits::Error),
    /// A metric cannot be computed.
    #[error(transparent)]
    Metric(#[from] evalcore::Error),
    /// A learner or its model failed.
    #[error(transparent)]
    Model(#[from] models::Error),
    /// A split failed. If several did, this is the one with the lowest index.
    #[error("split {} of {split_count}: {cause}", index + 1)]
    OnSplit {
        /// The index of the split, from 0. The message counts from 1.
        index: usize,
        /// The number of splits.
        split_count: usize,
        /// The underlying error.
        cause: Box<Error>,
    },
    /// A candidate of a search failed.
    #[error("candidate {}: {cause}", index + 1)]
    OnCandidate {
        /// The index of the candidate, from 0. The message counts from 1.
        index: usize,
        /// The underlying error.
        cause: Box<Error>,
    },
    /// The positive label is not a class of the target.
    #[error("the positive label \"{label}\" is not one of the target's labels")]
    UnknownPositiveLabel {
        /// The label.
        label: String,
    },
    /// A metric does not apply to the learner's task.
    #[error("{metric} is not a metric for {task}")]
    MetricTaskMismatch {
        /// The metric.
        metric: Metric,
        /// The learner's task.
        task: TaskKind,
    },
    /// A metric requires an output that the model does not provide.
    #[error("{metric} requires {required}, which this model does not provide")]
    MissingModelOutput {
        /// The metric.
        metric: Metric,
        /// The output that the metric requires.
        required: InputKind,
    },
    /// Every test row of every split has weight 0.
    #[error("no split has a test row with a weight above 0")]
    NoWeightedTestRows,
    /// Two results cannot be paired.
    #[error("cannot compare two results that differ in their {property}")]
    ValidationMismatch {
        /// The property that differs, such as "metrics".
        property: &'static str,
    },
    /// A summary was not computed from the folds that it is compared on.
    #[error("the summary has {found} split values, but there are {expected} folds")]
    FoldCountMismatch {
        /// The number of split values in the summary.
        found: usize,
        /// The number of folds.
        expected: usize,
    },
    /// The frequency counts represent more rows than can be resampled individually.
    #[error("`counts` sum to {total}, but at most {max} rows can be resampled")]
    TooManyCountedRows {
        /// The sum of the counts.
        total: f64,
        /// The limit.
        max: f64,
    },
    /// The bootstrap was applied to label sets or clusters with frequency counts.
    #[error("the bootstrap of multilabel and clustering metrics does not support `counts`")]
    UnsupportedCounts,
    /// The paired permutation test cannot swap the two models' predictions.
    #[error(
        "the paired permutation test requires values, single labels or scores, of the same kind \
         and with the same label encoding in `a` and `b`"
    )]
    IncompatiblePredictions,
    /// A fixed threshold for logits is outside 0 to 1.
    #[error("the threshold is {threshold}: for logits it must be a probability, from 0 to 1")]
    ThresholdNotProbability {
        /// The threshold.
        threshold: f64,
    },
    /// A threshold cannot be cross-fitted, as when a class has a single row or group.
    #[error("the threshold rule {rule} cannot be cross-fitted: {cause}")]
    CrossFitting {
        /// The rule that selects the threshold.
        rule: ThresholdRule,
        /// The underlying error.
        cause: Box<Error>,
    },
}

impl From<Undefined> for Error {
    fn from(cause: Undefined) -> Self {
        Self::Metric(cause.into())
    }
}

impl Error {
    /// Returns the error inside any [`OnSplit`](Self::OnSplit) and
    /// [`OnCandidate`](Self::OnCandidate) wrappers.
    pub fn root_cause(&self) -> &Self {
        match self {
            Self::OnSplit { cause, .. } | Self::OnCandidate { cause, .. } => cause.root_cause(),
            _ => self,
        }
    }

    pub(crate) fn with_split_context(self, index: usize, split_count: usize) -> Self {
        Self::OnSplit { index, split_count, cause: Box::new(self) }
    }
}

/// Checks that the parameter named `argument`, whose value is `count`, is in `range`.
pub(crate) fn check_count(
    argument: &'static str,
    count: usize,
    range: RangeInclusive<usize>,
) -> Result<()> {
    range.contains(&count).ok_or_else(|| {
        let expected = format!("from {} to {}", range.start(), range.end());
        InputError::setting(argument, count, expected).into()
    })
}
