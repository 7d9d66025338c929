//! The two deviances behind a D² score.

use crate::Undefined;

/// The mean loss of a model, and that of the null model, which predicts the best constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Deviances {
    /// The model's mean loss.
    pub model: f64,
    /// The null model's mean loss.
    pub null: f64,
}

impl Deviances {
    /// Computes D²: `1 - model / null`.
    ///
    /// # Errors
    ///
    /// If the null deviance is 0, or the ratio overflows.
    pub fn explained_fraction(self) -> Result<f64, Undefined> {
        (self.null != 0.0).ok_or(Undefined::ConstantTruth)?;
        let ratio = self.model / self.null;
        (ratio.is_finite() && self.null.is_finite()).ok_or(Undefined::Overflow)?;
        Ok(1.0 - ratio)
    }

    /// Computes a row's influence on D² from its two losses. The null model minimizes its loss, so
    /// by the envelope theorem its own dependence on the row adds no term.
    #[inline]
    pub(crate) fn compute_influence(self, model_loss: f64, null_loss: f64) -> f64 {
        (self.model / self.null * null_loss - model_loss) / self.null
    }
}
