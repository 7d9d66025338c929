use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use splits::{Bootstrap, HoldOut, KFold, Plan, Rows, Scheme, Seed, Split, Splitter, TimeSeries};

use crate::fixtures::list_test_sets;

/// Counts the `rows` in which `column` has `value`.
fn count_matches(rows: &[usize], column: &[u8], value: u8) -> usize {
    rows.iter().filter(|&&row| column[row] == value).count()
}

/// Returns the maximum of `sizes` minus the minimum.
fn compute_range(sizes: impl Iterator<Item = usize> + Clone) -> usize {
    sizes.clone().max().unwrap() - sizes.min().unwrap()
}

/// Asserts that both sets are sorted and non-empty, and that each row is in exactly one of them.
fn assert_partitions_rows(split: &Split, row_count: usize) {
    let mut train = split.train();
    let test = split.test();
    assert_eq!(train.len(), split.train_len());
    assert!(!train.is_empty() && !test.is_empty() && test.is_sorted_by(|lhs, rhs| lhs < rhs));
    train.dedup();
    assert_eq!(
        train,
        Vec::from_iter((0..row_count).filter(|row| test.binary_search(row).is_err()))
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(200)
    })]

    #[test]
    fn every_scheme_partitions_the_rows_without_group_leakage(
        mut labels in vec((0u8..3, 0u8..12), 0..50),
        scheme in prop::sample::select(&Scheme::ALL[..4]),
        (is_grouped, stratify, shuffle, seed) in any::<(bool, bool, bool, u64)>(),
    ) {
        labels.extend((0..5).map(|group| (0, group + 9)));
        let row_count = labels.len();
        let (strata, groups): (Vec<_>, Vec<_>) = labels.into_iter().unzip();
        let build_rows = |relabel: fn(&u8) -> u8| {
            let relabel_column = |column: &[u8]| Vec::from_iter(column.iter().map(relabel));
            let rows = Rows::new(row_count).with_strata(relabel_column(&strata)).unwrap();
            if is_grouped { rows.with_groups(relabel_column(&groups)).unwrap() } else { rows }
        };
        let is_random = shuffle && scheme != Scheme::LeaveOneOut;
        let repeats = Some(if is_random { 10 } else { 1 });
        let seed = Seed::new(seed);
        let plan = Plan { scheme, stratify, shuffle, repeats, seed, ..Plan::default() };
        let splits = plan.split(build_rows(|&label| label)).unwrap();
        for split in &splits {
            assert_partitions_rows(&split, row_count);
            let train = split.train();
            assert!(!splits.are_complements() || train.len() + split.test().len() == row_count);
            let is_leaked = |&row: &usize| count_matches(&train, &groups, groups[row]) > 0;
            assert!(!is_grouped || !split.test().iter().any(is_leaked));
        }
        let test_sets = list_test_sets(&splits);
        if let Some(fold_count) = splits.fold_count() {
            for folds in test_sets.chunks(fold_count) {
                let mut test_rows = folds.concat();
                test_rows.sort_unstable();
                assert_eq!(test_rows, Vec::from_iter(0..row_count));
            }
        }
        if is_random {
            // Splits depend neither on the label names nor on the order in which they are created.
            let relabelled = plan.split(build_rows(|label| 99 - label)).unwrap();
            for (index, expected) in test_sets.iter().enumerate().rev() {
                assert_eq!(relabelled.get(index).unwrap().test(), expected);
            }
        }
    }

    #[test]
    fn stratified_fold_sizes_differ_by_at_most_one_row(
        strata in vec(0u8..9, 9..80),
        fold_count in 2usize..9,
        seed: u64,
    ) {
        let rows = Rows::new(strata.len()).with_strata(&strata).unwrap();
        let kfold = KFold::new(fold_count).unwrap().stratified().shuffled(Seed::new(seed));
        let folds = list_test_sets(&kfold.split(rows).unwrap());
        assert!(compute_range(folds.iter().map(Vec::len)) <= 1);
        for class in 0..9 {
            let class_sizes = folds.iter().map(|fold| count_matches(fold, &strata, class));
            assert!(compute_range(class_sizes) <= 1);
        }
    }

    #[test]
    fn grouped_fold_sizes_differ_by_at_most_one_group(groups in vec(0u8..20, 60..120), seed: u64) {
        let rows = Rows::new(groups.len()).with_groups(&groups).unwrap();
        let kfold = KFold::new(4).unwrap().shuffled(Seed::new(seed));
        let folds = list_test_sets(&kfold.split(rows).unwrap());
        let group_sizes = (0..20).map(|group| count_matches(&folds.concat(), &groups, group));
        assert!(compute_range(folds.iter().map(Vec::len)) <= group_sizes.max().unwrap());
    }

    #[test]
    fn stratified_holdout_tests_each_class_in_proportion(
        strata in vec(0u8..9, 10..80),
        percent in 1usize..90,
        seed: u64,
    ) {
        let row_count = strata.len();
        let rows = Rows::new(row_count).with_strata(&strata).unwrap();
        let holdout = HoldOut::new(percent as f64 / 100.0).unwrap().stratified();
        let splits = holdout.shuffled(Seed::new(seed)).split(rows).unwrap();
        let test = &list_test_sets(&splits)[0];
        assert_eq!(test.len(), (row_count * percent).div_ceil(100));
        let all_rows = Vec::from_iter(0..row_count);
        for class in 0..9 {
            let actual = count_matches(test, &strata, class) * row_count;
            let expected = count_matches(&all_rows, &strata, class) * test.len();
            assert!(actual.abs_diff(expected) < row_count);
        }
    }

    #[test]
    fn stratified_bootstrap_preserves_class_sizes(strata in vec(0u8..4, 5..40), seed: u64) {
        let rows = Rows::new(strata.len()).with_strata(&strata).unwrap();
        let count_classes = |rows: &[usize]| [0, 1, 2, 3].map(|class| count_matches(rows, &strata, class));
        let expected = count_classes(&Vec::from_iter(0..strata.len()));
        for split in Bootstrap::new(3, Seed::new(seed)).unwrap().stratified().split(rows).unwrap() {
            assert_eq!(count_classes(&split.train()), expected);
        }
    }

    #[test]
    fn time_series_trains_on_all_times_before_the_gap(
        mut times in vec(0u8..20, 0..60),
        fold_count in 1u8..5,
        gap in 0u8..4,
    ) {
        times.extend(0..20);
        let rows = Rows::new(times.len()).with_times(&times).unwrap();
        let block_len = 20 / (fold_count + 1);
        let select_rows = |period: std::ops::Range<u8>| {
            Vec::from_iter((0..times.len()).filter(|&row| period.contains(&times[row])))
        };
        let splits = TimeSeries::new(fold_count.into()).unwrap().gap(gap.into()).split(rows).unwrap();
        assert_eq!(splits.len(), usize::from(fold_count));
        for (split, fold) in splits.iter().zip(0..) {
            let start = 20 - (fold_count - fold) * block_len;
            assert_eq!(split.test(), select_rows(start..start + block_len));
            assert_eq!(split.train(), select_rows(0..start - gap));
        }
    }
}

#[test]
fn large_training_sets_and_many_folds_partition_the_rows() {
    let rows =
        Rows::new(150_000).with_strata(Vec::from_iter((0..150_000).map(|row| row % 7))).unwrap();
    let many_folds = KFold::new(300).unwrap().stratified().shuffled(Seed::new(1));
    assert!(many_folds.split(&rows).unwrap().iter().all(|split| split.test().len() == 500));
    for kfold in [many_folds, KFold::new(15).unwrap()] {
        assert_partitions_rows(&kfold.split(&rows).unwrap().get(7).unwrap(), 150_000);
    }
}

#[test]
fn rare_class_in_groups_is_balanced_across_test_sets() {
    // Forty groups of five rows, ten of which have one row of the rare class.
    let rows = Rows::new(200)
        .with_groups(Vec::from_iter((0..200).map(|row| row / 5)))
        .and_then(|rows| rows.with_strata(Vec::from_iter((0..200).map(|row| row % 20 == 0))))
        .unwrap();
    for scheme in [Scheme::KFold, Scheme::HoldOut] {
        let plan = Plan { scheme, repeats: Some(20), ..Plan::default() };
        for test in list_test_sets(&plan.split(&rows).unwrap()) {
            assert_eq!(test.iter().filter(|&row| row % 20 == 0).count(), 2);
            assert!((35..=50).contains(&test.len()), "{scheme}: {}", test.len());
        }
    }
}

#[test]
fn every_row_is_equally_likely_to_be_held_out() {
    let rows = Rows::new(10).with_strata([0, 0, 0, 0, 0, 1, 1, 1, 1, 1]).unwrap();
    let holdout = HoldOut::new(0.3).unwrap().shuffled(Seed::new(3)).repeats(4000);
    for holdout in [holdout, holdout.stratified()] {
        let test_rows = list_test_sets(&holdout.split(&rows).unwrap()).concat();
        for row in 0..10 {
            // Binomial(4000, 0.3) has a standard deviation of 29.
            assert!(
                test_rows.iter().filter(|&&test_row| test_row == row).count().abs_diff(1200) < 110
            );
        }
    }
}
