//! Ordinary least squares and ridge regression.
//!
//! [`problem`] reduces the rows to a triangular factor, [`solution`] drops redundant columns and
//! solves, [`refinement`] reduces the rounding error, and [`fit`] combines those steps.
//! [`cross_validation`] and [`leave_one_out`] reuse sums and factors across splits.

mod cross_validation;
mod fit;
mod fitted;
mod learners;
mod leave_one_out;
mod line;
mod problem;
mod refinement;
mod row_partition;
mod solution;

pub use learners::{LeastSquares, Ridge};
pub use line::Line;
