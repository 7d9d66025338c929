//! Tests of the public interface.

mod classifiers;
mod column_order;
mod contract;
mod cross_validation;
mod feature_errors;
mod fixtures;
mod least_squares;
mod pipelines;
mod references;
#[cfg(feature = "serde")]
mod serialization;
mod specs;
