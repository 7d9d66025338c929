use outsample_data::{ErrorKind, Result};

use super::support::*;

/// Returns the tags of each of `cells`, joined by `+`.
fn read_tags(cells: &[&str], separator: Option<&str>) -> Result<Vec<String>> {
    let tags = read_column(format_column(cells), |request| request.tags("y", separator))?;
    let get_name = |&code: &u32| tags.labels.names[code as usize].as_str();
    Ok(tags.rows().map(|row| row.iter().map(get_name).collect::<Vec<_>>().join("+")).collect())
}

#[test]
fn tags_are_sets() {
    assert_eq!(
        read_tags(&["news  art", "", "art art"], Some(" ")).unwrap(),
        ["art+news", "", "art"]
    );
    assert_eq!(
        read_tags(&["['b, c', \"it's\"]", "[]", "b, a"], None).unwrap(),
        ["b, c+it's", "", "a+b"]
    );
    assert_eq!(read_tags(&["10,2", "2.0"], None).unwrap(), ["2+10", "2"]);
    assert_error(
        read_tags(&["a", "a", "b,A"], None),
        ErrorKind::LabelCase,
        &["line 4", "`label_case"],
    );
}

#[test]
fn whitespace_separates_only_the_items_of_numpy_arrays() {
    let cells = ["[red oak]", "['red oak' 'elm']", "[3 12]", "[route 66]", "[10 downing street]"];
    assert_eq!(
        read_tags(&cells, None).unwrap(),
        ["red oak", "elm+red oak", "12+3", "route 66", "10 downing street"]
    );
}

#[test]
fn indicator_lists_denote_the_indices_of_their_ones() {
    assert_eq!(read_tags(&["[0, 1, 1]", "[1, 0, 0]"], None).unwrap(), ["1+2", "0"]);
    assert_eq!(read_tags(&["[-1, 1, 1]", "[1.0, -1.0, -1.0]"], None).unwrap(), ["1+2", "0"]);
    assert_error(read_tags(&["[0, 1, 1]", "[1, 0]"], None), ErrorKind::InvalidValue, &["line 3"]);
    assert_error(
        read_tags(&["[-1, 0, 1]", "[1, 1, 0]"], None),
        ErrorKind::InvalidValue,
        &["-1, 0 and 1"],
    );
}

#[test]
fn lists_of_scores_are_not_tags() {
    assert_error(
        read_tags(&["[1.0, 0.0]", "[0.25, 1.0]"], None),
        ErrorKind::ScoresAsTags,
        &["line 3", "0.25"],
    );
    assert_error(
        read_tags(&["[-2.5, 3.0]", "[4.0, 1.0]"], None),
        ErrorKind::ScoresAsTags,
        &["line 2"],
    );
    assert_eq!(read_tags(&["[250.1, 401.9]", "[250.1]"], None).unwrap(), ["250.1+401.9", "250.1"]);
}

#[test]
fn other_separators_are_rejected_unless_one_is_given() {
    for cell in ["a|b", "a;b"] {
        assert_error(
            read_tags(&["a", cell], None),
            ErrorKind::TagSeparator,
            &["line 3", "`tag_separator"],
        );
        assert_eq!(read_tags(&[cell], Some(&cell[1..2])).unwrap(), ["a+b"]);
        assert_eq!(read_tags(&[cell], Some(",")).unwrap(), [cell]);
    }
}

#[test]
fn null_is_missing_and_an_empty_list_is_not() {
    for cells in
        [["1,2", "NA"], ["a", r"\N"], ["a", "#N/A"], ["[a]", "NULL"], ["['None']", "['a', None]"]]
    {
        assert_error(read_tags(&cells, None), ErrorKind::Missing, &["line 3", "`drop_missing"]);
    }
    assert_eq!(read_tags(&["EU", "NA", ""], None).unwrap(), ["EU", "NA", ""]);
    let json = read_column("{\"y\": []}\n{\"y\": null}\n", |request| request.tags("y", None));
    assert_error(json, ErrorKind::Missing, &["line 2"]);
}
