//! ROC AUC and average precision of resamples, in one pass each over rows that are sorted once.

use crate::catalog::Area;
use crate::{FloatColumn, InputError, Result, Undefined};

/// Rows sorted by score, from which the area of any bootstrap resample follows in linear time.
///
/// [`Evaluation::presort_area`](crate::Evaluation::presort_area) creates it.
#[derive(Clone, Debug)]
pub struct PresortedArea {
    area: Area,
    row_count: usize,
    /// The index and weight of each negative row, in sort order: ascending score for ROC AUC and
    /// descending score for average precision.
    negatives: Vec<(u32, f64)>,
    positives: Vec<PositiveRow>,
}

#[derive(Clone, Copy, Debug)]
struct PositiveRow {
    row: u32,
    weight: f64,
    /// The start and end index in `negatives` of the rows with the same score.
    tied_negatives: [u32; 2],
    /// Whether no later positive row has the same score.
    is_last_of_tie: bool,
}

impl PresortedArea {
    pub(crate) fn new(
        area: Area,
        truth: &[u32],
        positive: u32,
        scores: FloatColumn<'_>,
        weights: Option<FloatColumn<'_>>,
    ) -> Self {
        let get_weight = |row: u32| weights.map_or(1.0, |weights| weights.at(row as usize));
        let sign = if area == Area::Roc { 1.0 } else { -1.0 };
        let rows = scores.iter().map(|score| sign * score).zip(0..);
        let mut rows = Vec::from_iter(rows.filter(|&(_, row)| get_weight(row) > 0.0));
        rows.sort_by(|lhs, rhs| lhs.0.total_cmp(&rhs.0));
        // Dividing by it keeps products of weights in range.
        let max_weight = rows.iter().map(|&(_, row)| get_weight(row)).fold(0.0, f64::max);
        let mut negatives = Vec::new();
        let mut positives = Vec::new();
        for tied_rows in rows.chunk_by(|lhs, rhs| lhs.0 == rhs.0) {
            let select_class = |is_positive: bool| {
                let rows = tied_rows.iter().map(|&(_, row)| row);
                rows.filter(move |&row| (truth[row as usize] == positive) == is_positive)
                    .map(|row| (row, get_weight(row) / max_weight))
            };
            let start = negatives.len() as u32;
            negatives.extend(select_class(false));
            let tied_negatives = [start, negatives.len() as u32];
            for (row, weight) in select_class(true) {
                positives.push(PositiveRow { row, weight, tied_negatives, is_last_of_tie: false });
            }
            if let Some(last) = positives.last_mut() {
                last.is_last_of_tie = true;
            }
        }
        Self { area, row_count: truth.len(), negatives, positives }
    }

    /// Computes the area of the resample that holds row `i` of the evaluation `copies[i]` times.
    ///
    /// # Errors
    ///
    /// If `copies` has the wrong length. Undefined if the resample has no positive row or, for ROC
    /// AUC, no negative row.
    pub fn value(&self, copies: &[u32]) -> Result<f64> {
        InputError::check_length("copies", copies.len(), self.row_count)?;
        Ok(match self.area {
            Area::Roc => self.compute_roc_auc(copies),
            Area::PrecisionRecall => self.compute_average_precision(copies),
        }?)
    }

    fn compute_roc_auc(&self, copies: &[u32]) -> Result<f64, Undefined> {
        let cumulative_negatives = self.accumulate_negatives(copies);
        let negative_weight = cumulative_negatives[self.negatives.len()];
        let mut positive_weight = 0.0;
        let mut doubled_concordant = 0.0;
        for &PositiveRow { row, weight, tied_negatives: [start, end], .. } in &self.positives {
            let weight = f64::from(copies[row as usize]) * weight;
            positive_weight += weight;
            doubled_concordant += weight
                * (cumulative_negatives[start as usize] + cumulative_negatives[end as usize]);
        }
        (positive_weight > 0.0).ok_or(Undefined::NoPositives)?;
        (negative_weight > 0.0).ok_or(Undefined::NoNegatives)?;
        Ok(doubled_concordant / (2.0 * positive_weight * negative_weight))
    }

    fn compute_average_precision(&self, copies: &[u32]) -> Result<f64, Undefined> {
        let false_positives = self.accumulate_negatives(copies);
        let mut true_positives = 0.0;
        let mut tied_weight = 0.0;
        let mut precision_sum = 0.0;
        for positive in &self.positives {
            tied_weight += f64::from(copies[positive.row as usize]) * positive.weight;
            if positive.is_last_of_tie {
                true_positives += tied_weight;
                let selected =
                    true_positives + false_positives[positive.tied_negatives[1] as usize];
                precision_sum +=
                    if selected > 0.0 { tied_weight * (true_positives / selected) } else { 0.0 };
                tied_weight = 0.0;
            }
        }
        (true_positives > 0.0).ok_or(Undefined::NoPositives)?;
        Ok(precision_sum / true_positives)
    }

    /// Returns the prefix sums of the negative rows' resampled weights, starting with 0.
    fn accumulate_negatives(&self, copies: &[u32]) -> Vec<f64> {
        let mut prefix_sums = vec![0.0; self.negatives.len() + 1];
        let mut total = 0.0;
        for (prefix_sum, &(row, weight)) in prefix_sums[1..].iter_mut().zip(&self.negatives) {
            total += f64::from(copies[row as usize]) * weight;
            *prefix_sum = total;
        }
        prefix_sums
    }
}
