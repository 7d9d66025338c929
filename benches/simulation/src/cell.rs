//! The results of one metric or test under one condition.

use evalcore::{Interval, Undefined};

/// The significance level of every simulated test.
const SIGNIFICANCE_LEVEL: f64 = 0.05;

/// The intervals and p-values from the samples of one metric or test under one condition.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// Whether the samples have fewer than 100 rows, or fewer than 20 of a class.
    pub is_small: bool,
    estimates: Vec<f64>,
    interval_widths: Vec<f64>,
    covered_count: usize,
    test_count: usize,
    p_value_count: usize,
    rejection_count: usize,
}

impl Cell {
    /// Creates an empty cell for samples of `row_count` rows whose rarest class has
    /// `min_class_fraction` of them.
    pub(crate) fn new(row_count: usize, min_class_fraction: f64) -> Self {
        let is_small = row_count < 100 || row_count as f64 * min_class_fraction < 20.0;
        Self { is_small, ..Self::default() }
    }

    /// Records one sample's `estimate` of `true_value`, and its confidence `interval`.
    pub(crate) fn add_interval(
        &mut self,
        estimate: f64,
        interval: Result<Interval, Undefined>,
        true_value: f64,
    ) {
        self.estimates.push(estimate);
        if let Ok(interval) = interval {
            self.interval_widths.push(interval.high - interval.low);
            self.covered_count += usize::from(interval.contains(true_value));
        }
    }

    /// Records one sample's `p_value`.
    pub(crate) fn add_p_value(&mut self, p_value: Result<f64, Undefined>) {
        self.add_decision(p_value.map(|p_value| p_value <= SIGNIFICANCE_LEVEL));
    }

    /// Records whether a test rejected the null hypothesis on one sample.
    pub(crate) fn add_decision(&mut self, is_rejected: Result<bool, Undefined>) {
        self.test_count += 1;
        self.p_value_count += usize::from(is_rejected.is_ok());
        self.rejection_count += usize::from(is_rejected == Ok(true));
    }

    /// Returns the number of recorded samples.
    pub fn sample_count(&self) -> usize {
        self.estimates.len().max(self.test_count)
    }

    /// Returns the number of intervals that contain the true value, and the number of intervals.
    pub fn coverage_counts(&self) -> (usize, usize) {
        (self.covered_count, self.interval_widths.len())
    }

    /// Returns the number of rejections, and the number of tests. A sample without a p-value counts
    /// as a test that does not reject.
    pub fn rejection_counts(&self) -> (usize, usize) {
        (self.rejection_count, self.test_count)
    }

    /// Returns the fraction of the samples with a p-value.
    pub(crate) fn p_value_fraction(&self) -> f64 {
        self.p_value_count as f64 / self.test_count as f64
    }

    /// Returns the median width of the intervals, divided by the width of the central 95% of the
    /// estimates. The result is `None` if there is no interval or the estimates do not vary.
    pub fn relative_width(&self) -> Option<f64> {
        let estimate_range =
            compute_quantile(&self.estimates, 0.975)? - compute_quantile(&self.estimates, 0.025)?;
        let median_width = compute_quantile(&self.interval_widths, 0.5)?;
        (estimate_range > 0.0).then(|| median_width / estimate_range)
    }
}

fn compute_quantile(values: &[f64], probability: f64) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get((probability * sorted.len() as f64) as usize).copied()
}
