//! The tests of two models on the same rows, given their sufficient statistics.

use crate::distribution::{normal_sf, t_sf};
use crate::interval::{
    InfluenceMoments, JackknifeEstimate, SamplingError, bonett_price_interval,
    compute_corrected_range,
};
use crate::ranking::Ranking;
use crate::significance::mcnemar;
use crate::{Comparison, Estimate, Interval, IntervalMethod, Level, Metric, PairedTest, Undefined};

/// Returns the default test of `metric`.
pub(crate) fn select_test(metric: Metric, is_unweighted_iid: bool) -> PairedTest {
    match metric {
        Metric::Accuracy | Metric::ErrorRate if is_unweighted_iid => PairedTest::Mcnemar,
        Metric::RocAuc => PairedTest::Delong,
        _ => PairedTest::Influence,
    }
}

/// Two models' values of one metric on the same rows.
#[derive(Clone, Copy)]
pub(crate) struct PairedValues {
    pub(crate) test: PairedTest,
    metric: Metric,
    values: [f64; 2],
    difference: f64,
    is_unweighted_iid: bool,
    /// A margin that is added in quadrature to the interval, except where it would include 0.
    extra_margin: f64,
    level: Level,
}

impl PairedValues {
    pub(crate) fn new(
        metric: Metric,
        values: [f64; 2],
        is_unweighted_iid: bool,
        level: Level,
    ) -> Self {
        let test = select_test(metric, is_unweighted_iid);
        let difference = values[0] - values[1];
        Self { test, metric, values, difference, is_unweighted_iid, extra_margin: 0.0, level }
    }

    /// Tests `difference`, which is that of two means over folds, instead of that of the values.
    pub(crate) fn with_cross_validated_difference(self, difference: f64) -> Self {
        Self { test: PairedTest::CvInfluence, difference, ..self }
    }

    /// Allows for misranked rows that a sample may lack, if both AUCs are near 0 or 1. Such a sample
    /// has both a small difference and a small variance, so DeLong's test stays valid but its
    /// interval is too short on the side away from 0.
    pub(crate) fn with_auc_allowance(
        self,
        ranking: &Ranking,
        compute_mean_weight: impl FnOnce() -> f64,
    ) -> Self {
        const MAX_MISRANKED_FRACTION: f64 = 0.2;
        const MAX_MISRANKED_ROW_COUNT: f64 = 3.0;
        /// The change in placement of one more misranked row, for each unit of the critical z.
        const PLACEMENT_CHANGE: f64 = 0.25;
        let [first, second] = self.values.map(|auc| auc.min(1.0 - auc));
        let misranked_fraction = first.max(second);
        if misranked_fraction >= MAX_MISRANKED_FRACTION {
            return self;
        }
        let class_size = ranking.positives().min(ranking.negatives()) / compute_mean_weight();
        if misranked_fraction * class_size >= MAX_MISRANKED_ROW_COUNT {
            return self;
        }
        Self { extra_margin: PLACEMENT_CHANGE * self.level.critical_z() / class_size, ..self }
    }

    /// Runs McNemar's test. `discordant` counts the rows, out of `row_count`, that only the first
    /// and only the second model predicts correctly.
    pub(crate) fn test_discordant(self, mut discordant: [f64; 2], row_count: f64) -> Comparison {
        if self.metric == Metric::ErrorRate {
            discordant.reverse();
        }
        let interval = bonett_price_interval(discordant, row_count, self.level);
        let p_value = mcnemar(discordant[0] as u64, discordant[1] as u64).p_value;
        self.to_comparison(Ok(interval), Ok(p_value))
    }

    /// Runs the test on the `moments` of the differences of the influence values.
    /// `compute_first_moments` returns those of the first model alone.
    pub(crate) fn test_influence(
        self,
        moments: &InfluenceMoments,
        compute_first_moments: impl FnOnce() -> Result<InfluenceMoments, Undefined>,
    ) -> Comparison {
        let method = self.select_method();
        let SamplingError { standard_error, degrees_of_freedom, .. } = match moments
            .compute_sampling_error()
        {
            Ok(sampling_error) => sampling_error,
            // Models that agree on every row do not differ, but two that are both perfect may.
            Err(Undefined::ZeroVariance) if self.difference == 0.0 => {
                let sampling_error =
                    compute_first_moments().and_then(|moments| moments.compute_sampling_error());
                let interval =
                    sampling_error.map(|_| Interval::symmetric(0.0, self.extra_margin, method));
                return self.to_comparison(interval, Ok(1.0));
            }
            Err(Undefined::ZeroVariance) => return self.to_untested(Undefined::ConstantDifference),
            Err(cause) => return self.to_untested(cause),
        };
        let statistic = self.difference.abs() / standard_error;
        // DeLong's test as published uses the normal distribution, and assumes unweighted iid rows.
        let is_normal = self.test == PairedTest::Delong && self.is_unweighted_iid;
        let (critical_value, tail_probability) = if is_normal {
            (self.level.critical_z(), normal_sf(statistic))
        } else {
            (self.level.critical_t(degrees_of_freedom), t_sf(statistic, degrees_of_freedom))
        };
        let margin = critical_value * standard_error;
        let mut interval = Interval::symmetric(self.difference, margin, method);
        let wide = Interval::symmetric(self.difference, margin.hypot(self.extra_margin), method);
        interval.low = if interval.low > 0.0 { interval.low } else { wide.low };
        interval.high = if interval.high < 0.0 { interval.high } else { wide.high };
        self.to_comparison(Ok(interval), Ok((2.0 * tail_probability).min(1.0)))
    }

    /// Runs the test on the `moments` of the differences of the pseudo-values of `estimates`.
    pub(crate) fn test_jackknife(
        mut self,
        estimates: [JackknifeEstimate; 2],
        moments: &InfluenceMoments,
    ) -> Comparison {
        if self.test == PairedTest::Influence {
            self.test = PairedTest::Jackknife;
        }
        let error = match moments.compute_sampling_error() {
            Ok(error) => error,
            Err(cause) => return self.to_untested(cause),
        };
        let [lhs, rhs] = estimates;
        let [lower, upper] =
            compute_corrected_range(self.difference, lhs.bias_correction - rhs.bias_correction);
        // The corrected difference that is nearest to 0, if it has the sign of the reported one.
        let distance = if self.difference == 0.0 {
            0.0
        } else if self.difference > 0.0 {
            lower.max(0.0)
        } else {
            (-upper).max(0.0)
        };
        let tail_probability = t_sf(distance / error.standard_error, error.degrees_of_freedom);
        let margin = self.level.critical_t(error.degrees_of_freedom) * error.standard_error;
        // The bias from absent classes scales a difference, and leaves a difference of 0 unchanged.
        let factor = (lhs.bias_allowance[0].max(lhs.bias_allowance[1]) / 2.0).exp();
        let widen = |bound: f64, direction: f64| {
            if bound * direction > 0.0 { bound * factor } else { bound / factor }
        };
        let mut interval = Interval {
            low: widen(lower - margin, -1.0),
            high: widen(upper + margin, 1.0),
            method: self.select_method(),
        };
        if distance == 0.0 {
            interval = interval.extend_to(Interval::symmetric(0.0, 0.0, interval.method));
        }
        self.to_comparison(Ok(interval), Ok((2.0 * tail_probability).min(1.0)))
    }

    fn select_method(self) -> IntervalMethod {
        match self.test {
            PairedTest::Delong => IntervalMethod::Delong,
            PairedTest::Jackknife => IntervalMethod::Jackknife,
            PairedTest::CvInfluence => IntervalMethod::CvInfluence,
            _ => IntervalMethod::Influence,
        }
    }

    /// Returns the difference without an interval or a p-value.
    pub(crate) fn to_untested(self, cause: Undefined) -> Comparison {
        self.to_comparison(Err(cause), Err(cause))
    }

    fn to_comparison(
        self,
        interval: Result<Interval, Undefined>,
        p_value: Result<f64, Undefined>,
    ) -> Comparison {
        let (min, max) = self.metric.definition().range;
        Comparison {
            difference: Estimate::clamped(self.difference, interval, (min - max, max - min)),
            p_value,
            test: self.test,
        }
    }
}
