//! Strata for a numeric column.

use outsample_base::{Column, Encoded, FloatColumn, InputError, Real};

use crate::error::Result;

/// The number of strata that [`numeric_strata`] bins a continuous column into.
const QUANTILE_COUNT: usize = 10;

/// A column with at most this many distinct values is always discrete.
const MAX_DISCRETE_VALUE_COUNT: usize = 2 * QUANTILE_COUNT;

/// Returns each row's stratum: its decile if `values` is continuous, and otherwise the rank of its
/// value, which is the code that `numpy.unique` gives it.
///
/// A column is continuous if it has more than 20 distinct values, and either some are fractional
/// or there are more than half as many distinct values as rows.
///
/// # Errors
///
/// If a value is not finite.
///
/// ```
/// assert_eq!(splits::numeric_strata([0.5, -1.5, -0.5, 0.5])?, [2, 0, 1, 2]);
/// # Ok::<(), splits::Error>(())
/// ```
pub fn numeric_strata(values: impl Column<Item: Real>) -> Result<Vec<u32>> {
    let column = FloatColumn::new(&values);
    InputError::check_finite("values", column)?;
    let is_integer = column.iter().all(|value| value.fract() == 0.0 && value.abs() < 9e18);
    // Small integer keys are encoded with a lookup table, which is faster than hashing.
    let to_key = |value: f64| if is_integer { value as i64 } else { to_sort_key(value) };
    let classes = Encoded::new(Vec::from_iter(column.iter().map(to_key)));
    let distinct_count = classes.labels.len();
    let is_continuous = distinct_count > MAX_DISCRETE_VALUE_COUNT
        && (!is_integer || 2 * distinct_count > column.len());
    if is_continuous { quantile_strata(values, QUANTILE_COUNT) } else { Ok(classes.codes) }
}

/// Maps finite floats to integers with the same order. -0 and 0 have the same key.
fn to_sort_key(value: f64) -> i64 {
    let magnitude = value.abs().to_bits() as i64;
    if value < 0.0 { -magnitude } else { magnitude }
}

/// Bins a continuous `target` into at most `stratum_count` strata of about equal size, numbered
/// from the lowest values up. Tied values all go to the lowest stratum that any of them falls in.
///
/// # Errors
///
/// If `stratum_count` is 0 or a value is not finite.
///
/// ```
/// assert_eq!(splits::quantile_strata([0.3, 9.0, 0.1, 4.0], 2)?, [0, 1, 0, 1]);
/// # Ok::<(), splits::Error>(())
/// ```
pub fn quantile_strata(target: impl Column<Item: Real>, stratum_count: usize) -> Result<Vec<u32>> {
    let target = FloatColumn::new(&target);
    InputError::check_finite("target", target)?;
    if stratum_count == 0 {
        return Err(InputError::setting("stratum_count", stratum_count, "at least 1").into());
    }
    let mut sorted: Vec<_> = target.iter().collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let row_count = target.len() as u64;
    let stratum_count = stratum_count.min(target.len()) as u64;
    let upper_bounds: Vec<_> = (1..stratum_count)
        .map(|stratum| sorted[(stratum * row_count).div_ceil(stratum_count) as usize - 1])
        .collect();
    let find_stratum = |value| upper_bounds.partition_point(|&bound| bound < value) as u32;
    Ok(target.iter().map(find_stratum).collect())
}
