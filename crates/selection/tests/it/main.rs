//! Tests of the public interface.

mod aggregation;
mod diagnosis;
mod fixtures;
mod inference;
mod resampling;
mod search;
#[cfg(feature = "serde")]
mod serialization;
mod threshold;
mod validation;
