#![doc = include_str!("../README.md")]

mod accumulator;
mod aggregation;
mod baseline;
mod binary_truth;
mod cache;
mod catalog;
pub mod classification;
pub mod clustering;
mod comparison;
mod cow_column;
mod deviances;
mod distribution;
mod error;
mod evaluation;
pub mod interval;
pub mod label_ranking;
mod matrix;
mod merge_buffer;
pub mod multilabel;
mod pairwise;
pub mod probability;
pub mod ranking;
pub mod regression;
#[cfg(feature = "serde")]
mod serde_float;
#[cfg(feature = "serde")]
mod serde_map;
pub mod significance;
mod slices;
mod summation;
mod undefined;

pub use accumulator::{Accumulator, InfluencePass, InfluenceSums};
pub use aggregation::{weighted_mean, weighted_sum};
pub use baseline::{Baseline, BaselinePrediction, evaluate_baseline};
pub use catalog::{Average, Direction, InputKind, Metric, MetricInfo, ParseMetricError, catalogue};
pub use comparison::{Comparison, PairedTest};
pub use deviances::Deviances;
pub use error::{Error, Result, transpose_undefined};
pub use evaluation::{EncodedPredictions, Evaluation, ScoreKind, Scores};
pub use interval::{Dependence, Estimate, Interval, IntervalMethod, Level, SerialDependence};
pub use outsample_base::{Column, Encoded, FloatColumn, InputError, Label, Real};
pub use pairwise::{
    PairwiseComparison, ScoreDesign, compare_all_pairs, compare_evaluations, compare_score_table,
};
pub use slices::{Slice, estimate_slices, map_slices};
pub use undefined::Undefined;
