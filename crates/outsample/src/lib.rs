#![doc = include_str!("../README.md")]

#[cfg(feature = "commands")]
pub use commands;
#[cfg(feature = "datasets")]
pub use data::datasets;
pub use evalcore::classification::Confusion;
pub use evalcore::interval::{Estimate, Interval, Level};
pub use evalcore::ranking::{Ranking, average_precision, roc_auc};
pub use evalcore::regression::{mae, mse, r2, rmse};
pub use evalcore::{
    Accumulator, Average, Column, Direction, Encoded, Evaluation, Label, Metric, Real, Undefined,
};
pub use models::{
    Classification, Learner, LeastSquares, LinearSvm, Logistic, Model, Pipeline, Regression, Ridge,
    Training, classifier, regressor, scoring_classifier,
};
#[cfg(any(feature = "datasets", feature = "read", feature = "synthetic"))]
pub use outsample_data as data;
pub use report::ClassificationReport;
pub use selection::*;
pub use splits::{
    Bootstrap, GivenFolds, HoldOut, KFold, LeaveOneOut, Plan, Rows, Seed, Split, Splitter,
    StratifiedKFold, TimeSeries, train_test_split,
};
pub use {evalcore, models, ndarray, report, splits};
