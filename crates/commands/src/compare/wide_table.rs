//! Reads a table with a row for each split or data set and a column for each model.

use outsample_base::message;
use outsample_data::{self as data, Feature, InferredColumn, Request, Rule, Source, quote};

use super::comparability::check_comparable;
use super::options::CompareOptions;
use super::row_keys::{check_row_keys, create_filter_hint};
use super::score_table::ScoreTable;
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::MODELS;
use crate::results::InputSummary;
use crate::roles::{ScoreColumnRole, normalize_name};
use crate::text::format_names;

pub(super) fn read_wide_table(mut source: Source, options: &CompareOptions) -> Result<ScoreTable> {
    let mut request = Request::new();
    let named_columns =
        if options.models.is_empty() { options.value.as_slice() } else { &options.models };
    let named: Vec<_> = named_columns
        .iter()
        .map(|name| (name.clone(), request.numbers(name, Rule::Finite)))
        .collect();
    let mut candidates = Vec::new();
    let mut row_names = Vec::new();
    for name in source.columns() {
        let role = ScoreColumnRole::infer(name);
        if role == ScoreColumnRole::Dataset || matches!(&*normalize_name(name), "fold" | "split") {
            row_names.push((name.clone(), request.inferred(name)));
        } else if !role.is_key() && named.is_empty() {
            candidates.push((name.clone(), request.inferred(name)));
        }
    }
    let mut table = source.read(&request)?;

    let mut models: Vec<_> =
        named.into_iter().map(|(name, handle)| (name, table.take(handle))).collect();
    let mut left_out = Vec::new();
    let row_names: Vec<_> =
        row_names.into_iter().map(|(name, handle)| (name, table.take(handle))).collect();
    let candidates: Vec<_> =
        candidates.into_iter().map(|(name, handle)| (name, table.take(handle))).collect();
    let is_long_format = |(name, column): &&(String, InferredColumn)| {
        ScoreColumnRole::infer(name) == ScoreColumnRole::ModelName
            && matches!(&column.values, Feature::Text(_))
            && column.distinct_count > 1
    };
    if let Some((name, _)) = candidates.iter().find(is_long_format) {
        return Err(Error::new(
            ErrorKind::IncomparableScores,
            "the rows are of different models, but each model must be a column",
        )
        .with_source(source.name())
        .with_column(name)
        .with_hint(message!["pivot the table, or name the models' columns with ", MODELS]));
    }
    for (name, column) in row_names {
        match (column.values, column.error) {
            (Feature::Text(keys), _) => check_row_keys(&table, &name, &keys, options.over)?,
            (_, Some(error)) if !is_missing_value(&error) => {
                let hint = message![
                    "if that row summarizes the others, ",
                    create_filter_hint(&name, "mean")
                ];
                return Err(error.with_hint(hint).into());
            }
            _ => {}
        }
    }
    for (name, column) in candidates {
        match extract_scores(&name, column, &source)? {
            Some(scores) => models.push((name, scores)),
            None => left_out.push(name),
        }
    }
    if named_columns.is_empty() {
        check_comparable(&models).map_err(|error| error.with_source(source.name()))?;
    }
    Ok(ScoreTable {
        input: InputSummary::new(source.name(), &table),
        metric: "score".to_owned(),
        score_columns: models.iter().map(|(name, _)| name.clone()).collect(),
        models,
        note: (!left_out.is_empty())
            .then(|| format!("Left out, as not numeric: {}.", format_names(&left_out))),
    })
}

fn is_missing_value(error: &data::Error) -> bool {
    matches!(error.kind(), data::ErrorKind::Missing | data::ErrorKind::EmptyColumn)
}

/// Returns the numbers of the column `name`, or `None` if it has only text or missing values.
fn extract_scores(name: &str, column: InferredColumn, source: &Source) -> Result<Option<Vec<f64>>> {
    match (column.values, column.error) {
        // Names of data sets may be integers, but a fraction is a score.
        (Feature::Text(labels), _)
            if labels.names.iter().any(|text| {
                text.parse().is_ok_and(|score: f64| score.is_finite() && score.fract() != 0.0)
            }) =>
        {
            Err(Error::new(
                ErrorKind::IncomparableScores,
                format!("the column {} contains both scores and text", quote(name)),
            )
            .with_source(source.name())
            .with_hint(message!["complete it, or name the models with ", MODELS]))
        }
        (Feature::Text(_), _) => Ok(None),
        (Feature::Numbers(values), _) if values.iter().all(|value| value.is_nan()) => Ok(None),
        (_, Some(error)) if !(is_missing_value(&error) && source.options().drop_missing) => {
            Err(error.into())
        }
        (Feature::Numbers(values), _) => Ok(Some(values)),
    }
}
