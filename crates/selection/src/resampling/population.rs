//! The empirical distribution that is resampled. A resample is a count for each row or category.

use rand_distr::{Binomial, Distribution};
use splits::Stream;

use super::units::SamplingUnits;

/// The approximate maximum number of jackknife steps, which keeps the cost linear in the rows.
const MAX_JACKKNIFE_STEP_COUNT: usize = 200;

/// The minimum number of jackknife blocks in a stratum, from which a skewness can be computed.
const MIN_BLOCKS_PER_STRATUM: usize = 3;

pub(super) enum Population {
    Units(SamplingUnits),
    /// For each stratum, the number of rows in each of its categories. The rows of one category
    /// are interchangeable, so a resample is a multinomial draw.
    Categories(Vec<Vec<u32>>),
}

/// One step of the jackknife.
pub(super) struct JackknifeStep {
    /// The units that are left out, or the category of which one row is.
    pub(super) omitted: Vec<usize>,
    /// The number of steps that give the same value.
    pub(super) multiplicity: f64,
}

impl Population {
    /// Returns the counts of the original data without the `omitted` units or category rows.
    pub(super) fn count_remaining(&self, omitted: &[usize]) -> Vec<u32> {
        let subtract_omitted = |mut counts: Vec<u32>| {
            omitted.iter().for_each(|&index| counts[index] -= 1);
            counts
        };
        match self {
            Self::Units(units) => {
                let unit_counts = subtract_omitted(vec![1; units.resampler.unit_count()]);
                units.collapse_counts(units.resampler.broadcast_to_rows(unit_counts))
            }
            Self::Categories(strata) => subtract_omitted(strata.concat()),
        }
    }

    /// Draws the counts of one bootstrap resample.
    pub(super) fn draw_counts(&self, stream: &mut Stream) -> Vec<u32> {
        match self {
            Self::Units(units) => units.collapse_counts(units.resampler.draw_counts(stream)),
            Self::Categories(strata) => {
                let mut counts = Vec::with_capacity(strata.iter().map(Vec::len).sum());
                strata.iter().for_each(|sizes| draw_multinomial(sizes, stream, &mut counts));
                counts
            }
        }
    }

    /// Returns the jackknife steps of each stratum: one per category, unit or random block of units.
    pub(super) fn list_jackknife_steps(&self, stream: &mut Stream) -> Vec<Vec<JackknifeStep>> {
        match self {
            Self::Units(units) => {
                let strata = units.resampler.units_by_stratum();
                let block_count = if units.resampler.unit_count() <= MAX_JACKKNIFE_STEP_COUNT {
                    MAX_JACKKNIFE_STEP_COUNT
                } else {
                    (MAX_JACKKNIFE_STEP_COUNT / strata.len()).max(MIN_BLOCKS_PER_STRATUM)
                };
                let split_into_blocks = |mut units: Vec<usize>| {
                    stream.shuffle(&mut units);
                    let create_step = |start| JackknifeStep {
                        omitted: units[start..].iter().copied().step_by(block_count).collect(),
                        multiplicity: 1.0,
                    };
                    (0..block_count.min(units.len())).map(create_step).collect()
                };
                strata.into_iter().map(split_into_blocks).collect()
            }
            Self::Categories(strata) => {
                let mut category_indices = 0..;
                let create_step = |(&size, category)| JackknifeStep {
                    omitted: vec![category],
                    multiplicity: f64::from(size),
                };
                strata
                    .iter()
                    .map(|sizes| sizes.iter().zip(&mut category_indices).map(create_step).collect())
                    .collect()
            }
        }
    }
}

/// Appends to `counts` a multinomial draw of as many rows as `sizes` sum to, in proportion to
/// `sizes`, by one conditional binomial draw per category.
fn draw_multinomial(sizes: &[u32], stream: &mut Stream, counts: &mut Vec<u32>) {
    let mut remaining_size: u32 = sizes.iter().sum();
    let mut remaining_draw_count = remaining_size;
    for &size in sizes {
        let probability = f64::from(size) / f64::from(remaining_size);
        let binomial = Binomial::new(remaining_draw_count.into(), probability)
            .expect("`size` is from 1 to `remaining_size`");
        let count = binomial.sample(stream) as u32;
        counts.push(count);
        remaining_draw_count -= count;
        remaining_size -= size;
    }
}
