//! The numbers that the textbook lessons print.

use serde_json::json;

use crate::fixtures::{TestDirectory, assert_near};

#[test]
fn boston_linear_fit_matches_the_textbook() {
    let result = TestDirectory::new(&[]).capture_json(r#"validate boston --features RM --where "MEDV<50" --model linear --split holdout --numpy-seed 666"#);
    assert_eq!(result["rows"], 490);
    assert_eq!(result["splits"], json!([{"train": 392, "test": 98}]));
    let model = &result["models"][0];
    assert_near(&model["fit"]["coefficients"]["RM"], 7.8608543562689555);
    assert_near(&model["fit"]["intercept"], -27.459342806705543);
    assert_near(&model["metrics"]["mse"]["value"], 24.156602134387438);
    assert_near(&model["metrics"]["rmse"]["value"], 4.914936635846635);
    assert_near(&model["metrics"]["mae"]["value"], 3.543097440946387);
    assert_near(&model["metrics"]["r2"]["value"], 0.6129316803937322);
}

#[test]
fn iris_fold_accuracies_match_the_textbook() {
    let metrics = TestDirectory::new(&[])
        .capture_metrics("validate iris --model svm:c=1 --folds 5 --no-shuffle");
    for (fold, correct_count) in [29.0, 30.0, 29.0, 29.0, 30.0].into_iter().enumerate() {
        assert_near(&metrics["accuracy"]["splits"][fold], correct_count / 30.0);
    }
}

#[test]
fn five_row_classification_report_matches_the_textbook() {
    let result = TestDirectory::with_rows("y_true,y_pred 1,1 0,0 1,1 1,0 0,0")
        .capture_json("score classification in.csv");
    let model = &result["models"][0];
    assert_eq!(model["confusion"], json!({"labels": ["0", "1"], "counts": [[2, 0], [1, 2]]}));
    assert_eq!(
        model["per_class"][0],
        json!({"label": "0", "precision": 2.0 / 3.0, "recall": 1.0, "f1": 0.8, "support": 2})
    );
}
