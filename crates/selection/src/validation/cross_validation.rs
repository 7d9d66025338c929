use std::sync::Arc;

use evalcore::{Direction, Level, Metric};
use models::{BoxError, Learner};
use ndarray::{ArrayRef2, ArrayView2};
use outsample_base::InputError;
use splits::{Split, Splitter};

use super::execution::SplitPredictions;
use super::metric_spec::MetricSpec;
use super::optimism::add_bootstrap_estimates;
use super::plan::ValidationPlan;
use super::result::Validation;
use crate::error::{Error, Result};
use crate::jobs::try_map;
use crate::predictions::{ModelOutput, Predictions};
use crate::progress::{Progress, ProgressCallback, ProgressCounter};
use crate::target::{IntoTarget, Target};
use crate::task::Supervised;

/// Estimates a learner's performance on unseen rows by fitting and testing it on splits.
///
/// Splits run in parallel, and the result is independent of the thread count.
///
/// ```
/// use evalcore::Metric;
/// use selection::CrossValidation;
///
/// let features = ndarray::Array2::zeros((4, 1));
/// let result = CrossValidation::new(splits::KFold::new(2)?)
///     .metrics([Metric::Mse])
///     .run(&models::Mean, &features, &[1.0, 1.0, 3.0, 5.0])?;
/// assert_eq!(result.metrics[0].splits, [Ok(9.0), Ok(10.0)]);
/// assert_eq!(result.metrics[0].mean, Ok(9.5));
/// # Ok::<(), selection::Error>(())
/// ```
#[derive(Clone)]
pub struct CrossValidation<'a, T: Supervised> {
    splitter: Arc<dyn Splitter + 'a>,
    metrics: Vec<MetricSpec<'a, T>>,
    level: Level,
    computes_intervals: bool,
    computes_training_scores: bool,
    keeps_predictions: bool,
    progress_callback: Option<Arc<ProgressCallback<'a>>>,
}

impl<'a, T: Supervised> CrossValidation<'a, T> {
    /// Creates a cross-validation on the splits of `splitter`. The default strata are the classes.
    pub fn new(splitter: impl Splitter + 'a) -> Self {
        Self {
            splitter: Arc::new(splitter),
            metrics: Vec::new(),
            level: Level::default(),
            computes_intervals: true,
            computes_training_scores: false,
            keeps_predictions: false,
            progress_callback: None,
        }
    }

    /// Adds `metrics`. The default is MSE and R², or accuracy. Searches and diagnoses use the first.
    #[must_use]
    pub fn metrics(mut self, metrics: impl IntoIterator<Item = Metric>) -> Self {
        self.metrics.extend(metrics.into_iter().map(MetricSpec::BuiltIn));
        self
    }

    /// Adds a custom metric. It is undefined where `metric` returns NaN or an infinity.
    ///
    /// ```
    /// # use {evalcore::Direction, models::Regression, splits::KFold};
    /// # use selection::{CrossValidation, Predictions};
    /// let cv = CrossValidation::new(KFold::new(5)?).custom_metric(
    ///     "overprediction_rate",
    ///     Direction::Lower,
    ///     |test: &Predictions<Regression>| {
    ///         let pairs = test.predicted.iter().zip(&test.truth);
    ///         pairs.filter(|(predicted, truth)| predicted > truth).count() as f64
    ///             / test.rows.len() as f64
    ///     },
    /// );
    /// # Ok::<(), selection::Error>(())
    /// ```
    #[must_use]
    pub fn custom_metric(
        mut self,
        name: impl Into<String>,
        direction: Direction,
        metric: impl Fn(&Predictions<T>) -> f64 + Send + Sync + 'a,
    ) -> Self {
        let name = name.into();
        self.metrics.push(MetricSpec::Custom { name, direction, function: Arc::new(metric) });
        self
    }

    /// Sets the confidence level. The default is 95%.
    #[must_use]
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Sets whether summaries have confidence intervals, as they do by default.
    #[must_use]
    pub fn intervals(self, is_enabled: bool) -> Self {
        Self { computes_intervals: is_enabled, ..self }
    }

    /// Sets whether each model is also evaluated on its training rows. Leave-one-out ignores this.
    #[must_use]
    pub fn training_scores(self, is_enabled: bool) -> Self {
        Self { computes_training_scores: is_enabled, ..self }
    }

    /// Sets whether all [out-of-fold predictions](Validation::predictions) are kept, with a
    /// classifier's scores, even if repeats make them many times as long as the data.
    #[must_use]
    pub fn keep_predictions(self, is_enabled: bool) -> Self {
        Self { keeps_predictions: is_enabled, ..self }
    }

    /// Sets a `callback` that is called after each step, from the thread that completed it.
    #[must_use]
    pub fn progress(self, callback: impl Fn(Progress) + Send + Sync + 'a) -> Self {
        Self { progress_callback: Some(Arc::new(callback)), ..self }
    }

    /// Fits `learner` on the training rows of each split, by its fast path if it has one, and
    /// evaluates it on the test rows.
    ///
    /// # Errors
    ///
    /// Before any fit: if `features` and `target` are invalid, the rows cannot be split, or a metric
    /// does not apply to the task. After that: [`Error::OnSplit`] if the learner fails.
    pub fn run(
        &self,
        learner: &(impl Learner<Task = T> + ?Sized),
        features: &ArrayRef2<f64>,
        target: impl IntoTarget<T>,
    ) -> Result<Validation<T>> {
        let target = target.into_target()?;
        target.with_training(features.view(), |data| {
            let plan = self.create_plan(&target)?;
            let progress = self.create_progress_counter(plan.splits.len());
            let mut validation = plan.validate_learner(&learner, data, &progress)?;
            if plan.splits.are_bootstrap_samples() {
                add_bootstrap_estimates(&mut validation, &plan, &learner, data)?;
            }
            Ok(validation)
        })
    }

    /// Cross-validates a closure, for data that is not a matrix. `predict` trains on a split and
    /// predicts its test rows.
    ///
    /// It returns a `Vec` of values or [class codes](Target::truth), or a classifier's
    /// [`Scores`](models::Scores). There are no training scores.
    ///
    /// ```
    /// # use {evalcore::Metric, models::Regression, selection::CrossValidation, splits::KFold};
    /// let texts = ["a b", "a", "a b c", "a"];
    /// let minutes = [2.0, 1.0, 3.0, 1.0];
    /// let count_words = |row: usize| texts[row].split(' ').count() as f64;
    /// let cv = CrossValidation::<Regression>::new(KFold::new(2)?).metrics([Metric::Mae]);
    /// let result = cv.run_with(&minutes, |split| {
    ///     let rates = split.train().into_iter().map(|row| minutes[row] / count_words(row));
    ///     let minutes_per_word = rates.sum::<f64>() / 2.0;
    ///     Ok(Vec::from_iter(split.test().iter().map(|&row| minutes_per_word * count_words(row))))
    /// })?;
    /// assert_eq!(result.metrics[0].mean, Ok(0.0));
    /// # Ok::<(), selection::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run).
    pub fn run_with<P: Into<ModelOutput<T>>>(
        &self,
        target: impl IntoTarget<T>,
        predict: impl Fn(&Split) -> Result<P, BoxError> + Sync,
    ) -> Result<Validation<T>> {
        let target = target.into_target()?;
        let plan = self.create_plan(&target)?;
        let progress = self.create_progress_counter(plan.splits.len());
        plan.evaluate_splits(&progress, None, |_, split, _| {
            let output = predict(split).map_err(models::Error::Custom)?.into();
            let test = Predictions::new(&target, split.test().to_vec(), output)?;
            Ok(SplitPredictions { test, train: None, train_count: split.train_len() })
        })
    }

    /// Validates each of `learners` on the same splits.
    pub(crate) fn run_candidates(
        &self,
        learners: &[&dyn Learner<Task = T>],
        features: ArrayView2<'_, f64>,
        target: &Target<T>,
    ) -> Result<Vec<Validation<T>>> {
        let plan = self.create_plan(target)?;
        let progress =
            self.create_progress_counter(learners.len().saturating_mul(plan.splits.len()));
        // Without predictions, `Validation::compare` uses the corrected t, which needs two splits.
        let drops_predictions = !self.keeps_predictions && plan.splits.len() > 1;
        target.with_training(features, |data| {
            try_map(learners.iter().enumerate(), |(index, &learner)| {
                let mut validation = plan
                    .validate_learner(learner, data, &progress)
                    .map_err(|cause| Error::OnCandidate { index, cause: cause.into() })?;
                if drops_predictions {
                    validation.predictions = None;
                    validation.leading_predictions = None;
                }
                Ok(validation)
            })
        })
    }

    /// Returns the settings for a step of another procedure: no progress reports and no intervals.
    pub(crate) fn to_nested(&self) -> Self {
        Self { progress_callback: None, computes_intervals: false, ..self.clone() }
    }

    /// Checks the settings against `target`, and splits it.
    pub(crate) fn create_plan<'r>(&self, target: &'r Target<T>) -> Result<ValidationPlan<'r, T>>
    where
        'a: 'r,
    {
        let metrics = match self.metrics[..] {
            [] => T::DEFAULT_METRICS.iter().copied().map(MetricSpec::BuiltIn).collect(),
            _ => self.metrics.clone(),
        };
        let rows = target.to_rows()?;
        metrics.iter().try_for_each(|metric| metric.check_applicable(target))?;
        let splits = self.splitter.split_rows(&rows)?;
        InputError::check_length("splits", splits.row_count(), target.truth().len())?;
        let Self { level, computes_intervals, computes_training_scores, keeps_predictions, .. } =
            *self;
        Ok(ValidationPlan {
            target,
            splits,
            metrics,
            level,
            computes_intervals,
            computes_training_scores,
            keeps_predictions,
        })
    }

    pub(crate) fn create_progress_counter(&self, step_count: usize) -> ProgressCounter<'_> {
        ProgressCounter::new(self.progress_callback.as_deref(), step_count)
    }
}
