//! The influence values of the rows on an estimate.

use std::ops::Range;

use super::Transform;

type FillValues<'a> = dyn Fn(Range<usize>, &mut [f64]) + Sync + 'a;
type DenominatorMask<'a> = dyn Fn(usize) -> [bool; 2] + Sync + 'a;

/// An estimate and each row's influence on it. To first order, the estimate's error is the weighted
/// mean of the rows' influence values. They are computed on demand, one block at a time.
pub(crate) struct Influence<'a> {
    pub(crate) value: f64,
    pub(crate) transform: Transform,
    /// The magnitude relative to which a standard error is large or small.
    pub(crate) magnitude: f64,
    /// The truth and the positive class, if the estimate does not depend on the two classes' sizes.
    pub(crate) strata: Option<(&'a [u32], u32)>,
    pub(crate) pseudocount_variance: f64,
    fill_values: Box<FillValues<'a>>,
    denominator_mask: Option<Box<DenominatorMask<'a>>>,
}

impl<'a> Influence<'a> {
    /// Creates an influence whose `fill_values` writes the influence values of a range of rows.
    pub(crate) fn from_blocks(
        value: f64,
        transform: Transform,
        fill_values: impl Fn(Range<usize>, &mut [f64]) + Sync + 'a,
    ) -> Self {
        Self {
            value,
            transform,
            magnitude: transform.compute_magnitude(value),
            strata: None,
            pseudocount_variance: 0.0,
            fill_values: Box::new(fill_values),
            denominator_mask: None,
        }
    }

    /// Creates an influence whose `compute_row` returns the influence value of one row.
    pub(crate) fn from_rows(
        value: f64,
        transform: Transform,
        compute_row: impl Fn(usize) -> f64 + Sync + 'a,
    ) -> Self {
        Self::from_blocks(value, transform, move |rows, output| {
            output.iter_mut().zip(rows).for_each(|(output, row)| *output = compute_row(row));
        })
    }

    /// Sets whether a row is in each of two denominators: sets of rows by whose weight the estimate
    /// divides, such as the positives and the negatives of AUC. By default both hold all rows.
    #[must_use]
    pub(crate) fn with_denominator_mask(
        self,
        mask: impl Fn(usize) -> [bool; 2] + Sync + 'a,
    ) -> Self {
        Self { denominator_mask: Some(Box::new(mask)), ..self }
    }

    /// Writes the influence values of `rows` to `output`.
    #[inline]
    pub(super) fn fill(&self, rows: Range<usize>, output: &mut [f64]) {
        (self.fill_values)(rows, output);
    }

    /// Returns whether `row` is in each of the two denominators.
    #[inline]
    pub(crate) fn get_denominator_mask(&self, row: usize) -> [bool; 2] {
        self.denominator_mask.as_ref().map_or([true; 2], |mask| mask(row))
    }

    /// Returns the influence on `self` minus `other`, which is an estimate from the same rows.
    pub(crate) fn subtract<'b>(&'b self, other: &'b Influence<'_>) -> Influence<'b> {
        let fill_values = |rows: Range<usize>, lhs: &mut [f64]| {
            let mut rhs = vec![0.0; rows.len()];
            self.fill(rows.clone(), lhs);
            other.fill(rows, &mut rhs);
            lhs.iter_mut().zip(rhs).for_each(|(lhs, rhs)| *lhs -= rhs);
        };
        let difference = Influence {
            magnitude: self.magnitude.max(other.magnitude),
            strata: self.strata,
            // Pseudocounts are not paired: they represent rows on which the models could disagree.
            pseudocount_variance: self.pseudocount_variance + other.pseudocount_variance,
            ..Influence::from_blocks(self.value - other.value, Transform::Identity, fill_values)
        };
        difference.with_denominator_mask(|row| {
            let lhs = self.get_denominator_mask(row);
            let rhs = other.get_denominator_mask(row);
            [lhs[0] || rhs[0], lhs[1] || rhs[1]]
        })
    }

    /// Adds each row's influence value times `factor` to `sums`.
    pub(crate) fn add_to(&self, sums: &mut [f64], factor: f64) {
        let mut values = vec![0.0; sums.len()];
        self.fill(0..sums.len(), &mut values);
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
    }
}
