//! What `validate`, `tune` and `diagnose` share: from a table to features, a target and a validation.

mod dataset;
mod out_of_fold;
mod reading;

pub(crate) use dataset::{TrainingDataset, report_progress};
pub use out_of_fold::OutOfFoldTable;
pub(crate) use reading::{AnyDataset, read_dataset};
