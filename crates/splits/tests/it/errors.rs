use std::assert_matches;

use splits::ndarray::array;
use splits::{
    Bootstrap, Error, GivenFolds, HoldOut, InputError, KFold, LabelType, LeaveOneOut, Plan, Result,
    Rows, Scheme, Seed, Splits, Splitter, TimeSeries, Unit, numeric_strata, quantile_strata,
    sort_labels_like_numpy, train_test_split,
};

use crate::fixtures::list_test_sets;

#[test]
fn splitter_that_would_ignore_times_is_rejected() -> Result<()> {
    let rows = Rows::new(6).with_times([5, 4, 3, 2, 1, 0])?;
    let splitters: [&dyn Splitter; 6] = [
        &KFold::new(2)?,
        &LeaveOneOut,
        &Bootstrap::new(1, Seed::new(0))?,
        &GivenFolds::new([0, 0, 0, 1, 1, 1])?,
        &KFold::new(2)?.split(6)?,
        &HoldOut::new(0.5)?.shuffled(Seed::new(0)),
    ];
    for splitter in splitters {
        assert_matches!(splitter.split_rows(&rows), Err(Error::TimeLeakage { .. }));
    }
    Ok(())
}

#[test]
fn split_with_a_group_in_both_sets_is_rejected() -> Result<()> {
    let given_folds = GivenFolds::new([0, 0, 0, 1, 1, 1])?;
    let existing_splits = KFold::new(2)?.split(6)?;
    let leaking_rows = Rows::new(6).with_groups([0, 1, 2, 3, 4, 0])?;
    for splitter in [&given_folds as &dyn Splitter, &TimeSeries::new(2)?, &existing_splits] {
        assert_matches!(splitter.split_rows(&leaking_rows), Err(Error::GroupLeakage { .. }));
    }
    let nested_rows = Rows::new(6).with_groups([0, 0, 1, 2, 3, 3])?;
    assert_eq!(list_test_sets(&given_folds.split(nested_rows)?), list_test_sets(&existing_splits));
    Ok(())
}

#[test]
fn error_message_states_the_valid_range() -> Result<()> {
    let three_groups = Rows::new(6).with_groups([1, 2, 3, 1, 2, 3])?;
    for (result, expected) in [
        (KFold::new(5)?.split(three_groups), "cannot split 3 groups into 5 folds: use at most 3"),
        (TimeSeries::new(4)?.split(4), "cannot split 4 rows into 4 folds: use at most 3"),
        (TimeSeries::new(3)?.gap(2).split(8), "`gap` is 2: it must be below 2"),
        (HoldOut::new(0.95)?.split(10), "leave one of the 10 rows"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    Ok(())
}

#[test]
fn message_refers_to_plan_options_by_identity() {
    let default = Plan::default();
    for (plan, expected) in [
        (Plan { folds: Some(1), ..default }, "FOLDS is 1: it must be at least 2"),
        (
            Plan { test_size: Some(0.3), ..default },
            "TEST_SIZE does not apply to kfold splits, only to holdout",
        ),
        (
            Plan { repeats: Some(2), shuffle: false, ..default },
            "REPEATS requires shuffling: unshuffled repeats are identical",
        ),
    ] {
        let message = plan.split(9).unwrap_err().to_message();
        assert_eq!(message.render(|option, _| option.0.to_uppercase()), expected);
    }
}

#[test]
fn stratification_requires_usable_strata() -> Result<()> {
    assert_matches!(KFold::new(2)?.stratified().split(9), Err(Error::MissingStrata));
    let singletons = Rows::new(2).with_strata([0, 1])?;
    assert_matches!(
        Bootstrap::new(1, Seed::new(0))?.stratified().split(singletons),
        Err(Error::SingletonStrata { unit: Unit::Row })
    );
    Ok(())
}

#[test]
fn explicit_splits_are_validated() {
    let create_split =
        |train: &[usize], test: &[usize]| Splits::listed(4, [(train.into(), test.into())]);
    assert_matches!(create_split(&[0, 1], &[1]), Err(Error::TrainTestOverlap { row: 1 }));
    assert_matches!(create_split(&[0], &[2, 1, 2]), Err(Error::DuplicateTestRow { row: 2 }));
    assert_matches!(
        create_split(&[], &[1]),
        Err(Error::Input(InputError::Empty { argument: "train" }))
    );
    assert_matches!(
        create_split(&[0], &[4]),
        Err(Error::Input(InputError::Value { argument: "test", .. }))
    );
    assert_matches!(Splits::listed(4, []), Err(Error::NoSplits));
}

#[test]
fn invalid_value_is_reported_with_its_argument_and_row() {
    for (error, expected) in [
        (Rows::new(2).with_times([0.0, f64::NAN]).unwrap_err(), "times"),
        (Rows::new(5).select(&[0, 5]).unwrap_err(), "rows"),
        (quantile_strata([0.0, f64::NAN], 2).unwrap_err(), "target"),
        (numeric_strata([0.0, f64::INFINITY]).unwrap_err(), "values"),
        (sort_labels_like_numpy(vec!["a".into()], &[0, 1], LabelType::Text).unwrap_err(), "codes"),
    ] {
        assert_matches!(error, Error::Input(InputError::Value { argument, row: 1, .. }) if argument == expected);
    }
}

#[test]
fn train_test_split_rejects_a_repeated_holdout() -> Result<()> {
    let values = array![1, 2, 3, 4];
    let holdout = HoldOut::new(0.5)?.shuffled(Seed::new(0)).repeats(2);
    let result = train_test_split(&values, &values, &holdout, 4);
    assert_matches!(result, Err(Error::RepeatedHoldOut { repeat_count: 2 }));
    Ok(())
}

#[test]
fn unknown_scheme_name_is_rejected() {
    assert_matches!("folds".parse::<Scheme>(), Err(Error::UnknownScheme { .. }));
}

#[test]
fn numpy_seed_is_rejected_for_splits_that_do_not_reproduce_scikit_learn() -> Result<()> {
    let numpy = Plan { seed: Seed::numpy(0), ..Plan::default() };
    for scheme in [Scheme::LeaveOneOut, Scheme::Bootstrap, Scheme::TimeSeries, Scheme::HoldOut] {
        let plan = Plan { scheme, shuffle: false, ..numpy };
        assert_matches!(plan.split(20), Err(Error::UnsupportedNumpySeed { .. }));
    }
    let rows = Rows::new(6).with_strata([0, 1, 0, 1, 0, 1])?.with_groups([0, 1, 2, 3, 4, 5])?;
    for shuffle in [false, true] {
        assert_matches!(
            Plan { shuffle, ..numpy }.split(&rows),
            Err(Error::UnsupportedNumpySeed { .. })
        );
    }
    Ok(())
}

#[test]
fn extreme_row_counts_are_rejected() {
    for &scheme in Scheme::ALL {
        let plan = Plan { scheme, ..Plan::default() };
        assert_matches!(plan.split(0), Err(Error::TooFewUnits { found: 0, .. }));
        assert_matches!(plan.split(1), Err(Error::TooFewUnits { found: 1, .. }));
        assert_matches!(plan.split(usize::MAX), Err(Error::TooManyRows { .. }));
    }
}

#[test]
fn extreme_option_values_are_rejected() {
    for &scheme in Scheme::ALL {
        let plan = Plan { scheme, ..Plan::default() };
        for (plan, expected) in [
            (Plan { folds: Some(0), ..plan }, "folds"),
            (Plan { folds: Some(usize::MAX), ..plan }, "folds"),
            (Plan { repeats: Some(0), ..plan }, "repeats"),
            (Plan { repeats: Some(usize::MAX), ..plan }, "repeats"),
            (Plan { gap: Some(usize::MAX), ..plan }, "gap"),
            (Plan { test_size: Some(f64::NAN), ..plan }, "test_size"),
        ] {
            let option = match plan.split(10) {
                Err(Error::UnusedOption { option, .. }) => option.0,
                Err(Error::Input(InputError::Setting { argument, .. })) => argument,
                Err(Error::TooManyFolds { .. }) => "folds",
                other => panic!("{plan:?} gives {other:?}"),
            };
            assert_eq!(option, expected);
        }
    }
}
