use std::assert_matches;

use models::ndarray::{Array2, array};
use models::{Error, Feature, InputError, Learner, Limit, ModelSpec, Pipeline, Ridge, Training};

use crate::fixtures::{
    assert_close, build_learner, fit_regressor, generate_uniform, get_linear_fit, list_parameters,
};

#[test]
fn polynomial_terms_are_named_and_reported_in_unscaled_units() {
    let features = generate_uniform(7, 30, 2) * 5.0 + 2.0;
    let target: Vec<f64> = features.outer_iter().map(|x| 4.0 + 3.0 * x[0] * x[0] * x[1]).collect();
    let fit = get_linear_fit(
        &fit_regressor("ridge:alpha=1e-13,degree=3,scale=true", &features, &target),
        2,
    );
    let names: Vec<_> = fit.coefficients.iter().map(|term| &term.name).collect();
    assert_eq!(names, ["a", "b", "a^2", "a*b", "b^2", "a^3", "a^2*b", "a*b^2", "b^3"]);
    assert_close(
        &list_parameters(&fit),
        &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 3.0, 0.0, 0.0, 4.0],
        1e-9,
        "cubic",
    );
}

#[test]
fn scaling_only_centres_a_constant_feature_and_standardises_a_tiny_one() {
    let features = array![[0.7, 1e-18, 0.3], [0.7, 3e-18, 0.1 + 0.2]];
    let model = fit_regressor("ridge:alpha=2,scale=true", &features, &[0.0, 4.0]);
    // The scaled feature is ∓1, so its coefficient is 4 / (2 + alpha).
    assert_close(&model.predict(array![[0.9, 5e-18, 0.4]].view()).unwrap(), &[5.0], 1e-12, "scale");
}

#[test]
fn unseen_level_is_encoded_as_the_training_mean() {
    let town = Feature::categorical("town", ["east", "north", "west"].map(String::from).into());
    let features = array![[0.0], [2.0], [2.0], [2.0]];
    let data = Training::regression(features.view(), &[1.0, 4.0, 5.0, 6.0]).unwrap();
    let model = build_learner("linear", &[town]).fit(&data).unwrap();
    assert_close(
        &model.predict(array![[0.0], [1.0], [2.0]].view()).unwrap(),
        &[1.0, 4.0, 5.0],
        1e-14,
        "towns",
    );
    assert!(model.linear_fit(&["town".into()]).unwrap().redundant_features().eq(["town=west"]));
    assert_matches!(
        model.predict(array![[0.0], [3.0]].view()),
        Err(Error::Input(InputError::Value { row: 1, column: Some(0), value: 3.0, .. }))
    );
}

#[test]
fn exceeding_a_size_limit_is_an_error() {
    let spec: ModelSpec = "linear:degree=100".parse().unwrap();
    assert_matches!(
        spec.build_learner(&vec![Feature::numeric("a"); 13]).err(),
        Some(Error::LimitExceeded { limit: Limit::Features, column: None })
    );
    let zero = Array2::zeros((1, 1));
    let target = vec![0.0; 50_000];
    for (column_count, degree, expected) in
        [(400, 2, Limit::ExpandedValues), (6_000, 1, Limit::MatrixOrder), (500, 2, Limit::Features)]
    {
        let features = zero.broadcast((50_000, column_count)).unwrap();
        let data = Training::regression(features, &target).unwrap();
        let error = Pipeline::new(Ridge::new()).polynomial(degree).fit(&data).err();
        assert_matches!(error, Some(Error::LimitExceeded { limit, column: None }) if limit == expected);
    }
}

#[test]
fn powers_of_a_timestamp_are_accurate_despite_its_offset() {
    const OFFSET: f64 = 1.7e9;
    let features = Array2::from_shape_fn((12, 2), |(row, column)| {
        [(row * row % 7) as f64, OFFSET + row as f64][column]
    });
    let target = Vec::from_iter(
        features.outer_iter().map(|x| (x[1] - OFFSET) * (x[1] - OFFSET + 2.0 * x[0])),
    );
    let model = fit_regressor("linear:degree=2", &features, &target);
    assert_close(
        &model.predict(array![[1.0, OFFSET + 20.0]].view()).unwrap(),
        &[440.0],
        1e-12,
        "extrapolation",
    );
    let fit = get_linear_fit(&model, 2);
    let get_value = |term: usize| fit.coefficients[term].value.unwrap();
    let ratios = [
        fit.intercept / (OFFSET * OFFSET),
        get_value(0) / OFFSET,
        get_value(1) / OFFSET,
        get_value(3),
        get_value(4),
    ];
    assert_close(&ratios, &[1.0, -2.0, -2.0, 2.0, 1.0], 1e-12, "(b - OFFSET)² + 2a(b - OFFSET)");
}
