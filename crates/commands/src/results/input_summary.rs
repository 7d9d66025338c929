//! The fields that every result about a table starts with.

use std::collections::BTreeMap;

use outsample_data::Table;
use serde::{Deserialize, Serialize};

use super::count::Count;

const SCHEMA_VERSION: u32 = 1;

/// The version of the JSON layout. A later release only adds fields to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub struct Schema;

impl From<Schema> for u32 {
    fn from(_: Schema) -> Self {
        SCHEMA_VERSION
    }
}

impl TryFrom<u32> for Schema {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            SCHEMA_VERSION => Ok(Self),
            _ => Err(format!("unsupported schema {version}, expected {SCHEMA_VERSION}")),
        }
    }
}

/// The rows that a result is based on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct InputSummary {
    /// The version of the layout.
    pub schema: Schema,
    /// The input's name.
    pub source: String,
    /// The number of rows used, or the sum of their counts.
    pub rows: Count,
    /// The number of rows that a condition excluded.
    pub filtered: usize,
    /// The number of rows dropped for a missing value.
    pub dropped: usize,
    /// For each column that caused a drop, its number of missing values.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub dropped_by_column: BTreeMap<String, usize>,
}

impl InputSummary {
    pub(crate) fn new(source: &str, table: &Table) -> Self {
        let mut summary = Self {
            schema: Schema,
            source: source.to_owned(),
            rows: Count(table.row_count() as f64),
            filtered: table.filtered_count(),
            dropped: table.dropped_count(),
            dropped_by_column: BTreeMap::new(),
        };
        summary.add_dropped_columns(table);
        summary
    }

    /// Adds the per-column counts of `table`, which is this input or one that was joined to it.
    pub(crate) fn add_dropped_columns(&mut self, table: &Table) {
        for (column, count) in table.dropped_counts_by_column() {
            *self.dropped_by_column.entry(column.clone()).or_default() += count;
        }
    }
}
