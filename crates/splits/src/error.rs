use std::fmt;

use outsample_base::{InputError, Message, OptionId, message};

/// A result whose error type defaults to [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error from splitting rows. Row indices start at 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is invalid.
    #[error(transparent)]
    Input(#[from] InputError),
    /// There is not one unit for training and another for testing.
    #[error("{splitter} needs at least 2 {unit}, but the data has {found}")]
    TooFewUnits {
        /// The kind of split.
        splitter: &'static str,
        /// What the splitter assigns to the training and test sets.
        unit: Unit,
        /// The number of units.
        found: usize,
    },
    /// There are too few units for the requested number of folds.
    #[error(
        "cannot split {unit_count} {unit} into {fold_count} folds: use at most {max_fold_count}"
    )]
    TooManyFolds {
        /// The requested number of folds.
        fold_count: usize,
        /// The largest possible number of folds.
        max_fold_count: usize,
        /// What the splitter assigns to folds.
        unit: Unit,
        /// The number of units.
        unit_count: usize,
    },
    /// The number of rows exceeds the limit.
    #[error("cannot split {row_count} rows: the limit is {max_row_count}")]
    TooManyRows {
        /// The number of rows.
        row_count: usize,
        /// The limit.
        max_row_count: usize,
    },
    /// Every stratum has a single unit, so a stratified bootstrap sample has no out-of-bag rows.
    #[error("a stratified bootstrap needs at least 2 {unit} in some stratum: do not stratify")]
    SingletonStrata {
        /// What the bootstrap draws.
        unit: Unit,
    },
    /// A stratified splitter was given rows without strata.
    #[error("stratified splits need strata: the classes, or the quantiles of a continuous target")]
    MissingStrata,
    /// The rows have times, and a training row would not be earlier than every test row.
    #[error("{splitter} would train on later times than it tests: use time-series splits")]
    TimeLeakage {
        /// The kind of split.
        splitter: &'static str,
    },
    /// A group has rows in both the training set and the test set.
    #[error(
        "training row {train_row} and test row {test_row} are in the same group: \
         use group-aware splits, or omit the groups if that is intended"
    )]
    GroupLeakage {
        /// A training row.
        train_row: usize,
        /// A test row of the same group.
        test_row: usize,
    },
    /// A NumPy seed was given for splits that do not reproduce a scikit-learn splitter.
    #[error("a NumPy seed reproduces scikit-learn's splits, and is not supported for {splitter}")]
    UnsupportedNumpySeed {
        /// The kind of split.
        splitter: &'static str,
    },
    /// A [`Plan`](crate::Plan) sets an option that its scheme does not use.
    #[error("{}", self.to_message())]
    UnusedOption {
        /// The field of the plan.
        option: OptionId,
        /// The name of the plan's scheme.
        scheme: &'static str,
        /// The names of the schemes that use the option.
        supported_schemes: Vec<&'static str>,
    },
    /// Several repeats were requested without shuffling.
    #[error("{}", self.to_message())]
    RepeatsWithoutShuffle {
        /// The requested number of repeats.
        repeat_count: usize,
    },
    /// [`train_test_split`](crate::train_test_split) was given a repeated hold-out.
    #[error("`train_test_split` returns one split, but `holdout` has {repeat_count} repeats")]
    RepeatedHoldOut {
        /// The number of repeats.
        repeat_count: usize,
    },
    /// No [`Scheme`](crate::Scheme) has this name.
    #[error("unknown splitting scheme {name:?}: the choices are {}", choices.join(", "))]
    UnknownScheme {
        /// The name that was given.
        name: String,
        /// The names of all schemes.
        choices: Vec<&'static str>,
    },
    /// An explicit list of splits is empty.
    #[error("`splits` is empty: at least one split is required")]
    NoSplits,
    /// An explicit test set contains a row twice.
    #[error("row {row} occurs more than once in a test set")]
    DuplicateTestRow {
        /// The row.
        row: usize,
    },
    /// An explicit split has a row in both its training set and its test set.
    #[error("row {row} is in both the training set and the test set of a split")]
    TrainTestOverlap {
        /// The row.
        row: usize,
    },
}

impl Error {
    /// Returns the error's message, with each field of [`Plan`](crate::Plan) as an [`OptionId`].
    pub fn to_message(&self) -> Message {
        match self {
            Self::Input(InputError::Setting {
                argument: argument @ ("folds" | "test_size" | "repeats" | "gap"),
                value,
                expected,
            }) => message![OptionId(argument), format!(" is {value}: it must be {expected}")],
            Self::UnusedOption { option, scheme, supported_schemes } => {
                let supported = supported_schemes.join(" or ");
                message![
                    *option,
                    format!(" does not apply to {scheme} splits, only to {supported}")
                ]
            }
            Self::RepeatsWithoutShuffle { repeat_count } => message![
                OptionId("repeats").with_value(repeat_count),
                " requires shuffling: unshuffled repeats are identical"
            ],
            other => other.to_string().into(),
        }
    }

    /// Checks that there is one unit for training and another for testing.
    pub(crate) fn check_unit_count(splitter: &'static str, unit: Unit, found: usize) -> Result<()> {
        (found >= 2).ok_or(Self::TooFewUnits { splitter, unit, found })
    }
}

/// What a splitter assigns, undivided, to a training set or a test set. It displays as a plural noun.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// A single row.
    Row,
    /// The rows of one group.
    Group,
    /// The rows with one time.
    Time,
    /// The rows of one predefined fold.
    Fold,
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Row => "rows",
            Self::Group => "groups",
            Self::Time => "distinct times",
            Self::Fold => "folds",
        })
    }
}
