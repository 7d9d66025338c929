use std::assert_matches;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use ndarray::array;
use outsample_base::InputError::{Length, Setting};
use outsample_data::synthetic::{GaussianClasses, Regression};

#[test]
fn the_true_functions_are_the_stated_ones() {
    let cases = [
        (Regression::line(2.0, -1.0, 1.0), array![[3.0]], 5.0),
        (Regression::sine(1.0), array![[0.75]], -1.0),
        (Regression::friedman1(6, 1.0), array![[1.0, 0.5, 0.0, 0.5, 0.2, 0.9]], 21.0),
    ];
    for (population, features, expected) in cases {
        assert_relative_eq!(population.unwrap().truth(features.view()).unwrap()[0], expected);
    }
}

#[test]
fn noise_has_the_given_standard_deviation_and_depends_on_the_seed() {
    let population = Regression::friedman1(5, 2.0).unwrap();
    let sample = population.sample(10_000, 1).unwrap();
    let noise = &sample.target - &population.truth(sample.features.view()).unwrap();
    // Four standard errors: 2 / √n for the mean, and 2 / √(2n) for the deviation.
    assert_abs_diff_eq!(noise.mean().unwrap(), 0.0, epsilon = 0.08);
    assert_abs_diff_eq!(noise.std(1.0), 2.0, epsilon = 0.057);
    assert_eq!(population.sample(9, 1), population.sample(9, 1));
    assert_ne!(population.sample(9, 1), population.sample(9, 2));
}

#[test]
fn class_counts_match_the_priors_and_accuracy_matches_the_bayes_rate() {
    let rare = GaussianClasses::binary(3, 2.0, 0.03).unwrap();
    assert_eq!(rare.sample(1000, 1).unwrap().target.sum(), 30);
    let midway = array![[1.0, 1.0, 1.0]] / 3f64.sqrt();
    assert_relative_eq!(rare.probabilities(midway.view()).unwrap()[[0, 1]], 0.03, epsilon = 1e-12);

    let balanced = GaussianClasses::binary(3, 2.0, 0.5).unwrap();
    let sample = balanced.sample(10_000, 1).unwrap();
    let best = balanced.truth(sample.features.view()).unwrap();
    let correct_count =
        best.iter().zip(&sample.target).filter(|(best, class)| best == class).count();
    // Φ(1), within four standard errors.
    assert_abs_diff_eq!(correct_count as f64 / 10_000.0, 0.8413, epsilon = 0.015);
}

#[test]
fn invalid_parameters_are_reported_by_name() {
    assert_matches!(Regression::sine(-1.0), Err(Setting { argument: "noise", .. }));
    assert_matches!(Regression::friedman1(4, 1.0), Err(Setting { argument: "feature_count", .. }));
    assert_matches!(
        GaussianClasses::binary(2, 1.0, 1.0),
        Err(Setting { argument: "positive_fraction", .. })
    );
    assert_matches!(
        GaussianClasses::new(array![[0.0], [1.0]], 1.0, &[1.0]),
        Err(Length { argument: "priors", .. })
    );
    let sine = Regression::sine(1.0).unwrap();
    for row_count in [0, usize::MAX] {
        assert_matches!(sine.sample(row_count, 1), Err(Setting { argument: "row_count", .. }));
    }
    assert_matches!(sine.truth(array![[1.0, 2.0]].view()), Err(Length { .. }));
}
