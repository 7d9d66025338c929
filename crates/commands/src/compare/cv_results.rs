//! Reads scikit-learn's `cv_results_`: a row for each candidate and a column for each split.

use std::collections::BTreeMap;

use outsample_base::message;
use outsample_data::{Request, Rule, Source};

use super::options::{CompareOptions, ComparisonUnit};
use super::score_table::ScoreTable;
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{OVER, VALUE};
use crate::results::InputSummary;
use crate::text::format_names;

const PARAMETERS_COLUMN: &str = "params";

/// Returns the metric of a column named `splitN_test_METRIC`.
fn parse_split_column(column: &str) -> Option<&str> {
    let (split_index, metric) = column.strip_prefix("split")?.split_once("_test_")?;
    split_index.parse::<u32>().ok().map(|_| metric)
}

pub(super) fn has_split_columns(source: &Source) -> bool {
    source.columns().iter().any(|column| parse_split_column(column).is_some())
}

pub(super) fn read_cv_results(mut source: Source, options: &CompareOptions) -> Result<ScoreTable> {
    if options.over != ComparisonUnit::Folds {
        return Err(Error::new(
            ErrorKind::ConflictingOptions,
            "cv_results_ has scores on the folds of one data set",
        )
        .with_source(source.name())
        .with_hint(message!["pass ", OVER.with_value("folds")]));
    }
    let (metric, columns) = select_split_columns(&source, options)?;
    let mut request = Request::new();
    let scores = request.matrix(&columns, Rule::Finite);
    let parameters = source.find_column(PARAMETERS_COLUMN).map(|column| request.keys(column));
    let mut table = source.read(&request)?;
    let scores = table.take(scores);
    let parameters = parameters.map(|handle| table.take(handle));
    let models = scores.outer_iter().enumerate().map(|(row, scores)| {
        let candidate = format!("candidate {}", table.get_row_number(row));
        let name = match &parameters {
            Some(keys) if keys.distinct_count() == keys.codes.len() => {
                keys.get_name(keys.codes[row]).to_owned()
            }
            Some(keys) => format!("{candidate} {}", keys.get_name(keys.codes[row])),
            None => candidate,
        };
        (name, scores.to_vec())
    });
    let models = models.collect();
    Ok(ScoreTable {
        input: InputSummary::new(source.name(), &table),
        note: Some(format!(
            "Read as cv_results_: each row is a model, scored in the columns splitN_test_{metric}."
        )),
        score_columns: vec![metric.clone()],
        metric,
        models,
    })
}

/// Returns the only metric of `source`, or the one that `options.value` names, and its columns.
fn select_split_columns(
    source: &Source,
    options: &CompareOptions,
) -> Result<(String, Vec<String>)> {
    let mut columns_by_metric = BTreeMap::<_, Vec<_>>::new();
    for column in source.columns() {
        if let Some(metric) = parse_split_column(column) {
            columns_by_metric.entry(metric).or_default().push(column.clone());
        }
    }
    let metrics: Vec<_> = columns_by_metric.keys().copied().collect();
    let metric = match (options.value.as_deref(), &metrics[..]) {
        (Some(name), _) => {
            name.strip_prefix("mean_test_").or(name.strip_prefix("test_")).unwrap_or(name)
        }
        (None, [metric]) => metric,
        (None, _) => {
            let message = format!("cv_results_ has several metrics: {}", format_names(&metrics));
            return Err(Error::new(ErrorKind::MissingOption, message)
                .with_source(source.name())
                .with_hint(message!["choose one with ", VALUE]));
        }
    };
    let columns = columns_by_metric
        .remove(metric)
        .ok_or_else(|| Error::unknown_name(VALUE, metric, &metrics))?;
    Ok((metric.to_owned(), columns))
}
