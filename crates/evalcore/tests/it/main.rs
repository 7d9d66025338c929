//! The crate's behaviour, through its public interface.

mod accumulator;
mod adjusted;
mod catalog;
mod class_averages;
mod clustering;
mod comparison;
mod dependence;
mod fixtures;
mod intervals;
mod labels;
mod laws;
mod manual;
mod null_models;
mod probability;
mod ranking;
mod reference;
mod regression;
mod sampling;
#[cfg(feature = "serde")]
mod serialization;
mod significance;

/// Asserts that `actual` equals an independently computed value to twelve digits.
#[track_caller]
fn assert_near(actual: evalcore::Result<f64>, expected: f64) {
    approx::assert_relative_eq!(actual.unwrap(), expected, epsilon = 0.0, max_relative = 1e-12);
}
