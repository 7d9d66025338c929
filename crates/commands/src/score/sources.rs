//! One table, or several that are joined on an id, behind one interface for requesting columns.

use outsample_base::{Message, message};
use outsample_data::{
    self as data, ColumnHandle, Input, Location, ReadOptions, Request, Source, Table,
};

use super::options::ScoreOptions;
use crate::error::{Error, ErrorKind, Result};
use crate::inputs::open_model_tables;
use crate::option_id::{ID, PROBA, SCORE, TRUTH_FILE};
use crate::results::InputSummary;

/// The index of the source that has the truth.
pub(super) const TRUTH_SOURCE: usize = 0;

/// The opened inputs and the columns requested from each.
pub(super) struct JoinedSources {
    sources: Vec<Source>,
    requests: Vec<Request>,
    id_column: Option<String>,
    /// The model name of each source after the truth's; empty unless each model has a file.
    pub(super) model_names: Vec<String>,
    /// For each source, whether it is the truth's file.
    pub(super) is_truth_file: Vec<bool>,
}

/// A handle on a column that was requested from one of the sources.
pub(super) struct JoinedHandle<T> {
    source_index: usize,
    column: ColumnHandle<T>,
}

/// The tables that were read, all in the row order of the truth.
pub(super) struct JoinedTables {
    pub(super) tables: Vec<Table>,
    pub(super) read_options: ReadOptions,
    pub(super) summary: InputSummary,
}

impl JoinedSources {
    pub(super) fn open(
        inputs: Vec<Input>,
        truth: Option<Input>,
        options: &ScoreOptions,
    ) -> Result<Self> {
        let known_column = options.id.as_deref().unwrap_or(options.truth_column());
        let read_options = options.reading.to_read_options(Some(known_column));
        let mut model_names = Vec::new();
        let mut sources = Vec::new();
        let mut is_truth_file = vec![true];
        match (truth, &options.id) {
            (None, None) => sources.push(Source::open(inputs, &read_options)?),
            (Some(truth), Some(_)) => {
                is_truth_file.extend(
                    inputs.iter().map(|input| {
                        Input::check_distinct(&[truth.clone(), input.clone()]).is_err()
                    }),
                );
                sources.push(Source::open([truth], &read_options)?);
                for (name, source) in open_model_tables(inputs, &read_options)? {
                    model_names.push(name);
                    sources.push(source);
                }
            }
            _ => {
                let message = message![TRUTH_FILE, " and ", ID, " require each other"];
                return Err(Error::new(ErrorKind::MissingOption, message));
            }
        }
        // A condition applies to the sources that have its column, and one of them must.
        for condition in &read_options.conditions {
            if sources.iter().all(|source| source.require_column(condition.column()).is_err()) {
                sources[TRUTH_SOURCE].require_column(condition.column())?;
            }
        }
        for source in &mut sources {
            source.drop_absent_conditions();
        }
        let requests = sources.iter().map(|_| Request::new()).collect();
        Ok(Self { sources, requests, id_column: options.id.clone(), model_names, is_truth_file })
    }

    pub(super) fn get_source(&self, source_index: usize) -> &Source {
        &self.sources[source_index]
    }

    /// Returns the index of the first source that has `column`.
    pub(super) fn find_source_with_column(&self, column: &str) -> Option<usize> {
        self.sources.iter().position(|source| source.require_column(column).is_ok())
    }

    /// Requests a column of the source at `source_index`.
    pub(super) fn request_column<T>(
        &mut self,
        source_index: usize,
        add_column: impl FnOnce(&mut Request) -> ColumnHandle<T>,
    ) -> JoinedHandle<T> {
        JoinedHandle { source_index, column: add_column(&mut self.requests[source_index]) }
    }

    /// Requests `column` from the first source that has it. If none does, the read reports it.
    pub(super) fn request_from_any_source<T>(
        &mut self,
        column: &str,
        add_column: impl FnOnce(&mut Request, &str) -> ColumnHandle<T>,
    ) -> JoinedHandle<T> {
        let source_index = self.find_source_with_column(column).unwrap_or(TRUTH_SOURCE);
        self.request_column(source_index, |request| add_column(request, column))
    }

    /// Reads the requested columns and joins the tables.
    pub(super) fn read(mut self) -> Result<JoinedTables> {
        let id_handles: Vec<_> = match &self.id_column {
            Some(id) => self.requests.iter_mut().map(|request| request.keys(id)).collect(),
            None => Vec::new(),
        };
        let tables = self.sources.iter_mut().zip(&self.requests);
        let tables = tables.map(|(source, request)| source.read(request).map_err(add_option_hint));
        let mut tables = tables.collect::<data::Result<Vec<_>>>()?;
        let truth_source = &self.sources[TRUTH_SOURCE];
        data::validate_map(&tables, truth_source.options())?;
        if !id_handles.is_empty() {
            data::join_tables(&mut tables.iter_mut().zip(&id_handles).collect::<Vec<_>>())?;
        }
        let mut summary = InputSummary::new(truth_source.name(), &tables[TRUTH_SOURCE]);
        tables[1..].iter().for_each(|table| summary.add_dropped_columns(table));
        Ok(JoinedTables { tables, read_options: truth_source.options().clone(), summary })
    }
}

/// Points to the option for scores, where a column of labels contains them.
fn add_option_hint(error: data::Error) -> data::Error {
    match error.kind() {
        data::ErrorKind::TooManyLabels { fractional: true } => error.with_hint(create_score_hint()),
        data::ErrorKind::ScoresAsTags => error.with_hint(message![
            "threshold them to 0 and 1 for the task multilabel, or pass them as ",
            PROBA,
            " to the task classification if each row has one class"
        ]),
        _ => error,
    }
}

pub(super) fn create_score_hint() -> Message {
    message![
        "pass a column of probabilities as ",
        SCORE,
        ", or use the task regression for measurements"
    ]
}

impl JoinedTables {
    pub(super) fn take<T: 'static>(&mut self, handle: JoinedHandle<T>) -> T {
        self.tables[handle.source_index].take(handle.column)
    }

    /// Returns the file, line and column of a cell.
    pub(super) fn locate_cell(&self, source_index: usize, row: usize, column: &str) -> Location {
        Location { column: Some(column.to_owned()), ..self.tables[source_index].get_location(row) }
    }
}
