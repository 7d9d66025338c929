use std::assert_matches;

use approx::assert_relative_eq;
use evalcore::InputError;
use evalcore::ranking::ThresholdRule;
use selection::{BinaryClasses, Error, Result, Thresholding};

use crate::fixtures::draw_column;

const CLASSES: BinaryClasses = BinaryClasses { negative: 0, positive: 1 };

#[test]
fn fixed_threshold_is_inclusive_even_for_scores_read_from_f32() -> Result<()> {
    let scores = [0.7, f64::from(0.7_f32), 0.699_999_9];
    let result = Thresholding::new(ThresholdRule::Fixed(0.7)).predict(&[0; 3], &scores, CLASSES)?;
    assert_eq!(result.predicted, [1, 1, 0]);
    assert!(!result.is_cross_fitted);
    Ok(())
}

#[test]
fn threshold_for_logits_is_a_probability() -> Result<()> {
    let predict = |rule| {
        Thresholding::new(rule).logits(true).predict(&[0, 0, 1, 1], &[-2.0, 1.0, 1.2, 3.0], CLASSES)
    };
    // The logit of 0.75 is ln 3 = 1.0986.
    assert_eq!(predict(ThresholdRule::Fixed(0.75))?.predicted, [0, 0, 1, 1]);
    assert_relative_eq!(predict(ThresholdRule::Youden)?.threshold, 1.0 / (1.0 + (-1.2_f64).exp()));
    assert_matches!(predict(ThresholdRule::Fixed(1.5)), Err(Error::ThresholdNotProbability { .. }));
    Ok(())
}

#[test]
fn each_fold_uses_the_threshold_of_the_other_folds() -> Result<()> {
    // Fold 0 alone selects 0.3, and fold 7 alone selects 0.8.
    let thresholding = Thresholding::new(ThresholdRule::Youden).folds(Some(&[0, 0, 7, 7]));
    let result = thresholding.predict(&[0, 1, 0, 1], &[0.1, 0.3, 0.6, 0.8], CLASSES)?;
    assert_eq!(result.predicted, [0, 0, 1, 1]);
    assert!(result.is_cross_fitted);
    Ok(())
}

#[test]
fn weights_count_in_the_selection() -> Result<()> {
    let select = |weights: &[f64]| {
        let thresholding = Thresholding::new(ThresholdRule::Youden).weights(Some(weights));
        thresholding.predict(&[0, 1, 0, 1], &[0.1, 0.3, 0.6, 0.8], CLASSES).unwrap().threshold
    };
    assert_eq!(select(&[1.0, 5.0, 1.0, 1.0]), 0.3);
    assert_eq!(select(&[1.0, 1.0, 5.0, 1.0]), 0.8);
    Ok(())
}

#[test]
fn cross_fitted_accuracy_of_noise_is_at_chance_with_duplicated_rows_as_groups() -> Result<()> {
    let groups = Vec::from_iter((0..120).map(|row| row / 4));
    let truth = Vec::from_iter(groups.iter().map(|group| group % 2));
    let compute_mean_accuracy = |groups_option| {
        let count_correct = |seed| {
            let group_scores = draw_column(30, seed);
            let scores = Vec::from_iter(groups.iter().map(|&group| group_scores[group as usize]));
            let thresholding = Thresholding::new(ThresholdRule::Youden).groups(groups_option);
            let predicted = thresholding.predict(&truth, &scores, CLASSES).unwrap().predicted;
            predicted.iter().zip(&truth).filter(|(predicted, truth)| predicted == truth).count()
        };
        (0..100).map(count_correct).sum::<usize>() as f64 / 12_000.0
    };
    assert_relative_eq!(compute_mean_accuracy(Some(&groups)), 0.5, epsilon = 0.03);
    assert!(compute_mean_accuracy(None) > 0.54, "without groups, the duplicates leak");
    Ok(())
}

#[test]
fn invalid_input_is_an_error() {
    let thresholding = Thresholding::new(ThresholdRule::Youden);
    let scores = [0.1, 0.2, 0.3, 0.4];
    assert_matches!(
        thresholding.predict(&[0, 0, 0, 1], &scores, CLASSES),
        Err(Error::CrossFitting { rule: ThresholdRule::Youden, .. })
    );
    assert_matches!(
        thresholding.predict(&[0, 1], &scores, CLASSES),
        Err(Error::Input(InputError::Length { argument: "scores", .. }))
    );
    assert_matches!(
        thresholding.folds(Some(&[0, 1])).predict(&[0, 1, 0, 1], &scores, CLASSES),
        Err(Error::Input(InputError::Length { argument: "folds", .. }))
    );
}
