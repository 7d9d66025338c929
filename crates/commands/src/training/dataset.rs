//! A table in the form that learners take.

use std::any::Any;
use std::borrow::Cow;

use evalcore::{Average, Encoded, Metric};
use models::{BoxedLearner, TaskKind, Training};
use ndarray::Array2;
use outsample_data::Delimiter;
use selection::{CrossValidation, Supervised, Target, Validation};
use splits::Splitter;

use super::splitter::create_splitter;
use crate::error::{Error, Result};
use crate::options::{ModelDefinition, NamedMetric, TableLayout, TrainingOptions};
use crate::results::{MetricResult, ModelResult, TrainingSummary};
use crate::roles::suggest_exclusion;
use crate::score::DEFAULT_REGRESSION_METRICS;
use crate::settings::ProgressCallback;

/// The features and the target, with the options that they were read under.
pub(crate) struct TrainingDataset<'a, T: Supervised> {
    pub(crate) options: &'a TrainingOptions,
    pub(crate) summary: TrainingSummary,
    pub(crate) layout: TableLayout,
    pub(crate) splitter: Box<dyn Splitter>,
    /// The parsed features. It has no columns if all models are custom.
    pub(crate) matrix: Array2<f64>,
    pub(crate) features: Vec<models::Feature>,
    pub(crate) target: Target<T>,
    pub(crate) split_count: usize,
    /// Each row's index in the input.
    pub(crate) row_numbers: Vec<usize>,
    pub(crate) groups: Option<Encoded<String>>,
    /// The rank of each row's time in the column that an option names.
    pub(crate) times: Option<Vec<u32>>,
    /// The name and the ranks of a detected time column, which does not affect the splits.
    pub(crate) detected_times: Option<(String, Vec<u32>)>,
    /// The input's delimiter, which written predictions follow.
    pub(crate) delimiter: Delimiter,
}

impl<T: Supervised> TrainingDataset<'_, T> {
    pub(crate) fn build_learner(&self, definition: &ModelDefinition) -> Result<BoxedLearner<T>> {
        let model = match definition {
            ModelDefinition::Custom { model, .. } => model,
            ModelDefinition::Spec { spec, .. } => {
                return spec.learner_for(&self.features).map_err(|error| {
                    self.convert_error(error.into(), None).with_context(definition.to_string())
                });
            }
        };
        let learner: Box<dyn Any> = match T::KIND {
            TaskKind::Regression => Box::new(model.build_regressor(&self.layout)),
            TaskKind::Classification => Box::new(model.build_classifier(&self.layout)),
        };
        Ok(*learner.downcast().expect("`T::KIND` identifies `T`"))
    }

    /// Returns the matrix that the learners of `model` take.
    pub(crate) fn select_matrix(&self, model: &ModelDefinition) -> Cow<'_, Array2<f64>> {
        match model {
            ModelDefinition::Spec { .. } => Cow::Borrowed(&self.matrix),
            ModelDefinition::Custom { .. } => {
                let shape = (self.row_numbers.len(), 1);
                Cow::Owned(Array2::from_shape_fn(shape, |(row, _)| self.row_numbers[row] as f64))
            }
        }
    }

    pub(crate) fn build_learners(
        &self,
        models: &[ModelDefinition],
    ) -> Result<Vec<BoxedLearner<T>>> {
        models.iter().map(|model| self.build_learner(model)).collect()
    }

    /// Converts the error of a procedure, naming the feature column that caused it, if one did.
    /// `metric` is the one that the procedure requires on every split.
    pub(crate) fn convert_error(
        &self,
        error: selection::Error,
        metric: Option<&NamedMetric>,
    ) -> Error {
        let feature_index = match error.root_cause() {
            selection::Error::Model(cause) => cause.feature_column(),
            _ => None,
        };
        let error = match metric {
            Some(named) => Error::from_procedure(error, &named.name),
            None => error.into(),
        };
        match feature_index.and_then(|index| self.summary.features.get(index)) {
            Some(column) => {
                suggest_exclusion(error.with_source(&self.summary.input.source).with_column(column))
            }
            None => error,
        }
    }

    /// Returns the requested metrics, or else the first `max_default_count` defaults of the task.
    pub(crate) fn resolve_metrics(&self, max_default_count: usize) -> Result<Vec<NamedMetric>> {
        use Metric::{Accuracy, BalancedAccuracy, F1, RocAuc};
        let defaults: &[Metric] = match (T::KIND, &self.summary.positive) {
            (TaskKind::Regression, _) => &DEFAULT_REGRESSION_METRICS,
            (_, Some(_)) => &[Accuracy, BalancedAccuracy, F1(Average::Binary), RocAuc],
            (_, None) => &[Accuracy, BalancedAccuracy, F1(Average::Macro)],
        };
        let metrics = self
            .options
            .metrics
            .resolve_metrics(&defaults[..defaults.len().min(max_default_count)]);
        let lacks_positive = T::KIND == TaskKind::Classification && self.summary.positive.is_none();
        match metrics.iter().find(|named| lacks_positive && named.metric.requires_positive_class())
        {
            Some(named) => Err(Error::missing_positive_class(
                &named.name,
                Some(named.metric),
                self.target.label_names(),
            )),
            None => Ok(metrics),
        }
    }

    /// Creates the cross-validation of `metrics` on the splits that the options describe.
    pub(crate) fn create_validation(&self, metrics: &[NamedMetric]) -> CrossValidation<'_, T> {
        self.configure_validation(&*self.splitter, metrics)
    }

    /// Creates the cross-validation of `metrics` within the training rows `data` of an outer split.
    pub(crate) fn create_inner_validation(
        &self,
        metrics: &[NamedMetric],
        data: &Training<'_, T>,
    ) -> CrossValidation<'_, T> {
        let row_numbers =
            (0..data.row_count()).map(|row| self.row_numbers[data.original_index(row)]);
        self.configure_validation(create_splitter(self.options, &self.layout, row_numbers), metrics)
    }

    fn configure_validation<'a>(
        &self,
        splitter: impl Splitter + 'a,
        metrics: &[NamedMetric],
    ) -> CrossValidation<'a, T> {
        CrossValidation::new(splitter)
            .metrics(metrics.iter().map(|named| named.metric))
            .level(self.options.metrics.level)
            .intervals(!self.options.metrics.no_intervals)
    }

    /// Returns whether to also score the training rows, which for leave-one-out would take
    /// quadratic time, and for a custom model may take longer than its fit.
    pub(crate) fn scores_training_rows(&self, models: &[ModelDefinition]) -> bool {
        self.options.scheme() != Some(splits::Scheme::LeaveOneOut)
            && models.iter().all(|model| model.as_spec().is_some())
    }

    /// Converts the `validation` of `metrics` to the result of the model called `name`.
    pub(crate) fn summarize_model(
        &self,
        name: &str,
        metrics: &[NamedMetric],
        validation: &Validation<T>,
    ) -> ModelResult {
        let results = validation
            .metrics
            .iter()
            .map(|summary| MetricResult::from_summary(summary, &self.options.metrics));
        ModelResult::new(name, metrics, results)
    }
}

/// Returns a copy of `validation` that reports its progress to `on_progress` under the name `stage`.
pub(crate) fn report_progress<'a, T: Supervised>(
    validation: &CrossValidation<'a, T>,
    stage: impl ToString,
    on_progress: ProgressCallback<'a>,
) -> CrossValidation<'a, T> {
    let stage = stage.to_string();
    validation.clone().progress(move |progress| on_progress(&stage, progress))
}
