//! The table under construction: batches are appended, then rows are filtered and validated.

use std::ops::Range;

use outsample_base::message;

use crate::batch::{Batch, Projection};
use crate::cell::missing::missing_value_error;
use crate::column::builder::ColumnBuilder;
use crate::column::cell_error::CellError;
use crate::column::kind::ColumnKind;
use crate::condition::Condition;
use crate::error::{Error, ErrorKind, Result, quote};
use crate::limits::{MAX_ROWS, too_many_rows_error};
use crate::names::ColumnNames;
use crate::option_id::WHERE;
use crate::options::ReadOptions;
use crate::origin::RowOrigins;
use crate::request::Request;
use crate::table::Table;
use crate::totals::{StridedColumn, SummaryRow, ends_with_sums, holds_sum_or_mean};

/// The builder of one request, and the names of its columns.
struct NamedBuilder {
    names: Vec<String>,
    builder: ColumnBuilder,
}

/// The rows of one file, and the final ones that have a summary label.
struct FileRows {
    rows: Range<usize>,
    summary_rows: Vec<SummaryRow>,
}

pub(crate) struct TableBuilder<'a> {
    /// The requested columns, followed by one for each condition.
    columns: Vec<NamedBuilder>,
    empty_builders: Vec<ColumnBuilder>,
    origins: RowOrigins,
    files: Vec<FileRows>,
    options: &'a ReadOptions,
    dropped_count: usize,
    dropped_counts_by_column: Vec<(String, usize)>,
}

impl<'a> TableBuilder<'a> {
    pub(crate) fn new(request: &Request, options: &'a ReadOptions) -> Self {
        let conditions = options.conditions.iter();
        let conditions = conditions.map(|condition| {
            (vec![condition.column().into()], ColumnKind::from_condition(condition))
        });
        let columns = request.columns.iter().cloned().chain(conditions);
        let columns: Vec<_> = columns
            .map(|(names, kind)| NamedBuilder {
                builder: ColumnBuilder::new(kind, names.len(), options),
                names,
            })
            .collect();
        Self {
            empty_builders: columns.iter().map(|column| column.builder.clone()).collect(),
            columns,
            origins: RowOrigins::default(),
            files: Vec::new(),
            options,
            dropped_count: 0,
            dropped_counts_by_column: Vec::new(),
        }
    }

    /// Returns whether `names` has every column that is needed.
    pub(crate) fn is_covered_by(&self, names: &ColumnNames) -> bool {
        self.columns
            .iter()
            .flat_map(|column| &column.names)
            .all(|name| names.find_name(name).is_some())
    }

    /// Starts the file called `file_name`, and returns the projection onto its columns. Errors use
    /// the first file's spelling of a column name.
    pub(crate) fn start_file(
        &mut self,
        file_name: &str,
        names: &ColumnNames,
    ) -> Result<Projection> {
        let mut column_indices = vec![Vec::new(); self.columns.len()];
        for (column, indices) in self.columns.iter_mut().zip(&mut column_indices) {
            for name in &mut column.names {
                let (spelling, index) =
                    names.resolve_name(name).map_err(|error| error.with_source(file_name))?;
                indices.push(index);
                if self.files.is_empty() {
                    spelling.clone_into(name);
                }
            }
        }
        let first_row = self.origins.row_count();
        self.files.push(FileRows { rows: first_row..first_row, summary_rows: Vec::new() });
        self.origins.start_file(file_name, names.schema.first_position);
        Ok(Projection { column_indices, empty_builders: self.empty_builders.clone() })
    }

    pub(crate) fn append(&mut self, batch: Batch) -> Result<()> {
        if self.origins.count_after(&batch) > MAX_ROWS {
            return Err(too_many_rows_error().with_source(self.origins.format_name()));
        }
        self.origins.append(&batch);
        if let Some(file) = self.files.last_mut().filter(|_| batch.row_count() > 0) {
            let summary_rows = batch.summary_rows.into_iter();
            file.summary_rows = summary_rows
                .map(|summary| SummaryRow { row: file.rows.end + summary.row, ..summary })
                .collect();
            file.rows.end = self.origins.row_count();
        }
        for (column, builder) in self.columns.iter_mut().zip(batch.builders) {
            column.builder.append(builder);
        }
        let has_conditions = !self.options.conditions.is_empty();
        let columns = self.columns.iter();
        self.report_earliest(
            columns.filter_map(|column| {
                Some((column, column.builder.find_early_error(has_conditions)?))
            }),
        )
    }

    pub(crate) fn finish(mut self) -> Result<Table> {
        let input_row_count = self.origins.row_count();
        self.require_rows(|| "there are no rows".into())?;
        // Rows that a condition removes still count as evidence of types and decimal separators.
        self.update_builders(ColumnBuilder::infer_type)?;
        let has_decimal_commas =
            self.columns.iter().any(|column| column.builder.has_decimal_commas());
        self.update_builders(|builder| builder.infer_decimal_separator(has_decimal_commas))?;
        let totals_rows: Vec<_> =
            self.files.iter().flat_map(|file| self.find_totals_rows(file)).collect();
        let mut unmapped_labels = Vec::new();
        if !self.options.map.is_empty() {
            unmapped_labels.extend(
                self.columns.iter().flat_map(|column| column.builder.list_unmapped_labels()),
            );
        }

        let request_count = self.columns.len() - self.options.conditions.len();
        for condition in &self.options.conditions {
            self.apply_condition(request_count, condition)?;
        }
        self.reject_totals_rows(totals_rows)?;
        self.columns.iter_mut().for_each(|column| column.builder.discard_identifier());
        self.validate_cells(0..request_count)?;

        let Self { columns, origins, options, dropped_count, dropped_counts_by_column, .. } = self;
        let columns = columns.into_iter().map(|NamedBuilder { names, builder }| {
            let locate_error = |row, error| {
                origins.locate_error(row, names.first().map_or("", |name| name), error)
            };
            builder.finish(origins.row_count(), options, locate_error).map(Some)
        });
        Ok(Table {
            columns: columns.collect::<Result<_>>()?,
            filtered_count: input_row_count - origins.row_count() - dropped_count,
            origins,
            dropped_count,
            dropped_counts_by_column,
            unmapped_labels,
        })
    }

    fn update_builders(
        &mut self,
        update: impl Fn(&mut ColumnBuilder) -> Result<(), CellError>,
    ) -> Result<()> {
        for column in &mut self.columns {
            update(&mut column.builder)
                .map_err(|error| column.locate_error(error, &self.origins))?;
        }
        Ok(())
    }

    /// Returns the number and the error of each final row of `file` that holds totals.
    fn find_totals_rows(&self, file: &FileRows) -> Vec<(usize, Error)> {
        let has_label = !file.summary_rows.is_empty();
        let matrices: Vec<_> =
            self.columns.iter().filter_map(|column| column.builder.to_numbers(has_label)).collect();
        let columns = matrices.iter().flat_map(|(values, stride)| {
            (0..*stride).map(|offset| StridedColumn { values: &values[offset..], stride: *stride })
        });
        let columns: Vec<_> = columns.collect();
        let create_error = |row, description: String| {
            let error = Error::new(ErrorKind::TotalsRow, description)
                .with_location(self.origins.get_location(row))
                .with_hint(message!["delete the row, or exclude it with ", WHERE]);
            (row, error)
        };
        let Some(first_summary) = file.summary_rows.first() else {
            let description = "the last row holds the totals of the rows above it";
            let has_totals = ends_with_sums(&columns, file.rows.clone());
            return Vec::from_iter(
                has_totals.then(|| create_error(file.rows.end - 1, description.into())),
            );
        };
        let data_rows = file.rows.start..first_summary.row;
        file.summary_rows
            .iter()
            .filter(|summary| {
                columns
                    .iter()
                    .any(|&column| holds_sum_or_mean(column, data_rows.clone(), summary.row))
            })
            .map(|summary| {
                create_error(
                    summary.row,
                    format!("the row {} summarizes the rows above it", quote(&summary.label)),
                )
            })
            .collect()
    }

    /// Fails if one of `totals_rows` has not been filtered out.
    fn reject_totals_rows(&self, totals_rows: Vec<(usize, Error)>) -> Result<()> {
        let is_kept = |row_number| {
            (0..self.origins.row_count())
                .rev()
                .any(|row| self.origins.get_row_number(row) == row_number)
        };
        totals_rows
            .into_iter()
            .find(|&(row_number, _)| is_kept(row_number))
            .map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Keeps the rows that satisfy `condition`, and removes its column, which is at `index`.
    fn apply_condition(&mut self, index: usize, condition: &Condition) -> Result<()> {
        if !condition.tests_for_missing() {
            self.validate_cells(index..index + 1)?;
        }
        let column = self.columns.remove(index);
        let row_mask = column.builder.evaluate_condition(condition, self.options);
        self.retain_rows(&row_mask.map_err(|error| column.locate_error(error, &self.origins))?);
        self.require_rows(|| format!("no row satisfies {}", quote(condition.to_string())))
    }

    /// Rejects invalid numbers in the columns at `indices`, and rejects or drops missing cells.
    fn validate_cells(&mut self, indices: Range<usize>) -> Result<()> {
        let options = self.options;
        let row_count = self.origins.row_count();
        let mut row_mask = Vec::new();
        let mut errors = Vec::new();
        let mut missing_counts = Vec::new();
        for column in &self.columns[indices] {
            errors.extend(column.builder.find_invalid_number().map(|error| (column, error)));
            let mut missing_by_column = vec![MissingCells::default(); column.names.len()];
            for (cell_index, entry) in column.builder.find_missing(options) {
                let (row, column_index) = column.builder.locate_cell(cell_index);
                missing_by_column[column_index].add_cell(row, cell_index, entry);
                row_mask.resize(row_count, true);
                row_mask[row] = false;
            }
            for (name, missing_cells) in column.names.iter().zip(missing_by_column) {
                let Some((cell_index, entry)) = missing_cells.first else { continue };
                let is_column_empty = missing_cells.row_count == row_count;
                if is_column_empty || !options.drop_missing {
                    errors.push((
                        column,
                        CellError {
                            cell_index,
                            error: missing_value_error(entry, is_column_empty),
                        },
                    ));
                }
                missing_counts.push((name.clone(), missing_cells.row_count));
            }
        }
        self.report_earliest(errors.into_iter())?;
        for (name, count) in missing_counts {
            // A column that was requested twice is listed once.
            match self.dropped_counts_by_column.iter_mut().find(|(other, _)| *other == name) {
                Some((_, earlier_count)) => *earlier_count = count.max(*earlier_count),
                None => self.dropped_counts_by_column.push((name, count)),
            }
        }
        self.retain_rows(&row_mask);
        self.dropped_count += row_count - self.origins.row_count();
        self.require_rows(|| "every row has a missing cell in a column that is in use".into())
    }

    fn retain_rows(&mut self, row_mask: &[bool]) {
        if row_mask.contains(&false) {
            self.columns.iter_mut().for_each(|column| column.builder.retain_rows(row_mask));
            self.origins.select_rows((0..row_mask.len()).filter(|&row| row_mask[row]));
        }
    }

    fn require_rows(&self, describe: impl FnOnce() -> String) -> Result<()> {
        (self.origins.row_count() > 0).ok_or_else(|| {
            Error::new(ErrorKind::NoRows, describe()).with_source(self.origins.format_name())
        })
    }

    /// Fails with the one of `errors` that has the lowest row.
    fn report_earliest<'b>(
        &self,
        errors: impl Iterator<Item = (&'b NamedBuilder, CellError)>,
    ) -> Result<()> {
        let earliest =
            errors.min_by_key(|(column, error)| column.builder.locate_cell(error.cell_index).0);
        earliest.map_or(Ok(()), |(column, error)| Err(column.locate_error(error, &self.origins)))
    }
}

impl NamedBuilder {
    fn locate_error(&self, error: CellError, origins: &RowOrigins) -> Error {
        let (row, column_index) = self.builder.locate_cell(error.cell_index);
        origins.locate_error(row, &self.names[column_index], error.error)
    }
}

/// The missing cells of one column.
#[derive(Clone, Default)]
struct MissingCells<'a> {
    /// The index and entry of the first.
    first: Option<(usize, &'a [u8])>,
    /// The number of rows that have one. A list can have several in one row.
    row_count: usize,
    last_row: Option<usize>,
}

impl<'a> MissingCells<'a> {
    fn add_cell(&mut self, row: usize, cell_index: usize, entry: &'a [u8]) {
        self.first.get_or_insert((cell_index, entry));
        self.row_count += usize::from(self.last_row.replace(row) != Some(row));
    }
}
