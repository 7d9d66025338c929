//! Column roles: the one place that decides what a column is when no option names it.
//!
//! A column's name makes it a candidate for a role, and its values confirm the role.

mod dependence;
mod features;
mod names;
mod scores;

pub(crate) use dependence::{DependenceRequest, LeakageCheck, list_unnamed_columns};
pub(crate) use features::{FeatureRequest, SelectedFeatures, suggest_exclusion};
pub(crate) use names::{format_train_count_column, infer_role, normalize_name};
pub(crate) use scores::{ScoreColumnRole, infer_direction};
