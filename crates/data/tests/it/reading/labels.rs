use outsample_data::{ErrorKind, LabelCase, LabelSpace, Labels, Mapping, ReadOptions, Result};

use super::support::*;

fn read_labels_with(cells: &[&str], options: &ReadOptions) -> Result<Labels> {
    read_with(format_column(cells), options, |request| request.labels("y"))
}

fn build_space(columns: &[&[&str]], options: &ReadOptions) -> (LabelSpace, Vec<Labels>) {
    let mut columns: Vec<_> =
        columns.iter().map(|cells| read_labels_with(cells, options).unwrap()).collect();
    (LabelSpace::new(&mut columns, &[""; 0], options), columns)
}

#[test]
fn labels_are_exact_decimals_in_order_of_value_or_text_in_order_of_code_point() {
    let cases: [(&[&str], &[&str]); 9] = [
        (&["oak\0\0", "oak"], &["oak"]),
        (&["cafe\u{301}", "café"], &["café"]),
        (&["1", "1.0", "+1", "1e0", "TRUE", "-0.0", "false"], &["0", "1"]),
        (&["10", "2", "-1", "-2"], &["-2", "-1", "2", "10"]),
        (&["9007199254740993", "9007199254740992"], &["9007199254740992", "9007199254740993"]),
        (&["b", "10", "C", "2", " b\u{a0}"], &["10", "2", "C", "b"]),
        (&["True", "FALSE", "true"], &["false", "true"]),
        (&["1,0", "0,0", "1"], &["0", "1"]),
        (&["NA", "EU", "null"], &["EU", "NA", "null"]),
    ];
    for (cells, names) in cases {
        assert_eq!(read_labels(format_column(cells)).unwrap().names, names);
    }
}

#[test]
fn na_among_numbers_or_booleans_is_missing_and_an_empty_cell_always() {
    for cells in [["1", "NA", "0"], ["TRUE", "null", "FALSE"], ["a", "", "b"]] {
        assert_error(
            read_labels(format_column(&cells)),
            ErrorKind::Missing,
            &["line 3", "`drop_missing"],
        );
    }
}

#[test]
fn case_is_folded_across_columns_and_rejected_within_one() {
    let (space, columns) =
        build_space(&[&["Dog", "Cat"], &["dog", "eel"]], &ReadOptions::default());
    assert_eq!(space.names(), ["Cat", "Dog", "eel"]);
    assert_eq!(columns[1].codes, [1, 2]);
    assert_eq!(space.find_code("CAT"), Some(0));

    let cells = ["Oak", "elm", "oak"];
    assert_error(
        read_labels(format_column(&cells)),
        ErrorKind::LabelCase,
        &["line 4", "\"oak\"", "\"Oak\"", "`label_case"],
    );
    let case = |case| ReadOptions { label_case: Some(case), ..ReadOptions::default() };
    assert_eq!(read_labels_with(&cells, &case(LabelCase::Fold)).unwrap().codes, [0, 1, 0]);
    assert_eq!(
        build_space(&[&cells, &["OAK"]], &case(LabelCase::Keep)).0.names(),
        ["OAK", "Oak", "elm", "oak"]
    );
}

#[test]
fn a_map_renames_all_labels_at_once() {
    let map = ["1=2", "2=1", "label_0=0", "<=50K=0", "NA=2"].map(|text| text.parse().unwrap());
    let options = ReadOptions { map: map.into(), ..ReadOptions::default() };
    let mapped = read_labels_with(&["1.0", "2", "LABEL_0", "<=50K", "NA"], &options).unwrap();
    assert_eq!(decode_labels(&mapped), ["2", "1", "0", "0", "2"]);
    assert_error("yes".parse::<Mapping>(), ErrorKind::InvalidOption, &["OLD=NEW"]);
}

#[test]
fn default_positive_is_one_if_the_other_label_is_zero_or_minus_one() {
    let find_positive =
        |columns| build_space(columns, &ReadOptions::default()).0.find_default_positive();
    assert_eq!(find_positive(&[&["TRUE", "FALSE"], &["1", "0"]]), Some(Some(1)));
    assert_eq!(find_positive(&[&["1.0", "-1"]]), Some(Some(1)));
    assert_eq!(find_positive(&[&["0"]]), Some(None));
    assert_eq!(find_positive(&[&["1", "2"]]), None);
    assert_eq!(find_positive(&[&["yes", "no"]]), None);
}

#[test]
fn fractional_labels_are_detected() {
    assert!(read_labels(format_column(&["1", "0.25"])).unwrap().is_fractional());
    assert!(!read_labels(format_column(&["1.0", "2e3"])).unwrap().is_fractional());
    assert!(!read_labels(format_column(&["0.5", "a"])).unwrap().is_fractional());
}

#[test]
fn keys_are_not_normalized_and_slices_may_differ_in_case() {
    let file = format_column(&["007", "7", "7.0", "a", "A", "7"]);
    let keys = read_column(&file, |request| request.keys("y")).unwrap();
    assert_eq!(
        (keys.distinct_count(), keys.get_name(keys.codes[0]), keys.codes[5]),
        (5, "007", keys.codes[1])
    );
    assert_eq!(read_column(&file, |request| request.slices("y")).unwrap().names, ["7", "A", "a"]);
}

#[test]
fn final_period_and_character_width_are_folded_like_case() {
    for variant in ["red oak.", "ｒｅｄ oak"] {
        assert_error(
            read_labels_with(&["red oak", variant], &ReadOptions::default()),
            ErrorKind::LabelCase,
            &["`label_case"],
        );
        assert_eq!(
            build_space(&[&["red oak"], &[variant]], &ReadOptions::default()).0.names(),
            ["red oak"]
        );
    }
    let cells = ["red oak", "red\u{a0}oak", ".", ".."];
    assert_eq!(read_labels_with(&cells, &ReadOptions::default()).unwrap().codes, [2, 2, 0, 1]);
}

#[test]
fn null_markers_of_writers_are_missing_among_text() {
    let files = [
        format_column(&["a", r"\N"]),
        format_column(&["a", "#SPILL!"]),
        "\"x\",\"y\"\n1,\"NA\"\n2,NA\n3,\"a\"\n".into(),
        "\n{\"y\": \"null\"}\n{\"y\": null}\n".into(),
    ];
    for file in files {
        assert_error(read_labels(file), ErrorKind::Missing, &["line 3"]);
    }
    // Here quotes only protect the delimiter, so NA is a label.
    assert_eq!(read_labels("x,y\n1,\"a, b\"\n2,NA\n").unwrap().names, ["NA", "a, b"]);
    assert_eq!(read_labels("\"x\",\"y\"\n1,EU\n2,NA\n").unwrap().names, ["EU", "NA"]);
}

#[test]
fn t_and_f_are_booleans_only_among_booleans() {
    let (space, columns) = build_space(&[&["t", "f"], &["0", "TRUE"]], &ReadOptions::default());
    assert_eq!(space.names(), ["f", "t"]);
    assert_eq!(space.find_default_positive(), Some(Some(1)));
    assert_eq!(columns[1].codes, [0, 1]);

    let (space, columns) = build_space(&[&["m", "f"], &["f"]], &ReadOptions::default());
    assert_eq!(space.find_default_positive(), None);
    assert_eq!(decode_labels(&columns[1]), ["f"]);
}

#[test]
fn misspelled_map_entry_is_rejected() {
    let validate = |entries: &[&str], cells: &[&str]| {
        let map = entries.iter().map(|entry| entry.parse().unwrap()).collect();
        let options = ReadOptions { map, ..ReadOptions::default() };
        let mut request = outsample_data::Request::new();
        request.labels("y");
        outsample_data::validate_map(
            [&open_source(format_column(cells), &options)?.read(&request)?],
            &options,
        )
    };
    assert_eq!(validate(&["oak=tree"], &["Oak", "rose"]), Ok(()));
    assert_eq!(validate(&["no=0", "yes=1"], &["0", "1", "yes"]), Ok(()));
    assert_error(
        validate(&["okk=elm", "elm=oak"], &["oak", "elm"]),
        ErrorKind::UnusedMapping,
        &["okk", "\"oak\"?"],
    );
    assert_error(
        validate(&["birch=1"], &["oak", "1"]),
        ErrorKind::UnusedMapping,
        &["birch", "\"oak\""],
    );
}

#[test]
fn keys_are_string_typed_only_if_the_format_says_so() {
    for (file, expected) in
        [("\"x\",\"y\"\n1,\"9\"\n", false), ("{\"y\": 9}", false), ("{\"y\": \"9\"}", true)]
    {
        let keys = read_column(file, |request| request.keys("y")).unwrap();
        assert_eq!(keys.is_string_typed(), expected, "{file}");
    }
}
