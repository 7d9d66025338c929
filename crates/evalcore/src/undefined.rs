//! The causes of undefined values.

use crate::InputKind;

/// The reason that a quantity is undefined on valid input. It displays as that reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message is its description")]
pub enum Undefined {
    #[error("the truth is constant")]
    ConstantTruth,
    #[error("a true value is 0")]
    ZeroTruth,
    #[error("every true value is 0")]
    AllZeroTruth,
    #[error("a value is at or below -1, where log(1 + y) does not exist")]
    OutsideLogDomain,
    #[error("a true value is negative, or a prediction is not above 0")]
    OutsidePoisson,
    #[error("a true value or a prediction is not above 0")]
    OutsideGamma,
    #[error(
        "a true value or a prediction is outside the domain of the Tweedie deviance of this power"
    )]
    OutsideTweedie,
    #[error("the value is too large for a 64-bit float")]
    Overflow,
    #[error("the metric gave no finite number")]
    NotFinite,

    #[error("there are no positive rows")]
    NoPositives,
    #[error("there are no negative rows")]
    NoNegatives,
    #[error("no row is predicted positive")]
    NoPredictedPositives,
    #[error("no row is predicted negative")]
    NoPredictedNegatives,
    #[error("no row is positive or predicted positive")]
    NoTrueOrPredictedPositives,
    #[error("there are no false positives")]
    NoFalsePositives,
    #[error("there are no true negatives")]
    NoTrueNegatives,
    #[error("the truth has only one class")]
    OneTrueClass,
    #[error("the predictions have only one class")]
    OnePredictedClass,
    #[error("the truth and the predictions hold one and the same class")]
    OneSharedClass,
    #[error("none of the averaged labels occurs")]
    NoAveragedLabel,
    #[error("a true class has probability 0; log_loss@1e-15 clips the probabilities")]
    ZeroProbability,

    #[error("there is only one cluster")]
    OneCluster,
    #[error("two clusters have the same centroid")]
    CoincidentCentroids,
    #[error("every row lies at the centroid of its cluster")]
    ZeroWithinClusterVariance,
    #[error("it counts rows, so the weights must be integers")]
    FractionalWeights,

    #[error("there are too few rows")]
    TooFewRows,
    #[error("the estimated variance is 0")]
    ZeroVariance,
    #[error("the difference is constant, so it has no variance to test it against")]
    ConstantDifference,
    #[error("this metric has no reliable default interval; the bootstrap gives one")]
    NoDefaultInterval,
    #[error("too many classes have too few rows to estimate an average over the classes")]
    SparseClasses,
    #[error("there are fewer than four distinct times")]
    TooFewTimes,
    #[error("the series is too persistent for a valid interval or test")]
    PersistentSeries,
    #[error("resampling supports one group column, and no serial dependence")]
    DependentRows,
    #[error("no interval was requested")]
    IntervalNotRequested,
    #[error("this model does not give {0}")]
    MissingInput(InputKind),
}
