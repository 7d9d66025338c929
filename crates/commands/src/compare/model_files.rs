//! Reads one file of scores for each model, and pairs their rows.

use std::collections::HashMap;

use outsample_data::{Feature, Labels, Request, Rule, Source, Table, quote};

use super::options::{CompareOptions, ComparisonUnit};
use super::row_keys::check_row_keys;
use super::score_table::ScoreTable;
use crate::error::{Error, ErrorKind, Result};
use crate::results::InputSummary;
use crate::roles::ScoreColumnRole;
use crate::text::format_names;

/// A row's values in the key columns, and how many earlier rows have the same values.
type RowKey = (Vec<String>, usize);

/// One model's file.
struct ModelScoreFile {
    model: String,
    summary: InputSummary,
    table: Table,
    scores: Vec<f64>,
    /// The labels of each candidate key column; `None` for a numeric column that is not a key by name.
    keys: Vec<Option<Labels>>,
}

/// Reads the scores in `value_column` of each of two or more `files`.
///
/// Rows are paired on the key columns that all files have, and otherwise by position. Data sets
/// without a key are paired on a text column that names each once, with the same names in all files.
pub(super) fn read_model_files(
    files: Vec<(String, Source)>,
    value_column: &str,
    options: &CompareOptions,
) -> Result<ScoreTable> {
    let shared_columns = files[0]
        .1
        .columns()
        .iter()
        .filter(|name| files.iter().all(|(_, source)| source.require_column(name).is_ok()));
    let (mut candidates, other_columns): (Vec<_>, Vec<_>) =
        shared_columns.cloned().partition(|name| {
            let role = ScoreColumnRole::infer(name);
            role.is_key() || role == ScoreColumnRole::Identifier
        });
    let has_named_keys = !candidates.is_empty();
    if !has_named_keys && options.over == ComparisonUnit::Datasets {
        candidates = other_columns;
    }
    let files = files.into_iter().map(|(model, source)| {
        ModelScoreFile::read(model, source, value_column, &candidates, has_named_keys)
    });
    let files = files.collect::<Result<Vec<_>>>()?;
    let first = &files[0];
    let names_rows = |index: usize| {
        let get_names =
            |file: &ModelScoreFile| file.keys[index].as_ref().map(|labels| labels.names.clone());
        get_names(first).is_some_and(|names| {
            names.len() == first.scores.len()
                && files.iter().all(|file| get_names(file).as_ref() == Some(&names))
        })
    };
    let key_columns: Vec<_> = candidates
        .iter()
        .enumerate()
        .filter(|&(index, _)| has_named_keys || names_rows(index))
        .collect();

    let keys_by_file = files
        .iter()
        .map(|file| file.list_row_keys(&key_columns, options.over))
        .collect::<Result<Vec<_>>>()?;
    let allows_missing_rows = files.iter().any(|file| file.summary.dropped > 0);
    let mut models = Vec::new();
    for (file, keys) in files.iter().zip(&keys_by_file) {
        let score_by_key: HashMap<_, _> = keys.iter().zip(file.scores.iter().copied()).collect();
        let missing_key = keys_by_file[0].iter().find(|key| !score_by_key.contains_key(key));
        if !allows_missing_rows && (missing_key.is_some() || keys.len() != first.scores.len()) {
            return Err(unpaired_rows_error(file, first, missing_key));
        }
        let scores =
            keys_by_file[0].iter().map(|key| score_by_key.get(key).copied().unwrap_or(f64::NAN));
        models.push((file.model.clone(), scores.collect()));
    }
    let source =
        files.iter().map(|file| file.summary.source.as_str()).collect::<Vec<_>>().join(", ");
    let key_names: Vec<_> = key_columns.iter().map(|(_, name)| name).collect();
    let pairing =
        if key_names.is_empty() { "their position".to_owned() } else { format_names(&key_names) };
    Ok(ScoreTable {
        input: InputSummary { source, ..first.summary.clone() },
        metric: value_column.to_owned(),
        models,
        score_columns: vec![value_column.to_owned()],
        note: Some(format!("Rows are paired on {pairing}.")),
    })
}

impl ModelScoreFile {
    fn read(
        model: String,
        mut source: Source,
        value_column: &str,
        key_columns: &[String],
        are_named_keys: bool,
    ) -> Result<Self> {
        let mut request = Request::new();
        let scores = request.numbers(value_column, Rule::Finite);
        let (named, guessed) =
            key_columns.split_at(if are_named_keys { key_columns.len() } else { 0 });
        let named: Vec<_> = named.iter().map(|name| request.slices(name)).collect();
        let guessed: Vec<_> = guessed.iter().map(|name| request.inferred(name)).collect();
        let mut table = source.read(&request)?;
        let mut keys: Vec<_> = named.into_iter().map(|handle| Some(table.take(handle))).collect();
        keys.extend(guessed.into_iter().map(|handle| match table.take(handle).values {
            Feature::Text(labels) => Some(labels),
            Feature::Numbers(_) => None,
        }));
        Ok(Self {
            model,
            summary: InputSummary::new(source.name(), &table),
            scores: table.take(scores),
            keys,
            table,
        })
    }

    /// Returns each row's key in the `key_columns`, which are indices into `self.keys` with names.
    fn list_row_keys(
        &self,
        key_columns: &[(usize, &String)],
        unit: ComparisonUnit,
    ) -> Result<Vec<RowKey>> {
        let columns: Vec<_> = key_columns
            .iter()
            .filter_map(|&(index, name)| Some((name, self.keys[index].as_ref()?)))
            .collect();
        columns
            .iter()
            .try_for_each(|(name, labels)| check_row_keys(&self.table, name, labels, unit))?;
        let mut occurrence_counts = HashMap::new();
        let keys = (0..self.scores.len()).map(|row| {
            let mut values: Vec<_> = columns
                .iter()
                .map(|(_, labels)| labels.names[labels.codes[row] as usize].clone())
                .collect();
            if values.is_empty() {
                values.push(format!("row {}", self.table.get_row_number(row) + 1));
            }
            // Repeats that no column distinguishes are paired in their order.
            let occurrence = *occurrence_counts
                .entry(values.clone())
                .and_modify(|count| *count += 1)
                .or_insert(0);
            (values, occurrence)
        });
        Ok(keys.collect())
    }
}

fn unpaired_rows_error(
    file: &ModelScoreFile,
    first: &ModelScoreFile,
    missing_key: Option<&RowKey>,
) -> Error {
    let mut message = format!(
        "{} has {} rows and {} has {}",
        quote(&file.model),
        file.scores.len(),
        quote(&first.model),
        first.scores.len()
    );
    if let Some((values, _)) = missing_key {
        message += &format!(", and the former has none for {}", format_names(values));
    }
    Error::new(ErrorKind::IncomparableScores, message)
        .with_hint("every model requires a score on each of the same folds or data sets")
}
