//! Properties that every learner has.

use std::assert_matches;
use std::num::ParseIntError;
use std::sync::Arc;

use models::ndarray::{Array2, ArrayView2, ShapeBuilder, array};
use models::{
    BoxedModel, Context, Error, InputError, Learner, ModelSpec, Pipeline, Result, Scores, Task,
    TaskKind, Training, classifier, regressor, scoring_classifier,
};

use crate::fixtures::{assert_close, build_learner, compute_scores, generate_uniform};

const LINEAR_SPECS: [&str; 5] = ["linear", "ridge", "ridge:degree=2,scale=true", "svm", "logistic"];
const BASELINE_SPECS: [&str; 2] = ["mean", "majority"];

fn fit_rows<T: Task>(
    spec: &str,
    data: Training<T>,
    rows: Option<&[usize]>,
) -> Result<BoxedModel<T>> {
    match rows {
        Some(rows) => build_learner(spec, &[]).fit(&data.subset(rows)?.as_training()),
        None => build_learner(spec, &[]).fit(&data),
    }
}

/// Fits `rows` of `features`, or all of them, to the target 0, 1, 2, 0, ... Returns a regressor's
/// predictions or a classifier's scores for `test_features`.
fn fit_and_predict(
    spec: &str,
    features: ArrayView2<f64>,
    weights: &[f64],
    rows: Option<&[usize]>,
    test_features: ArrayView2<f64>,
) -> Result<Vec<f64>> {
    let labels: Vec<u32> = (0..features.nrows() as u32).map(|row| row % 3).collect();
    if spec.parse::<ModelSpec>().unwrap().task() == TaskKind::Classification {
        let data = Training::classification(features.reborrow(), &labels, 3)?;
        let model = fit_rows(spec, data.with_weights(weights)?, rows)?;
        return Ok(compute_scores(&model, test_features));
    }
    let target: Vec<f64> = labels.into_iter().map(f64::from).collect();
    let data = Training::regression(features.reborrow(), &target)?;
    fit_rows(spec, data.with_weights(weights)?, rows)?.predict(test_features)
}

#[test]
fn integer_weights_equal_replicated_rows_in_column_major_layout() {
    let weights: Vec<f64> = (0..16).map(|row| f64::from(row % 4)).collect();
    let replicated_rows: Vec<usize> = (0..16).flat_map(|row| vec![row; row % 4]).collect();
    for column_count in [0, 1, 3, 14] {
        let mut features = Array2::zeros((16, column_count).f());
        features.assign(&generate_uniform(8, 16, column_count));
        features.row_mut(0).fill(f64::NAN);
        let test_features = generate_uniform(9, 3, column_count);
        for spec in LINEAR_SPECS.into_iter().chain(BASELINE_SPECS) {
            // Without features, the SVM's decision values are ties, which rounding error decides.
            if spec == "svm" && column_count == 0 {
                continue;
            }
            let predict = |weights, rows| {
                fit_and_predict(spec, features.view(), weights, rows, test_features.view()).unwrap()
            };
            let expected = predict(&[1.0; 16], Some(&replicated_rows));
            assert_close(&predict(&weights, None), &expected, 1e-6, spec);
        }
    }
}

#[test]
fn scaling_the_weights_equals_scaling_the_penalty_inversely() {
    let features = generate_uniform(13, 16, 3);
    let weights: Vec<f64> = (0..16).map(|row| f64::from(1 + row % 4)).collect();
    let scaled_weights: Vec<f64> = weights.iter().map(|weight| 10.0 * weight).collect();
    let predict = |spec, weights| {
        fit_and_predict(spec, features.view(), weights, None, features.view()).unwrap()
    };
    for (spec, equivalent_spec) in [
        ("ridge:alpha=5", "ridge:alpha=0.5"),
        ("ridge:alpha=5,scale=true", "ridge:alpha=0.5,scale=true"),
        ("logistic:c=0.2", "logistic:c=2"),
        ("svm:c=0.2", "svm:c=2"),
        ("linear", "linear"),
        ("mean", "mean"),
        ("majority", "majority"),
    ] {
        assert_close(
            &predict(spec, &scaled_weights),
            &predict(equivalent_spec, &weights),
            1e-6,
            spec,
        );
    }
}

#[test]
fn non_finite_feature_is_reported_with_its_row_and_column() {
    for (column_count, value) in
        [(2, f64::NAN), (2, f64::INFINITY), (9, f64::NAN), (9, f64::NEG_INFINITY)]
    {
        let mut features = generate_uniform(10, 6, column_count);
        features[[4, 1]] = value;
        for spec in LINEAR_SPECS {
            assert_matches!(
                fit_and_predict(spec, features.view(), &[1.0; 6], None, features.view()),
                Err(Error::Input(InputError::Value { row: 4, column: Some(1), .. })),
                "{spec}"
            );
        }
    }
}

#[test]
fn extreme_feature_scales_give_finite_predictions_or_an_error() {
    for (row_count, column_count) in [(1, 0), (1, 2), (7, 0), (7, 2), (4, 6)] {
        let weights = vec![1.0; row_count];
        for scale in [0.0, 1e-310, 1e-160, 1e100, 1e160, 1e308] {
            let features = generate_uniform(11, row_count, column_count) * scale;
            for spec in LINEAR_SPECS.into_iter().chain(BASELINE_SPECS) {
                match fit_and_predict(spec, features.view(), &weights, None, features.view()) {
                    Ok(values) => assert!(values.iter().all(|value| value.is_finite()), "{spec}"),
                    Err(Error::Overflow { .. }) if scale == 1e-310 => {}
                    Err(Error::Overflow { .. } | Error::NotConverged { .. }) if scale > 1e50 => {}
                    Err(error) => panic!("{spec} at scale {scale:e}: {error}"),
                }
            }
        }
    }
}

#[test]
fn subsets_and_pipelines_preserve_original_indices_and_context() {
    let features = generate_uniform(12, 4, 1);
    let context: Context = Arc::new("towns");
    let data = Training::regression(features.view(), &[0.0; 4]).unwrap().with_context(&context);
    let subset = data.subset(&[3, 1, 2]).unwrap().as_training().subset(&[2, 0]).unwrap();
    let index_predictor = regressor(|data| {
        assert_eq!(data.context().unwrap().downcast_ref(), Some(&"towns"));
        let indices = vec![data.original_index(0) as f64, data.original_index(1) as f64];
        Ok(move |_: ArrayView2<f64>| Ok(indices.clone()))
    });
    let model = Pipeline::new(index_predictor).scale().fit(&subset.as_training()).unwrap();
    assert_eq!(model.predict(array![[0.0], [0.0]].view()).unwrap(), [2.0, 3.0]);
}

#[test]
fn closure_errors_are_preserved_and_its_labels_are_validated() {
    let features = array![[0.0], [1.0]];
    let data = Training::classification(features.view(), &[0, 1], 2).unwrap();
    let predict_constant = |label_text: &'static str| {
        let learner = classifier(move |_| {
            let label: u32 = label_text.parse()?;
            Ok(move |features: ArrayView2<f64>| Ok(vec![label; features.nrows()]))
        });
        learner.fit(&data)?.predict(features.view())
    };
    assert_eq!(predict_constant("1").unwrap(), [1, 1]);
    assert_matches!(predict_constant("cat"), Err(Error::Custom(error)) if error.is::<ParseIntError>());
    assert_matches!(
        predict_constant("2"),
        Err(Error::Input(InputError::Value { argument: "predicted", row: 0, .. }))
    );
}

#[test]
fn scoring_closure_predicts_the_first_highest_score_and_its_scores_are_validated() {
    let features = array![[0.0], [1.0]];
    let data = Training::classification(features.view(), &[0, 1], 2).unwrap();
    let predict_from_scores = |values: Array2<f64>| {
        let learner = scoring_classifier(move |_| {
            let scores = Scores::from_decision_values(values.clone());
            Ok(move |_: ArrayView2<f64>| Ok(scores.clone()))
        });
        learner.fit(&data)?.predict(features.view())
    };
    assert_eq!(predict_from_scores(array![[-1.0, 2.0], [3.0, 3.0]]).unwrap(), [1, 0]);
    assert_matches!(
        predict_from_scores(array![[1.0], [3.0]]),
        Err(Error::ColumnCount { argument: "scores", found: 1, expected: 2 })
    );
    assert_matches!(
        predict_from_scores(array![[-1.0, f64::NAN], [3.0, 3.0]]),
        Err(Error::Input(InputError::Value { argument: "scores", row: 0, column: Some(1), .. }))
    );
}
