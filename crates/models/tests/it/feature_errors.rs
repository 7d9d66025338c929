//! An error that one feature causes identifies its input column.

use std::assert_matches;

use models::ndarray::{Array2, array};
use models::{Error, Feature, Limit, ModelSpec, Regression, TaskKind, Training};

use crate::fixtures::{build_learner, describe_category, generate_uniform};

/// Fits `spec` to the target 0, 1, 0, ... and returns the error.
fn get_fit_error(spec: &str, columns: &[Feature], features: &Array2<f64>) -> Error {
    let labels = Vec::from_iter((0..features.nrows() as u32).map(|row| row % 2));
    let target = Vec::from_iter(labels.iter().copied().map(f64::from));
    let error = match spec.parse::<ModelSpec>().unwrap().task() {
        TaskKind::Regression => {
            let data = Training::regression(features.view(), &target).unwrap();
            build_learner(spec, columns).fit(&data).err()
        }
        TaskKind::Classification => {
            let data = Training::classification(features.view(), &labels, 2).unwrap();
            build_learner(spec, columns).fit(&data).err()
        }
    };
    error.expect(spec)
}

#[test]
fn feature_limit_of_a_spec_identifies_the_category_with_most_levels() {
    let spec: ModelSpec = "ridge:degree=2".parse().unwrap();
    let columns =
        [describe_category("town", 40), Feature::numeric("area"), describe_category("street", 500)];
    let error = spec.build_learner(&columns).err().unwrap();
    assert_matches!(error, Error::LimitExceeded { limit: Limit::Features, .. });
    assert_eq!(error.feature_column(), Some(2));
}

#[test]
fn limit_that_numeric_features_exceed_identifies_no_column() {
    let spec: ModelSpec = "ridge:degree=2".parse().unwrap();
    let mut columns = vec![Feature::numeric("x"); 500];
    columns.push(describe_category("town", 3));
    assert_matches!(
        spec.build_learner(&columns).err(),
        Some(Error::LimitExceeded { column: None, .. })
    );
}

#[test]
fn limits_at_fit_time_identify_the_category_with_most_levels() {
    for (row_count, expected) in [(5_001, Limit::MatrixOrder), (20_000, Limit::ExpandedValues)] {
        let features = Array2::from_shape_fn((row_count, 2), |(row, column)| (row * column) as f64);
        let columns = [Feature::numeric("area"), describe_category("ticket", row_count)];
        for spec in ["linear", "logistic"] {
            assert_matches!(
                get_fit_error(spec, &columns, &features),
                Error::LimitExceeded { limit, column: Some(1) } if limit == expected
            );
        }
    }
}

#[test]
fn overflow_identifies_the_input_column_and_not_the_expanded_one() {
    let columns = [describe_category("town", 4), Feature::numeric("a"), Feature::numeric("b")];
    // With five rows there are more features than rows, so the solvers work in the row space.
    for row_count in [5, 40] {
        let mut features = generate_uniform(16, row_count, 3);
        features
            .column_mut(0)
            .iter_mut()
            .zip(0..)
            .for_each(|(town, row)| *town = f64::from(row % 4));
        for (spec, scale) in [
            ("svm", 1e200),
            ("logistic", 1e200),
            ("ridge:degree=2", 1e200),
            ("svm:degree=2", 1e100),
        ] {
            let error = get_fit_error(spec, &columns, &(&features * &array![1.0, 1.0, scale]));
            assert_matches!(
                error,
                Error::Overflow { column: Some(2), .. },
                "{spec}, {row_count} rows"
            );
        }
    }
}

#[test]
fn overflow_in_prediction_identifies_the_input_column() {
    let columns = [describe_category("town", 2), Feature::numeric("area")];
    let features = array![[0.0, 1e-3], [1.0, 2e-3], [0.0, 4e-3], [1.0, 3e-3]];
    let data = Training::regression(features.view(), &[1.0, 2.0, 4.0, 3.0]).unwrap();
    for spec in ["linear", "ridge:scale=true"] {
        let model = build_learner::<Regression>(spec, &columns).fit(&data).unwrap();
        let result = model.predict(array![[0.0, 1e308]].view());
        assert_matches!(result, Err(Error::Overflow { column: Some(1), .. }), "{spec}");
    }
}

#[test]
fn overflow_of_the_target_identifies_no_column() {
    let features = generate_uniform(17, 4, 2);
    let data =
        Training::regression(features.view(), &[1.7e308, -1.7e308, 1.7e308, -1.7e308]).unwrap();
    let error = build_learner("linear", &[]).fit(&data).err();
    assert_matches!(error, Some(Error::Overflow { column: None, .. }));
}
