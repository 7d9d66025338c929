//! Holm's adjustment for multiple testing.

use crate::{Column, FloatColumn, InputError, Real, Result};

/// Computes Holm's adjustment (1979) of `p_values`, in their order.
///
/// Rejecting where the adjusted value is below 0.05 limits the family-wise error rate to 5%.
///
/// # Errors
///
/// If a p-value is outside 0 to 1.
///
/// ```
/// assert_eq!(evalcore::significance::holm([0.25, 0.125, 0.3])?, [0.5, 0.375, 0.5]);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn holm(p_values: impl Column<Item: Real>) -> Result<Vec<f64>> {
    let p_values = FloatColumn::new(&p_values);
    InputError::check_values("p_values", p_values, "from 0 to 1", |p| (0.0..=1.0).contains(&p))?;
    let mut ascending: Vec<_> = p_values.iter().enumerate().collect();
    ascending.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut adjusted = vec![0.0; ascending.len()];
    let mut running_max = 0.0;
    for (rank, (index, p_value)) in ascending.into_iter().enumerate() {
        running_max = (p_value * (adjusted.len() - rank) as f64).clamp(running_max, 1.0);
        adjusted[index] = running_max;
    }
    Ok(adjusted)
}
