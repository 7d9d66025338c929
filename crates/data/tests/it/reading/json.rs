use outsample_data::{ErrorKind, ReadOptions, Rule};

use super::support::*;

#[test]
fn result_is_independent_of_record_layout() {
    let files = [
        "{\"y\": 1.5}\n{\"y\": 2}",
        "\u{feff}\r\n{\"x\": NaN, \"Y\": 1.5}\r\n\r\n{\"Y\": \"2\", \"late\": {\"a\": [\"}\"]}}\r\n",
        "[{\"y\":1.5},{\"y\":2e0}]",
        "[\n  {\n    \"\\u0079\": 1.5\n  },\n  {\n    \"y\": 2\n  }\n]\n",
        "{\n  \"y\": 1.5\n}\n{\n  \"y\": 2\n}\n",
    ];
    for file in files {
        assert_eq!(read_numbers(file), Ok(vec![1.5, 2.0]), "{file:?}");
    }
}

#[test]
fn a_json_number_is_exact_and_has_a_decimal_point_whatever_the_options() {
    let big = read_labels("{\"y\": 9007199254740993}\n{\"y\": 9007199254740992}\n").unwrap();
    assert_eq!(big.codes, [1, 0]);
    let options = ReadOptions { decimal: Some(",".parse().unwrap()), ..ReadOptions::default() };
    let values = read_with("{\"y\": 1.250}\n{\"y\": \"1.250\"}", &options, |request| {
        request.numbers("y", Rule::Finite)
    });
    assert_eq!(values, Ok(vec![1.25, 1250.0]));
}

#[test]
fn malformed_record_is_reported_with_its_line() {
    for (second, kind, fragment) in [
        ("{\"y\": null}", ErrorKind::Missing, "`drop_missing"),
        ("{\"x\": 1}", ErrorKind::Missing, "`drop_missing"),
        ("{\"y\": [1]}", ErrorKind::InvalidValue, "list"),
        ("{\"y\": 1, \"y\": 2}", ErrorKind::Syntax, "twice"),
        ("{\"y\": 1", ErrorKind::Syntax, "the end"),
        ("{\"y\": \"a}", ErrorKind::Syntax, "quote"),
        ("{\"y\" 1}", ErrorKind::Syntax, "colon"),
        ("{\"y\": nope}", ErrorKind::Syntax, "value"),
        ("7", ErrorKind::Syntax, "record"),
    ] {
        assert_error(read_labels(format!("{{\"y\": 0}}\n{second}\n")), kind, &["line 2", fragment]);
    }
    assert_error(
        read_labels("[\n{\"y\": 0},\n{\"y\": 1}"),
        ErrorKind::Syntax,
        &["line 3", "closing bracket"],
    );
    assert_error(
        read_labels("[{\"y\": 0}]\n[{\"y\": 1}]"),
        ErrorKind::Syntax,
        &["closing bracket"],
    );
}

#[test]
fn nested_fields_are_dotted_columns() {
    let file = "{\"a\": {\"b\": 1, \"c\": {\"d\": 2}}, \"y\": 0}\n{\"a\": null, \"y\": 0}\n{\"y\": 0, \"a\": {\"c\": {\"d\": 3}}}\n";
    let mut source = open_source(file, &create_options(&[], true)).unwrap();
    assert_eq!(source.columns(), ["a.b", "a.c.d", "y"]);
    assert_eq!(
        read_source(&mut source, |request| request.numbers("a.c.d", Rule::Finite)),
        Ok(vec![2.0, 3.0])
    );
}

#[test]
fn key_may_first_appear_in_the_last_record() {
    let text = format!("{}{{\"y\": 2, \"late\": {{\"z\": 7}}}}", "{\"y\": 1}\n".repeat(150_000));
    for file in [text.clone().into_bytes(), compress_gzip(text.as_bytes())] {
        let options = create_options(&[], true);
        assert_eq!(
            read_with(&file, &options, |request| request.numbers("late.z", Rule::Finite)),
            Ok(vec![7.0])
        );

        let mut source = open_source(&file, &create_options(&["late.z!="], false)).unwrap();
        assert_eq!(source.drop_absent_conditions(), []);
        assert_eq!(source.columns(), ["y", "late.z"]);
        assert_eq!(
            read_source(&mut source, |request| request.numbers("y", Rule::Finite)),
            Ok(vec![2.0])
        );
    }
}

#[test]
fn pandas_orientations_other_than_records_are_rejected() {
    for (file, kind) in [
        (r#"{"x": {"0": 1, "1": 2}, "y": {"0": 1, "1": 0}}"#, ErrorKind::UnsupportedFormat),
        (r#"{"columns": ["y"], "index": [0], "data": [[1]]}"#, ErrorKind::UnsupportedFormat),
        ("[[1, 2], [3, 4]]", ErrorKind::Syntax),
    ] {
        assert_error(open_source(file, &ReadOptions::default()), kind, &["orient"]);
    }
}

#[test]
fn comment_or_code_fence_above_json_is_reported() {
    for file in ["```json\n[\n{\"y\": 1}\n]\n```\n", "// export\n{\"y\": 1}\n"] {
        assert_error(read_numbers(file), ErrorKind::Syntax, &["code fence"]);
    }
}
