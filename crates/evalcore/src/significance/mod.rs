//! Significance tests of differences between models. None of them uses random numbers.
//!
//! | Question | Test |
//! |---|---|
//! | one error rate against a hypothesized one | [`binomial_test`]; [`PairedTTest::one_sample`] over hold-outs |
//! | two or more classifiers on the same rows | [`mcnemar`], [`mcnemar_chi_squared`], [`cochran_q`] |
//! | two learners on the same splits | [`PairedTTest::corrected`], [`five_by_two_t`], [`five_by_two_f`] |
//! | two learners on many data sets | [`wilcoxon`] |
//! | many learners on many data sets | [`Friedman`], [`compare_score_table`](crate::compare_score_table) |
//!
//! Tests are two-sided unless they take an [`Alternative`], and identical models give p = 1. Scores
//! are compared up to rounding error: 0.91 - 0.90 ties with 0.57 - 0.56.
//!
//! ```
//! use evalcore::significance::PairedTTest;
//!
//! let a = [0.81, 0.84, 0.79, 0.86, 0.83];
//! let b = [0.78, 0.83, 0.75, 0.855, 0.805];
//! let t_test = PairedTTest::corrected(a, b, 1.0 / 4.0)?; // five folds: one tests, four train
//! assert!((t_test.test()?.p_value - 0.085).abs() < 1e-3);
//! # Ok::<(), evalcore::Error>(())
//! ```

mod binomial;
mod friedman;
mod holm;
mod mcnemar;
mod nemenyi;
mod paired_differences;
mod result;
mod student;
mod wilcoxon;

pub use binomial::{Alternative, binomial_test};
pub use friedman::Friedman;
pub use holm::holm;
pub use mcnemar::{cochran_q, count_discordant, mcnemar, mcnemar_chi_squared};
pub use nemenyi::nemenyi_quantile;
pub use result::TestResult;
pub use student::{PairedTTest, five_by_two_f, five_by_two_t};
pub use wilcoxon::{SignedRankSums, signed_rank_sums, wilcoxon};
