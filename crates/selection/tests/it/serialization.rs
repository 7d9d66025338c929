use std::fmt::Debug;

use evalcore::{Average, Evaluation, Metric};
use models::{LeastSquares, Logistic, Majority, Ridge};
use selection::{CrossValidation, Resampling, Result, Search, Target};
use serde::Serialize;
use serde::de::DeserializeOwned;
use splits::{Bootstrap, KFold, LeaveOneOut, Seed};

use crate::fixtures::{draw_column, draw_uniform};

/// Asserts that `value` survives a JSON round trip, and returns the copy.
fn assert_round_trip<R: Serialize + DeserializeOwned + PartialEq + Debug>(value: &R) -> R {
    let copy: R = serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap();
    assert_eq!(copy, *value);
    copy
}

#[test]
fn deserialized_validation_can_be_compared_and_displayed() -> Result<()> {
    let x = draw_uniform(30, 2, 1);
    let target = Target::labels(x.column(0).mapv(|x| x > 0.5))
        .with_groups(Vec::from_iter((0..30).map(|row| row / 2)))?;
    let cv =
        CrossValidation::new(KFold::new(3)?).metrics([Metric::Brier, Metric::F1(Average::Binary)]);
    let logistic = cv.run(&Logistic::new(), &x, &target)?;
    let majority = cv.run(&Majority, &x, &target)?;
    let copy = assert_round_trip(&logistic);
    assert_eq!(copy.compare(&majority)?, logistic.compare(&majority)?);
    assert_eq!(copy.to_string(), logistic.to_string());
    Ok(())
}

#[test]
fn every_result_survives_a_round_trip() -> Result<()> {
    let x = draw_uniform(20, 2, 2);
    let y = draw_column(20, 3);
    let learner = LeastSquares::new();
    let cv = CrossValidation::new(KFold::new(4)?);
    assert_round_trip(&CrossValidation::new(LeaveOneOut).run(&learner, &x, &y)?);
    assert_round_trip(
        &CrossValidation::new(Bootstrap::new(3, Seed::new(0))?).run(&learner, &x, &y)?,
    );
    assert_round_trip(
        &Search::grid(cv.clone(), [0.1, 9.0], |&a| Ridge::new().alpha(a))?.run(&x, &y)?,
    );
    assert_round_trip(&cv.learning_curve(&learner, &x, &y, &[0.5], 0)?);
    assert_round_trip(&cv.permutation_test(&learner, &x, &y, 5, 0)?);
    assert_round_trip(&cv.decomposition(&learner, &x, &y, 3, 0)?);
    assert_round_trip(&cv.fit_verdict(&learner, &x, &y)?);
    let model = Evaluation::regression(&[0.0; 20], &y)?;
    assert_round_trip(&Resampling::new().resamples(20).interval(&model, Metric::Mae)?);
    Ok(())
}
