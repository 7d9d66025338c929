use std::assert_matches;

use approx::assert_relative_eq;
use evalcore::{
    Average, Evaluation, InputError, IntervalMethod, Metric, PairedTest, SerialDependence,
    Undefined,
};
use ndarray::Array1;
use selection::{BootstrapResult, Error, Resampling, Result};
use splits::Rows;

use crate::fixtures::{assert_independent_of_thread_count, draw_column};

const SKEWED_ERRORS: [f64; 12] = [0.1, 0.2, 0.2, 0.4, 0.5, 0.7, 0.9, 1.3, 1.8, 2.6, 4.1, 9.0];

fn get_bounds(result: &BootstrapResult) -> [f64; 2] {
    result.estimate.interval.unwrap().bounds().into()
}

/// Returns the reference statistic: `metric` on a copy of the listed rows.
fn create_reference<'a>(
    model: &'a Evaluation<'_>,
    metric: Metric,
) -> impl Fn(&[usize]) -> f64 + Sync + 'a {
    move |rows| model.select(rows).unwrap().value(metric).unwrap_or(f64::NAN)
}

/// Draws labels, and informative scores with ties.
fn draw_scores(row_count: usize, seed: u64) -> (Vec<bool>, Vec<f64>) {
    let truth = Vec::from_iter((0..row_count).map(|row| row % 3 == 0));
    let pairs = draw_column(row_count, seed).into_iter().zip(&truth);
    let scores = pairs.map(|(x, &y)| ((x * 7.0).floor() + 2.0 * f64::from(y)) / 10.0).collect();
    (truth, scores)
}

/// SciPy's `bootstrap((SKEWED_ERRORS,), np.mean, n_resamples=2_000_000)` gives these bounds.
#[test]
fn intervals_match_scipy() -> Result<()> {
    let model = Evaluation::regression(&[0.0; 12], &SKEWED_ERRORS)?;
    let bca = Resampling::new().resamples(60_000);
    for (settings, expected) in [(bca, [0.8750, 4.1083]), (bca.percentile(), [0.6917, 3.3833])] {
        let bounds = get_bounds(&settings.interval(&model, Metric::Mae)?);
        assert_relative_eq!(bounds[..], expected[..], max_relative = 0.02);
    }
    Ok(())
}

#[test]
fn fast_paths_equal_the_metric_of_the_resampled_rows() -> Result<()> {
    let (truth, scores) = draw_scores(40, 1);
    let weights = Vec::from_iter(draw_column(40, 2).into_iter().map(|weight| weight + 0.1));
    let groups = Vec::from_iter((0..40).map(|row| row / 3));
    let settings = Resampling::new().resamples(50);
    let rows = Rows::new(40).with_strata(&truth)?;
    let model = Evaluation::scores(&truth, &scores)?;
    for (model, rows) in [
        (model.clone(), rows.clone()),
        (model.clone().with_weights(&weights)?, rows.clone()),
        (model.with_groups(&groups)?, rows.with_groups(&groups)?),
    ] {
        for metric in [Metric::RocAuc, Metric::Brier, Metric::AveragePrecision] {
            for settings in [settings, settings.stratified()] {
                let actual = settings.interval(&model, metric)?.replicates;
                let expected = settings.interval_of(&rows, create_reference(&model, metric))?;
                assert_relative_eq!(actual[..], expected.replicates[..], max_relative = 1e-12);
            }
        }
    }
    Ok(())
}

#[test]
fn resampling_confusion_cells_is_equivalent_to_resampling_rows() -> Result<()> {
    // Class 2 has one row, so many resamples lack it.
    let mut truth = vec![2];
    let mut predicted_a = vec![2];
    let mut predicted_b = vec![1];
    let (labels, scores) = draw_scores(59, 3);
    for (row, (label, score)) in labels.into_iter().zip(scores).enumerate() {
        truth.push(i32::from(label));
        predicted_a.push(i32::from(score > 0.45));
        predicted_b.push(i32::from((score > 0.45) != (row % 7 == 0)));
    }
    let a = Evaluation::classification(&truth, &predicted_a)?;
    let b = Evaluation::classification(&truth, &predicted_b)?;
    let metric = Metric::F1(Average::Macro);
    let rows = Rows::new(60).with_strata(&truth)?;
    let compute_moments = |result: Result<BootstrapResult>| {
        let replicates = Array1::from(result.unwrap().replicates);
        [replicates.mean().unwrap(), replicates.std(1.0)]
    };
    let [reference_a, reference_b] = [&a, &b].map(|model| create_reference(model, metric));
    let reference_difference = |rows: &[usize]| reference_a(rows) - reference_b(rows);
    for settings in [Resampling::new(), Resampling::new().stratified()] {
        let actual = compute_moments(settings.interval(&a, metric));
        let expected = compute_moments(settings.interval_of(&rows, &reference_a));
        assert_relative_eq!(actual[..], expected[..], epsilon = 0.008);
        let actual = compute_moments(settings.difference(&a, &b, metric));
        let expected = compute_moments(settings.interval_of(&rows, reference_difference));
        assert_relative_eq!(actual[..], expected[..], epsilon = 0.015);
    }
    Ok(())
}

#[test]
fn frequency_count_equals_repeated_rows() -> Result<()> {
    let settings = Resampling::new().resamples(100);
    let model = Evaluation::regression(&[0.0; 3], &[1.0, 99.0, 4.0])?;
    let counted = model.clone().with_counts(&[3.0, 0.0, 2.0])?;
    let expanded = Evaluation::regression(&[0.0; 5], &[1.0, 1.0, 1.0, 4.0, 4.0])?;
    assert_eq!(
        settings.interval(&counted, Metric::Mae)?,
        settings.interval(&expanded, Metric::Mae)?
    );
    assert_matches!(
        settings.interval(&model.with_counts(&[1e8, 1.0, 1.0])?, Metric::Mae),
        Err(Error::TooManyCountedRows { .. })
    );

    // With a billion rows, the interval is the normal approximation.
    let counted = Evaluation::classification([1, 1], [1, 0])?.with_counts(&[9e8, 1e8])?;
    let [low, high] = get_bounds(&Resampling::new().interval(&counted, Metric::Accuracy)?);
    assert_relative_eq!(high - low, 2.0 * 1.96 * (0.09_f64 / 1e9).sqrt(), max_relative = 0.08);
    Ok(())
}

#[test]
fn undefined_resamples_are_counted_and_skipped() -> Result<()> {
    let model = Evaluation::scores([0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0], &SKEWED_ERRORS)?;
    let settings = Resampling::new();
    let BootstrapResult { estimate, undefined_count, .. } =
        settings.interval(&model, Metric::RocAuc)?;
    assert_relative_eq!(
        undefined_count as f64 / 2000.0,
        (10.0_f64 / 12.0).powi(12),
        epsilon = 0.02
    );
    assert!(estimate.interval?.contains(estimate.value));
    assert_eq!(settings.stratified().interval(&model, Metric::RocAuc)?.undefined_count, 0);
    assert_eq!(settings.interval_of(5, |_| 1.0)?.estimate.interval, Err(Undefined::ZeroVariance));
    assert_matches!(
        settings.resamples(usize::MAX).interval(&model, Metric::RocAuc),
        Err(Error::Input(InputError::Setting { argument: "resamples", .. }))
    );
    Ok(())
}

#[test]
fn permutation_test_of_accuracy_is_the_exact_mcnemar_test() -> Result<()> {
    let truth = [1, 0, 1, 1, 0, 1, 0, 0, 1];
    let a = Evaluation::classification(truth, [1, 0, 1, 1, 0, 1, 1, 0, 1])?;
    let b = Evaluation::classification(truth, [0, 1, 0, 0, 1, 1, 0, 0, 1])?;
    let run_test =
        |b| Resampling::new().resamples(10_000).permutation_test(&a, b, Metric::Accuracy);
    // Five discordant rows against one: 2 (1 + 6) / 2^6.
    assert_relative_eq!(run_test(&b)?.p_value, 14.0 / 64.0, epsilon = 0.012);
    assert_eq!(run_test(&a)?.p_value, 1.0);
    let unpaired = Evaluation::classification([0; 9], truth)?;
    assert_matches!(
        run_test(&unpaired),
        Err(Error::Metric(evalcore::Error::UnpairedModels { .. }))
    );
    Ok(())
}

#[test]
fn groups_are_swapped_as_units() -> Result<()> {
    let a = Evaluation::regression(&[0.0; 12], &SKEWED_ERRORS)?;
    let b = Evaluation::regression(&[0.0; 12], &[0.0; 12])?;
    let settings = Resampling::new().resamples(4000);
    assert!(settings.permutation_test(&a, &b, Metric::Rmse)?.p_value < 0.003);
    let groups = Vec::from_iter((0..12).map(|row| row % 3));
    let [a, b] = [a, b].map(|model| model.with_groups(&groups).unwrap());
    let p_value = settings.permutation_test(&a, &b, Metric::Rmse)?.p_value;
    assert_relative_eq!(p_value, 0.25, epsilon = 0.02);
    Ok(())
}

#[test]
fn comparison_uses_the_permutation_test_only_without_a_default_test() -> Result<()> {
    let a = Evaluation::regression(&[0.0; 12], &SKEWED_ERRORS)?;
    let predicted = draw_column(12, 6);
    let b = Evaluation::regression(&[0.0; 12], &predicted)?;
    let settings = Resampling::new().resamples(200);

    let mae = settings.compare(&a, &b, Metric::Mae)?;
    assert_eq!(mae.difference.interval?.method, IntervalMethod::Bca);
    assert_eq!(mae.difference, settings.difference(&a, &b, Metric::Mae)?.estimate);
    assert_eq!(mae.p_value, a.compare(&b, Metric::Mae, Default::default())?.p_value);

    let max_error = settings.compare(&a, &b, Metric::MaxError)?;
    assert_eq!(max_error.test, PairedTest::Permutation);
    assert_eq!(max_error.p_value?, settings.permutation_test(&a, &b, Metric::MaxError)?.p_value);
    Ok(())
}

#[test]
fn crossed_groups_and_serial_dependence_are_not_resampled() -> Result<()> {
    let columns = [7, 8].map(|seed| draw_column(60, seed));
    let times = Vec::from_iter(0..60);
    let users = Vec::from_iter(times.iter().map(|row| row / 6));
    let items = Vec::from_iter(times.iter().map(|row| row % 6));
    let models =
        columns.each_ref().map(|errors| Evaluation::regression(&[0.0; 60], errors).unwrap());
    let crossed = models.clone().map(|model| model.with_groups(&users)?.with_groups(&items));
    let serial = models.map(|model| model.with_times(&times, SerialDependence::Assumed));
    let settings = Resampling::new().resamples(50);
    for pair in [crossed, serial] {
        let [a, b] = pair.map(Result::unwrap);
        let level = Default::default();
        assert_eq!(settings.interval(&a, Metric::Mae)?.estimate, a.estimate(Metric::Mae, level)?);
        assert_eq!(settings.compare(&a, &b, Metric::Mae)?, a.compare(&b, Metric::Mae, level)?);
        let max_error = settings.compare(&a, &b, Metric::MaxError)?;
        assert_eq!(max_error.difference.interval, Err(Undefined::DependentRows));
        assert_eq!(max_error.p_value, Err(Undefined::DependentRows));
        assert_matches!(
            settings.permutation_test(&a, &b, Metric::Mae),
            Err(Error::Metric(evalcore::Error::Undefined(Undefined::DependentRows)))
        );
    }
    Ok(())
}

#[test]
fn tested_times_without_dependence_and_nested_groups_are_resampled() -> Result<()> {
    let errors = Vec::from_iter((0..60).map(|row| f64::from(row % 2) + f64::from(row % 3) / 10.0));
    let model = Evaluation::regression(&[0.0; 60], &errors)?;
    let bootstrap = |model| Resampling::new().resamples(50).interval(&model, Metric::Mae);
    let with_times = model.clone().with_times(Vec::from_iter(0..60), SerialDependence::Tested)?;
    assert_eq!(bootstrap(with_times)?, bootstrap(model.clone())?);

    let [inner, outer] = [5, 15].map(|size| Vec::from_iter((0..60).map(|row| row / size)));
    let nested = model.clone().with_groups(&inner)?.with_groups(&outer)?;
    assert_eq!(bootstrap(nested)?, bootstrap(model.with_groups(&outer)?)?);
    Ok(())
}

#[test]
fn ece_keeps_its_default_interval() -> Result<()> {
    let (truth, probabilities) = draw_scores(90, 9);
    let model = Evaluation::scores(&truth, &probabilities)?;
    let result = Resampling::new().interval(&model, Metric::Ece)?;
    assert_eq!(result.estimate, model.estimate(Metric::Ece, Default::default())?);
    assert!(result.replicates.is_empty());
    Ok(())
}

#[test]
fn result_is_independent_of_thread_count() -> Result<()> {
    let (truth, scores_a) = draw_scores(300, 4);
    let (_, scores_b) = draw_scores(300, 5);
    let a = Evaluation::scores(&truth, &scores_a)?;
    let b = Evaluation::scores(&truth, &scores_b)?;
    let settings = Resampling::new().resamples(200);
    let metric = Metric::RocAuc;
    assert_independent_of_thread_count(|| settings.difference(&a, &b, metric).unwrap());
    assert_independent_of_thread_count(|| settings.permutation_test(&a, &b, metric).unwrap());
    Ok(())
}
