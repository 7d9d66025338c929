//! Weighted sums and means of per-row, per-class or per-output values.

use outsample_base::parallel;

use crate::summation::{ROWS_PER_BLOCK, sum_simd};
use crate::{FloatColumn, InputError, Result};

/// Computes the sum of `values` times `weights`. A value of weight 0 adds nothing, not even NaN.
///
/// # Errors
///
/// If the lengths differ, or a weight is negative or not finite.
pub fn weighted_sum(values: FloatColumn<'_>, weights: Option<FloatColumn<'_>>) -> Result<f64> {
    weights.map_or(Ok(()), |weights| InputError::check_weights(weights, values.len()))?;
    let mut value_buffer = Vec::new();
    let mut weight_buffer = Vec::new();
    let mut sum = 0.0;
    for rows in parallel::split_range(0..values.len(), ROWS_PER_BLOCK) {
        let block = values.block(rows.clone(), &mut value_buffer);
        sum += match &weights {
            None => sum_simd([block], |[value]| value),
            Some(weights) => {
                let columns = [block, weights.block(rows, &mut weight_buffer)];
                sum_simd(columns, |[value, weight]| if weight > 0.0 { weight * value } else { 0.0 })
            }
        };
    }
    Ok(sum)
}

/// Computes [`weighted_sum`] divided by the total weight.
///
/// # Errors
///
/// As [`weighted_sum`], or if the total weight is 0.
///
/// ```
/// use evalcore::{FloatColumn, weighted_mean};
///
/// let weights = FloatColumn::new(&[3.0, 1.0, 0.0]);
/// assert_eq!(weighted_mean(FloatColumn::new(&[1.0, 5.0, f64::NAN]), Some(weights))?, 2.0);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn weighted_mean(values: FloatColumn<'_>, weights: Option<FloatColumn<'_>>) -> Result<f64> {
    let sum = weighted_sum(values, weights)?;
    let total_weight =
        weights.map_or(Ok(values.len() as f64), |weights| weighted_sum(weights, None))?;
    (total_weight > 0.0).ok_or(InputError::Empty { argument: "values" })?;
    Ok(sum / total_weight)
}
