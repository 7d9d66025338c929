use std::assert_matches;

use outsample_data::{
    ErrorKind, Feature, KeyCodes, LabelCase, ReadOptions, Request, Result, TimeKind, Times,
};

use super::support::*;

fn read_feature(cells: &[&str]) -> Result<Feature> {
    read_column(format_column(cells), |request| request.feature("y"))
}

#[test]
fn feature_is_numbers_or_levels() {
    assert_eq!(read_feature(&["True", "False"]), Ok(Feature::Numbers(vec![1.0, 0.0])));
    let columns: [&[&str]; 5] = [
        &["north", "2", "NA", "east"],
        &["1st", "2nd", "3rd", "3rd"],
        &["+", "-", "++"],
        &["(0, 10]", "(10, 20]"],
        &["1.2.10", "1.3.11"],
    ];
    for cells in columns {
        assert_matches!(read_feature(cells), Ok(Feature::Text(levels)) if decode_labels(&levels) == cells);
    }
    assert_error(read_feature(&["a", "", "b"]), ErrorKind::Missing, &["line 3", "`drop_missing"]);
}

#[test]
fn date_feature_is_days_since_1970() {
    assert_eq!(
        read_feature(&["1970-01-03", "1971-01-01 12:00"]),
        Ok(Feature::Numbers(vec![2.0, 365.5]))
    );
    assert_error(read_feature(&["2026-01-01", "NaT"]), ErrorKind::Missing, &["line 3"]);
    assert_error(
        read_feature(&["2026-01-01", "2026-01-02", "soon"]),
        ErrorKind::InvalidValue,
        &["line 4"],
    );
    assert_error(
        read_feature(&["01/02/2026", "01/03/2026"]),
        ErrorKind::AmbiguousValue,
        &["line 2"],
    );
}

#[test]
fn text_that_holds_numbers_or_lists_is_neither_levels_nor_an_identifier() {
    let cases: [(&[&str], &str); 8] = [
        (&["1", "2", "3 kg"], "3 kg"),
        (&["$1", "$2"], "$1"),
        (&["1.5 kg", "2 kg", "7 kg"], "1.5 kg"),
        (&["80m2", "95m2", "120m2"], "80m2"),
        (&["USD 5", "USD 6", "USD 7"], "USD 5"),
        (&["1.5", "-", "-", "-"], "\"-\""),
        (&["1", "2", "3", "unknown", "unknown", "unknown", "unknown"], "unknown"),
        (&["[1, 2]", "[3, 4]"], "list"),
    ];
    for (cells, fragment) in cases {
        let result =
            read_column(format_column(cells), |request| request.feature_or_identifier("y", 2));
        assert_error(result, ErrorKind::InvalidValue, &["column \"y\"", fragment]);
    }
}

#[test]
fn levels_that_differ_only_in_case_need_the_option() {
    let cells = ["oak", "elm", "Oak"];
    assert_error(read_feature(&cells), ErrorKind::LabelCase, &["line 4", "`label_case"]);
    for (label_case, expected) in [(LabelCase::Fold, 2), (LabelCase::Keep, 3)] {
        let options = ReadOptions { label_case: Some(label_case), ..ReadOptions::default() };
        let feature = read_with(format_column(&cells), &options, |request| request.feature("y"));
        assert_matches!(feature, Ok(Feature::Text(levels)) if levels.names.len() == expected);
    }
    let strata = read_column(format_column(&cells), |request| request.strata("y"));
    assert_matches!(strata, Ok(Feature::Text(levels)) if levels.names.len() == 3);
}

#[test]
fn text_without_a_repeated_value_is_an_identifier() {
    let read_cells = |cells: &[&str]| {
        read_column(format_column(cells), |request| request.feature_or_identifier("y", 3))
    };
    assert_eq!(read_cells(&["a", "A", "", "c"]), Ok(None));
    assert_matches!(read_cells(&["a", "b"]), Ok(Some(Feature::Text(_))));
    assert_matches!(read_cells(&["a", "b", "c", "a"]), Ok(Some(Feature::Text(_))));
    assert_matches!(
        read_cells(&["2026-01-01", "2026-01-02", "2026-01-03"]),
        Ok(Some(Feature::Numbers(_)))
    );
}

#[test]
fn level_limit_does_not_apply_to_an_identifier() {
    let file = (0..=1_000_000).fold(String::from("y\n"), |file, row| file + &format!("p{row}\n"));
    assert_eq!(read_column(&file, |request| request.feature_or_identifier("y", 20)), Ok(None));
    let kind = ErrorKind::TooManyLabels { fractional: false };
    assert_error(
        read_column(&file, |request| request.feature("y")).map(drop),
        kind,
        &["column \"y\""],
    );
}

#[test]
fn inferred_column_never_fails() {
    let inferred =
        read_column(format_column(&["1", "NA", "2", "oops", "2"]), |request| request.inferred("y"))
            .unwrap();
    assert_matches!(inferred.values, Feature::Numbers(values) if values.iter().map(|value| value.is_nan()).eq([false, true, false, true, false]));
    assert_eq!((inferred.missing_count, inferred.distinct_count), (1, 2));
    assert_error(inferred.error.map_or(Ok(()), Err), ErrorKind::InvalidValue, &["line 5", "oops"]);

    let inferred =
        read_column(b"x,y\n1,K\xf6ln\n2,K\xf7ln\n3,\n4,\\N\n", |request| request.inferred("y"))
            .unwrap();
    assert_eq!((inferred.missing_count, inferred.distinct_count), (2, 2));
}

#[test]
fn optional_keys_give_each_missing_cell_its_own_code() {
    let file = format_column(&["7", "", "a", "007", "7", "NA", "a", "", "123456789012"]);
    let mut request = Request::new();
    let keys = request.optional_keys("y");
    let mut table = open_source(file, &create_options(&[], true)).unwrap().read(&request).unwrap();
    assert_eq!(
        table.get(&keys),
        &KeyCodes { codes: vec![0, 1, 2, 3, 0, 4, 2, 5, 6], distinct_count: 7 }
    );
    table.select_rows(&[6, 8, 2]);
    assert_eq!(table.take(keys), KeyCodes { codes: vec![0, 1, 0], distinct_count: 2 });
}

#[test]
fn optional_times_are_none_unless_all_are_dates_or_integers() {
    let read_times = |cells: &[&str]| {
        read_with(format_column(cells), &create_options(&[], true), |request| {
            request.optional_times("y")
        })
    };
    for (cells, kind) in [
        (["10", "9", "10"], TimeKind::Integers),
        (["2026-02-01", "2026-01-31", "2026/2/1"], TimeKind::Dates),
    ] {
        assert_eq!(
            read_times(&cells),
            Ok(Some(Times { codes: vec![1, 0, 1], distinct_count: 2, kind }))
        );
    }
    for cells in [
        ["Mon", "Tue"],
        ["1", "1.5"],
        ["1", ""],
        ["2026-01-01", "soon"],
        ["01/02/2026", "01/03/2026"],
    ] {
        assert_eq!(read_times(&cells), Ok(None), "{cells:?}");
    }
}
