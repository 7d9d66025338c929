//! The size of a simulation run.

/// The size of a simulation run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Minutes in a release build: enough samples to distinguish 93% from 95%.
    Full,
    /// Seconds in a debug build: enough samples to detect a broken method.
    Quick,
}

impl Mode {
    /// Returns `full` or `quick`, according to the mode.
    pub(crate) fn select<T>(self, full: T, quick: T) -> T {
        match self {
            Self::Full => full,
            Self::Quick => quick,
        }
    }

    /// Returns the number of rows in a population.
    pub(crate) fn population_size(self) -> usize {
        self.select(200_000, 5000)
    }

    /// Returns the number of samples in a cell whose samples have `row_count` rows each.
    pub(crate) fn sample_count(self, row_count: usize) -> usize {
        let min_count = if row_count > 5000 { 500 } else { 1000 };
        self.select((1_000_000 / row_count).clamp(min_count, 2500), 100)
    }
}
