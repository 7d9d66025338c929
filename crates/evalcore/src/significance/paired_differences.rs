//! Paired differences of scores, with ties decided up to the rounding error of the floats.

use crate::{FloatColumn, InputError, Result, Undefined};

/// A value and the bound on its rounding error.
///
/// Two values are tied if rounding could explain their difference. So equal decimals always tie,
/// and unequal ones of the same magnitude do only if they need nearly the float's full precision.
#[derive(Clone, Copy, Debug)]
pub(super) struct RoundedValue {
    pub(super) value: f64,
    rounding_error: f64,
}

impl RoundedValue {
    pub(super) fn from_column(
        argument: &'static str,
        scores: FloatColumn<'_>,
    ) -> Result<impl Iterator<Item = Self>> {
        InputError::check_finite(argument, scores)?;
        let epsilon = match scores {
            FloatColumn::F64(_) => f64::EPSILON,
            FloatColumn::F32(_) => f32::EPSILON.into(),
        };
        Ok(scores.iter().map(move |value| Self { value, rounding_error: epsilon * value.abs() }))
    }

    pub(super) fn abs(self) -> Self {
        Self { value: self.value.abs(), ..self }
    }

    pub(super) fn is_tied_with(self, other: Self) -> bool {
        (self.value - other.value).abs() <= self.rounding_error + other.rounding_error
    }

    /// Returns the difference, which is exactly 0 for a tie.
    fn subtract(self, other: Self) -> Self {
        let value = if self.is_tied_with(other) { 0.0 } else { self.value - other.value };
        Self { value, rounding_error: self.rounding_error + other.rounding_error }
    }
}

/// Computes `a - b` for each pair.
pub(super) fn compute_differences(
    a: FloatColumn<'_>,
    b: FloatColumn<'_>,
) -> Result<Vec<RoundedValue>> {
    InputError::check_length("b", b.len(), a.len())?;
    if a.is_empty() {
        return Err(InputError::Empty { argument: "a" }.into());
    }
    let pairs = RoundedValue::from_column("a", a)?.zip(RoundedValue::from_column("b", b)?);
    let differences: Vec<_> = pairs.map(|(a, b)| a.subtract(b)).collect();
    if differences.iter().any(|difference| difference.value.is_infinite()) {
        return Err(Undefined::Overflow.into());
    }
    Ok(differences)
}

/// Returns whether the `differences` vary only by rounding error.
pub(super) fn is_constant(differences: &[RoundedValue]) -> bool {
    /// A computed score, such as 1 - 299/300, has the rounding error of operands larger than
    /// itself. No measured difference repeats to twelve digits.
    const RELATIVE_TOLERANCE: f64 = 1e-12;
    differences.iter().all(|difference| {
        difference.is_tied_with(differences[0])
            || (difference.value - differences[0].value).abs()
                <= RELATIVE_TOLERANCE * difference.value.abs()
    })
}

/// Returns twice the rank of each value, which is an integer. The minimum has rank 1, and ties get
/// their mean rank.
pub(super) fn compute_doubled_ranks(values: &[RoundedValue]) -> Vec<u64> {
    let mut order = Vec::from_iter(values.iter().copied().zip(0..));
    order.sort_by(|a, b| a.0.value.total_cmp(&b.0.value));
    let mut ranks = vec![0; values.len()];
    let mut start = 0;
    while let Some(&(first, _)) = order.get(start) {
        let tie_count =
            order[start..].iter().take_while(|(number, _)| number.is_tied_with(first)).count();
        order[start..][..tie_count]
            .iter()
            .for_each(|&(_, index)| ranks[index] = (2 * start + tie_count + 1) as u64);
        start += tie_count;
    }
    ranks
}
