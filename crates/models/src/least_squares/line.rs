use ndarray::Axis;
use outsample_base::{Column, FloatColumn, InputError, Real};

use super::fit::fit_problem;
use super::problem::Problem;
use crate::{Error, Result, Training};

/// Simple linear regression: the line `y = slope · x + intercept` that minimises the squared error.
///
/// ```
/// let line = models::Line::fit(&[1.0, 2.0, 3.0], &[3.0, 5.0, 7.0])?;
/// assert_eq!((line.slope, line.intercept), (2.0, 1.0));
/// assert_eq!(line.at(10.0), 21.0);
/// # Ok::<(), models::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Line {
    /// Σ(x - x̄)(y - ȳ) / Σ(x - x̄)²
    pub slope: f64,
    /// ȳ - slope · x̄
    pub intercept: f64,
}

impl Line {
    /// Fits the line to the points (`x`, `y`).
    ///
    /// # Errors
    ///
    /// If the columns are empty, differ in length or hold a value that is not finite, or if `x`
    /// is constant.
    pub fn fit(x: impl Column<Item: Real>, y: impl Column<Item: Real>) -> Result<Self> {
        Self::fit_columns(FloatColumn::new(&x), FloatColumn::new(&y))
    }

    /// Evaluates the line at `x`.
    pub fn at(&self, x: f64) -> f64 {
        self.slope * x + self.intercept
    }

    fn fit_columns(x: FloatColumn<'_>, y: FloatColumn<'_>) -> Result<Self> {
        InputError::check_length("y", y.len(), x.len())?;
        InputError::check_finite("x", x)?;
        InputError::check_finite("y", y)?;
        let mut x_buffer = Vec::new();
        let mut y_buffer = Vec::new();
        let x = x.block(0..x.len(), &mut x_buffer);
        let y = y.block(0..y.len(), &mut y_buffer);
        let data = Training::regression(x.as_view().insert_axis(Axis(1)), y)?;
        let model = fit_problem(&Problem::new(&data, 0.0, true)?)?;
        let slope = model.get_coefficient(0).ok_or(Error::ConstantFeature)?;
        Ok(Self { slope, intercept: model.intercept })
    }
}
