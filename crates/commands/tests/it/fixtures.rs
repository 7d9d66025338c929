//! Runs commands on text tables, with options written as on the command line.

use clap::{Args, FromArgMatches};
use commands::compare::CompareResult;
use commands::score::ScoreResult;
use commands::split::SplitResult;
use commands::validate::ValidateResult;
use commands::{ErrorKind, OptionId, Result, RunSettings};
use outsample_data::Input;

pub(crate) fn parse_options<T: Args + FromArgMatches>(arguments: &str) -> T {
    let parser = T::augment_args(clap::Command::new("test").no_binary_name(true));
    T::from_arg_matches(&parser.try_get_matches_from(shlex::split(arguments).unwrap()).unwrap())
        .unwrap()
}

/// Creates the input `name` from `rows`, which are separated by spaces or line breaks.
pub(crate) fn create_input(name: &str, rows: &str) -> Input {
    Input::bytes(name, if rows.contains('\n') { rows.to_owned() } else { rows.replace(' ', "\n") })
}

/// Creates a table with `header` and `row_count` rows.
pub(crate) fn generate_table(
    header: &str,
    row_count: usize,
    format_row: impl Fn(usize) -> String,
) -> String {
    (0..row_count).fold(format!("{header}\n"), |table, row| table + &format_row(row) + "\n")
}

/// Returns a pseudo-random number from 0 to 1 that depends only on `index`.
pub(crate) fn generate_noise(index: usize) -> f64 {
    splits::Stream::new(0, "tests", index as u64).uniform()
}

pub(crate) fn run_score(rows: &str, arguments: &str) -> Result<ScoreResult> {
    commands::score::run(
        vec![create_input("in.csv", rows)],
        None,
        &parse_options(arguments),
        RunSettings::default(),
    )
}

pub(crate) fn run_validate(rows: &str, arguments: &str) -> Result<ValidateResult> {
    commands::validate::run(
        create_input("in.csv", rows),
        &parse_options(arguments),
        RunSettings::default(),
    )
}

pub(crate) fn run_split(rows: &str, arguments: &str) -> Result<SplitResult> {
    Ok(commands::split::run(create_input("in.csv", rows), &parse_options(arguments))?.0)
}

pub(crate) fn run_compare(rows: &str, arguments: &str) -> Result<CompareResult> {
    commands::compare::run(vec![create_input("in.csv", rows)], &parse_options(arguments))
}

/// Returns the first model's value of `metric`.
#[track_caller]
pub(crate) fn get_value(result: Result<ScoreResult>, metric: &str) -> f64 {
    result.unwrap().comparison.models[0].find_metric(metric).unwrap().value.unwrap()
}

/// Asserts that `result` is an error of `kind` that refers to exactly the `expected_options`, and
/// returns its message and hint.
#[track_caller]
pub(crate) fn assert_error<T: std::fmt::Debug>(
    result: Result<T>,
    kind: ErrorKind,
    expected_options: &[&str],
) -> String {
    let error = result.unwrap_err();
    let message = error.to_message().append("; ").append(error.hint().cloned().unwrap_or_default());
    assert_eq!(error.kind(), kind, "{message}");
    assert_eq!(
        message.options().map(|OptionId(name)| name).collect::<Vec<_>>(),
        expected_options,
        "{message}"
    );
    message.to_string()
}
