//! The sorted scores that every ranking metric iterates over.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use outsample_base::parallel;

use super::few_scores;
use super::key::{decode_score, is_positive, strip_class};
use super::rows::Rows;
use super::score_counts::ScoreCounts;
use super::sort::SortedEntries;
use crate::binary_truth::BinaryTruth;
use crate::merge_buffer::SortedSummary;
use crate::{FloatColumn, Result};

/// Sorted rows, divided into chunks that can be processed independently.
#[derive(Clone, Default)]
pub(super) struct SortedScores {
    /// Each row's key, followed by the bits of its weight if `is_weighted`.
    words: Vec<u64>,
    is_weighted: bool,
    first_below_zero: usize,
    /// The range of each chunk in `words`, and the totals of all higher scores.
    chunks: Vec<(Range<usize>, ClassTotals)>,
    pub(super) total: ClassTotals,
}

/// The weight of each class over `score_count` distinct scores.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ClassTotals {
    pub(crate) positives: f64,
    pub(crate) negatives: f64,
    pub(crate) score_count: usize,
}

/// A distinct score as a threshold, with the weight of each class at or above it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OperatingPoint {
    pub(crate) counts: ScoreCounts,
    pub(crate) true_positives: f64,
    pub(crate) false_positives: f64,
}

/// Consecutive distinct scores. Chunk boundaries depend only on the rows, never on the thread
/// count.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a> {
    pub(crate) above: ClassTotals,
    words: &'a [u64],
    is_weighted: bool,
    is_below_zero: bool,
    /// Whether there are no weights or ties, so that each word is a distinct score.
    has_one_row_per_score: bool,
}

impl ClassTotals {
    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            positives: self.positives + other.positives,
            negatives: self.negatives + other.negatives,
            score_count: self.score_count + other.score_count,
        }
    }
}

impl SortedScores {
    pub(super) fn new(rows: Rows<'_>) -> Result<Self> {
        few_scores::count_scores(rows).map_or_else(|| Self::sort(rows), Self::from_score_counts)
    }

    fn from_score_counts(score_counts: impl IntoIterator<Item = ScoreCounts>) -> Result<Self> {
        let rows = score_counts.into_iter().flat_map(|counts| {
            [(true, (counts.score, counts.positives)), (false, (counts.score, counts.negatives))]
        });
        let (truth, (scores, weights)): (Vec<_>, (Vec<_>, Vec<_>)) =
            rows.filter(|(_, (_, weight))| *weight != 0.0).unzip();
        let truth = BinaryTruth::with_positive(truth.as_slice().into(), Some(true));
        let scores = FloatColumn::new(&scores);
        let weights = Some(FloatColumn::new(&weights));
        Self::sort(Rows { truth: Some(&truth), scores, weights })
    }

    fn sort(rows: Rows<'_>) -> Result<Self> {
        Ok(match rows.weights {
            None => Self::from_sorted(SortedEntries::new(rows, |row| [row.to_key()])?),
            Some(_) => Self::from_sorted(SortedEntries::new(rows, |row| {
                [row.to_key(), row.weight.to_bits()]
            })?),
        })
    }

    fn from_sorted<const W: usize>(sorted: SortedEntries<W>) -> Self {
        let chunks = sorted.split_into_chunks().into_iter();
        let mut sorted_scores = Self {
            chunks: chunks
                .map(|rows| (W * rows.start..W * rows.end, ClassTotals::default()))
                .collect(),
            first_below_zero: W * sorted.first_below_zero,
            words: sorted.entries.into_flattened(),
            is_weighted: W > 1,
            total: ClassTotals::default(),
        };
        let chunk_totals = sorted_scores.map_chunks(Chunk::compute_totals);
        for ((_, above), totals) in sorted_scores.chunks.iter_mut().zip(chunk_totals) {
            *above = sorted_scores.total;
            sorted_scores.total = sorted_scores.total.add(totals);
        }
        sorted_scores
    }

    pub(super) fn chunks(&self) -> impl Iterator<Item = Chunk<'_>> {
        let end_totals = self.chunks.iter().skip(1).map(|(_, above)| above).chain([&self.total]);
        self.chunks.iter().zip(end_totals).map(|((words, above), end)| Chunk {
            has_one_row_per_score: end.score_count - above.score_count == words.len(),
            above: *above,
            words: &self.words[words.clone()],
            is_weighted: self.is_weighted,
            is_below_zero: words.start >= self.first_below_zero,
        })
    }

    pub(super) fn map_chunks<'a, R: Send>(&'a self, job: impl Fn(Chunk<'a>) -> R + Sync) -> Vec<R> {
        // A small input has two chunks if it has scores of both signs.
        if self.chunks.len() <= 2 {
            return self.chunks().map(job).collect();
        }
        parallel::map(self.chunks().collect(), job)
    }
}

impl SortedSummary for SortedScores {
    fn entry_count(&self) -> usize {
        self.total.score_count
    }

    fn merge_all(first: &Self, others: &[Self]) -> Self {
        let chunks = first.chunks().chain(others.iter().flat_map(Self::chunks));
        Self::from_score_counts(chunks.flat_map(Chunk::score_counts))
            .expect("a ranking holds no NaN")
    }
}

impl Chunk<'_> {
    /// Returns the distinct scores, in descending order.
    #[inline]
    pub(crate) fn score_counts(self) -> impl Iterator<Item = ScoreCounts> {
        ScoreCountsIter(self)
    }

    /// Returns the distinct scores with cumulative weights, which end exactly at the ranking's
    /// totals.
    #[inline]
    pub(crate) fn operating_points(self) -> impl Iterator<Item = OperatingPoint> {
        let ClassTotals { positives, negatives, .. } = self.above;
        let mut positives_within = 0.0;
        let mut negatives_within = 0.0;
        self.score_counts().map(move |counts| {
            positives_within += counts.positives;
            negatives_within += counts.negatives;
            let true_positives = positives + positives_within;
            let false_positives = negatives + negatives_within;
            OperatingPoint { counts, true_positives, false_positives }
        })
    }

    /// Counts the concordant and the discordant pairs whose lower-scored row is in this chunk, from
    /// a rank sum. Returns `None` if there are weights or ties.
    pub(super) fn count_pairs_by_rank_sum(self) -> Option<(f64, f64)> {
        if !self.has_one_row_per_score {
            return None;
        }
        let (positives, rank_sum) = dispatch!(Level::new(), _ => {
            self.words.iter().zip(0u64..).fold((0, 0), |(count, rank_sum), (&key, rank)| {
                let positive = u64::from(is_positive(key));
                (count + positive, rank_sum + (rank & positive.wrapping_neg()))
            })
        });
        let [positives, rank_sum] = [positives, rank_sum].map(|count| count as f64);
        let negatives = self.words.len() as f64 - positives;
        let discordant = rank_sum - positives * (positives - 1.0) / 2.0;
        let concordant = positives * negatives - discordant;
        Some((
            concordant + self.above.positives * negatives,
            discordant + self.above.negatives * positives,
        ))
    }

    fn compute_totals(self) -> ClassTotals {
        if self.is_weighted {
            let to_totals = |ScoreCounts { positives, negatives, .. }| ClassTotals {
                positives,
                negatives,
                score_count: 1,
            };
            return self
                .score_counts()
                .map(to_totals)
                .fold(ClassTotals::default(), ClassTotals::add);
        }
        let (positives, tie_count) = dispatch!(Level::new(), _ => {
            let pairs = self.words.iter().zip(&self.words[1..]);
            let positives = self.words.iter().filter(|&&key| is_positive(key)).count();
            (positives, pairs.filter(|&(&a, &b)| strip_class(a) == strip_class(b)).count())
        });
        let row_count = self.words.len();
        ClassTotals {
            positives: positives as f64,
            negatives: (row_count - positives) as f64,
            score_count: row_count - tie_count,
        }
    }
}

/// An iterator over the remaining distinct scores of a chunk.
struct ScoreCountsIter<'a>(Chunk<'a>);

impl ScoreCountsIter<'_> {
    /// Removes and returns the next row, without a branch on its class.
    #[inline(always)]
    fn take_row(&mut self) -> ScoreCounts {
        let Chunk { words, is_weighted, is_below_zero, .. } = self.0;
        let mask = u64::from(is_positive(words[0])).wrapping_neg();
        let weight = if is_weighted { words[1] } else { 1f64.to_bits() };
        self.0.words = &words[1 + usize::from(is_weighted)..];
        let [positives, negatives] = [weight & mask, weight & !mask].map(f64::from_bits);
        ScoreCounts { score: decode_score(words[0], is_below_zero), positives, negatives }
    }
}

impl Iterator for ScoreCountsIter<'_> {
    type Item = ScoreCounts;

    #[inline(always)]
    fn next(&mut self) -> Option<ScoreCounts> {
        let first = *self.0.words.first()?;
        let mut counts = self.take_row();
        while self.0.words.first().is_some_and(|&key| strip_class(key) == strip_class(first)) {
            let tied = self.take_row();
            counts.positives += tied.positives;
            counts.negatives += tied.negatives;
        }
        Some(counts)
    }

    #[inline]
    fn fold<B, F: FnMut(B, ScoreCounts) -> B>(self, mut folded: B, mut add: F) -> B {
        let Chunk { words, is_below_zero, has_one_row_per_score, .. } = self.0;
        if has_one_row_per_score {
            return words.iter().fold(folded, |folded, &key| {
                let [positives, negatives] =
                    [[0.0, 1.0], [1.0, 0.0]][usize::from(is_positive(key))];
                add(
                    folded,
                    ScoreCounts { score: decode_score(key, is_below_zero), positives, negatives },
                )
            });
        }
        for counts in self {
            folded = add(folded, counts);
        }
        folded
    }
}
