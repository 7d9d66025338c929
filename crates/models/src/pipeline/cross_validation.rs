use std::sync::Arc;

use ndarray::{Array2, ArrayView1};

use super::expansion::Expansion;
use super::fitted::FittedPipeline;
use super::one_hot::OneHotEncoder;
use crate::{BoxedModel, FastCrossValidator, InputError, Learner, Task, Training};

pub(super) fn create_cross_validator<'a, T: Task>(
    learner: &'a dyn Learner<Task = T>,
    data: &Training<'a, T>,
    needs_scaling: bool,
) -> Option<Box<dyn FastCrossValidator<Task = T> + 'a>> {
    if needs_scaling { learner.scaled_shortcut(data) } else { learner.shortcut(data) }
}

/// Runs a learner's fast cross-validation on features that were expanded once, for all rows.
///
/// This causes no leakage: a split whose training set has every level would fit the same expansion.
pub(super) struct ExpandedCrossValidator<'a, T: Task> {
    pub(super) learner: &'a dyn Learner<Task = T>,
    pub(super) data: Training<'a, T>,
    pub(super) needs_scaling: bool,
    pub(super) expansion: Arc<Expansion>,
    pub(super) features: Array2<f64>,
}

struct CategoricalColumn<'a> {
    values: ArrayView1<'a, f64>,
    encoder: &'a OneHotEncoder,
    /// The number of rows with a positive weight that have each level.
    level_counts: Vec<usize>,
}

impl<T: Task> ExpandedCrossValidator<'_, T> {
    fn create_inner_validator(&self) -> Option<Box<dyn FastCrossValidator<Task = T> + '_>> {
        let data = self.data.with_features(self.features.view()).ok()?;
        create_cross_validator(self.learner, &data, self.needs_scaling)
    }

    fn is_active(&self, row: usize) -> bool {
        self.data.weight(row) > 0.0
    }

    fn list_categorical_columns(&self) -> Vec<CategoricalColumn<'_>> {
        let mut columns = Vec::new();
        for (column, encoder) in self.expansion.encoders.iter().enumerate() {
            let Some(encoder) = encoder else { continue };
            let values = self.data.features().index_axis_move(ndarray::Axis(1), column).reborrow();
            let active_rows = (0..self.data.row_count()).filter(|&row| self.is_active(row));
            let level_counts = encoder.count_levels(values, active_rows);
            columns.push(CategoricalColumn { values, encoder, level_counts });
        }
        columns
    }

    /// Returns whether the level of every test row also occurs in the training set. An unseen level
    /// is encoded by training means, which differ between splits.
    fn are_test_levels_seen(&self, column: &CategoricalColumn<'_>, test_rows: &[usize]) -> bool {
        let active_rows = test_rows.iter().copied().filter(|&row| self.is_active(row));
        let test_counts = column.encoder.count_levels(column.values, active_rows);
        test_rows.iter().all(|&row| {
            let level = column.encoder.parse_level(column.values[row]);
            level.is_some_and(|level| test_counts[level] < column.level_counts[level])
        })
    }
}

impl<T: Task> FastCrossValidator for ExpandedCrossValidator<'_, T> {
    type Task = T;

    fn fit_splits(&self, test_sets: &[&[usize]]) -> Vec<Option<BoxedModel<T>>> {
        let mut pipelines = Vec::from_iter(test_sets.iter().map(|_| None));
        let row_count = self.data.row_count();
        let are_in_range =
            test_sets.iter().all(|rows| InputError::check_rows("rows", rows, row_count).is_ok());
        let Some(validator) = self.create_inner_validator().filter(|_| are_in_range) else {
            return pipelines;
        };
        let columns = self.list_categorical_columns();
        let (eligible_splits, eligible_test_sets): (Vec<usize>, Vec<&[usize]>) = (test_sets
            .iter()
            .copied()
            .enumerate())
        .filter(|(_, rows)| columns.iter().all(|column| self.are_test_levels_seen(column, rows)))
        .unzip();
        let models = validator.fit_splits(&eligible_test_sets);
        for (split, model) in eligible_splits.into_iter().zip(models) {
            pipelines[split] = model.map(|model| {
                let expansion = self.expansion.clone();
                Box::new(FittedPipeline { expansion, scaler: None, model }) as BoxedModel<T>
            });
        }
        pipelines
    }

    fn predict_leave_one_out(&self) -> Vec<Option<T::Target>> {
        let Some(validator) = self.create_inner_validator() else {
            return vec![None; self.data.row_count()];
        };
        let mut predictions = validator.predict_leave_one_out();
        for CategoricalColumn { values, encoder, level_counts } in self.list_categorical_columns() {
            for (prediction, &value) in predictions.iter_mut().zip(values) {
                if encoder.parse_level(value).is_none_or(|level| level_counts[level] == 1) {
                    *prediction = None;
                }
            }
        }
        predictions
    }
}
