//! Verdicts and requirements.

use crate::fixtures::{TestDirectory, assert_near};

const BOTH: &str = "score classification in.csv --score weak --score strong";

#[test]
fn gain_is_positive_when_better_also_for_a_loss() {
    let directory = TestDirectory::with_scores(400);
    for metric in ["roc_auc", "log_loss"] {
        let run_gate = |baseline| {
            directory.run_command(&format!(
                r#"{BOTH} --baseline {baseline} --require "{metric}.gain.low>=0""#
            ))
        };
        assert_eq!(run_gate("weak").status.code(), Some(0));
        let failed = run_gate("strong");
        assert_eq!(failed.status.code(), Some(1));
        assert!(
            String::from_utf8_lossy(&failed.stderr)
                .contains(&format!("weak fails {metric}.gain.low>=0"))
        );
    }
}

#[test]
fn undefined_metric_fails_its_requirement() {
    let output = TestDirectory::with_rows("y_true,y_pred 1,1 1,1")
        .run_command(r#"score regression in.csv --require "r2>=0""#);
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn requirement_that_cannot_be_evaluated_is_a_usage_error() {
    let directory = TestDirectory::with_scores(20);
    directory.assert_usage_error(&format!(r#"{BOTH} --require "f1.gain>=0""#), &["--baseline"]);
    directory.assert_usage_error(
        &format!(r#"{BOTH} --require "f1.low>=0" --no-intervals"#),
        &["--no-intervals"],
    );
    directory.assert_usage_error(&format!("{BOTH} --baseline week"), &["did you mean \"weak\""]);
}

#[test]
fn verdict_names_the_better_model_or_is_inconclusive() {
    assert!(
        TestDirectory::with_scores(400).capture_text(BOTH).contains("strong is better than weak")
    );
    let identical_models = TestDirectory::with_rows("y_true,a,b 1,1,1 0,1,1 0,0,0");
    assert!(
        identical_models
            .capture_text("score classification in.csv --pred a --pred b")
            .contains("cannot tell a and b apart")
    );
}

#[test]
fn pairs_come_in_the_order_given_with_holms_adjustment() {
    let directory =
        TestDirectory::with_rows(&format!("y_true,a,b,c 0,0,0,0{}", " 1,1,0,0".repeat(6)));
    let result = directory
        .capture_json("score classification in.csv --pred c --pred a --pred b --metric accuracy");
    let first = &result["comparisons"][0];
    assert_eq!([&first["a"], &first["b"], &first["test"]], ["c", "a", "mcnemar"]);
    assert_near(&first["difference"], -6.0 / 7.0);
    assert_near(&first["p_value"], 2.0 / 64.0);
    assert_near(&first["p_adjusted"], 6.0 / 64.0);
}

#[test]
fn scores_over_folds_get_the_corrected_test() {
    let directory = TestDirectory::with_rows("fold,a,b 1,0.9,0.6 2,0.8,0.7");
    directory.assert_usage_error("compare in.csv --over folds", &["--folds"]);
    // The differences' variance is 0.02, times 1/2 + 1. On one degree of freedom, t is Cauchy.
    let expected = 1.0 - (0.2 / 0.03_f64.sqrt()).atan() / std::f64::consts::FRAC_PI_2;
    assert_near(
        &directory.capture_json("compare in.csv --over folds --folds 2")["comparisons"][0]["p_value"],
        expected,
    );
}

#[test]
fn files_of_scores_are_paired_on_their_data_sets() {
    let directory = TestDirectory::new(&[
        ("a.csv", "dataset,loss\nx,1\ny,10\nz,100\n"),
        ("b.csv", "dataset,loss\nz,103\nx,2\ny,12\n"),
    ]);
    let result = directory
        .capture_json("compare a.csv b.csv --value loss --over datasets --lower-is-better");
    assert_near(&result["models"][0]["rank"], 1.0);
    assert_near(&result["comparisons"][0]["p_value"], 0.25);
}

#[test]
fn requirement_tolerates_only_rounding_error() {
    let directory =
        TestDirectory::with_rows(&format!("y_true,a,b 1,0,0 1,0,1{}", " 0,0,0".repeat(8)));
    let run_gate = |bound| {
        directory.run_command(&format!(r#"score classification in.csv --pred a --pred b --baseline a --require "accuracy.gain>={bound}""#)).status.code()
    };
    assert_eq!([run_gate("0.1"), run_gate("0.1000000001")], [Some(0), Some(1)]);
}

#[test]
fn leave_one_out_requirement_uses_the_pooled_value() {
    // The errors are 1, 1, 1 and 3: their RMSE is √3, and the mean of their RMSEs is 1.5.
    let directory = TestDirectory::with_rows("y 0 0 0 3");
    for arguments in [
        "validate in.csv --target y --model mean --split loo --predictions p.csv",
        "score regression p.csv --fold fold",
    ] {
        let result =
            directory.run_command(&format!(r#"{arguments} --metric rmse --require "rmse<=1.6""#));
        assert_eq!(result.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&result.stdout).contains("is 1.7321"));
    }
}

#[test]
fn any_column_of_the_same_names_pairs_the_rows() {
    let directory = TestDirectory::new(&[
        ("a.csv", "set,by,v\nx,a,1\ny,a,10\nz,a,100\n"),
        ("b.csv", "set,by,v\nz,b,103\nx,b,2\ny,b,12\n"),
    ]);
    assert_near(
        &directory.capture_json("compare a.csv b.csv --value v --over datasets")["comparisons"][0]
            ["p_value"],
        0.25,
    );
}

#[test]
fn model_with_failed_runs_is_not_skipped() {
    TestDirectory::with_rows("a,b,c 0.5,0.6,0.7 0.5,0.6,OOM 0.4,0.3,OOM")
        .assert_usage_error("compare in.csv --over datasets", &["\"c\"", "--models"]);
}

#[test]
fn summary_rows_and_repeated_data_sets_are_rejected() {
    let directory = TestDirectory::with_rows("fold,a,b,c 1,.8,.7,81% 2,.9,.6,70% mean,.85,.65,75%");
    let arguments = "compare in.csv --over folds --folds 2";
    directory.assert_usage_error(arguments, &["line 4", "fold!=mean"]);
    assert!(
        directory
            .capture_text(&format!("{arguments} --where fold!=mean"))
            .contains("not numeric: \"c\"")
    );
    TestDirectory::with_rows("dataset,seed,a,b x,1,.8,.7 x,2,.9,.6")
        .assert_usage_error("compare in.csv --over datasets", &["line 3"]);
}

#[test]
fn folds_are_not_paired_on_an_arbitrary_text_column() {
    let directory =
        TestDirectory::new(&[("a.csv", "v,gpu\n1,x\n5,y\n"), ("b.csv", "v,gpu\n2,y\n6,x\n")]);
    assert_near(
        &directory.capture_json("compare a.csv b.csv --value v --over folds --folds 2")["models"]
            [1]["rank"],
        1.0,
    );
}

#[test]
fn biases_of_opposite_signs_get_no_winner() {
    let directory =
        TestDirectory::with_rows("y_true,a,b 0,-2,0 0,0,2 0,-2.1,0 0,0,2 0,-2,0.05 0,0,2");
    let text =
        directory.capture_text("score regression in.csv --pred a --pred b --metric mean_error");
    assert!(text.contains("either side") && !text.contains("is better than"));
}
