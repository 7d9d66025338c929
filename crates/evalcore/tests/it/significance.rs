//! Tests at their edges. Expected values are from exact arithmetic or SciPy's distributions.

use evalcore::significance::{
    Friedman, PairedTTest, count_discordant, five_by_two_f, mcnemar, wilcoxon,
};
use evalcore::{Direction, Level, Undefined};
use ndarray::array;

use crate::assert_near;

const FOLDS: [f64; 5] = [0.81, 0.84, 0.79, 0.86, 0.83];

#[test]
fn equal_models_give_a_p_value_of_one() {
    assert_eq!(count_discordant([1, 0, 1, 1], [1, 0, 0, 0], [0, 0, 1, 1]), Ok((1, 2)));
    for count in [0, 3, u64::MAX] {
        assert_eq!(mcnemar(count, count).p_value, 1.0);
    }
    assert_eq!(PairedTTest::corrected(FOLDS, FOLDS, 0.25).unwrap().test().unwrap().p_value, 1.0);
    assert_eq!(wilcoxon(FOLDS, FOLDS).unwrap().p_value, 1.0);
    assert_eq!(five_by_two_f([0.3; 10], [0.1 + 0.2; 10]).unwrap().p_value, 1.0);
    let ranks = Friedman::new(&array![[1.0, 1.0, 1.0]], Direction::Lower).unwrap();
    assert_eq!(ranks.chi_squared().p_value, 1.0);
}

#[test]
fn the_corrected_t_allows_for_shared_training_rows() {
    let t_test = PairedTTest::corrected(FOLDS, [0.78, 0.83, 0.75, 0.855, 0.805], 0.25).unwrap();
    let p_value = t_test.test().map(|test| test.p_value);
    assert_near(p_value.clone(), 0.08509506183944382);
    let interval_to_zero = t_test.interval(Level::new(1.0 - p_value.unwrap()).unwrap()).unwrap();
    assert_near(Ok(interval_to_zero.high), 2.0 * 0.022);
}

#[test]
fn rounding_error_is_not_variance() {
    let error_rates =
        |correct_count: [f64; 3]| correct_count.map(|correct_count| 1.0 - correct_count / 300.0);
    for t_test in [
        PairedTTest::paired(FOLDS, [0.79, 0.82, 0.77, 0.84, 0.81]),
        PairedTTest::paired([0.81f32, 0.84, 0.79], [0.79f32, 0.82, 0.77]),
        PairedTTest::paired([1700000000.3, 1700000007.9], [1700000000.2, 1700000007.8]),
        PairedTTest::paired(error_rates([299.0, 297.0, 294.0]), error_rates([298.0, 296.0, 293.0])),
    ] {
        assert_eq!(t_test.unwrap().test(), Err(Undefined::ConstantDifference.into()));
    }
    assert_near(
        PairedTTest::paired([3e-20, 5e-20], [1e-20, 1e-20])
            .unwrap()
            .test()
            .map(|test| test.statistic),
        3.0,
    );
}

#[test]
fn wilcoxon_ties_equal_decimals_and_drops_zeros() {
    let tie = wilcoxon([0.91, 0.92, 0.56, 0.68], [0.9, 0.91, 0.57, 0.69]).unwrap();
    assert_eq!((tie.statistic, tie.p_value), (5.0, 1.0));
    let a = [0.83, 0.72, 0.91, 0.66, 0.78, 0.59, 0.88, 0.75];
    let b = [0.81, 0.70, 0.88, 0.67, 0.75, 0.57, 0.88, 0.77];
    assert_eq!(wilcoxon(a, b).unwrap().p_value, 20.0 / 128.0);
}

#[test]
fn tied_models_share_their_rank() {
    let scores = array![[0.9, 0.9, 0.8], [0.75, 0.7, 0.7], [0.88, 0.85, 0.81], [1.0, 1.0, 1.0]];
    let ranks = Friedman::new(&scores, Direction::Lower).unwrap();
    assert_eq!(ranks.mean_ranks(), [2.625, 2.0, 1.375]);
    assert_near(Ok(ranks.chi_squared().statistic), 5.0);
    // Demšar's table gives q = 2.343 for three models.
    let difference = ranks.critical_difference(Level::default());
    approx::assert_abs_diff_eq!(difference, 2.343 * 0.5f64.sqrt(), epsilon = 1e-3);
    let pairs = evalcore::compare_score_table(
        &scores,
        evalcore::ScoreDesign::IndependentDatasets,
        Level::default(),
    )
    .unwrap();
    let actual = pairs.iter().map(|pair| {
        (pair.a, pair.b, pair.comparison.unwrap().p_value.unwrap(), pair.p_adjusted.unwrap())
    });
    assert!(actual.eq([(0, 1, 0.5, 1.0), (0, 2, 0.25, 0.75), (1, 2, 0.5, 1.0)]));
}
