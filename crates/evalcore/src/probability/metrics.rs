//! The dispatch from a metric to its formula over forecasts.

use super::forecasts::Forecasts;
use crate::catalog::{Family, ProbabilityFormula};
use crate::{Error, Metric, Result};

impl Forecasts<'_> {
    /// Computes any metric of probabilities or of per-class scores.
    ///
    /// # Errors
    ///
    /// If there are no rows, a probability is invalid, or `metric` is undefined on the rows or
    /// requires other inputs.
    pub fn value(&self, metric: Metric) -> Result<f64> {
        let Family::Probability(formula) = metric.family() else {
            return Err(Error::unsupported_metric("Forecasts::value", metric));
        };
        match formula {
            ProbabilityFormula::Mean(_) => self.mean(metric)?.value(),
            ProbabilityFormula::ExplainedDeviance(row_score) => {
                Ok(self.compare_with_frequencies(row_score)?.0.explained_fraction()?)
            }
            ProbabilityFormula::Ece => self.calibration()?.ece(),
            ProbabilityFormula::RocAucOvr => self.roc_auc_ovr(),
            ProbabilityFormula::RocAucOvo => self.roc_auc_ovo(),
        }
    }
}
