//! Survival functions and quantiles of the distributions behind the intervals and tests.
//!
//! A survival function (`_sf`) is the probability of a larger value. statrs supplies the gamma
//! functions and the normal quantile. Its incomplete beta function stops after 140 terms and
//! subtracts huge logarithms, which fails on millions of rows, so that function is implemented
//! here.

use std::f64::consts::{SQRT_2, TAU};

use statrs::function::erf::erfc_inv;
use statrs::function::gamma::{checked_gamma_ur, ln_gamma};

/// Computes the quantile of the standard normal distribution at `probability`.
pub(crate) fn normal_quantile(probability: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * probability)
}

/// Computes P(Z > z). It uses the gamma function because statrs's `erfc` has only ten digits.
pub(crate) fn normal_sf(z: f64) -> f64 {
    to_one_sided(z, chi_squared_sf(z * z, 1.0))
}

/// Computes P(T > t) for Student's t. `degrees_of_freedom` may be fractional.
pub(crate) fn t_sf(t: f64, degrees_of_freedom: f64) -> f64 {
    to_one_sided(t, f_sf(t * t, 1.0, degrees_of_freedom))
}

/// Converts the `two_sided` probability beyond ±x of a symmetric distribution to P(X > x).
fn to_one_sided(x: f64, two_sided: f64) -> f64 {
    if x < 0.0 { 1.0 - two_sided / 2.0 } else { two_sided / 2.0 }
}

/// Computes the quantile of Student's t at `probability`. `degrees_of_freedom` may be fractional.
pub(crate) fn t_quantile(probability: f64, degrees_of_freedom: f64) -> f64 {
    let tail = probability.min(1.0 - probability);
    let z = -normal_quantile(tail);
    if z == 0.0 || z.is_infinite() {
        return z.copysign(probability - 0.5);
    }
    // Fisher's expansion in 1 / degrees_of_freedom (Abramowitz and Stegun, 26.7.5).
    let z_squared = z * z;
    let terms = [
        (z_squared + 1.0) / 4.0,
        ((5.0 * z_squared + 16.0) * z_squared + 3.0) / 96.0,
        (((3.0 * z_squared + 19.0) * z_squared + 17.0) * z_squared - 15.0) / 384.0,
        ((((79.0 * z_squared + 776.0) * z_squared + 1482.0) * z_squared - 1920.0) * z_squared
            - 945.0)
            / 92160.0,
    ];
    let relative_excess =
        terms.iter().rev().fold(0.0, |sum, term| (sum + term) / degrees_of_freedom);
    let mut t = z * (1.0 + relative_excess.max(0.0));
    // With few degrees of freedom, refine by Newton's method: the log tail is concave in log t.
    if degrees_of_freedom < 200.0 * (1.0 + z_squared) {
        for _ in 0..50 {
            let beta = BetaPoint::from_f_statistic(t * t, 1.0, degrees_of_freedom);
            let current_tail = beta.regularized_incomplete_beta() / 2.0;
            let step = (current_tail / tail).ln() * current_tail / beta.compute_kernel();
            t *= step.exp();
            if step.abs() < 1e-7 {
                break;
            }
        }
    }
    t.copysign(probability - 0.5)
}

/// Computes P(X > x) for the chi-squared distribution.
pub(crate) fn chi_squared_sf(x: f64, degrees_of_freedom: f64) -> f64 {
    // statrs rejects 0 and infinity.
    checked_gamma_ur(degrees_of_freedom / 2.0, x / 2.0).unwrap_or(if x > 1.0 { 0.0 } else { 1.0 })
}

/// Computes P(F > f), given the degrees of freedom of the numerator and the denominator.
pub(crate) fn f_sf(f: f64, numerator: f64, denominator: f64) -> f64 {
    BetaPoint::from_f_statistic(f, numerator, denominator).regularized_incomplete_beta()
}

/// Computes P(X ≥ successes) in `trials` that each succeed with this `probability`.
pub(crate) fn binomial_at_least(successes: u64, trials: u64, probability: f64) -> f64 {
    trials.checked_sub(successes).map_or(0.0, |failures| {
        compute_binomial_upper_tail(successes, failures, probability, 1.0 - probability)
    })
}

/// Computes P(X ≤ successes) in `trials` that each succeed with this `probability`.
pub(crate) fn binomial_at_most(successes: u64, trials: u64, probability: f64) -> f64 {
    trials.checked_sub(successes).map_or(1.0, |failures| {
        compute_binomial_upper_tail(failures, successes, 1.0 - probability, probability)
    })
}

/// Computes P(X = successes) in `trials` that each succeed with this `probability`.
pub(crate) fn binomial_exactly(successes: u64, trials: u64, probability: f64) -> f64 {
    match (successes as f64, (trials - successes) as f64) {
        (0.0, failure_count) => (failure_count * (-probability).ln_1p()).exp(),
        (success_count, 0.0) => probability.powf(success_count),
        (a, b) => {
            BetaPoint { a, b, x: probability, y: 1.0 - probability }.compute_kernel() * (a + b)
                / (a * b)
        }
    }
}

fn compute_binomial_upper_tail(success_count: u64, failure_count: u64, x: f64, y: f64) -> f64 {
    if success_count == 0 {
        1.0
    } else {
        BetaPoint { a: success_count as f64, b: failure_count as f64 + 1.0, x, y }
            .regularized_incomplete_beta()
    }
}

/// A point `x` of the beta distribution with shapes `a` and `b`. `y` is 1 - x, computed without
/// cancellation.
#[derive(Clone, Copy)]
struct BetaPoint {
    a: f64,
    b: f64,
    x: f64,
    y: f64,
}

impl BetaPoint {
    /// Returns the point whose beta CDF is the survival function of an F distribution at `f`.
    fn from_f_statistic(f: f64, numerator: f64, denominator: f64) -> Self {
        let odds = f * numerator / denominator;
        let x = 1.0 / (1.0 + odds);
        let y = 1.0 / (1.0 + 1.0 / odds);
        Self { a: denominator / 2.0, b: numerator / 2.0, x, y }
    }

    /// Computes the beta CDF.
    fn regularized_incomplete_beta(self) -> f64 {
        let Self { a, b, x, y } = self;
        if x == 0.0 || y == 0.0 {
            x
        } else if (a + 1.0) * y >= (b + 1.0) * x {
            self.compute_kernel() / self.evaluate_continued_fraction()
        } else {
            1.0 - self.compute_kernel()
                / Self { a: b, b: a, x: y, y: x }.evaluate_continued_fraction()
        }
    }

    /// Computes xᵃ yᵇ / B(a, b) in Loader's saddle-point form (2000), which avoids cancellation.
    fn compute_kernel(self) -> f64 {
        let Self { a, b, x, y } = self;
        let n = a + b;
        let deviation = a * y - b * x;
        let deviance = |count: f64, expected: f64, excess: f64| {
            let is_near = excess.abs() < count / 2.0;
            excess
                - count * if is_near { (excess / count).ln_1p() } else { (expected / count).ln() }
        };
        let stirling = stirling_error(n) - stirling_error(a) - stirling_error(b);
        (a / n * b / TAU).sqrt()
            * (stirling - deviance(a, n * x, -deviation) - deviance(b, n * y, deviation)).exp()
    }

    /// Evaluates DiDonato and Morris's continued fraction (1992) by Lentz's method.
    fn evaluate_continued_fraction(self) -> f64 {
        /// Enough for the mode of a binomial distribution of 2⁶⁴ trials.
        const MAX_TERM_COUNT: u32 = 50_000_000;
        let Self { a, b, x, y } = self;
        let leading_term = a * y - b * x + 1.0;
        let mut value = a * leading_term / (a + 1.0);
        let mut lentz_c = value;
        let mut lentz_d = 0.0;
        for m in (1..MAX_TERM_COUNT).map(f64::from) {
            let a_plus_2m_minus_1 = a + 2.0 * m - 1.0;
            let m_term = m * (b - m) * x;
            let numerator = (a + m - 1.0) * (a + b + m - 1.0) * m_term * x
                / (a_plus_2m_minus_1 * a_plus_2m_minus_1);
            let denominator = m
                + m_term / a_plus_2m_minus_1
                + (a + m) * (leading_term + m * (1.0 + y)) / (a_plus_2m_minus_1 + 2.0);
            lentz_d = 1.0 / (denominator + numerator * lentz_d);
            lentz_c = denominator + numerator / lentz_c;
            value *= lentz_c * lentz_d;
            if value.is_nan() || (lentz_c * lentz_d - 1.0).abs() < 4.0 * f64::EPSILON {
                break;
            }
        }
        value
    }
}

/// Computes ln Γ(x) minus Stirling's approximation of it.
fn stirling_error(x: f64) -> f64 {
    if x < 15.0 {
        return ln_gamma(x) - (x - 0.5) * x.ln() + x - TAU.ln() / 2.0;
    }
    let series = [1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0, 1.0 / 1188.0];
    series.iter().rev().fold(0.0, |sum, term| sum / (x * x) + term) / x
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn tails_and_quantiles_agree_with_scipy_up_to_a_billion_rows() {
        let cases = include_str!("../tests/reference/distributions.jsonl").lines();
        for case in cases.map(|line| serde_json::from_str::<Value>(line).unwrap()) {
            let get_argument = |index: usize| case["arguments"][index].as_f64().unwrap();
            let actual = match case["function"].as_str().unwrap() {
                "normal_quantile" => normal_quantile(get_argument(0)),
                "normal_tail" => normal_sf(get_argument(0)),
                "t_quantile" => t_quantile(get_argument(0), get_argument(1)),
                "t_tail" => t_sf(get_argument(0), get_argument(1)),
                "chi_squared_tail" => chi_squared_sf(get_argument(0), get_argument(1)),
                "f_tail" => f_sf(get_argument(0), get_argument(1), get_argument(2)),
                "binomial_at_least" => binomial_at_least(
                    get_argument(0) as u64,
                    get_argument(1) as u64,
                    get_argument(2),
                ),
                "binomial_at_most" => binomial_at_most(
                    get_argument(0) as u64,
                    get_argument(1) as u64,
                    get_argument(2),
                ),
                other => panic!("no function is called {other}"),
            };
            let expected = case["value"].as_f64().unwrap();
            let is_close =
                approx::relative_eq!(actual, expected, epsilon = 0.0, max_relative = 1e-9);
            assert!(is_close, "{case} gives {actual}");
        }
    }

    #[test]
    fn boundary_arguments_give_the_limiting_values() {
        assert_eq!([normal_sf(0.0), t_sf(0.0, 3.0)], [0.5; 2]);
        assert_eq!([normal_sf(f64::INFINITY), t_sf(f64::INFINITY, 3.0)], [0.0; 2]);
        assert_eq!([t_quantile(0.5, 3.0), t_quantile(1.0, 3.0)], [0.0, f64::INFINITY]);
        assert_eq!([binomial_at_least(1, 5, 0.0), binomial_at_most(4, 5, 1.0)], [0.0; 2]);
        assert_eq!([binomial_at_least(5, 5, 1.0), binomial_at_most(5, 5, 0.3)], [1.0; 2]);
    }
}
