//! The bootstrap and the paired permutation test, for fixed predictions.

mod acceleration;
mod bootstrap;
mod paired_permutation;
mod population;
mod settings;
mod statistic;
mod units;

pub use bootstrap::BootstrapResult;
pub use settings::Resampling;
