//! The median absolute error: its value, interval and influence values.

use super::pairs::Pairs;
use super::summary::ErrorSums;
use crate::catalog::Loss;
use crate::interval::{Influence, SamplingDesign, Transform};
use crate::ranking::Ranking;
use crate::{FloatColumn, Interval, IntervalMethod, Level, Metric, Result, Undefined};

/// The absolute errors of the rows, for computing their quantiles.
enum AbsoluteErrors {
    /// In arbitrary order.
    Unweighted(Vec<f64>),
    /// Distinct and ascending, each with its total weight.
    Weighted(Vec<(f64, f64)>),
}

impl AbsoluteErrors {
    fn new(pairs: &Pairs<'_>) -> Result<Self> {
        // The mean checks that there are rows and that all values are finite.
        ErrorSums::from_pairs(pairs, Metric::Mae)?.value(Metric::Mae)?;
        let errors =
            pairs.evaluate_rows(|truth, predicted| Loss::Absolute.evaluate(truth, predicted));
        if pairs.weights.is_none() {
            return Ok(Self::Unweighted(errors));
        }
        let truth = vec![0; errors.len()];
        let ranking = Ranking::from_codes(&truth, None, FloatColumn::new(&errors), pairs.weights)?;
        let mut rows = Vec::with_capacity(ranking.distinct_score_count());
        ranking.score_counts().for_each(|counts| rows.push((counts.score, counts.negatives)));
        rows.reverse();
        Ok(Self::Weighted(rows))
    }

    /// Returns the error with `fraction` of the weight below it, or the midpoint of two rows if the
    /// quantile falls between them.
    fn find_quantile(&mut self, fraction: f64) -> f64 {
        match self {
            Self::Unweighted(errors) => {
                let rank = fraction * errors.len() as f64;
                let index = (rank as usize).min(errors.len() - 1);
                let (smaller, &mut high, _) =
                    errors.select_nth_unstable_by_key(index, |error| error.to_bits());
                let is_between = index > 0 && rank == index as f64;
                let low =
                    if is_between { smaller.iter().copied().fold(0.0, f64::max) } else { high };
                high.midpoint(low)
            }
            // Searching from both ends finds the same two rows however the total was rounded.
            Self::Weighted(rows) => {
                let total: f64 = rows.iter().map(|row| row.1).sum();
                let low = find_by_cumulative_weight(rows.iter(), fraction * total);
                let high = find_by_cumulative_weight(rows.iter().rev(), (1.0 - fraction) * total);
                low.midpoint(high)
            }
        }
    }
}

/// Returns the error of the first row whose cumulative weight reaches `target`, or of the last row.
fn find_by_cumulative_weight<'a>(rows: impl Iterator<Item = &'a (f64, f64)>, target: f64) -> f64 {
    let mut cumulative_weight = 0.0;
    let mut last_error = 0.0;
    for &(error, weight) in rows {
        cumulative_weight += weight;
        last_error = error;
        if cumulative_weight >= target {
            break;
        }
    }
    last_error
}

/// The median of the absolute errors of `pairs`.
#[derive(Clone, Copy)]
pub(crate) struct MedianError<'a> {
    pairs: Pairs<'a>,
    pub(crate) value: f64,
}

impl<'a> MedianError<'a> {
    pub(crate) fn new(pairs: Pairs<'a>) -> Result<Self> {
        Ok(Self { pairs, value: AbsoluteErrors::new(&pairs)?.find_quantile(0.5) })
    }

    /// Computes the distribution-free interval between two order statistics.
    pub(crate) fn compute_interval(
        &self,
        design: &SamplingDesign<'_>,
        level: Level,
    ) -> Result<Interval> {
        let fraction = self.compute_lower_fraction(design, level)?;
        let mut errors = AbsoluteErrors::new(&self.pairs)?;
        let low = errors.find_quantile(fraction);
        let high = errors.find_quantile(1.0 - fraction);
        if low == high && errors.find_quantile(0.0) == errors.find_quantile(1.0) {
            return Err(Undefined::ZeroVariance.into());
        }
        Ok(Interval { low, high, method: IntervalMethod::OrderStatistics })
    }

    /// Computes the influence values, which are plus or minus half the slope of the quantile
    /// function. The slope is measured across the median's 95% interval (McKean and Schrader,
    /// 1984): a wider bandwidth would hide the jumps that tied errors cause.
    ///
    /// With ties the median moves in jumps, which pairing does not cancel. The influence values are
    /// then 0, and the longer side of that interval gives an unpaired variance.
    pub(crate) fn compute_influence(self, design: &SamplingDesign<'_>) -> Result<Influence<'a>> {
        let level = Level::default();
        let bandwidth = 0.5 - self.compute_lower_fraction(design, level)?;
        let mut errors = AbsoluteErrors::new(&self.pairs)?;
        let quantiles = [-1.0, -0.5, 0.0, 0.5, 1.0]
            .map(|offset| errors.find_quantile(0.5 + offset * bandwidth));
        let [low, _, median, _, high] = quantiles;
        if !quantiles.is_sorted_by(|lower, higher| lower < higher)
            || self.has_heavy_ties(low, high, design)
        {
            let mut influence = Influence::from_rows(self.value, Transform::Log, |_| 0.0);
            influence.pseudocount_variance =
                ((median - low).max(high - median) / level.critical_z()).powi(2);
            return Ok(influence);
        }
        let slope = (high - low) / (2.0 * bandwidth);
        let compute_row = move |row| slope * (0.5 - self.indicate_below_median(row));
        Ok(Influence::from_rows(self.value, Transform::Log, compute_row))
    }

    /// Returns whether the errors from `low` to `high` have few distinct values, which occur more
    /// than twice on average.
    fn has_heavy_ties(&self, low: f64, high: f64, design: &SamplingDesign<'_>) -> bool {
        const MAX_DISTINCT_COUNT: usize = 30;
        let mut distinct_errors = Vec::new();
        let mut observation_count = 0.0;
        for (row, count) in design.iter_present_rows() {
            let error = self.compute_error(row);
            if (low..=high).contains(&error) {
                observation_count += count;
                // Differences of decimal numbers tie only up to rounding.
                if !distinct_errors.contains(&(error as f32)) {
                    distinct_errors.push(error as f32);
                }
                if distinct_errors.len() > MAX_DISTINCT_COUNT {
                    return false;
                }
            }
        }
        observation_count > 2.0 * distinct_errors.len() as f64
    }

    /// Returns the influence on the fraction of the errors below the median.
    pub(crate) fn to_indicator_influence(self) -> Influence<'a> {
        Influence::from_rows(0.5, Transform::Identity, move |row| {
            self.indicate_below_median(row) - 0.5
        })
    }

    fn compute_error(&self, row: usize) -> f64 {
        Loss::Absolute.evaluate(self.pairs.truth.at(row), self.pairs.predicted.at(row))
    }

    /// Returns the fraction of the weight that lies below the interval's lower bound.
    fn compute_lower_fraction(&self, design: &SamplingDesign<'_>, level: Level) -> Result<f64> {
        let success_value = |row| Some(self.indicate_below_median(row));
        let size =
            design.compute_effective_size(0.5, design.total_weight(), success_value, level)?;
        let rank = ((size + 1.0 - level.critical_z() * size.sqrt()) / 2.0).floor();
        if rank < 1.0 { Err(Undefined::TooFewRows.into()) } else { Ok((rank - 0.5) / size) }
    }

    /// Returns 1 if the absolute error of `row` is below the median, 0 if above, and 0.5 if equal.
    fn indicate_below_median(&self, row: usize) -> f64 {
        let error = self.compute_error(row);
        f64::from(error < self.value).midpoint(f64::from(error <= self.value))
    }
}
