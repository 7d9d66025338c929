//! The list of metrics that parsing, help, the reference page and the law tests all read.

mod average;
mod column_name;
mod definitions;
mod direction;
mod info;
mod input_kind;
mod metric;
mod names;
mod parameter;

pub use average::Average;
pub use definitions::Metric;
pub(crate) use definitions::{
    Area, ContingencyFormula, CountFormula, DefaultInterval, DistanceFormula, Family, KappaWeights,
    LabelFormula, Loss, ProbabilityFormula, RankingFormula, Rate, RegressionFormula, RowScore,
    Term,
};
pub use direction::Direction;
pub use info::{MetricInfo, catalogue};
pub use input_kind::InputKind;
pub use names::ParseMetricError;
