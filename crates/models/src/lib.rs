#![doc = include_str!("../README.md")]

mod affine;
mod algebra;
mod baseline;
mod centring;
mod classification;
mod closure;
mod error;
mod feature_errors;
mod hyperparameters;
mod learner;
mod least_squares;
mod limits;
mod linear_fit;
mod pipeline;
mod row_selection;
mod row_space;
mod scores;
mod spec;
mod task;
mod training;

pub use baseline::{Majority, Mean};
pub use classification::{LinearSvm, Logistic};
pub use closure::{classifier, regressor, scoring_classifier};
pub use error::{BoxError, Error, Result};
pub use learner::{BoxedLearner, BoxedModel, FastCrossValidator, Learner, Model};
pub use least_squares::{LeastSquares, Line, Ridge};
pub use limits::Limit;
pub use linear_fit::{Coefficient, LinearFit};
pub use ndarray;
pub use outsample_base::InputError;
pub use pipeline::Pipeline;
pub use scores::Scores;
pub use spec::{AnyLearner, Feature, ModelSpec, SpecError};
pub use task::{Classification, Regression, Task, TaskKind};
pub use training::{Context, Subset, Training};
