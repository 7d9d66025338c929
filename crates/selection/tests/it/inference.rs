//! The row-level interval and test of a mean over folds.

use approx::assert_relative_eq;
use evalcore::{
    Comparison, Evaluation, Interval, IntervalMethod, Metric, PairedTest, SerialDependence,
};
use selection::{FoldAggregator, Result};

use crate::fixtures::draw_column;

/// Returns 100 errors with a negative excess kurtosis, whose mean is 0.5 in every 20 rows.
fn create_errors() -> Vec<f64> {
    [1.5, -0.5, 2.5, -1.5, 3.5, -2.5, 2.0, -1.0, 3.0, -2.0].repeat(10)
}

fn create_consecutive_folds(row_count: usize, fold_size: usize) -> Result<FoldAggregator> {
    FoldAggregator::new(Vec::from_iter((0..row_count).map(|row| row / fold_size)))
}

fn compute_interval(
    folds: &FoldAggregator,
    model: &Evaluation<'_>,
    metric: Metric,
) -> Result<Interval> {
    Ok(folds.summarize(model, &[metric])?[0].interval?)
}

fn compute_width(folds: &FoldAggregator, model: &Evaluation<'_>) -> Result<f64> {
    compute_interval(folds, model, Metric::MeanError).map(|interval| interval.high - interval.low)
}

/// Compares the mean of `errors`, in five consecutive folds, with that of a perfect model.
fn compare_with_perfect_model(errors: &[f64]) -> Result<Comparison> {
    let folds = create_consecutive_folds(100, 20)?;
    let a = Evaluation::regression(&[0.0; 100], errors)?;
    let b = Evaluation::regression(&[0.0; 100], &[0.0; 100])?;
    let [summary_a, summary_b] =
        [&a, &b].map(|model| folds.summarize(model, &[Metric::MeanError]).unwrap().remove(0));
    Ok(folds.compare((&a, &summary_a), (&b, &summary_b))??)
}

#[test]
fn equal_fold_values_give_the_row_level_variance() -> Result<()> {
    let errors = create_errors();
    let model = Evaluation::regression(&[0.0; 100], &errors)?;
    let interval =
        compute_interval(&create_consecutive_folds(100, 20)?, &model, Metric::MeanError)?;
    // SciPy, with se = sqrt(1.6 * var(errors, ddof=1) / 100): t.ppf(0.975, 99) * se.
    assert_eq!(interval.method, IntervalMethod::CvInfluence);
    assert_relative_eq!(interval.low, 0.5 - 0.535_103_518_342_718_5, max_relative = 1e-9);
    assert_relative_eq!(interval.high, 0.5 + 0.535_103_518_342_718_5, max_relative = 1e-9);
    // The factor of a difference is 1.5: 2 * t.sf(0.5 / sqrt(1.5 * var(errors, ddof=1) / 100), 99).
    let comparison = compare_with_perfect_model(&errors)?;
    assert_eq!(comparison.test, PairedTest::CvInfluence);
    assert_relative_eq!(comparison.p_value?, 0.058_397_744_282, max_relative = 1e-9);
    Ok(())
}

#[test]
fn variance_of_the_fold_values_applies_if_it_is_larger() -> Result<()> {
    // The fold means are -3.5, -1.5, 0.5, 2.5 and 4.5, so se = sqrt(1.5 * 10 / 5).
    let mut errors = create_errors();
    errors.iter_mut().zip(0..).for_each(|(error, row)| *error += f64::from(row / 20 * 2 - 4));
    let comparison = compare_with_perfect_model(&errors)?;
    let high = comparison.difference.interval?.high;
    assert_relative_eq!(high, 0.5 + 3.436_764_573_387, max_relative = 1e-9);
    assert_relative_eq!(comparison.p_value?, 0.773_433_565_282, max_relative = 1e-9);
    Ok(())
}

#[test]
fn perfect_score_in_every_fold_has_an_interval() -> Result<()> {
    let truth = Vec::from_iter((0..100).map(|row| row % 2));
    let folds = create_consecutive_folds(100, 20)?;
    let model = Evaluation::classification(&truth, &truth)?;
    // Wilson's lower bound n / (n + z²), for n = 100 / 1.6.
    let interval = compute_interval(&folds, &model, Metric::Accuracy)?;
    assert_relative_eq!(interval.low, 0.942_095_653_472_488_1, max_relative = 1e-9);

    // The scores separate the classes within each fold, but not in the pooled rows.
    let scores = Vec::from_iter((0..100).map(|row| f64::from(row % 2 + row / 20)));
    let interval = compute_interval(&folds, &Evaluation::scores(&truth, &scores)?, Metric::RocAuc)?;
    assert!(interval.low < 0.99 && interval.high == 1.0, "{interval:?}");
    Ok(())
}

#[test]
fn repeated_predictions_do_not_narrow_the_interval() -> Result<()> {
    let truth = draw_column(40, 1);
    let single = Evaluation::regression(&truth, &[0.0; 40])?;
    let test_set = single.estimate(Metric::MeanError, Default::default())?.interval?;

    // Eight repeats of five folds, each in a different order of the same 40 predictions.
    let strides = [1, 3, 7, 9, 11, 13, 17, 19];
    let rows = Vec::from_iter((0..320).map(|index| index * strides[index / 40] % 40));
    let repeated = single.select(&rows)?;
    let folds = create_consecutive_folds(320, 8)?;
    let widths = [
        compute_width(&folds, &repeated.clone().with_groups(&rows)?)?,
        compute_width(&folds.clone().with_train_counts([32.0; 320])?, &repeated)?,
        compute_width(&folds, &repeated)?,
    ];
    // The variance factor for 40 rows is 2.25. As 320 independent rows, the ratio would be 0.5.
    for width in widths {
        assert_relative_eq!(width / (test_set.high - test_set.low), 1.5, max_relative = 0.15);
    }
    Ok(())
}

#[test]
fn corrected_t_infers_the_training_size_from_the_row_identifiers() -> Result<()> {
    let errors = draw_column(10, 2);
    let rows = Vec::from_iter((0..30).map(|index| index * [1, 3, 7][index / 10] % 10));
    let model = Evaluation::regression(&[0.0; 10], &errors)?.select(&rows)?.with_groups(&rows)?;
    let folds = create_consecutive_folds(30, 2)?;
    let expected =
        compute_interval(&folds.clone().with_train_counts([8.0; 30])?, &model, Metric::MaxError)?;
    assert_eq!(compute_interval(&folds, &model, Metric::MaxError)?, expected);
    assert_eq!(expected.method, IntervalMethod::CorrectedT);
    Ok(())
}

#[test]
fn groups_and_times_widen_the_interval_of_dependent_rows() -> Result<()> {
    // Runs of ten rows have the same error, and each fold has two rows of every run.
    let errors = Vec::from_iter(draw_column(40, 3).into_iter().flat_map(|error| [error; 10]));
    let model = Evaluation::regression(&[0.0; 400], &errors)?;
    let folds = FoldAggregator::new(Vec::from_iter((0..400).map(|row| row % 5)))?;
    let independent_width = compute_width(&folds, &model)?;
    let grouped = model.clone().with_groups(Vec::from_iter((0..400).map(|row| row / 10)))?;
    assert!(compute_width(&folds, &grouped)? > 2.0 * independent_width);
    let serial = model.with_times(Vec::from_iter(0..400), SerialDependence::Assumed)?;
    assert!(compute_width(&folds, &serial)? > 2.0 * independent_width);
    Ok(())
}
