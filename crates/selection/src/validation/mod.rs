//! Cross-validation.
//!
//! [`CrossValidation`] holds the settings, and checks them against a target to give a `plan`.
//! `execution` fits and tests each split, `collector` gathers the splits' scores, and
//! [`Validation`] is the result.

mod checksum;
mod collector;
mod cross_validation;
mod display;
mod execution;
mod metric_spec;
mod optimism;
mod out_of_fold;
mod plan;
mod pooled;
mod result;
mod split_summary;

pub use cross_validation::CrossValidation;
pub(crate) use execution::SplitPredictions;
pub(crate) use metric_spec::{MetricSpec, compute_values};
pub use out_of_fold::OutOfFold;
pub(crate) use plan::ValidationPlan;
pub use result::Validation;
pub use split_summary::SplitSummary;
pub(crate) use split_summary::measure_splits;
