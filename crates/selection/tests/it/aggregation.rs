use std::assert_matches;

use approx::assert_relative_eq;
use evalcore::{
    Average, Comparison, Evaluation, InputError, Interval, Metric, PairedTest, Undefined,
};
use models::{BoxedLearner, LeastSquares, Logistic, Majority, Ridge};
use ndarray::Array2;
use selection::{
    CrossValidation, Error, FoldAggregator, MetricSummary, Result, Supervised, Target,
};
use splits::{Bootstrap, HoldOut, KFold, LeaveOneOut, Seed, Splitter};

use crate::fixtures::{draw_column, draw_uniform};

const ROW_COUNT: usize = 48;

type Value = Result<f64, Undefined>;

fn list_bounds(interval: Result<Interval, Undefined>) -> [Value; 2] {
    [interval.map(|interval| interval.low), interval.map(|interval| interval.high)]
}

fn list_summary_values(summary: &MetricSummary) -> Vec<Value> {
    let aggregates = [summary.mean, summary.pooled].into_iter().chain(summary.of_means);
    aggregates.chain(list_bounds(summary.interval)).chain(summary.splits.clone()).collect()
}

fn list_comparison_values(Comparison { difference, p_value, .. }: Comparison) -> Vec<Value> {
    [[Ok(difference.value), p_value], list_bounds(difference.interval)].concat()
}

/// Asserts equality up to rounding: the fast path of leave-one-out does not multiply and divide a
/// row's loss by its weight.
fn assert_values_agree(actual: &[Value], expected: &[Value]) {
    assert_eq!(actual.len(), expected.len());
    for pair in actual.iter().zip(expected) {
        match pair {
            (Ok(actual), Ok(expected)) => {
                assert_relative_eq!(actual, expected, max_relative = 1e-12);
            }
            (actual, expected) => assert_eq!(actual, expected),
        }
    }
}

/// Asserts that aggregating the out-of-fold predictions of two `learners` gives the
/// summaries and comparisons of their cross-validation.
fn assert_routes_agree<T: Supervised>(
    splitter: &dyn Splitter,
    learners: &[BoxedLearner<T>; 2],
    features: &Array2<f64>,
    target: &Target<T>,
    metrics: &[Metric],
) -> Result<()> {
    let cv = CrossValidation::new(splitter).metrics(metrics.iter().copied()).keep_predictions(true);
    let validations = learners.each_ref().map(|learner| cv.run(learner, features, target).unwrap());
    let outputs = validations.each_ref().map(|validation| validation.predictions.as_ref().unwrap());
    let split_indices = &outputs[0].split_indices;
    let get_train_count = |&index| {
        let split = validations[0].splits.iter().find(|split| split.index == index);
        split.unwrap().distinct_train_count as f64
    };
    let folds = FoldAggregator::new(split_indices)?
        .with_train_counts(Vec::from_iter(split_indices.iter().map(get_train_count)))?;
    assert_eq!(folds.is_leave_one_out(), validations[0].is_leave_one_out());

    let evaluations = outputs.map(|output| {
        let evaluation = output.predictions.to_evaluation().unwrap();
        match &output.groups {
            Some(groups) => evaluation.with_groups(groups).unwrap(),
            None => evaluation,
        }
    });
    let summaries = evaluations.each_ref().map(|model| folds.summarize(model, metrics).unwrap());
    for (summaries, validation) in summaries.iter().zip(&validations) {
        for (actual, expected) in summaries.iter().zip(&validation.metrics) {
            assert_values_agree(&list_summary_values(actual), &list_summary_values(expected));
        }
    }
    assert_matches!(summaries[0][0].interval, Ok(_));
    for (index, expected) in validations[0].compare(&validations[1])?.into_iter().enumerate() {
        let [a, b] = [0, 1].map(|model| (&evaluations[model], &summaries[model][index]));
        let actual = folds.compare(a, b)?;
        assert_eq!(actual.map(|actual| actual.test), expected.map(|expected| expected.test));
        if let (Ok(actual), Ok(expected)) = (actual, expected) {
            assert_values_agree(&list_comparison_values(actual), &list_comparison_values(expected));
        }
    }
    Ok(())
}

/// Runs [`assert_routes_agree`] on every kind of splitter, with and without weights and groups.
fn assert_routes_agree_for_all_designs<T: Supervised>(
    learners: &[BoxedLearner<T>; 2],
    features: &Array2<f64>,
    target: &Target<T>,
    metrics: &[Metric],
) -> Result<()> {
    let seed = Seed::new(3);
    let splitters: [&dyn Splitter; 6] = [
        &KFold::new(4)?.shuffled(seed),
        &KFold::new(3)?.shuffled(seed).repeats(2),
        &HoldOut::new(0.4)?.shuffled(seed),
        &HoldOut::new(0.3)?.shuffled(seed).repeats(4),
        &Bootstrap::new(4, seed)?,
        &LeaveOneOut,
    ];
    let weights = Vec::from_iter((0..ROW_COUNT).map(|row| 0.5 + (row % 3) as f64));
    let groups = Vec::from_iter((0..ROW_COUNT).map(|row| row / 3));
    let weighted = target.clone().with_weights(&weights)?;
    let grouped = target.clone().with_groups(&groups)?;
    let weighted_and_grouped = weighted.clone().with_groups(&groups)?;
    for target in [target, &weighted, &grouped, &weighted_and_grouped] {
        for splitter in splitters {
            assert_routes_agree(splitter, learners, features, target, metrics)?;
        }
    }
    Ok(())
}

#[test]
fn aggregated_regression_predictions_equal_cross_validation() -> Result<()> {
    let features = draw_uniform(ROW_COUNT, 2, 1);
    let target = Target::values(&features.column(0) + &draw_uniform(ROW_COUNT, 1, 2).column(0))?;
    let learners: [BoxedLearner<_>; 2] =
        [Box::new(LeastSquares::new()), Box::new(Ridge::new().alpha(5.0))];
    let metrics = [Metric::Mae, Metric::Rmse, Metric::R2, Metric::MedianAe, Metric::MaxError];
    assert_routes_agree_for_all_designs(&learners, &features, &target, &metrics)
}

#[test]
fn aggregated_classification_predictions_equal_cross_validation() -> Result<()> {
    let features = draw_uniform(ROW_COUNT, 2, 3);
    let latent = &features.column(0) + &draw_uniform(ROW_COUNT, 1, 4).column(0);
    let target = Target::labels(latent.mapv(|value| value > 1.0));
    let learners: [BoxedLearner<_>; 2] = [Box::new(Logistic::new()), Box::new(Majority)];
    let metrics = [Metric::Accuracy, Metric::F1(Average::Binary), Metric::RocAuc, Metric::Brier];
    assert_routes_agree_for_all_designs(&learners, &features, &target, &metrics)
}

#[test]
fn folds_are_listed_in_the_order_of_their_labels() -> Result<()> {
    let model = Evaluation::regression(&[0.0; 5], &[1.0, 4.0, 3.0, 8.0, 6.0])?;
    let folds = FoldAggregator::new([9, 2, 9, 2, 2])?;
    let summary = &folds.summarize(&model, &[Metric::Mae])?[0];
    assert_eq!(summary.splits, [Ok(6.0), Ok(2.0)]);
    assert_eq!(summary.mean, Ok(4.0));
    assert_relative_eq!(summary.pooled?, 4.4);
    assert!(!summary.is_mean_equal_to_pooled());
    Ok(())
}

#[test]
fn single_fold_is_a_test_set() -> Result<()> {
    let truth = [1, 0, 1, 1, 0, 1];
    let a = Evaluation::classification(truth, [1, 0, 1, 1, 0, 0])?;
    let b = Evaluation::classification(truth, [0, 1, 0, 1, 0, 0])?;
    let folds = FoldAggregator::new([0; 6])?;
    let [summary_a, summary_b] =
        [&a, &b].map(|model| folds.summarize(model, &[Metric::Accuracy]).unwrap().remove(0));
    assert_eq!(summary_a.to_estimate()?, a.estimate(Metric::Accuracy, Default::default())?);
    let comparison = folds.compare((&a, &summary_a), (&b, &summary_b))??;
    assert_eq!(comparison.test, PairedTest::Mcnemar);
    // Three discordant rows, all in one direction: 2 / 2^3.
    assert_relative_eq!(comparison.p_value?, 0.25, max_relative = 1e-12);
    Ok(())
}

#[test]
fn comparison_is_undefined_if_a_mean_is() -> Result<()> {
    let model = Evaluation::scores([0, 1, 0, 0], &[0.1, 0.9, 0.2, 0.3])?;
    let folds = FoldAggregator::new([0, 0, 1, 1])?;
    let summary = &folds.summarize(&model, &[Metric::RocAuc])?[0];
    assert_eq!(summary.pooled, Ok(1.0));
    assert_eq!(folds.compare((&model, summary), (&model, summary))?, Err(Undefined::NoPositives));
    Ok(())
}

#[test]
fn mismatched_arguments_are_errors() -> Result<()> {
    let predicted = draw_column(4, 5);
    let model = Evaluation::regression(&[0.0; 4], &predicted)?;
    let folds = FoldAggregator::new([0, 0, 1, 1])?;
    assert_matches!(FoldAggregator::new([0; 0]), Err(Error::Input(InputError::Empty { .. })));
    assert_matches!(
        folds.clone().with_train_counts([2.0, 2.0, 0.0, 2.0]),
        Err(Error::Input(InputError::Value { argument: "train_counts", row: 2, .. }))
    );
    assert_matches!(
        FoldAggregator::new([0, 1])?.summarize(&model, &[Metric::Mae]),
        Err(Error::Input(InputError::Length { found: 4, expected: 2, .. }))
    );
    assert_matches!(
        folds.summarize(&model, &[Metric::RocAuc]),
        Err(Error::MissingModelOutput { metric: Metric::RocAuc, .. })
    );
    let summaries = folds.summarize(&model, &[Metric::Mae, Metric::Mse])?;
    let [mae, mse] = [0, 1].map(|index| (&model, &summaries[index]));
    assert_matches!(folds.compare(mae, mse), Err(Error::ValidationMismatch { .. }));
    assert_matches!(
        FoldAggregator::new([0, 1, 2, 3])?.compare(mae, mae),
        Err(Error::FoldCountMismatch { found: 2, expected: 4 })
    );
    Ok(())
}
