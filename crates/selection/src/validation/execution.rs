//! Fitting and testing on each split of a plan.

use std::ops::Range;

use models::{BoxedModel, FastCrossValidator, Learner, Training};
use outsample_base::parallel;
use splits::Split;

use super::checksum::compute_checksum;
use super::collector::{SplitCollector, SplitScores};
use super::metric_spec::{MetricSpec, append_components, compute_values};
use super::plan::ValidationPlan;
use super::result::Validation;
use super::split_summary::SplitSummary;
use crate::error::Result;
use crate::jobs::try_map;
use crate::predictions::Predictions;
use crate::progress::ProgressCounter;
use crate::task::Supervised;

/// The approximate number of rows in one batch of splits, which bounds memory.
const ROWS_PER_BATCH: usize = 1 << 22;
const MIN_SPLITS_PER_BATCH: usize = 32;
const MAX_SPLITS_PER_BATCH: usize = 1024;

/// The predictions of one split's model.
pub(crate) struct SplitPredictions<T: Supervised> {
    pub(crate) test: Predictions<T>,
    pub(crate) train: Option<Predictions<T>>,
    pub(crate) train_count: usize,
}

impl<T: Supervised> ValidationPlan<'_, T> {
    /// Fits `learner` on the training rows of each split of `data`, and tests it.
    pub(crate) fn validate_learner(
        &self,
        learner: &dyn Learner<Task = T>,
        data: &Training<'_, T>,
        progress: &ProgressCounter<'_>,
    ) -> Result<Validation<T>> {
        let allows_fast_path = self.splits.are_complements() && self.splits.len() > 1;
        let fast_path = allows_fast_path.then(|| learner.shortcut(data)).flatten();
        let refit = |split: &Split| learner.fit(&data.subset(&split.train())?.as_training());
        if let Some(fast_path) = &fast_path
            && self.is_leave_one_out()
            && !self.requires_scores()
        {
            return self.evaluate_leave_one_out(
                fast_path.predict_leave_one_out(),
                progress,
                |split| {
                    Ok(self.predict_rows(&*refit(split)?, data, split.test().to_vec())?.predicted
                        [0])
                },
            );
        }
        let predicts_train = self.computes_training_scores && !self.is_leave_one_out();
        self.evaluate_splits(progress, fast_path.as_deref(), |_, split, model| {
            let model = model.map_or_else(|| refit(split), Ok)?;
            let train = predicts_train.then(|| self.predict_rows(&*model, data, split.train()));
            let train = train.transpose()?;
            let test = self.predict_rows(&*model, data, split.test().to_vec())?;
            Ok(SplitPredictions { test, train, train_count: split.train_len() })
        })
    }

    /// Calls `predict` with the index of each split, the split, and the model from `fast_path` if
    /// there is one, and scores the predictions.
    ///
    /// A split whose test rows all have weight 0 is skipped.
    pub(crate) fn evaluate_splits(
        &self,
        progress: &ProgressCounter<'_>,
        fast_path: Option<&dyn FastCrossValidator<Task = T>>,
        predict: impl Fn(usize, &Split, Option<BoxedModel<T>>) -> Result<SplitPredictions<T>> + Sync,
    ) -> Result<Validation<T>> {
        let metrics = append_components(&self.metrics);
        let split_count = self.splits.len();
        let score_batch = |batch: Range<usize>| {
            let splits = parallel::map(batch.clone().collect(), |index| self.splits.get(index));
            let splits = Vec::from_iter(splits.into_iter().flatten());
            let test_sets = Vec::from_iter(splits.iter().map(Split::test));
            let mut models =
                fast_path.map(|fast_path| fast_path.fit_splits(&test_sets)).unwrap_or_default();
            models.resize_with(splits.len(), || None);
            try_map(batch.zip(&splits).zip(models), |((index, split), model)| {
                let scores = self
                    .has_weighted_test_row(split)
                    .then(|| self.score_split(&metrics, index, predict(index, split, model)?));
                progress.add_steps(1);
                scores.transpose().map_err(|error| error.with_split_context(index, split_count))
            })
        };
        let mut collector = SplitCollector::new(self, &metrics);
        for batch in parallel::split_range(0..split_count, self.compute_batch_size()) {
            let scores = if batch.len() > 1 {
                parallel::run_in_pool(|| score_batch(batch))
            } else {
                score_batch(batch)
            }?;
            scores.into_iter().flatten().try_for_each(|scores| collector.add_split(scores))?;
        }
        collector.finish()
    }

    fn score_split(
        &self,
        test_metrics: &[MetricSpec<'_, T>],
        index: usize,
        predictions: SplitPredictions<T>,
    ) -> Result<SplitScores<T>> {
        let SplitPredictions { test, train, train_count } = predictions;
        Ok(SplitScores {
            split: SplitSummary::new(index, train_count, test.rows.len(), self.splits.row_count()),
            checksum: compute_checksum(&test, |_| index),
            test_values: compute_values(test_metrics, &test)?,
            train_values: train.map(|train| compute_values(&self.metrics, &train)).transpose()?,
            predictions: test,
        })
    }

    /// Scores all splits from the `closed_form` prediction of each row, and calls `refit` for the
    /// rows that have none.
    fn evaluate_leave_one_out(
        &self,
        closed_form: Vec<Option<T::Target>>,
        progress: &ProgressCounter<'_>,
        refit: impl Fn(&Split) -> Result<T::Target> + Sync,
    ) -> Result<Validation<T>> {
        let split_count = self.splits.len();
        let mut summaries = Vec::new();
        let mut rows = Vec::new();
        let mut predicted = Vec::new();
        let mut pending_refits = Vec::new();
        let splits = self.splits.iter().enumerate();
        for (split_index, split) in splits.filter(|(_, split)| self.has_weighted_test_row(split)) {
            let row = split.test()[0];
            let prediction = closed_form.get(row).copied().flatten();
            if prediction.is_none() {
                pending_refits.push((rows.len(), split_index, split));
            }
            summaries.push(SplitSummary::new(split_index, split_count - 1, 1, split_count));
            rows.push(row);
            predicted.push(prediction.unwrap_or_default());
        }
        progress.add_steps(split_count - pending_refits.len());
        let refitted = try_map(pending_refits, |(output_index, split_index, split)| {
            let prediction = refit(&split)
                .map_err(|error| error.with_split_context(split_index, split_count))?;
            progress.add_steps(1);
            Ok((output_index, prediction))
        })?;
        refitted.into_iter().for_each(|(index, prediction)| predicted[index] = prediction);
        let predictions = Predictions::new(self.target, rows, predicted.into())?;
        SplitCollector::new(self, &append_components(&self.metrics))
            .with_single_row_splits(summaries, predictions)?
            .finish()
    }

    /// Returns the number of splits per batch. It is a multiple of the fold count where possible,
    /// because a fast path shares work between the folds of one repeat.
    fn compute_batch_size(&self) -> usize {
        let batch_size = (ROWS_PER_BATCH / self.splits.row_count())
            .clamp(MIN_SPLITS_PER_BATCH, MAX_SPLITS_PER_BATCH);
        self.splits
            .fold_count()
            .filter(|&fold_count| fold_count <= MAX_SPLITS_PER_BATCH)
            .map_or(batch_size, |fold_count| batch_size.next_multiple_of(fold_count))
    }
}
