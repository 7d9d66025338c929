//! Calibration: whether events of predicted probability p occur with frequency p.

use super::forecasts::{Forecast, Forecasts};
use super::logits::{find_max, sigmoid, softmax};
use crate::binary_truth::BinaryTruth;
use crate::ranking::{Ranking, ScoreCounts};
use crate::summation::for_each_batched;
use crate::{Error, FloatColumn, InputError, Result, Undefined};

pub(super) const BIN_COUNT: usize = 10;

/// Returns the index of the bin of an event.
#[inline]
pub(super) fn find_bin(event: &ScoreCounts) -> usize {
    let bins_above = (BIN_COUNT as f64 - event.score * BIN_COUNT as f64) as u8;
    (BIN_COUNT - 1).saturating_sub(bins_above.into())
}

/// Rows with similar probabilities.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CalibrationBin {
    /// The lowest probability in the bin.
    pub low: f64,
    /// The highest probability in the bin.
    pub high: f64,
    /// The number of rows, or the sum of their weights.
    pub weight: f64,
    /// The mean of their probabilities.
    pub mean_probability: f64,
    /// The observed frequency of their event.
    pub observed: f64,
}

/// The mergeable sums over ten bins of equal width. It stores no rows.
///
/// The bins are \[0, 0.1\], (0.1, 0.2\] and so on. With one probability a row, the event is the
/// positive class; with one per class, it is that the most probable class is the true one.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Calibration {
    bins: [BinSums; BIN_COUNT],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct BinSums {
    weight: f64,
    expected: f64,
    observed: f64,
}

impl BinSums {
    #[inline]
    fn add(&mut self, other: Self) {
        self.weight += other.weight;
        self.expected += other.expected;
        self.observed += other.observed;
    }
}

impl From<ScoreCounts> for BinSums {
    #[inline]
    fn from(counts: ScoreCounts) -> Self {
        let weight = counts.positives + counts.negatives;
        Self { weight, expected: weight * counts.score, observed: counts.positives }
    }
}

impl Calibration {
    /// Adds the rows of another batch.
    pub fn merge(&mut self, other: &Self) {
        self.bins.iter_mut().zip(other.bins).for_each(|(bin, other)| bin.add(other));
    }

    /// Returns whether no deserialized sum is negative or NaN.
    #[cfg(feature = "serde")]
    pub(crate) fn is_valid(&self) -> bool {
        self.bins.iter().all(|bin| bin.weight >= 0.0 && bin.expected >= 0.0 && bin.observed >= 0.0)
    }

    /// Computes the expected calibration error: the weighted mean over the bins of the absolute
    /// difference between the mean probability and the observed frequency. Lower is better.
    ///
    /// # Errors
    ///
    /// If there are no rows.
    pub fn ece(&self) -> Result<f64> {
        let absolute_error: f64 =
            self.bins.iter().map(|bin| (bin.expected - bin.observed).abs()).sum();
        match self.bins.iter().map(|bin| bin.weight).sum() {
            0.0 => Err(InputError::Empty { argument: "truth" }.into()),
            f64::INFINITY => Err(Undefined::Overflow.into()),
            weight => Ok(absolute_error / weight),
        }
    }
}

impl Forecasts<'_> {
    /// Computes the summary behind the expected calibration error.
    ///
    /// # Errors
    ///
    /// If a probability is invalid.
    pub fn calibration(&self) -> Result<Calibration> {
        let parts = self.map_tasks(|rows| {
            let mut part = Calibration::default();
            let mut events = Vec::with_capacity(rows.len());
            self.visit(rows, |_, weight, forecast| events.push(self.to_event(forecast, weight)))?;
            for_each_batched(&events, find_bin, |&counts, bin| part.bins[bin].add(counts.into()));
            Ok(part)
        })?;
        let mut merged = Calibration::default();
        parts.iter().for_each(|part| merged.merge(part));
        Ok(merged)
    }

    /// Computes the table behind a reliability diagram, for the events that [`Calibration`]
    /// describes.
    ///
    /// # Errors
    ///
    /// As [`Ranking::calibration_table`].
    pub fn calibration_table(&self, bin_count: usize) -> Result<Vec<CalibrationBin>> {
        let row_count = self.row_count();
        let mut observed = vec![false; row_count];
        let mut probabilities = vec![0.0; row_count];
        self.visit(0..row_count, |row, _, forecast| {
            let counts = self.to_event(forecast, 1.0);
            (observed[row], probabilities[row]) = (counts.positives > 0.0, counts.score);
        })?;
        let truth = BinaryTruth::with_positive(observed.as_slice().into(), Some(true));
        Ranking::from_binary_truth(&truth, FloatColumn::new(&probabilities), self.weights)?
            .calibration_table(bin_count)
    }

    /// Returns a row's event, with its probability as the score.
    #[inline(always)]
    pub(super) fn to_event(&self, forecast: Forecast<'_>, weight: f64) -> ScoreCounts {
        let (score, observed) = match forecast {
            Forecast::Binary { positive, value } if self.are_logits => (sigmoid(value), positive),
            Forecast::Binary { positive, value } => (value, positive),
            Forecast::PerClass { class, values } => {
                let column = self.calibration_column.unwrap_or_else(|| find_max(&*values).0);
                if self.are_logits {
                    softmax(values);
                }
                (values[column], column == class)
            }
        };
        let positives = weight * f64::from(observed);
        ScoreCounts { score, positives, negatives: weight - positives }
    }
}

impl Ranking {
    /// Computes the table behind a reliability diagram: up to `bin_count` bins of about equal
    /// weight, in ascending order of probability. Equal probabilities are always in one bin.
    ///
    /// # Errors
    ///
    /// If `bin_count` is 0, or a score is not from 0 to 1.
    pub fn calibration_table(&self, bin_count: usize) -> Result<Vec<CalibrationBin>> {
        if bin_count == 0 {
            return Err(InputError::setting("bin_count", bin_count, "1 or more").into());
        }
        let total = self.positives() + self.negatives();
        if !total.is_finite() {
            return Err(Undefined::Overflow.into());
        }
        // A distinct score belongs to the bin that contains the midpoint of its cumulative weight.
        let mut table = Vec::<(f64, f64, BinSums)>::new();
        let mut bin_end = f64::NEG_INFINITY;
        for point in self.operating_points() {
            let score = point.counts.score;
            let sums = BinSums::from(point.counts);
            if !(0.0..=1.0).contains(&score) {
                return Err(Error::ScoreNotProbability { score });
            }
            let middle = point.true_positives + point.false_positives - sums.weight / 2.0;
            match table.last_mut() {
                Some((low, _, bin)) if middle < bin_end => {
                    *low = score;
                    bin.add(sums);
                }
                _ => {
                    let bin_number = (middle / total * bin_count as f64) as usize + 1;
                    bin_end = if bin_number < bin_count {
                        total / bin_count as f64 * bin_number as f64
                    } else {
                        f64::INFINITY
                    };
                    table.push((score, score, sums));
                }
            }
        }
        let bin = |(low, high, BinSums { weight, expected, observed })| CalibrationBin {
            low,
            high,
            weight,
            mean_probability: (expected / weight).clamp(low, high),
            observed: observed / weight,
        };
        Ok(table.into_iter().rev().map(bin).collect())
    }
}
