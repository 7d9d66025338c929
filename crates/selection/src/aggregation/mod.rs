//! Aggregation of a metric over splits: means, pooled values, intervals and paired tests.
//!
//! Cross-validation and [`FoldAggregator`] differ only in how they obtain the split values.

mod folds;
mod geometry;
mod inference;
mod point_632;
mod repeats;
mod summary;

pub use folds::FoldAggregator;
pub(crate) use geometry::{SplitGeometry, compute_mean_group_size};
pub(crate) use inference::{SplitInference, SplitValues, list_f_score_components};
pub use point_632::BootstrapEstimates;
pub use summary::MetricSummary;
