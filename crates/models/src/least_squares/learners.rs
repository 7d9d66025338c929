use super::fit::fit_problem;
use super::problem::Problem;
use crate::{BoxedModel, FastCrossValidator, Learner, Regression, Result, Training};

/// Ordinary least squares: minimises Σe².
///
/// Columns may be collinear and have any scale. A column that is a linear combination of the
/// intercept and the preceding columns, to 12 digits, is redundant: its coefficient in
/// [`linear_fit`](crate::Model::linear_fit) is `None`.
///
/// ```
/// use models::ndarray::array;
/// use models::{Learner, LeastSquares, Training};
///
/// let features = array![[0.0, 32.0], [10.0, 50.0], [25.0, 77.0]];
/// let data = Training::regression(features.view(), &[1.0, 21.0, 51.0])?;
/// let model = LeastSquares::new().fit(&data)?;
/// let fit = model.linear_fit(&["celsius".into(), "fahrenheit".into()]).unwrap();
/// assert_eq!(fit.coefficients[0].value, Some(2.0));
/// assert!(fit.redundant_features().eq(["fahrenheit"]));
/// # Ok::<(), models::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LeastSquares(Ridge);

impl LeastSquares {
    /// Creates a learner that fits an intercept.
    pub fn new() -> Self {
        Self(Ridge::new().alpha(0.0))
    }

    /// Sets whether to fit an intercept. Without one, the fit passes through the origin.
    #[must_use]
    pub fn intercept(self, intercept: bool) -> Self {
        Self(self.0.intercept(intercept))
    }
}

impl Default for LeastSquares {
    fn default() -> Self {
        Self::new()
    }
}

impl Learner for LeastSquares {
    type Task = Regression;

    fn fit(&self, data: &Training<'_, Regression>) -> Result<BoxedModel<Regression>> {
        self.0.fit(data)
    }

    fn shortcut<'a>(
        &'a self,
        data: &Training<'a, Regression>,
    ) -> Option<Box<dyn FastCrossValidator<Task = Regression> + 'a>> {
        self.0.shortcut(data)
    }

    fn is_scale_invariant(&self) -> bool {
        self.0.is_scale_invariant()
    }

    fn drops_redundant_columns(&self) -> bool {
        self.0.drops_redundant_columns()
    }
}

/// Ridge regression: minimises Σe² + alpha·‖w‖². The intercept is not penalised.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ridge {
    alpha: f64,
    intercept: bool,
}

impl Ridge {
    /// Creates a learner with an intercept and `alpha` = 1.
    pub fn new() -> Self {
        Self { alpha: 1.0, intercept: true }
    }

    /// Sets the regularisation strength, which must be finite and non-negative.
    /// A value of 0 gives [`LeastSquares`].
    #[must_use]
    pub fn alpha(self, alpha: f64) -> Self {
        Self { alpha, ..self }
    }

    /// Sets whether to fit an intercept. Without one, the fit passes through the origin.
    #[must_use]
    pub fn intercept(self, intercept: bool) -> Self {
        Self { intercept, ..self }
    }

    fn build_problem<'a>(&self, data: &Training<'a, Regression>) -> Result<Problem<'a>> {
        Problem::new(data, self.alpha, self.intercept)
    }
}

impl Default for Ridge {
    fn default() -> Self {
        Self::new()
    }
}

impl Learner for Ridge {
    type Task = Regression;

    fn fit(&self, data: &Training<'_, Regression>) -> Result<BoxedModel<Regression>> {
        Ok(Box::new(fit_problem(&self.build_problem(data)?)?))
    }

    fn shortcut<'a>(
        &'a self,
        data: &Training<'a, Regression>,
    ) -> Option<Box<dyn FastCrossValidator<Task = Regression> + 'a>> {
        Some(Box::new(self.build_problem(data).ok()?))
    }

    fn scaled_shortcut<'a>(
        &'a self,
        data: &Training<'a, Regression>,
    ) -> Option<Box<dyn FastCrossValidator<Task = Regression> + 'a>> {
        let problem = self.build_problem(data).ok().filter(|_| self.intercept)?;
        Some(Box::new(Problem { is_standardised: true, ..problem }))
    }

    fn is_scale_invariant(&self) -> bool {
        self.intercept && self.alpha == 0.0
    }

    fn drops_redundant_columns(&self) -> bool {
        self.alpha == 0.0
    }
}
