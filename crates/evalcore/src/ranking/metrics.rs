//! The scalar metrics of a ranking.

use super::sorted_scores::OperatingPoint;
use super::summary::Ranking;
use crate::catalog::{Area, Family, RankingFormula};
use crate::summation::power_of_two_scale;
use crate::{Column, Error, Label, Metric, Real, Result};

impl Ranking {
    /// Computes any metric of the positive class's scores.
    ///
    /// # Errors
    ///
    /// If there are no rows, or `metric` is undefined on them or requires other inputs.
    pub fn value(&self, metric: Metric) -> Result<f64> {
        let Family::Ranking(formula) = metric.family() else {
            return Err(Error::unsupported_metric("Ranking::value", metric));
        };
        match formula {
            RankingFormula::Area(area) => self.compute_area(area),
            RankingFormula::Ks => self.ks(),
        }
    }

    pub(super) fn compute_area(&self, area: Area) -> Result<f64> {
        match area {
            Area::Roc => self.roc_auc(),
            Area::PrecisionRecall => self.average_precision(),
        }
    }

    /// Computes the area under the ROC curve: the probability that a positive row has a higher
    /// score than a negative one, a tie counting half. Higher is better, and random scores give
    /// 0.5.
    ///
    /// # Errors
    ///
    /// Undefined if a class is absent.
    pub fn roc_auc(&self) -> Result<f64> {
        let (positives, _) = self.require_both_classes()?;
        let scale = power_of_two_scale(positives);
        let chunks = self.map_chunks(|chunk| {
            if let Some((concordant, discordant)) = chunk.count_pairs_by_rank_sum() {
                return (scale * concordant, scale * discordant);
            }
            chunk.operating_points().fold((0.0, 0.0), |(concordant, discordant), point| {
                let OperatingPoint { counts, true_positives, false_positives } = point;
                (
                    concordant
                        + scale * (true_positives - counts.positives / 2.0) * counts.negatives,
                    discordant
                        + scale * counts.positives * (false_positives - counts.negatives / 2.0),
                )
            })
        });
        let (concordant, discordant) =
            chunks.iter().fold((0.0, 0.0), |sum, chunk| (sum.0 + chunk.0, sum.1 + chunk.1));
        Ok(concordant / (concordant + discordant))
    }

    /// Computes average precision: the mean, over the positive rows, of the precision at each one's
    /// score, without interpolation. Higher is better, and random scores give the fraction of
    /// positives.
    ///
    /// # Errors
    ///
    /// Undefined if no row is positive.
    pub fn average_precision(&self) -> Result<f64> {
        let positives = self.require_positives()?;
        let chunks: Vec<f64> = self.map_chunks(|chunk| {
            chunk.operating_points().map(|point| point.counts.positives * point.precision()).sum()
        });
        Ok(chunks.iter().sum::<f64>() / positives)
    }

    /// Computes the Kolmogorov-Smirnov statistic: the largest |TPR - FPR| over all thresholds.
    ///
    /// # Errors
    ///
    /// Undefined if a class is absent.
    pub fn ks(&self) -> Result<f64> {
        let (positives, negatives) = self.require_both_classes()?;
        let compute_difference = |point: OperatingPoint| {
            point.true_positives / positives - point.false_positives / negatives
        };
        let max_abs = |max: f64, value: f64| if value.abs() > max { value.abs() } else { max };
        let chunks = self.map_chunks(|chunk| {
            chunk.operating_points().map(compute_difference).fold(0.0, max_abs)
        });
        Ok(chunks.into_iter().fold(0.0, max_abs))
    }
}

impl OperatingPoint {
    #[inline]
    pub(crate) fn precision(self) -> f64 {
        self.true_positives / (self.true_positives + self.false_positives)
    }
}

/// Computes the area under the ROC curve; see [`Ranking::roc_auc`].
///
/// # Errors
///
/// As [`Ranking::new`]. Undefined if a class is absent.
///
/// ```
/// assert_eq!(evalcore::ranking::roc_auc([0, 1, 0, 1], [0.1, 0.4, 0.4, 0.8])?, 0.875);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn roc_auc(truth: impl Column<Item: Label>, scores: impl Column<Item: Real>) -> Result<f64> {
    Ranking::new(truth, scores)?.roc_auc()
}

/// Computes average precision; see [`Ranking::average_precision`].
///
/// # Errors
///
/// As [`Ranking::new`]. Undefined if no row is positive.
pub fn average_precision(
    truth: impl Column<Item: Label>,
    scores: impl Column<Item: Real>,
) -> Result<f64> {
    Ranking::new(truth, scores)?.average_precision()
}

/// Computes the Kolmogorov-Smirnov statistic; see [`Ranking::ks`].
///
/// # Errors
///
/// As [`Ranking::new`]. Undefined if a class is absent.
pub fn ks(truth: impl Column<Item: Label>, scores: impl Column<Item: Real>) -> Result<f64> {
    Ranking::new(truth, scores)?.ks()
}
