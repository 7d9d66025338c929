use evalcore::{Comparison, Level, Metric, Undefined};

use super::out_of_fold::{OutOfFold, create_inference};
use super::split_summary::SplitSummary;
use crate::aggregation::MetricSummary;
use crate::error::{Error, Result};
use crate::task::Supervised;

/// The result of a [`CrossValidation`](crate::CrossValidation). It displays as a table.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "T::Target: serde::Serialize + serde::de::DeserializeOwned")
)]
pub struct Validation<T: Supervised> {
    /// The summary of each metric, in the order given.
    pub metrics: Vec<MetricSummary>,
    /// The tested splits. A split whose test rows all have weight 0 is skipped.
    pub splits: Vec<SplitSummary>,
    /// The out-of-fold predictions. Without
    /// [`keep_predictions`](crate::CrossValidation::keep_predictions), they may be `None` if repeats
    /// make them exceed about a million, and are `None` for the candidates of a search.
    pub predictions: Option<OutOfFold<T>>,
    /// The confidence level of the intervals.
    pub level: Level,
    /// The number of rows in the data.
    pub row_count: usize,
    /// The checksum of the test rows of all splits.
    pub(super) checksum: u64,
    /// The predictions of the first splits, if all are too many for the row-level variance.
    pub(super) leading_predictions: Option<OutOfFold<T>>,
}

impl<T: Supervised> Validation<T> {
    /// Returns the summary of `metric`, if it was computed.
    pub fn metric(&self, metric: Metric) -> Option<&MetricSummary> {
        self.metrics.iter().find(|summary| summary.metric == Some(metric))
    }

    /// Returns whether there are several splits and each tests one row. Use the pooled values in
    /// that case: the mean of single-row RMSEs is the MAE.
    pub fn is_leave_one_out(&self) -> bool {
        self.splits.len() > 1 && self.splits.iter().all(|split| split.test_count == 1)
    }

    /// Compares each metric, in order, with that of `other` on the same splits. The difference is
    /// `self` minus `other`, and is undefined if either mean is.
    ///
    /// The test uses the influence values of the out-of-fold rows. It is the corrected resampled t
    /// if the metric has none, or if the predictions of a search candidate were not kept.
    ///
    /// # Errors
    ///
    /// [`Error::ValidationMismatch`] if the two differ in their metrics, splits or target.
    pub fn compare(&self, other: &Self) -> Result<Vec<Result<Comparison, Undefined>>> {
        self.check_pairing(other)?;
        let inference = create_inference(&self.splits, self.get_inference_rows(), self.level);
        let rows = match (self.get_inference_rows(), other.get_inference_rows()) {
            (Some(lhs), Some(rhs)) => Some([lhs.to_evaluation()?, rhs.to_evaluation()?]),
            _ => None,
        };
        let rows = rows.as_ref().map(<[_; 2]>::each_ref);
        let pairs = self.metrics.iter().zip(&other.metrics);
        pairs.map(|(lhs, rhs)| inference.compare([lhs, rhs], rows)).collect()
    }

    fn get_inference_rows(&self) -> Option<&OutOfFold<T>> {
        self.leading_predictions.as_ref().or(self.predictions.as_ref())
    }

    fn check_pairing(&self, other: &Self) -> Result<()> {
        let [lhs_names, rhs_names] =
            [self, other].map(|result| Vec::from_iter(result.metrics.iter().map(|m| &m.name)));
        let property = if lhs_names != rhs_names {
            "metrics"
        } else if self.splits != other.splits {
            "split sizes"
        } else if self.checksum != other.checksum {
            "test rows, truth or weights"
        } else {
            return Ok(());
        };
        Err(Error::ValidationMismatch { property })
    }
}
