//! The interfaces through which a caller supplies its own models and splits.

use std::fmt;
use std::sync::Arc;

use models::{BoxedLearner, Classification, Regression, TaskKind};

/// The roles that a command gave to the columns of its input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TableLayout {
    /// The feature columns.
    pub features: Vec<String>,
    /// The target column.
    pub target: String,
    /// The group column.
    pub group: Option<String>,
    /// For each class code, the index of an input row of that class. Empty for regression.
    pub class_rows: Vec<usize>,
}

/// A model that reads the features from the caller's own copy of the input.
///
/// The feature matrix of its learners has one column: each row's index in the input. If all models
/// of a command are custom, the feature columns are not parsed, so they may hold anything.
pub trait CustomModel: Send + Sync {
    /// Returns the task. Only the builder for that task is called.
    fn task(&self) -> TaskKind;

    /// Returns this model with the hyperparameter `key` set to a `value` of the grid.
    fn with_parameter(&self, key: &str, value: &str) -> Arc<dyn CustomModel>;

    /// Builds the learner for regression.
    fn build_regressor(&self, layout: &TableLayout) -> BoxedLearner<Regression>;

    /// Builds the learner for classification.
    fn build_classifier(&self, layout: &TableLayout) -> BoxedLearner<Classification>;
}

/// A splitter that replaces the scheme of [`SplittingOptions`](crate::SplittingOptions).
pub trait CustomSplitter: Send + Sync {
    /// Returns the name that reports show.
    fn name(&self) -> &str;

    /// Splits the input rows with the indices `rows`, whose class codes are `classes`. Returns each
    /// split's training and test rows, as indices into `rows`.
    fn split_rows(
        &self,
        layout: &TableLayout,
        rows: &[usize],
        classes: Option<&[u32]>,
    ) -> Vec<(Vec<usize>, Vec<usize>)>;
}

impl fmt::Debug for dyn CustomModel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("CustomModel").field(&self.task()).finish()
    }
}

impl fmt::Debug for dyn CustomSplitter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("CustomSplitter").field(&self.name()).finish()
    }
}
