//! Decides whether columns are scores in one metric, and which way that metric points.

use evalcore::Direction;
use outsample_base::message;
use outsample_data::quote;

use super::options::CompareOptions;
use super::score_table::ScoreTable;
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{HIGHER_IS_BETTER, LOWER_IS_BETTER, MODELS};
use crate::roles::{ScoreColumnRole, infer_direction, normalize_name};
use crate::text::format_names;

/// A column that exceeds another by this factor in every row is on another scale.
const MAX_SCALE_RATIO: f64 = 20.0;

/// Rejects `columns`, which no option names, unless they can all be one metric of different models.
pub(super) fn check_comparable(columns: &[(String, Vec<f64>)]) -> Result<()> {
    let Some(message) = find_non_score_name(columns)
        .or_else(|| find_metric_mismatch(columns))
        .or_else(|| find_scale_mismatch(columns))
    else {
        return Ok(());
    };
    let names: Vec<_> = columns.iter().map(|(name, _)| name).collect();
    Err(Error::new(ErrorKind::IncomparableScores, message).with_hint(message![
        "name the models' columns with ",
        MODELS,
        format!("; the numeric columns are {}", format_names(&names))
    ]))
}

fn find_non_score_name(columns: &[(String, Vec<f64>)]) -> Option<String> {
    let roles = columns.iter().map(|(name, _)| ScoreColumnRole::infer(name));
    columns.iter().zip(roles).find_map(|((name, _), role)| {
        let kind = match role {
            ScoreColumnRole::Identifier => "an identifier",
            ScoreColumnRole::Duration => "a time",
            ScoreColumnRole::Size => "a size",
            ScoreColumnRole::Parameter => "a parameter",
            _ => return None,
        };
        Some(format!("the column {} is named as {kind}, not as a model's score", quote(name)))
    })
}

/// Finds two columns that are named after different metrics, such as `accuracy` and `svm_f1`.
fn find_metric_mismatch(columns: &[(String, Vec<f64>)]) -> Option<String> {
    let mut named =
        columns.iter().filter_map(|(name, _)| Some((name, extract_metric_words(name)?)));
    let (first, first_words) = named.next()?;
    let (other, _) = named.find(|(_, words)| *words != first_words)?;
    Some(format!(
        "the columns {} and {} are named after different metrics",
        quote(first),
        quote(other)
    ))
}

/// Returns the shortest run of words in `column` that names a metric; the last of several.
fn extract_metric_words(column: &str) -> Option<String> {
    infer_direction(column)?;
    let name = normalize_name(column);
    let words: Vec<_> = name.split('_').collect();
    let runs = (1..=words.len()).flat_map(|length| words.windows(length).rev());
    runs.map(|run| run.join("_")).find(|run| infer_direction(run).is_some())
}

/// Finds a column whose values are on another scale than the others', such as counts or percentages
/// beside proportions. Columns that are all named after the same metric need no such check.
fn find_scale_mismatch(columns: &[(String, Vec<f64>)]) -> Option<String> {
    if columns.iter().all(|(name, _)| infer_direction(name).is_some()) {
        return None;
    }
    let present =
        |values: &[f64]| values.iter().copied().filter(|value| !value.is_nan()).collect::<Vec<_>>();
    let are_counts = |values: &[f64]| {
        values.iter().all(|value| value.fract() == 0.0)
            && values.iter().any(|value| value.abs() > 1.0)
    };
    let are_proportions = |values: &[f64]| {
        values.iter().all(|value| value.abs() <= 1.0)
            && values.iter().any(|value| value.fract() != 0.0)
    };
    let sum_magnitudes =
        |values: &[f64]| present(values).iter().map(|value| value.abs()).sum::<f64>();
    let by_magnitude = |lhs: &&(String, Vec<f64>), rhs: &&(String, Vec<f64>)| {
        sum_magnitudes(&lhs.1).total_cmp(&sum_magnitudes(&rhs.1))
    };
    let (small_name, small) =
        columns.iter().filter(|(_, values)| sum_magnitudes(values) > 0.0).min_by(by_magnitude)?;
    let has_proportions = are_proportions(&present(small));
    let (large_name, _) = columns.iter().find(|(_, large)| {
        let mut rows = large
            .iter()
            .zip(small)
            .filter(|(large, small)| !(large.is_nan() || small.is_nan()))
            .peekable();
        let is_far_larger = rows.peek().is_some()
            && rows.all(|(large, small)| large.abs() > MAX_SCALE_RATIO * small.abs());
        is_far_larger || has_proportions && are_counts(&present(large))
    })?;
    Some(format!(
        "the columns {} and {} are on different scales",
        quote(large_name),
        quote(small_name)
    ))
}

/// Returns the direction that an option gives, or else the one that the score columns' names imply.
pub(super) fn resolve_direction(table: &ScoreTable, options: &CompareOptions) -> Result<Direction> {
    if options.lower_is_better || options.higher_is_better {
        return Ok(if options.lower_is_better { Direction::Lower } else { Direction::Higher });
    }
    let mut directions = table
        .score_columns
        .iter()
        .map(|name| (name, infer_direction(name).unwrap_or(Direction::Higher)));
    let Some((first, direction)) = directions.next() else { return Ok(Direction::Higher) };
    if let Some((other, _)) = directions.find(|(_, other)| *other != direction) {
        let message = format!(
            "the names {} and {} do not imply the same direction",
            quote(first),
            quote(other)
        );
        return Err(Error::new(ErrorKind::MissingOption, message)
            .with_source(&table.input.source)
            .with_hint(message!["pass ", LOWER_IS_BETTER, " or ", HIGHER_IS_BETTER]));
    }
    // scikit-learn negates a loss, and a scorer's custom name need not say so.
    let scores = || table.models.iter().flat_map(|(_, scores)| scores);
    let is_negated_loss = direction == Direction::Lower
        && scores().all(|&score| score <= 0.0)
        && scores().any(|&score| score < 0.0);
    Ok(if is_negated_loss { Direction::Higher } else { direction })
}
