//! Centring of features, which prevents cancellation when they have a large offset, as timestamps do.

use ndarray::ArrayView2;

use crate::algebra::with_simd;
use crate::{Task, Training};

/// A small systematic sample of rows, at equal steps of cumulative weight.
///
/// Its median is a better centre than the mean: it needs no pass over the features, is robust to
/// outliers, and centres a constant column to exact zeros.
pub(crate) struct SystematicSample([usize; Self::SIZE]);

impl SystematicSample {
    const SIZE: usize = 15;

    pub(crate) fn new<T: Task>(data: &Training<'_, T>, rows: &[usize]) -> Self {
        let to_quantile = |index: usize| (index as f64 + 0.5) / Self::SIZE as f64;
        let Some(weights) = data.weights() else {
            let get_row = |index| rows[(to_quantile(index) * rows.len() as f64) as usize];
            return Self(std::array::from_fn(get_row));
        };
        let total_weight: f64 = rows.iter().map(|&row| weights[row]).sum();
        let mut cursor = 0;
        let mut cumulative_weight = weights[rows[0]];
        Self(std::array::from_fn(|index| {
            while cumulative_weight < to_quantile(index) * total_weight && cursor + 1 < rows.len() {
                cursor += 1;
                cumulative_weight += weights[rows[cursor]];
            }
            rows[cursor]
        }))
    }

    /// Computes the median of `get_value(row)` over the sample.
    pub(crate) fn compute_median(&self, get_value: impl Fn(usize) -> f64) -> f64 {
        *self.0.map(get_value).select_nth_unstable_by(Self::SIZE / 2, f64::total_cmp).1
    }

    /// Computes the median of each column of `features` over the sample.
    pub(crate) fn compute_centre(&self, features: ArrayView2<'_, f64>) -> Vec<f64> {
        let columns = features.columns().into_iter();
        columns.map(|column| self.compute_median(|row| column[row])).collect()
    }
}

/// Returns the divisor that standardises a column: 1 if it is constant up to rounding error, and
/// otherwise its `standard_deviation`.
pub(crate) fn select_scale(standard_deviation: f64, mean: f64) -> f64 {
    if standard_deviation > 16.0 * f64::EPSILON * mean.abs() { standard_deviation } else { 1.0 }
}

/// Writes the design matrix rows `(1, features - centre)` for `rows` to the row-major `block`.
/// Each row has `width` values, of which the caller writes any that follow the features.
pub(crate) fn fill_design_block(
    features: ArrayView2<'_, f64>,
    centre: &[f64],
    rows: &[usize],
    width: usize,
    block: &mut Vec<f64>,
) {
    block.resize(rows.len() * width, 0.0);
    if features.strides()[1] == 1 && centre.len() > 1 {
        return with_simd(
            #[inline(always)]
            || {
                for (output, &row) in block.chunks_exact_mut(width).zip(rows) {
                    let values = features.row(row).to_slice().expect("the stride is 1");
                    output[0] = 1.0;
                    subtract_into(&mut output[1..=centre.len()], values, centre);
                }
            },
        );
    }
    block.iter_mut().step_by(width).for_each(|intercept| *intercept = 1.0);
    for (index, (column, centre)) in features.columns().into_iter().zip(centre).enumerate() {
        for (output, &row) in block.chunks_exact_mut(width).zip(rows) {
            output[index + 1] = column[row] - centre;
        }
    }
}

/// Computes `output = lhs - rhs` in chunks of four. The last chunk may overlap the previous one,
/// which for short rows is faster than the scalar remainder loop that the compiler would generate.
#[inline(always)]
fn subtract_into(output: &mut [f64], lhs: &[f64], rhs: &[f64]) {
    let lhs = &lhs[..output.len()];
    let rhs = &rhs[..output.len()];
    let Some(last_start) = output.len().checked_sub(4) else {
        return (0..output.len()).for_each(|index| output[index] = lhs[index] - rhs[index]);
    };
    for start in (0..output.len()).step_by(4).map(|start| start.min(last_start)) {
        let lhs = &lhs[start..start + 4];
        let rhs = &rhs[start..start + 4];
        let differences: [f64; 4] = std::array::from_fn(|index| lhs[index] - rhs[index]);
        output[start..start + 4].copy_from_slice(&differences);
    }
}
