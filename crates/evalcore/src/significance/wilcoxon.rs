//! Two learners over many data sets.

use super::paired_differences::{compute_differences, compute_doubled_ranks};
use super::result::TestResult;
use crate::distribution::normal_sf;

use crate::{Column, FloatColumn, Real, Result};

/// The maximum number n of differences whose 2ⁿ sign patterns an `f64` can count.
const MAX_EXACT_COUNT: usize = 1000;

/// Runs Wilcoxon's signed-rank test of `a - b`. The statistic is the smaller of the two rank sums.
///
/// Zeros are dropped, and differences of equal size get their mean rank. The p-value is exact, ties
/// included, for up to 1,000 differences; beyond that it comes from an Edgeworth expansion.
///
/// # Errors
///
/// If the columns are empty, differ in length, or hold a value that is not finite.
///
/// ```
/// let test = evalcore::significance::wilcoxon([0.9, 0.8, 0.7, 0.6], [0.8, 0.5, 0.7, 0.4])?;
/// assert_eq!(test.p_value, 0.25);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn wilcoxon(a: impl Column<Item: Real>, b: impl Column<Item: Real>) -> Result<TestResult> {
    let (mut ranks, positive_sum) = rank_differences(FloatColumn::new(&a), FloatColumn::new(&b))?;
    let min_sum = positive_sum.min(ranks.iter().sum::<u64>() - positive_sum);

    let divisor = ranks.iter().copied().reduce(greatest_common_divisor).unwrap_or(1);
    ranks.iter_mut().for_each(|rank| *rank /= divisor);
    let tail = if ranks.len() <= MAX_EXACT_COUNT {
        ranks.sort_unstable();
        compute_exact_cdf(&ranks, min_sum / divisor)
    } else {
        compute_edgeworth_cdf(&ranks, min_sum / divisor)
    };
    let p_value = (2.0 * tail).min(1.0);
    Ok(TestResult { statistic: min_sum as f64 / 2.0, p_value })
}

/// The sums of the ranks of `|a - b|`, by the sign of `a - b`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SignedRankSums {
    /// The rank sum of the pairs with `a > b`.
    pub positive: f64,
    /// The rank sum of the pairs with `a < b`.
    pub negative: f64,
}

/// Computes the rank sums of [`wilcoxon`]. The larger sum gives the direction of the difference.
///
/// # Errors
///
/// As [`wilcoxon`].
pub fn signed_rank_sums(
    a: impl Column<Item: Real>,
    b: impl Column<Item: Real>,
) -> Result<SignedRankSums> {
    let (ranks, positive_sum) = rank_differences(FloatColumn::new(&a), FloatColumn::new(&b))?;
    let negative_sum = ranks.iter().sum::<u64>() - positive_sum;
    Ok(SignedRankSums { positive: positive_sum as f64 / 2.0, negative: negative_sum as f64 / 2.0 })
}

/// Returns the doubled ranks of the nonzero `|a - b|`, and their sum over the pairs with `a > b`.
fn rank_differences(a: FloatColumn<'_>, b: FloatColumn<'_>) -> Result<(Vec<u64>, u64)> {
    let mut differences = compute_differences(a, b)?;
    differences.retain(|difference| difference.value != 0.0);
    let ranks = compute_doubled_ranks(
        &differences.iter().map(|difference| difference.abs()).collect::<Vec<_>>(),
    );
    let positive_ranks =
        differences.iter().zip(&ranks).filter(|(difference, _)| difference.value > 0.0);
    let positive_sum = positive_ranks.map(|(_, rank)| rank).sum();
    Ok((ranks, positive_sum))
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// Computes the probability that a uniformly random subset of `ranks` sums to at most `limit`.
fn compute_exact_cdf(ranks: &[u64], limit: u64) -> f64 {
    let mut subset_counts = vec![1.0];
    for &rank in ranks.iter().take_while(|&&rank| rank <= limit) {
        let rank = rank as usize;
        subset_counts.resize((subset_counts.len() + rank).min(limit as usize + 1), 0.0);
        // In descending order and in blocks of `rank` entries, so that no sum uses this rank twice.
        for end in (rank + 1..=subset_counts.len()).rev().step_by(rank) {
            let start = rank.max(end - rank);
            let (lower, upper) = subset_counts[..end].split_at_mut(start);
            upper
                .iter_mut()
                .zip(&lower[start - rank..])
                .for_each(|(count, previous_count)| *count += previous_count);
        }
    }
    subset_counts.iter().sum::<f64>() * 0.5f64.powi(ranks.len() as i32)
}

/// Approximates the same probability by the normal distribution, with continuity and kurtosis
/// corrections.
fn compute_edgeworth_cdf(ranks: &[u64], limit: u64) -> f64 {
    let sum_powers = |exponent| ranks.iter().map(|&rank| (rank as f64).powi(exponent)).sum::<f64>();
    let variance = sum_powers(2) / 4.0 - 1.0 / 12.0;
    let excess_kurtosis = -sum_powers(4) / 8.0 / (variance * variance);
    let z = (sum_powers(1) / 2.0 - limit as f64 - 0.5) / variance.sqrt();
    normal_sf(z - excess_kurtosis / 24.0 * (z.powi(3) - 3.0 * z))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_cdf_matches_enumeration_of_signs() {
        let ranks = [1, 3, 3, 4, 9, 9, 9, 14];
        let sum = |signs: u32| (0..8).map(|i| u64::from(signs >> i & 1) * ranks[i]).sum::<u64>();
        for limit in 0..=52 {
            let patterns = (0..256).filter(|&signs| sum(signs) <= limit).count();
            assert_eq!(compute_exact_cdf(&ranks, limit), patterns as f64 / 256.0);
        }
    }

    #[test]
    fn edgeworth_expansion_matches_the_exact_cdf() {
        for (ranks, limit) in [((1..=300).collect(), 19_000), (vec![1; MAX_EXACT_COUNT], 460)] {
            let exact = compute_exact_cdf(&ranks, limit);
            let approximate = compute_edgeworth_cdf(&ranks, limit);
            approx::assert_relative_eq!(exact, approximate, max_relative = 1e-4);
        }
    }
}
