//! `data` without a table: the list of the embedded data sets.

use outsample_data::{Input, Request, Source, datasets};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::results::Schema;

/// The embedded data sets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DatasetList {
    /// The version of the layout.
    pub schema: Schema,
    /// The data sets.
    pub datasets: Vec<DatasetSummary>,
}

/// One embedded data set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DatasetSummary {
    /// The name that commands take.
    pub name: String,
    /// A short description.
    pub title: String,
    /// The number of rows.
    pub rows: usize,
    /// The number of columns other than the target.
    pub features: usize,
    /// The target column.
    pub target: String,
    /// The number of classes, unless the target is continuous.
    pub classes: Option<usize>,
}

/// Lists the embedded data sets.
///
/// # Errors
///
/// None in practice: the data sets are read as any file is.
pub fn run() -> Result<DatasetList> {
    let summaries = datasets::ALL.iter().map(|info| {
        let mut source = Source::open(Input::dataset(info.name), &Default::default())?;
        Ok(DatasetSummary {
            name: info.name.to_owned(),
            title: info.title.to_owned(),
            rows: source.read(&Request::new())?.row_count(),
            features: source.columns().len() - 1,
            target: info.target.to_owned(),
            classes: Some(info.class_names.len()).filter(|&count| count > 0),
        })
    });
    Ok(DatasetList { schema: Schema, datasets: summaries.collect::<Result<_>>()? })
}
