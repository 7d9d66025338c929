//! The unit deviance of the Tweedie distributions.

use outsample_base::simd_math::{exp, ln};

/// Computes the deviance of one row for a `power` other than 0, 1 and 2, or NaN outside its domain.
///
/// With r = truth / predicted and a = 2 - power, it is
/// `2 predicted^a (r^a - 1 - a (r - 1)) / (a (a - 1))`. The textbook sum of three powers cancels
/// when r is near 1, or `power` is near 1 or 2.
#[inline(always)]
pub(super) fn compute_unit_deviance(truth: f64, predicted: f64, power: f64) -> f64 {
    let exponent = 2.0 - power;
    let variance_exponent = 1.0 - power;
    let ratio = truth / predicted;
    let ratio_minus_one = (truth - predicted) / predicted;
    // Two forms of one expression, each of which is stable where the other divides by almost 0.
    let (factor, inner, outer) = if exponent.abs() < 0.5 {
        (1.0, exponent, variance_exponent)
    } else {
        (ratio, variance_exponent, exponent)
    };
    let divergence = if truth > 0.0 {
        (factor * exp_m1(inner * ln(ratio, ratio_minus_one)) / inner - ratio_minus_one) / outer
    } else {
        1.0 / exponent - ratio / variance_exponent
    };
    let scale = exp_saturating(exponent * ln(predicted, predicted - 1.0));
    let is_truth_valid =
        truth > 0.0 || (truth == 0.0 && power < 2.0) || (truth < 0.0 && power < 0.0);
    // Rounding can make the divergence slightly negative, and `abs` keeps a NaN.
    if predicted > 0.0 && is_truth_valid { 2.0 * scale * divergence.abs() } else { f64::NAN }
}

#[inline(always)]
fn exp_saturating(x: f64) -> f64 {
    let decay = exp(-x.abs());
    if x > 0.0 { 1.0 / decay } else { decay }
}

/// Computes `exp(x) - 1` without a branch, by its Taylor series near 0.
#[inline(always)]
fn exp_m1(x: f64) -> f64 {
    let series = (2..=12).rev().fold(1.0, |sum, order| 1.0 + x * sum * (1.0 / f64::from(order)));
    if x.abs() < 0.25 { x * series } else { exp_saturating(x) - 1.0 }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn deviance_equals_the_sum_of_three_powers() {
        for power in [-2.5, 1.2, 1.8, 2.3, 4.0] {
            for (truth, predicted) in [(0.3_f64, 2.0_f64), (7.0, 0.5), (1.1, 1.0), (900.0, 40.0)] {
                let expected = truth.powf(2.0 - power) / ((1.0 - power) * (2.0 - power))
                    - truth * predicted.powf(1.0 - power) / (1.0 - power)
                    + predicted.powf(2.0 - power) / (2.0 - power);
                let deviance = compute_unit_deviance(truth, predicted, power);
                assert_relative_eq!(deviance, 2.0 * expected, max_relative = 1e-11);
            }
        }
    }

    #[test]
    fn deviance_is_continuous_at_the_poisson_and_gamma_powers() {
        let poisson = 2.0 * (3.0 * 1.5_f64.ln() - 1.0);
        let gamma = 2.0 * (0.5 - 1.5_f64.ln());
        assert_relative_eq!(compute_unit_deviance(3.0, 2.0, 1.0 + 1e-13), poisson, epsilon = 1e-12);
        assert_relative_eq!(compute_unit_deviance(3.0, 2.0, 2.0 - 1e-13), gamma, epsilon = 1e-12);
    }
}
