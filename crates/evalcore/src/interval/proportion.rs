//! Intervals of proportions, and the effective sample size under weights and groups.

use super::{Influence, InfluenceMoments, Interval, IntervalMethod, Level, Transform};
use crate::{InputError, Result};

/// Computes Wilson's interval for the proportion of `successes` among `trials`.
///
/// # Errors
///
/// If `trials` is 0 or less than `successes`.
///
/// ```
/// let interval = evalcore::interval::wilson(4, 5, Default::default())?;
/// assert_eq!(format!("{:.3} {:.3}", interval.low, interval.high), "0.376 0.964");
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn wilson(successes: u64, trials: u64, level: Level) -> Result<Interval> {
    let min_trials = successes.max(1);
    if trials < min_trials {
        return Err(InputError::setting("trials", trials, format!("at least {min_trials}")).into());
    }
    Ok(wilson_interval(successes as f64 / trials as f64, trials as f64, level))
}

/// Computes Wilson's interval for a `proportion`. `sample_size` may be fractional.
pub(crate) fn wilson_interval(proportion: f64, sample_size: f64, level: Level) -> Interval {
    let k = level.critical_z().powi(2) / sample_size;
    // The smaller root x of (p - x)² = k x (1 - x), in the form that is exactly 0 at p = 0.
    let compute_lower_bound = |p: f64| {
        let root = (k * (k + 4.0 * p * (1.0 - p))).sqrt();
        2.0 * p * p / (2.0 * p + k + root)
    };
    Interval {
        low: compute_lower_bound(proportion),
        high: 1.0 - compute_lower_bound(1.0 - proportion),
        method: IntervalMethod::Wilson,
    }
}

/// Computes Bonett and Price's (2012) interval for the difference of two paired proportions.
/// `discordant` counts the rows that are a success only in the first and only in the second.
pub(crate) fn bonett_price_interval(
    discordant: [f64; 2],
    row_count: f64,
    level: Level,
) -> Interval {
    let [first, second] = discordant.map(|count| (count + 1.0) / (row_count + 2.0));
    let variance = (first + second - (first - second).powi(2)) / (row_count + 2.0);
    let margin = level.critical_z() * variance.sqrt();
    Interval::symmetric(first - second, margin, IntervalMethod::BonettPrice)
}

/// A per-row statistic that the effective sample size of a proportion depends on. It is 0 for a row
/// that is not a trial.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TrialStatistic {
    /// 1 for every trial.
    Indicator,
    /// The trial's success value, from 0 to 1, minus the proportion.
    Residual,
}

impl TrialStatistic {
    /// Evaluates the statistic for a row whose `success_value` is `None` if it is not a trial.
    #[inline]
    pub(crate) fn evaluate(self, success_value: Option<f64>, proportion: f64) -> f64 {
        let (slope, intercept) = match self {
            Self::Indicator => (0.0, 1.0),
            Self::Residual => (1.0, -proportion),
        };
        // Whether a row is a trial is unpredictable, so this multiplies instead of branching.
        f64::from(success_value.is_some()) * (intercept + slope * success_value.unwrap_or(0.0))
    }

    /// Returns the influence on the mean of the statistic over the trials. `inverse_trial_fraction`
    /// is the total weight divided by the weight of the trials.
    pub(crate) fn to_influence<'a>(
        self,
        proportion: f64,
        inverse_trial_fraction: f64,
        success_value: impl Fn(usize) -> Option<f64> + Clone + Sync + 'a,
    ) -> Influence<'a> {
        let is_trial = success_value.clone();
        let compute_row =
            move |row| self.evaluate(success_value(row), proportion) * inverse_trial_fraction;
        let mut influence = Influence::from_rows(proportion, Transform::Identity, compute_row);
        influence.magnitude = 1.0;
        influence.with_denominator_mask(move |row| [is_trial(row).is_some(); 2])
    }
}

/// Computes the number of unweighted, independent trials that would estimate `proportion` with the
/// same variance (Korn and Graubard, 1998).
///
/// `row_indicator` holds the moments of [`TrialStatistic::Indicator`] over rows, ignoring groups.
/// `compute_unit_moments` returns those of a statistic over the sampling units.
pub(crate) fn compute_effective_size(
    proportion: f64,
    row_indicator: &InfluenceMoments,
    compute_unit_moments: impl FnOnce(TrialStatistic) -> InfluenceMoments,
    level: Level,
) -> f64 {
    // Without successes or without failures, each unit has to count as a single trial.
    let (variance, statistic) = match proportion * (1.0 - proportion) {
        variance if variance > 0.0 => (variance, TrialStatistic::Residual),
        _ => (1.0, TrialStatistic::Indicator),
    };
    let unit_moments = compute_unit_moments(statistic);
    if unit_moments.unit_count() < 2.0 {
        return 1.0;
    }
    // Kish's effective size, from the weights alone, is the upper limit.
    let kish_size = row_indicator.sum_of_squares().recip();
    let size = (variance / unit_moments.sum_of_squares()).min(kish_size);
    // With few groups, the variance estimate itself has few degrees of freedom.
    let dof_correction = |n: f64| (n - 1.0) / n / level.critical_t(n - 1.0).powi(2);
    size * dof_correction(unit_moments.unit_count()) / dof_correction(row_indicator.unit_count())
}
