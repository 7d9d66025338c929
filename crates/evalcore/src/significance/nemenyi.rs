//! The studentized range distribution, for Nemenyi's test.

use std::f64::consts::{SQRT_2, TAU};

use crate::distribution::normal_sf;
use crate::{InputError, Level, Result};

/// Computes Nemenyi's q: the quantile of the range of `model_count` standard normal values, divided
/// by √2.
///
/// # Errors
///
/// If there are fewer than two models.
///
/// ```
/// assert!((evalcore::significance::nemenyi_quantile(3, Default::default())? - 2.344).abs() < 1e-3);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn nemenyi_quantile(model_count: usize, level: Level) -> Result<f64> {
    if model_count < 2 {
        return Err(InputError::setting("model_count", model_count, "2 or more").into());
    }
    Ok(compute_quantile(model_count as f64, level))
}

pub(super) fn compute_quantile(model_count: f64, level: Level) -> f64 {
    let compute_residual = |width| compute_range_cdf(width, model_count) - level.get();
    let mut low = 0.0;
    let mut high = 32.0;
    let mut width = 4.0;
    let mut previous = (low, -level.get());
    // The secant method, or bisection where that would leave the bracket.
    for _ in 0..100 {
        let residual = compute_residual(width);
        *if residual < 0.0 { &mut low } else { &mut high } = width;
        let secant = width - residual * (width - previous.0) / (residual - previous.1);
        previous = (width, residual);
        width = if (low..=high).contains(&secant) { secant } else { f64::midpoint(low, high) };
        if (width - previous.0).abs() < 1e-13 {
            break;
        }
    }
    width / SQRT_2
}

/// Computes the probability that the range of k standard normal values is at most `width`: k ∫ φ(z)
/// (Φ(z) - Φ(z - width))ᵏ⁻¹ dz.
///
/// The integrand is smooth and decays rapidly, so the trapezoid rule converges geometrically.
fn compute_range_cdf(width: f64, k: f64) -> f64 {
    const STEP: f64 = 1.0 / 16.0;
    let integrand = (-128..=192).map(|node| {
        let z = f64::from(node) * STEP;
        let outside = (normal_sf(z) + normal_sf(width - z)).min(1.0);
        ((k - 1.0) * (-outside).ln_1p() - z * z / 2.0).exp()
    });
    k * STEP / TAU.sqrt() * integrand.sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantile_inverts_the_cdf_in_both_tails() {
        for model_count in [2.0, 3.0, 20.0, 1e3, 1e5] {
            for level in [1e-3, 0.5, 0.95, 0.999_999] {
                let width = SQRT_2 * compute_quantile(model_count, Level::new(level).unwrap());
                approx::assert_abs_diff_eq!(
                    compute_range_cdf(width, model_count),
                    level,
                    epsilon = 1e-12
                );
            }
        }
    }
}
