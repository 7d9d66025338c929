//! The random numbers of one row.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;

/// The number of consecutive rows of a population that form a group.
pub(crate) const GROUP_SIZE: usize = 50;
/// The correlation of the noise of two rows in one group.
const WITHIN_GROUP_CORRELATION: f64 = 0.3;
/// The correlation of two models' noise on one row.
const BETWEEN_MODEL_CORRELATION: f64 = 0.7;

/// The random numbers of one row, for one of two models.
pub(crate) struct RowNoise {
    /// Gives the same numbers for both models.
    pub(crate) rng: SmallRng,
    source: NormalSource,
}

enum NormalSource {
    Group { rng: SmallRng, model_index: usize },
    Constant(f64),
}

impl RowNoise {
    /// Creates the noise of a population's `row`. Every second group repeats the previous one with
    /// the two models' noise swapped, so two models of the same task are exactly equally good.
    pub(crate) fn from_population(row: usize, model_index: usize) -> Self {
        let pair_offset = (row / GROUP_SIZE / 2 * GROUP_SIZE) as u64;
        let source = NormalSource::Group {
            rng: SmallRng::seed_from_u64(!pair_offset),
            model_index: (model_index + row / GROUP_SIZE) % 2,
        };
        Self { rng: SmallRng::seed_from_u64(pair_offset + (row % GROUP_SIZE) as u64), source }
    }

    /// Creates noise for which [`sample_normal`](Self::sample_normal) always returns `normal`.
    pub(crate) fn from_normal(normal: f64, seed: u64) -> Self {
        Self { rng: SmallRng::seed_from_u64(seed), source: NormalSource::Constant(normal) }
    }

    /// Returns a standard normal value that is correlated within the group and between the models.
    pub(crate) fn sample_normal(&mut self) -> f64 {
        match &mut self.source {
            NormalSource::Constant(normal) => *normal,
            NormalSource::Group { rng, model_index } => {
                let group_effect = sample_correlated_pair(rng)[*model_index];
                let row_effect = sample_correlated_pair(&mut self.rng)[*model_index];
                mix_normals(WITHIN_GROUP_CORRELATION, group_effect, row_effect)
            }
        }
    }
}

/// Returns one standard normal value for each of two models.
pub(crate) fn sample_correlated_pair(rng: &mut SmallRng) -> [f64; 2] {
    let shared = rng.sample(StandardNormal);
    [(); 2].map(|()| mix_normals(BETWEEN_MODEL_CORRELATION, shared, rng.sample(StandardNormal)))
}

/// Combines two standard normal values, so that `first` has `variance_fraction` of the variance.
pub(crate) fn mix_normals(variance_fraction: f64, first: f64, second: f64) -> f64 {
    variance_fraction.sqrt() * first + (1.0 - variance_fraction).sqrt() * second
}

/// Returns whether the effect that both models share is negative in the group of `row`. These rows
/// differ from the others, so a sample that under-represents them needs sampling weights.
pub(crate) fn has_negative_group_effect(row: usize) -> bool {
    let pair_offset = (row / GROUP_SIZE / 2 * GROUP_SIZE) as u64;
    SmallRng::seed_from_u64(!pair_offset).sample::<f64, _>(StandardNormal) < 0.0
}
