//! The intervals and influence values of the metrics of scores and probabilities.

use std::borrow::Cow;

use ndarray::ArrayView2;
use outsample_base::parallel;

use super::classifier::ClassifierOutputs;
use super::scores::Scores;
use crate::catalog::{Area, RowScore};
use crate::classification::{
    ClassCounts, Confusion, check_singleton_fraction, estimate_class_sizes, has_small_classes,
};
use crate::interval::{Influence, SamplingDesign, Transform};
use crate::ranking::{Ranking, compute_extreme_auc_interval};
use crate::{Error, FloatColumn, InputKind, Interval, Level, Metric, Result};

/// Returns the transform of a mean over forecasts. The Brier score of two classes is at most 1.
pub(crate) fn select_mean_transform(metric: Metric, is_multiclass: bool) -> Transform {
    if metric == Metric::Brier && !is_multiclass {
        Transform::Logit(0.0, 1.0)
    } else {
        Transform::from_metric(metric)
    }
}

impl ClassifierOutputs<'_> {
    pub(super) fn compute_area_interval(
        &self,
        area: Area,
        value: f64,
        design: &SamplingDesign<'_>,
        level: Level,
    ) -> Result<Interval> {
        let positive = self.require_positive()?;
        let ranking = self.get_ranking(design)?;
        let compute_class_size = |is_positive: bool, weight| {
            // The size caps the width, but under serial dependence no count of rows does.
            if design.has_times() && value > 0.0 && value < 1.0 {
                return 1.0;
            }
            let is_member = |class| (class == positive) == is_positive;
            self.compute_class_size(is_member, weight, value, design, level)
        };
        let compute_moments = || {
            if design.is_unweighted_iid() {
                return Ok(ranking.compute_moments(area, value));
            }
            Ok(design.compute_moments(&self.compute_area_influence(area, design)?, value)?)
        };

        ranking.compute_area_interval(
            area,
            value,
            || design.compute_mean_weight(),
            compute_class_size,
            compute_moments,
            level,
        )
    }

    pub(super) fn compute_area_influence(
        &self,
        area: Area,
        design: &SamplingDesign<'_>,
    ) -> Result<Influence<'_>> {
        let truth = (&self.truth[..], self.require_positive()?);
        let scores = self.get_positive_scores()?;
        self.get_ranking(design)?.compute_influence(
            area,
            truth,
            scores.view(),
            design.combined_weights(),
        )
    }

    /// Computes the interval of a multiclass AUC whose `value` is 0 or 1.
    pub(super) fn compute_extreme_auc_interval(
        &self,
        value: f64,
        design: &SamplingDesign<'_>,
        level: Level,
    ) -> Result<Interval> {
        let class_sizes = self.sum_class_weights(design)?.into_iter().map(|(code, weight)| {
            self.compute_class_size(|class| class == code, weight, value, design, level)
        });
        Ok(compute_extreme_auc_interval(value, class_sizes.fold(f64::INFINITY, f64::min), level))
    }

    /// Computes the Wilson interval of a mean `value` of row scores from 0 to 1.
    pub(super) fn compute_mean_wilson_interval(
        &self,
        row_score: RowScore,
        value: f64,
        design: &SamplingDesign<'_>,
        level: Level,
    ) -> Result<Interval> {
        let row_scores = self.to_forecasts(design)?.score_rows(row_score)?;
        Ok(design.compute_wilson_interval(value, |row| row_scores[row], level)?)
    }

    /// Computes the influence on the mean of `row_score`, which is `metric` and has this `value`.
    pub(crate) fn compute_mean_influence<'b>(
        &'b self,
        metric: Metric,
        row_score: RowScore,
        value: f64,
        design: &'b SamplingDesign<'_>,
    ) -> Result<Influence<'b>> {
        let forecasts = self.to_forecasts(design)?;
        let transform = select_mean_transform(metric, self.has_multiclass_scores());
        Ok(Influence::from_blocks(value, transform, move |rows, output| {
            // Computing `value` has validated these rows.
            let is_valid = forecasts.fill_row_scores(row_score, rows, output).is_ok();
            output.iter_mut().for_each(|score| *score -= if is_valid { value } else { f64::NAN });
        }))
    }

    /// Computes each row's influence value on one-versus-rest AUC.
    pub(super) fn compute_ovr_influence(&self, design: &SamplingDesign<'_>) -> Result<Vec<f64>> {
        self.average_auc_influence(
            &self.sum_class_weights(design)?,
            design,
            design.combined_weights(),
        )
    }

    /// Computes each row's influence value on one-versus-one AUC. That equals one-versus-rest AUC
    /// with each class reweighted to 1. No row changes its class's total, so only its deviation
    /// from the class's mean influence counts.
    pub(super) fn compute_ovo_influence(&self, design: &SamplingDesign<'_>) -> Result<Vec<f64>> {
        let classes = self.sum_class_weights(design)?;
        let weights = design.combined_weights();
        let code_count = self.truth.iter().max().map_or(0, |&max_code| max_code as usize + 1);
        let mut class_weights = vec![f64::INFINITY; code_count];
        classes.iter().for_each(|&(class, weight)| class_weights[class as usize] = weight);
        let get_class = |row: usize| self.truth[row] as usize;
        let balance_weight =
            |row| weights.map_or(1.0, |weights| weights.at(row)) / class_weights[get_class(row)];
        let balanced_weights = Vec::from_iter((0..self.truth.len()).map(balance_weight));
        let mut values = self.average_auc_influence(
            &classes,
            design,
            Some(FloatColumn::new(&balanced_weights)),
        )?;
        let mut class_means = vec![0.0; code_count];
        for (row, (value, weight)) in values.iter().zip(balanced_weights).enumerate() {
            class_means[get_class(row)] += weight * value;
        }
        let mean_class_weight = design.total_weight() / classes.len() as f64;
        for (row, value) in values.iter_mut().enumerate() {
            let class = get_class(row);
            *value = (*value - class_means[class]) * (mean_class_weight / class_weights[class]);
        }
        Ok(values)
    }

    /// Computes the mean over `classes` of each row's influence value on that class's AUC.
    fn average_auc_influence(
        &self,
        classes: &[(u32, f64)],
        design: &SamplingDesign<'_>,
        weights: Option<FloatColumn<'_>>,
    ) -> Result<Vec<f64>> {
        const MAX_TASK_COUNT: usize = 8;
        let matrix = self.require_score_matrix()?;
        let softmax_columns = self.to_forecasts(design)?.compute_softmax_columns()?;
        let sum_classes = |indices: std::ops::Range<usize>| {
            let mut sums = vec![0.0; self.truth.len()];
            for &(class, _) in &classes[indices] {
                let column: Cow<'_, [f64]> = match &softmax_columns {
                    Some(columns) => columns[class as usize][..].into(),
                    None => matrix.column(class as usize).to_vec().into(),
                };
                let scores = FloatColumn::new(&*column);
                Ranking::from_codes(&self.truth, Some(class), scores, weights)?
                    .compute_influence(Area::Roc, (&self.truth, class), scores, weights)?
                    .add_to(&mut sums, (classes.len() as f64).recip());
            }
            Ok::<_, Error>(sums)
        };
        let tasks = parallel::map_blocks(
            classes.len(),
            classes.len().div_ceil(MAX_TASK_COUNT),
            sum_classes,
        );
        tasks.into_iter().try_fold(vec![0.0; self.truth.len()], |mut sums, task| {
            sums.iter_mut().zip(task?).for_each(|(sum, value)| *sum += value);
            Ok(sums)
        })
    }

    fn require_score_matrix(&self) -> Result<ArrayView2<'_, f64>> {
        match self.require_scores()? {
            (Scores::PerClass(matrix), _) => Ok(matrix),
            (Scores::Positive(_), _) => Err(Error::MissingInput {
                operation: "Evaluation",
                required: InputKind::ClassScores,
                found: InputKind::Scores,
            }),
        }
    }

    /// Computes the effective sample size of the rows, of total `weight`, whose class `is_member`,
    /// for an area with this `value`.
    fn compute_class_size(
        &self,
        is_member: impl Fn(u32) -> bool + Sync,
        weight: f64,
        value: f64,
        design: &SamplingDesign<'_>,
        level: Level,
    ) -> f64 {
        let size = design.count_independent_trials(weight, |row| is_member(self.truth[row]), level);
        design.adjust_size(size, value * (1.0 - value), level)
    }

    /// Corrects the influence `values` of an AUC that is averaged over classes for small classes:
    /// the m units of a class have m - 1 degrees of freedom, and a single unit has none.
    pub(super) fn correct_for_small_classes(
        &self,
        mut values: Vec<f64>,
        design: &SamplingDesign<'_>,
    ) -> Result<Vec<f64>> {
        let classes = self.sum_class_weights(design)?;
        let weights = classes.iter().map(|&(_, weight)| weight);
        let sizes =
            estimate_class_sizes(weights, design.total_weight(), design.count_observations());
        check_singleton_fraction(&sizes)?;
        if has_small_classes(&sizes) {
            let factors: foldhash::HashMap<_, _> = (classes.iter().zip(sizes))
                .map(|(&(class, _), size)| (class, (size.max(2.0) / (size.max(2.0) - 1.0)).sqrt()))
                .collect();
            for (value, class) in values.iter_mut().zip(self.truth.iter()) {
                *value *= factors.get(class).unwrap_or(&1.0);
            }
        }
        Ok(values)
    }

    /// Returns the code and the total weight of each class in the truth.
    fn sum_class_weights(&self, design: &SamplingDesign<'_>) -> Result<Vec<(u32, f64)>> {
        let confusion = Confusion::count(&self.truth, &self.truth, design.combined_weights())?;
        let weights = confusion.class_counts().iter().map(ClassCounts::support);
        Ok(confusion.labels().iter().copied().zip(weights).collect())
    }
}
