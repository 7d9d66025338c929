use approx::assert_relative_eq;
use evalcore::{Direction, Level, Metric, PairedTest, Undefined};
use models::{BoxedLearner, LeastSquares, Majority, Mean, Pipeline, Regression, Ridge, regressor};
use ndarray::{Array2, ArrayView2, Axis};
use outsample_data::synthetic;
use selection::{CrossValidation, Decomposition, FitDiagnosis, Predictions, Result, Target};
use splits::{HoldOut, KFold, LeaveOneOut, Seed, TimeSeries};

use crate::fixtures::{assert_independent_of_thread_count, draw_column, draw_uniform};

#[test]
fn learning_curve_converges_to_the_cross_validation_result() -> Result<()> {
    let x = draw_uniform(100, 5, 1);
    let y = draw_column(100, 2);
    let cv = CrossValidation::new(KFold::new(5)?).metrics([Metric::Mse]);
    let curve = cv.learning_curve(&LeastSquares::new(), &x, &y, &[0.1, 1.0], 0)?;
    assert_eq!([curve[0].train_count, curve[1].train_count], [8, 80]);
    let [small, full] = [0, 1].map(|index| &curve[index].validation.metrics[0]);
    assert!(small.train.unwrap()? < full.train.unwrap()? && full.mean? < small.mean?);
    let expected = cv.run(&LeastSquares::new(), &x, &y)?.metrics[0].mean?;
    assert_relative_eq!(full.mean?, expected, max_relative = 1e-12);
    Ok(())
}

#[test]
fn learning_curve_of_a_time_series_trains_on_the_latest_rows() -> Result<()> {
    let y = [7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0, 0.0];
    let target = Target::values(y)?.with_times(y)?;
    let cv = CrossValidation::new(TimeSeries::new(1)?).metrics([Metric::Mae]);
    let curve = cv.learning_curve(&Mean, &Array2::zeros((8, 1)), &target, &[0.25], 0)?;
    assert_eq!(curve[0].validation.metrics[0].mean, Ok(5.5 - 3.0));
    Ok(())
}

#[test]
fn training_loss_increases_with_the_penalty() -> Result<()> {
    let curve = CrossValidation::new(KFold::new(3)?).validation_curve(
        [0.01, 1.0, 100.0],
        |&alpha| Ridge::new().alpha(alpha),
        &draw_uniform(30, 4, 3),
        draw_column(30, 4),
    )?;
    let losses = curve.iter().map(|point| point.validation.metrics[0].train.unwrap().unwrap());
    assert!(losses.is_sorted_by(|a, b| a < b));
    Ok(())
}

#[test]
fn permutation_test_distinguishes_signal_from_noise() -> Result<()> {
    let x = draw_uniform(30, 1, 5);
    let cv = CrossValidation::new(KFold::new(3)?);
    let run_test =
        |target: &Target<_>| cv.permutation_test(&LeastSquares::new(), &x, target, 19, 0).unwrap();
    let signal = Target::values(x.column(0))?;
    assert_eq!(run_test(&signal).p_value, Ok(0.05));
    assert!(run_test(&signal).is_significant(Level::new(0.9)?));
    assert!(!run_test(&signal).is_significant(Level::new(0.99)?));
    let grouped = signal.with_groups(Vec::from_iter(0..30))?;
    assert_eq!(run_test(&grouped).p_value, Ok(0.05), "single-row groups exchange their targets");
    let null_p_values = (10..30)
        .map(|seed| run_test(&Target::values(draw_column(30, seed)).unwrap()).p_value.unwrap());
    assert_relative_eq!(null_p_values.sum::<f64>() / 20.0, 0.525, epsilon = 0.15);

    let labels = Vec::from_iter((0..30).map(|row| row % 3 == 0));
    let baseline = CrossValidation::new(KFold::new(4)?.stratified())
        .permutation_test(&Majority, &x, &labels, 19, 0)?;
    assert_eq!(baseline.p_value, Ok(1.0));
    Ok(())
}

/// Draws an AR(1) series with uniform innovations. A `coefficient` of 1 gives a random walk.
fn draw_series(time_count: usize, coefficient: f64, seed: u64) -> Vec<f64> {
    let accumulate = |level: &mut f64, innovation: f64| {
        *level = coefficient * *level + innovation - 0.5;
        Some(*level)
    };
    draw_column(time_count, seed).into_iter().scan(0.0, accumulate).collect()
}

#[test]
fn permutations_of_a_time_series_are_rotations_in_time_order() -> Result<()> {
    let y = draw_column(40, 9);
    let times = Vec::from_iter((0..40).map(|row| row * 7 % 40));
    let order_by_time = |values: &[f64]| Vec::from_iter((0..40).map(|time| values[time * 23 % 40]));
    let doubled = order_by_time(&y).repeat(2);
    // The metric is 0 if and only if the test rows are consecutive in the doubled series.
    let detect_shuffle = |test: &Predictions<Regression>| {
        let mut truth = [f64::NAN; 40];
        test.rows.iter().zip(&test.truth).for_each(|(&row, &value)| truth[row] = value);
        let truth = order_by_time(&truth);
        let matches = |window: &[f64]| window.iter().zip(&truth).all(|(a, b)| b.is_nan() || a == b);
        f64::from(!doubled.windows(40).any(matches))
    };
    let cv = CrossValidation::new(KFold::new(2)?).custom_metric(
        "shuffled",
        Direction::Lower,
        detect_shuffle,
    );
    let run_test = |target: &Target<_>| {
        cv.permutation_test(&Mean, &Array2::zeros((40, 1)), target, 10, 0).unwrap().permuted
    };
    let target = Target::values(&y)?;
    assert_eq!(run_test(&target), [1.0; 10]);
    assert_eq!(run_test(&target.with_serial_order(&times)?), [0.0; 10]);
    Ok(())
}

#[test]
fn permutation_test_of_a_time_series_finds_a_signal_unless_the_series_is_unsuitable() -> Result<()>
{
    let run_test = |y: Vec<f64>| {
        let row_count = y.len();
        let x = draw_uniform(row_count, 1, 10)
            + Array2::from_shape_vec((row_count, 1), y.clone()).unwrap();
        let target = Target::values(y)?.with_times(Vec::from_iter(0..row_count))?;
        CrossValidation::new(TimeSeries::new(3)?).permutation_test(
            &LeastSquares::new(),
            &x,
            &target,
            59,
            0,
        )
    };
    assert!(run_test(draw_series(300, 0.8, 11))?.is_significant(Level::default()));
    let random_walk = run_test(draw_series(5000, 1.0, 11))?;
    assert_eq!(random_walk.p_value, Err(Undefined::PersistentSeries));
    assert!(random_walk.permuted.is_empty());
    assert_eq!(run_test(draw_series(19, 0.0, 11))?.p_value, Err(Undefined::TooFewTimes));

    let labels = Target::labels(Vec::from_iter((0..60).map(|row| row / 20)));
    let target = labels.with_serial_order(Vec::from_iter(0..60))?;
    let result = CrossValidation::new(KFold::new(3)?).permutation_test(
        &Majority,
        &Array2::zeros((60, 1)),
        &target,
        9,
        0,
    )?;
    assert_eq!(result.p_value, Err(Undefined::PersistentSeries));
    Ok(())
}

#[test]
fn baseline_comparison_is_the_paired_test_of_two_validations() -> Result<()> {
    let x = draw_uniform(60, 1, 12);
    let noise = draw_uniform(60, 1, 13);
    let y = &x.column(0) * 2.0 + noise.column(0);
    let cv = CrossValidation::new(KFold::new(5)?).metrics([Metric::Mse]);
    let learner = LeastSquares::new();
    let verdict = cv.fit_verdict(&learner, &x, &y)?;
    let expected = cv.run(&learner, &x, &y)?.compare(&cv.run(&Mean, &x, &y)?)?[0];
    assert_eq!(verdict.baseline_p_value, Some(expected?.p_value?));
    assert_eq!(expected?.test, PairedTest::CvInfluence);
    assert!(verdict.is_better_than_baseline(Level::default()));
    assert!(
        !cv.fit_verdict(&learner, &x, noise.column(0))?.is_better_than_baseline(Level::default())
    );
    Ok(())
}

#[test]
fn variance_of_the_mean_learner_is_the_row_variance_over_the_row_count() -> Result<()> {
    let x = Array2::zeros((10, 1));
    let y = [0.0, 2.0, 0.0, 2.0, 0.0, 2.0, 0.0, 2.0, 4.0, 4.0];
    let cv = CrossValidation::new(HoldOut::new(0.2)?);
    let terms = cv.decomposition(&Mean, &x, y, 4000, 0)?;
    assert_relative_eq!(terms.variance, 1.0 / 8.0, max_relative = 0.06);
    assert_relative_eq!(terms.bias, 9.0, max_relative = 0.02);
    assert_relative_eq!(terms.loss, terms.bias + terms.variance, max_relative = 1e-12);
    assert_independent_of_thread_count(|| cv.decomposition(&Mean, &x, y, 20, 0).unwrap());

    let labels = [0, 0, 0, 0, 1, 1, 0, 1, 1, 1];
    let terms =
        CrossValidation::new(HoldOut::new(0.4)?).decomposition(&Majority, &x, labels, 20, 0)?;
    assert_eq!((terms.loss, terms.bias, terms.variance, terms.noise), (0.75, 0.75, 0.0, None));
    Ok(())
}

#[test]
fn simulation_separates_noise_from_bias() -> Result<()> {
    let line = synthetic::Regression::line(2.0, 1.0, 0.5)?;
    let terms = Decomposition::simulate(&LeastSquares::new(), &line, 100, 300, 0)?;
    // A correctly specified model has no bias, and a variance of about σ² p / n.
    assert_eq!(terms.noise, Some(0.25));
    assert_relative_eq!(terms.variance, 0.25 * 2.0 / 100.0, max_relative = 0.2);
    assert!(terms.bias < 1e-4);
    assert_relative_eq!(terms.loss, terms.bias + terms.variance + 0.25, max_relative = 1e-12);
    Ok(())
}

#[test]
fn diagnosis_follows_from_the_losses() -> Result<()> {
    let all_features = draw_uniform(40, 25, 6);
    let first_feature = all_features.select(Axis(1), &[0]);
    let line = &all_features.column(0) * 4.0 + draw_uniform(40, 1, 7).column(0);
    let parabola = all_features.column(0).mapv(|x| (x - 0.5).powi(2));
    let learner = LeastSquares::new();
    let cv = CrossValidation::new(KFold::new(5)?.shuffled(Seed::new(0)));
    assert_eq!(cv.fit_verdict(&learner, &first_feature, &line)?.fit, FitDiagnosis::Neither);
    assert_eq!(cv.fit_verdict(&learner, &first_feature, &parabola)?.fit, FitDiagnosis::Underfits);
    let verdict = CrossValidation::new(LeaveOneOut).fit_verdict(&learner, &all_features, &line)?;
    assert!(verdict.to_string().starts_with("The model overfits: its mse is"), "{verdict}");
    Ok(())
}

#[test]
fn flexible_probe_reveals_underfitting_and_a_failing_probe_is_ignored() -> Result<()> {
    let x = draw_uniform(60, 1, 8);
    let y = x.column(0).mapv(|x| x.powi(4));
    let failing = regressor(|_| -> std::result::Result<fn(ArrayView2<f64>) -> _, _> {
        Err("fit failed".into())
    });
    let probes: [BoxedLearner<_>; 2] =
        [Box::new(failing), Box::new(Pipeline::new(LeastSquares::new()).polynomial(3))];
    let cv = CrossValidation::new(KFold::new(5)?);
    let without_probes = cv.fit_verdict(&LeastSquares::new(), &x, &y)?;
    let with_probes = cv.fit_verdict_with_probes(&LeastSquares::new(), &probes, &x, &y)?;
    assert_eq!(without_probes.fit, FitDiagnosis::Neither);
    assert_eq!(with_probes.fit, FitDiagnosis::Underfits);
    assert_eq!(with_probes, without_probes.beside(&cv.fit_verdict(&probes[1], &x, &y)?));
    Ok(())
}
