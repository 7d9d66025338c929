//! Intervals and tests on time series and crossed groups. Expected margins are from NumPy.

use std::assert_matches;

use approx::assert_relative_eq;
use evalcore::SerialDependence::{Assumed, Tested};
use evalcore::{Dependence, Error, Evaluation, Level, Metric, PairedTest, Undefined};

use crate::fixtures::generate_noise;

/// Returns the half-width of the interval of the mean of positive `errors`, from a paired comparison
/// with a perfect model. `declare` adds the groups and times.
fn compute_margin(
    errors: &[f64],
    declare: impl Fn(Evaluation<'_>) -> evalcore::Result<Evaluation<'_>>,
) -> Result<f64, Undefined> {
    let zeros = vec![0.0; errors.len()];
    let [model, perfect] = [errors, &zeros]
        .map(|predicted| declare(Evaluation::regression(&zeros, predicted).unwrap()).unwrap());
    let difference = model.compare(&perfect, Metric::Mae, Level::default()).unwrap().difference;
    Ok(difference.interval?.high - difference.value)
}

fn compute_series_value(time: usize, frequency: f64) -> f64 {
    2.0 + 0.3 * (frequency * time as f64).sin() + generate_noise(time)
}

#[test]
fn assumed_times_give_the_cosine_estimator_in_any_row_order() {
    // 10,000 times are summed in blocks of three.
    for (time_count, frequency, expected) in
        [(104, 0.2, 0.18086249086415773), (10_000, 0.002, 0.04423681336175588)]
    {
        let times = Vec::from_iter((0..time_count).map(|row| row * 37 % time_count));
        let errors =
            Vec::from_iter(times.iter().map(|&time| compute_series_value(time, frequency)));
        let margin = compute_margin(&errors, |model| model.with_times(&times, Assumed));
        assert_relative_eq!(margin.unwrap(), expected, max_relative = 1e-9);
    }
}

#[test]
fn copies_at_the_same_time_add_no_information() {
    let times = Vec::from_iter((0..312).map(|row| row % 104));
    let errors = Vec::from_iter(times.iter().map(|&time| compute_series_value(time, 0.2)));
    for mode in [Assumed, Tested] {
        let margin = compute_margin(&errors, |model| model.with_times(&times, mode));
        assert_relative_eq!(margin.unwrap(), 0.18086249086415773, max_relative = 1e-9);
    }
}

#[test]
fn tested_times_without_dependence_change_nothing() {
    let truth = [0; 90];
    let times = Vec::from_iter(0..90);
    let predictions =
        [2, 3].map(|period| Vec::from_iter((0..90).map(|row| i32::from(row % period == 0))));
    let untimed =
        predictions.map(|predicted| Evaluation::classification(truth, predicted).unwrap());
    let timed = untimed.clone().map(|model| model.with_times(&times, Tested).unwrap());
    assert_eq!(timed[0].resampling_groups(Metric::Accuracy), Ok(None));
    let [untimed, timed] = [untimed, timed].map(|[lhs, rhs]| {
        let comparison = lhs.compare(&rhs, Metric::Accuracy, Level::default()).unwrap();
        (lhs.estimate(Metric::Accuracy, Level::default()).unwrap(), comparison)
    });
    assert_eq!(timed, untimed);
    assert_eq!(timed.1.test, PairedTest::Mcnemar);
}

#[test]
fn runs_of_errors_widen_a_proportion_and_prevent_resampling() {
    let predicted = Vec::from_iter((0..200).map(|row| i32::from(row % 50 < 10)));
    let untimed = Evaluation::classification([0; 200], predicted).unwrap();
    let timed = untimed.clone().with_times(Vec::from_iter(0..200), Tested).unwrap();
    assert_eq!(timed.resampling_groups(Metric::Accuracy), Err(Undefined::DependentRows));
    let [untimed_width, timed_width] = [untimed, timed].map(|model| {
        let interval =
            model.estimate(Metric::Accuracy, Level::default()).unwrap().interval.unwrap();
        interval.high - interval.low
    });
    assert!(timed_width > 2.0 * untimed_width, "{timed_width} and {untimed_width}");
}

#[test]
fn trend_has_no_interval() {
    let errors = Vec::from_iter((1..=60).map(f64::from));
    let margin = compute_margin(&errors, |model| model.with_times(Vec::from_iter(0..60), Assumed));
    assert_eq!(margin, Err(Undefined::PersistentSeries));
}

#[test]
fn three_times_are_too_few() {
    let errors = [1.0, 2.0, 4.0, 3.0, 2.0, 7.0];
    let times = [0, 0, 1, 1, 2, 2];
    let [assumed, tested] = [Assumed, Tested]
        .map(|mode| compute_margin(&errors, |model| model.with_times(times, mode)));
    assert_eq!(assumed, Err(Undefined::TooFewTimes));
    assert_eq!(tested, compute_margin(&errors, |model| Ok(model)));
}

#[test]
fn times_of_weight_zero_are_absent() {
    let errors = Vec::from_iter((0..208).map(|row| compute_series_value(row / 2, 0.2)));
    let weights = Vec::from_iter((0..208).map(|row| f64::from(row % 2)));
    let model = Evaluation::regression(&[0.0; 208], &errors).unwrap();
    let model = model.with_times(Vec::from_iter(0..208), Assumed).unwrap();
    let selected = model.select(&Vec::from_iter((1..208).step_by(2))).unwrap();
    let [weighted, selected] = [model.with_weights(&weights).unwrap(), selected]
        .map(|model| model.estimate(Metric::Mae, Level::default()).unwrap().interval.unwrap());
    assert_relative_eq!(weighted.high, selected.high, max_relative = 1e-12);
}

#[test]
fn crossed_groups_each_add_their_excess_variance() {
    let (users, items): (Vec<_>, Vec<_>) = (0..1200).map(|row| (row / 30, row % 30)).unzip();
    let errors = Vec::from_iter((0..1200).map(|row| {
        generate_noise(users[row]) + generate_noise(items[row] + 50) + generate_noise(row)
    }));
    let margin = compute_margin(&errors, |model| model.with_groups(&users)?.with_groups(&items));
    assert_relative_eq!(margin.unwrap(), 0.13066635425275316, max_relative = 1e-9);
}

#[test]
fn nested_and_repeated_group_columns_count_once() {
    let errors = Vec::from_iter((0..400).map(|row| generate_noise(row / 10) + generate_noise(row)));
    let [rows, sessions, users] =
        [1, 2, 10].map(|size| Vec::from_iter((0..400).map(|row| row / size)));
    let columns = [&rows, &sessions, &users, &users];
    assert_eq!(
        compute_margin(&errors, |model| columns
            .into_iter()
            .try_fold(model, Evaluation::with_groups)),
        compute_margin(&errors, |model| model.with_groups(&users))
    );
    let model = Evaluation::regression(&errors, &errors).unwrap();
    let model = columns.into_iter().try_fold(model, Evaluation::with_groups).unwrap();
    assert_eq!(
        model.dependence(),
        Dependence { groups: vec![false, true, true, true], time: false }
    );
    assert_eq!(model.resampling_groups(Metric::Mae).unwrap().unwrap()[399], 39);
}

#[test]
fn few_groups_are_no_more_certain_than_independent_rows() {
    // Every group has the same mean, but the rows have a standard deviation of 1.
    let errors = [1.0, 3.0].repeat(20);
    let groups = Vec::from_iter((0..40).map(|row| row / 4));
    let margin = compute_margin(&errors, |model| model.with_groups(&groups));
    assert_relative_eq!(margin.unwrap(), 2.262157162798 / 39_f64.sqrt(), max_relative = 1e-9);
}

#[test]
fn models_with_different_times_are_not_paired() {
    let model = Evaluation::regression(&[0.0; 4], &[1.0, 2.0, 3.0, 5.0]).unwrap();
    let timed = model.clone().with_times([0, 1, 2, 3], Assumed).unwrap();
    assert_matches!(
        model.compare(&timed, Metric::Mae, Level::default()),
        Err(Error::UnpairedModels { property: "times" })
    );
}
