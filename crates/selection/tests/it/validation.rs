use std::assert_matches;
use std::sync::Mutex;

use approx::assert_relative_eq;
use evalcore::regression::{r2, rmse};
use evalcore::{Average, Direction, InputError, IntervalMethod, Metric, Undefined};
use models::{
    Classification, Learner, LeastSquares, Majority, Mean, Regression, Scores, classifier,
    regressor,
};
use ndarray::{Array2, ArrayView2, array};
use selection::{CrossValidation, Error, Predictions, Result, Target};
use splits::{Bootstrap, GivenFolds, HoldOut, KFold, LeaveOneOut, Seed, Split, Splitter};

use crate::fixtures::{
    assert_independent_of_thread_count, draw_column, draw_uniform, gather_test_rows,
};

#[test]
fn mean_has_the_corrected_t_interval() -> Result<()> {
    let cv = CrossValidation::<Regression>::new(KFold::new(4)?).metrics([Metric::MaxError]);
    let result = cv.run_with([10.0, 11.0, 12.0, 15.0], |_| Ok(vec![0.0]))?;
    // The variance is 14/3, and SciPy's t.ppf(0.975, 3) is 3.182446305284263.
    let margin = 3.182_446_305_284_263 * (14.0 / 3.0 * (1.0 / 4.0 + 1.0 / 3.0_f64)).sqrt();
    assert_relative_eq!(result.metrics[0].interval?.high, 12.0 + margin, max_relative = 1e-9);
    assert!(result.to_string().contains("mean"), "{result}");
    Ok(())
}

#[test]
fn single_holdout_has_the_interval_of_its_test_rows() -> Result<()> {
    let cv = CrossValidation::<Classification>::new(HoldOut::new(0.5)?);
    let result = cv.run_with([0, 0, 0, 0, 0, 1, 0, 1, 1, 0], |_| Ok(vec![1, 0, 1, 0, 0]))?;
    let interval = result.metrics[0].interval?;
    // statsmodels: proportion_confint(4, 5, method="wilson").
    assert_eq!(interval.method, IntervalMethod::Wilson);
    assert_relative_eq!(interval.low, 0.375_534_629_762_525_4, max_relative = 1e-9);
    Ok(())
}

#[test]
fn splits_keep_groups_together() -> Result<()> {
    let target = Target::values([1.0, 10.0, 20.0, 2.0, 12.0, 23.0, 3.0, 14.0, 21.0, 28.0])?;
    let target = target.with_groups(["p", "q", "r", "p", "q", "r", "p", "q", "r", "r"])?;
    let result =
        CrossValidation::new(KFold::new(3)?).run(&Mean, &Array2::zeros((10, 1)), &target)?;
    assert_relative_eq!(result.metrics[0].mean?, 179.352_607_709_750_57, max_relative = 1e-12);
    Ok(())
}

#[test]
fn leave_one_out_has_a_pooled_r2_but_no_mean() -> Result<()> {
    let x = array![[1.0], [2.0], [4.0], [5.0], [7.0], [9.0], [10.0]];
    let y = [2.5, 3.0, 6.5, 6.0, 10.5, 11.0, 14.5];
    let result = CrossValidation::new(LeaveOneOut).run(&LeastSquares::new(), &x, y)?;
    assert_relative_eq!(result.metrics[0].mean?, 1.515_730_346_810_741_7, max_relative = 1e-12);
    assert_eq!(result.metrics[1].mean, Err(Undefined::ConstantTruth));
    assert_relative_eq!(result.metrics[1].pooled?, 0.910_409_183_361_005_6, max_relative = 1e-12);
    Ok(())
}

#[test]
fn fast_path_equals_refitting() -> Result<()> {
    let mut x = draw_uniform(40, 3, 1);
    // Only one row has this feature, so its leverage is 1.
    x.column_mut(2).indexed_iter_mut().for_each(|(row, x)| *x = f64::from(row == 7));
    let columns = draw_uniform(40, 2, 2);
    let unweighted = Target::values(columns.column(0))?;
    let weighted =
        unweighted.clone().with_weights(columns.column(1).mapv(|weight| (weight * 4.0).floor()))?;
    let refitting = regressor(|data| {
        let model = LeastSquares::new().fit(data)?;
        Ok(move |x: ArrayView2<f64>| Ok(model.predict(x)?))
    });
    let seed = Seed::new(1);
    let splitters: [&dyn Splitter; 4] = [
        &LeaveOneOut,
        &KFold::new(40)?.shuffled(seed),
        &KFold::new(4)?.shuffled(seed).repeats(3),
        &HoldOut::new(0.3)?.shuffled(seed).repeats(5),
    ];
    let metrics = [Metric::Rmse, Metric::MaxError, Metric::Pinball(0.2), Metric::Wape];
    for target in [unweighted, weighted] {
        for splitter in splitters {
            let cv = CrossValidation::new(splitter).metrics(metrics);
            let actual = cv.run(&LeastSquares::new(), &x, &target)?;
            let expected = cv.run(&refitting, &x, &target)?;
            assert_matches!(actual.compare(&expected), Ok(_), "both test the same rows");
            for (actual, expected) in actual.metrics.iter().zip(&expected.metrics) {
                assert_relative_eq!(actual.pooled?, expected.pooled?, max_relative = 1e-9);
                for (&actual, &expected) in actual.splits.iter().zip(&expected.splits) {
                    assert_relative_eq!(actual?, expected?, max_relative = 1e-9);
                }
            }
        }
    }
    Ok(())
}

#[test]
fn repeats_are_pooled_without_keeping_their_predictions() -> Result<()> {
    let x = draw_uniform(30, 2, 3);
    let y = draw_column(30, 4);
    let folds = KFold::new(3)?.shuffled(Seed::new(0)).repeats(4);
    let cv = CrossValidation::new(folds).metrics([Metric::Rmse, Metric::R2]);
    let accumulated = cv.run(&LeastSquares::new(), &x, &y)?;
    let kept = cv.keep_predictions(true).run(&LeastSquares::new(), &x, &y)?;
    let Predictions { rows, truth, predicted, .. } =
        kept.predictions.unwrap().sort_by_row().predictions;
    assert!(accumulated.predictions.is_none());
    assert_eq!(rows[..5], [0, 0, 0, 0, 1]);
    let expected_values = [rmse(&truth, &predicted)?, r2(&truth, &predicted)?];
    for (summary, expected) in accumulated.metrics.iter().zip(expected_values) {
        assert_relative_eq!(summary.pooled?, expected, max_relative = 1e-12);
    }

    let labels = Vec::from_iter(y.iter().map(|&y| y > 0.5));
    let cv = CrossValidation::new(folds).metrics([Metric::F1(Average::Binary), Metric::Kappa]);
    let accumulated = cv.run(&Majority, &x, &labels)?;
    assert!(accumulated.predictions.is_none());
    assert_eq!(accumulated.metrics, cv.keep_predictions(true).run(&Majority, &x, &labels)?.metrics);
    Ok(())
}

#[test]
fn f_score_has_three_aggregates_for_the_positive_class() -> Result<()> {
    let target = Target::labels(["a", "a", "b", "a", "b", "b"]).with_positive(&"a")?;
    let cv = CrossValidation::new(GivenFolds::new([0, 0, 0, 1, 1, 1])?)
        .metrics([Metric::F1(Average::Binary)]);
    let result = cv.run_with(&target, |split| Ok(gather_test_rows(&[0, 1, 1, 0, 0, 0], split)))?;
    // Precision is 1 and 1/3, recall 1/2 and 1.
    let f1 = &result.metrics[0];
    assert_relative_eq!(f1.mean?, (2.0 / 3.0 + 0.5) / 2.0);
    assert_relative_eq!(f1.pooled?, 4.0 / 7.0);
    assert_relative_eq!(f1.of_means.unwrap()?, 12.0 / 17.0);
    assert_matches!(target.with_positive(&"c"), Err(Error::UnknownPositiveLabel { .. }));
    Ok(())
}

#[test]
fn scores_are_passed_to_the_metrics_that_require_them() -> Result<()> {
    let probabilities = [0.1, 0.4, 0.35, 0.8, 0.2, 0.3, 0.6, 0.7];
    let cv = CrossValidation::new(KFold::new(2)?).metrics([Metric::RocAuc, Metric::Brier]);
    let get_scores = |split: &Split| {
        Array2::from_shape_fn((4, 2), |(index, class)| {
            (1.0 - class as f64 - probabilities[split.test()[index]]).abs()
        })
    };
    let truth = [0, 0, 1, 1, 0, 0, 1, 1];
    let result = cv.run_with(truth, |split| Ok(Scores::from_probabilities(get_scores(split))))?;
    assert_eq!(result.metrics[0].splits, [Ok(0.75), Ok(1.0)]);
    assert_relative_eq!(result.metrics[1].splits[1]?, 0.095, max_relative = 1e-12);

    let result = cv.run_with(truth, |split| Ok(Scores::from_decision_values(get_scores(split))));
    assert_matches!(
        result.unwrap_err().root_cause(),
        Error::MissingModelOutput { metric: Metric::Brier, .. }
    );
    assert_matches!(
        cv.run_with(truth, |_| Ok(vec![0; 4])).unwrap_err().root_cause(),
        Error::MissingModelOutput { metric: Metric::RocAuc, .. }
    );
    Ok(())
}

#[test]
fn weights_apply_to_the_fit_the_test_score_and_the_training_score() -> Result<()> {
    let target = Target::values([0.0, 4.0, 99.0, 1.0, 7.0, 99.0])?
        .with_weights([3.0, 1.0, 0.0, 2.0, 1.0, 0.0])?;
    let cv = CrossValidation::new(KFold::new(2)?).metrics([Metric::Mae]).training_scores(true);
    let result = cv.run(&Mean, &Array2::zeros((6, 1)), &target)?;
    // The models predict 3 and 1.
    assert_eq!(result.metrics[0].splits, [Ok(2.5), Ok(2.0)]);
    assert_relative_eq!(result.metrics[0].train.unwrap()?, (8.0 / 3.0 + 1.5) / 2.0);
    Ok(())
}

#[test]
fn test_sets_without_weight_are_an_error() -> Result<()> {
    let target = Target::values([1.0; 4])?.with_weights([1.0, 1.0, 0.0, 0.0])?;
    let result = CrossValidation::new(HoldOut::new(0.5)?).run_with(&target, |_| Ok(vec![0.0; 2]));
    assert_matches!(result, Err(Error::NoWeightedTestRows));
    Ok(())
}

#[test]
fn custom_metric_is_undefined_where_it_is_not_finite() -> Result<()> {
    let reciprocal = |test: &Predictions<Regression>| test.truth[0].recip();
    let cv =
        CrossValidation::new(KFold::new(2)?).custom_metric("1/y", Direction::Higher, reciprocal);
    let summary = &cv.run_with([4.0, 0.0], |_| Ok(vec![0.0]))?.metrics[0];
    assert_eq!(summary.splits, [Ok(0.25), Err(Undefined::NotFinite)]);
    assert_eq!(summary.mean, Err(Undefined::NotFinite));
    Ok(())
}

#[test]
fn inapplicable_metric_fails_before_any_fit() -> Result<()> {
    let panicking =
        classifier(|_| -> std::result::Result<fn(ArrayView2<f64>) -> _, _> { panic!("fitted") });
    let get_error = |metric| {
        let cv = CrossValidation::new(KFold::new(2).unwrap()).metrics([metric]);
        cv.run(&panicking, &Array2::zeros((4, 1)), ["a", "b", "a", "b"]).unwrap_err()
    };
    assert_matches!(get_error(Metric::Mse), Error::MetricTaskMismatch { .. });
    assert_matches!(get_error(Metric::Silhouette), Error::MetricTaskMismatch { .. });
    assert_matches!(
        get_error(Metric::F1(Average::Binary)),
        Error::Metric(evalcore::Error::PositiveClassRequired)
    );
    assert_matches!(
        get_error(Metric::TopK(0)),
        Error::Metric(evalcore::Error::Input(InputError::Setting { .. }))
    );
    Ok(())
}

#[test]
fn error_names_the_first_failing_split() {
    let cv = CrossValidation::<Regression>::new(LeaveOneOut);
    let result = cv.run_with([0.0; 50], |split| {
        if split.test()[0] % 20 == 19 { Err("fit failed".into()) } else { Ok(vec![0.0]) }
    });
    assert_eq!(result.unwrap_err().to_string(), "split 20 of 50: fit failed");
    assert_matches!(cv.run_with([0.0; 3], |_| Ok(vec![])), Err(Error::OnSplit { index: 0, .. }));
}

#[test]
fn progress_counts_every_split() -> Result<()> {
    let reports = Mutex::new(Vec::new());
    let cv = CrossValidation::new(KFold::new(3)?).progress(|progress| {
        reports.lock().unwrap().push((progress.completed_count, progress.total_count));
    });
    cv.run(&Mean, &Array2::zeros((6, 1)), [1.0; 6])?;
    reports.lock().unwrap().sort_unstable();
    assert_eq!(*reports.lock().unwrap(), [(1, 3), (2, 3), (3, 3)]);
    Ok(())
}

#[test]
fn comparison_uses_the_corrected_t_test() -> Result<()> {
    let cv = CrossValidation::<Regression>::new(KFold::new(4)?).metrics([Metric::MaxError]);
    let [a, b] = [[3.0, 5.0, 4.0, 8.0], [2.0, 3.0, 1.0, 2.0]].map(|predicted| {
        cv.run_with([0.0; 4], |split| Ok(gather_test_rows(&predicted, split))).unwrap()
    });
    let comparison = a.compare(&b)?[0]?;
    // SciPy: 2 * t.sf(3 / sqrt(14 / 3 * (1 / 4 + 1 / 3)), 3).
    assert_relative_eq!(comparison.difference.value, 3.0);
    assert_relative_eq!(comparison.p_value?, 0.16660737063265474, max_relative = 1e-9);
    assert_eq!(a.compare(&a)?[0]?.p_value, Ok(1.0));
    Ok(())
}

#[test]
fn comparison_requires_the_same_metrics_splits_and_target() -> Result<()> {
    let validate = |folds: [u8; 4], metric, target: &Target<Regression>| {
        let cv = CrossValidation::new(GivenFolds::new(folds).unwrap()).metrics([metric]);
        cv.run(&Mean, &Array2::zeros((4, 1)), target).unwrap()
    };
    let target = Target::values([1.0, 2.0, 3.0, 4.0])?;
    let reference = validate([0, 0, 1, 1], Metric::Mae, &target);
    for other in [
        validate([0, 0, 1, 1], Metric::Mse, &target),
        validate([0, 1, 1, 1], Metric::Mae, &target),
        validate([0, 1, 0, 1], Metric::Mae, &target),
        validate([1, 1, 0, 0], Metric::Mae, &target),
        validate([0, 0, 1, 1], Metric::Mae, &Target::values([2.0, 1.0, 3.0, 4.0])?),
        validate([0, 0, 1, 1], Metric::Mae, &target.with_weights([1.0, 1.0, 2.0, 1.0])?),
    ] {
        assert_matches!(reference.compare(&other), Err(Error::ValidationMismatch { .. }));
    }
    Ok(())
}

#[test]
fn point_632_plus_corrects_for_an_interpolating_learner() -> Result<()> {
    // Efron and Tibshirani's example: one nearest neighbour, on labels independent of the features.
    let nearest_neighbour = classifier(|data| {
        let train = Vec::from_iter(data.features().iter().copied().zip(data.target().to_vec()));
        let classify = move |x: &f64| {
            train.iter().min_by(|a, b| (a.0 - x).abs().total_cmp(&(b.0 - x).abs())).unwrap().1
        };
        Ok(move |x: ArrayView2<f64>| Ok(x.iter().map(&classify).collect()))
    });
    let y = Vec::from_iter((0..200).map(|row| row % 2));
    let cv = CrossValidation::new(Bootstrap::new(20, Seed::new(0))?)
        .metrics([Metric::ErrorRate, Metric::Accuracy]);
    let result = cv.run(&nearest_neighbour, &draw_uniform(200, 1, 5), &y)?;
    let [error, accuracy] = [0, 1].map(|index| result.metrics[index].bootstrap.unwrap().unwrap());
    assert_eq!((error.apparent, error.no_information), (0.0, 0.5));
    assert_relative_eq!(error.point_632, 0.632 * error.out_of_bag);
    assert_relative_eq!(error.point_632_plus, 0.5, epsilon = 0.07);
    assert_relative_eq!(accuracy.point_632_plus, 1.0 - error.point_632_plus, max_relative = 1e-12);
    Ok(())
}

#[test]
fn result_is_independent_of_thread_count() -> Result<()> {
    let x = draw_uniform(60, 3, 6);
    let y = draw_column(60, 7);
    let cv = CrossValidation::new(KFold::new(5)?.shuffled(Seed::new(2)).repeats(12));
    assert_independent_of_thread_count(|| cv.run(&LeastSquares::new(), &x, &y).unwrap());
    Ok(())
}
