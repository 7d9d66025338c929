use evalcore::Metric;
use models::{Classification, Learner, Majority, Mean, Regression, Task, Training};
use ndarray::ArrayView2;
use outsample_base::{FloatColumn, InputError};

/// [`Regression`] or [`Classification`]: the bound for code that is generic over the two.
pub trait Supervised: Task {
    /// The metrics that are computed if none are given.
    const DEFAULT_METRICS: &[Metric];
    /// The loss that diagnoses use: the mean squared error, or the error rate.
    const LOSS: Metric;

    /// Returns the learner that ignores the features and predicts the mean or the majority class.
    fn baseline() -> &'static dyn Learner<Task = Self>;

    /// Returns `targets` with their concrete type.
    fn as_column(targets: &[Self::Target]) -> TargetColumn<'_>;

    /// Creates a training set. Regression ignores `class_count`.
    ///
    /// # Errors
    ///
    /// If `features` and `targets` differ in their number of rows or contain an invalid value.
    fn create_training<'a>(
        features: ArrayView2<'a, f64>,
        targets: &'a [Self::Target],
        class_count: usize,
    ) -> models::Result<Training<'a, Self>>;

    /// Returns the number of classes of `data`, which is 0 for regression.
    fn count_classes(data: &Training<'_, Self>) -> usize;

    /// Computes one row's term of [`LOSS`](Self::LOSS).
    fn compute_loss(truth: Self::Target, predicted: Self::Target) -> f64;

    /// Computes the value with the lowest mean loss against `predictions` (Domingos, 2000): their
    /// mean, or their mode, with ties going to the lowest code. It may reorder `predictions`.
    fn compute_main_prediction(predictions: &mut [Self::Target]) -> Self::Target;
}

/// The true or predicted targets of either task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TargetColumn<'a> {
    /// Regression values.
    Values(&'a [f64]),
    /// Class codes.
    Codes(&'a [u32]),
}

impl TargetColumn<'_> {
    /// Checks that every value is finite, or that every code is less than `class_count`.
    pub(crate) fn check_values(
        self,
        argument: &'static str,
        class_count: usize,
    ) -> Result<(), InputError> {
        match self {
            Self::Values(values) => InputError::check_finite(argument, FloatColumn::new(values)),
            Self::Codes(codes) => {
                let expected = "the code of one of the target's labels";
                InputError::check_codes(argument, codes, class_count, expected)
            }
        }
    }
}

impl Supervised for Regression {
    const DEFAULT_METRICS: &[Metric] = &[Metric::Mse, Metric::R2];
    const LOSS: Metric = Metric::Mse;

    fn baseline() -> &'static dyn Learner<Task = Self> {
        &Mean
    }

    fn as_column(targets: &[f64]) -> TargetColumn<'_> {
        TargetColumn::Values(targets)
    }

    fn create_training<'a>(
        features: ArrayView2<'a, f64>,
        targets: &'a [f64],
        _: usize,
    ) -> models::Result<Training<'a, Self>> {
        Training::regression(features, targets)
    }

    fn count_classes(_: &Training<'_, Self>) -> usize {
        0
    }

    fn compute_loss(truth: f64, predicted: f64) -> f64 {
        (predicted - truth).powi(2)
    }

    fn compute_main_prediction(predictions: &mut [f64]) -> f64 {
        let shift = predictions.first().copied().unwrap_or_default();
        let shifted_sum: f64 = predictions.iter().map(|value| value - shift).sum();
        shift + shifted_sum / predictions.len() as f64
    }
}

impl Supervised for Classification {
    const DEFAULT_METRICS: &[Metric] = &[Metric::Accuracy];
    const LOSS: Metric = Metric::ErrorRate;

    fn baseline() -> &'static dyn Learner<Task = Self> {
        &Majority
    }

    fn as_column(targets: &[u32]) -> TargetColumn<'_> {
        TargetColumn::Codes(targets)
    }

    fn create_training<'a>(
        features: ArrayView2<'a, f64>,
        targets: &'a [u32],
        class_count: usize,
    ) -> models::Result<Training<'a, Self>> {
        Training::classification(features, targets, class_count)
    }

    fn count_classes(data: &Training<'_, Self>) -> usize {
        data.class_count()
    }

    fn compute_loss(truth: u32, predicted: u32) -> f64 {
        (truth != predicted).into()
    }

    fn compute_main_prediction(predictions: &mut [u32]) -> u32 {
        predictions.sort_unstable();
        predictions
            .chunk_by(u32::eq)
            .rev()
            .max_by_key(|votes| votes.len())
            .map_or(0, |votes| votes[0])
    }
}
