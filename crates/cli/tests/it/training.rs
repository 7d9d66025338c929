//! `validate`, `tune` and `diagnose`.

use serde_json::json;

use crate::fixtures::{TestDirectory, assert_near};

#[test]
fn written_predictions_score_as_they_were_validated() {
    let directory = TestDirectory::new(&[]);
    let runs = [
        ("regression", "diabetes --model ridge --repeats 2", "mse"),
        ("regression", "diabetes --model linear --split bootstrap --repeats 5", "r2"),
        ("regression", "diabetes --model linear --split timeseries", "mae"),
        (
            "classification",
            "breast-cancer --features mean_radius --model svm --split holdout",
            "roc_auc",
        ),
        ("classification", "iris --model logistic", "f1_macro"),
    ];
    for (task, run, metric) in runs {
        let validated = directory
            .capture_metrics(&format!("validate {run} --metric {metric} --predictions p.csv"));
        let scored =
            directory.capture_metrics(&format!("score {task} p.csv --fold fold --metric {metric}"));
        for key in ["value", "low", "high", "pooled"] {
            assert_near(&scored[metric][key], validated[metric][key].as_f64().unwrap());
        }
    }
}

#[test]
fn corrected_t_on_bootstrap_samples_counts_each_training_row_once() {
    let result = TestDirectory::new(&[]).capture_json(
        "validate diabetes --model mean --split bootstrap --repeats 2 --metric max_error --level 0.5",
    );
    let max_error = &result["models"][0]["metrics"]["max_error"];
    let tested: f64 = (0..2).map(|split| result["splits"][split]["test"].as_f64().unwrap()).sum();
    let [first, second] = [0, 1].map(|split| max_error["splits"][split].as_f64().unwrap());
    // The upper quartile of t on one degree of freedom is 1.
    let variance = (first - second).powi(2) / 2.0 * (0.5 + tested / (2.0 * 442.0 - tested));
    assert_near(&max_error["high"], (first + second) / 2.0 + variance.sqrt());
}

#[test]
fn identifiers_are_left_out_and_text_is_encoded() {
    let directory = TestDirectory::with_rows("user_id,town,y 1,a,1 2,b,3 3,a,1 4,b,3");
    let result =
        directory.capture_json("validate in.csv --target y --model linear --folds 2 --no-shuffle");
    assert_eq!((&result["features"], &result["left_out"]), (&json!(["town"]), &json!(["user_id"])));
    assert_near(&result["models"][0]["metrics"]["mse"]["value"], 0.0);
}

#[test]
fn group_is_never_on_both_sides() {
    let directory = TestDirectory::with_rows("who,y a,0 b,2 a,0 b,2");
    let metrics =
        directory.capture_metrics("validate in.csv --target y --group who --model mean --folds 2");
    assert_eq!(metrics["mse"]["splits"], json!([4.0, 4.0]));
}

/// The expected values are those of `GridSearchCV`, alone and inside `cross_val_score`.
#[test]
fn search_matches_scikit_learn_in_best_and_nested_scores() {
    let result = TestDirectory::new(&[]).capture_json("tune diabetes --model ridge:scale=true --grid alpha=0.1,30,1000 --numpy-seed 1 --metric mse");
    assert_eq!(result["best"], "ridge:scale=true,alpha=0.1");
    assert_near(&result["candidates"][2]["metrics"]["mse"]["value"], 3906.7920273116897);
    assert_near(&result["nested"]["mse"]["value"], 3027.612464488933);
}

#[test]
fn decomposition_sums_to_the_loss_and_overfitting_is_detected() {
    let arguments = "diagnose diabetes --permutations 19 --draws 4 --model linear";
    let result = TestDirectory::new(&[]).capture_json(arguments);
    let part = |name: &str| result["decomposition"][name].as_f64().unwrap();
    assert_near(&result["decomposition"]["loss"], part("bias") + part("variance"));
    assert!(result["decomposition"]["noise"].is_null());
    assert_near(&result["permutation"]["p_value"], 0.05);
    let small = format!(r#"{arguments}:degree=2 --where "age<35""#);
    assert!(TestDirectory::new(&[]).capture_text(&small).contains("The model overfits"));
}

#[test]
fn line_through_a_sine_underfits_though_it_beats_the_mean() {
    let point = |step: u32| f64::from(step) / 40.0;
    let rows = (0..40).map(point).map(|x| format!(" {x},{}", (std::f64::consts::TAU * x).sin()));
    let directory = TestDirectory::with_rows(&format!("x,y{}", String::from_iter(rows)));
    let verdict = |model| {
        directory.capture_json(&format!(
            "diagnose in.csv --target y --permutations 2 --draws 2 --model {model}"
        ))["verdict"]
            .take()
    };
    let linear = verdict("linear");
    assert!(linear["train"].as_f64().unwrap() < 0.5 * linear["baseline"].as_f64().unwrap());
    assert_eq!([&linear["fit"], &verdict("linear:degree=5")["fit"]], ["underfits", "neither"]);
}

#[test]
fn invalid_runs_are_rejected_with_their_cause() {
    let directory = TestDirectory::new(&[]);
    directory.assert_usage_error("validate iri --model svm", &["iris, boston"]);
    directory.assert_usage_error(
        "validate iris --model svm --model linear",
        &["classification", "regression"],
    );
    directory.assert_usage_error(
        "validate iris --model svm --metric log_loss",
        &["--metric", "probabilities"],
    );
    directory
        .assert_usage_error("validate digits --model svm:degree=9", &["100000 expanded features"]);
    directory
        .assert_usage_error("validate iris --model svm --folds 151", &["151 folds", "at most 150"]);
    directory.assert_usage_error("tune iris --model svm --grid alpha=1,2", &["--grid", "alpha"]);
}

#[test]
fn score_columns_name_a_positive_class_that_is_not_the_default() {
    let directory = TestDirectory::new(&[]);
    for (model, columns) in [("svm", "y_pred,score_0\n"), ("logistic", "y_pred,p_0,p_1\n")] {
        directory.capture_text(&format!("validate breast-cancer --features mean_radius --model {model} --positive 0 --predictions p.csv"));
        assert!(directory.read_file("p.csv").contains(columns));
    }
}

#[test]
fn leave_one_out_chooses_by_the_pooled_value() {
    let arguments = "tune diabetes --where age<28 --features bmi,bp --model ridge --grid alpha=1,30,100,300,1000,3000 --split loo --metric";
    let [mse, rmse, mae] = ["mse", "rmse", "mae"].map(|metric| {
        TestDirectory::new(&[]).capture_json(&format!("{arguments} {metric}"))["best"].take()
    });
    assert!(rmse == mse && rmse != mae, "{mse} {rmse} {mae}");
}

#[test]
fn permutation_test_detects_signal_between_groups() {
    let rows = String::from_iter(
        (0..20).map(|row| format!(" {0},{0},{1}", row / 2, 10 * (row / 2) + row % 2)),
    );
    let result = TestDirectory::with_rows(&format!("g,x,y{rows}")).capture_json(
        "diagnose in.csv --target y --model linear --group g --permutations 19 --draws 2",
    );
    assert_near(&result["permutation"]["p_value"], 0.05);
}
