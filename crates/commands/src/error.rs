//! The error of every command: a kind, a location, a message and a hint.

use std::fmt;

use evalcore::{Average, InputError, Metric};
use outsample_base::{Message, OptionId, find_closest_name, message};
use outsample_data::{self as data, Location, quote};

use crate::option_id::{
    DRAWS, FOLDS, GAP, LABELS, LEVEL, LOGITS, METRIC, NO_STRATIFY, NUMPY_SEED, PERMUTATIONS,
    POSITIVE, REPEATS, SEED, SPLIT, TEST_SIZE, THRESHOLD,
};
use crate::text::format_names;

/// The result of a command.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Invalid options or input.
///
/// Its message and hint refer to options by [`OptionId`], so that each interface can spell them as
/// flags or keywords. `Display` spells them as fields.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<ErrorDetails>);

#[derive(Clone, Debug, PartialEq)]
struct ErrorDetails {
    kind: ErrorKind,
    location: Location,
    message: Message,
    hint: Option<Message>,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file cannot be read or written.
    Data(data::ErrorKind),
    /// An option's value is malformed or out of range.
    InvalidOption,
    /// The command requires an option that was not given.
    MissingOption,
    /// Options contradict each other or the task.
    ConflictingOptions,
    /// An option names a model or label that does not exist.
    UnknownName,
    /// A metric requires a positive class, and the labels do not imply one.
    MissingPositiveClass,
    /// An ordinal metric requires an order of the labels, and the input has none.
    MissingLabelOrder,
    /// The predictions cannot be labels of the truth's classes.
    LabelMismatch,
    /// A value cannot be a probability.
    InvalidProbability,
    /// A column does not contain what its role requires, or its role cannot be determined.
    ColumnRole,
    /// The rows are dependent in a way that the splits would ignore.
    DependentRows,
    /// A table's scores cannot be compared with each other.
    IncomparableScores,
    /// No model provides the input that a metric requires.
    UnsupportedMetric,
    /// No row is left to evaluate.
    NoRows,
    /// The work would exceed a documented limit.
    LimitExceeded,
    /// The rows cannot be split as requested.
    Splitting,
    /// A model cannot be fitted.
    Fitting,
    /// A metric or a procedure cannot be computed on this input.
    Evaluation,
}

impl Error {
    /// Creates an error without a location or a hint.
    pub fn new(kind: ErrorKind, message: impl Into<Message>) -> Self {
        let message = message.into();
        Self(Box::new(ErrorDetails { kind, location: Location::default(), message, hint: None }))
    }

    /// Returns the cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Returns the file, line and column that the error is about, as far as they apply.
    pub fn location(&self) -> &Location {
        &self.0.location
    }

    /// Returns the message, preceded by the location.
    pub fn to_message(&self) -> Message {
        let ErrorDetails { location, message, .. } = &*self.0;
        if location.is_empty() {
            message.clone()
        } else {
            message![format!("{location}: "), message.clone()]
        }
    }

    /// Returns the suggested remedy, if any.
    pub fn hint(&self) -> Option<&Message> {
        self.0.hint.as_ref()
    }

    /// Replaces the hint.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<Message>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Adds `alternative` to the hint.
    pub(crate) fn with_alternative_hint(mut self, alternative: Message) -> Self {
        match self.0.hint.take() {
            Some(hint) => self.with_hint(message![hint, ", or ", alternative]),
            None => self.with_hint(alternative),
        }
    }

    /// Sets the name of the input or output that the error is about.
    #[must_use]
    pub fn with_source(mut self, source: impl fmt::Display) -> Self {
        self.0.location.source = Some(source.to_string());
        self
    }

    pub(crate) fn with_column(mut self, column: &str) -> Self {
        self.0.location.column = Some(column.to_owned());
        self
    }

    pub(crate) fn with_location(mut self, location: Location) -> Self {
        self.0.location = location;
        self
    }

    /// Prefixes the message with the model, metric or split that it is about.
    pub(crate) fn with_context(mut self, context: impl Into<Message>) -> Self {
        self.0.message = message![context, ": ", std::mem::take(&mut self.0.message)];
        self
    }

    /// Reports that `name`, the value of `option`, is not one of `names`.
    pub(crate) fn unknown_name(option: OptionId, name: &str, names: &[impl AsRef<str>]) -> Self {
        let message =
            message![option.with_value(quote(name)), " is not among ", format_names(names)];
        let error = Self::new(ErrorKind::UnknownName, message);
        match find_closest_name(name, names) {
            Some(closest) => error.with_hint(format!("did you mean {}?", quote(closest.as_ref()))),
            None => error,
        }
    }

    /// Reports that `subject` requires a positive class. If `subject` is a per-class `metric`, the
    /// hint also offers its macro average.
    pub(crate) fn missing_positive_class(
        subject: &str,
        metric: Option<Metric>,
        labels: &[String],
    ) -> Self {
        let message =
            format!("{subject} requires a positive class, and the labels do not imply one");
        let error = Self::new(ErrorKind::MissingPositiveClass, message).with_hint(message![
            "pass ",
            POSITIVE,
            " with one of ",
            format_names(labels)
        ]);
        match metric.map(|metric| metric.with_average(Average::Macro)) {
            Some(averaged) if Some(averaged) != metric => {
                error.with_alternative_hint(format!("request {averaged}").into())
            }
            _ => error,
        }
    }

    pub(crate) fn no_shared_label(true_labels: &[String], model: &str, labels: &[String]) -> Self {
        let message = format!(
            "the truth ({}) and {} ({}) share no label",
            format_names(true_labels),
            quote(model),
            format_names(labels)
        );
        Self::new(ErrorKind::LabelMismatch, message)
    }

    pub(crate) fn no_weighted_rows() -> Self {
        Self::new(ErrorKind::NoRows, "no row has a weight or count above 0")
    }

    /// Converts the error of a procedure that optimizes or tests `metric_name`, and names that metric
    /// if the cause is that it is undefined.
    pub(crate) fn from_procedure(error: selection::Error, metric_name: &str) -> Self {
        if !matches!(error.root_cause(), selection::Error::Metric(evalcore::Error::Undefined(_))) {
            return error.into();
        }
        Self::from(error).with_context(metric_name).with_hint(message![
            "it must be defined on every split: pass another ",
            METRIC,
            ", or fewer ",
            FOLDS
        ])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_message().fmt(formatter)
    }
}

impl std::error::Error for Error {}

impl From<data::Error> for Error {
    fn from(error: data::Error) -> Self {
        Self(Box::new(ErrorDetails {
            kind: ErrorKind::Data(error.kind()),
            location: error.location().clone(),
            message: error.message().clone(),
            hint: error.hint().cloned(),
        }))
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        data::Error::from(error).into()
    }
}

impl From<evalcore::ParseMetricError> for Error {
    fn from(error: evalcore::ParseMetricError) -> Self {
        Self::new(ErrorKind::InvalidOption, error.to_string())
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        /// The options that are passed to a library parameter of the same name.
        const FORWARDED_OPTIONS: [OptionId; 10] =
            [DRAWS, FOLDS, GAP, LABELS, LEVEL, METRIC, PERMUTATIONS, REPEATS, SPLIT, TEST_SIZE];
        match error {
            InputError::Setting { argument, value, expected }
                if FORWARDED_OPTIONS.contains(&OptionId(argument)) =>
            {
                let message =
                    message![OptionId(argument), format!(" is {value}: it must be {expected}")];
                Self::new(ErrorKind::InvalidOption, message)
            }
            InputError::Empty { .. } => Self::no_weighted_rows(),
            other => Self::new(ErrorKind::Evaluation, other.to_string()),
        }
    }
}

impl From<evalcore::Error> for Error {
    fn from(error: evalcore::Error) -> Self {
        match error {
            evalcore::Error::Input(error) => error.into(),
            evalcore::Error::PositiveClassRequired => {
                Self::new(ErrorKind::MissingPositiveClass, error.to_string())
                    .with_hint(message!["pass ", POSITIVE.with_value("LABEL")])
            }
            other => Self::new(ErrorKind::Evaluation, other.to_string()),
        }
    }
}

impl From<splits::Error> for Error {
    fn from(error: splits::Error) -> Self {
        let converted = Self::new(ErrorKind::Splitting, error.to_message());
        match error {
            splits::Error::Input(error) => error.into(),
            splits::Error::UnsupportedNumpySeed { .. } => {
                converted.with_hint(message!["pass ", SEED, " instead of ", NUMPY_SEED])
            }
            splits::Error::TimeLeakage { .. } => {
                converted.with_hint(message!["pass ", SPLIT.with_value("timeseries")])
            }
            splits::Error::SingletonStrata { .. } => {
                converted.with_hint(message!["pass ", NO_STRATIFY])
            }
            _ => converted,
        }
    }
}

impl From<models::Error> for Error {
    fn from(error: models::Error) -> Self {
        match error {
            models::Error::Input(error) => error.into(),
            other => Self::new(ErrorKind::Fitting, other.to_string()),
        }
    }
}

impl From<selection::Error> for Error {
    fn from(error: selection::Error) -> Self {
        match error {
            selection::Error::Input(error) => error.into(),
            selection::Error::Splits(error) => error.into(),
            selection::Error::Metric(error) => error.into(),
            selection::Error::Model(error) => error.into(),
            selection::Error::OnSplit { index, split_count, cause } => {
                Self::from(*cause).with_context(format!("split {} of {split_count}", index + 1))
            }
            selection::Error::OnCandidate { index, cause } => {
                Self::from(*cause).with_context(format!("candidate {}", index + 1))
            }
            selection::Error::MissingModelOutput { .. } => {
                Self::new(ErrorKind::UnsupportedMetric, error.to_string()).with_hint(message![
                    "pass another ",
                    METRIC,
                    ", or another model"
                ])
            }
            selection::Error::ThresholdNotProbability { .. } => Self::new(
                ErrorKind::InvalidOption,
                message!["with ", LOGITS, ", ", THRESHOLD, " is a probability, from 0 to 1"],
            ),
            selection::Error::CrossFitting { rule, cause } => Self::from(*cause)
                .with_context(message![THRESHOLD.with_value(rule), " cannot be cross-fitted"])
                .with_hint("that requires two rows or groups of each class; pass a number instead"),
            other => Self::new(ErrorKind::Evaluation, other.to_string()),
        }
    }
}
