//! Builds a learner from a model spec and a description of the features.

use std::any::Any;

use super::model_spec::{ModelKind, ModelSpec};
use crate::pipeline::count_polynomial_terms;
use crate::{
    BoxedLearner, Classification, Error, Learner, LeastSquares, Limit, LinearSvm, Logistic,
    Majority, Mean, Pipeline, Regression, Result, Ridge, Task,
};

/// The description of one column of a feature matrix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feature {
    /// The column's name.
    pub name: String,
    /// The name of each level, if the column is categorical. Its values are then indices into this list.
    pub levels: Option<Vec<String>>,
}

impl Feature {
    /// Describes a numeric column.
    pub fn numeric(name: impl Into<String>) -> Self {
        Self { name: name.into(), levels: None }
    }

    /// Describes a column of indices into `levels`.
    pub fn categorical(name: impl Into<String>, levels: Vec<String>) -> Self {
        Self { name: name.into(), levels: Some(levels) }
    }

    fn level_count(&self) -> Option<usize> {
        self.levels.as_ref().map(Vec::len)
    }
}

/// A learner whose task is known only at run time.
pub enum AnyLearner {
    /// A regression learner.
    Regression(BoxedLearner<Regression>),
    /// A classification learner.
    Classification(BoxedLearner<Classification>),
}

impl ModelSpec {
    /// Builds the learner for a matrix with the columns `features`. It one-hot encodes the
    /// categorical columns.
    ///
    /// # Errors
    ///
    /// If there would be more than 100,000 expanded features.
    pub fn build_learner(&self, features: &[Feature]) -> Result<AnyLearner> {
        use AnyLearner::{Classification, Regression};
        Ok(match self.kind {
            ModelKind::Linear => {
                let learner = LeastSquares::new().intercept(self.intercept);
                Regression(self.build_pipeline(learner, features)?)
            }
            ModelKind::Ridge => {
                let learner = Ridge::new().alpha(self.alpha).intercept(self.intercept);
                Regression(self.build_pipeline(learner, features)?)
            }
            ModelKind::Svm => {
                Classification(self.build_pipeline(LinearSvm::new().c(self.c), features)?)
            }
            ModelKind::Logistic => {
                Classification(self.build_pipeline(Logistic::new().c(self.c), features)?)
            }
            ModelKind::Mean => Regression(Box::new(Mean)),
            ModelKind::Majority => Classification(Box::new(Majority)),
        })
    }

    /// Like [`build_learner`](Self::build_learner), for code that is generic over the task.
    ///
    /// # Errors
    ///
    /// The errors of [`build_learner`](Self::build_learner), or if the model's task is not `T`.
    pub fn learner_for<T: Task>(&self, features: &[Feature]) -> Result<BoxedLearner<T>> {
        let learner: Box<dyn Any> = match self.build_learner(features)? {
            AnyLearner::Regression(learner) => Box::new(learner),
            AnyLearner::Classification(learner) => Box::new(learner),
        };
        match learner.downcast() {
            Ok(learner) => Ok(*learner),
            Err(_) => Err(Error::TaskMismatch { model: self.to_string(), expected: T::KIND }),
        }
    }

    /// Returns this spec with `increment` added to its degree. Returns `None` for a baseline, or if
    /// `features` would expand to more than `max_term_count` terms.
    pub fn with_higher_degree(
        &self,
        increment: usize,
        features: &[Feature],
        max_term_count: usize,
    ) -> Option<Self> {
        let mut spec = self.clone();
        spec.set("degree", &self.degree.checked_add(increment)?.to_string()).ok()?;
        let is_baseline = matches!(self.kind, ModelKind::Mean | ModelKind::Majority);
        (!is_baseline && spec.count_terms(features) <= max_term_count).then_some(spec)
    }

    /// Counts the expanded features, assuming that every level occurs in the training set.
    fn count_terms(&self, features: &[Feature]) -> usize {
        let encoded_widths = features.iter().map(|feature| feature.level_count().unwrap_or(1));
        count_polynomial_terms(encoded_widths.sum(), self.degree)
    }

    fn build_pipeline<L: Learner + 'static>(
        &self,
        learner: L,
        features: &[Feature],
    ) -> Result<BoxedLearner<L::Task>> {
        Error::check_limit(Limit::Features, self.count_terms(features)).map_err(|error| {
            error.attribute_to_widest_category(features.iter().map(Feature::level_count))
        })?;
        let mut pipeline = Pipeline::new(learner).polynomial(self.degree);
        for (column, feature) in features.iter().enumerate() {
            if let Some(levels) = &feature.levels {
                pipeline = pipeline.one_hot(column, levels);
            }
        }
        Ok(Box::new(if self.scale { pipeline.scale() } else { pipeline }))
    }
}
