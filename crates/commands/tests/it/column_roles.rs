//! Columns that no option names get the role that their names and values imply.

use approx::assert_relative_eq;
use commands::{ErrorKind, RunSettings, score};

use crate::fixtures::*;

const LINEAR: &str = "--target y --model linear --metric mae";

/// A table in which `y` is a linear function of `x`, and whose first column is `name`.
fn generate_with_column(
    name: &str,
    row_count: usize,
    format_cell: impl Fn(usize) -> String,
) -> String {
    generate_table(&format!("{name},x,y"), row_count, |row| {
        let x = generate_noise(row);
        format!("{},{x},{}", format_cell(row), 3.0 * x + 1.0)
    })
}

fn format_date(day_index: usize) -> String {
    format!("2026-{:02}-{:02}", day_index / 28 + 1, day_index % 28 + 1)
}

#[test]
fn identifiers_and_fold_columns_are_not_default_features() {
    for name in ["PassengerId", "order id", "request_uuid", "rowIndex", "fold", "split_2"] {
        let training = run_validate(&generate_with_column(name, 30, |row| row.to_string()), LINEAR)
            .unwrap()
            .training;
        assert_eq!(training.features, ["x"]);
        assert_eq!(training.left_out, [name]);
    }
    let table = generate_with_column("paid", 30, |row| row.to_string());
    assert_eq!(run_validate(&table, LINEAR).unwrap().training.features, ["paid", "x"]);
}

#[test]
fn unique_text_is_an_identifier_from_twenty_rows_unless_it_is_a_named_feature() {
    let list_features = |row_count, arguments: &str| {
        let table = generate_with_column("name", row_count, |row| {
            format!("house {}", char::from(b'a' + row as u8))
        });
        run_validate(&table, &format!("{LINEAR} {arguments}")).unwrap().training.features
    };
    assert_eq!(list_features(20, ""), ["x"]);
    assert_eq!(list_features(19, ""), ["name", "x"]);
    assert_eq!(list_features(20, "--features name,x"), ["name", "x"]);
}

#[test]
fn date_feature_is_a_number_of_days() {
    let table = generate_table("sold,y", 28, |row| format!("{},{}", format_date(row), 2 * row));
    let result = run_validate(&table, LINEAR).unwrap();
    let fit = result.comparison.models[0].fit.as_ref().unwrap();
    assert_relative_eq!(fit.coefficients[0].value.unwrap(), 2.0, max_relative = 1e-9);
}

#[test]
fn error_about_a_default_feature_names_the_column_and_exclude() {
    let table = generate_with_column("area", 30, |row| format!("{row} m2"));
    let error = run_validate(&table, LINEAR).unwrap_err();
    assert_eq!(error.location().column.as_deref(), Some("area"));
    assert!(error.hint().unwrap().to_string().contains("`exclude = \"area\"`"), "{error:?}");

    let table = generate_with_column("code", 1000, |row| format!("c{}x", row / 2));
    let message = assert_error(
        run_validate(&table, "--target y --model ridge:degree=3"),
        ErrorKind::Fitting,
        &["exclude"],
    );
    assert!(message.contains("column \"code\""), "{message}");
}

#[test]
fn repeated_identifier_requires_a_group_or_independence() {
    let table = generate_with_column("patientID", 60, |row| (row / 3).to_string());
    for arguments in ["", "--exclude patientID", "--features x"] {
        let result = run_validate(&table, &format!("{LINEAR} {arguments}"));
        assert!(
            assert_error(result, ErrorKind::DependentRows, &["group", "independent"])
                .contains("patientID")
        );
    }
    assert_error(run_split(&table, ""), ErrorKind::DependentRows, &["group", "independent"]);
    assert_eq!(
        run_split(&table, "--group patientID").unwrap().splitting,
        "5 folds by patientID, seed 0"
    );
    assert_eq!(
        run_validate(&table, &format!("{LINEAR} --independent")).unwrap().training.features,
        ["x"]
    );
}

#[test]
fn identifier_is_repeated_from_twenty_values_and_a_tenth_of_the_rows() {
    let find_error_kind = |row_count, distinct_count: usize| {
        let table =
            generate_with_column("user_id", row_count, |row| (row % distinct_count).to_string());
        run_split(&table, "").err().map(|error| error.kind())
    };
    assert_eq!(find_error_kind(100, 20), Some(ErrorKind::DependentRows));
    assert_eq!(find_error_kind(100, 19), None);
    assert_eq!(find_error_kind(100, 90), Some(ErrorKind::DependentRows));
    assert_eq!(find_error_kind(100, 91), None);
}

#[test]
fn time_series_splits_in_input_order_require_ascending_dates() {
    let descending = generate_with_column("sold", 12, |row| format_date(12 - row));
    assert_error(
        run_split(&descending, "--split timeseries"),
        ErrorKind::DependentRows,
        &["time", "independent"],
    );
    let find_first_train_row = |table: &str, arguments: &str| {
        let result = run_split(table, &format!("--split timeseries {arguments}")).unwrap();
        result.splits.iter().next().unwrap().train[0]
    };
    assert_eq!(find_first_train_row(&descending, "--time sold"), 10);
    assert_eq!(find_first_train_row(&descending, "--independent"), 0);
    assert_eq!(find_first_train_row(&generate_with_column("sold", 12, format_date), ""), 0);
}

#[test]
fn dropped_rows_are_counted_for_each_column() {
    let input =
        run_score("y_true,y_pred 1,2 ,3 4, 5, 6,6", "regression --drop-missing").unwrap().input;
    assert_eq!(input.dropped, 3);
    assert_eq!(
        input.dropped_by_column,
        [("y_true".to_owned(), 1), ("y_pred".to_owned(), 2)].into()
    );
}

#[test]
fn truth_column_of_a_model_file_is_the_prediction_only_without_another_candidate() {
    let score_model_file = |rows: &str| {
        let truth = create_input("truth.csv", "id,label 1,0 2,1 3,1 4,0");
        let options = parse_options("classification --id id --truth label --metric accuracy");
        score::run(
            vec![create_input("model.csv", rows)],
            Some(truth),
            &options,
            RunSettings::default(),
        )
    };
    assert_eq!(get_value(score_model_file("id,label 1,0 2,1 3,0 4,1"), "accuracy"), 0.5);
    assert_eq!(
        get_value(score_model_file("id,label,y_score 1,0,0.9 2,1,0.9 3,1,0.9 4,0,0.1"), "accuracy"),
        0.75
    );
    assert_eq!(
        get_value(score_model_file("id,label,y_pred 1,0,1 2,1,0 3,1,0 4,0,0"), "accuracy"),
        0.25
    );
    assert_error(
        score_model_file("id,label,guess 1,0,1 2,1,0 3,1,0 4,0,0"),
        ErrorKind::ColumnRole,
        &["pred"],
    );
}

#[test]
fn numpy_seed_without_shuffling_replays_group_k_fold() {
    // scikit-learn assigns the largest group first, and among equal ones the last in sorted order.
    let result =
        run_split("g 10 10 9 9 -1 -1", "--group g --folds 3 --no-shuffle --numpy-seed 0").unwrap();
    let test_rows: Vec<_> = result.splits.iter().map(|split| split.test).collect();
    assert_eq!(test_rows, [[0, 1], [2, 3], [4, 5]]);
}
