//! The D² scores, which compare a model with the best constant prediction.

use std::assert_matches;

use approx::assert_relative_eq;
use evalcore::{Error, Estimate, Evaluation, Level, Metric, Undefined};

const TRUTH: [f64; 8] = [0.0, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0];
const PREDICTED: [f64; 8] = [0.2, 0.9, 0.4, 0.5, 0.7, 0.1, 0.3, 0.6];

#[test]
fn d2_of_a_squared_loss_has_the_value_and_interval_of_r2() {
    let weights = [1.0, 2.0, 0.5, 1.0, 3.0, 1.0, 0.0, 2.0];
    let estimate = |evaluation: Evaluation<'_>, metric| {
        let evaluation = evaluation.with_weights(&weights).unwrap();
        let Estimate { value, interval } = evaluation.estimate(metric, Level::default()).unwrap();
        [value, interval.unwrap().low, interval.unwrap().high]
    };
    let regression = || Evaluation::regression(&TRUTH, &PREDICTED).unwrap();
    let labels = TRUTH.map(|value| value == 1.0);
    let expected = estimate(regression(), Metric::R2);
    for actual in [
        estimate(regression(), Metric::D2Tweedie(0.0)),
        estimate(Evaluation::scores(labels, &PREDICTED).unwrap(), Metric::D2Brier),
    ] {
        assert_relative_eq!(actual[..], expected[..], max_relative = 1e-12);
    }
}

#[test]
fn d2_is_undefined_on_a_constant_truth() {
    for (constant, metric) in [
        (0.1, Metric::D2Tweedie(3.0)),
        (0.0, Metric::D2Tweedie(1.0)),
        (-0.1, Metric::D2Pinball(0.3)),
    ] {
        let truth = [constant; 8];
        let value = Evaluation::regression(&truth, &PREDICTED).unwrap().value(metric);
        assert_matches!(value, Err(Error::Undefined(Undefined::ConstantTruth)));
    }
}

#[test]
fn tweedie_power_between_0_and_1_is_rejected() {
    assert_matches!(
        "tweedie_deviance@0.5".parse::<Metric>(),
        Err(evalcore::ParseMetricError::Parameter(_))
    );
}
