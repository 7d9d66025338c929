use evalcore::Level;
use outsample_base::parallel;
use splits::Stream;

use crate::error::{Result, check_count};
use crate::jobs::try_map;
use crate::metric_value::MetricValue;
use crate::p_value::MAX_RESAMPLE_COUNT;

/// The number of resamples that share a random stream and a thread.
const RESAMPLES_PER_BLOCK: usize = 32;

/// The bootstrap and the paired permutation test, for predictions that are already made.
///
/// Groups are resampled as units. For a given seed, the result is independent of the thread count.
///
/// ```
/// use selection::Resampling;
///
/// let delays = [1.0, 2.0, 2.0, 3.0, 5.0, 8.0, 13.0, 21.0];
/// let mean = |rows: &[usize]| rows.iter().map(|&row| delays[row]).sum::<f64>() / rows.len() as f64;
/// let estimate = Resampling::new().seed(7).interval_of(delays.len(), mean)?.estimate;
/// assert!(estimate.interval?.contains(estimate.value));
/// # Ok::<(), selection::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resampling {
    resample_count: usize,
    pub(super) seed: u64,
    pub(super) level: Level,
    pub(super) is_percentile: bool,
    pub(super) is_stratified: bool,
}

impl Default for Resampling {
    fn default() -> Self {
        Self::new()
    }
}

impl Resampling {
    /// Creates the default settings: 2,000 resamples from seed 0, and 95% BCa intervals.
    pub fn new() -> Self {
        Self {
            resample_count: 2000,
            seed: 0,
            level: Level::default(),
            is_percentile: false,
            is_stratified: false,
        }
    }

    /// Sets the number of resamples or permutations.
    #[must_use]
    pub fn resamples(self, resample_count: usize) -> Self {
        Self { resample_count, ..self }
    }

    /// Sets the random seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the confidence level.
    #[must_use]
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Selects percentile intervals, without BCa's corrections for bias and skewness.
    #[must_use]
    pub fn percentile(self) -> Self {
        Self { is_percentile: true, ..self }
    }

    /// Resamples within each true class, or each stratum of the [`Rows`](splits::Rows), which
    /// preserves their sizes.
    #[must_use]
    pub fn stratified(self) -> Self {
        Self { is_stratified: true, ..self }
    }

    /// Calls `draw_replicate` once per resample, with random streams of the given `purpose`.
    pub(super) fn draw_replicates(
        &self,
        purpose: &str,
        draw_replicate: impl Fn(&mut Stream) -> Result<MetricValue> + Sync,
    ) -> Result<Vec<MetricValue>> {
        check_count("resamples", self.resample_count, 2..=MAX_RESAMPLE_COUNT)?;
        let blocks = parallel::split_range(0..self.resample_count, RESAMPLES_PER_BLOCK);
        let replicates = try_map(blocks, |block| {
            let mut stream = Stream::new(self.seed, purpose, block.start as u64);
            block.map(|_| draw_replicate(&mut stream)).collect::<Result<Vec<_>>>()
        })?;
        Ok(replicates.concat())
    }
}
