//! The influence of each row on ROC AUC (DeLong's placements) and on average precision.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::key::{self, SortEntry};
use super::rows::Rows;
use super::sort::SortedEntries;
use super::sorted_scores::{Chunk, OperatingPoint};
use super::summary::Ranking;
use crate::binary_truth::BinaryTruth;
use crate::catalog::Area;
use crate::interval::{Influence, InfluenceMoments, Transform};
use crate::{FloatColumn, Result};

/// Up to this many distinct scores, a hash table lookup per row is faster than sorting the rows.
const MAX_LOOKUP_SCORE_COUNT: usize = 1 << 17;

/// For each distinct score, an area's derivatives with respect to the weight of a negative and of a
/// positive row with that score.
pub(crate) struct DerivativeTable(foldhash::HashMap<u64, [f64; 2]>);

impl DerivativeTable {
    /// Returns the derivative for each row. It is arbitrary for a row that was not ranked.
    pub(crate) fn look_up(
        &self,
        truth: &[u32],
        positive: u32,
        scores: FloatColumn<'_>,
    ) -> Vec<f64> {
        let look_up_row = |(score, &class)| {
            let derivatives = self.0.get(&key::score_to_bits(score));
            derivatives.map_or(0.0, |derivatives| derivatives[usize::from(class == positive)])
        };
        scores.iter().zip(truth).map(look_up_row).collect()
    }
}

impl Ranking {
    /// Computes the moments of an area with this `value`, for independent rows whose weights are
    /// frequency counts.
    pub(crate) fn compute_moments(&self, area: Area, value: f64) -> InfluenceMoments {
        let positive_stratum = usize::from(area == Area::Roc);
        let initialize = |_: Chunk<'_>| InfluenceMoments::new(value);
        let chunks =
            self.visit_derivatives(area, value, initialize, |moments, point, derivatives| {
                moments.add(0, derivatives[0], point.counts.negatives);
                moments.add(positive_stratum, derivatives[1], point.counts.positives);
            });
        chunks.into_iter().fold(InfluenceMoments::new(value), InfluenceMoments::merge)
    }

    /// Returns the area of a model that gives every row the same score.
    pub(crate) fn compute_constant_area(&self, area: Area) -> f64 {
        match area {
            Area::Roc => 0.5,
            Area::PrecisionRecall => self.positives() / (self.positives() + self.negatives()),
        }
    }

    /// Computes the moments of [`compute_moments`](Self::compute_moments) for the area's difference
    /// from that of a constant score.
    pub(crate) fn compute_moments_against_constant(
        &self,
        area: Area,
        value: f64,
    ) -> InfluenceMoments {
        if area == Area::Roc {
            return self.compute_moments(area, value);
        }
        let prevalence = self.compute_constant_area(area);
        let total_weight = self.positives() + self.negatives();
        let offsets = [-prevalence / total_weight, (1.0 - prevalence) / total_weight];
        let initialize = |_: Chunk<'_>| InfluenceMoments::new(value);
        let chunks =
            self.visit_derivatives(area, value, initialize, |moments, point, derivatives| {
                moments.add(0, derivatives[0] - offsets[0], point.counts.negatives);
                moments.add(0, derivatives[1] - offsets[1], point.counts.positives);
            });
        chunks.into_iter().fold(InfluenceMoments::new(value), InfluenceMoments::merge)
    }

    /// Computes the influence of each of the rows that this ranking was built from.
    pub(crate) fn compute_influence<'a>(
        &self,
        area: Area,
        (truth, positive): (&'a [u32], u32),
        scores: FloatColumn<'_>,
        weights: Option<FloatColumn<'_>>,
    ) -> Result<Influence<'a>> {
        let value = self.compute_area(area)?;
        let binary_truth = BinaryTruth::with_positive(truth.into(), Some(positive));
        let rows = Rows::new(Some(&binary_truth), scores, weights)?;
        let derivatives = if self.distinct_score_count() <= MAX_LOOKUP_SCORE_COUNT {
            self.tabulate_derivatives(area, value).look_up(truth, positive, scores)
        } else {
            self.compute_derivatives_by_sorting(area, value, rows)?
        };
        Ok(self.derivatives_to_influence(area, value, (truth, positive), derivatives))
    }

    /// Converts the `derivatives` of an area with respect to each row's weight to its influence.
    pub(crate) fn derivatives_to_influence<'a>(
        &self,
        area: Area,
        value: f64,
        (truth, positive): (&'a [u32], u32),
        derivatives: Vec<f64>,
    ) -> Influence<'a> {
        let total_weight = self.positives() + self.negatives();
        let compute_row = move |row: usize| total_weight * derivatives[row];
        let mut influence = Influence::from_rows(value, Transform::Logit(0.0, 1.0), compute_row);
        influence.strata = (area == Area::Roc).then_some((truth, positive));
        influence.with_denominator_mask(move |row| {
            let is_positive = truth[row] == positive;
            [is_positive, is_positive != (area == Area::Roc)]
        })
    }

    pub(crate) fn tabulate_derivatives(&self, area: Area, value: f64) -> DerivativeTable {
        let push_entry = |entries: &mut Vec<_>, point: OperatingPoint, derivatives| {
            entries.push((key::score_to_bits(point.counts.score), derivatives));
        };
        let chunks = self.visit_derivatives(area, value, |_| Vec::new(), push_entry);
        DerivativeTable(chunks.into_iter().flatten().collect())
    }

    /// Computes each row's derivative by sorting `rows` again with their indices, and merging that
    /// order with the ranking's.
    fn compute_derivatives_by_sorting(
        &self,
        area: Area,
        value: f64,
        rows: Rows<'_>,
    ) -> Result<Vec<f64>> {
        let sorted = SortedEntries::new(rows, |row| [row.to_key(), row.index as u64])?;
        let (nonnegative, below_zero) = sorted.entries.split_at(sorted.first_below_zero);
        // Threads write to scattered rows, never to the same one.
        let output: Vec<_> = (0..rows.len()).map(|_| AtomicU64::new(0)).collect();
        let seek_chunk = |chunk: Chunk<'_>| {
            let first_score = chunk.score_counts().next().map_or(0.0, |counts| counts.score);
            let is_below_zero = first_score < 0.0;
            let entries = if is_below_zero { below_zero } else { nonnegative };
            let is_higher =
                |entry: &SortEntry<2>| key::decode_score(entry[0], is_below_zero) > first_score;
            &entries[entries.partition_point(is_higher)..]
        };
        self.visit_derivatives(
            area,
            value,
            seek_chunk,
            |remaining: &mut &[SortEntry<2>], _, derivatives| {
                let score_bits = key::strip_class(remaining[0][0]);
                while let [[key, row], tail @ ..] = *remaining
                    && key::strip_class(*key) == score_bits
                {
                    let derivative = derivatives[usize::from(key::is_positive(*key))];
                    output[*row as usize].store(derivative.to_bits(), Relaxed);
                    *remaining = tail;
                }
            },
        );
        Ok(output.into_iter().map(|bits| f64::from_bits(bits.into_inner())).collect())
    }

    /// Calls `visit` at each distinct score with the area's derivatives with respect to the weight
    /// of a negative and of a positive row there. Returns the state of each chunk.
    fn visit_derivatives<S: Send>(
        &self,
        area: Area,
        value: f64,
        initialize: impl Fn(Chunk<'_>) -> S + Sync,
        visit: impl Fn(&mut S, OperatingPoint, [f64; 2]) + Sync,
    ) -> Vec<S> {
        let inverse_positives = self.positives().recip();
        let inverse_negatives = self.negatives().recip();
        if area == Area::Roc {
            return self.map_chunks(|chunk| {
                let mut state = initialize(chunk);
                for point in chunk.operating_points() {
                    let positives_above = point.true_positives - point.counts.positives / 2.0;
                    let negatives_above = point.false_positives - point.counts.negatives / 2.0;
                    let derivatives = [
                        (positives_above * inverse_positives - value) * inverse_negatives,
                        (1.0 - negatives_above * inverse_negatives - value) * inverse_positives,
                    ];
                    visit(&mut state, point, derivatives);
                }
                state
            });
        }
        // A row changes the precision at its own score and at every lower one.
        let differentiate_precision = |point: OperatingPoint| {
            let inverse_selected = (point.true_positives + point.false_positives).recip();
            let precision = point.true_positives * inverse_selected;
            let fraction = point.counts.positives * inverse_selected;
            (precision, [-fraction * precision, fraction * (1.0 - precision)])
        };
        let add = |lhs: [f64; 2], rhs: [f64; 2]| [lhs[0] + rhs[0], lhs[1] + rhs[1]];
        let mut suffix_sums = self.map_chunks(|chunk: Chunk<'_>| {
            let terms = chunk.operating_points().map(|point| differentiate_precision(point).1);
            (chunk.above.score_count, terms.fold([0.0; 2], add))
        });
        for index in (1..suffix_sums.len()).rev() {
            suffix_sums[index - 1].1 = add(suffix_sums[index - 1].1, suffix_sums[index].1);
        }
        self.map_chunks(|chunk| {
            let mut state = initialize(chunk);
            let index = suffix_sums.partition_point(|&(start, _)| start < chunk.above.score_count);
            let mut suffix_sum = suffix_sums[index].1;
            for point in chunk.operating_points() {
                let (precision, term) = differentiate_precision(point);
                let derivatives = [suffix_sum[0], suffix_sum[1] + precision - value];
                visit(&mut state, point, derivatives.map(|sum| sum * inverse_positives));
                suffix_sum = [suffix_sum[0] - term[0], suffix_sum[1] - term[1]];
            }
            state
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng, rngs::SmallRng};

    use super::*;

    #[test]
    fn sorting_and_lookup_give_the_same_derivatives() {
        let mut rng = SmallRng::seed_from_u64(1);
        for (row_count, max_score) in [(40, 5), (2000, 500), (150_000, 100_000)] {
            let truth = Vec::from_iter((0..row_count).map(|_| rng.random_range(0..3u32)));
            let mut draw_column = |min, max| {
                Vec::from_iter((0..row_count).map(|_| f64::from(rng.random_range(min..max))))
            };
            let mut scores = draw_column(-max_score / 9, max_score);
            scores[..3].copy_from_slice(&[-0.0, f64::INFINITY, f64::NEG_INFINITY]);
            let scores = FloatColumn::new(&scores);
            let weights = draw_column(0, 4);
            let weights = FloatColumn::new(&weights);
            let binary_truth = BinaryTruth::with_positive(truth.as_slice().into(), Some(1));
            for (area, weights) in [(Area::Roc, None), (Area::PrecisionRecall, Some(weights))] {
                let ranking = Ranking::from_binary_truth(&binary_truth, scores, weights).unwrap();
                let expected = ranking.tabulate_derivatives(area, 0.5).look_up(&truth, 1, scores);
                let rows = Rows::new(Some(&binary_truth), scores, weights).unwrap();
                let actual = ranking.compute_derivatives_by_sorting(area, 0.5, rows).unwrap();
                for row in (0..row_count).filter(|&row| weights.is_none_or(|w| w.at(row) > 0.0)) {
                    assert_eq!(actual[row], expected[row], "{area:?} of {row_count} rows");
                }
            }
        }
    }
}
