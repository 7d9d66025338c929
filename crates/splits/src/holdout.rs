use outsample_base::InputError;

use crate::codes::Codes;
use crate::error::{Error, Result, Unit};
use crate::group_balance::GroupStratumFractions;
use crate::numpy_holdout::NumpyHoldOut;
use crate::partition::compute_offsets;
use crate::rows::Rows;
use crate::seed::{RepeatStreams, Seed};
use crate::split::Split;
use crate::splitter::{Layout, Splits, Splitter};
use crate::stream::{Stream, shuffle_if_seeded};
use crate::test_size::{Rounding, TestSize, allocate_test_rows};

/// Hold-out validation: some rows form the test set, and all other rows the training set.
///
/// Without shuffling, the test set is the last rows, or the latest rows if they have times. Groups
/// and tied times are never divided, so with them the size of the test set is approximate.
///
/// ```
/// use splits::{HoldOut, Seed, Splitter};
///
/// let splits = HoldOut::new(0.07)?.shuffled(Seed::new(1)).repeats(10).split(100)?;
/// assert!(splits.iter().all(|split| split.test().len() == 7));
/// # Ok::<(), splits::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HoldOut {
    test_size: TestSize,
    seed: Option<Seed>,
    repeat_count: usize,
    is_stratified: bool,
}

impl HoldOut {
    /// Creates a hold-out that tests the fraction `test_size` of the rows. The number of test rows
    /// is the exact decimal product, rounded up.
    ///
    /// # Errors
    ///
    /// If `test_size` is not above 0 and below 1.
    pub fn new(test_size: f64) -> Result<Self> {
        if test_size > 0.0 && test_size < 1.0 {
            return Ok(Self::from_test_size(TestSize::Fraction(test_size)));
        }
        Err(InputError::setting("test_size", test_size, "a fraction above 0 and below 1").into())
    }

    /// Creates a hold-out that tests `test_size` rows.
    ///
    /// # Errors
    ///
    /// If `test_size` is 0.
    pub fn from_test_count(test_size: usize) -> Result<Self> {
        if test_size == 0 {
            return Err(InputError::setting("test_size", 0, "at least 1").into());
        }
        Ok(Self::from_test_size(TestSize::Count(test_size)))
    }

    fn from_test_size(test_size: TestSize) -> Self {
        Self { test_size, seed: None, repeat_count: 1, is_stratified: false }
    }

    /// Selects the test rows at random.
    #[must_use]
    pub fn shuffled(self, seed: Seed) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Draws `repeats` independent hold-outs.
    #[must_use]
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeat_count: repeats, ..self }
    }

    /// Tests the same fraction of each stratum, to within one row.
    #[must_use]
    pub fn stratified(self) -> Self {
        Self { is_stratified: true, ..self }
    }

    /// Returns the training rows and the test rows, each in random order if the hold-out is shuffled.
    pub(crate) fn draw_single_split(&self, rows: &Rows) -> Result<[Vec<usize>; 2]> {
        if self.repeat_count != 1 {
            return Err(Error::RepeatedHoldOut { repeat_count: self.repeat_count });
        }
        let sampler = self.build_sampler(rows)?;
        let mut stream = self.create_streams(&sampler)?.get(0);
        if let (HoldOutSampler::Numpy(holdout), Some(stream)) = (&sampler, &mut stream) {
            return Ok(holdout.draw_split(stream));
        }
        let split = Split::from_test_mask(&sampler.draw_test_mask(stream.as_mut()));
        let mut sets = [split.train(), split.test().to_vec()];
        sets.iter_mut().for_each(|set| shuffle_if_seeded(stream.as_mut(), set));
        Ok(sets)
    }

    fn create_streams(&self, sampler: &HoldOutSampler) -> Result<RepeatStreams> {
        RepeatStreams::new(self.seed, "hold-out", self.repeat_count, |stream| {
            if let HoldOutSampler::Numpy(holdout) = sampler {
                holdout.advance_rng(stream);
            }
        })
    }

    fn build_sampler(&self, rows: &Rows) -> Result<HoldOutSampler> {
        Error::check_unit_count("a hold-out", rows.unit(), rows.unit_count())?;
        let row_count = rows.len();
        let count_test_rows = || self.test_size.to_count(row_count, Unit::Row, Rounding::Decimal);
        if let (Some(times), None, false) = (&rows.times, self.seed, self.is_stratified) {
            let test_mask = select_latest_rows(times, count_test_rows()?)?;
            rows.check_group_leakage(&Split::from_test_mask(&test_mask))?;
            return Ok(HoldOutSampler::Fixed(test_mask));
        }
        rows.reject_time_column("a shuffled or stratified hold-out")?;
        rows.check_row_count()?;
        let strata = rows.require_strata_if(self.is_stratified)?;
        if self.seed.is_some_and(Seed::is_numpy) {
            let test_count =
                self.test_size.to_count(rows.unit_count(), rows.unit(), Rounding::Float)?;
            return Ok(HoldOutSampler::Numpy(NumpyHoldOut::new(rows, strata, test_count)?));
        }
        let test_count = count_test_rows()?;
        Ok(match (strata, rows.groups.clone()) {
            (None, None) => HoldOutSampler::Simple { row_count, test_count },
            (Some(strata), None) => {
                let row_counts = strata.count_rows();
                let order = strata.list_by_first_occurrence();
                let sizes = order.iter().map(|&stratum| row_counts[stratum]).collect();
                HoldOutSampler::Stratified { strata: strata.clone(), order, sizes, test_count }
            }
            (strata, Some(groups)) => {
                let fractions = GroupStratumFractions::new(&groups, strata);
                HoldOutSampler::Grouped { groups, fractions, test_count }
            }
        })
    }
}

impl Splitter for HoldOut {
    fn split_rows(&self, rows: &Rows) -> Result<Splits> {
        let sampler = self.build_sampler(rows)?;
        let streams = self.create_streams(&sampler)?;
        Ok(Splits::new(rows.len(), self.repeat_count, Layout::Complements, move |repeat| {
            Split::from_test_mask(&sampler.draw_test_mask(streams.get(repeat).as_mut()))
        }))
    }
}

/// A validated hold-out, with the data that all of its repeats use.
enum HoldOutSampler {
    /// A test mask that involves no randomness.
    Fixed(Vec<bool>),
    Simple {
        row_count: usize,
        test_count: usize,
    },
    /// `sizes[i]` is the number of rows in the stratum `order[i]`.
    Stratified {
        strata: Codes,
        order: Vec<usize>,
        sizes: Vec<usize>,
        test_count: usize,
    },
    Grouped {
        groups: Codes,
        fractions: GroupStratumFractions,
        test_count: usize,
    },
    Numpy(NumpyHoldOut),
}

impl HoldOutSampler {
    /// Returns whether each row is in the test set.
    fn draw_test_mask(&self, mut stream: Option<&mut Stream>) -> Vec<bool> {
        match self {
            Self::Fixed(test_mask) => test_mask.clone(),
            Self::Simple { row_count, test_count } => {
                let mut test_mask = vec![false; *row_count];
                sample_without_replacement(&mut test_mask, *test_count, stream);
                test_mask
            }
            Self::Stratified { strata, order, sizes, test_count } => {
                let test_counts = allocate_test_rows(sizes, *test_count, stream.as_deref_mut());
                let offsets = compute_offsets(sizes.iter().copied());
                let mut grouped_mask = vec![false; strata.by_row.len()];
                let mut offset_by_stratum = vec![0; order.len()];
                for (index, &stratum) in order.iter().enumerate() {
                    let mask = &mut grouped_mask[offsets[index]..offsets[index + 1]];
                    sample_without_replacement(mask, test_counts[index], stream.as_deref_mut());
                    offset_by_stratum[stratum] = offsets[index];
                }
                strata.interleave(&grouped_mask, offset_by_stratum).collect()
            }
            Self::Grouped { groups, fractions, test_count } => {
                groups.broadcast_to_rows(&fractions.select_test_groups(*test_count, stream))
            }
            Self::Numpy(holdout) => {
                holdout.draw_test_mask(stream.expect("a NumPy seed always gives a stream"))
            }
        }
    }
}

/// Sets `count` elements of `mask`: at random by Floyd's algorithm, or the last without a `stream`.
fn sample_without_replacement(mask: &mut [bool], count: usize, mut stream: Option<&mut Stream>) {
    for last in mask.len() - count..mask.len() {
        let drawn = stream.as_mut().map_or(last, |stream| stream.below(last as u32 + 1) as usize);
        mask[last] = mask[drawn];
        mask[drawn] = true;
    }
}

/// Returns the mask of the latest times that together have at least `test_count` rows. The earliest
/// time is never selected.
fn select_latest_rows(times: &Codes, test_count: usize) -> Result<Vec<bool>> {
    Error::check_unit_count("a hold-out", Unit::Time, times.distinct_count)?;
    let row_counts = times.count_rows();
    let mut first_test_time = times.distinct_count;
    let mut selected_count = 0;
    while selected_count < test_count && first_test_time > 1 {
        first_test_time -= 1;
        selected_count += row_counts[first_test_time];
    }
    Ok(times.by_row.iter().map(|&time| time as usize >= first_test_time).collect())
}
