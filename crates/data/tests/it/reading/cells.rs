use ndarray::array;
use outsample_data::{Decimal, ErrorKind, ReadOptions, Rule};

use super::support::*;

#[test]
fn decimal_separator_is_inferred_for_each_column() {
    assert_eq!(read_numbers(format_column(&["1,250", "0,5"])), Ok(vec![1.25, 0.5]));
    assert_eq!(read_numbers(format_column(&["1,250", "0.5"])), Ok(vec![1250.0, 0.5]));
    assert_eq!(read_numbers(format_column(&["1.250", "2.500"])), Ok(vec![1.25, 2.5]));
    assert_eq!(
        read_numbers(format_column(&["1.250", "1,250", "-1.5"])),
        Ok(vec![1.25, 1250.0, -1.5])
    );
    assert_error(
        read_numbers(format_column(&["7", "1,250", "2,500"])),
        ErrorKind::AmbiguousValue,
        &["line 3", "1,250", "`decimal"],
    );
    assert_error(
        read_numbers(format_column(&["0.5", "0,5"])),
        ErrorKind::AmbiguousValue,
        &["line 3", "`decimal"],
    );
    assert_error(
        read_numbers(format_column(&["1.250", "0,5"])),
        ErrorKind::AmbiguousValue,
        &["line 3", "`decimal"],
    );
}

#[test]
fn decimal_option_overrides_inference() {
    let read_with_decimal = |decimal, cells| {
        let options = ReadOptions { decimal: Some(decimal), ..ReadOptions::default() };
        read_with(format_column(cells), &options, |request| request.numbers("y", Rule::Finite))
    };
    assert_eq!(read_with_decimal(Decimal::Comma, &["1,250", "1.250"]), Ok(vec![1.25, 1250.0]));
    assert_eq!(read_with_decimal(Decimal::Point, &["1,250", "1.250"]), Ok(vec![1250.0, 1.25]));
    assert_error(
        read_with_decimal(Decimal::Comma, &["1,5", "0.5"]),
        ErrorKind::InvalidValue,
        &["line 3", "`decimal"],
    );
}

#[test]
fn ambiguous_point_is_rejected_if_another_column_has_decimal_commas() {
    let both = read_column("x;y\n0,5;1.250\n", |request| {
        request.numbers("x", Rule::Finite);
        request.numbers("y", Rule::Finite)
    });
    assert_error(both, ErrorKind::AmbiguousValue, &["1.250", "`decimal"]);
}

#[test]
fn number_that_violates_its_rule_is_quoted_as_written() {
    let options = ReadOptions { drop_missing: true, ..ReadOptions::default() };
    let cases = [
        (Rule::Weight, "-3e-9"),
        (Rule::Weight, "inf"),
        (Rule::Finite, "1e999"),
        (Rule::Count, "2.50"),
        (Rule::Count, "-1"),
        (Rule::Count, "1e19"),
        (Rule::Probability, "1.001"),
        (Rule::Extended, "12%"),
    ];
    for (rule, cell) in cases {
        let kind =
            cell.parse().map_or(ErrorKind::InvalidValue, |value| ErrorKind::OutOfRange { value });
        let result =
            read_with(format_column(&["1", cell]), &options, |request| request.numbers("y", rule));
        assert_error(result, kind, &["line 3", "\"y\"", &format!("\"{cell}\" is not")]);
    }
    let extended =
        read_column(format_column(&["-Inf", "1"]), |request| request.numbers("y", Rule::Extended));
    assert_eq!(extended, Ok(vec![f64::NEG_INFINITY, 1.0]));
}

#[test]
fn missing_number_hints_at_drop_missing() {
    for cell in ["", "NA", "n/a", "NaN", "null", "None", "#N/A"] {
        let result = read_numbers(format_column(&["1", cell]));
        assert_error(result, ErrorKind::Missing, &["line 3", cell, "`drop_missing"]);
    }
}

#[test]
fn cell_text_is_escaped_and_truncated_in_messages() {
    let cell = format!("\u{1b}[2J\u{202e}{}", "x".repeat(10_000));
    let message = read_numbers(format_column(&["1", &cell])).unwrap_err().to_string();
    assert!(message.len() < 200 && message.is_ascii() && !message.contains('\u{1b}'), "{message}");
}

#[test]
fn lists_and_groups_of_columns_are_matrices() {
    let read_lists = |cells: &[&str]| {
        read_column(format_column(cells), |request| request.list("y", Rule::Probability))
    };
    let matrix = array![[0.125, 0.875], [1.0, 0.0], [0.5, 0.5]];
    let cells = ["[0.125, 0.875]", "[1.  0. ]", "[np.float32(0.5), np.float32(0.5)]"];
    assert_eq!(read_lists(&cells), Ok(matrix.clone()));
    assert_error(
        read_lists(&["[0, 1]", "[1]"]),
        ErrorKind::InvalidValue,
        &["line 3", "the first has 2"],
    );
    assert_error(
        read_lists(&["[0, 1]", "[0.5 ... 0.5]"]),
        ErrorKind::InvalidValue,
        &["line 3", "..."],
    );
    assert_error(
        read_lists(&["[0, 1]", "0.5"]),
        ErrorKind::InvalidValue,
        &["line 3", "not a list"],
    );
    assert_error(read_lists(&["", "[0, 1]"]), ErrorKind::Missing, &["line 2", "`drop_missing"]);

    let read_matrix =
        |file| read_column(file, |request| request.matrix(["a", "b"], Rule::Probability));
    assert_eq!(read_matrix("b,a\n0.875,0.125\n0,1\n0.5,0.5\n"), Ok(matrix));
    assert_error(
        read_matrix("b,a\n0,1\n2,0\n"),
        ErrorKind::OutOfRange { value: 2.0 },
        &["line 3, column \"b\""],
    );
}

#[test]
fn times_are_ranked() {
    let read_ranks = |cells: &[&str]| {
        read_column(format_column(cells), |request| request.times("y")).map(|times| times.codes)
    };
    let columns: [&[&str]; 7] = [
        &["10", "9.5", "1e1", "11"],
        &[
            "1700000000000000002",
            "1700000000000000001",
            "1700000000000000002",
            "1700000000000000003",
        ],
        &["2026/4/10", "2026/4/9", "2026-04-10 00:00", "2026/10/1"],
        &["02/03/2026", "13/02/2026", "2/3/2026", "01/04/2026"],
        &["03/02/2026", "02/13/2026", "3/2/2026", "04/01/2026"],
        &[
            "2026-04-10T01:00+01:00",
            "2026-04-10T01:00+02:00",
            "2026-04-10T00:00Z",
            "2026-04-09T23:00-05:00",
        ],
        &["Feb 2026", "Dec 2025", "February 2026", "Apr 2026"],
    ];
    for cells in columns {
        assert_eq!(read_ranks(cells), Ok(vec![1, 0, 1, 2]), "{cells:?}");
    }
    assert_error(
        read_ranks(&["01/01/2026", "03/04/2026"]),
        ErrorKind::AmbiguousValue,
        &["line 3", "03/04/2026", "ambiguous"],
    );
    assert_error(read_ranks(&["13/01/2026", "01/13/2026"]), ErrorKind::InvalidValue, &["line 3"]);
    assert_error(
        read_ranks(&["2026-01-01", "2026-02-30"]),
        ErrorKind::InvalidValue,
        &["line 3", "2026-02-30"],
    );
    assert_error(
        read_ranks(&["2026-01-01T00:00Z", "2026-01-02T00:00"]),
        ErrorKind::AmbiguousValue,
        &["line 3", "offset"],
    );
    assert_error(read_ranks(&["1", "soon"]), ErrorKind::InvalidValue, &["line 3", "soon"]);
    assert_error(
        read_ranks(&["2026-01-01", "NaT"]),
        ErrorKind::Missing,
        &["line 3", "`drop_missing"],
    );
}

#[test]
fn error_has_a_structured_location() {
    let error = read_numbers("x,Y\n1,2\n3,oops\n").unwrap_err();
    let position = Some(outsample_data::Position::Line(3));
    let expected = outsample_data::Location {
        source: Some("in.csv".into()),
        position,
        column: Some("Y".into()),
    };
    assert_eq!(error.location(), &expected);
}

#[test]
fn empty_column_does_not_hint_at_drop_missing() {
    for drop_missing in [false, true] {
        let options = create_options(&[], drop_missing);
        let error = read_with(format_column(&["", "NA"]), &options, |request| {
            request.numbers("y", Rule::Finite)
        })
        .unwrap_err();
        assert_eq!((error.kind(), error.column()), (ErrorKind::EmptyColumn, Some("y")));
        assert_eq!(error.hint().unwrap().options().count(), 0);
    }
}
