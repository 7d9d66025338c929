//! The exact binomial test of one error rate.

use super::result::TestResult;
use crate::distribution::{binomial_at_least, binomial_at_most, binomial_exactly};
use crate::{InputError, Result};

/// The alternative hypothesis of a test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Alternative {
    /// That the true value differs from the hypothesized one.
    #[default]
    TwoSided,
    /// That the true value is lower.
    Less,
    /// That the true value is higher.
    Greater,
}

/// Runs the exact binomial test of `error_count` among `row_count` against a hypothesized `rate`.
///
/// The statistic is the observed rate. The two-sided p-value sums the probabilities of all counts
/// that are no more probable than the observed one, as R and SciPy do.
///
/// # Errors
///
/// If there are no rows, more errors than rows, or `rate` is outside 0 to 1.
///
/// ```
/// use evalcore::significance::{Alternative, binomial_test};
///
/// assert!(binomial_test(6, 10, 0.3, Alternative::Greater)?.p_value < 0.05);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn binomial_test(
    error_count: u64,
    row_count: u64,
    rate: f64,
    alternative: Alternative,
) -> Result<TestResult> {
    if row_count < error_count.max(1) {
        return Err(InputError::setting(
            "row_count",
            row_count,
            format!("at least {}", error_count.max(1)),
        )
        .into());
    }
    if !(0.0..=1.0).contains(&rate) {
        return Err(InputError::setting("rate", rate, "from 0 to 1").into());
    }
    let p_value = match alternative {
        Alternative::Less => binomial_at_most(error_count, row_count, rate),
        Alternative::Greater => binomial_at_least(error_count, row_count, rate),
        Alternative::TwoSided => compute_two_sided_p_value(error_count, row_count, rate),
    };
    Ok(TestResult { statistic: error_count as f64 / row_count as f64, p_value })
}

fn compute_two_sided_p_value(error_count: u64, row_count: u64, rate: f64) -> f64 {
    /// Treats probabilities that differ only by rounding as equal.
    const TIE_TOLERANCE: f64 = 1.0 + 1e-10;
    let max_probability = binomial_exactly(error_count, row_count, rate) * TIE_TOLERANCE;
    let is_more_probable = |count| binomial_exactly(count, row_count, rate) > max_probability;
    let mode = (((row_count as f64 + 1.0) * rate) as u64).min(row_count);
    if !is_more_probable(mode) {
        return 1.0;
    }
    // The more probable counts surround the mode. Bisection finds the first other one on each side.
    let find_tail_start = |end: u64| {
        let mut inside = mode;
        let mut outside = end;
        while inside.abs_diff(outside) > 1 {
            let middle = inside.midpoint(outside);
            *if is_more_probable(middle) { &mut inside } else { &mut outside } = middle;
        }
        (!is_more_probable(outside)).then_some(outside)
    };
    find_tail_start(0).map_or(0.0, |count| binomial_at_most(count, row_count, rate))
        + find_tail_start(row_count).map_or(0.0, |count| binomial_at_least(count, row_count, rate))
}
