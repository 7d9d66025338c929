use std::cmp::Reverse;

use outsample_base::InputError;

use crate::limits::Limit;
use crate::task::TaskKind;

/// An error from a user-defined learner or model.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// A result whose error type defaults to [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error from fitting a model or from predicting.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument or a hyperparameter is invalid.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A matrix has the wrong number of columns.
    #[error("`{argument}` has {found} columns but {expected} were expected")]
    ColumnCount {
        /// The argument's name.
        argument: &'static str,
        /// Its number of columns.
        found: usize,
        /// The expected number of columns.
        expected: usize,
    },
    /// The problem exceeds a size limit.
    #[error("the model exceeds the limit of {limit}: {}", limit.remedy())]
    LimitExceeded {
        /// The limit.
        limit: Limit,
        /// The categorical column with the most levels, if the limit depends on the number of
        /// features and one-hot indicators outnumber the numeric features.
        column: Option<usize>,
    },
    /// Finite input produced a number outside the range of `f64`.
    #[error("{quantity} overflows a 64-bit float: rescale the data")]
    Overflow {
        /// The quantity that overflowed.
        quantity: &'static str,
        /// The column with the largest absolute value, if a feature caused the overflow.
        column: Option<usize>,
    },
    /// A solver stopped before it reached its tolerance.
    #[error(
        "{model} did not converge: the relative optimality gap is {relative_gap:.1e} and the \
         tolerance is {tolerance:.0e}; scale the features (`scale=true`) or lower `c`"
    )]
    NotConverged {
        /// The model's name.
        model: &'static str,
        /// The estimated distance of the objective from its minimum, divided by the objective.
        relative_gap: f64,
        /// The largest acceptable `relative_gap`.
        tolerance: f64,
    },
    /// The `x` of a simple linear regression is constant.
    #[error("`x` is constant, so the slope is undefined")]
    ConstantFeature,
    /// A model spec is for the other task.
    #[error("`{model}` is not a model for {expected}")]
    TaskMismatch {
        /// The model spec.
        model: String,
        /// The requested task.
        expected: TaskKind,
    },
    /// A user-defined learner or model failed.
    #[error(transparent)]
    Custom(BoxError),
}

impl Error {
    /// Wraps the error or the message of a user-defined learner or model.
    pub fn custom(error: impl Into<BoxError>) -> Self {
        Self::Custom(error.into())
    }

    /// Returns the index of the feature column that caused the error, if a single column did.
    ///
    /// For a [`Pipeline`](crate::Pipeline), the index refers to its input, before any expansion.
    pub fn feature_column(&self) -> Option<usize> {
        match self {
            Self::Input(InputError::Value { argument: "features", column, .. })
            | Self::LimitExceeded { column, .. }
            | Self::Overflow { column, .. } => *column,
            _ => None,
        }
    }

    /// Translates the [`feature_column`](Self::feature_column) of an error about transformed features.
    pub(crate) fn map_feature_column(mut self, map: impl FnOnce(usize) -> Option<usize>) -> Self {
        if let Self::Input(InputError::Value { argument: "features", column, .. })
        | Self::LimitExceeded { column, .. }
        | Self::Overflow { column, .. } = &mut self
        {
            *column = column.and_then(map);
        }
        self
    }

    /// Attributes an exceeded limit on the number of features to the widest categorical column.
    ///
    /// `level_counts` has the number of levels of each input column, or `None` for a numeric column.
    pub(crate) fn attribute_to_widest_category(
        mut self,
        level_counts: impl Iterator<Item = Option<usize>> + Clone,
    ) -> Self {
        if let Self::LimitExceeded { limit, column: column @ None } = &mut self
            && limit.depends_on_feature_count()
        {
            let numeric_count = level_counts.clone().filter(Option::is_none).count();
            let indicator_count: usize = level_counts.clone().flatten().sum();
            if indicator_count > numeric_count {
                let widest = level_counts.enumerate().min_by_key(|&(_, count)| Reverse(count));
                *column = widest.map(|(index, _)| index);
            }
        }
        self
    }

    /// Creates an [`Error::Overflow`] that no single feature caused.
    pub(crate) fn overflow(quantity: &'static str) -> Self {
        Self::Overflow { quantity, column: None }
    }

    pub(crate) fn check_column_count(
        argument: &'static str,
        found: usize,
        expected: usize,
    ) -> Result<()> {
        (found == expected).ok_or(Self::ColumnCount { argument, found, expected })
    }

    pub(crate) fn check_limit(limit: Limit, size: usize) -> Result<()> {
        (size <= limit.max_size()).ok_or(Self::LimitExceeded { limit, column: None })
    }

    /// Checks the shape of the matrix that a linear model is fitted to.
    pub(crate) fn check_shape(row_count: usize, feature_count: usize) -> Result<()> {
        Self::check_limit(Limit::Features, feature_count)?;
        Self::check_limit(Limit::MatrixOrder, row_count.min(feature_count))
    }
}
