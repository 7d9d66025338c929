//! Reads a probability for each class, from several columns or from one column of lists.

use evalcore::probability::{Forecasts, argmax_rows};
use evalcore::{InputError, Metric};
use ndarray::{Array2, aview1};
use outsample_base::message;
use outsample_data::{Feature, InferredColumn, LabelSpace, Labels, Rule, Source, quote};

use super::probability_range::RangeViolation;
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{LABELS, PROBA, SCORE};
use crate::roles::{infer_role, list_unnamed_columns};
use crate::score::options::{DEFAULT_PREDICTION_COLUMN, DEFAULT_SCORE_COLUMN, ScoreOptions};
use crate::score::sources::{JoinedHandle, JoinedSources, JoinedTables};
use crate::text::format_names;

/// The requested columns of one model's class probabilities.
pub(super) struct ProbabilityRequest {
    source_index: usize,
    spec: String,
    matrix: JoinedHandle<Array2<f64>>,
    /// The columns of `matrix`; empty for a column of lists.
    columns: Vec<ClassColumn>,
    /// The columns that match the prefix but whose names imply another role, such as `p_id`. Each is
    /// a class only if the truth has its label.
    ambiguous_columns: Vec<(ClassColumn, JoinedHandle<InferredColumn>)>,
}

struct ClassColumn {
    name: String,
    /// The name without the prefix that all columns share.
    suffix: String,
}

/// One model's probability of each class.
pub(super) struct ClassProbabilities {
    matrix: Array2<f64>,
    /// Each column's label.
    pub(super) labels: Vec<String>,
    /// Each column's code, once assigned.
    codes: Vec<u32>,
}

impl ProbabilityRequest {
    pub(super) fn new(
        sources: &mut JoinedSources,
        source_index: usize,
        spec: &str,
        options: &ScoreOptions,
    ) -> Result<Self> {
        let source = sources.get_source(source_index);
        // Spark writes a vector as a struct.
        let list_column =
            source.find_column(spec).or(source.find_column(&format!("{spec}.values")));
        let mut columns = Vec::new();
        let mut ambiguous_columns = Vec::new();
        let matrix = if let Some(column) = list_column.map(str::to_owned) {
            sources.request_column(source_index, |request| request.list(&column, Rule::Extended))
        } else {
            (columns, ambiguous_columns) = match list_explicit_columns(source, spec)? {
                Some(columns) => (columns, Vec::new()),
                None => {
                    list_prefixed_columns(source, spec, options).into_iter().partition(|column| {
                        infer_role(&column.name).is_none()
                            && ![DEFAULT_PREDICTION_COLUMN, DEFAULT_SCORE_COLUMN]
                                .contains(&column.name.as_str())
                    })
                }
            };
            if columns.is_empty() || columns.len() + ambiguous_columns.len() < 2 {
                return Err(too_few_columns_error(source, spec));
            }
            let names = columns.iter().map(|column: &ClassColumn| &column.name);
            sources.request_column(source_index, |request| request.matrix(names, Rule::Extended))
        };
        let ambiguous_columns = ambiguous_columns.into_iter().map(|column: ClassColumn| {
            let handle =
                sources.request_column(source_index, |request| request.inferred(&column.name));
            (column, handle)
        });
        Ok(Self {
            source_index,
            spec: spec.to_owned(),
            matrix,
            columns,
            ambiguous_columns: ambiguous_columns.collect(),
        })
    }

    /// Takes the probabilities from `tables`, labels their columns and validates them.
    pub(super) fn take_probabilities(
        self,
        tables: &mut JoinedTables,
        truth: &Labels,
        options: &ScoreOptions,
    ) -> Result<ClassProbabilities> {
        let Self { source_index, spec, matrix, mut columns, ambiguous_columns } = self;
        let mut matrix = tables.take(matrix);
        let read_options = tables.read_options.clone();
        let true_space = LabelSpace::new([], &truth.names, &read_options);
        let is_true_label =
            |label: &str| true_space.find_code(read_options.apply_map(label)).is_some();
        for (column, handle) in ambiguous_columns {
            if let (Feature::Numbers(values), true) =
                (tables.take(handle).values, is_true_label(&column.suffix))
            {
                matrix
                    .push_column(aview1(&values))
                    .expect("the columns of a table are equally long");
                columns.push(column);
            }
        }

        // The columns may be named exactly as the classes, which then share the prefix.
        let count_matches = |select: fn(&ClassColumn) -> &str| {
            columns.iter().filter(|column| is_true_label(select(column))).count()
        };
        let uses_full_names =
            count_matches(|column| &column.name) > count_matches(|column| &column.suffix);
        let to_label = |text: &str| read_options.apply_map(text).to_owned();
        let labels: Vec<_> = match (&columns[..], &options.labels[..]) {
            ([], []) => (0..matrix.ncols()).map(|index| to_label(&index.to_string())).collect(),
            ([], labels) => labels.to_vec(),
            _ => columns
                .iter()
                .map(|column| to_label(if uses_full_names { &column.name } else { &column.suffix }))
                .collect(),
        };
        let locate = |row, column_index: Option<usize>| {
            let column = column_index.and_then(|index| columns.get(index));
            tables.locate_cell(source_index, row, column.map_or(&spec, |column| &column.name))
        };
        if labels.len() != matrix.ncols() || labels.len() < 2 {
            let message =
                format!("a row has {} numbers for {} labels", matrix.ncols(), labels.len().max(2));
            let hint = message![
                "give ",
                LABELS,
                " one label for each position, and use ",
                SCORE,
                " for one class's probability"
            ];
            return Err(Error::new(ErrorKind::LabelMismatch, message)
                .with_location(locate(0, None))
                .with_hint(hint));
        }
        validate_probabilities(&matrix, options.logits, locate)?;
        Ok(ClassProbabilities { matrix, labels, codes: Vec::new() })
    }
}

/// Returns the columns of a range such as `0..9` or a list such as `A,B,C`, if `spec` is either.
fn list_explicit_columns(source: &Source, spec: &str) -> Result<Option<Vec<ClassColumn>>> {
    let range = spec
        .split_once("..")
        .and_then(|(first, last)| Some(first.parse::<i64>().ok()?..=last.parse().ok()?));
    if let Some(range) = range {
        let columns = range.map(|label| {
            let suffix = label.to_string();
            Ok(ClassColumn { name: source.require_column(&suffix)?.to_owned(), suffix })
        });
        return columns.collect::<Result<_>>().map(Some);
    }
    // A prefix may contain commas too, as a model spec does.
    if !spec.contains(',') || source.columns().iter().any(|name| name.starts_with(spec)) {
        return Ok(None);
    }
    let names = spec
        .split(',')
        .map(|name| Ok(source.require_column(name.trim())?))
        .collect::<Result<Vec<_>>>()?;
    let is_shared = |prefix: &&str| {
        names.iter().all(|name| name.len() > prefix.len() && name.starts_with(prefix))
    };
    let prefixes = names[0].char_indices().map(|(end, _)| &names[0][..end]);
    let shared_prefix = prefixes.take_while(is_shared).last().unwrap_or_default();
    // `p_cat` and `p_cow` share `p_`, not `p_c`.
    let word_prefix = shared_prefix.trim_end_matches(char::is_alphanumeric);
    let prefix_len = if word_prefix.is_empty() { shared_prefix.len() } else { word_prefix.len() };
    let columns = names
        .iter()
        .map(|&name| ClassColumn { name: name.to_owned(), suffix: name[prefix_len..].to_owned() });
    Ok(Some(columns.collect()))
}

/// Returns the columns that start with `prefix`, in any letter case, and that no option names.
fn list_prefixed_columns(
    source: &Source,
    prefix: &str,
    options: &ScoreOptions,
) -> Vec<ClassColumn> {
    let prefix = prefix.to_lowercase();
    let columns = list_unnamed_columns(source, &options.list_named_columns())
        .into_iter()
        .filter_map(|name| {
            let (start, suffix) = name.trim().split_at_checked(prefix.len())?;
            let suffix = (start.to_lowercase() == prefix && !suffix.is_empty())
                .then(|| suffix.to_owned())?;
            Some(ClassColumn { name, suffix })
        });
    columns.collect()
}

fn too_few_columns_error(source: &Source, spec: &str) -> Error {
    let message = message![
        PROBA.with_value(quote(spec)),
        " does not name a column for each of two or more classes"
    ];
    Error::new(ErrorKind::ColumnRole, message).with_source(source.name()).with_hint(message![
        "give the columns' common prefix, a range such as 0..9, a list A,B,C or a column of lists, and use ",
        SCORE,
        format!(" for one class's probability; the columns are {}", format_names(source.columns()))
    ])
}

/// Checks that each row of `matrix` is a distribution, or valid logits. `locate` takes a row index
/// and, for a single value, its column index.
fn validate_probabilities(
    matrix: &Array2<f64>,
    are_logits: bool,
    locate: impl Fn(usize, Option<usize>) -> outsample_data::Location,
) -> Result<()> {
    let placeholder_truth = vec![0; matrix.nrows()];
    let class_indices: Vec<_> = (0..matrix.ncols()).collect();
    let forecasts = Forecasts::per_class(&placeholder_truth, matrix, &class_indices)?;
    let forecasts = if are_logits { forecasts.logits() } else { forecasts };
    // Any pass over the rows validates them, and this one computes no logarithm.
    let (row, column, value, expected) = match forecasts.value(Metric::TopK(1)) {
        Err(evalcore::Error::Input(InputError::Value { row, column, value, expected, .. })) => {
            (row, column, value, expected)
        }
        result => return Ok(result.map(drop)?),
    };
    let subject =
        if column.is_some() { value.to_string() } else { format!("a row that sums to {value}") };
    let error = Error::new(ErrorKind::InvalidProbability, format!("{subject} is not {expected}"))
        .with_location(locate(row, column));
    if are_logits {
        return Err(error);
    }
    let is_in_range = matrix.iter().all(|value| (0.0..=1.0).contains(value));
    let sums_to_100 = (99.0..=101.0).contains(&matrix.row(row).sum());
    Err(error.with_hint(match RangeViolation::infer(matrix) {
        _ if is_in_range => "every class requires a column, and every row must sum to 1".into(),
        RangeViolation::Rounding => RangeViolation::Rounding.to_hint(),
        RangeViolation::Percentages if sums_to_100 => RangeViolation::Percentages.to_hint(),
        _ => RangeViolation::Logits.to_hint(),
    }))
}

impl ClassProbabilities {
    /// Looks up each column's code in `space`.
    pub(super) fn assign_codes(&mut self, space: &LabelSpace) -> Result<()> {
        self.codes = self.labels.iter().filter_map(|label| space.find_code(label)).collect();
        let mut has_column = vec![false; space.names().len()];
        match self
            .codes
            .iter()
            .find(|&&code| std::mem::replace(&mut has_column[code as usize], true))
        {
            Some(&code) => Err(Error::new(
                ErrorKind::LabelMismatch,
                message![PROBA, " has two columns for ", quote(&space.names()[code as usize])],
            )),
            None => Ok(()),
        }
    }

    /// Returns the code of each row's most probable class; the first column on a tie.
    pub(super) fn predict_classes(&self) -> Vec<u32> {
        argmax_rows(&self.matrix).into_iter().map(|index| self.codes[index as usize]).collect()
    }

    /// Returns the matrix with one column for each of `class_count` codes, in order.
    pub(super) fn into_matrix(self, class_count: usize, are_logits: bool) -> Array2<f64> {
        if self.codes.iter().copied().eq(0..class_count as u32) {
            return self.matrix;
        }
        let zero_probability = if are_logits { f64::NEG_INFINITY } else { 0.0 };
        let mut matrix = Array2::from_elem((self.matrix.nrows(), class_count), zero_probability);
        for (mut row, values) in matrix.outer_iter_mut().zip(self.matrix.outer_iter()) {
            self.codes.iter().zip(values).for_each(|(&code, &value)| row[code as usize] = value);
        }
        matrix
    }
}
