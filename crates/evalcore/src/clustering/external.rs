//! External validation: the dispatch of the metrics that compare clusters with true classes.

use super::contingency::Contingency;
use crate::catalog::{ContingencyFormula, Family};
use crate::{Error, Label, Metric, Result};

impl<T: Label, P: Label> Contingency<T, P> {
    /// Computes any metric of clusters against the true classes.
    ///
    /// # Errors
    ///
    /// If there are no rows, or `metric` is undefined or requires other inputs.
    pub fn value(&self, metric: Metric) -> Result<f64> {
        let Family::Contingency(formula) = metric.family() else {
            return Err(Error::unsupported_metric("Contingency::value", metric));
        };
        match formula {
            ContingencyFormula::Rand => self.rand(),
            ContingencyFormula::AdjustedRand => self.adjusted_rand(),
            ContingencyFormula::FowlkesMallows => self.fowlkes_mallows(),
            ContingencyFormula::MutualInfo => self.mutual_info(),
            ContingencyFormula::NormalizedMutualInfo => self.normalized_mutual_info(),
            ContingencyFormula::AdjustedMutualInfo => self.adjusted_mutual_info(),
            ContingencyFormula::Homogeneity => self.homogeneity(),
            ContingencyFormula::Completeness => self.completeness(),
            ContingencyFormula::VMeasure => self.v_measure(),
        }
    }
}
