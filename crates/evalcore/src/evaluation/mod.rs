//! One model's predictions with the truth, from which any metric of the catalog is computed.

mod bound_metric;
mod class_average;
mod classifier;
mod compare;
mod compare_baseline;
mod constant_model;
mod constructors;
mod estimate;
mod label_intervals;
mod label_sets;
mod paired_test;
mod partition;
mod predictions;
mod score_intervals;
mod scores;

pub(crate) use class_average::sum_outcomes_by_group;
pub(crate) use classifier::ClassifierOutputs;
pub(crate) use constant_model::{ClassPriors, compute_mean};
pub use constructors::EncodedPredictions;
pub(crate) use paired_test::{PairedValues, select_test};
pub use predictions::Evaluation;
pub(crate) use score_intervals::select_mean_transform;
pub use scores::{ScoreKind, Scores};
