use ndarray::ArrayView2;

use crate::row_selection::copy_rows;
use crate::{LinearFit, Result, Scores, Task, Training};

/// A fitted model of any type.
pub type BoxedModel<T> = Box<dyn Model<Task = T>>;

/// A learner of any type.
pub type BoxedLearner<T> = Box<dyn Learner<Task = T>>;

/// A learning algorithm with its hyperparameters. Fitting it to training data gives a [`Model`].
pub trait Learner: Send + Sync {
    /// [`Regression`](crate::Regression) or [`Classification`](crate::Classification).
    type Task: Task;

    /// Fits a model to `data`.
    ///
    /// # Errors
    ///
    /// If a hyperparameter or `data` is invalid, or the solver fails.
    fn fit(&self, data: &Training<'_, Self::Task>) -> Result<BoxedModel<Self::Task>>;

    /// Returns a [`FastCrossValidator`] for `data`, if the learner has one. The default is `None`.
    ///
    /// Invalid input also gives `None`, so that the ordinary refit reports the error.
    fn shortcut<'a>(
        &'a self,
        _data: &Training<'a, Self::Task>,
    ) -> Option<Box<dyn FastCrossValidator<Task = Self::Task> + 'a>> {
        None
    }

    /// Like [`shortcut`](Self::shortcut), but each split standardises the features on its training
    /// rows, as a [`Pipeline`](crate::Pipeline) does. The fitted models take unscaled features.
    fn scaled_shortcut<'a>(
        &'a self,
        _data: &Training<'a, Self::Task>,
    ) -> Option<Box<dyn FastCrossValidator<Task = Self::Task> + 'a>> {
        None
    }

    /// Returns whether predictions are invariant to shifting and rescaling the features. If so, a
    /// [`Pipeline`](crate::Pipeline) skips standardisation, which would only add rounding error.
    fn is_scale_invariant(&self) -> bool {
        false
    }

    /// Returns whether the learner drops a column that is a linear combination of earlier columns.
    /// If so, a [`Pipeline`](crate::Pipeline) puts numeric terms before one-hot terms.
    fn drops_redundant_columns(&self) -> bool {
        false
    }
}

/// A fitted model.
pub trait Model: Send + Sync {
    /// The learner's task.
    type Task: Task;

    /// Predicts a value or a class code for each row of `features`.
    ///
    /// # Errors
    ///
    /// If `features` has a different number of columns than the training data, or an invalid value.
    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Vec<<Self::Task as Task>::Target>>;

    /// Predicts only the given `rows` of `features`, without copying them if the model supports that.
    ///
    /// # Errors
    ///
    /// The errors of [`predict`](Self::predict), or if a row is out of range.
    fn predict_rows(
        &self,
        features: ArrayView2<'_, f64>,
        rows: &[usize],
    ) -> Result<Vec<<Self::Task as Task>::Target>> {
        self.predict(copy_rows(features, rows)?.view())
    }

    /// Computes a classifier's score for each row and class. Returns `None` if the model has no scores.
    ///
    /// # Errors
    ///
    /// The errors of [`predict`](Self::predict).
    fn scores(&self, _features: ArrayView2<'_, f64>) -> Result<Option<Scores>> {
        Ok(None)
    }

    /// Computes the [`scores`](Self::scores) of only the given `rows` of `features`.
    ///
    /// # Errors
    ///
    /// The errors of [`predict_rows`](Self::predict_rows).
    fn scores_for_rows(
        &self,
        features: ArrayView2<'_, f64>,
        rows: &[usize],
    ) -> Result<Option<Scores>> {
        self.scores(copy_rows(features, rows)?.view())
    }

    /// Returns the coefficients of a linear regression, given the name of each input column.
    /// Returns `None` for any other model, or if `names` has the wrong length.
    fn linear_fit(&self, _names: &[String]) -> Option<LinearFit> {
        None
    }
}

/// Cross-validation of one learner on one data set, faster than refitting for each split and equal
/// to it up to rounding error.
///
/// A result is `None` if that accuracy is not guaranteed. The caller must then refit that split.
pub trait FastCrossValidator: Send + Sync {
    /// The learner's task.
    type Task: Task;

    /// Fits a model to the complement of each test set, which lists distinct rows in any order.
    /// By default, every result is `None`.
    fn fit_splits(&self, test_sets: &[&[usize]]) -> Vec<Option<BoxedModel<Self::Task>>> {
        test_sets.iter().map(|_| None).collect()
    }

    /// Predicts each row with the model that is fitted to all other rows.
    fn predict_leave_one_out(&self) -> Vec<Option<<Self::Task as Task>::Target>>;
}

macro_rules! forward_learner {
    ($($pointer:ty),*) => {$(
        impl<L: Learner + ?Sized> Learner for $pointer {
            type Task = L::Task;

            fn fit(&self, data: &Training<'_, L::Task>) -> Result<BoxedModel<L::Task>> {
                (**self).fit(data)
            }

            fn shortcut<'a>(
                &'a self,
                data: &Training<'a, L::Task>,
            ) -> Option<Box<dyn FastCrossValidator<Task = L::Task> + 'a>> {
                (**self).shortcut(data)
            }

            fn scaled_shortcut<'a>(
                &'a self,
                data: &Training<'a, L::Task>,
            ) -> Option<Box<dyn FastCrossValidator<Task = L::Task> + 'a>> {
                (**self).scaled_shortcut(data)
            }

            fn is_scale_invariant(&self) -> bool {
                (**self).is_scale_invariant()
            }

            fn drops_redundant_columns(&self) -> bool {
                (**self).drops_redundant_columns()
            }
        }
    )*};
}

forward_learner!(&L, Box<L>);
