//! The crate's error type.

use outsample_base::InputError;

use crate::{InputKind, Metric, Undefined};

/// The result type of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The reason that a function returned no value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message describes it and its fields")]
pub enum Error {
    /// An argument has the wrong length, or a value that is out of range.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The input is valid, but the quantity is undefined on it.
    #[error("undefined: {0}")]
    Undefined(#[from] Undefined),

    #[error(
        "the positive class must be specified unless the labels are 0 and 1, -1 and 1, or false and true"
    )]
    PositiveClassRequired,
    #[error("`{operation}` does not support {metric}, a metric of {}", .metric.inputs()[0])]
    UnsupportedMetric { operation: &'static str, metric: Metric },
    #[error("`{operation}` requires {required}, but this evaluation holds {found}")]
    MissingInput { operation: &'static str, required: InputKind, found: InputKind },
    #[error("{metric} is not among the metrics that this summary was created for")]
    UntrackedMetric { metric: Metric },
    #[error("cannot merge {property}: `self` has {lhs} but `other` has {rhs}")]
    IncompatibleMerge { property: &'static str, lhs: Box<str>, rhs: Box<str> },
    #[error(
        "a paired comparison requires the same rows, but the two models differ in their {property}"
    )]
    UnpairedModels { property: &'static str },
    #[error("`{argument}` has {model_count} models, but the test requires at least 2")]
    TooFewModels { argument: &'static str, model_count: usize },

    #[error("`{argument}` contains the label {label} twice")]
    DuplicateLabel { argument: &'static str, label: String },
    #[error("the true label {label} is not in `classes`")]
    UnknownTrueLabel { label: String },
    #[error("the positive class {label} is not one of the labels")]
    UnknownPositiveClass { label: String },
    #[error("class {code} has no column in the matrix of scores, which has {column_count}")]
    MissingScoreColumn { code: u32, column_count: usize },
    #[error("`classes` has {class_count} labels, but the matrix has {column_count} columns")]
    ClassCountMismatch { class_count: usize, column_count: usize },
    #[error("the class code {code} is too large: codes must be below {limit}")]
    ClassCodeTooLarge { code: u32, limit: u32 },
    #[error("calibration requires probabilities from 0 to 1, but a score is {score}")]
    ScoreNotProbability { score: f64 },
    #[error("`{argument}` is neither ascending nor descending")]
    NotMonotonic { argument: &'static str },
    #[error("`{argument}` has shape {found:?} but {expected:?} was expected")]
    ShapeMismatch { argument: &'static str, found: (usize, usize), expected: (usize, usize) },
    #[error("`features` has no columns")]
    NoFeatures,
    #[error(
        "the sum of `weights` times `counts` is too large for a 64-bit float: scale the weights down"
    )]
    WeightOverflow,

    #[error(
        "a batch cannot have groups or times, because their codes differ between batches: pass groups to `InfluencePass::summarize_groups`"
    )]
    GroupedBatch,
    #[error(
        "{metric} depends on the order of the labels, which their type does not expose: pass it to `Accumulator::with_labels`"
    )]
    LabelOrderRequired { metric: Metric },
    #[error("the second pass must cover the rows of the first, but {reason}")]
    PassMismatch { reason: &'static str },
}

impl Error {
    #[cold]
    pub(crate) fn unsupported_metric(operation: &'static str, metric: Metric) -> Self {
        Self::UnsupportedMetric { operation, metric }
    }

    /// Creates [`Error::IncompatibleMerge`] from the two sides' values of `property`.
    #[cold]
    pub(crate) fn incompatible_merge<T: ToString>(
        property: &'static str,
        sides: [impl IntoIterator<Item = T>; 2],
    ) -> Self {
        let [lhs, rhs] = sides.map(|values| {
            let names = Vec::from_iter(values.into_iter().map(|value| value.to_string()));
            format!("[{}]", names.join(", ")).into()
        });
        Self::IncompatibleMerge { property, lhs, rhs }
    }
}

/// Moves [`Error::Undefined`] into the inner `Result`. Other errors stay in the outer one.
///
/// # Errors
///
/// Any error of `result` except [`Error::Undefined`].
///
/// ```
/// use evalcore::{Undefined, regression::r2, transpose_undefined};
///
/// assert_eq!(transpose_undefined(r2([1.0, 1.0], [1.0, 2.0]))?, Err(Undefined::ConstantTruth));
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn transpose_undefined<T>(result: Result<T>) -> Result<Result<T, Undefined>> {
    match result {
        Err(Error::Undefined(cause)) => Ok(Err(cause)),
        other => other.map(Ok),
    }
}
