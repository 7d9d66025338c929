//! Detects the columns that make rows dependent: repeated identifiers and times.

use outsample_base::message;
use outsample_data::{ColumnHandle, KeyCodes, Request, Source, Table, TimeKind, Times, quote};
use splits::Scheme;

use super::names::{Role, infer_role};
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{GROUP, INDEPENDENT, TIME};
use crate::options::SplittingOptions;
use crate::text::format_quantity;

/// Fewer distinct identifiers are more likely the levels of a category than sampled entities.
const MIN_DISTINCT_IDENTIFIER_COUNT: usize = 20;
/// At least one row in this many must repeat an earlier identifier.
const MAX_ROWS_PER_REPEAT: usize = 10;
const MIN_DISTINCT_TIME_COUNT: usize = 30;

/// The columns of one table whose names suggest dependence. Requesting them never fails a read.
#[derive(Default)]
pub(crate) struct DependenceRequest {
    identifiers: Vec<(String, ColumnHandle<KeyCodes>)>,
    times: Vec<(String, bool, ColumnHandle<Option<Times>>)>,
}

impl DependenceRequest {
    /// Requests those of `columns` that are named as identifiers.
    pub(crate) fn request_identifiers(&mut self, columns: &[String], request: &mut Request) {
        for name in columns.iter().filter(|name| infer_role(name) == Some(Role::Identifier)) {
            self.identifiers.push((name.clone(), request.optional_keys(name)));
        }
    }

    /// Requests those of `columns` that are named as times.
    pub(crate) fn request_times(&mut self, columns: &[String], request: &mut Request) {
        for name in columns {
            if let Some(Role::Time { accepts_integers }) = infer_role(name) {
                self.times.push((name.clone(), accepts_integers, request.optional_times(name)));
            }
        }
    }

    /// Takes the requested identifiers from `table`, and returns the repeated ones.
    pub(crate) fn take_repeated_identifiers(
        &mut self,
        table: &mut Table,
    ) -> Vec<(String, KeyCodes)> {
        let columns = self.identifiers.drain(..).map(|(name, handle)| (name, table.take(handle)));
        let repeated = columns.filter(|(_, KeyCodes { codes, distinct_count })| {
            *distinct_count >= MIN_DISTINCT_IDENTIFIER_COUNT
                && (codes.len() - distinct_count) * MAX_ROWS_PER_REPEAT >= codes.len()
        });
        repeated.collect()
    }

    /// Takes the requested times from `table`, and returns the first whose values fit the role.
    pub(crate) fn take_time(&mut self, table: &mut Table) -> Option<(String, Times)> {
        self.times.drain(..).find_map(|(name, accepts_integers, handle)| {
            let times = table.take(handle)?;
            let is_time = times.kind == TimeKind::Dates || accepts_integers;
            (is_time && times.distinct_count >= MIN_DISTINCT_TIME_COUNT).then_some((name, times))
        })
    }
}

/// Returns the columns of `source` that are not among `named_columns`, and whose names are unique.
pub(crate) fn list_unnamed_columns(source: &Source, named_columns: &[&str]) -> Vec<String> {
    let named: Vec<_> = named_columns.iter().filter_map(|name| source.find_column(name)).collect();
    let mut columns: Vec<&String> = source.columns().iter().collect();
    columns.sort_unstable();
    let duplicates: Vec<_> =
        columns.array_windows().filter(|[a, b]| a == b).map(|[a, _]| *a).collect();
    let unnamed = source.columns().iter().filter(|name| !named.contains(&name.as_str()));
    unnamed.filter(|name| !duplicates.contains(name)).cloned().collect()
}

/// Refuses splits that would leak: rows of one entity on both sides, or training on the future.
pub(crate) struct LeakageCheck {
    dependence: DependenceRequest,
    date_candidates: Vec<(String, ColumnHandle<Option<Times>>)>,
}

impl LeakageCheck {
    /// Adds the columns to check to `request`. `named_columns` already have a role.
    pub(crate) fn new(
        source: &Source,
        named_columns: &[&str],
        options: &SplittingOptions,
        request: &mut Request,
    ) -> Self {
        let mut check = Self { dependence: Default::default(), date_candidates: Vec::new() };
        if options.independent {
            return check;
        }
        if options.group.is_none() {
            let columns = list_unnamed_columns(source, named_columns);
            check.dependence.request_identifiers(&columns, request);
        }
        if options.split == Scheme::TimeSeries && options.time.is_none() {
            for name in list_unnamed_columns(source, &[]) {
                let handle = request.optional_times(&name);
                check.date_candidates.push((name, handle));
            }
        }
        check
    }

    /// Checks the rows of `table`, which was read from the input called `source_name`.
    pub(crate) fn run(mut self, table: &mut Table, source_name: &str) -> Result<()> {
        let leakage_error =
            |column: &str, message: String, option: outsample_base::OptionId, purpose| {
                let hint = message![
                    "pass ",
                    option.with_value(quote(column)),
                    purpose,
                    INDEPENDENT,
                    " to split the rows as they are"
                ];
                let error = Error::new(ErrorKind::DependentRows, message);
                Err(error.with_source(source_name).with_column(column).with_hint(hint))
            };
        if let Some((name, keys)) = self.dependence.take_repeated_identifiers(table).first() {
            let message = format!(
                "this identifier has {} in {}, so rows of one entity would be in both the training \
                 and the test set",
                format_quantity(keys.distinct_count as f64, "distinct value"),
                format_quantity(keys.codes.len() as f64, "row"),
            );
            return leakage_error(name, message, GROUP, " to keep them together, or ");
        }
        for (name, handle) in self.date_candidates {
            let times = table.take(handle);
            if times.is_some_and(|times| times.kind == TimeKind::Dates && !times.codes.is_sorted())
            {
                let message = "these dates are not ascending, so time-series splits in input order \
                               would train on the future";
                return leakage_error(&name, message.to_owned(), TIME, " to order the rows, or ");
            }
        }
        Ok(())
    }
}
