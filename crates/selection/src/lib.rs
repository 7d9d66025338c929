#![doc = include_str!("../README.md")]

mod aggregation;
mod diagnosis;
mod error;
mod gather;
mod jobs;
mod metric_value;
mod p_value;
mod predictions;
mod progress;
mod resampling;
mod search;
mod target;
mod task;
mod threshold;
mod validation;

pub use aggregation::{BootstrapEstimates, FoldAggregator, MetricSummary};
pub use diagnosis::{
    Decomposition, FitDiagnosis, FitVerdict, LearningPoint, PermutationTestResult,
};
pub use error::{Error, Result};
pub use predictions::{ModelOutput, Predictions};
pub use progress::Progress;
pub use resampling::{BootstrapResult, Resampling};
pub use search::{Candidate, Search, SearchResult};
pub use target::{IntoTarget, Target};
pub use task::{Supervised, TargetColumn};
pub use threshold::{BinaryClasses, ThresholdResult, Thresholding};
pub use validation::{CrossValidation, OutOfFold, SplitSummary, Validation};
