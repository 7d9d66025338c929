use std::any::Any;
use std::sync::Arc;

use ndarray::{Array2, ArrayBase, ArrayView2, Ix2, ViewRepr};
use outsample_base::{FloatColumn, InputError};

use crate::row_selection::copy_rows;
use crate::{Classification, Error, Regression, Result, Task};

/// Caller-defined metadata about the original rows. A learner downcasts it to the type it expects.
pub type Context = Arc<dyn Any + Send + Sync>;

/// Borrowed, validated training data.
///
/// The learner validates the feature values, so that a user-defined learner may accept NaN.
#[derive(Clone, Copy, Debug)]
pub struct Training<'a, T: Task> {
    // The `ArrayView2` alias would make the type invariant in `'a`.
    features: ArrayBase<ViewRepr<&'a f64>, Ix2, f64>,
    target: &'a [T::Target],
    weights: Option<&'a [f64]>,
    original_indices: Option<&'a [usize]>,
    context: Option<&'a Context>,
    class_count: usize,
}

impl<'a> Training<'a, Regression> {
    /// Creates regression data. `features` has a row for each example, in any memory layout.
    ///
    /// # Errors
    ///
    /// If there are no rows, the lengths differ, or a value of `target` is not finite.
    pub fn regression(features: ArrayView2<'a, f64>, target: &'a [f64]) -> Result<Self> {
        InputError::check_finite("target", FloatColumn::new(target))?;
        Self::new(features, target, 0)
    }
}

impl<'a> Training<'a, Classification> {
    /// Creates classification data. `target` has codes in `0..class_count`, which need not all occur.
    ///
    /// # Errors
    ///
    /// If there are no rows, the lengths differ, or a code is not below `class_count`.
    pub fn classification(
        features: ArrayView2<'a, f64>,
        target: &'a [u32],
        class_count: usize,
    ) -> Result<Self> {
        if u32::try_from(class_count).is_err() {
            return Err(InputError::setting("class_count", class_count, "below 2^32").into());
        }
        check_class_codes("target", target, class_count)?;
        Self::new(features, target, class_count)
    }

    /// Returns the number of classes, including any that do not occur in these rows.
    pub fn class_count(&self) -> usize {
        self.class_count
    }

    /// Computes the total sample weight of each class.
    pub fn sum_weights_by_class(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.class_count];
        for (row, &class) in self.target.iter().enumerate() {
            sums[class as usize] += self.weight(row);
        }
        sums
    }
}

impl<'a, T: Task> Training<'a, T> {
    fn new(
        features: ArrayView2<'a, f64>,
        target: &'a [T::Target],
        class_count: usize,
    ) -> Result<Self> {
        InputError::check_length("target", target.len(), features.nrows())?;
        if target.is_empty() {
            return Err(InputError::Empty { argument: "target" }.into());
        }
        Ok(Self {
            features,
            target,
            weights: None,
            original_indices: None,
            context: None,
            class_count,
        })
    }

    /// Sets the sample weights. Weight 0 excludes a row, and an integer weight k equals k copies of it.
    ///
    /// Weights are not normalised, so scaling them up weakens the penalty of a regularised model.
    ///
    /// # Errors
    ///
    /// If the length differs, a weight is negative or not finite, or all are 0.
    pub fn with_weights(self, weights: &'a [f64]) -> Result<Self> {
        InputError::check_weights(FloatColumn::new(weights), self.row_count())?;
        if weights.iter().all(|&weight| weight == 0.0) {
            return Err(InputError::Empty { argument: "weights" }.into());
        }
        if weights.iter().sum::<f64>().is_infinite() {
            return Err(Error::overflow("the sum of the weights"));
        }
        Ok(Self { weights: Some(weights), ..self })
    }

    /// Attaches a context, which subsets and pipelines preserve.
    #[must_use]
    pub fn with_context(self, context: &'a Context) -> Self {
        Self { context: Some(context), ..self }
    }

    /// Returns the context, if any. It describes the original rows: see [`Self::original_index`].
    pub fn context(&self) -> Option<&'a Context> {
        self.context
    }

    /// Replaces the features, as a transform does, and keeps everything else.
    ///
    /// # Errors
    ///
    /// If the number of rows differs.
    pub fn with_features<'b>(&self, features: ArrayView2<'b, f64>) -> Result<Training<'b, T>>
    where
        'a: 'b,
    {
        InputError::check_length("features", features.nrows(), self.row_count())?;
        let Self { target, weights, original_indices, context, class_count, .. } = *self;
        Ok(Training { features, target, weights, original_indices, context, class_count })
    }

    /// Returns the number of rows, including those with weight 0.
    pub fn row_count(&self) -> usize {
        self.target.len()
    }

    /// Returns the features, with a row for each example.
    pub fn features(&self) -> ArrayView2<'a, f64> {
        self.features
    }

    /// Returns each row's target.
    pub fn target(&self) -> &'a [T::Target] {
        self.target
    }

    /// Returns the sample weights, if any were set.
    pub fn weights(&self) -> Option<&'a [f64]> {
        self.weights
    }

    /// Returns the weight of `row`, which is 1 if no weights were set.
    ///
    /// # Panics
    ///
    /// If `row` is out of range.
    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// Returns the index of `row` in the original data, before any calls to [`subset`](Self::subset).
    /// A learner with inner cross-validation uses it to look up groups and times.
    ///
    /// # Panics
    ///
    /// If `row` is out of range.
    pub fn original_index(&self, row: usize) -> usize {
        self.original_indices.map_or(row, |indices| indices[row])
    }

    /// Lists the rows with a positive weight. A learner never reads the features of another row.
    pub(crate) fn list_active_rows(&self) -> Vec<usize> {
        match self.weights {
            Some(weights) => (0..self.row_count()).filter(|&row| weights[row] > 0.0).collect(),
            None => (0..self.row_count()).collect(),
        }
    }

    /// Copies `rows` in the given order. The list may contain duplicates.
    ///
    /// # Errors
    ///
    /// If a row is out of range, or none has a weight above 0.
    pub fn subset(&self, rows: &[usize]) -> Result<Subset<T>> {
        let features = copy_rows(self.features, rows)?;
        if rows.iter().all(|&row| self.weight(row) == 0.0) {
            return Err(InputError::Empty { argument: "training set" }.into());
        }
        Ok(Subset {
            features,
            target: rows.iter().map(|&row| self.target[row]).collect(),
            weights: self.weights.map(|weights| rows.iter().map(|&row| weights[row]).collect()),
            original_indices: rows.iter().map(|&row| self.original_index(row)).collect(),
            context: self.context.cloned(),
            class_count: self.class_count,
        })
    }
}

/// Rows copied out of a [`Training`] by [`Training::subset`].
#[derive(Clone, Debug)]
pub struct Subset<T: Task> {
    features: Array2<f64>,
    target: Vec<T::Target>,
    weights: Option<Vec<f64>>,
    original_indices: Vec<usize>,
    context: Option<Context>,
    class_count: usize,
}

impl<T: Task> Subset<T> {
    /// Borrows the subset as training data.
    pub fn as_training(&self) -> Training<'_, T> {
        Training {
            features: self.features.view(),
            target: &self.target,
            weights: self.weights.as_deref(),
            original_indices: Some(&self.original_indices),
            context: self.context.as_ref(),
            class_count: self.class_count,
        }
    }
}

pub(crate) fn check_class_codes(
    argument: &'static str,
    codes: &[u32],
    class_count: usize,
) -> Result<()> {
    Ok(InputError::check_codes(argument, codes, class_count, "a code below the number of classes")?)
}
