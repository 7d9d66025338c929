//! The sorted, mergeable summary of scores.

use std::fmt;

use super::rows::Rows;
use super::score_counts::ScoreCounts;
use super::sorted_scores::{Chunk, OperatingPoint, SortedScores};
use crate::binary_truth::BinaryTruth;
use crate::merge_buffer::MergeBuffer;
use crate::{Column, FloatColumn, InputError, Label, Real, Result, Undefined};

/// Scores in descending order, with their class and weight. Every metric of this module reads it.
///
/// It takes 8 bytes per row, or 16 with weights; rows with few distinct scores are only counted.
/// The default is empty, for merging batches into. A metric of an empty ranking is an error.
#[derive(Clone, Default)]
pub struct Ranking {
    sorted: MergeBuffer<SortedScores>,
}

impl Ranking {
    /// Ranks rows whose positive class is 1 (with 0 or -1) or `true`.
    ///
    /// # Errors
    ///
    /// If the columns differ in length, a score is NaN, or the labels have no default positive
    /// class.
    pub fn new(truth: impl Column<Item: Label>, scores: impl Column<Item: Real>) -> Result<Self> {
        Self::from_binary_truth(
            &BinaryTruth::with_default_positive(truth.as_view(), None)?,
            FloatColumn::new(&scores),
            None,
        )
    }

    /// As [`new`](Self::new), with a weight for each row.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), or if a weight is negative or not finite.
    pub fn weighted(
        truth: impl Column<Item: Label>,
        scores: impl Column<Item: Real>,
        weights: impl Column<Item: Real>,
    ) -> Result<Self> {
        let weights = Some(FloatColumn::new(&weights));
        Self::from_binary_truth(
            &BinaryTruth::with_default_positive(truth.as_view(), weights)?,
            FloatColumn::new(&scores),
            weights,
        )
    }

    /// Ranks the class `positive` against all others.
    ///
    /// # Errors
    ///
    /// If the columns differ in length, or a score is NaN.
    pub fn for_class<L: Label>(
        truth: impl Column<Item = L>,
        scores: impl Column<Item: Real>,
        positive: &L,
    ) -> Result<Self> {
        let truth = BinaryTruth::with_positive(truth.as_view(), Some(positive.clone()));
        Self::from_binary_truth(&truth, FloatColumn::new(&scores), None)
    }

    /// As [`for_class`](Self::for_class), with a weight for each row.
    ///
    /// # Errors
    ///
    /// As [`for_class`](Self::for_class), or if a weight is negative or not finite.
    pub fn weighted_for_class<L: Label>(
        truth: impl Column<Item = L>,
        scores: impl Column<Item: Real>,
        positive: &L,
        weights: impl Column<Item: Real>,
    ) -> Result<Self> {
        let truth = BinaryTruth::with_positive(truth.as_view(), Some(positive.clone()));
        Self::from_binary_truth(&truth, FloatColumn::new(&scores), Some(FloatColumn::new(&weights)))
    }

    /// Ranks the code `positive` against all others. With `None`, no row is positive.
    pub(crate) fn from_codes(
        truth: &[u32],
        positive: Option<u32>,
        scores: FloatColumn<'_>,
        weights: Option<FloatColumn<'_>>,
    ) -> Result<Self> {
        Self::from_binary_truth(
            &BinaryTruth::with_positive(truth.into(), positive),
            scores,
            weights,
        )
    }

    pub(crate) fn from_binary_truth(
        truth: &BinaryTruth<'_>,
        scores: FloatColumn<'_>,
        weights: Option<FloatColumn<'_>>,
    ) -> Result<Self> {
        SortedScores::new(Rows::new(Some(truth), scores, weights)?).map(Self::from_sorted)
    }

    fn from_sorted(sorted: SortedScores) -> Self {
        Self { sorted: MergeBuffer::new(sorted) }
    }

    /// Adds the rows of another ranking.
    pub fn merge(&mut self, other: &Self) {
        self.sorted.push(other.get_sorted().clone());
    }

    fn get_sorted(&self) -> &SortedScores {
        self.sorted.get()
    }

    /// Returns the weight of the positive rows: their number, if there are no weights.
    pub fn positives(&self) -> f64 {
        self.get_sorted().total.positives
    }

    /// Returns the weight of the negative rows: their number, if there are no weights.
    pub fn negatives(&self) -> f64 {
        self.get_sorted().total.negatives
    }

    /// Returns the number of distinct scores.
    pub fn distinct_score_count(&self) -> usize {
        self.get_sorted().total.score_count
    }

    /// Returns the distinct scores in descending order, each with the weight of its rows.
    pub fn score_counts(&self) -> impl Iterator<Item = ScoreCounts> {
        self.get_sorted().chunks().flat_map(Chunk::score_counts)
    }

    pub(crate) fn operating_points(&self) -> impl Iterator<Item = OperatingPoint> {
        self.get_sorted().chunks().flat_map(Chunk::operating_points)
    }

    /// Runs `job` on each chunk of the distinct scores, in parallel, and returns the results in
    /// order.
    pub(crate) fn map_chunks<'a, R: Send>(&'a self, job: impl Fn(Chunk<'a>) -> R + Sync) -> Vec<R> {
        self.get_sorted().map_chunks(job)
    }

    /// Returns the weight of the positives, or an error if it cannot be divided by.
    pub(super) fn require_positives(&self) -> Result<f64> {
        match self.positives() {
            0.0 if self.negatives() == 0.0 => Err(InputError::Empty { argument: "truth" }.into()),
            0.0 => Err(Undefined::NoPositives.into()),
            positives if (positives + self.negatives()).is_finite() => Ok(positives),
            _ => Err(Undefined::Overflow.into()),
        }
    }

    /// Returns the weights of the positives and of the negatives, or an error if either cannot be
    /// divided by.
    pub(super) fn require_both_classes(&self) -> Result<(f64, f64)> {
        match (self.require_positives()?, self.negatives()) {
            (_, 0.0) => Err(Undefined::NoNegatives.into()),
            both => Ok(both),
        }
    }
}

impl fmt::Debug for Ranking {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Ranking").field(&self.get_sorted().total).finish()
    }
}

/// Serializes the ranking as its list of [`ScoreCounts`].
#[cfg(feature = "serde")]
impl serde::Serialize for Ranking {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(Vec::from_iter(self.score_counts()))
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Ranking {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = Vec::<ScoreCounts>::deserialize(deserializer)?.into_iter().flat_map(|counts| {
            [(true, counts.score, counts.positives), (false, counts.score, counts.negatives)]
        });
        let (truth, scores, weights): (Vec<_>, Vec<_>, Vec<_>) = rows.collect();
        Self::weighted(truth, scores, weights).map_err(serde::de::Error::custom)
    }
}
