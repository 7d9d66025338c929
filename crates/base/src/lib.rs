#![doc = include_str!("../README.md")]

mod column;
mod encoding;
mod error;
mod escape;
mod generator;
mod label;
mod message;
pub mod parallel;
mod real;
pub mod simd_math;
mod suggestion;

pub use column::Column;
pub use encoding::Encoded;
pub use error::InputError;
pub use escape::escape_unprintable;
pub use generator::RegressionGenerator;
pub use label::Label;
pub use message::{Message, OptionId, Segment};
pub use ndarray;
pub use real::{FloatColumn, Real};
pub use suggestion::find_closest_name;
