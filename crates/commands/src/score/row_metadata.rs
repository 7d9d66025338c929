//! The columns that describe rows in every task: weights, counts, groups, slices and folds.

use evalcore::Evaluation;
use outsample_data::{Labels, Request, Rule};

use super::options::ScoreOptions;
use super::sources::{JoinedSources, JoinedTables};
use crate::error::{Error, Result};
use crate::results::Count;
use crate::roles::format_train_count_column;

/// The number of rows that counts are expanded to at most, when their copies must be separable.
const MAX_EXPANDED_ROW_COUNT: f64 = 1e6;

/// What is known about the rows apart from the truth and the predictions.
#[derive(Default)]
pub(super) struct RowMetadata {
    pub(super) row_count: usize,
    weights: Option<Vec<f64>>,
    counts: Option<Vec<f64>>,
    /// Each group column's name and codes.
    pub(super) groups: Vec<(String, Vec<u32>)>,
    pub(super) slices: Option<Labels>,
    pub(super) folds: Option<Labels>,
    /// For each row, the number of rows that its model was trained on, if the input has it.
    pub(super) train_counts: Option<Vec<f64>>,
}

/// Reads the columns that were requested from `sources`, and the metadata that `options` name.
pub(super) fn read_with_metadata(
    mut sources: JoinedSources,
    options: &ScoreOptions,
) -> Result<(JoinedTables, RowMetadata)> {
    let train_count_column = options.fold.as_deref().map(format_train_count_column);
    let train_count_column =
        train_count_column.filter(|column| sources.find_source_with_column(column).is_some());
    let mut request_numbers = |column: Option<&str>, rule| {
        Some(sources.request_from_any_source(column?, |request, name| request.numbers(name, rule)))
    };
    let weights = request_numbers(options.metrics.weight.as_deref(), Rule::Weight);
    let counts = request_numbers(options.metrics.count.as_deref(), Rule::Count);
    let train_counts = request_numbers(train_count_column.as_deref(), Rule::Count);
    let mut request_slices =
        |column: Option<&str>| Some(sources.request_from_any_source(column?, Request::slices));
    let slices = request_slices(options.by.as_deref());
    let folds = request_slices(options.fold.as_deref());
    let groups =
        options.group.iter().map(|column| sources.request_from_any_source(column, Request::keys));
    let groups: Vec<_> = groups.collect();

    let mut tables = sources.read()?;
    let mut metadata = RowMetadata {
        row_count: tables.tables[0].row_count(),
        weights: weights.map(|handle| tables.take(handle)),
        counts: counts.map(|handle| tables.take(handle)),
        ..RowMetadata::default()
    };
    tables.summary.rows = Count(metadata.sum_counts());
    let expands_counts = groups.is_empty() && folds.is_none() && options.fits_threshold();
    if let Some(source_rows) = metadata.filter_and_expand_rows(expands_counts) {
        tables.tables.iter_mut().for_each(|table| table.select_rows(&source_rows));
    }
    if metadata.row_count == 0 {
        return Err(Error::no_weighted_rows().with_source(&tables.summary.source));
    }
    for (column, handle) in options.group.iter().zip(groups) {
        metadata.groups.push((column.clone(), tables.take(handle).codes));
    }
    metadata.slices = slices.map(|handle| tables.take(handle));
    metadata.folds = folds.map(|handle| tables.take(handle));
    metadata.train_counts = train_counts.map(|handle| tables.take(handle));
    Ok((tables, metadata))
}

impl RowMetadata {
    /// Attaches the weights, counts and groups to `evaluation`.
    pub(super) fn attach_design<'a>(
        &'a self,
        mut evaluation: Evaluation<'a>,
    ) -> Result<Evaluation<'a>> {
        if let Some(weights) = &self.weights {
            evaluation = evaluation.with_weights(weights)?;
        }
        if let Some(counts) = &self.counts {
            evaluation = evaluation.with_counts(counts)?;
        }
        for (_, codes) in &self.groups {
            evaluation = evaluation.with_groups(codes)?;
        }
        Ok(evaluation)
    }

    /// Returns the number of observations that `row` represents.
    pub(super) fn get_count(&self, row: usize) -> f64 {
        self.counts.as_ref().map_or(1.0, |counts| counts[row])
    }

    /// Returns the weight of `row` times its count.
    fn get_combined_weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row]) * self.get_count(row)
    }

    /// Iterates over each row's weight times its count, unless there are neither.
    pub(super) fn combine_weights(&self) -> Option<impl Iterator<Item = f64>> {
        let is_weighted = self.weights.is_some() || self.counts.is_some();
        is_weighted.then(|| (0..self.row_count).map(|row| self.get_combined_weight(row)))
    }

    /// Returns the codes of the first group column that an option names.
    pub(super) fn first_named_group(&self) -> Option<&[u32]> {
        self.groups.first().map(|(_, codes)| &codes[..])
    }

    fn sum_counts(&self) -> f64 {
        self.counts.as_ref().map_or(self.row_count as f64, |counts| counts.iter().sum())
    }

    /// Removes the rows of weight 0. With `expands_counts`, also replaces each row by its copies, or
    /// by batches of them if there are very many. Returns the source row of each remaining row,
    /// unless nothing changes.
    fn filter_and_expand_rows(&mut self, expands_counts: bool) -> Option<Vec<usize>> {
        let has_absent_row =
            self.weights.iter().chain(&self.counts).any(|column| column.contains(&0.0));
        if !(has_absent_row || expands_counts && self.counts.is_some()) {
            return None;
        }
        let max_count = match expands_counts {
            true => (self.sum_counts() / MAX_EXPANDED_ROW_COUNT).ceil(),
            false => f64::MAX,
        };
        let mut source_rows = Vec::new();
        let mut counts = Vec::new();
        for row in (0..self.row_count).filter(|&row| self.get_combined_weight(row) > 0.0) {
            let mut remaining_count = self.get_count(row);
            while remaining_count > 0.0 {
                source_rows.push(row);
                counts.extend(self.counts.is_some().then_some(remaining_count.min(max_count)));
                remaining_count -= max_count;
            }
        }
        self.row_count = source_rows.len();
        if let Some(weights) = &mut self.weights {
            *weights = source_rows.iter().map(|&row| weights[row]).collect();
        }
        self.counts = self.counts.take().map(|_| counts);
        Some(source_rows)
    }
}
