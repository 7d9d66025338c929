//! The number of test rows of a hold-out, in total and for each stratum.

use std::cmp::Reverse;

use outsample_base::InputError;

use crate::error::{Result, Unit};
use crate::stream::{Stream, shuffle_if_seeded};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TestSize {
    Fraction(f64),
    Count(usize),
}

/// The product of a fraction and a count that is rounded up to a number of test units.
pub(crate) enum Rounding {
    /// The exact decimal product: 0.28 × 25 gives 7.
    Decimal,
    /// The floating-point product, as in scikit-learn: 0.28 × 25 gives 8.
    Float,
}

impl TestSize {
    /// Returns the number of test units out of `unit_count`.
    pub(crate) fn to_count(
        self,
        unit_count: usize,
        unit: Unit,
        rounding: Rounding,
    ) -> Result<usize> {
        let test_count = match (self, rounding) {
            (Self::Count(count), _) => count,
            (Self::Fraction(fraction), Rounding::Decimal) => {
                ceil_decimal_product(fraction, unit_count)
            }
            (Self::Fraction(fraction), Rounding::Float) => {
                (fraction * unit_count as f64).ceil() as usize
            }
        };
        if test_count < unit_count {
            return Ok(test_count);
        }
        let value = match self {
            Self::Fraction(fraction) => fraction.to_string(),
            Self::Count(count) => count.to_string(),
        };
        let expected = format!("small enough to leave one of the {unit_count} {unit} for training");
        Err(InputError::setting("test_size", value, expected).into())
    }
}

/// Computes ⌈`fraction` × `count`⌉ from the shortest decimal form of a `fraction` in (0, 1).
fn ceil_decimal_product(fraction: f64, count: usize) -> usize {
    let text = fraction.to_string();
    let digits = text.trim_start_matches("0.");
    let numerator = digits.bytes().fold(0, |number, digit| 10 * number + u128::from(digit - b'0'));
    let denominator = 10u128.saturating_pow(digits.len() as u32);
    (numerator * count as u128).div_ceil(denominator) as usize
}

/// Allocates `test_count` rows to strata of the given `sizes` by the largest remainder method, with
/// ties broken at random.
///
/// A stratum that would lose its last training row is rounded up last, to keep rare classes in the
/// training set.
pub(crate) fn allocate_test_rows(
    sizes: &[usize],
    test_count: usize,
    stream: Option<&mut Stream>,
) -> Vec<usize> {
    let row_count = sizes.iter().sum::<usize>() as u64;
    let numerators = sizes.iter().map(|&size| size as u64 * test_count as u64);
    let (mut counts, remainders): (Vec<_>, Vec<_>) = numerators
        .map(|numerator| ((numerator / row_count) as usize, numerator % row_count))
        .unzip();
    let mut order: Vec<_> = (0..sizes.len()).filter(|&stratum| remainders[stratum] > 0).collect();
    shuffle_if_seeded(stream, &mut order);
    order.sort_by_key(|&stratum| {
        (counts[stratum] + 1 == sizes[stratum], Reverse(remainders[stratum]))
    });
    let unallocated_count = test_count - counts.iter().sum::<usize>();
    order[..unallocated_count].iter().for_each(|&stratum| counts[stratum] += 1);
    counts
}
