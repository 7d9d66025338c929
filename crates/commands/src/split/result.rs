//! The result of `split`.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use splits::{Split, Splits};

use crate::results::InputSummary;

/// The result of `split`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SplitResult {
    /// The rows.
    #[serde(flatten)]
    pub input: InputSummary,
    /// The splitting scheme and its seed.
    pub splitting: String,
    /// The rows of each split.
    pub splits: SplitList,
}

/// One split's rows, as ascending indices into the input. A bootstrap's `train` has repeats.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SplitIndices {
    /// The training rows.
    pub train: Vec<usize>,
    /// The test rows.
    pub test: Vec<usize>,
}

impl SplitIndices {
    /// Maps the rows of `split` to their `row_numbers` in the input.
    pub(super) fn new(split: &Split, row_numbers: &[usize]) -> Self {
        let to_row_numbers = |rows: &[usize]| rows.iter().map(|&row| row_numbers[row]).collect();
        Self { train: to_row_numbers(&split.train()), test: to_row_numbers(split.test()) }
    }
}

/// A sequence of [`SplitIndices`]. They are generated on demand, since leave-one-out would need
/// quadratic memory to hold them all.
#[derive(Clone, Debug)]
pub struct SplitList(Storage);

#[derive(Clone, Debug)]
enum Storage {
    Generated { splits: Splits, row_numbers: Arc<[usize]> },
    Deserialized(Vec<SplitIndices>),
}

impl SplitList {
    pub(super) fn new(splits: Splits, row_numbers: Arc<[usize]>) -> Self {
        Self(Storage::Generated { splits, row_numbers })
    }

    /// Returns the number of splits.
    pub fn split_count(&self) -> usize {
        match &self.0 {
            Storage::Generated { splits, .. } => splits.len(),
            Storage::Deserialized(splits) => splits.len(),
        }
    }

    /// Iterates over the splits.
    pub fn iter(&self) -> Box<dyn Iterator<Item = SplitIndices> + '_> {
        match &self.0 {
            Storage::Generated { splits, row_numbers } => {
                Box::new(splits.iter().map(|split| SplitIndices::new(&split, row_numbers)))
            }
            Storage::Deserialized(splits) => Box::new(splits.iter().cloned()),
        }
    }

    /// Iterates over each split's number of training and test rows, without listing the rows.
    pub fn iter_sizes(&self) -> Box<dyn Iterator<Item = (usize, usize)> + '_> {
        match &self.0 {
            Storage::Generated { splits, .. } => {
                Box::new(splits.iter().map(|split| (split.train_len(), split.test().len())))
            }
            Storage::Deserialized(splits) => {
                Box::new(splits.iter().map(|split| (split.train.len(), split.test.len())))
            }
        }
    }
}

impl Serialize for SplitList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for SplitList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(|splits| Self(Storage::Deserialized(splits)))
    }
}
