//! Tests of the workspace's layering, and of the textbook lessons through the facade.

mod layers;
#[cfg(feature = "datasets")]
mod lessons;
