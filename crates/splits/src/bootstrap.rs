use crate::error::{Error, Result};
use crate::resampler::Resampler;
use crate::rows::Rows;
use crate::seed::{Seed, check_repeat_count};
use crate::split::{Split, find_true_indices};
use crate::splitter::{Layout, Splits, Splitter};
use crate::stream::Stream;

/// The out-of-bag bootstrap: trains on n rows drawn with replacement from the n rows, and tests on
/// the rows that were not drawn, about 36.8% of them. If the rows have groups, it draws groups.
///
/// A sample with no out-of-bag row is drawn again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bootstrap {
    sample_count: usize,
    seed: Seed,
    is_stratified: bool,
}

impl Bootstrap {
    /// Creates a splitter that draws `repeats` bootstrap samples.
    ///
    /// # Errors
    ///
    /// If `repeats` is not from 1 to 100,000, or `seed` is a NumPy seed: scikit-learn has no
    /// bootstrap splitter.
    pub fn new(repeats: usize, seed: Seed) -> Result<Self> {
        check_repeat_count(repeats)?;
        seed.reject_numpy("the bootstrap")?;
        Ok(Self { sample_count: repeats, seed, is_stratified: false })
    }

    /// Resamples within each stratum, so that every training set contains every class.
    #[must_use]
    pub fn stratified(self) -> Self {
        Self { is_stratified: true, ..self }
    }
}

impl Splitter for Bootstrap {
    fn split_rows(&self, rows: &Rows) -> Result<Splits> {
        Error::check_unit_count("the bootstrap", rows.unit(), rows.unit_count())?;
        let resampler = Resampler::new(rows, self.is_stratified)?;
        if self.is_stratified && resampler.units_by_stratum().len() == rows.unit_count() {
            return Err(Error::SingletonStrata { unit: rows.unit() });
        }
        let seed = self.seed.value();
        Ok(Splits::new(rows.len(), self.sample_count, Layout::BootstrapSamples, move |sample| {
            let mut stream = Stream::new(seed, "bootstrap", sample as u64);
            let mut counts = resampler.draw_counts(&mut stream);
            while !counts.contains(&0) {
                counts = resampler.draw_counts(&mut stream);
            }
            let train = Resampler::expand_counts(&counts);
            Split::from_indices(train, find_true_indices(counts.iter().map(|&count| count == 0)))
        }))
    }
}
