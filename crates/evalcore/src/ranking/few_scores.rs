//! Counts rows in a hash table instead of sorting them if there are few distinct scores, as from
//! trees or ratings.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashMap;
use outsample_base::parallel;

use super::rows::Rows;
use super::score_counts::ScoreCounts;

const ROWS_PER_TASK: usize = 1 << 18;
/// The maximum number of distinct scores for which a hash table is faster than sorting.
const MAX_SCORE_COUNT: usize = 1 << 13;

/// Returns the counts of each distinct score, unordered, or `None` if there are too many or one is
/// NaN.
pub(super) fn count_scores(rows: Rows<'_>) -> Option<Vec<ScoreCounts>> {
    if rows.len() < 2 * MAX_SCORE_COUNT {
        return None;
    }
    let mut sample = rows.sample_scores(256);
    sample.sort_unstable();
    if sample.windows(2).filter(|pair| pair[0] == pair[1]).count() < 4 {
        return None;
    }
    let max_score_count = MAX_SCORE_COUNT.min(rows.len() / 8);
    let has_too_many = AtomicBool::new(false);
    let blocks = parallel::map_blocks(rows.len(), ROWS_PER_TASK, |block| {
        let mut table = ScoreTable::default();
        let mut bits = Vec::new();
        let mut positive_flags = Vec::new();
        let mut weights = Vec::new();
        for range in parallel::split_range(block, max_score_count) {
            if has_too_many.load(Relaxed) || table.weights.len() > max_score_count {
                has_too_many.store(true, Relaxed);
                return None;
            }
            rows.visit(range, |block| {
                block.map_into(&mut bits, |row| row.bits);
                block.map_into(&mut positive_flags, |row| row.positive);
                block.map_into(&mut weights, |row| row.weight);
                table.add(&mut bits, &positive_flags, &weights);
            })
            .ok()?;
        }
        Some(table)
    });
    let mut merged = ScoreTable::default();
    for block in blocks {
        for counts in block?.into_score_counts() {
            merged.add(
                &mut [counts.score.to_bits(); 2],
                &[true, false],
                &[counts.positives, counts.negatives],
            );
        }
    }
    Some(merged.into_score_counts().collect())
}

#[derive(Default)]
struct ScoreTable {
    /// From the bits of a score to its index in `weights`.
    indices: HashMap<u64, u64>,
    /// The weight of the negative and of the positive rows.
    weights: Vec<[f64; 2]>,
}

impl ScoreTable {
    /// Adds each row's score, class and weight. Looking up all scores first is much faster.
    fn add(&mut self, scores: &mut [u64], positive_flags: &[bool], weights: &[f64]) {
        for (bits, &positive) in scores.iter_mut().zip(positive_flags) {
            let index = self.indices.get(bits).copied().unwrap_or_else(|| self.insert(*bits));
            *bits = 2 * index + u64::from(positive);
        }
        let sums = self.weights.as_flattened_mut();
        scores.iter().zip(weights).for_each(|(&slot, weight)| sums[slot as usize] += weight);
    }

    #[cold]
    fn insert(&mut self, bits: u64) -> u64 {
        let index = self.weights.len() as u64;
        // A low load factor makes collisions rare.
        self.indices.reserve(2 * self.indices.len());
        self.indices.insert(bits, index);
        self.weights.push([0.0; 2]);
        index
    }

    fn into_score_counts(self) -> impl Iterator<Item = ScoreCounts> {
        self.indices.into_iter().map(move |(bits, index)| {
            let [negatives, positives] = self.weights[index as usize];
            ScoreCounts { score: f64::from_bits(bits), positives, negatives }
        })
    }
}
