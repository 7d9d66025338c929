use evalcore::Level;
use models::{Model, TaskKind, Training};
use splits::{Split, Splits};

use super::metric_spec::MetricSpec;
use crate::error::Result;
use crate::predictions::Predictions;
use crate::target::Target;
use crate::task::Supervised;

/// The settings of a cross-validation, checked against one target, with the splits of that target.
#[derive(Clone)]
pub(crate) struct ValidationPlan<'a, T: Supervised> {
    pub(crate) target: &'a Target<T>,
    pub(crate) splits: Splits,
    pub(crate) metrics: Vec<MetricSpec<'a, T>>,
    pub(crate) level: Level,
    pub(crate) computes_intervals: bool,
    pub(crate) computes_training_scores: bool,
    pub(crate) keeps_predictions: bool,
}

impl<T: Supervised> ValidationPlan<'_, T> {
    /// Applies `model` to `rows` of `data`, with scores if they are required.
    pub(crate) fn predict_rows(
        &self,
        model: &dyn Model<Task = T>,
        data: &Training<'_, T>,
        rows: Vec<usize>,
    ) -> Result<Predictions<T>> {
        Predictions::from_model(model, data.features(), self.target, rows, self.requires_scores())
    }

    pub(super) fn has_weighted_test_row(&self, split: &Split) -> bool {
        split.test().iter().any(|&row| self.target.get_weight(row) > 0.0)
    }

    pub(super) fn is_leave_one_out(&self) -> bool {
        self.splits.fold_count() == Some(self.splits.len())
            && self.splits.len() == self.splits.row_count()
    }

    pub(super) fn requires_scores(&self) -> bool {
        T::KIND == TaskKind::Classification
            && (self.keeps_predictions || self.metrics.iter().any(MetricSpec::may_require_scores))
    }
}
