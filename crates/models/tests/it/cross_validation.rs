use models::ndarray::{Array2, Axis, array};
use models::{Feature, Learner, Majority, Regression, Training};
use proptest::prelude::*;

use crate::fixtures::{assert_close, build_learner, create_seeded_config, generate_uniform};

const ROW_COUNT: usize = 60;

const TALL_SPECS: &[&str] = &[
    "linear",
    "linear:intercept=false",
    "linear:scale=true",
    "ridge:alpha=3",
    "ridge:degree=2",
    "ridge:scale=true",
    "ridge:alpha=30,degree=2,scale=true",
];

const WIDE_SPECS: &[&str] = &["ridge", "ridge:alpha=1e-4", "ridge:alpha=500,intercept=false"];

/// Asserts that every result of the fast cross-validator equals a refit, for `test_sets` and for
/// leave-one-out. Returns the number of results.
fn compare_with_refits(
    spec: &str,
    columns: &[Feature],
    data: &Training<Regression>,
    test_sets: &[Vec<usize>],
) -> usize {
    let learner = build_learner(spec, columns);
    let validator = learner.shortcut(data).unwrap();
    let assert_equals_refit = |test: &[usize], actual: &[f64]| {
        let train: Vec<usize> = (0..data.row_count()).filter(|row| !test.contains(row)).collect();
        let model = learner.fit(&data.subset(&train).unwrap().as_training()).unwrap();
        assert_close(actual, &model.predict_rows(data.features(), test).unwrap(), 1e-8, spec);
    };
    let test_sets: Vec<&[usize]> = test_sets.iter().map(Vec::as_slice).collect();
    let mut result_count = 0;
    for (test, model) in test_sets.iter().zip(validator.fit_splits(&test_sets)) {
        let Some(model) = model else { continue };
        assert_equals_refit(test, &model.predict_rows(data.features(), test).unwrap());
        result_count += 1;
    }
    for (row, prediction) in validator.predict_leave_one_out().into_iter().enumerate() {
        let Some(prediction) = prediction else { continue };
        assert_equals_refit(&[row], &[prediction]);
        result_count += 1;
    }
    result_count
}

proptest! {
    #![proptest_config(create_seeded_config(64))]

    #[test]
    fn fast_cross_validation_equals_refits(
        seed: u64,
        spec in prop::sample::select(TALL_SPECS),
        outlier in prop::sample::select(&[0.0, 1e3, 1e13][..]),
        leverage in prop::sample::select(&[1.0, 30.0, 1e3, 1e7][..]),
        (is_weighted, is_collinear, is_categorical) in any::<(bool, bool, bool)>(),
    ) {
        let random = generate_uniform(seed, ROW_COUNT, 12);
        let mut features = random.select(Axis(1), &[0, 1, 2]);
        let mut target: Vec<f64> = random.outer_iter().map(|x| 5.0 + x[0] - x[1] + x[3]).collect();
        target[7] += outlier;
        features[[11, 0]] *= leverage;
        let mut columns = vec![Feature::numeric("x"); 3];
        if is_categorical {
            columns[2] = Feature::categorical("x", ["a", "b", "rare"].map(String::from).into());
            features.column_mut(2).mapv_inplace(|value| f64::from(value > 0.0));
            features[[20, 2]] = 2.0;
            // With the category first, least squares has to reorder the columns.
            columns.reverse();
            features.invert_axis(Axis(1));
        } else if is_collinear {
            features.outer_iter_mut().for_each(|mut row| row[2] = 2.0 * row[1]);
        }
        let to_weight = |value: &f64| if is_weighted { (value + 0.8).max(0.0) } else { 1.0 };
        let weights: Vec<f64> = random.column(4).iter().map(to_weight).collect();
        let data = Training::regression(features.view(), &target).unwrap();
        let data = data.with_weights(&weights).unwrap();
        let folds = (0..4).map(|fold| (fold..ROW_COUNT).step_by(4).collect());
        let holdouts = (5..12)
            .map(|column| (0..ROW_COUNT).filter(|&row| random[[row, column]] > 0.6).collect());
        let test_sets = Vec::from_iter(folds.chain(holdouts));
        let result_count = compare_with_refits(spec, &columns, &data, &test_sets);
        // The outlier, the high-leverage row and the rare level may need refits, as may their splits.
        let is_well_conditioned = outlier == 0.0 && leverage <= 30.0 && !is_categorical;
        let skips_zero_weights = spec.starts_with("ridge") && spec.ends_with("scale=true");
        let row_count = weights.iter().filter(|&&weight| weight > 0.0 || !skips_zero_weights).count();
        let min_result_count = if is_well_conditioned { row_count + 10 } else { row_count - 3 };
        prop_assert!(result_count >= min_result_count, "{result_count} results");
    }

    #[test]
    fn leave_one_out_with_more_features_than_rows_equals_refits(
        seed: u64,
        spec in prop::sample::select(WIDE_SPECS),
        outlier in prop::sample::select(&[0.0, 1e13][..]),
        (is_weighted, has_duplicate_rows) in any::<(bool, bool)>(),
    ) {
        let mut features = generate_uniform(seed, 12, 30) + 5.0;
        let mut target = Vec::from_iter(features.outer_iter().map(|x| x[0] - x[1]));
        target[7] += outlier;
        if has_duplicate_rows {
            features.columns_mut().into_iter().for_each(|mut column| column[3] = column[4]);
        }
        let to_weight = |row: i32| if is_weighted { f64::from(row % 4) } else { 1.0 };
        let weights = Vec::from_iter((0..12).map(to_weight));
        let data = Training::regression(features.view(), &target).unwrap();
        let data = data.with_weights(&weights).unwrap();
        let result_count = compare_with_refits(spec, &vec![Feature::numeric("x"); 30], &data, &[]);
        prop_assert_eq!(result_count, if is_weighted { 9 } else { 12 });
    }
}

#[test]
fn standardised_cross_validation_equals_refits_for_any_feature_scale() {
    for (scale, offset) in
        [(0.0, 0.1), (1e-17, 0.1), (1e-12, 0.0), (1.0, 1.7e9), (1e-170, 0.0), (1e170, 0.0)]
    {
        let mut features = generate_uniform(1, 20, 3);
        let target = Vec::from_iter(features.outer_iter().map(|x| 5.0 + x[0] - x[1] + x[2]));
        features.column_mut(0).mapv_inplace(|value| offset + scale * value);
        let data = Training::regression(features.view(), &target).unwrap();
        let columns = vec![Feature::numeric("x"); 3];
        let result_count =
            compare_with_refits("ridge:scale=true", &columns, &data, &[vec![0, 1, 2], vec![3, 4]]);
        assert!(
            result_count == 22 || !(1e-99..1e99).contains(&scale),
            "{result_count} results at scale {scale}"
        );
    }
}

#[test]
fn leave_one_out_has_the_reference_mean_squared_error() {
    let features = array![[1.0], [2.0], [4.0], [5.0], [7.0], [9.0], [10.0]];
    let target = [2.5, 3.0, 6.5, 6.0, 10.5, 11.0, 14.5];
    let data = Training::regression(features.view(), &target).unwrap();
    let predicted = build_learner("linear", &[]).shortcut(&data).unwrap().predict_leave_one_out();
    let squared_errors = predicted
        .iter()
        .zip(target)
        .map(|(prediction, truth)| (prediction.unwrap() - truth).powi(2));
    assert_close(&[squared_errors.sum::<f64>() / 7.0], &[1.5157303468107417], 1e-12, "line");
    assert_eq!(compare_with_refits("mean", &[], &data, &[vec![0, 5], vec![6, 2, 3]]), 9);
}

#[test]
fn empty_training_set_or_out_of_range_row_requires_a_refit() {
    let features = array![[1.0], [2.0], [4.0]];
    let data = Training::regression(features.view(), &[1.0, 2.0, 3.0]).unwrap();
    let learner = build_learner("ridge", &[]);
    let validator = learner.shortcut(&data).unwrap();
    assert!(validator.fit_splits(&[&[0, 1, 2], &[0]])[0].is_none());
    assert!(validator.fit_splits(&[&[3], &[0]])[0].is_none());
}

#[test]
fn leave_one_out_majority_breaks_a_tie_by_the_first_class() {
    let features = Array2::zeros((6, 0));
    let data = Training::classification(features.view(), &[2, 1, 2, 2, 1, 0], 3).unwrap();
    assert_eq!(
        Majority.shortcut(&data).unwrap().predict_leave_one_out(),
        [1, 2, 1, 1, 2, 2].map(Some)
    );
    let model = Majority.shortcut(&data).unwrap().fit_splits(&[&[0, 2]]).remove(0).unwrap();
    assert_eq!(model.predict_rows(features.view(), &[0]).unwrap(), [1]);
}
