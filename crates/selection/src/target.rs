use std::sync::Arc;

use models::{Classification, Context, Regression, Task, Training};
use ndarray::ArrayView2;
use outsample_base::{Column, Encoded, FloatColumn, InputError, Label, Real};
use splits::Rows;

use crate::error::{Error, Result};
use crate::task::{Supervised, TargetColumn};

/// The column to predict, with optional weights, groups, times and strata.
///
/// Every procedure also accepts a plain column. A clone shares the columns.
///
/// ```
/// let target = selection::Target::labels(["ill", "well", "well", "ill"])
///     .with_positive(&"ill")?
///     .with_groups([7, 7, 8, 9])?;
/// assert_eq!(target.truth(), [0, 1, 1, 0]);
/// # Ok::<(), selection::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Target<T: Task> {
    truth: Arc<Vec<T::Target>>,
    weights: Option<Arc<Vec<f64>>>,
    rows: Rows,
    /// The rank of each row in a time order that does not constrain the splits.
    serial_order: Option<Arc<[u32]>>,
    label_names: Arc<Vec<String>>,
    /// The code of the positive class, which may occur in no row. `None` if there is no default.
    pub(crate) positive: Option<u32>,
}

impl Target<Regression> {
    /// Creates a regression target.
    ///
    /// # Errors
    ///
    /// If a value of `target` is not finite.
    pub fn values(target: impl Column<Item: Real>) -> Result<Self> {
        let target = FloatColumn::new(&target);
        InputError::check_finite("target", target)?;
        Ok(Self::new(target.iter().collect(), Vec::new(), None))
    }
}

impl Target<Classification> {
    /// Creates a classification target. Learners receive codes, numbered in the order of the labels.
    pub fn labels<L: Label>(target: impl Column<Item = L>) -> Self {
        let Encoded { labels, codes } = Encoded::new(target);
        let positive = find_default_positive_code(&labels);
        Self::new(codes, labels.iter().map(L::name).collect(), positive)
    }

    /// Creates a classification target from class `codes` and the `names` that they index. It has
    /// no default positive class.
    ///
    /// # Errors
    ///
    /// If a code is not an index of `names`.
    pub fn codes(codes: Vec<u32>, names: Vec<String>) -> Result<Self> {
        TargetColumn::Codes(&codes).check_values("codes", names.len())?;
        Ok(Self::new(codes, names, None))
    }

    /// Sets the positive class. The default is `true`, or 1 if the other class is 0 or -1.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownPositiveLabel`] if `label` is not a class of the target.
    pub fn with_positive(self, label: &impl Label) -> Result<Self> {
        let label = label.name();
        let code = self.label_names.iter().position(|name| *name == label);
        let code = code.ok_or(Error::UnknownPositiveLabel { label })?;
        Ok(Self { positive: Some(code as u32), ..self })
    }

    /// Returns the code of the positive class, if the target has one.
    pub fn positive(&self) -> Option<u32> {
        self.positive.filter(|&code| (code as usize) < self.label_names.len())
    }
}

impl<T: Supervised> Target<T> {
    fn new(truth: Vec<T::Target>, label_names: Vec<String>, positive: Option<u32>) -> Self {
        let rows = Rows::new(truth.len());
        let label_names = label_names.into();
        Self { truth: truth.into(), weights: None, rows, serial_order: None, label_names, positive }
    }

    /// Sets the sample weights, for fitting and for the metrics. Both ignore a row of weight 0.
    ///
    /// # Errors
    ///
    /// If the length differs, a weight is negative or not finite, or all are 0.
    pub fn with_weights(self, weights: impl Column<Item: Real>) -> Result<Self> {
        let weights = FloatColumn::new(&weights);
        InputError::check_weights(weights, self.truth.len())?;
        if weights.iter().all(|weight| weight == 0.0) {
            return Err(InputError::Empty { argument: "weights" }.into());
        }
        Ok(Self { weights: Some(Arc::new(weights.iter().collect())), ..self })
    }

    /// Sets each row's group. No split divides a group, and it is the sampling unit of intervals.
    ///
    /// # Errors
    ///
    /// If the length differs.
    pub fn with_groups(self, groups: impl Column<Item: Label>) -> Result<Self> {
        Ok(Self { rows: self.rows.with_groups(groups)?, ..self })
    }

    /// Sets each row's time. The training rows of every split then precede its test rows, and
    /// intervals and tests allow for serial dependence.
    ///
    /// # Errors
    ///
    /// If the length differs, or a time is NaN.
    pub fn with_times(self, times: impl Column<Item: PartialOrd + Clone>) -> Result<Self> {
        Ok(Self { rows: self.rows.with_times(times)?, ..self })
    }

    /// Sets each row's time without constraining the splits. The permutation test preserves this
    /// order, and an interval allows for serial dependence if its rows show any.
    /// [`with_times`](Self::with_times) takes precedence.
    ///
    /// # Errors
    ///
    /// If the length differs, or a time is NaN.
    pub fn with_serial_order(self, times: impl Column<Item: PartialOrd + Clone>) -> Result<Self> {
        let rows = Rows::new(self.truth.len()).with_times(times)?;
        Ok(Self { serial_order: rows.times().map(Arc::from), ..self })
    }

    /// Sets the strata of a stratified splitter. The default strata are the classes.
    ///
    /// # Errors
    ///
    /// If the length differs.
    pub fn with_strata(self, strata: impl Column<Item: Label>) -> Result<Self> {
        Ok(Self { rows: self.rows.with_strata(strata)?, ..self })
    }

    /// Returns each row's value or class code.
    pub fn truth(&self) -> &[T::Target] {
        &self.truth
    }

    /// Returns the sample weights, if any were set.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref().map(Vec::as_slice)
    }

    /// Returns the name of each class code. It is empty for regression.
    pub fn label_names(&self) -> &[String] {
        &self.label_names
    }

    /// Returns the input of a splitter: the row count with the strata, groups and times.
    ///
    /// # Errors
    ///
    /// If the target is empty.
    pub fn to_rows(&self) -> Result<Rows> {
        if self.truth.is_empty() {
            return Err(InputError::Empty { argument: "target" }.into());
        }
        Ok(match T::as_column(&self.truth) {
            TargetColumn::Codes(classes) if self.rows.strata().is_none() => {
                self.rows.clone().with_strata(classes)?
            }
            _ => self.rows.clone(),
        })
    }

    pub(crate) fn groups(&self) -> Option<&[u32]> {
        self.rows.groups()
    }

    /// Returns the rank of each row's time, from `with_times` or else from `with_serial_order`.
    pub(crate) fn times(&self) -> Option<&[u32]> {
        self.rows.times().or(self.serial_order.as_deref())
    }

    pub(crate) fn has_explicit_times(&self) -> bool {
        self.rows.times().is_some()
    }

    pub(crate) fn get_weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    pub(crate) fn with_truth(&self, truth: Vec<T::Target>) -> Self {
        Self { truth: truth.into(), ..self.clone() }
    }

    /// Calls `body` with the training set of `features` and this target. The target is also the
    /// training set's context, from which [`from_training`](Self::from_training) recovers it.
    pub(crate) fn with_training<R>(
        &self,
        features: ArrayView2<'_, f64>,
        body: impl FnOnce(&Training<'_, T>) -> Result<R>,
    ) -> Result<R> {
        let context: Context = Arc::new(self.clone());
        let data = T::create_training(features.view(), &self.truth, self.label_names.len())?
            .with_context(&context);
        body(&self.weights().map_or(Ok(data), |weights| data.with_weights(weights))?)
    }

    /// Creates the target of `data`, with the groups and times of the enclosing procedure, if any.
    pub(crate) fn from_training(data: &Training<'_, T>) -> Result<Self> {
        let truth = data.target().to_vec();
        let weights = data.weights().map(|weights| weights.to_vec().into());
        let Some(outer) = data.context().and_then(|context| context.downcast_ref::<Self>()) else {
            let codes = Vec::from_iter(0..T::count_classes(data) as u32);
            let label_names = codes.iter().map(Label::name).collect();
            let positive = find_default_positive_code(&codes);
            return Ok(Self { weights, ..Self::new(truth, label_names, positive) });
        };
        let outer_indices =
            Vec::from_iter((0..data.row_count()).map(|row| data.original_index(row)));
        let rows = outer.rows.select(&outer_indices)?;
        // An inner procedure computes no intervals, so it does not use the serial order.
        Ok(Self { truth: truth.into(), weights, rows, serial_order: None, ..outer.clone() })
    }
}

/// Returns the code of the default positive class, which is `labels.len()` if no row has it.
fn find_default_positive_code<L: Label>(labels: &[L]) -> Option<u32> {
    L::find_default_positive(labels).map(|index| index.unwrap_or(labels.len()) as u32)
}

/// A [`Target`] or a plain column: `f32` or `f64` for regression, labels for classification.
pub trait IntoTarget<T: Task> {
    /// Converts `self` into a validated target.
    ///
    /// # Errors
    ///
    /// If a value is not finite.
    fn into_target(self) -> Result<Target<T>>;
}

impl<C: Column<Item: Real>> IntoTarget<Regression> for C {
    fn into_target(self) -> Result<Target<Regression>> {
        Target::values(self)
    }
}

impl<C: Column<Item: Label>> IntoTarget<Classification> for C {
    fn into_target(self) -> Result<Target<Classification>> {
        Ok(Target::labels(self))
    }
}

impl<T: Task> IntoTarget<T> for &Target<T> {
    fn into_target(self) -> Result<Target<T>> {
        Ok(self.clone())
    }
}
