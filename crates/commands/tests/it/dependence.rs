//! `score` accounts for the groups and times that options name or that it detects.

use commands::score::ScoreResult;
use commands::{RunSettings, diagnose};

use crate::fixtures::*;

fn score_mean_error(table: &str, arguments: &str) -> ScoreResult {
    run_score(table, &format!("regression --metric mean_error {arguments}")).unwrap()
}

fn get_bounds(result: &ScoreResult) -> (f64, f64) {
    result.comparison.models[0].metrics[0].1.bounds().unwrap()
}

fn compute_width(result: &ScoreResult) -> f64 {
    let (low, high) = get_bounds(result);
    high - low
}

#[test]
fn every_repeated_identifier_is_a_group_column() {
    let table = generate_table("rowId,userId,item_id,y_true,y_pred", 600, |row| {
        let user = row / 20;
        let item = row % 20;
        let error =
            generate_noise(user) + generate_noise(100 + item) + 0.2 * generate_noise(200 + row);
        format!("{row},{user},{item},0,{error}")
    });
    let detected = score_mean_error(&table, "");
    assert_eq!(detected.dependence.groups, ["userId", "item_id"]);
    assert_eq!(
        get_bounds(&detected),
        get_bounds(&score_mean_error(&table, "--independent --group userId --group item_id"))
    );
    assert_eq!(get_bounds(&detected), get_bounds(&score_mean_error(&table, "--group item_id")));

    let independent = score_mean_error(&table, "--independent");
    assert_eq!(independent.dependence.groups, [""; 0]);
    assert_eq!(
        independent.comparison.models[0].metrics[0].1.value,
        detected.comparison.models[0].metrics[0].1.value
    );
    assert!(compute_width(&detected) > 3.0 * compute_width(&independent));
}

#[test]
fn time_column_is_detected_by_its_name_and_values() {
    let generate_series = |column: &str, row_count, format_time: fn(usize) -> String| {
        generate_table(&format!("{column},y_true,y_pred"), row_count, |row| {
            let moving_sum: f64 = (row..row + 8).map(generate_noise).sum();
            format!("{},0,{moving_sum}", format_time(row))
        })
    };
    let format_date = |row: usize| format!("{}-{:02}-01", 2000 + row / 12, row % 12 + 1);
    let format_integer = |row: usize| row.to_string();
    let cases = [
        (generate_series("Date", 120, format_date), Some("Date")),
        (generate_series("week", 120, format_integer), Some("week")),
        (generate_series("time", 120, format_integer), None),
        (generate_series("date", 29, format_date), None),
        (generate_series("date", 120, |row| format!("day {row}")), None),
        (generate_series("born", 120, format_date), None),
    ];
    for (table, expected) in cases {
        let detected = score_mean_error(&table, "");
        assert_eq!(detected.dependence.time.as_deref(), expected);
        let width_ratio =
            compute_width(&detected) / compute_width(&score_mean_error(&table, "--independent"));
        assert!(
            if expected.is_some() { width_ratio > 1.5 } else { width_ratio == 1.0 },
            "{expected:?}: {width_ratio}"
        );
    }
    let named = score_mean_error(&generate_series("born", 120, format_date), "--time born");
    assert_eq!(named.dependence.time.as_deref(), Some("born"));
}

#[test]
fn repeating_out_of_fold_predictions_does_not_narrow_the_interval() {
    let generate_repeats = |repeat_count: usize| {
        generate_table("row,fold,y_true,y_pred", 100 * repeat_count, |index| {
            let row = index % 100;
            format!("{row},{},0,{}", index / 100 * 5 + row % 5, generate_noise(row))
        })
    };
    let [single, repeated] = [1, 10]
        .map(|count| compute_width(&score_mean_error(&generate_repeats(count), "--fold fold")));
    assert!(repeated > 0.9 * single, "{repeated} against {single}");
}

#[test]
fn probability_column_named_like_an_identifier_is_not_a_group() {
    let table = generate_table("y_true,p_en,p_id", 100, |row| {
        let probability = (row % 31 + 1) as f64 / 32.0;
        format!("{},{},{probability}", ["en", "id"][row % 2], 1.0 - probability)
    });
    assert_eq!(
        run_score(&table, "classification --proba p_ --metric accuracy").unwrap().dependence.groups,
        [""; 0]
    );
}

#[test]
fn test_against_the_baseline_is_the_paired_test_of_two_models() {
    let table = generate_table("y_true,y_pred,majority,part", 60, |row| {
        let is_positive = row % 3 == 0;
        format!(
            "{},{},0,{}",
            u8::from(is_positive),
            u8::from(is_positive != (row % 7 == 0)),
            row % 5
        )
    });
    for design in ["", "--group part", "--fold part"] {
        let single = run_score(&table, &format!("classification {design}")).unwrap();
        let models = "--pred y_pred --pred majority --metric accuracy,balanced_accuracy";
        let paired = run_score(&table, &format!("classification {models} {design}")).unwrap();
        for comparison in paired.comparison.comparisons {
            let result = single.comparison.models[0].find_metric(&comparison.metric).unwrap();
            let actual = result.trivial_p_value.flatten().unwrap();
            approx::assert_relative_eq!(actual, comparison.p_value.unwrap(), max_relative = 1e-9);
        }
    }
}

#[test]
fn permutation_test_does_not_credit_a_trend_that_a_feature_shares() {
    let table = generate_table("week,x,y", 80, |row| {
        format!(
            "{row},{},{}",
            row as f64 + generate_noise(row),
            row as f64 + generate_noise(row + 100)
        )
    });
    let diagnose_with = |arguments: &str| {
        let options = format!(
            "--target y --features x --model linear --permutations 39 --draws 2 {arguments}"
        );
        diagnose::run(
            create_input("in.csv", &table),
            &parse_options(&options),
            RunSettings::default(),
        )
        .unwrap()
    };
    assert_eq!(diagnose_with("--independent").permutation.p_value, Some(0.025));
    let detected = diagnose_with("");
    assert_eq!(detected.time.as_deref(), Some("week"));
    assert_eq!(detected.permutation.p_value, None);
}
