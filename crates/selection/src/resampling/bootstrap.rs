use evalcore::interval::{bca, percentile};
use evalcore::{Estimate, Evaluation, Metric, Undefined, transpose_undefined};
use splits::{Resampler, Rows};

use super::acceleration::estimate_acceleration;
use super::population::Population;
use super::settings::Resampling;
use super::statistic::{Statistic, prepare_statistic};
use super::units::{SamplingUnits, find_resampling_groups};
use crate::error::Result;
use crate::metric_value::require_finite;

/// A statistic with its bootstrap interval.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BootstrapResult {
    /// The value on the original data. It has no interval if the replicates are all equal, or if
    /// the statistic is undefined on most resamples.
    pub estimate: Estimate,
    /// The value on each resample on which it is defined. It is empty if nothing was resampled.
    pub replicates: Vec<f64>,
    /// The number of resamples on which it is undefined.
    pub undefined_count: usize,
}

impl BootstrapResult {
    /// Wraps a default `estimate`, for data on which the bootstrap is invalid because of `cause`.
    fn from_default_estimate(mut estimate: Estimate, cause: Undefined) -> Self {
        if estimate.interval == Err(Undefined::NoDefaultInterval) {
            estimate.interval = Err(cause);
        }
        Self { estimate, replicates: Vec::new(), undefined_count: 0 }
    }
}

impl Resampling {
    /// Computes `metric` of `model` with its bootstrap interval.
    ///
    /// The bootstrap is invalid with crossed groups or serial dependence, and for the ECE. The result
    /// then has the metric's default interval, or [`Undefined::DependentRows`] if there is none.
    ///
    /// # Errors
    ///
    /// If the metric is undefined on the original data, there are no classes to stratify by, or
    /// unless there are from 2 to 1,000,000 resamples.
    pub fn interval(&self, model: &Evaluation<'_>, metric: Metric) -> Result<BootstrapResult> {
        let value = model.value(metric)?;
        let groups = match find_resampling_groups(model, None, metric) {
            Ok(groups) if metric.supports_bootstrap_interval() => groups,
            groups => {
                let cause = groups.err().unwrap_or(Undefined::NoDefaultInterval);
                return Ok(BootstrapResult::from_default_estimate(
                    model.estimate(metric, self.level)?,
                    cause,
                ));
            }
        };
        let (population, statistic) =
            prepare_statistic(model, None, metric, groups, self.is_stratified)?;
        self.run_bootstrap(value, &population, &statistic)
    }

    /// Computes `metric` of `a` minus that of `b`, with its paired bootstrap interval. With crossed
    /// groups or serial dependence, it falls back to the default as [`interval`](Self::interval) does.
    ///
    /// # Errors
    ///
    /// As [`interval`](Self::interval), or if `a` and `b` are not of the same rows.
    pub fn difference(
        &self,
        a: &Evaluation<'_>,
        b: &Evaluation<'_>,
        metric: Metric,
    ) -> Result<BootstrapResult> {
        self.bootstrap_difference(a.compare(b, metric, self.level)?.difference, [a, b], metric)
    }

    /// Computes any `statistic` with its bootstrap interval. The closure receives the row indices of
    /// a resample, ascending and with repeats. It is undefined where it returns NaN or an infinity.
    ///
    /// # Errors
    ///
    /// As [`interval`](Self::interval), or if `rows` have times.
    pub fn interval_of(
        &self,
        rows: impl Into<Rows>,
        statistic: impl Fn(&[usize]) -> f64 + Sync,
    ) -> Result<BootstrapResult> {
        let population = Population::Units(SamplingUnits::new(&rows.into(), self.is_stratified)?);
        let statistic =
            |counts: &[u32]| Ok(require_finite(statistic(&Resampler::expand_counts(counts))));
        self.run_bootstrap(statistic(&population.count_remaining(&[]))??, &population, &statistic)
    }

    /// Bootstraps the difference of two paired models, given its `default` estimate.
    pub(super) fn bootstrap_difference(
        &self,
        default: Estimate,
        [a, b]: [&Evaluation<'_>; 2],
        metric: Metric,
    ) -> Result<BootstrapResult> {
        let groups = match find_resampling_groups(a, Some(b), metric) {
            Ok(groups) => groups,
            Err(cause) => return Ok(BootstrapResult::from_default_estimate(default, cause)),
        };
        let (population, statistic) =
            prepare_statistic(a, Some(b), metric, groups, self.is_stratified)?;
        self.run_bootstrap(default.value, &population, &statistic)
    }

    fn run_bootstrap(
        &self,
        value: f64,
        population: &Population,
        statistic: &Statistic<'_>,
    ) -> Result<BootstrapResult> {
        let values =
            self.draw_replicates("resample", |stream| statistic(&population.draw_counts(stream)))?;
        let replicates = Vec::from_iter(values.iter().flatten().copied());
        let undefined_count = values.len() - replicates.len();
        let interval = match values.iter().find_map(|value| value.err()) {
            Some(cause) if undefined_count > replicates.len() => Err(cause),
            _ if self.is_percentile => transpose_undefined(percentile(&replicates, self.level))?,
            _ => {
                let acceleration = estimate_acceleration(population, statistic, self.seed)?;
                transpose_undefined(bca(&replicates, value, acceleration, self.level))?
            }
        };
        Ok(BootstrapResult { estimate: Estimate { value, interval }, replicates, undefined_count })
    }
}
