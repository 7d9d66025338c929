//! The averages of per-class metrics.

/// How the per-class values of a metric are combined into one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Average {
    /// The value of the positive class.
    Binary,
    /// The unweighted mean over classes. A class whose value is undefined counts 0.
    Macro,
    /// The value of the counts summed over classes.
    Micro,
    /// The mean over classes, weighted by their support.
    Weighted,
    /// Multilabel only: the mean over rows of each row's value.
    Samples,
}
