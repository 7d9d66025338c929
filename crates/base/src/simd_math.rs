//! The exponential and the logarithm as branch-free arithmetic, so that loops over them vectorize,
//! which calls into the system's math library prevent. All are accurate to a few ULPs.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Adding this rounds a small number to an integer, which the low bits of the sum then hold.
const ROUNDING_SHIFT: f64 = (3_u64 << 51) as f64;

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// Computes `eˣ` for `x ≤ 0` as `2ᵏ eʳ`, with `r = x - k ln 2` and the Taylor series of `eʳ`.
/// A subnormal result is flushed to 0.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    /// The high part of ln 2 has few enough bits for its integer multiples to be exact.
    const LN_2_HIGH: f64 = 0.693_359_375;
    const LN_2_LOW: f64 = -2.121_944_400_546_905_8e-4;
    const INVERSE_FACTORIALS: [f64; 14] = {
        let mut terms = [1.0; 14];
        let mut power = 1;
        while power < terms.len() {
            terms[power] = terms[power - 1] / power as f64;
            power += 1;
        }
        terms
    };
    let rounded = x * LOG2_E + ROUNDING_SHIFT;
    let k = rounded - ROUNDING_SHIFT;
    let r = (x - k * LN_2_HIGH) - k * LN_2_LOW;
    let power = f64::from_bits(1_f64.to_bits().wrapping_add(rounded.to_bits() << FRACTION_BITS));
    let value = power * evaluate_polynomial::<14>(r, |power| INVERSE_FACTORIALS[power]);
    if x < -708.0 { 0.0 } else { value }
}

/// Computes `ln(1 + x)`.
#[inline(always)]
pub fn ln_1p(x: f64) -> f64 {
    ln(1.0 + x, x)
}

/// Computes `ln x`. `x_minus_one` supplies the digits that `x` loses near 1. With `x = 2ᵏ (1 + f)`, it is
/// `k ln 2 + 2 artanh(f / (2 + f))`.
#[inline(always)]
pub fn ln(x: f64, x_minus_one: f64) -> f64 {
    /// Keeps `k` from being negative, so that it needs no signed shift, which AVX2 lacks.
    const BIAS: u64 = 1 << 11;
    let (subnormal_scale, scale_exponent) =
        if x < f64::MIN_POSITIVE { ((1_u64 << 54) as f64, 54.0) } else { (1.0, 0.0) };
    let bits = (subnormal_scale * x).to_bits().wrapping_add(BIAS << FRACTION_BITS);
    let k = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits()) >> FRACTION_BITS;
    let f = if k == BIAS {
        x_minus_one
    } else {
        f64::from_bits(bits.wrapping_sub(k << FRACTION_BITS)) - 1.0
    };
    let k = f64::from_bits(ROUNDING_SHIFT.to_bits() + k)
        - (ROUNDING_SHIFT + BIAS as f64)
        - scale_exponent;
    let s = f / (2.0 + f);
    let value =
        k * LN_2 + s * evaluate_polynomial::<10>(s * s, |power| 2.0 / (2 * power + 1) as f64);
    let special_value = if x > 0.0 {
        x
    } else if x == 0.0 {
        f64::NEG_INFINITY
    } else {
        f64::NAN
    };
    if x > 0.0 && x < f64::INFINITY { value } else { special_value }
}

/// Evaluates the sum of `coefficient(power) · x^power` over the first `TERMS` powers, an even number. Horner's
/// rule takes them in pairs, which halves the dependency chain.
#[inline(always)]
fn evaluate_polynomial<const TERMS: usize>(x: f64, coefficient: impl Fn(usize) -> f64) -> f64 {
    let mut sum = 0.0;
    for pair in (0..TERMS / 2).rev() {
        sum = sum * (x * x) + (coefficient(2 * pair) + coefficient(2 * pair + 1) * x);
    }
    sum
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn results_match_the_standard_library() {
        for step in 0..70_800 {
            let x = -f64::from(step) / 100.0;
            assert_relative_eq!(exp(x), x.exp(), epsilon = 0.0, max_relative = 1e-15);
            for y in [x.exp(), -x, x * x, -0.9 * x.exp(), (-x).exp()] {
                assert_relative_eq!(ln_1p(y), y.ln_1p(), epsilon = 0.0, max_relative = 1e-15);
            }
            let y = (1.05 * x).exp();
            assert_relative_eq!(ln(y, y - 1.0), y.ln(), epsilon = 0.0, max_relative = 1e-15);
        }
        assert_eq!([0.0, -709.0, -1e300, f64::NEG_INFINITY].map(exp), [1.0, 0.0, 0.0, 0.0]);
        assert_eq!([-1.0, f64::INFINITY].map(ln_1p), [f64::NEG_INFINITY, f64::INFINITY]);
        assert!(exp(f64::NAN).is_nan() && ln_1p(f64::NAN).is_nan() && ln_1p(-2.0).is_nan());
    }
}
