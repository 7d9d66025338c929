//! The textbook examples. The expected values are scikit-learn's.

use approx::assert_relative_eq;
use outsample::models::Line;
use outsample::ndarray::array;
use outsample::{
    Average, Confusion, CrossValidation, HoldOut, LeastSquares, LinearSvm, Metric, Result, Seed,
    StratifiedKFold, datasets, train_test_split,
};

#[test]
fn boston_regression_matches_scikit_learn() -> Result<()> {
    let homes = datasets::boston().select(&["RM"]).unwrap().filter(|_, price| price < 50.0);
    let holdout = HoldOut::new(0.2)?.shuffled(Seed::numpy(666));
    let split = train_test_split(&homes.features, &homes.target, &holdout, 490)?;
    let line = Line::fit(split.train_features.column(0), &split.train_target)?;
    assert_relative_eq!(line.slope, 7.860_854_356_268_955_5, max_relative = 1e-12);
    assert_relative_eq!(line.intercept, -27.459_342_806_705_543, max_relative = 1e-12);

    let result = CrossValidation::new(holdout)
        .metrics([Metric::Mse, Metric::Rmse, Metric::Mae, Metric::R2])
        .run(&LeastSquares::new(), &homes.features, &homes.target)?;
    assert_eq!((result.splits[0].train_count, result.splits[0].test_count), (392, 98));
    let expected = [
        24.156_602_134_387_438,
        4.914_936_635_846_635,
        3.543_097_440_946_387,
        0.612_931_680_393_732_2,
    ];
    for (summary, expected) in result.metrics.iter().zip(expected) {
        assert_relative_eq!(summary.mean?, expected, max_relative = 1e-12);
    }
    Ok(())
}

#[test]
fn iris_svm_fold_accuracies_match_scikit_learn() -> Result<()> {
    let iris = datasets::iris();
    let validation = CrossValidation::new(StratifiedKFold::new(5)?);
    let result = validation.run(&LinearSvm::new().c(1.0), &iris.features, &iris.target)?;
    assert_eq!(
        result.metrics[0].splits,
        [29.0, 30.0, 29.0, 29.0, 30.0].map(|correct_count| Ok(correct_count / 30.0))
    );
    assert_relative_eq!(result.metrics[0].mean?, 0.98, max_relative = 1e-12);
    Ok(())
}

#[test]
fn confusion_matrix_and_averages_match_scikit_learn() -> Result<()> {
    let counts = Confusion::new([1, 0, 1, 1, 0], [1, 0, 1, 0, 0])?;
    assert_eq!(counts.to_matrix(), array![[2.0, 0.0], [1.0, 2.0]]);
    assert_relative_eq!(counts.value(Metric::F1(Average::Macro))?, 0.8);
    assert_relative_eq!(counts.value(Metric::Precision(Average::Weighted))?, 13.0 / 15.0);
    Ok(())
}
