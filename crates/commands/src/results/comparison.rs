//! The comparison of two named models in one metric.

use evalcore::{Level, PairedTest, PairwiseComparison, Undefined};
use serde::{Deserialize, Serialize};

/// Why two values of a metric that is best at 0 cannot be ordered by a test of their difference.
pub(crate) const OPPOSITE_SIGNS: &str = "the two values lie on either side of 0";

/// A [`PairwiseComparison`] as the JSON has it: with names instead of indices, and flattened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NamedComparison {
    /// The model that was given first.
    pub a: String,
    /// The other model.
    pub b: String,
    /// The metric's name as typed.
    pub metric: String,
    /// The value of `a` minus that of `b`.
    pub difference: Option<f64>,
    /// The lower confidence bound of the difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low: Option<f64>,
    /// The upper confidence bound of the difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high: Option<f64>,
    /// The test, if it gave a p-value or an interval.
    pub test: Option<PairedTest>,
    /// The two-sided p-value.
    pub p_value: Option<f64>,
    /// The p-value after Holm's adjustment over this metric's pairs.
    pub p_adjusted: Option<f64>,
    /// Why there is no p-value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undefined: Option<String>,
}

impl NamedComparison {
    pub(crate) fn new(pair: &PairwiseComparison, metric: &str, models: &[impl AsRef<str>]) -> Self {
        let comparison = pair.comparison.ok();
        let interval = comparison.and_then(|comparison| comparison.difference.interval.ok());
        let p_value = pair.comparison.and_then(|comparison| comparison.p_value);
        Self {
            a: models[pair.a].as_ref().to_owned(),
            b: models[pair.b].as_ref().to_owned(),
            metric: metric.to_owned(),
            difference: comparison.map(|comparison| comparison.difference.value),
            low: interval.map(|interval| interval.low),
            high: interval.map(|interval| interval.high),
            test: comparison
                .map(|comparison| comparison.test)
                .filter(|_| p_value.is_ok() || interval.is_some()),
            p_value: p_value.ok(),
            p_adjusted: pair.p_adjusted,
            undefined: p_value.err().map(|cause| cause.to_string()),
        }
    }

    /// Finds the comparison of `first` and `second` in `metric`, and returns it with the sign that
    /// converts its difference to `first` minus `second`.
    pub(crate) fn find_pair<'a>(
        comparisons: &'a [Self],
        metric: &str,
        first: &str,
        second: &str,
    ) -> Option<(&'a Self, f64)> {
        let mut comparisons = comparisons.iter().filter(|comparison| comparison.metric == metric);
        comparisons.find_map(|comparison| match (&*comparison.a, &*comparison.b) {
            names if names == (first, second) => Some((comparison, 1.0)),
            names if names == (second, first) => Some((comparison, -1.0)),
            _ => None,
        })
    }

    /// Returns the confidence bounds of the difference.
    pub fn bounds(&self) -> Option<(f64, f64)> {
        self.low.zip(self.high)
    }

    /// Returns whether the adjusted p-value is significant at the confidence `level`.
    pub fn is_significant(&self, level: Level) -> bool {
        self.p_adjusted.is_some_and(|p_value| p_value < 2.0 * level.tail_probability())
    }

    /// Returns why the p-value or the interval is missing.
    pub(crate) fn undefined_reason(&self) -> String {
        self.undefined.clone().unwrap_or_else(|| Undefined::ZeroVariance.to_string())
    }

    /// Marks the test as unable to show which model is better, for the given `reason`.
    pub(crate) fn invalidate_test(&mut self, reason: &str) {
        self.p_adjusted = None;
        self.undefined = Some(reason.to_owned());
    }
}
