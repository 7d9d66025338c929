//! Every reader through the library, and every command through the binary.

use anyhow::Result;
use outsample::data::{Input, ReadOptions, Request, Rule, Source};

use super::recorder::Recorder;
use super::series::Series;
use crate::command::run_outsample;
use crate::data::Data;
use crate::table_writer::TableWriter;

/// A command's arguments, and the peer call that an equivalent Python script makes after reading the file.
type CommandCase = (&'static str, Option<&'static str>);

const REGRESSION: &[CommandCase] = &[
    ("score regression table.csv", Some("mean_squared_error")),
    ("score regression table.csv --no-intervals", Some("mean_squared_error")),
    ("score regression table.csv --weight weight", Some("mean_squared_error")),
    ("score regression table.csv --group group", Some("mean_squared_error")),
    ("score regression table.csv --by slice", Some("mean_squared_error")),
    ("score regression table.csv --fold slice", Some("mean_squared_error")),
    (
        "score regression table.csv --pred y_pred --pred second --pred third",
        Some("mean_squared_error"),
    ),
    ("score regression table.csv --report out.html", Some("mean_squared_error")),
    ("compare table.csv --models y_pred,second,third --over datasets", Some("friedmanchisquare")),
    ("compare table.csv --models y_pred,second,third --over folds --folds 5", Some("ttest_rel")),
    ("data table.csv", Some("nothing")),
    ("metrics", None),
];

const SCORES: &[CommandCase] = &[
    ("score classification table.csv", Some("roc_auc_score")),
    ("score classification table.csv --no-intervals", Some("roc_auc_score")),
    ("score classification table.csv --weight weight", Some("roc_auc_score")),
    ("score classification table.csv --group group", Some("roc_auc_score")),
    ("score classification table.csv --by slice", Some("roc_auc_score")),
    ("score classification table.csv --score y_score --threshold f1", Some("roc_auc_score")),
    (
        "score classification table.csv --score y_score --score second --score third",
        Some("roc_auc_score"),
    ),
    ("score classification table.csv --report out.html", Some("roc_auc_score")),
];

const LABELS: &[CommandCase] = &[
    ("score classification table.csv", Some("f1_score")),
    ("score classification table.csv --report out.html", Some("f1_score")),
    ("score clustering table.csv", Some("adjusted_rand_score")),
    ("score multilabel table.csv", Some("f1_score")),
    ("split table.csv --out out.csv", Some("shuffled KFold")),
    ("split table.csv --group group --format json", Some("GroupKFold")),
];

const PROBABILITIES: &[CommandCase] =
    &[("score classification table.csv --proba x", Some("log_loss"))];

const REGRESSORS: &[CommandCase] = &[
    ("validate table.csv --target y_true --model linear", Some("validate linear")),
    ("validate table.csv --target y_true --model linear --split loo", None),
    (
        "validate table.csv --target y_true --model linear --model ridge --report out.html",
        Some("validate linear"),
    ),
    (
        "validate table.csv --target y_true --model linear --predictions out.csv",
        Some("validate linear"),
    ),
    ("tune table.csv --target y_true --model ridge --grid alpha=0.1,1,10", Some("tune ridge")),
    ("diagnose table.csv --target y_true --model linear", None),
];

const CLASSIFIERS: &[CommandCase] = &[
    ("validate table.csv --target y_true --model logistic", Some("validate logistic")),
    ("validate table.csv --target y_true --model svm", Some("validate svm")),
];

pub(super) fn list_series() -> Vec<Series> {
    let build_series = |name, cases: &'static [CommandCase], generate_data: fn(usize) -> Data| {
        Series::new(name, move |row_count, recorder| {
            time_commands(recorder, cases, &generate_data(row_count))
        })
    };
    let formats = ["csv", "tsv", "csv.gz", "csv.zst", "jsonl", "json", "parquet"];
    let build_plain_table = |row_count| TableWriter::from_data(&Data::generate_scores(row_count));
    let build_quoted_table = move |row_count| {
        build_plain_table(row_count).with_text_column("note", |row| format!("row {row}, as seen"))
    };
    let build_wide_table = |row_count| {
        TableWriter::from_data(&Data {
            matrix: Data::generate_linear(row_count, 498).matrix,
            ..Data::generate_scores(row_count)
        })
    };
    vec![
        Series::new("readers", move |row_count, recorder| {
            time_readers(recorder, &formats, &build_plain_table(row_count))
        }),
        Series::new("readers/xlsx", move |row_count, recorder| {
            time_readers(recorder, &["xlsx"], &build_plain_table(row_count))
        })
        .with_max_row_count(100_000),
        Series::new("readers/quoted", move |row_count, recorder| {
            time_readers(recorder, &["csv", "jsonl"], &build_quoted_table(row_count))
        }),
        Series::new("readers/500-columns", move |row_count, recorder| {
            time_readers(recorder, &["csv", "jsonl", "parquet"], &build_wide_table(row_count))
        })
        .with_max_row_count(10_000),
        Series::new("readers/times", time_timestamp_reader),
        build_series("commands/regression", REGRESSION, |row_count| {
            Data::generate_values(row_count).with_weights().with_groups()
        }),
        build_series("commands/scores", SCORES, |row_count| {
            Data::generate_scores(row_count).with_predicted_labels().with_weights().with_groups()
        }),
        build_series("commands/labels", LABELS, |row_count| {
            Data::generate_labels(row_count, 10).with_groups()
        }),
        build_series("commands/1000-classes", LABELS, |row_count| {
            Data::generate_labels(row_count, 1000).with_groups()
        }),
        build_series("commands/probabilities", PROBABILITIES, |row_count| {
            Data::generate_probabilities(row_count, 10)
        }),
        build_series("commands/regressors", REGRESSORS, |row_count| {
            Data::generate_linear(row_count, 5)
        }),
        build_series("commands/classifiers", CLASSIFIERS, |row_count| {
            Data::generate_blobs(row_count, 5, 2)
        }),
    ]
}

/// Reads a column of labels and one of numbers from a file of each format.
fn time_readers(recorder: &mut Recorder, formats: &[&str], table: &TableWriter) -> Result<()> {
    for format in formats {
        let path = recorder.data_directory().join(format!("table.{format}"));
        table.write(&path)?;
        recorder.time_case(format, Some(&format!("read {format}")), || {
            let mut request = Request::new();
            let _fields = (request.labels("y_true"), request.numbers("y_score", Rule::Finite));
            Source::open([Input::path(&path)], &ReadOptions::default())?.read(&request)
        })?;
    }
    Ok(())
}

/// Reads and ranks distinct timestamps in shuffled order.
fn time_timestamp_reader(row_count: usize, recorder: &mut Recorder) -> Result<()> {
    let data = Data::generate_values(row_count);
    let path = recorder.data_directory().join("table.csv");
    recorder.register_data(&data)?;
    let format_timestamp = |row: usize| {
        let seconds = row * 7919 % row_count;
        let day = 1 + seconds / 86_400;
        let hour = seconds / 3600 % 24;
        let minute = seconds / 60 % 60;
        let second = seconds % 60;
        format!("2026-04-{day:02} {hour:02}:{minute:02}:{second:02}")
    };
    TableWriter::from_data(&Data { predicted: Default::default(), ..data })
        .with_text_column("time", format_timestamp)
        .write(&path)?;
    recorder.time_case("csv", Some("times"), || {
        let mut request = Request::new();
        let _field = request.times("time");
        Source::open([Input::path(&path)], &ReadOptions::default())?.read(&request)
    })
}

fn time_commands(recorder: &mut Recorder, cases: &[CommandCase], data: &Data) -> Result<()> {
    recorder.register_data(data)?;
    let mut table = TableWriter::from_data(data);
    if !data.predicted.is_empty() {
        let blend_predictions = |row: usize, offset| {
            0.8 * data.predicted[row] + 0.2 * data.predicted[(row + offset) % data.row_count()]
        };
        table = table
            .with_float_column("second", |row| blend_predictions(row, 1))
            .with_float_column("third", |row| blend_predictions(row, 2));
        table = table.with_integer_column("slice", |row| row as i64 % 10);
    }
    let directory = recorder.data_directory().to_owned();
    table.write(&directory.join("table.csv"))?;
    for (arguments, peer_call) in cases {
        let script_call = peer_call.map(|call| format!("script {call}"));
        recorder.time_case(arguments, script_call.as_deref(), || {
            run_outsample(&directory, arguments)
        })?;
    }
    Ok(())
}
