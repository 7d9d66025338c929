//! Preprocessing that is fitted together with a learner, so that test rows cannot leak into it.

mod cross_validation;
mod expansion;
mod fitted;
mod one_hot;
mod polynomial;
mod row_update;
mod scaler;

use std::sync::Arc;

use ndarray::Array2;

use self::cross_validation::{ExpandedCrossValidator, create_cross_validator};
use self::expansion::{Expansion, LevelsByColumn};
use self::fitted::FittedPipeline;
pub(crate) use self::polynomial::count_polynomial_terms;
use self::scaler::Scaler;
use crate::{BoxedModel, FastCrossValidator, Learner, Result, Task, Training};

/// A learner with up to three preprocessing steps, each fitted to the training rows only. Their order
/// is always [`one_hot`](Self::one_hot), [`polynomial`](Self::polynomial), [`scale`](Self::scale).
///
/// ```
/// use models::ndarray::array;
/// use models::{Learner, Pipeline, Ridge, Training};
///
/// let features = array![[0.0, 52.0], [1.0, 60.0], [1.0, 75.0], [0.0, 90.0]];
/// let data = Training::regression(features.view(), &[1.0, 2.5, 3.0, 2.0])?;
/// let learner = Pipeline::new(Ridge::new()).one_hot(0, ["east", "west"]).scale();
/// let fit = learner.fit(&data)?.linear_fit(&["town".into(), "size".into()]).unwrap();
/// assert_eq!(fit.coefficients[1].name, "town=west");
/// # Ok::<(), models::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pipeline<L> {
    learner: L,
    steps: Steps,
}

/// The steps of a pipeline. Its methods take a `dyn Learner`, so they are compiled once for each task.
#[derive(Clone, Debug)]
struct Steps {
    levels: LevelsByColumn,
    degree: usize,
    scale: bool,
}

impl<L: Learner> Pipeline<L> {
    /// Creates a pipeline with no preprocessing steps.
    pub fn new(learner: L) -> Self {
        Self { learner, steps: Steps { levels: LevelsByColumn::new(), degree: 1, scale: false } }
    }

    /// Replaces `column`, which holds indices into `levels`, by an indicator for each level in the
    /// training set. An unseen level is encoded as the training means of the indicators.
    #[must_use]
    pub fn one_hot(mut self, column: usize, levels: impl IntoIterator<Item: Into<String>>) -> Self {
        self.steps.levels.insert(column, levels.into_iter().map(Into::into).collect());
        self
    }

    /// Adds every product of the features up to `degree`, which must be from 1 to 100.
    #[must_use]
    pub fn polynomial(mut self, degree: usize) -> Self {
        self.steps.degree = degree;
        self
    }

    /// Subtracts each column's training mean and divides by its population standard deviation.
    /// A constant column is only centred.
    #[must_use]
    pub fn scale(mut self) -> Self {
        self.steps.scale = true;
        self
    }
}

impl<L: Learner> Learner for Pipeline<L> {
    type Task = L::Task;

    fn fit(&self, data: &Training<'_, L::Task>) -> Result<BoxedModel<L::Task>> {
        self.steps.fit(&self.learner, data)
    }

    fn shortcut<'a>(
        &'a self,
        data: &Training<'a, L::Task>,
    ) -> Option<Box<dyn FastCrossValidator<Task = L::Task> + 'a>> {
        self.steps.create_cross_validator(&self.learner, data)
    }
}

impl Steps {
    fn needs_expansion(&self) -> bool {
        self.degree != 1 || !self.levels.is_empty()
    }

    fn needs_scaling<T: Task>(&self, learner: &dyn Learner<Task = T>) -> bool {
        self.scale && !learner.is_scale_invariant()
    }

    /// Fits the expansion to `active_rows`, and applies it to all rows of `data`.
    fn fit_and_expand<T: Task>(
        &self,
        learner: &dyn Learner<Task = T>,
        data: &Training<'_, T>,
        active_rows: &[usize],
    ) -> Result<(Arc<Expansion>, Array2<f64>)> {
        let expansion = Expansion::fit(learner, data, active_rows, &self.levels, self.degree)?;
        let expanded = expansion.transform(data.features(), &Vec::from_iter(0..data.row_count()));
        for &row in active_rows {
            expansion.check_row(data.features(), row, expanded.row(row))?;
        }
        Ok((Arc::new(expansion), expanded))
    }

    fn fit<T: Task>(
        &self,
        learner: &dyn Learner<Task = T>,
        data: &Training<'_, T>,
    ) -> Result<BoxedModel<T>> {
        let needs_scaling = self.needs_scaling(learner);
        if !self.needs_expansion() && !needs_scaling {
            return learner.fit(data);
        }
        let active_rows = data.list_active_rows();
        let (expansion, mut features) = self.fit_and_expand(learner, data, &active_rows)?;
        let scaler = needs_scaling.then(|| Scaler::fit(data, &active_rows, features.view()));
        if let Some(scaler) = &scaler {
            scaler.transform(&mut features);
        }
        let model = learner
            .fit(&data.with_features(features.view())?)
            .map_err(|error| expansion.attribute_to_input_column(error))?;
        Ok(Box::new(FittedPipeline { expansion, scaler, model }))
    }

    fn create_cross_validator<'a, T: Task>(
        &self,
        learner: &'a dyn Learner<Task = T>,
        data: &Training<'a, T>,
    ) -> Option<Box<dyn FastCrossValidator<Task = T> + 'a>> {
        let needs_scaling = self.needs_scaling(learner);
        // This also returns early, before the expansion, for a learner that has no fast path.
        let unexpanded = create_cross_validator(learner, data, needs_scaling)?;
        if !self.needs_expansion() {
            return Some(unexpanded);
        }
        let (expansion, features) =
            self.fit_and_expand(learner, data, &data.list_active_rows()).ok()?;
        let data = *data;
        Some(Box::new(ExpandedCrossValidator { learner, data, needs_scaling, expansion, features }))
    }
}
