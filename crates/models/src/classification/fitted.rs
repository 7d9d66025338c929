use ndarray::{Array2, ArrayView2};

use crate::affine::AffineMap;
use crate::row_selection::RowSelection;
use crate::{Classification, Error, Limit, Model, Result, Scores};

/// Converts the decision values of one row into its predicted class and its class scores.
pub(super) trait DecisionRule: Send + Sync {
    const SCORES_ARE_PROBABILITIES: bool;

    fn predict_class(&self, decision_values: &[f64]) -> u32;

    /// Writes the score of every class to the zeroed `scores`.
    fn write_scores(&self, decision_values: &[f64], scores: &mut [f64]);
}

pub(super) struct LinearClassifier<R> {
    pub(super) decision_functions: AffineMap,
    pub(super) rule: R,
    pub(super) class_count: usize,
}

impl<R: DecisionRule> LinearClassifier<R> {
    fn predict_selection(&self, selection: RowSelection<'_>) -> Result<Vec<u32>> {
        self.decision_functions
            .evaluate(selection, 1, |values, class| class[0] = self.rule.predict_class(values))
    }

    fn score_selection(&self, selection: RowSelection<'_>) -> Result<Option<Scores>> {
        Error::check_limit(Limit::ClassScores, selection.len().saturating_mul(self.class_count))?;
        let scores =
            self.decision_functions.evaluate(selection, self.class_count, |values, scores| {
                self.rule.write_scores(values, scores);
            })?;
        let values = Array2::from_shape_vec((selection.len(), self.class_count), scores)
            .expect("each row has a score for each class");
        Ok(Some(Scores { values, are_probabilities: R::SCORES_ARE_PROBABILITIES }))
    }
}

impl<R: DecisionRule> Model for LinearClassifier<R> {
    type Task = Classification;

    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Vec<u32>> {
        self.predict_selection(RowSelection::all(features))
    }

    fn predict_rows(&self, features: ArrayView2<'_, f64>, rows: &[usize]) -> Result<Vec<u32>> {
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
}
