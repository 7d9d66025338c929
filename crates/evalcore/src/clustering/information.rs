//! Metrics of the information that two partitions share, in nats.

use outsample_base::parallel;

use super::contingency::{Contingency, Marginals};
use crate::{InputError, Label, Result};

/// The mean of the two partitions' entropies, which normalizes mutual information.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntropyMean {
    /// The smaller entropy.
    Min,
    /// The geometric mean.
    Geometric,
    /// The arithmetic mean.
    Arithmetic,
    /// The larger entropy.
    Max,
}

/// The entropy of each partition, and how much of it they have in common.
struct Entropies {
    classes: f64,
    clusters: f64,
    mutual: f64,
}

impl Entropies {
    fn from_table(table: &Marginals<'_>) -> Self {
        let entropy = |sizes: &[f64]| {
            let probabilities = sizes.iter().map(|size| size / table.total);
            probabilities
                .filter(|&probability| probability > 0.0)
                .fold(0.0, |sum, probability| sum - probability * probability.ln())
        };
        let classes = entropy(&table.classes);
        let clusters = entropy(&table.clusters);
        let terms = table.cells.iter().map(|cell| {
            let within_class = cell.weight / table.classes[cell.truth as usize];
            let overall = table.clusters[cell.predicted as usize] / table.total;
            let probability = cell.weight / table.total;
            if probability > 0.0 { probability * (within_class / overall).ln() } else { 0.0 }
        });
        // The clamp keeps rounding error from exceeding the bounds.
        Self { classes, clusters, mutual: terms.sum::<f64>().max(0.0).min(classes.min(clusters)) }
    }

    fn compute_mean(&self, mean: EntropyMean) -> f64 {
        match mean {
            EntropyMean::Min => self.classes.min(self.clusters),
            EntropyMean::Geometric => (self.classes * self.clusters).sqrt(),
            EntropyMean::Arithmetic => f64::midpoint(self.classes, self.clusters),
            EntropyMean::Max => self.classes.max(self.clusters),
        }
    }
}

impl<T: Label, P: Label> Contingency<T, P> {
    /// Computes mutual information: `Σ p(i, j) ln(p(i, j) / (p(i) p(j)))`, over classes i and
    /// clusters j.
    ///
    /// # Errors
    ///
    /// If there are no rows.
    pub fn mutual_info(&self) -> Result<f64> {
        Ok(Entropies::from_table(&self.compute_marginals()?).mutual)
    }

    /// Computes mutual information over the mean of the two partitions' entropies.
    ///
    /// # Errors
    ///
    /// If there are no rows.
    pub fn normalized_mutual_info(&self) -> Result<f64> {
        self.normalized_mutual_info_with(EntropyMean::Arithmetic)
    }

    /// Computes mutual information divided by this `mean` of the entropies, or 1 if that is 0.
    ///
    /// # Errors
    ///
    /// If there are no rows.
    pub fn normalized_mutual_info_with(&self, mean: EntropyMean) -> Result<f64> {
        self.normalize_mutual_info(|entropies| entropies.compute_mean(mean))
    }

    /// Computes mutual information over the entropy of the classes: 1 if each cluster holds one
    /// class.
    ///
    /// # Errors
    ///
    /// If there are no rows.
    pub fn homogeneity(&self) -> Result<f64> {
        self.normalize_mutual_info(|entropies| entropies.classes)
    }

    /// Computes mutual information over the entropy of the clusters: 1 if each class lies in one
    /// cluster.
    ///
    /// # Errors
    ///
    /// If there are no rows.
    pub fn completeness(&self) -> Result<f64> {
        self.normalize_mutual_info(|entropies| entropies.clusters)
    }

    /// Computes the harmonic mean of homogeneity and completeness, which equals normalized mutual
    /// information.
    ///
    /// # Errors
    ///
    /// If there are no rows.
    pub fn v_measure(&self) -> Result<f64> {
        self.normalized_mutual_info()
    }

    /// Computes the harmonic mean in which completeness has `beta` times the weight of homogeneity,
    /// or 0 if either is 0.
    ///
    /// # Errors
    ///
    /// If there are no rows, or `beta` is negative or not finite.
    pub fn weighted_v_measure(&self, beta: f64) -> Result<f64> {
        (0.0..f64::INFINITY)
            .contains(&beta)
            .ok_or_else(|| InputError::setting("beta", beta, "finite, 0 or more"))?;
        let homogeneity = self.homogeneity()?;
        let completeness = self.completeness()?;
        let product = homogeneity * completeness;
        Ok(if product == 0.0 {
            0.0
        } else {
            (1.0 + beta) * product / (beta * homogeneity + completeness)
        })
    }

    /// Computes normalized mutual information, adjusted so that chance scores 0 (Vinh, Epps and
    /// Bailey, 2010).
    ///
    /// # Errors
    ///
    /// If there are no rows. Undefined on weights that are not integers.
    pub fn adjusted_mutual_info(&self) -> Result<f64> {
        self.adjusted_mutual_info_with(EntropyMean::Arithmetic)
    }

    /// Computes [`adjusted_mutual_info`](Self::adjusted_mutual_info) with this `mean` of the entropies.
    ///
    /// # Errors
    ///
    /// If there are no rows. Undefined on weights that are not integers.
    pub fn adjusted_mutual_info_with(&self, mean: EntropyMean) -> Result<f64> {
        let table = self.compute_marginals()?.require_integer_counts()?;
        // If one partition refines the other, mutual information equals the smaller entropy.
        let group_counts = [table.classes.len(), table.clusters.len()];
        let is_maximal = match mean {
            EntropyMean::Min => group_counts.contains(&table.cells.len()),
            EntropyMean::Geometric if group_counts.contains(&1) => true,
            _ => table.is_identical(),
        };
        if is_maximal {
            return Ok(1.0);
        }
        let entropies = Entropies::from_table(&table);
        let expected = expected_mutual_info(&table);
        Ok((entropies.mutual - expected) / (entropies.compute_mean(mean) - expected))
    }

    fn normalize_mutual_info(&self, normalizer: impl Fn(&Entropies) -> f64) -> Result<f64> {
        let table = self.compute_marginals()?;
        let entropies = Entropies::from_table(&table);
        let normalizer = normalizer(&entropies);
        Ok(if table.is_identical() || normalizer == 0.0 {
            1.0
        } else {
            entropies.mutual / normalizer
        })
    }
}

/// Computes the mean mutual information over all tables with these margins.
fn expected_mutual_info(table: &Marginals<'_>) -> f64 {
    /// The minimum number of pairs of sizes that justifies a parallel task.
    const PAIRS_PER_TASK: usize = 512;
    // Groups of one size contribute alike, and n rows have at most √2n distinct sizes.
    let [classes, clusters] = [&table.classes, &table.clusters].map(|sizes| {
        let mut sizes = sizes.clone();
        sizes.sort_by(f64::total_cmp);
        sizes.chunk_by(f64::eq).map(|run| (run[0], run.len() as f64)).collect::<Vec<_>>()
    });
    let parts = parallel::map_blocks(classes.len() * clusters.len(), PAIRS_PER_TASK, |pairs| {
        let sizes = pairs.map(|i| (classes[i / clusters.len()], clusters[i % clusters.len()]));
        sizes.map(|((a, m), (b, n))| m * n * expected_term(a, b, table.total)).sum::<f64>()
    });
    parts.iter().sum::<f64>() / table.total
}

/// Computes the mean of `x ln(x / μ)`, where x is the overlap of random sets of `a` and `b` among
/// `row_count`.
fn expected_term(a: f64, b: f64, row_count: f64) -> f64 {
    /// From this mean on, the first term of the Taylor series is off by under 1e-13 a row.
    const MIN_SERIES_MEAN: f64 = 1e6;
    /// The probability, relative to the mode's, below which terms are negligible.
    const MIN_RELATIVE_PROBABILITY: f64 = 1e-20;
    let mean = a * b / row_count;
    if mean >= MIN_SERIES_MEAN {
        return (1.0 - a / row_count) * (row_count - b) / (row_count - 1.0) / 2.0;
    }
    // Adding μ - x, whose mean is 0, makes every term positive, so that nothing cancels.
    let term = |x: f64| if x > 0.0 { x * (x / mean).ln() + (mean - x) } else { mean };
    // The hypergeometric probabilities, outward from the mode. Each ratio is 0 at its end.
    let next_ratio = |x: f64| (a - x) * (b - x) / ((x + 1.0) * (row_count - a - b + x + 1.0));
    let previous_ratio = |x: f64| x * (row_count - a - b + x) / ((a - x + 1.0) * (b - x + 1.0));
    let mode = ((a + 1.0) * (b + 1.0) / (row_count + 2.0)).floor().min(a.min(b));
    let mut sum = term(mode);
    let mut probability_sum = 1.0;
    for step in [1.0, -1.0] {
        let mut x = mode;
        let mut probability = 1.0;
        while probability > MIN_RELATIVE_PROBABILITY {
            probability *= if step > 0.0 { next_ratio(x) } else { previous_ratio(x) };
            x += step;
            sum += probability * term(x);
            probability_sum += probability;
        }
    }
    sum / probability_sum
}

#[cfg(test)]
mod tests {
    use super::expected_term;

    #[test]
    fn series_and_sum_agree_at_the_cutoff() {
        let [summed, expanded] = [2e6 - 1.0, 2e6].map(|a| expected_term(a, 5e6, 1e7));
        approx::assert_relative_eq!(summed, expanded, max_relative = 1e-6);
    }
}
