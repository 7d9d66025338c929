use outsample_base::InputError;

use crate::error::{Error, Result};
use crate::stream::Stream;

const MAX_REPEAT_COUNT: usize = 100_000;

/// A random seed. It gives the same splits on every machine and in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seed(SeedKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum SeedKind {
    ChaCha(u64),
    Numpy(u32),
}

impl Default for Seed {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Seed {
    /// Creates a seed with which each repeat draws from a separate ChaCha8 stream.
    pub const fn new(seed: u64) -> Self {
        Self(SeedKind::ChaCha(seed))
    }

    /// Creates a seed that reproduces the splits of scikit-learn's `random_state=seed`.
    pub const fn numpy(seed: u32) -> Self {
        Self(SeedKind::Numpy(seed))
    }

    /// Returns the integer that the seed was created from.
    pub const fn value(self) -> u64 {
        match self.0 {
            SeedKind::ChaCha(seed) => seed,
            SeedKind::Numpy(seed) => seed as u64,
        }
    }

    /// Returns whether the seed was created by [`Seed::numpy`].
    pub const fn is_numpy(self) -> bool {
        matches!(self.0, SeedKind::Numpy(_))
    }

    /// Returns an error for a NumPy seed, which `splitter` does not support.
    pub(crate) fn reject_numpy(self, splitter: &'static str) -> Result<()> {
        (!self.is_numpy()).ok_or(Error::UnsupportedNumpySeed { splitter })
    }
}

/// The initial random state of each repeat, so that repeats can be drawn in any order.
pub(crate) enum RepeatStreams {
    Unshuffled,
    ChaCha { seed: u64, purpose: &'static str },
    Numpy(Vec<Stream>),
}

impl RepeatStreams {
    /// `advance_rng` must consume the draws of one repeat. It is called only for a NumPy seed,
    /// because scikit-learn draws all repeats from one generator.
    pub(crate) fn new(
        seed: Option<Seed>,
        purpose: &'static str,
        repeat_count: usize,
        advance_rng: impl Fn(&mut Stream),
    ) -> Result<Self> {
        check_repeat_count(repeat_count)?;
        match seed {
            None if repeat_count > 1 => Err(Error::RepeatsWithoutShuffle { repeat_count }),
            None => Ok(Self::Unshuffled),
            Some(Seed(SeedKind::ChaCha(seed))) => Ok(Self::ChaCha { seed, purpose }),
            Some(Seed(SeedKind::Numpy(seed))) => {
                let mut stream = Stream::from_numpy_seed(seed);
                let mut streams = vec![stream.clone()];
                for _ in 1..repeat_count {
                    advance_rng(&mut stream);
                    streams.push(stream.clone());
                }
                Ok(Self::Numpy(streams))
            }
        }
    }

    /// Returns the stream of `repeat`, or `None` without shuffling.
    pub(crate) fn get(&self, repeat: usize) -> Option<Stream> {
        match self {
            Self::Unshuffled => None,
            Self::ChaCha { seed, purpose } => Some(Stream::new(*seed, purpose, repeat as u64)),
            Self::Numpy(streams) => Some(streams[repeat].clone()),
        }
    }
}

pub(crate) fn check_repeat_count(repeat_count: usize) -> Result<()> {
    if (1..=MAX_REPEAT_COUNT).contains(&repeat_count) {
        return Ok(());
    }
    Err(InputError::setting("repeats", repeat_count, format!("from 1 to {MAX_REPEAT_COUNT}"))
        .into())
}
