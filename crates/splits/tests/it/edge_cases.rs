use approx::assert_abs_diff_eq;
use splits::{
    Bootstrap, HoldOut, KFold, LeaveOneOut, Plan, Result, Rows, Scheme, Seed, Splitter, TimeSeries,
    numeric_strata, quantile_strata,
};

use crate::fixtures::list_test_sets;

#[test]
fn test_count_is_the_decimal_product_rounded_up() -> Result<()> {
    for (fraction, row_count, test_count) in
        [(0.28, 25, 7), (0.14, 150, 21), (0.07, 100, 7), (0.2, 11, 3), (5e-324, 9, 1)]
    {
        let expected = Vec::from_iter(row_count - test_count..row_count);
        assert_eq!(list_test_sets(&HoldOut::new(fraction)?.split(row_count)?), [expected]);
    }
    let numpy_holdout = HoldOut::new(0.28)?.shuffled(Seed::numpy(1));
    assert_eq!(list_test_sets(&numpy_holdout.split(25)?)[0].len(), 8);
    assert_eq!(list_test_sets(&HoldOut::from_test_count(2)?.split(5)?), [[3, 4]]);
    Ok(())
}

#[test]
fn stratified_kfold_accepts_a_class_with_fewer_rows_than_folds() -> Result<()> {
    let rows =
        Rows::new(14).with_strata(Vec::from_iter((0..14).map(|row| row == 2 || row == 9)))?;
    let folds = KFold::new(4)?.stratified().shuffled(Seed::numpy(11)).split(rows)?;
    assert_eq!(
        list_test_sets(&folds),
        [&[5, 9, 11, 12][..], &[1, 2, 7, 8], &[0, 3, 10], &[4, 6, 13]]
    );
    Ok(())
}

#[test]
fn stratified_holdout_keeps_a_singleton_class_in_the_training_set() -> Result<()> {
    let rows = Rows::new(5).with_strata([1, 0, 0, 0, 0])?;
    let splits = HoldOut::new(0.6)?.stratified().shuffled(Seed::new(0)).repeats(20).split(rows)?;
    assert!(splits.iter().all(|split| split.train()[0] == 0));
    Ok(())
}

#[test]
fn rows_in_reverse_chronological_order_are_split_by_time() -> Result<()> {
    let rows = Rows::new(24).with_times(Vec::from_iter((0..24).map(|row| -f64::from(row))))?;
    let first_split = TimeSeries::new(3)?.gap(2).split(&rows)?.get(0).unwrap();
    assert_eq!(first_split.train(), [20, 21, 22, 23]);
    assert_eq!(first_split.test(), [12, 13, 14, 15, 16, 17]);
    let holdout = Plan { scheme: Scheme::HoldOut, ..Plan::default() };
    assert_eq!(list_test_sets(&holdout.split(&rows)?), [[0, 1, 2, 3, 4]]);
    let tied_rows = Rows::new(5).with_times([3, 1, 3, 2, 0])?;
    assert_eq!(list_test_sets(&holdout.split(tied_rows)?), [[0, 2]]);
    Ok(())
}

#[test]
fn out_of_bag_set_is_never_empty_and_has_the_expected_size() -> Result<()> {
    let bootstrap = Bootstrap::new(100, Seed::new(0))?;
    assert!(bootstrap.split(2)?.iter().all(|split| split.test().len() == 1));
    let out_of_bag_fraction =
        list_test_sets(&bootstrap.split(506)?).concat().len() as f64 / 50_600.0;
    assert_abs_diff_eq!(out_of_bag_fraction, (1.0 - 1.0 / 506.0f64).powi(506), epsilon = 0.005);
    Ok(())
}

#[test]
fn selected_rows_keep_their_groups_and_duplicates_form_a_group() -> Result<()> {
    let grouped = Rows::new(5).with_groups(["a", "b", "c", "b", "d"])?.select(&[1, 3, 4])?;
    assert_eq!(list_test_sets(&LeaveOneOut.split(grouped)?), [&[0, 1][..], &[2]]);
    let duplicated = Rows::new(5).select(&[0, 2, 2])?;
    assert_eq!(list_test_sets(&LeaveOneOut.split(duplicated)?), [&[0][..], &[1, 2]]);
    Ok(())
}

#[test]
fn tied_values_have_the_same_quantile_stratum() -> Result<()> {
    assert_eq!(quantile_strata([6.0, 5.0, 4.0, 3.0, 2.0, 1.0], 3)?, [2, 2, 1, 1, 0, 0]);
    assert_eq!(quantile_strata([0.0, -0.0, 0.0, 0.0, 2.0, 1.0], 3)?, [0, 0, 0, 0, 2, 2]);
    assert_eq!(quantile_strata([2.0, 1.0], usize::MAX)?, [1, 0]);
    Ok(())
}

#[test]
fn discrete_numbers_are_ranked_by_value() -> Result<()> {
    assert_eq!(numeric_strata([0.0, -0.0, 1e300, -2.5, -1e-300])?, [2, 2, 3, 0, 1]);
    let repeated_integers = Vec::from_iter((0..90).map(|row| f64::from(row / 3)));
    assert_eq!(numeric_strata(repeated_integers)?, Vec::from_iter((0..90).map(|row| row / 3)));
    Ok(())
}

#[test]
fn continuous_numbers_are_binned_into_deciles() -> Result<()> {
    let expected = Vec::from_iter((0..90).map(|row| row / 9));
    let repeated_fractions = Vec::from_iter((0..90).map(|row| f64::from(row / 3) + 0.5));
    assert_eq!(numeric_strata(repeated_fractions)?, expected);
    let unique_integers = Vec::from_iter((0..90).map(f64::from));
    assert_eq!(numeric_strata(unique_integers)?, expected);
    Ok(())
}
