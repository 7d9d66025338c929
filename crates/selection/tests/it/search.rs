use std::assert_matches;
use std::collections::BTreeSet;

use evalcore::{InputError, Metric};
use models::{Classification, Learner, Pipeline, Regression, classifier, regressor};
use ndarray::{Array2, ArrayView2};
use selection::{CrossValidation, Error, Result, Search, Target};
use splits::{KFold, Seed, TimeSeries};

use crate::fixtures::draw_uniform;

fn create_constant_learner(&value: &f64) -> impl Learner<Task = Regression> + use<> {
    regressor(move |_| Ok(move |x: ArrayView2<f64>| Ok(vec![value; x.nrows()])))
}

fn create_stump(&column: &usize) -> impl Learner<Task = Classification> + use<> {
    classifier(move |_| {
        Ok(move |x: ArrayView2<f64>| {
            Ok(x.column(column).iter().map(|&x| u32::from(x > 0.5)).collect())
        })
    })
}

/// Returns a learner whose only feature is a group or a time, and whose model fails on a group that
/// it was trained on, or on a time that is not later than its training rows.
fn create_leakage_detector(&is_time: &bool) -> impl Learner<Task = Regression> + use<> {
    regressor(move |data| {
        let train_keys = BTreeSet::from_iter(data.features().iter().map(|&x| x as u32));
        Ok(move |x: ArrayView2<f64>| {
            let is_leaked = |key: u32| match is_time {
                true => train_keys.last() >= Some(&key),
                false => train_keys.contains(&key),
            };
            if x.iter().any(|&x| is_leaked(x as u32)) {
                return Err("leakage".into());
            }
            Ok(vec![0.0; x.nrows()])
        })
    })
}

#[test]
fn nested_estimate_has_no_selection_bias_on_noise() -> Result<()> {
    let cv = CrossValidation::new(KFold::new(3)?.stratified().shuffled(Seed::new(0)));
    let search = Search::grid(cv.clone(), 0..25, create_stump)?;
    let y = Vec::from_iter((0..48).map(|row| row % 2));
    let mut best_accuracy = 0.0;
    let mut nested_accuracy = 0.0;
    for seed in 0..20 {
        let x = draw_uniform(48, 25, seed);
        best_accuracy += search.run(&x, &y)?.winner().validation.metrics[0].mean? / 20.0;
        nested_accuracy += cv.run(&search, &x, &y)?.metrics[0].mean? / 20.0;
    }
    assert!(best_accuracy > 0.6, "{best_accuracy}");
    assert!((nested_accuracy - 0.5).abs() < 0.05, "{nested_accuracy}");
    Ok(())
}

#[test]
fn simplest_candidate_within_one_standard_error_wins() -> Result<()> {
    // Predicting 4 gives errors 3, 1, 1, 3: a mean of 2, with a standard error of 0.577.
    let x = Array2::zeros((4, 1));
    let y = [1.0, 3.0, 5.0, 7.0];
    let cv = CrossValidation::new(KFold::new(4)?).metrics([Metric::Mae]);
    let search = Search::grid(cv, [0.0, 1.75, 2.0, 4.0, 4.5], create_constant_learner)?;
    assert_eq!(search.run(&x, y)?.chosen_index, 3);
    let result = search.simplest(|&value| value).run(&x, y)?;
    assert_eq!((result.best_index, result.winner().settings), (3, 2.0));
    Ok(())
}

#[test]
fn longer_random_search_starts_with_the_same_candidates() -> Result<()> {
    let list_settings = |candidate_count| -> Result<Vec<f64>> {
        let cv = CrossValidation::new(KFold::new(2)?);
        let search = Search::random(
            cv,
            candidate_count,
            9,
            |stream| stream.uniform(),
            create_constant_learner,
        )?;
        let result = search.run(&Array2::zeros((2, 1)), [0.0, 1.0])?;
        Ok(result.candidates.iter().map(|candidate| candidate.settings).collect())
    };
    assert_eq!(list_settings(3)?, list_settings(5)?[..3]);
    assert_ne!(list_settings(2)?[0], list_settings(2)?[1]);
    assert_matches!(
        list_settings(0),
        Err(Error::Input(InputError::Setting { argument: "candidate_count", .. }))
    );
    Ok(())
}

#[test]
fn nested_search_respects_groups_and_times() -> Result<()> {
    let x = Array2::from_shape_fn((60, 1), |(row, _)| (row * 7 % 20) as f64);
    let target = Target::values(x.column(0))?;

    let cv = CrossValidation::new(KFold::new(3)?.shuffled(Seed::new(0)));
    let search = Search::grid(cv.clone(), [false], create_leakage_detector)?;
    let pipeline = Pipeline::new(search).polynomial(1);
    cv.run(&pipeline, &x, &target.clone().with_groups(x.column(0).mapv(|x| x as u8))?)?;
    assert!(cv.run(&pipeline, &x, &target).unwrap_err().to_string().ends_with("leakage"));

    let cv = CrossValidation::new(TimeSeries::new(2)?);
    let search = Search::grid(cv.clone(), [true], create_leakage_detector)?;
    cv.run(&search, &x, &target.with_times(x.column(0))?)?;
    Ok(())
}
