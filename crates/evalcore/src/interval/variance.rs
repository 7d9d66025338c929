//! The variance of an estimate under a sampling design, from the rows' influence values.

use std::ops::Range;

use outsample_base::parallel;

use super::dependence::TimeColumn;
use super::groups::{Groups, apply_variance_floor, compute_group_moments, sum_by_group};
use super::serial::SerialStatistics;
use super::{
    Influence, InfluenceMoments, Interval, Level, SamplingDesign, SamplingError, SerialDependence,
    Transform, TrialStatistic, compute_effective_size, wilson_interval,
};
use crate::Undefined;
use crate::summation::{ROWS_PER_BLOCK, ROWS_PER_TASK};

/// The largest factor by which serial dependence is taken to increase the skewness of an estimate.
const MAX_SKEWNESS_INFLATION: f64 = 3.0;

impl SamplingDesign<'_> {
    /// Computes the interval that follows from the rows' influence values.
    pub(crate) fn compute_interval(
        &self,
        influence: &Influence<'_>,
        level: Level,
    ) -> Result<Interval, Undefined> {
        let moments = self.compute_moments(influence, influence.magnitude)?;
        influence.transform.compute_interval(influence.value, &moments, level)
    }

    /// Computes the moments of the units' contributions to an estimate of about this `magnitude`.
    pub(crate) fn compute_moments(
        &self,
        influence: &Influence<'_>,
        magnitude: f64,
    ) -> Result<InfluenceMoments, Undefined> {
        self.finish_moments(self.compute_unit_moments(influence, magnitude)?, influence)
    }

    /// Computes the moments as [`compute_moments`](Self::compute_moments) does, given those of each
    /// active group column.
    pub(crate) fn compute_moments_from_groups(
        &self,
        influence: &Influence<'_>,
        magnitude: f64,
        group_moments: Vec<InfluenceMoments>,
    ) -> Result<InfluenceMoments, Undefined> {
        self.finish_moments(self.combine_sources(influence, magnitude, &group_moments)?, influence)
    }

    /// Adds the pseudocounts of `influence` to `moments`, and applies the adjustment.
    fn finish_moments(
        &self,
        moments: InfluenceMoments,
        influence: &Influence<'_>,
    ) -> Result<InfluenceMoments, Undefined> {
        let moments = moments.add_pseudocount_variance(influence.pseudocount_variance);
        self.get_adjustment().map_or(Ok(moments), |adjustment| adjustment.adjust_moments(moments))
    }

    fn compute_unit_moments(
        &self,
        influence: &Influence<'_>,
        magnitude: f64,
    ) -> Result<InfluenceMoments, Undefined> {
        let group_moments = self.iter_active_groups().map(|column| {
            apply_variance_floor(
                self.compute_cluster_moments(influence, magnitude, &column.groups),
                || self.compute_row_moments(influence, magnitude, self.total_weight()),
            )
        });
        self.combine_sources(influence, magnitude, &Vec::from_iter(group_moments))
    }

    fn compute_cluster_moments(
        &self,
        influence: &Influence<'_>,
        magnitude: f64,
        groups: &Groups,
    ) -> InfluenceMoments {
        let sums =
            sum_by_group(influence, &groups.codes, groups.group_count, self.combined_weights());
        compute_group_moments(sums, magnitude, self.total_weight())
    }

    /// Combines `group_moments` with the time column. Of several sources of dependence, each adds
    /// its excess over the variance for independent rows, and the smallest degrees of freedom apply.
    fn combine_sources(
        &self,
        influence: &Influence<'_>,
        magnitude: f64,
        group_moments: &[InfluenceMoments],
    ) -> Result<InfluenceMoments, Undefined> {
        let times = self.get_active_times();
        if let (&[moments], None) = (group_moments, times) {
            return Ok(moments);
        }
        let row_moments = self.compute_row_moments(influence, magnitude, self.total_weight());
        if group_moments.is_empty() && times.is_none() {
            return Ok(row_moments);
        }
        let row_error = row_moments.compute_sampling_error_or_zero()?;
        let errors = group_moments.iter().map(InfluenceMoments::compute_sampling_error_or_zero);
        let mut errors = errors.collect::<Result<Vec<_>, _>>()?;
        if let Some(times) = times {
            let statistics = self.analyze_series(influence, row_moments.magnitude(), times)?;
            let variance =
                statistics.compute_variance(influence.transform != Transform::Identity)?;
            let standard_error = variance.sqrt() * row_moments.magnitude();
            // Skewness falls with the root of the effective number of rows, as the error does.
            let inflation = (standard_error / row_error.standard_error).min(MAX_SKEWNESS_INFLATION);
            let error = SamplingError {
                standard_error,
                degrees_of_freedom: statistics.degrees_of_freedom(),
                skewness: row_error.skewness * inflation,
            };
            if errors.is_empty() && times.mode == SerialDependence::Assumed {
                return Ok(row_moments.replace_sampling_error(error));
            }
            errors.push(error);
        }
        let row_variance = row_moments.to_relative_variance(row_error.standard_error);
        let mut variance = row_variance;
        let mut degrees_of_freedom = f64::INFINITY;
        let mut largest = row_error;
        for error in errors {
            variance +=
                (row_moments.to_relative_variance(error.standard_error) - row_variance).max(0.0);
            degrees_of_freedom = degrees_of_freedom.min(error.degrees_of_freedom);
            if error.standard_error > largest.standard_error {
                largest = error;
            }
        }
        Ok(row_moments.replace_sampling_error(SamplingError {
            standard_error: variance.sqrt() * row_moments.magnitude(),
            degrees_of_freedom,
            skewness: largest.skewness,
        }))
    }

    /// Analyzes the contributions of the blocks of `times`, divided by `magnitude`.
    fn analyze_series(
        &self,
        influence: &Influence<'_>,
        magnitude: f64,
        times: &TimeColumn,
    ) -> Result<SerialStatistics, Undefined> {
        times.has_enough_times().ok_or(Undefined::TooFewTimes)?;
        let Groups { codes, group_count } = &times.blocks;
        let sums = sum_by_group(influence, codes, *group_count, self.combined_weights());
        let contributions =
            sums.iter().map(|sums| sums.influence / self.total_weight() / magnitude);
        Ok(SerialStatistics::new(&Vec::from_iter(contributions)))
    }

    /// Tests whether the values of `influence` are serially dependent.
    pub(crate) fn test_serial_dependence(&self, influence: &Influence<'_>) -> bool {
        let moments = self.compute_row_moments(influence, influence.magnitude, self.total_weight());
        if let Some(times) = self.get_active_times()
            && let Ok(error) = moments.compute_sampling_error()
            && let Ok(statistics) = self.analyze_series(influence, moments.magnitude(), times)
        {
            return statistics
                .is_dependence_significant(moments.to_relative_variance(error.standard_error));
        }
        false
    }

    /// Computes the moments with each observation as a unit, ignoring groups and pseudocounts.
    /// `total_weight` is that of the whole sample, of which these rows may be one batch.
    pub(crate) fn compute_row_moments(
        &self,
        influence: &Influence<'_>,
        magnitude: f64,
        total_weight: f64,
    ) -> InfluenceMoments {
        let weights = self.weights();
        let counts = self.counts();
        let inverse_total = total_weight.recip();
        let compute_task = |rows: Range<usize>| {
            let mut moments = InfluenceMoments::new(magnitude);
            let mut buffer = vec![0.0; rows.len().min(ROWS_PER_BLOCK)];
            for rows in parallel::split_range(rows, ROWS_PER_BLOCK) {
                let values = &mut buffer[..rows.len()];
                influence.fill(rows.clone(), values);
                values.iter_mut().for_each(|value| *value *= inverse_total);
                if weights.is_none() && counts.is_none() && influence.strata.is_none() {
                    moments.add_each(values);
                    continue;
                }
                for (row, value) in rows.zip(values) {
                    let weight = weights.as_ref().map_or(1.0, |weights| weights.at(row));
                    let count = counts.as_ref().map_or(1.0, |counts| counts.at(row));
                    if weight * count > 0.0 {
                        let is_positive =
                            influence.strata.is_some_and(|(truth, code)| truth[row] == code);
                        moments.add(usize::from(is_positive), weight * *value, count);
                    }
                }
            }
            moments
        };
        parallel::map_blocks(self.row_count(), ROWS_PER_TASK, compute_task)
            .into_iter()
            .fold(InfluenceMoments::new(magnitude), InfluenceMoments::merge)
    }

    /// Computes the effective sample size of a `proportion` among trials of weight `trial_weight`.
    /// `success_value` returns a row's outcome from 0 to 1, or `None` if the row is not a trial.
    pub(crate) fn compute_effective_size(
        &self,
        proportion: f64,
        trial_weight: f64,
        success_value: impl Fn(usize) -> Option<f64> + Sync,
        level: Level,
    ) -> Result<f64, Undefined> {
        if self.weights().is_none() && !self.has_dependence() {
            return Ok(trial_weight);
        }
        if !(proportion > 0.0 && proportion < 1.0) {
            let is_trial = |row| success_value(row).is_some();
            return Ok(self.count_independent_trials(trial_weight, is_trial, level));
        }
        let to_influence = |statistic: TrialStatistic| {
            statistic.to_influence(proportion, self.total_weight() / trial_weight, &success_value)
        };
        let indicator = to_influence(TrialStatistic::Indicator);
        let row_indicator = self.compute_row_moments(&indicator, 1.0, self.total_weight());
        let unit_moments =
            self.compute_unit_moments(&to_influence(TrialStatistic::Residual), 1.0)?;
        Ok(compute_effective_size(proportion, &row_indicator, |_| unit_moments, level))
    }

    /// Computes the effective number of trials of weight `trial_weight`, if each group or time
    /// counts as a single trial.
    pub(crate) fn count_independent_trials(
        &self,
        trial_weight: f64,
        is_trial: impl Fn(usize) -> bool + Sync,
        level: Level,
    ) -> f64 {
        if self.weights().is_none() && !self.has_dependence() {
            return trial_weight;
        }
        let success_value = |row| is_trial(row).then_some(1.0);
        let indicator = TrialStatistic::Indicator.to_influence(
            1.0,
            self.total_weight() / trial_weight,
            success_value,
        );
        let row_indicator = self.compute_row_moments(&indicator, 1.0, self.total_weight());
        let compute_size =
            |moments| compute_effective_size(1.0, &row_indicator, |_| moments, level);
        let clusters = self.iter_active_groups().map(|column| &column.groups);
        clusters
            .chain(self.get_active_times().map(|column| &column.blocks))
            .map(|groups| compute_size(self.compute_cluster_moments(&indicator, 1.0, groups)))
            .reduce(f64::min)
            .unwrap_or_else(|| compute_size(row_indicator))
    }

    /// Applies the adjustment, if any, to the effective `size` of a metric whose variance is
    /// `trial_variance / size`.
    pub(crate) fn adjust_size(&self, size: f64, trial_variance: f64, level: Level) -> f64 {
        self.get_adjustment()
            .map_or(size, |adjustment| adjustment.adjust_size(size, trial_variance, level))
    }

    /// Computes Wilson's interval for the mean `value` of the rows' success values.
    pub(crate) fn compute_wilson_interval(
        &self,
        value: f64,
        success_value: impl Fn(usize) -> f64 + Sync,
        level: Level,
    ) -> Result<Interval, Undefined> {
        let success_value = |row| Some(success_value(row));
        let size = self.compute_effective_size(value, self.total_weight(), success_value, level)?;
        Ok(wilson_interval(value, self.adjust_size(size, value * (1.0 - value), level), level))
    }
}
