//! The jackknife of averages over small classes. Expected values are from NumPy, which recomputed
//! the metric without each row or group in turn.

use approx::assert_relative_eq;
use evalcore::multilabel::LabelSets;
use evalcore::{
    Average, Evaluation, Interval, IntervalMethod, Level, Metric, PairedTest, Undefined,
};

use crate::fixtures::generate_noise;

const F1_MACRO: Metric = Metric::F1(Average::Macro);

/// Returns 120 true and predicted labels of 20 classes, of which about `accuracy` are equal.
fn generate_labels(accuracy: f64) -> (Vec<usize>, Vec<usize>) {
    let predict = |row| if generate_noise(row) < accuracy { row } else { row + 1 + row % 3 };
    (0..120).map(|row| (row % 20, predict(row) % 20)).unzip()
}

fn create_model(accuracy: f64) -> Evaluation<'static> {
    let (truth, predicted) = generate_labels(accuracy);
    Evaluation::classification(truth, predicted).unwrap()
}

fn compute_interval(model: &Evaluation<'_>, metric: Metric) -> Result<Interval, Undefined> {
    model.estimate(metric, Level::default()).unwrap().interval
}

#[track_caller]
fn assert_jackknife_bounds(model: &Evaluation<'_>, expected: [f64; 2]) {
    let Interval { low, high, method } = compute_interval(model, F1_MACRO).unwrap();
    assert_eq!(method, IntervalMethod::Jackknife);
    assert_relative_eq!([low, high][..], expected[..], max_relative = 1e-9);
}

#[test]
fn interval_matches_deleting_each_row() {
    let expected = [0.7317830090790709, 0.8926764716897243];
    assert_jackknife_bounds(&create_model(0.75), expected);
    assert_jackknife_bounds(&create_model(0.75).with_weights(&[0.3; 120]).unwrap(), expected);
}

#[test]
fn interval_matches_deleting_each_group() {
    let model = create_model(0.75).with_groups(Vec::from_iter((0..120).map(|row| row % 60)));
    assert_jackknife_bounds(&model.unwrap(), [0.7262410515794221, 0.9135097548367752]);
}

#[test]
fn multilabel_interval_matches_deleting_each_row() {
    let [truth, predicted] = <[_; 2]>::from(generate_labels(0.75)).map(|labels| {
        LabelSets::new(labels.into_iter().enumerate().map(|(row, label)| [label, row / 6]))
    });
    let model = Evaluation::multilabel(&truth, &predicted).unwrap();
    assert_jackknife_bounds(&model, [0.8692555617242796, 0.9445901658376687]);
}

#[test]
fn paired_test_matches_deleting_each_row() {
    let comparison =
        create_model(0.75).compare(&create_model(0.65), F1_MACRO, Level::default()).unwrap();
    assert_eq!(comparison.test, PairedTest::Jackknife);
    assert_relative_eq!(comparison.p_value.unwrap(), 0.0014132390142060282, max_relative = 1e-7);
}

#[test]
fn one_row_per_class_is_as_uncertain_as_accuracy() {
    let predicted = Vec::from_iter((0..100).map(|row| if row % 5 == 0 { row + 1 } else { row }));
    let model = Evaluation::classification(Vec::from_iter(0..100), predicted).unwrap();
    let [balanced, plain] = [Metric::BalancedAccuracy, Metric::Accuracy]
        .map(|metric| compute_interval(&model, metric).unwrap());
    assert!(balanced.low <= plain.low && balanced.low > plain.low - 0.01, "{balanced:?} {plain:?}");
    for metric in [Metric::GMean, Metric::Fpr(Average::Macro)] {
        assert_eq!(compute_interval(&model, metric), Err(Undefined::SparseClasses));
    }
}

#[test]
fn long_tail_of_single_rows_has_no_interval() {
    let truth = Vec::from_iter((0..80).map(|row: usize| row.saturating_sub(30)));
    let model = Evaluation::classification(&truth, &truth).unwrap();
    assert_eq!(compute_interval(&model, F1_MACRO), Err(Undefined::SparseClasses));
}

#[test]
fn perfect_predictions_of_three_small_classes_have_an_interval() {
    let truth = [0, 1, 2].repeat(10);
    let model = Evaluation::classification(&truth, &truth).unwrap();
    let Interval { low, high, .. } = compute_interval(&model, F1_MACRO).unwrap();
    assert!((0.85..0.92).contains(&low) && high == 1.0, "{low} {high}");
}
