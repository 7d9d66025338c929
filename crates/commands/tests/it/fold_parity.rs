//! `score` on out-of-fold predictions gives what `validate` gave when it made them.

use commands::{RunSettings, validate};

use crate::fixtures::*;

#[track_caller]
fn assert_close(actual: Option<f64>, expected: Option<f64>, context: &str) {
    assert_eq!(actual.is_some(), expected.is_some(), "{context}");
    if let Some((actual, expected)) = actual.zip(expected) {
        assert!(
            approx::relative_eq!(actual, expected, max_relative = 1e-9),
            "{context}: {actual} != {expected}"
        );
    }
}

#[test]
fn estimates_and_comparisons_are_the_same_through_both_commands() {
    let table = generate_table("x,y,class,w,site", 60, |row| {
        let x = generate_noise(row);
        let y = x + generate_noise(row + 100);
        format!("{x},{y},{},{},s{}", u8::from(y > 1.0), 1 + row % 3, row / 4)
    });
    let tasks = [
        (
            "regression",
            "--target y --model linear --model mean",
            "--pred linear --pred mean",
            "mse,r2",
        ),
        (
            "classification",
            "--target class --model logistic --model majority",
            "--pred logistic --pred majority",
            "accuracy,f1_macro",
        ),
    ];
    let designs = [
        ("", ""),
        ("", "--weight w"),
        ("", "--group site"),
        ("--repeats 2", "--weight w --group site"),
        ("--repeats 3", ""),
        ("--split loo", ""),
        ("--split holdout", "--weight w"),
        ("--split holdout --repeats 8", ""),
    ];
    for (task, models, columns, metrics) in tasks {
        for (splitting, design) in designs {
            let shared = format!("--metric {metrics} {design}");
            let options = parse_options(&format!("{models} --features x {splitting} {shared}"));
            let settings = RunSettings { keep_predictions: true, ..RunSettings::default() };
            let validated =
                validate::run(create_input("in.csv", &table), &options, settings).unwrap();
            let mut predictions = Vec::new();
            validated.predictions.unwrap().write_csv(&mut predictions, None).unwrap();
            let predictions = String::from_utf8(predictions).unwrap();
            let scored =
                run_score(&predictions, &format!("{task} {columns} --fold fold {shared}")).unwrap();

            let context = format!("{task} {splitting} {design}");
            let expected = validated.comparison;
            let actual = scored.comparison;
            assert_eq!(actual.leave_one_out, expected.leave_one_out, "{context}");
            for (actual, expected) in actual.models.iter().zip(&expected.models) {
                for ((_, actual), (_, expected)) in actual.metrics.iter().zip(&expected.metrics) {
                    assert_close(actual.value, expected.value, &context);
                    assert_close(actual.pooled.flatten(), expected.pooled.flatten(), &context);
                    assert_close(
                        actual.interval.map(|each| each.low),
                        expected.interval.map(|each| each.low),
                        &context,
                    );
                    assert_close(
                        actual.interval.map(|each| each.high),
                        expected.interval.map(|each| each.high),
                        &context,
                    );
                }
            }
            assert_eq!(actual.comparisons.len(), 2, "{context}");
            for (actual, expected) in actual.comparisons.iter().zip(&expected.comparisons) {
                assert_eq!(actual.test, expected.test, "{context}");
                assert_close(actual.difference, expected.difference, &context);
                assert_close(actual.low, expected.low, &context);
                assert_close(actual.p_value, expected.p_value, &context);
            }
        }
    }
}

#[test]
fn label_that_looks_like_a_formula_is_written_as_text_and_read_back() {
    let table = generate_table("x,y", 20, |row| format!("{},{}", row % 2, ["=1+1", "-3"][row % 2]));
    let settings = RunSettings { keep_predictions: true, ..RunSettings::default() };
    let validated = validate::run(
        create_input("in.csv", &table),
        &parse_options("--target y --model svm"),
        settings,
    );
    let mut predictions = Vec::new();
    validated.unwrap().predictions.unwrap().write_csv(&mut predictions, None).unwrap();
    let predictions = String::from_utf8(predictions).unwrap();
    assert!(!predictions.contains(",=1+1") && predictions.contains(",-3,"), "{predictions}");
    let result = run_score(&predictions, "classification --fold fold").unwrap();
    assert_eq!(result.comparison.models[0].confusion.as_ref().unwrap().labels, ["-3", "=1+1"]);
}
