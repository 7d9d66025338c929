//! The confusion counts at each threshold.

use super::summary::Ranking;

/// The confusion counts if every score at or above `threshold` is predicted positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThresholdCounts {
    /// The lowest score that is predicted positive.
    pub threshold: f64,
    /// The weight of the positive rows at or above the threshold.
    pub true_positives: f64,
    /// The weight of the negative rows at or above the threshold.
    pub false_positives: f64,
    /// The weight of all positive rows.
    pub positives: f64,
    /// The weight of all negative rows.
    pub negatives: f64,
}

impl ThresholdCounts {
    /// Returns the weight of the positive rows below the threshold.
    #[inline]
    pub fn false_negatives(&self) -> f64 {
        self.positives - self.true_positives
    }

    /// Returns the weight of the negative rows below the threshold.
    #[inline]
    pub fn true_negatives(&self) -> f64 {
        self.negatives - self.false_positives
    }

    /// Returns the true positive rate, or `None` if no row is positive.
    #[inline]
    pub fn tpr(&self) -> Option<f64> {
        divide_checked(self.true_positives, self.positives)
    }

    /// Returns the false negative rate, or `None` if no row is positive.
    #[inline]
    pub fn fnr(&self) -> Option<f64> {
        divide_checked(self.false_negatives(), self.positives)
    }

    /// Returns the false positive rate, or `None` if no row is negative.
    #[inline]
    pub fn fpr(&self) -> Option<f64> {
        divide_checked(self.false_positives, self.negatives)
    }

    /// Returns the precision, or `None` if no row is predicted positive.
    #[inline]
    pub fn precision(&self) -> Option<f64> {
        divide_checked(self.true_positives, self.true_positives + self.false_positives)
    }
}

#[inline]
fn divide_checked(numerator: f64, denominator: f64) -> Option<f64> {
    (denominator > 0.0).then(|| numerator / denominator)
}

impl Ranking {
    /// Returns the counts at infinity, where no row is predicted positive, and then at each
    /// distinct score in descending order. Unlike the curves, it is defined if a class is absent.
    pub fn threshold_counts(&self) -> impl Iterator<Item = ThresholdCounts> {
        let origin = ThresholdCounts {
            threshold: f64::INFINITY,
            true_positives: 0.0,
            false_positives: 0.0,
            positives: self.positives(),
            negatives: self.negatives(),
        };
        std::iter::once(origin).chain(self.operating_points().map(move |point| ThresholdCounts {
            threshold: point.counts.score,
            true_positives: point.true_positives,
            false_positives: point.false_positives,
            ..origin
        }))
    }
}
