//! Learners that wrap a fitting closure, which returns a prediction closure.

use std::marker::PhantomData;

use ndarray::ArrayView2;
use outsample_base::{FloatColumn, InputError};

use crate::training::check_class_codes;
use crate::{
    BoxError, BoxedModel, Classification, Error, Learner, Model, Regression, Result, Scores, Task,
    Training,
};

/// Creates a regression learner. `fit` returns the function that predicts values.
///
/// ```
/// use models::ndarray::{ArrayView2, array};
/// use models::{Learner, Training, regressor};
///
/// let last_value = regressor(|data| {
///     let last = *data.target().last().ok_or("no rows")?;
///     Ok(move |features: ArrayView2<f64>| Ok(vec![last; features.nrows()]))
/// });
/// let features = array![[0.0], [1.0]];
/// let model = last_value.fit(&Training::regression(features.view(), &[3.0, 5.0])?)?;
/// assert_eq!(model.predict(features.view())?, [5.0, 5.0]);
/// # Ok::<(), models::Error>(())
/// ```
pub fn regressor<F, P>(fit: F) -> impl Learner<Task = Regression>
where
    F: Fn(&Training<'_, Regression>) -> Result<P, BoxError> + Send + Sync,
    P: Fn(ArrayView2<'_, f64>) -> Result<Vec<f64>, BoxError> + Send + Sync + 'static,
{
    ClosureLearner::new(move |data| Ok(Box::new(ClosureRegressor(fit(data)?))))
}

/// Creates a classification learner. `fit` returns the function that predicts class codes.
pub fn classifier<F, P>(fit: F) -> impl Learner<Task = Classification>
where
    F: Fn(&Training<'_, Classification>) -> Result<P, BoxError> + Send + Sync,
    P: Fn(ArrayView2<'_, f64>) -> Result<Vec<u32>, BoxError> + Send + Sync + 'static,
{
    ClosureLearner::new(move |data| {
        Ok(Box::new(ClosureClassifier { predict: fit(data)?, class_count: data.class_count() }))
    })
}

/// Creates a classification learner. `fit` returns the function that scores every class, and the
/// prediction is the class with the highest score, the first on a tie.
pub fn scoring_classifier<F, P>(fit: F) -> impl Learner<Task = Classification>
where
    F: Fn(&Training<'_, Classification>) -> Result<P, BoxError> + Send + Sync,
    P: Fn(ArrayView2<'_, f64>) -> Result<Scores, BoxError> + Send + Sync + 'static,
{
    ClosureLearner::new(move |data| {
        Ok(Box::new(ClosureScorer { score: fit(data)?, class_count: data.class_count() }))
    })
}

struct ClosureLearner<T, F>(F, PhantomData<T>);

impl<T: Task, F> ClosureLearner<T, F> {
    fn new(fit: F) -> Self
    where
        F: Fn(&Training<'_, T>) -> Result<BoxedModel<T>, BoxError>,
    {
        Self(fit, PhantomData)
    }
}

impl<T: Task, F> Learner for ClosureLearner<T, F>
where
    F: Fn(&Training<'_, T>) -> Result<BoxedModel<T>, BoxError> + Send + Sync,
{
    type Task = T;

    fn fit(&self, data: &Training<'_, T>) -> Result<BoxedModel<T>> {
        (self.0)(data).map_err(Error::Custom)
    }
}

struct ClosureRegressor<P>(P);

impl<P> Model for ClosureRegressor<P>
where
    P: Fn(ArrayView2<'_, f64>) -> Result<Vec<f64>, BoxError> + Send + Sync,
{
    type Task = Regression;

    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Vec<f64>> {
        let predicted = (self.0)(features).map_err(Error::Custom)?;
        InputError::check_length("predicted", predicted.len(), features.nrows())?;
        InputError::check_finite("predicted", FloatColumn::new(&predicted))?;
        Ok(predicted)
    }
}

struct ClosureClassifier<P> {
    predict: P,
    class_count: usize,
}

impl<P> Model for ClosureClassifier<P>
where
    P: Fn(ArrayView2<'_, f64>) -> Result<Vec<u32>, BoxError> + Send + Sync,
{
    type Task = Classification;

    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Vec<u32>> {
        let predicted = (self.predict)(features).map_err(Error::Custom)?;
        InputError::check_length("predicted", predicted.len(), features.nrows())?;
        check_class_codes("predicted", &predicted, self.class_count)?;
        Ok(predicted)
    }
}

struct ClosureScorer<P> {
    score: P,
    class_count: usize,
}

impl<P: Fn(ArrayView2<'_, f64>) -> Result<Scores, BoxError>> ClosureScorer<P> {
    fn compute_validated_scores(&self, features: ArrayView2<'_, f64>) -> Result<Scores> {
        let scores = (self.score)(features).map_err(Error::Custom)?;
        InputError::check_length("scores", scores.values.nrows(), features.nrows())?;
        Error::check_column_count("scores", scores.values.ncols(), self.class_count)?;
        let first_nan = scores.values.indexed_iter().find(|(_, value)| value.is_nan());
        if let Some(((row, column), &value)) = first_nan {
            return Err(Error::Input(InputError::Value {
                argument: "scores",
                row,
                column: Some(column),
                value,
                expected: "a number",
            }));
        }
        Ok(scores)
    }
}

impl<P> Model for ClosureScorer<P>
where
    P: Fn(ArrayView2<'_, f64>) -> Result<Scores, BoxError> + Send + Sync,
{
    type Task = Classification;

    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Vec<u32>> {
        Ok(self.compute_validated_scores(features)?.to_labels())
    }

    fn scores(&self, features: ArrayView2<'_, f64>) -> Result<Option<Scores>> {
        self.compute_validated_scores(features).map(Some)
    }
}
