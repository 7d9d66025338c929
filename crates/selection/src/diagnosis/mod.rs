//! Diagnostics of a learner: learning and validation curves, the permutation test, the
//! bias-variance decomposition, and the check for underfitting and overfitting.

mod blocks;
mod curves;
mod decomposition;
mod permutation;
mod shifts;
mod verdict;

pub use curves::LearningPoint;
pub use decomposition::Decomposition;
pub use permutation::PermutationTestResult;
pub use verdict::{FitDiagnosis, FitVerdict};
