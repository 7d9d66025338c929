//! Areas by the trapezoidal rule.

use outsample_base::parallel;

use super::summary::Ranking;
use crate::summation::{ROWS_PER_BLOCK, sum_simd};
use crate::{Error, FloatColumn, InputError, Result, Undefined};

/// Computes the area under the points (`x`, `y`). `x` is ascending or descending.
///
/// # Errors
///
/// If the lengths differ, a value is not finite, or `x` is not monotonic. Undefined for fewer than
/// two points.
///
/// ```
/// use evalcore::{FloatColumn, ranking::trapezoid_area};
///
/// let x = FloatColumn::new(&[0.0, 0.5, 1.0]);
/// assert_eq!(trapezoid_area(x, FloatColumn::new(&[0.0, 1.0, 1.0]))?, 0.75);
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn trapezoid_area(x: FloatColumn<'_>, y: FloatColumn<'_>) -> Result<f64> {
    InputError::check_length("y", y.len(), x.len())?;
    (x.len() >= 2).ok_or(Undefined::TooFewRows)?;
    let direction = if x.at(x.len() - 1) < x.at(0) { -1.0 } else { 1.0 };
    let mut buffers = [Vec::new(), Vec::new()];
    let mut area = 0.0;
    let mut is_monotonic = true;
    for segments in parallel::split_range(0..x.len() - 1, ROWS_PER_BLOCK) {
        let [x_buffer, y_buffer] = &mut buffers;
        let abscissas = x.block(segments.start..segments.end + 1, x_buffer);
        let ordinates = y.block(segments.start..segments.end + 1, y_buffer);
        let starts = &abscissas[..segments.len()];
        let ends = &abscissas[1..];
        is_monotonic &=
            sum_simd([starts, ends], |[start, end]| (direction * (end - start)).min(0.0)) == 0.0;
        let columns = [starts, ends, &ordinates[..segments.len()], &ordinates[1..]];
        area += sum_simd(columns, |[x0, x1, y0, y1]| compute_trapezoid([x0, y0], [x1, y1]));
    }
    if !area.is_finite() {
        InputError::check_finite("x", x)?;
        InputError::check_finite("y", y)?;
        return Err(Undefined::Overflow.into());
    }
    is_monotonic.ok_or(Error::NotMonotonic { argument: "x" })?;
    Ok(direction * area)
}

impl Ranking {
    /// Computes the area under the ROC curve up to the false positive rate `max_fpr`, standardized
    /// so that chance gives 0.5 and a perfect ranking 1 (McClish, 1989).
    ///
    /// # Errors
    ///
    /// Unless `max_fpr` is above 0 and at most 1. Undefined if a class is absent.
    pub fn partial_roc_auc(&self, max_fpr: f64) -> Result<f64> {
        if !(max_fpr > 0.0 && max_fpr <= 1.0) {
            return Err(InputError::setting("max_fpr", max_fpr, "above 0 and at most 1").into());
        }
        let mut area = 0.0;
        let mut previous = [0.0; 2];
        for point in self.roc_curve()? {
            if point.fpr > max_fpr {
                let [fpr, tpr] = previous;
                let final_tpr = tpr + (point.tpr - tpr) * (max_fpr - fpr) / (point.fpr - fpr);
                area += compute_trapezoid(previous, [max_fpr, final_tpr]);
                break;
            }
            area += compute_trapezoid(previous, [point.fpr, point.tpr]);
            previous = [point.fpr, point.tpr];
        }
        let chance_area = max_fpr * max_fpr / 2.0;
        Ok(f64::midpoint(1.0, (area - chance_area) / (max_fpr - chance_area)))
    }
}

#[inline(always)]
fn compute_trapezoid([x0, y0]: [f64; 2], [x1, y1]: [f64; 2]) -> f64 {
    (x1 - x0) * (y0 + y1) / 2.0
}
