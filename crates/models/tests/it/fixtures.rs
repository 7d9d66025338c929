use models::ndarray::{Array2, ArrayView2};
use models::{
    BoxedLearner, BoxedModel, Classification, Feature, LinearFit, ModelSpec, Regression, Task,
    Training,
};
use proptest::test_runner::{Config, RngSeed};
use rand::prelude::*;

pub(crate) fn create_seeded_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn build_learner<T: Task>(spec: &str, features: &[Feature]) -> BoxedLearner<T> {
    spec.parse::<ModelSpec>().unwrap().learner_for(features).unwrap()
}

/// Describes a categorical feature whose levels are named 0, 1, 2 and so on.
pub(crate) fn describe_category(name: &str, level_count: usize) -> Feature {
    Feature::categorical(name, (0..level_count).map(|level| level.to_string()).collect())
}

pub(crate) fn fit_regressor(
    spec: &str,
    features: &Array2<f64>,
    target: &[f64],
) -> BoxedModel<Regression> {
    build_learner(spec, &[]).fit(&Training::regression(features.view(), target).unwrap()).unwrap()
}

pub(crate) fn fit_classifier(
    spec: &str,
    features: &Array2<f64>,
    labels: &[u32],
    class_count: usize,
) -> BoxedModel<Classification> {
    let data = Training::classification(features.view(), labels, class_count).unwrap();
    build_learner(spec, &[]).fit(&data).unwrap()
}

/// Returns the score matrix in row-major order.
pub(crate) fn compute_scores(
    model: &BoxedModel<Classification>,
    features: ArrayView2<f64>,
) -> Vec<f64> {
    model.scores(features).unwrap().unwrap().values.into_iter().collect()
}

/// Returns the coefficients, with the input columns named a, b, c and so on.
pub(crate) fn get_linear_fit(model: &BoxedModel<Regression>, column_count: usize) -> LinearFit {
    model.linear_fit(&Vec::from_iter(('a'..).take(column_count).map(String::from))).unwrap()
}

/// Lists the coefficients that are not redundant, followed by the intercept.
pub(crate) fn list_parameters(fit: &LinearFit) -> Vec<f64> {
    fit.coefficients.iter().filter_map(|term| term.value).chain([fit.intercept]).collect()
}

/// Generates a matrix of uniform values in [-1, 1).
pub(crate) fn generate_uniform(seed: u64, row_count: usize, column_count: usize) -> Array2<f64> {
    let mut rng = StdRng::seed_from_u64(seed);
    Array2::from_shape_simple_fn((row_count, column_count), || rng.random_range(-1.0..1.0))
}

/// Asserts that each value is within an absolute or a relative `tolerance` of the expected one.
#[track_caller]
pub(crate) fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64, case: &str) {
    assert_eq!(actual.len(), expected.len(), "{case}");
    for (actual, expected) in actual.iter().zip(expected) {
        let is_close =
            approx::relative_eq!(actual, expected, epsilon = tolerance, max_relative = tolerance);
        assert!(is_close, "{case}: expected {expected}, got {actual}");
    }
}
