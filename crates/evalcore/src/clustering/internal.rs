//! Internal validation: the dispatch of the metrics that need only clusters and features.

use super::clusters::Clusters;
use crate::catalog::{DistanceFormula, Family};
use crate::{Error, Metric, Result};

impl Clusters<'_> {
    /// Computes any metric of clusters and their features.
    ///
    /// # Errors
    ///
    /// If there are no rows, a feature is not finite, or `metric` is undefined or requires other
    /// inputs.
    pub fn value(&self, metric: Metric) -> Result<f64> {
        let Family::Distance(formula) = metric.family() else {
            return Err(Error::unsupported_metric("Clusters::value", metric));
        };
        match formula {
            DistanceFormula::Silhouette => self.silhouette(),
            DistanceFormula::CalinskiHarabasz => self.calinski_harabasz(),
            DistanceFormula::DaviesBouldin => self.davies_bouldin(),
        }
    }
}
