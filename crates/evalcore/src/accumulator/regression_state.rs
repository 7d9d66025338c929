//! The one-pass state of a regression metric.

use super::feature_moments::FeatureMoments;
use super::totals::Totals;
use crate::catalog::RegressionFormula;
use crate::interval::Transform;
use crate::regression::{Buffers, ErrorSums, Linearization};
use crate::{Evaluation, Interval, Level, Metric, Result};

/// A metric's sums, and the moments of its features at the linearization of those sums.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct RegressionState {
    pub(super) sums: ErrorSums,
    moments: FeatureMoments,
}

impl RegressionState {
    pub(super) fn new(metric: Metric, formula: RegressionFormula) -> Result<Self> {
        let sums = ErrorSums::new([metric])?;
        let feature_count = Linearization::new(metric, formula, &sums).feature_count();
        Ok(Self { sums, moments: FeatureMoments::new(feature_count) })
    }

    pub(super) fn from_batch(
        metric: Metric,
        formula: RegressionFormula,
        batch: &Evaluation<'_>,
    ) -> Result<Self> {
        let pairs = batch.get_pairs("Accumulator::update")?;
        let sums = ErrorSums::from_pairs(&pairs, metric)?;
        let linearization = Linearization::new(metric, formula, &sums);
        let moments =
            FeatureMoments::from_rows(&batch.design, linearization.feature_count(), |rows| {
                Ok(linearization.compute_features(pairs.get_block(rows, &mut Buffers::default())))
            })?;
        Ok(Self { sums, moments })
    }

    pub(super) fn merge(&mut self, mut other: Self, metric: Metric, formula: RegressionFormula) {
        let [lhs, rhs] =
            [&self.sums, &other.sums].map(|sums| Linearization::new(metric, formula, sums));
        self.sums.merge_unchecked(&other.sums);
        let merged = Linearization::new(metric, formula, &self.sums);
        for (moments, linearization) in [(&mut self.moments, lhs), (&mut other.moments, rhs)] {
            let matrix = linearization.map_features_to(&merged);
            moments.map_features(|new, old| matrix[new][old]);
        }
        self.moments.merge(other.moments);
    }

    pub(super) fn compute_interval(
        &self,
        metric: Metric,
        formula: RegressionFormula,
        totals: Totals,
        level: Level,
    ) -> Result<Interval> {
        let value = self.sums.value(metric)?;
        let linearization = Linearization::new(metric, formula, &self.sums);
        let magnitude = match linearization.transform {
            // Signed errors can cancel, and 0 says nothing about their scale.
            Transform::Identity if value == 0.0 => self.moments.get_scale(0) / totals.weight,
            transform => transform.compute_magnitude(value),
        };
        let moments =
            self.moments.to_influence_moments(0, linearization.slope(), totals.weight, magnitude);
        Ok(linearization.transform.compute_interval(value, &moments, level)?)
    }

    #[cfg(feature = "serde")]
    pub(super) fn is_valid(
        &self,
        metric: Metric,
        formula: RegressionFormula,
        totals: Totals,
    ) -> bool {
        let feature_count = Linearization::new(metric, formula, &self.sums).feature_count();
        ErrorSums::new([metric]).is_ok_and(|empty| empty.has_same_terms(&self.sums))
            && self.sums.is_valid()
            && self.moments.is_valid(feature_count, totals.observation_count)
    }
}
