use std::assert_matches;

use models::{Classification, Error, InputError, ModelSpec, SpecError, TaskKind};
use proptest::prelude::*;

use crate::fixtures::create_seeded_config;

#[test]
fn error_message_says_how_to_correct_the_spec() {
    for (text, expected) in [
        ("rigde", "did you mean ridge?"),
        ("LogisticRegression", "did you mean logistic?"),
        ("forest", "linear, ridge, svm, logistic, mean, majority"),
        ("svm:C=1", "did you mean c?"),
        ("ridge:alpah=1", "did you mean alpha?"),
        ("linear:alpha=1", "intercept, degree, scale"),
        ("svm:c=0", "above 0"),
        ("ridge:alpha=nan", "0 or more"),
        ("linear:degree=0", "from 1 to 100"),
        ("linear:scale=yes", "true or false"),
        ("linear:scale", "KEY=VALUE"),
        ("svm:c=1,c=2", "twice"),
    ] {
        let error = text.parse::<ModelSpec>().unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn each_kind_of_invalid_spec_has_an_error_variant() {
    let parse = str::parse::<ModelSpec>;
    assert_matches!(parse("forest"), Err(SpecError::UnknownModel { .. }));
    assert_matches!(parse("linear:alpha=1"), Err(SpecError::UnknownKey { model: "linear", .. }));
    assert_matches!(parse("linear:scale"), Err(SpecError::MissingValue { .. }));
    assert_matches!(parse("svm:c=1,c=2"), Err(SpecError::DuplicateKey { .. }));
    assert_matches!(
        parse("linear").unwrap().learner_for::<Classification>(&[]).err(),
        Some(Error::TaskMismatch { expected: TaskKind::Classification, .. })
    );
}

#[test]
fn setting_a_key_replaces_its_value_unless_the_new_value_is_invalid() {
    let mut spec: ModelSpec = "svm:c=1,scale=true".parse().unwrap();
    spec.set("c", "10").unwrap();
    assert_matches!(
        spec.set("c", "-1"),
        Err(SpecError::InvalidValue(InputError::Setting { argument: "c", .. }))
    );
    assert_eq!(spec, "svm:c=10,scale=true".parse().unwrap());
}

proptest! {
    #![proptest_config(create_seeded_config(1_000))]

    #[test]
    fn any_text_gives_an_error_or_a_spec_that_round_trips(
        text in prop_oneof![".*", "(linear|ridge|svm|mean)(:((c|alpha|degree|scale|.?)=(true|[0-9]{1,2}|[-0-9e. ]{0,25}|.),?){0,3})?"],
    ) {
        match text.parse::<ModelSpec>() {
            Ok(spec) => prop_assert_eq!(spec.to_string().parse(), Ok(spec)),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}
