#![doc = include_str!("../README.md")]

mod arrays;
mod bootstrap;
mod error;
mod given;
mod group_balance;
mod holdout;
mod kfold;
mod leave_one_out;
mod partition;
mod plan;
mod quantiles;
mod resampler;
mod rows;
mod seed;
mod split;
mod splitter;
mod stream;
mod test_size;
mod time_series;

pub use arrays::{TrainTest, train_test_split};
pub use bootstrap::Bootstrap;
pub use error::{Error, Result};
pub use given::GivenFolds;
pub use holdout::HoldOut;
pub use kfold::{KFold, StratifiedKFold};
pub use leave_one_out::LeaveOneOut;
pub use outsample_base::{Column, InputError, Label, Real, ndarray};
pub use plan::{Plan, Scheme};
pub use quantiles::quantile_strata;
pub use resampler::Resampler;
pub use rows::Rows;
pub use seed::Seed;
pub use split::Split;
pub use splitter::{IntoIter, Splits, Splitter};
pub use stream::Stream;
pub use time_series::TimeSeries;
