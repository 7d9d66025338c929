use std::ops::Range;
use std::sync::Arc;

use ndarray::{ArrayView2, Axis};
use outsample_base::{InputError, parallel};

use super::expansion::Expansion;
use super::scaler::Scaler;
use crate::row_selection::RowSelection;
use crate::{BoxedModel, Error, LinearFit, Model, Result, Scores, Task};

/// The largest number of expanded values that a prediction holds in memory at a time.
const VALUES_PER_BATCH: usize = 1 << 22;

pub(super) struct FittedPipeline<T: Task> {
    pub(super) expansion: Arc<Expansion>,
    pub(super) scaler: Option<Scaler>,
    pub(super) model: BoxedModel<T>,
}

impl<T: Task> FittedPipeline<T> {
    /// Transforms the selected rows in batches, and calls `predict` on each. An empty selection
    /// gives one empty batch.
    fn map_batches<R>(
        &self,
        selection: RowSelection<'_>,
        predict: impl Fn(ArrayView2<'_, f64>) -> Result<R>,
    ) -> Result<Vec<R>> {
        let features = selection.features;
        Error::check_column_count("features", features.ncols(), self.expansion.encoders.len())?;
        let rows_per_batch = VALUES_PER_BATCH / self.expansion.output_count().max(1);
        let predict_batch = |range: Range<usize>| {
            let rows = selection.get_rows(range.start..range.end.min(selection.len()));
            let mut batch = self.expansion.transform(features, &rows);
            for (&row, values) in rows.iter().zip(batch.rows()) {
                self.expansion.check_row(features, row, values)?;
            }
            if let Some(scaler) = &self.scaler {
                scaler.transform(&mut batch);
            }
            predict(batch.view()).map_err(|error| {
                // The expansion was finite, so only the scaler can have made a value infinite.
                let error = match batch.indexed_iter().find(|(_, value)| !value.is_finite()) {
                    Some(((_, column), _)) => {
                        Error::Overflow { quantity: "a standardised feature", column: Some(column) }
                    }
                    None => error,
                };
                self.expansion.attribute_to_input_column(error)
            })
        };
        parallel::split_range(0..selection.len().max(1), rows_per_batch)
            .map(predict_batch)
            .collect()
    }

    fn predict_selection(&self, selection: RowSelection<'_>) -> Result<Vec<T::Target>> {
        Ok(self.map_batches(selection, |batch| self.model.predict(batch))?.concat())
    }

    fn score_selection(&self, selection: RowSelection<'_>) -> Result<Option<Scores>> {
        let mut batches =
            self.map_batches(selection, |batch| self.model.scores(batch))?.into_iter();
        let Some(mut scores) = batches.next().flatten() else { return Ok(None) };
        for batch in batches.flatten() {
            Error::check_column_count("scores", batch.values.ncols(), scores.values.ncols())?;
            scores.values.append(Axis(0), batch.values.view()).map_err(Error::custom)?;
        }
        InputError::check_length("scores", scores.values.nrows(), selection.len())?;
        Ok(Some(scores))
    }
}

impl<T: Task> Model for FittedPipeline<T> {
    type Task = T;

    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Vec<T::Target>> {
        self.predict_selection(RowSelection::all(features))
    }

    fn predict_rows(
        &self,
        features: ArrayView2<'_, f64>,
        rows: &[usize],
    ) -> Result<Vec<T::Target>> {
        self.predict_selection(RowSelection::from_indices(features, rows)?)
    }

    fn scores(&self, features: ArrayView2<'_, f64>) -> Result<Option<Scores>> {
        self.score_selection(RowSelection::all(features))
    }

    fn scores_for_rows(
        &self,
        features: ArrayView2<'_, f64>,
        rows: &[usize],
    ) -> Result<Option<Scores>> {
        self.score_selection(RowSelection::from_indices(features, rows)?)
    }

    fn linear_fit(&self, names: &[String]) -> Option<LinearFit> {
        if names.len() != self.expansion.encoders.len() {
            return None;
        }
        let mut fit = self.model.linear_fit(&self.expansion.format_output_names(names))?;
        if let Some(scaler) = &self.scaler {
            scaler.inverse_transform_fit(&mut fit);
        }
        self.expansion.inverse_transform_fit(fit)
    }
}
