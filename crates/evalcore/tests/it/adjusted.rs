//! Intervals and tests with the variance adjustment of cross-validation.

use std::assert_matches;

use approx::assert_relative_eq;
use evalcore::interval::{VarianceAdjustment, wilson};
use evalcore::{Error, Evaluation, IntervalMethod, Level, Metric, PairedTest, Undefined};

const INFLATION: VarianceAdjustment = VarianceAdjustment {
    value: 1.0,
    factor: 1.5,
    min_variance: 0.0,
    max_degrees_of_freedom: f64::INFINITY,
};

#[test]
fn variance_is_the_factor_times_the_larger_variance() {
    let errors = [1.0, 3.0].repeat(5);
    let [model, perfect] = [&errors[..], &[0.0; 10]]
        .map(|predicted| Evaluation::regression(&[0.0; 10], predicted).unwrap());
    // The rows' variance of the mean is 1/9. The critical values are those of t(9) and t(4).
    for (min_variance, max_degrees_of_freedom, expected_margin) in [
        (0.1, f64::INFINITY, 2.262157162798 * f64::sqrt(1.5 / 9.0)),
        (0.5, 4.0, 2.776445105198 * f64::sqrt(1.5 * 0.5)),
    ] {
        let adjustment = VarianceAdjustment { min_variance, max_degrees_of_freedom, ..INFLATION };
        let comparison =
            model.compare_adjusted(&perfect, Metric::Mae, Level::default(), adjustment).unwrap();
        assert_eq!((comparison.test, comparison.difference.value), (PairedTest::CvInfluence, 1.0));
        let high = comparison.difference.interval.unwrap().high;
        assert_relative_eq!(high, 1.0 + expected_margin, max_relative = 1e-9);
    }
}

#[test]
fn perfect_accuracy_has_the_interval_of_fewer_rows() {
    let model = Evaluation::classification([1; 30], [1; 30]).unwrap();
    let estimate = model.estimate_adjusted(Metric::Accuracy, Level::default(), INFLATION).unwrap();
    let interval = estimate.interval.unwrap();
    assert_eq!(interval.method, IntervalMethod::CvInfluence);
    assert_relative_eq!(interval.low, wilson(20, 20, Level::default()).unwrap().low);
}

#[test]
fn median_and_invalid_factor_are_rejected() {
    let model = Evaluation::regression(&[0.0; 3], &[1.0, 2.0, 4.0]).unwrap();
    let estimate = model.estimate_adjusted(Metric::MedianAe, Level::default(), INFLATION).unwrap();
    assert_eq!(estimate.interval, Err(Undefined::NoDefaultInterval));
    let adjustment = VarianceAdjustment { factor: 0.5, ..INFLATION };
    assert_matches!(
        model.estimate_adjusted(Metric::Mae, Level::default(), adjustment),
        Err(Error::Input(_))
    );
}
