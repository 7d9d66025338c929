//! scikit-learn's answers, written by `xtask/scripts/model_references.py`.

use models::Training;
use models::ndarray::Array2;
use serde_json::{Value, from_value};

use crate::fixtures::{assert_close, learner, scores};

fn cases() -> impl Iterator<Item = Value> {
    include_str!("references.jsonl").lines().map(|line| serde_json::from_str(line).unwrap())
}

fn numbers(value: &Value) -> Vec<f64> {
    from_value(value.clone()).unwrap()
}

fn matrix(value: &Value) -> Array2<f64> {
    let rows: Vec<Vec<f64>> = from_value(value.clone()).unwrap();
    Array2::from_shape_vec((rows.len(), rows[0].len()), rows.concat()).unwrap()
}

#[test]
fn every_model_agrees_with_scikit_learn() {
    for case in cases() {
        let (features, queries) = (matrix(&case["features"]), matrix(&case["queries"]));
        let (target, weights) = (numbers(&case["target"]), numbers(&case["weights"]));
        for (spec, expected) in case["answers"].as_object().unwrap() {
            let (name, expected) = (format!("{spec} on {}", case["name"]), numbers(expected));
            if spec.starts_with("linear") || spec.starts_with("ridge") {
                let data = Training::regression(features.view(), &target).unwrap();
                let model = learner(spec, &[]).fit(&data.with_weights(&weights).unwrap()).unwrap();
                assert_close(&model.predict(queries.view()).unwrap(), &expected, 1e-11, &name);
                continue;
            }
            let labels: Vec<u32> = target.iter().map(|&label| label as u32).collect();
            let classes = expected.len() / queries.nrows();
            let data = Training::classification(features.view(), &labels, classes).unwrap();
            let model = learner(spec, &[]).fit(&data.with_weights(&weights).unwrap()).unwrap();
            // LIBSVM keeps its kernel in single precision, and a gap bounds the square of an error.
            let tolerance = if spec.starts_with("svm") { 1e-4 } else { 1e-8 };
            assert_close(&scores(&model, queries.view()), &expected, tolerance, &name);
        }
    }
}

#[test]
fn the_svm_gives_the_textbook_scores_on_five_folds_of_iris() {
    let iris = cases().next().unwrap();
    let features = matrix(&iris["features"]);
    let labels: Vec<u32> = from_value(iris["target"].clone()).unwrap();
    let data = Training::classification(features.view(), &labels, 3).unwrap();
    let correct = [0, 1, 2, 3, 4].map(|fold| {
        let (test, train): (Vec<_>, Vec<_>) = (0..150).partition(|row| row % 50 / 10 == fold);
        let model = learner("svm", &[]).fit(&data.subset(&train).unwrap().as_training()).unwrap();
        let predicted = model.predict_rows(features.view(), &test).unwrap();
        test.iter().zip(predicted).filter(|&(&row, label)| labels[row] == label).count()
    });
    assert_eq!(correct, [29, 30, 29, 29, 30]);
}
