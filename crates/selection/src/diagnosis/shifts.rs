//! Circular shifts of a time series: permutations that preserve its serial dependence.

use std::cmp::Reverse;

use evalcore::Undefined;
use splits::Stream;

use crate::target::Target;
use crate::task::{Supervised, TargetColumn};

/// The minimum number of distinct times. With fewer shifts, no p-value can reach 0.05.
const MIN_TIME_COUNT: usize = 20;

/// The minimum effective sample size of the series. A shift joins the two ends of the series, and
/// in a more persistent one that discontinuity makes every shift worse than the original.
const MIN_EFFECTIVE_SAMPLE_SIZE: f64 = 10.0;

/// A longer series is averaged in consecutive blocks, since the autocorrelations take quadratic time.
const MAX_SERIES_LEN: usize = 2048;

/// The number of classes, from the most frequent, whose persistence is checked.
const MAX_CHECKED_CLASS_COUNT: usize = 4;

/// The rotations of a target that start at the first row of a time. A row of weight 0 keeps its truth.
pub(super) struct CircularShifts {
    /// The rows, by time and then by group, so that the series of a balanced panel stay aligned.
    rows: Vec<usize>,
    /// The index in `rows` at which each time starts, followed by the length of `rows`.
    offsets: Vec<usize>,
}

impl CircularShifts {
    /// Orders the rows of `target` by `times`. It fails if the shifts would not give a valid test.
    pub(super) fn new<T: Supervised>(target: &Target<T>, times: &[u32]) -> Result<Self, Undefined> {
        let mut rows = Vec::from_iter((0..times.len()).filter(|&row| target.get_weight(row) > 0.0));
        rows.sort_by_key(|&row| (times[row], target.groups().map(|groups| groups[row])));
        let mut offsets = vec![0];
        for same_time in rows.chunk_by(|&lhs, &rhs| times[lhs] == times[rhs]) {
            offsets.push(offsets[offsets.len() - 1] + same_time.len());
        }
        let shifts = Self { rows, offsets };
        (shifts.time_count() >= MIN_TIME_COUNT).ok_or(Undefined::TooFewTimes)?;
        let is_persistent = match T::as_column(target.truth()) {
            TargetColumn::Values(values) => shifts.is_persistent(|row| values[row]),
            TargetColumn::Codes(codes) => list_frequent_classes(codes, target.label_names().len())
                .any(|class| shifts.is_persistent(|row| f64::from(codes[row] == class))),
        };
        if is_persistent { Err(Undefined::PersistentSeries) } else { Ok(shifts) }
    }

    /// Rotates `truth` by a uniformly drawn number of times. The shift may be 0: the test is valid
    /// because the original is one of the equally likely rotations.
    pub(super) fn permute_truth<V: Copy>(&self, truth: &[V], stream: &mut Stream) -> Vec<V> {
        let offset = self.offsets[stream.below(self.time_count() as u32) as usize];
        let source_rows = self.rows[offset..].iter().chain(&self.rows[..offset]);
        let mut permuted = truth.to_vec();
        for (&row, &source_row) in self.rows.iter().zip(source_rows) {
            permuted[row] = truth[source_row];
        }
        permuted
    }

    fn time_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Returns whether the series of the means of `get_value` at each time is too persistent.
    fn is_persistent(&self, get_value: impl Fn(usize) -> f64) -> bool {
        let time_count = self.time_count();
        let times_per_block = time_count.div_ceil(MAX_SERIES_LEN);
        let shift = get_value(self.rows[0]);
        let series = (0..time_count).step_by(times_per_block).map(|start| {
            let end = time_count.min(start + times_per_block);
            let rows = &self.rows[self.offsets[start]..self.offsets[end]];
            rows.iter().map(|&row| get_value(row) - shift).sum::<f64>() / rows.len() as f64
        });
        estimate_effective_sample_size(series.collect()) < MIN_EFFECTIVE_SAMPLE_SIZE
    }
}

fn list_frequent_classes(codes: &[u32], class_count: usize) -> impl Iterator<Item = u32> {
    let mut counts = vec![0_usize; class_count];
    codes.iter().for_each(|&code| counts[code as usize] += 1);
    let mut classes = Vec::from_iter(0..class_count as u32);
    classes.sort_by_key(|&class| Reverse(counts[class as usize]));
    classes.into_iter().take(MAX_CHECKED_CLASS_COUNT)
}

/// Estimates the length of `series` divided by its integrated autocorrelation time, by Geyer's
/// (1992) initial positive sequence: autocovariances are summed in pairs while the sums are positive.
fn estimate_effective_sample_size(mut series: Vec<f64>) -> f64 {
    let len = series.len();
    let mean = series.iter().sum::<f64>() / len as f64;
    let scale = series.iter().fold(0.0, |max, value| (value - mean).abs().max(max));
    if scale == 0.0 {
        return len as f64;
    }
    series.iter_mut().for_each(|value| *value = (*value - mean) / scale);
    let sum_products =
        |lag: usize| series.iter().zip(&series[lag..]).map(|(lhs, rhs)| lhs * rhs).sum::<f64>();
    let pair_sums = (0..len / 2).map(|pair| sum_products(2 * pair) + sum_products(2 * pair + 1));
    let positive_sum: f64 = pair_sums.take_while(|&sum| sum > 0.0).sum();
    len as f64 / (2.0 * positive_sum / sum_products(0) - 1.0).max(1.0)
}
