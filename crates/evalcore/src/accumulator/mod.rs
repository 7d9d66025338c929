//! Streaming evaluation: values and intervals from mergeable state, one batch at a time.

mod classes;
mod confusion_state;
mod feature_moments;
mod first_pass;
mod influence_sums;
mod mean_state;
mod ranking_state;
mod regression_state;
mod second_pass;
mod summary;
mod totals;

pub use first_pass::Accumulator;
pub use influence_sums::InfluenceSums;
pub use second_pass::InfluencePass;
