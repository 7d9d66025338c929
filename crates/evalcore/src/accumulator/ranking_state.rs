//! The exact one-pass state of the ranking metrics.

#[cfg(feature = "serde")]
use super::totals::{Totals, is_valid_weight};
use crate::catalog::{Area, RankingFormula};
use crate::evaluation::ClassifierOutputs;
use crate::interval::SamplingDesign;
use crate::ranking::Ranking;
use crate::{
    EncodedPredictions, Evaluation, FloatColumn, InputError, Interval, Level, Metric, Result,
    ScoreKind, Scores, Undefined,
};

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct RankingState {
    /// The rows without sampling weights, with ties collapsed.
    unweighted: Ranking,
    /// The other rows, because the interval depends on each one's weight.
    weighted: Vec<WeightedRow>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct WeightedRow {
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    score: f64,
    is_positive: bool,
    weight: f64,
    count: f64,
}

impl RankingState {
    pub(super) fn from_batch(
        batch: &ClassifierOutputs<'_>,
        design: &SamplingDesign<'_>,
    ) -> Result<Self> {
        let positive = batch.require_positive()?;
        let scores = batch.get_positive_scores()?;
        let scores = scores.view();
        let Some(weights) = design.weights() else {
            let unweighted =
                Ranking::from_codes(&batch.truth, Some(positive), scores, design.counts())?;
            return Ok(Self { unweighted, weighted: Vec::new() });
        };
        let to_row = |(row, count): (usize, f64)| {
            let score = scores.at(row);
            if score.is_nan() {
                return Err(InputError::Value {
                    argument: "scores",
                    row,
                    column: None,
                    value: score,
                    expected: "a number",
                });
            }
            Ok(WeightedRow {
                score,
                is_positive: batch.truth[row] == positive,
                weight: weights.at(row),
                count,
            })
        };
        let weighted = design.iter_present_rows().map(to_row).collect::<Result<_, _>>()?;
        Ok(Self { unweighted: Ranking::default(), weighted })
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.unweighted.merge(&other.unweighted);
        self.weighted.extend(other.weighted);
    }

    /// Calls `function` with the ranking of all rows.
    pub(super) fn with_ranking<T>(
        &self,
        function: impl FnOnce(&Ranking) -> Result<T>,
    ) -> Result<T> {
        if self.weighted.is_empty() {
            return function(&self.unweighted);
        }
        self.with_evaluation(|evaluation| function(evaluation.ranking()?))
    }

    pub(super) fn compute_interval(
        &self,
        metric: Metric,
        formula: RankingFormula,
        level: Level,
    ) -> Result<Interval> {
        match formula {
            RankingFormula::Area(area) if self.weighted.is_empty() => {
                self.compute_unweighted_interval(area, metric, level)
            }
            RankingFormula::Area(_) => self
                .with_evaluation(|evaluation| Ok(evaluation.estimate(metric, level)?.interval?)),
            _ => Err(Undefined::NoDefaultInterval.into()),
        }
    }

    fn compute_unweighted_interval(
        &self,
        area: Area,
        metric: Metric,
        level: Level,
    ) -> Result<Interval> {
        let ranking = &self.unweighted;
        let value = ranking.value(metric)?;
        let compute_moments = || Ok(ranking.compute_moments(area, value));
        ranking.compute_area_interval(
            area,
            value,
            || 1.0,
            |_, class_size| class_size,
            compute_moments,
            level,
        )
    }

    /// Calls `function` with a weighted evaluation of all rows.
    fn with_evaluation<T>(&self, function: impl FnOnce(&Evaluation<'_>) -> Result<T>) -> Result<T> {
        let unweighted_rows = self.unweighted.score_counts().flat_map(|counts| {
            [(true, counts.positives), (false, counts.negatives)].map(|(is_positive, count)| {
                WeightedRow { score: counts.score, is_positive, weight: 1.0, count }
            })
        });
        let rows = self.weighted.iter().copied().chain(unweighted_rows);
        let (truth, scores, weights, counts): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = rows
            .map(|row| (u32::from(row.is_positive), row.score, row.weight, row.count))
            .collect();
        let evaluation = Evaluation::from_encoded(EncodedPredictions {
            truth: &truth,
            scores: Some((Scores::Positive(FloatColumn::new(&scores)), ScoreKind::Margin)),
            positive: Some(1),
            ..EncodedPredictions::default()
        })?;
        function(&evaluation.with_weights(&weights)?.with_counts(&counts)?)
    }

    #[cfg(feature = "serde")]
    pub(super) fn is_valid(&self, totals: Totals) -> bool {
        let is_valid_row = |row: &WeightedRow| {
            !row.score.is_nan()
                && is_valid_weight(row.weight)
                && row.count.fract() == 0.0
                && row.count > 0.0
        };
        let weighted_count: f64 = self.weighted.iter().map(|row| row.count).sum();
        let observation_count =
            weighted_count + self.unweighted.positives() + self.unweighted.negatives();
        self.weighted.iter().all(is_valid_row)
            && (observation_count - totals.observation_count).abs() <= 1e-9 * observation_count
    }
}
