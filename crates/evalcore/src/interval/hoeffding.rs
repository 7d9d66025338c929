//! Hoeffding's distribution-free bound.

use super::Level;
use crate::{InputError, Result};

/// Computes Hoeffding's half-width for the mean of a loss from 0 to 1: `sqrt(ln(2 model_count / δ)
/// / (2 row_count))`, where δ is `1 - level`. It holds for every distribution, and for the best of
/// `model_count` models that were all evaluated on these rows.
///
/// # Errors
///
/// If `row_count` or `model_count` is 0.
///
/// ```
/// use evalcore::{Level, interval};
///
/// assert!(interval::hoeffding_margin(18_445, 1, Level::default())? <= 0.01);
/// assert_eq!(interval::hoeffding_rows(0.01, 1, Level::default())?, 18_445);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn hoeffding_margin(row_count: u64, model_count: u64, level: Level) -> Result<f64> {
    if row_count == 0 {
        return Err(InputError::setting("row_count", row_count, "1 or more").into());
    }
    Ok((compute_half_exponent(model_count, level)? / row_count as f64).sqrt())
}

/// Computes the minimum number of test rows for which [`hoeffding_margin`] is at most `margin`.
///
/// # Errors
///
/// If `model_count` is 0, or `margin` is not from 1e-8 to 1.
pub fn hoeffding_rows(margin: f64, model_count: u64, level: Level) -> Result<u64> {
    if !(1e-8..=1.0).contains(&margin) {
        return Err(InputError::setting("margin", margin, "from 1e-8 to 1").into());
    }
    Ok((compute_half_exponent(model_count, level)? / (margin * margin)).ceil() as u64)
}

fn compute_half_exponent(model_count: u64, level: Level) -> Result<f64, InputError> {
    if model_count == 0 {
        return Err(InputError::setting("model_count", model_count, "1 or more"));
    }
    Ok((model_count as f64 / level.tail_probability()).ln() / 2.0)
}
