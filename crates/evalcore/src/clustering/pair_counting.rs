//! Metrics that count the pairs of rows that two partitions keep together or apart.

use super::contingency::{Contingency, Marginals};
use crate::{Label, Result};

/// The numbers of pairs of rows that are together in both partitions, in one, or in neither.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PairCounts {
    /// The pairs in one class and one cluster.
    pub both: f64,
    /// The pairs in one class and two clusters.
    pub class_only: f64,
    /// The pairs in two classes and one cluster.
    pub cluster_only: f64,
    /// The pairs in two classes and two clusters.
    pub neither: f64,
}

impl PairCounts {
    /// Counts in 128 bits, so that the differences are exact.
    fn from_table(table: &Marginals<'_>) -> Self {
        let count_pairs = |size: &f64| *size as u128 * (*size as u128 - 1) / 2;
        let both: u128 = table.cells.iter().map(|cell| count_pairs(&cell.weight)).sum();
        let class_only = table.classes.iter().map(count_pairs).sum::<u128>() - both;
        let cluster_only = table.clusters.iter().map(count_pairs).sum::<u128>() - both;
        let neither = count_pairs(&table.total) - both - class_only - cluster_only;
        let [both, class_only, cluster_only, neither] =
            [both, class_only, cluster_only, neither].map(|pairs| pairs as f64);
        Self { both, class_only, cluster_only, neither }
    }
}

impl<T: Label, P: Label> Contingency<T, P> {
    /// Computes the Rand index: the fraction of the pairs of rows on which the two partitions
    /// agree.
    ///
    /// # Errors
    ///
    /// If there are no rows. Undefined on weights that are not integers.
    pub fn rand(&self) -> Result<f64> {
        self.evaluate_pair_formula(|PairCounts { both, class_only, cluster_only, neither }| {
            (both + neither) / (both + neither + class_only + cluster_only)
        })
    }

    /// Computes the Rand index adjusted so that chance scores 0 (Hubert and Arabie, 1985).
    ///
    /// # Errors
    ///
    /// As [`rand`](Self::rand).
    pub fn adjusted_rand(&self) -> Result<f64> {
        self.evaluate_pair_formula(|PairCounts { both, class_only, cluster_only, neither }| {
            2.0 * (both * neither - class_only * cluster_only)
                / ((both + class_only) * (class_only + neither)
                    + (both + cluster_only) * (cluster_only + neither))
        })
    }

    /// Computes the Fowlkes-Mallows index: the geometric mean of precision and recall over pairs of
    /// rows.
    ///
    /// # Errors
    ///
    /// As [`rand`](Self::rand).
    pub fn fowlkes_mallows(&self) -> Result<f64> {
        self.evaluate_pair_formula(|PairCounts { both, class_only, cluster_only, .. }| match both {
            0.0 => 0.0,
            _ => both / ((both + class_only) * (both + cluster_only)).sqrt(),
        })
    }

    /// Counts the unordered pairs of rows.
    ///
    /// # Errors
    ///
    /// As [`rand`](Self::rand).
    pub fn pair_counts(&self) -> Result<PairCounts> {
        Ok(PairCounts::from_table(&self.compute_marginals()?.require_integer_counts()?))
    }

    fn evaluate_pair_formula(&self, formula: fn(PairCounts) -> f64) -> Result<f64> {
        let table = self.compute_marginals()?.require_integer_counts()?;
        Ok(if table.is_identical() { 1.0 } else { formula(PairCounts::from_table(&table)) })
    }
}
