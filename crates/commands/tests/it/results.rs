//! A result is plain data: after a round trip through JSON it gives the same JSON and document.

use commands::{
    CommandResult, RenderContext, RunSettings, catalog, datasets, describe, diagnose, score, tune,
    validate,
};
use serde::de::DeserializeOwned;

use crate::fixtures::*;

#[track_caller]
fn assert_round_trip<R: CommandResult + DeserializeOwned>(result: commands::Result<R>) {
    let result = result.unwrap();
    let json = serde_json::to_string(&result).unwrap();
    let restored: R = serde_json::from_str(&json).unwrap();
    assert_eq!(serde_json::to_string(&restored).unwrap(), json);
    let context = RenderContext::default();
    assert_eq!(
        restored.to_document(&context).to_html(&context.style),
        result.to_document(&context).to_html(&context.style)
    );
}

#[test]
fn every_result_survives_a_json_round_trip() {
    let table = generate_table("y_true,weak,strong,site", 40, |row| {
        let class = row % 2;
        format!(
            "{class},{:.3},{:.3},{}",
            generate_noise(row),
            0.3 * class as f64 + 0.7 * generate_noise(row + 50),
            row / 10
        )
    });
    let input = || create_input("in.csv", &table);
    let settings = RunSettings { compute_figures: true, ..RunSettings::default() };
    for arguments in [
        "classification --score weak --score strong --by site --threshold cost:fp=1,fn=3 --baseline weak --require f1.gain>=0",
        "classification --score strong --fold site",
        "regression --pred weak --metric mape,mae",
        "multilabel --pred site",
        "clustering --pred site --features weak",
    ] {
        assert_round_trip(score::run(vec![input()], None, &parse_options(arguments), settings));
    }
    for arguments in [
        "--model linear --model mean",
        "--model ridge --split loo",
        "--model ridge --split bootstrap --repeats 3",
    ] {
        assert_round_trip(validate::run(
            input(),
            &parse_options(&format!("--target strong {arguments}")),
            settings,
        ));
    }
    let grid = "--target y_true --model logistic --grid c=0.1,1";
    assert_round_trip(tune::run(input(), &parse_options(grid), settings));
    assert_round_trip(diagnose::run(
        input(),
        &parse_options(&format!("{grid} --permutations 3 --draws 2")),
        settings,
    ));
    assert_round_trip(describe::run(input(), &parse_options(""), settings));
    assert_round_trip(run_compare(&table, "--over datasets --models y_true,weak,strong"));
    assert_round_trip(run_split(&table, "--folds 3"));
    assert_round_trip(catalog::run(None));
    assert_round_trip(datasets::run());
}

#[test]
fn baseline_r2_is_exactly_zero() {
    let table =
        generate_table("y_true,y_pred", 50, |row| format!("{},0.5", generate_noise(row) + 0.1));
    let result = run_score(&table, "regression").unwrap();
    assert_eq!(result.comparison.models[0].find_metric("r2").unwrap().trivial, Some(Some(0.0)));
}
