//! Metrics of how each row's scores rank its labels or documents.
//!
//! Each method returns a value for each row, and [`weighted_mean`](crate::weighted_mean) averages
//! them.
//!
//! ```
//! use evalcore::label_ranking::{LabelRanking, Ties};
//! use ndarray::array;
//!
//! let relevance = array![[true, false, true]];
//! let scores = array![[0.9, 0.5, 0.1]];
//! let ranking = LabelRanking::new(&relevance, &scores)?;
//! assert_eq!(ranking.ranking_loss(), [0.5]);
//! assert_eq!(ranking.dcg(3, 2.0, Ties::Average)?, [1.5]);
//! # Ok::<(), evalcore::Error>(())
//! ```

use std::fmt;

use ndarray::ArrayRef2;
use outsample_base::parallel;

use crate::matrix::{check_finite, check_same_shape};
use crate::{InputError, Real, Result};

/// The minimum number of cells that justifies a parallel task.
const CELLS_PER_TASK: usize = 1 << 14;

/// How labels with equal scores are ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ties {
    /// The value is the mean over all orders of the tied labels (McSherry and Najork, 2008).
    Average,
    /// The later column ranks higher.
    LaterColumnFirst,
}

/// A matrix of relevance and one of scores, with a row for each query and a column for each label.
///
/// DCG uses the relevance as a gain. For the other metrics, a label is relevant if its relevance is
/// not 0, and tied labels all take the worst of their ranks.
pub struct LabelRanking<'a> {
    row_count: usize,
    label_count: usize,
    read_row: Box<RowReader<'a>>,
}

type RowReader<'a> = dyn Fn(usize, &mut Vec<Item>) + Sync + 'a;

#[derive(Clone, Copy)]
struct Item {
    score: f64,
    relevance: f64,
}

impl<'a> LabelRanking<'a> {
    /// Pairs the matrices.
    ///
    /// # Errors
    ///
    /// If the shapes differ, there are no rows, or a value is not finite.
    pub fn new<R: Copy + Into<f64> + Sync>(
        relevance: &'a ArrayRef2<R>,
        scores: &'a ArrayRef2<impl Real>,
    ) -> Result<Self> {
        check_same_shape("scores", scores.dim(), relevance.dim())?;
        check_finite("scores", &scores.view())?;
        if !relevance.fold(true, |all, &value| all & value.into().is_finite()) {
            check_finite("relevance", &relevance.mapv(Into::<f64>::into).view())?;
        }
        let read_row = move |row: usize, items: &mut Vec<Item>| {
            let cells = scores.row(row).into_iter().zip(relevance.row(row));
            // Adding 0 turns -0 into 0, so that the two tie under `total_cmp`.
            items.extend(cells.map(|(&score, &relevance)| Item {
                score: score.into() + 0.0,
                relevance: relevance.into(),
            }));
        };
        Ok(Self {
            row_count: scores.nrows(),
            label_count: scores.ncols(),
            read_row: Box::new(read_row),
        })
    }

    /// Computes the rank of each row's lowest-scored relevant label, or 0 if it has none.
    pub fn coverage(&self) -> Vec<f64> {
        self.map_rows(|items| {
            let relevant_items = items.iter().filter(|item| item.relevance != 0.0);
            let min_score = relevant_items.map(|item| item.score).fold(f64::INFINITY, f64::min);
            items.iter().filter(|item| item.score >= min_score).count() as f64
        })
    }

    /// Computes each row's fraction of (relevant, irrelevant) pairs in which the irrelevant label
    /// scores at least as high, or 0 if there is no pair.
    pub fn ranking_loss(&self) -> Vec<f64> {
        self.map_rows(|items| {
            let (misordered_count, relevant_count) =
                sum_over_relevant(items, |rank, relevant_rank| rank - relevant_rank);
            let pair_count = relevant_count * (items.len() as f64 - relevant_count);
            if pair_count > 0.0 { misordered_count / pair_count } else { 0.0 }
        })
    }

    /// Computes each row's mean precision at its relevant labels, or 1 if it has none.
    pub fn average_precision(&self) -> Vec<f64> {
        self.map_rows(|items| {
            let (sum, relevant_count) =
                sum_over_relevant(items, |rank, relevant_rank| relevant_rank / rank);
            if relevant_count > 0.0 { sum / relevant_count } else { 1.0 }
        })
    }

    /// Computes each row's discounted cumulative gain: the sum of `relevance / log(1 + rank)` over
    /// the ranks from 1 to `cutoff`, with logarithms to `log_base`.
    ///
    /// # Errors
    ///
    /// Unless `log_base` is finite and above 0.
    pub fn dcg(&self, cutoff: usize, log_base: f64, ties: Ties) -> Result<Vec<f64>> {
        if !(log_base > 0.0 && log_base.is_finite()) {
            return Err(InputError::setting("log_base", log_base, "finite and above 0").into());
        }
        let discounts = self.compute_discounts(cutoff, log_base);
        Ok(self.map_rows(|items| sum_discounted_gains(items, &discounts, ties)))
    }

    /// Computes each row's [`dcg`](Self::dcg) divided by that of its ideal ranking, or 0 if that is
    /// 0. It is from 0 to 1 if no relevance is negative.
    pub fn ndcg(&self, cutoff: usize, ties: Ties) -> Vec<f64> {
        let discounts = self.compute_discounts(cutoff, 2.0);
        self.map_rows(|items| {
            let gain = sum_discounted_gains(items, &discounts, ties);
            items.iter_mut().for_each(|item| item.score = item.relevance);
            let ideal_gain = sum_discounted_gains(items, &discounts, Ties::LaterColumnFirst);
            if ideal_gain == 0.0 { 0.0 } else { gain / ideal_gain }
        })
    }

    fn compute_discounts(&self, cutoff: usize, log_base: f64) -> Vec<f64> {
        let ranks = 1..=cutoff.min(self.label_count);
        ranks.map(|rank| log_base.log2() / (1.0 + rank as f64).log2()).collect()
    }

    fn map_rows(&self, score_row: impl Fn(&mut [Item]) -> f64 + Sync) -> Vec<f64> {
        let rows_per_task = CELLS_PER_TASK / self.label_count.max(1);
        let tasks = parallel::map_blocks(self.row_count, rows_per_task, |rows| {
            let mut items = Vec::with_capacity(self.label_count);
            Vec::from_iter(rows.map(|row| {
                items.clear();
                (self.read_row)(row, &mut items);
                score_row(&mut items)
            }))
        });
        tasks.concat()
    }
}

impl fmt::Debug for LabelRanking<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("LabelRanking")
            .field("row_count", &self.row_count)
            .finish_non_exhaustive()
    }
}

/// Sorts by descending score, with the later of two tied items first.
fn sort_descending(items: &mut [Item]) {
    items.sort_by(|lhs, rhs| lhs.score.total_cmp(&rhs.score));
    items.reverse();
}

/// Returns the sum of `term(rank among all, rank among the relevant)` over the relevant items, and
/// their count.
fn sum_over_relevant(items: &mut [Item], term: impl Fn(f64, f64) -> f64) -> (f64, f64) {
    sort_descending(items);
    let mut sum = 0.0;
    let mut rank = 0.0;
    let mut relevant_rank = 0.0;
    for tied in items.chunk_by(|lhs, rhs| lhs.score == rhs.score) {
        let relevant_count = tied.iter().filter(|item| item.relevance != 0.0).count() as f64;
        rank += tied.len() as f64;
        relevant_rank += relevant_count;
        sum += relevant_count * term(rank, relevant_rank);
    }
    (sum, relevant_rank)
}

fn sum_discounted_gains(items: &mut [Item], discounts: &[f64], ties: Ties) -> f64 {
    sort_descending(items);
    let mut discounts = discounts.iter();
    let groups = items.chunk_by(|lhs, rhs| ties == Ties::Average && lhs.score == rhs.score);
    groups.fold(0.0, |sum, tied| {
        let mean_gain = tied.iter().map(|item| item.relevance).sum::<f64>() / tied.len() as f64;
        sum + mean_gain * discounts.by_ref().take(tied.len()).sum::<f64>()
    })
}
