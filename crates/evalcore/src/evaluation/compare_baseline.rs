//! The paired comparison of an evaluation with the constant baseline.

use ndarray::aview1;

use super::bound_metric::BoundMetric;
use super::constant_model::{ClassPriors, compute_mean};
use super::constructors::EncodedPredictions;
use super::paired_test::PairedValues;
use super::predictions::Evaluation;
use crate::catalog::{Area, Family, RankingFormula};
use crate::regression::repeat_value;
use crate::{Comparison, Level, Metric, Result, ScoreKind, Scores};

impl Evaluation<'_> {
    /// Computes this model's `metric` minus that of the constant baseline of
    /// [`evaluate_baseline`](crate::evaluate_baseline), with the interval and the test of
    /// [`compare`](Self::compare). Returns `None` if the task has no baseline.
    ///
    /// # Errors
    ///
    /// If the model or the baseline has no [`value`](Self::value).
    ///
    /// ```
    /// use evalcore::{Evaluation, Level, Metric};
    ///
    /// let model = Evaluation::classification([0, 0, 0, 0, 1, 1, 1], [0, 0, 0, 0, 1, 1, 1])?;
    /// let comparison = model.compare_with_baseline(Metric::Accuracy, Level::default())?.unwrap();
    /// assert_eq!(format!("{:.2}", comparison.p_value?), "0.25");
    /// # Ok::<(), evalcore::Error>(())
    /// ```
    pub fn compare_with_baseline(
        &self,
        metric: Metric,
        level: Level,
    ) -> Result<Option<Comparison>> {
        // With independent rows, the summaries of the labels and of the scores suffice.
        match (self.as_encoded(), metric.family()) {
            _ if !self.design.is_unweighted_iid() || !self.supports(metric) => {}
            (Some(model), Family::Label(_)) => {
                return self.compare_cells_with_baseline(model, metric, level);
            }
            (Some(_), Family::Ranking(RankingFormula::Area(area))) => {
                return self.compare_area_with_baseline(area, metric, level).map(Some);
            }
            _ => {}
        }
        self.compare_rows_with_baseline(metric, level)
    }

    /// Calls `visit` with the evaluation of the constant baseline on these rows and this sampling
    /// design, with the outputs that `metric` requires. Returns `None` if the task has no baseline.
    ///
    /// # Errors
    ///
    /// If the truth is invalid, or the baseline cannot provide the input of `metric`.
    pub fn map_baseline<R>(
        &self,
        metric: Metric,
        visit: impl FnOnce(&Evaluation<'_>) -> R,
    ) -> Result<Option<R>> {
        if let Some((truth, _)) = self.as_values() {
            let Some(mean) = compute_mean(truth, self.design.combined_weights())? else {
                return Ok(None);
            };
            let baseline = Evaluation::from_columns(truth, repeat_value(&mean, truth.len()), None)?;
            return Ok(Some(visit(&self.attach_design_to(baseline, metric)?)));
        }
        let Some(model) = self.as_encoded() else { return Ok(None) };
        let matrix_width = match model.scores {
            Some((Scores::PerClass(matrix), _)) => Some(matrix.ncols()),
            _ => None,
        };
        let priors = ClassPriors::new(model.truth, self.design.combined_weights(), matrix_width)?;
        let prior_row = aview1(&priors.probabilities);
        let scores = priors.to_scores(&prior_row, self.row_count(), model.positive);
        let is_label_metric = matches!(metric.family(), Family::Label(_));
        let predicted = is_label_metric.then(|| vec![priors.majority_class; self.row_count()]);
        let baseline = Evaluation::from_encoded(EncodedPredictions {
            predicted: predicted.as_deref(),
            scores: scores.map(|scores| (scores, ScoreKind::Probability)),
            ..model
        })?;
        Ok(Some(visit(&self.attach_design_to(baseline, metric)?)))
    }

    /// Gives this sampling design to `baseline`, which has the same truth and must support `metric`.
    fn attach_design_to<'b>(
        &'b self,
        mut baseline: Evaluation<'b>,
        metric: Metric,
    ) -> Result<Evaluation<'b>> {
        baseline.design = self.design.view();
        baseline.require_input(metric)?;
        Ok(baseline)
    }

    fn compare_rows_with_baseline(
        &self,
        metric: Metric,
        level: Level,
    ) -> Result<Option<Comparison>> {
        self.map_baseline(metric, |baseline| {
            self.compare_paired(baseline, metric, &self.design, level)
        })?
        .transpose()
    }

    /// Compares on one row for each confusion cell, with the cell's count.
    fn compare_cells_with_baseline(
        &self,
        model: EncodedPredictions<'_>,
        metric: Metric,
        level: Level,
    ) -> Result<Option<Comparison>> {
        let confusion = self.confusion()?;
        let get_code = |index: u32| confusion.labels()[index as usize];
        let cells = confusion.cells().iter();
        let (truth, predicted, counts): (Vec<_>, Vec<_>, Vec<_>) = cells
            .map(|cell| (get_code(cell.truth), get_code(cell.predicted), cell.weight))
            .collect();
        let model = EncodedPredictions {
            truth: &truth,
            predicted: Some(&predicted),
            scores: None,
            ..model
        };
        Evaluation::from_encoded(model)?
            .with_counts(&counts)?
            .compare_rows_with_baseline(metric, level)
    }

    fn compare_area_with_baseline(
        &self,
        area: Area,
        metric: Metric,
        level: Level,
    ) -> Result<Comparison> {
        let value = BoundMetric::new(self, metric)?.value;
        let ranking = self.ranking()?;
        let values = [value, ranking.compute_constant_area(area)];
        let paired = PairedValues::new(metric, values, true, level);
        let moments = ranking.compute_moments_against_constant(area, value);
        Ok(paired.test_influence(&moments, || Ok(ranking.compute_moments(area, value))))
    }
}
