//! Checks the columns that name the rows of a score table.

use outsample_base::{Message, message};
use outsample_data::{Labels, Table, quote};

use super::options::ComparisonUnit;
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::WHERE;
use crate::roles::ScoreColumnRole;

const SUMMARY_LABELS: [&str; 9] =
    ["mean", "average", "avg", "median", "std", "sd", "stdev", "sum", "total"];

/// Rejects a row that summarizes the others, and a data set that has several rows.
pub(super) fn check_row_keys(
    table: &Table,
    column: &str,
    keys: &Labels,
    unit: ComparisonUnit,
) -> Result<()> {
    let role = ScoreColumnRole::infer(column);
    let mut is_seen = vec![false; keys.names.len()];
    for (row, &code) in keys.codes.iter().enumerate() {
        let key = &keys.names[code as usize];
        let is_repeated = std::mem::replace(&mut is_seen[code as usize], true);
        let is_summary =
            keys.names.len() > 1 && SUMMARY_LABELS.contains(&key.to_lowercase().as_str());
        let (problem, hint) = if role.is_key() && is_summary {
            ("summarizes the other rows", create_filter_hint(column, key))
        } else if role == ScoreColumnRole::Dataset
            && unit == ComparisonUnit::Datasets
            && is_repeated
        {
            (
                "is repeated, and the test requires independent rows",
                "give each data set one row, with a column of mean scores for each model".into(),
            )
        } else {
            continue;
        };
        return Err(Error::new(ErrorKind::IncomparableScores, format!("{} {problem}", quote(key)))
            .with_location(table.get_location(row))
            .with_column(column)
            .with_hint(hint));
    }
    Ok(())
}

pub(super) fn create_filter_hint(column: &str, key: &str) -> Message {
    message!["leave it out with ", WHERE.with_value(format!("\"{column}!={key}\""))]
}
