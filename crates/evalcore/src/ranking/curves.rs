//! Curves with one point per distinct score, from the highest threshold down.

use std::iter::once;

use super::summary::Ranking;
use crate::{InputError, Result};

/// A point of the ROC curve.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RocPoint {
    /// The lowest score that is predicted positive.
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    pub threshold: f64,
    /// The fraction of the negatives that are predicted positive.
    pub fpr: f64,
    /// The fraction of the positives that are predicted positive.
    pub tpr: f64,
}

/// A point of the precision-recall curve.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PrecisionRecallPoint {
    /// The lowest score that is predicted positive.
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    pub threshold: f64,
    /// The fraction of the predicted positives that are positive.
    pub precision: f64,
    /// The fraction of the positives that are predicted positive.
    pub recall: f64,
}

/// A point of the cumulative gain and lift curves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GainPoint {
    /// The lowest score that is selected.
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    pub threshold: f64,
    /// The fraction of all rows that are selected.
    pub fraction: f64,
    /// The fraction of the positives that are selected.
    pub gain: f64,
    /// `gain / fraction`: the rate of positives in the selection relative to the overall rate.
    pub lift: f64,
}

impl Ranking {
    /// Computes the ROC curve. It starts at (0, 0), whose threshold is given as infinity.
    ///
    /// # Errors
    ///
    /// Undefined if a class is absent.
    pub fn roc_curve(&self) -> Result<impl Iterator<Item = RocPoint>> {
        let (positives, negatives) = self.require_both_classes()?;
        let origin = RocPoint { threshold: f64::INFINITY, fpr: 0.0, tpr: 0.0 };
        Ok(once(origin).chain(self.operating_points().map(move |point| RocPoint {
            threshold: point.counts.score,
            fpr: point.false_positives / negatives,
            tpr: point.true_positives / positives,
        })))
    }

    /// Computes the precision-recall curve. It has no point for an empty selection, which has no
    /// precision.
    ///
    /// # Errors
    ///
    /// Undefined if no row is positive.
    pub fn precision_recall_curve(&self) -> Result<impl Iterator<Item = PrecisionRecallPoint>> {
        let positives = self.require_positives()?;
        Ok(self.operating_points().map(move |point| PrecisionRecallPoint {
            threshold: point.counts.score,
            precision: point.precision(),
            recall: point.true_positives / positives,
        }))
    }

    /// Computes the cumulative gain and lift curves.
    ///
    /// # Errors
    ///
    /// Undefined if no row is positive.
    pub fn gain_curve(&self) -> Result<impl Iterator<Item = GainPoint>> {
        let positives = self.require_positives()?;
        let total_weight = positives + self.negatives();
        Ok(self.operating_points().map(move |point| {
            let fraction = (point.true_positives + point.false_positives) / total_weight;
            let gain = point.true_positives / positives;
            GainPoint { threshold: point.counts.score, fraction, gain, lift: gain / fraction }
        }))
    }

    /// Computes the fraction of the positives that are in the highest-scoring `fraction` of the
    /// rows. A tie across the boundary counts proportionally.
    ///
    /// # Errors
    ///
    /// If `fraction` is not above 0 and at most 1. Undefined if no row is positive.
    pub fn gain_at(&self, fraction: f64) -> Result<f64> {
        if !(fraction > 0.0 && fraction <= 1.0) {
            return Err(InputError::setting("fraction", fraction, "above 0 and at most 1").into());
        }
        let mut previous_fraction = 0.0;
        let mut previous_gain = 0.0;
        for point in self.gain_curve()? {
            if point.fraction > fraction {
                let interpolation_weight =
                    (fraction - previous_fraction) / (point.fraction - previous_fraction);
                return Ok(previous_gain + interpolation_weight * (point.gain - previous_gain));
            }
            previous_fraction = point.fraction;
            previous_gain = point.gain;
        }
        Ok(previous_gain)
    }

    /// Computes the lift of the highest-scoring `fraction` of the rows: its rate of positives
    /// divided by the overall rate.
    ///
    /// # Errors
    ///
    /// As [`gain_at`](Self::gain_at).
    pub fn lift_at(&self, fraction: f64) -> Result<f64> {
        Ok(self.gain_at(fraction)? / fraction)
    }
}
