//! Any regression metric of columns whose float types are known only at run time.

use super::median::MedianError;
use super::null_model::NullComparison;
use super::pairs::{Block, Pairs};
use super::summary::{ErrorSums, require_finite};
use crate::catalog::{Family, RegressionFormula, Term};
use crate::{Deviances, Error, FloatColumn, InputError, Metric, Result};

/// Borrowed true and predicted values, with optional weights.
///
/// ```
/// use evalcore::{FloatColumn, Metric, regression::ValuePairs};
///
/// let truth = FloatColumn::new(&[1.0, 5.0]);
/// let pairs = ValuePairs::new(truth, FloatColumn::new(&[2.0f32, 6.0]), None)?;
/// assert_eq!(pairs.value(Metric::D2AbsoluteError)?, 0.5);
/// # Ok::<(), evalcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ValuePairs<'a>(Pairs<'a>);

impl<'a> ValuePairs<'a> {
    /// Pairs the columns. Weight 0 is an absent row, and weight k is k copies.
    ///
    /// # Errors
    ///
    /// If the lengths differ, or a weight is negative or not finite.
    #[inline]
    pub fn new(
        truth: FloatColumn<'a>,
        predicted: FloatColumn<'a>,
        weights: Option<FloatColumn<'a>>,
    ) -> Result<Self> {
        InputError::check_length("predicted", predicted.len(), truth.len())?;
        weights.map_or(Ok(()), |weights| InputError::check_weights(weights, truth.len()))?;
        Ok(Self(Pairs { truth, predicted, weights }))
    }

    /// Computes any regression metric.
    ///
    /// # Errors
    ///
    /// If there are no rows, a value is not finite, or `metric` is undefined on the rows or
    /// requires other inputs.
    pub fn value(&self, metric: Metric) -> Result<f64> {
        match metric.validate_parameter()?.family() {
            Family::Regression(RegressionFormula::Mean(loss)) => {
                loss.compute_weighted_mean(&self.0)
            }
            Family::MedianError => Ok(MedianError::new(self.0)?.value),
            Family::ExplainedDeviance(_) => Ok(self.deviances(metric)?.explained_fraction()?),
            _ => ErrorSums::from_pairs(&self.0, metric)?.value(metric),
        }
    }

    /// Computes the numerator and the denominator of R², explained variance or a D² score.
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value), except that a constant truth gives a null deviance of 0.
    pub fn deviances(&self, metric: Metric) -> Result<Deviances> {
        match metric.validate_parameter()?.family() {
            Family::ExplainedDeviance(loss) => Ok(NullComparison::new(self.0, loss)?.deviances),
            Family::Regression(RegressionFormula::Explained(term)) => {
                let sums = ErrorSums::from_pairs(&self.0, metric)?;
                if let Err(error @ Error::Input(_)) = sums.value(metric) {
                    return Err(error);
                }
                let compute_mean = |term| require_finite(sums.get_means(term).0.to_f64());
                Ok(Deviances {
                    model: compute_mean(term)?,
                    null: compute_mean(Term::TruthDeviation)?,
                })
            }
            _ => Err(Error::unsupported_metric("ValuePairs::deviances", metric)),
        }
    }

    /// Computes the mean of `|predicted - truth| / max(|truth|, floor)`, which unlike
    /// [`Metric::Mape`] is defined where a true value is 0.
    ///
    /// # Errors
    ///
    /// If there are no rows, a value is not finite, or the mean overflows.
    pub fn floored_mape(&self, floor: f64) -> Result<f64> {
        let add_block = |sums: &mut [f64; 2], block: Block<'_>| {
            let sum =
                block.sum(|truth, predicted| (predicted - truth).abs() / truth.abs().max(floor));
            block.validate_sum(sum)?;
            *sums = [sums[0] + sum, sums[1] + block.sum_weights()];
            Ok(())
        };
        let merge = |lhs: &mut [f64; 2], rhs: [f64; 2]| *lhs = [lhs[0] + rhs[0], lhs[1] + rhs[1]];
        let [sum, weight] = self.0.fold(|| [0.0; 2], add_block, merge)?;
        (weight > 0.0).ok_or(InputError::Empty { argument: "truth" })?;
        require_finite(sum / weight)
    }
}
