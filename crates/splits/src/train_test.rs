use outsample_base::ndarray::{Array, Array1, ArrayRef, Axis, RemoveAxis};
use outsample_base::{Column, InputError};

use crate::error::Result;
use crate::holdout::HoldOut;
use crate::rows::Rows;

/// The four arrays that [`train_test_split`] returns.
#[derive(Clone, Debug, PartialEq)]
pub struct TrainTest<X, Y> {
    /// The features of the training rows.
    pub train_features: X,
    /// The features of the test rows.
    pub test_features: X,
    /// The target of the training rows.
    pub train_target: Y,
    /// The target of the test rows.
    pub test_target: Y,
}

/// Copies the training set and the test set of `holdout` out of `features`, along its first axis,
/// and out of `target`.
///
/// `rows` is the row count, or a [`Rows`] with strata, groups or times. A shuffled hold-out also
/// shuffles the rows within each set; with [`Seed::numpy`](crate::Seed::numpy), into the order of
/// scikit-learn's `train_test_split`.
///
/// # Errors
///
/// If the lengths differ, or `holdout` is repeated or cannot split `rows`.
pub fn train_test_split<A: Clone, D: RemoveAxis, T: Clone>(
    features: &ArrayRef<A, D>,
    target: impl Column<Item = T>,
    holdout: &HoldOut,
    rows: impl Into<Rows>,
) -> Result<TrainTest<Array<A, D>, Array1<T>>> {
    let rows = rows.into();
    let target = target.as_view();
    let feature_row_count = features.shape().first().copied().unwrap_or(0);
    InputError::check_length("features", feature_row_count, rows.len())?;
    InputError::check_length("target", target.len(), rows.len())?;
    let [train, test] = holdout.draw_single_split(&rows)?;
    Ok(TrainTest {
        train_features: features.select(Axis(0), &train),
        test_features: features.select(Axis(0), &test),
        train_target: target.select(Axis(0), &train),
        test_target: target.select(Axis(0), &test),
    })
}
