//! The one-pass state of a mean over forecasts: log loss, the Brier score or top-k accuracy.

use super::feature_moments::FeatureMoments;
use super::totals::Totals;
use crate::catalog::{DefaultInterval, RowScore};
use crate::evaluation::{ClassifierOutputs, select_mean_transform};
use crate::interval::{SamplingDesign, TrialStatistic, compute_effective_size, wilson_interval};
use crate::probability::Mean;
use crate::{Interval, Level, Metric, Result};

/// The feature that is a row's score minus the mean.
const RESIDUAL: usize = 0;
/// The feature that is 1.
const CONSTANT: usize = 1;
const FEATURE_COUNT: usize = 2;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct MeanState {
    pub(super) mean: Mean,
    moments: FeatureMoments,
    /// Whether any batch had scores for more than two classes.
    pub(super) is_multiclass: bool,
}

impl MeanState {
    pub(super) fn new(metric: Metric) -> Self {
        Self {
            mean: Mean::new(metric),
            moments: FeatureMoments::new(FEATURE_COUNT),
            is_multiclass: false,
        }
    }

    pub(super) fn from_batch(
        metric: Metric,
        row_score: RowScore,
        batch: &ClassifierOutputs<'_>,
        design: &SamplingDesign<'_>,
    ) -> Result<Self> {
        let forecasts = batch.to_forecasts(design)?;
        let mean = forecasts.mean(metric)?;
        let center = get_center(&mean);
        let moments = FeatureMoments::from_rows(design, FEATURE_COUNT, |rows| {
            let mut features = vec![vec![1.0; rows.len()]; FEATURE_COUNT];
            forecasts.fill_row_scores(row_score, rows, &mut features[RESIDUAL])?;
            features[RESIDUAL].iter_mut().for_each(|score| *score -= center);
            Ok(features)
        })?;
        Ok(Self { mean, moments, is_multiclass: batch.has_multiclass_scores() })
    }

    pub(super) fn merge(&mut self, mut other: Self) {
        let [lhs_center, rhs_center] = [&self.mean, &other.mean].map(get_center);
        self.mean.merge_unchecked(&other.mean);
        let merged_center = get_center(&self.mean);
        for (moments, center) in [(&mut self.moments, lhs_center), (&mut other.moments, rhs_center)]
        {
            moments.map_features(|new, old| match (new, old) {
                (RESIDUAL, CONSTANT) => center - merged_center,
                _ => f64::from(new == old),
            });
        }
        self.moments.merge(other.moments);
        self.is_multiclass |= other.is_multiclass;
    }

    pub(super) fn compute_interval(
        &self,
        metric: Metric,
        totals: Totals,
        level: Level,
    ) -> Result<Interval> {
        let value = self.mean.value()?;
        let get_moments = |feature, magnitude| {
            self.moments.to_influence_moments(feature, 1.0, totals.weight, magnitude)
        };
        if metric.definition().interval != DefaultInterval::Wilson {
            let transform = select_mean_transform(metric, self.is_multiclass);
            return Ok(transform.compute_interval(value, &get_moments(RESIDUAL, value), level)?);
        }
        if !totals.is_weighted {
            return Ok(wilson_interval(value, totals.weight, level));
        }
        let get_unit_moments = |statistic| match statistic {
            TrialStatistic::Indicator => get_moments(CONSTANT, 1.0),
            TrialStatistic::Residual => get_moments(RESIDUAL, 1.0),
        };
        let size =
            compute_effective_size(value, &get_moments(CONSTANT, 1.0), get_unit_moments, level);
        Ok(wilson_interval(value, size, level))
    }

    #[cfg(feature = "serde")]
    pub(super) fn is_valid(&self, metric: Metric, totals: Totals) -> bool {
        self.mean.is_valid(metric) && self.moments.is_valid(FEATURE_COUNT, totals.observation_count)
    }
}

/// Returns the value that residuals are measured from: the mean, or 0 while it is undefined.
fn get_center(mean: &Mean) -> f64 {
    mean.value().unwrap_or(0.0)
}
