use outsample_data::{
    Condition, ErrorKind, Input, ReadOptions, Request, Result, Rule, Source, join_tables,
};

use super::support::*;

#[test]
fn conditions_compare_numbers_dates_and_labels() {
    let file = "n;day;part;note\n9,5;2026/4/9;test;\n10;2026/4/10;train;x\n50,0;2026/10/1;test;x\n";
    let filter_rows = |conditions| {
        open_source(file, &create_options(conditions, false))?
            .read(&Request::new())
            .map(|table| list_row_numbers(&table))
    };
    assert_eq!(filter_rows(&["n<50"]).unwrap(), [0, 1]);
    assert_eq!(filter_rows(&["N >= 10", "part=test"]).unwrap(), [2]);
    assert_eq!(filter_rows(&["n=50"]).unwrap(), [2]);
    assert_eq!(filter_rows(&["n!=1e1"]).unwrap(), [0, 2]);
    assert_eq!(filter_rows(&["day>2026-04-09"]).unwrap(), [1, 2]);
    assert_eq!(filter_rows(&["note!="]).unwrap(), [1, 2]);
    assert_error(filter_rows(&["note=x"]), ErrorKind::Missing, &["line 2", "`drop_missing"]);
    assert_error(filter_rows(&["part<1"]), ErrorKind::InvalidValue, &["line 2", "not a number"]);
    assert_error(filter_rows(&["n>50"]), ErrorKind::NoRows, &["no row satisfies \"n>50\""]);
    for text in ["n", "<5", "n<1,5", "day<03/04/2026"] {
        assert_error(text.parse::<Condition>(), ErrorKind::InvalidOption, &[]);
    }
}

#[test]
fn removed_rows_are_counted_and_not_validated() {
    let file = "part,label,y\nold,Oak,oops\nnew,oak,1\n\nnew,elm,NA\nnew,ash,3\n";
    let mut request = Request::new();
    let label = request.labels("label");
    let y = request.numbers("y", Rule::Finite);
    let mut table =
        open_source(file, &create_options(&["part=new"], true)).unwrap().read(&request).unwrap();
    assert_eq!(
        (table.filtered_count(), table.dropped_count(), list_row_numbers(&table)),
        (1, 1, vec![1, 3])
    );
    assert_eq!(
        table.create_cell_error(1, "y", "odd").to_string(),
        "in.csv, line 6, column \"y\": odd"
    );
    assert_eq!(table.take(label).names, ["ash", "oak"]);
    assert_eq!(table.take(y), [1.0, 3.0]);
}

#[test]
fn stacked_files_may_differ_in_format_and_order() {
    let read_stacked = |second: &'static str| {
        let inputs = [Input::bytes("a.csv", "x,y\n1,2\n"), Input::bytes("b", second)];
        let mut request = Request::new();
        let y = request.numbers("y", Rule::Finite);
        let labels = request.labels("y");
        let mut table = Source::open(inputs, &ReadOptions::default())?.read(&request)?;
        Result::<_>::Ok((
            table.take(y),
            table.take(labels).codes,
            table.get_location(1).to_string(),
        ))
    };
    assert_eq!(read_stacked("Y;x\n0,5;0\n").map(drop), read_stacked("{\"y\": 0.5}").map(drop));
    assert_eq!(
        read_stacked("\n{\"y\": 0.5}"),
        Ok((vec![2.0, 0.5], vec![1, 0], "b, line 2".into()))
    );
    assert_error(
        read_stacked("x,z\n1,2\n"),
        ErrorKind::NoSuchColumn,
        &["b: there is no column \"y\""],
    );
}

/// Returns the column `y` of both files after a join on `id`.
fn join_files(
    truth: &'static str,
    predicted: &'static str,
    options: &ReadOptions,
) -> Result<[Vec<f64>; 2]> {
    let read_table = |name, file| {
        let mut request = Request::new();
        let id = request.keys("id");
        let y = request.numbers("y", Rule::Finite);
        let mut source = Source::open([Input::bytes(name, file)], options)?;
        source.drop_absent_conditions();
        Result::<_>::Ok((source.read(&request)?, id, y))
    };
    let mut left = read_table("key.csv", truth)?;
    let mut right = read_table("sub.csv", predicted)?;
    join_tables(&mut [(&mut left.0, &left.1), (&mut right.0, &right.1)])?;
    Ok([left.0.take(left.2), right.0.take(right.2)])
}

#[test]
fn join_aligns_rows_or_reports_the_id() {
    let truth = "id,y,part\na,1,x\nb,2,x\n07,3,z\n";
    let defaults = ReadOptions::default();
    let aligned = join_files(truth, "id,y\n07,30\na,10\nb,20\n", &defaults);
    assert_eq!(aligned, Ok([vec![1.0, 2.0, 3.0], vec![10.0, 20.0, 30.0]]));
    assert_error(
        join_files(truth, "id,y\n7,3\na,1\nb,2\n", &defaults),
        ErrorKind::UnmatchedId,
        &["key.csv, line 4", "\"07\"", "sub.csv"],
    );
    assert_error(
        join_files(truth, "id,y\n07,3\na,1\nb,2\nc,4\n", &defaults),
        ErrorKind::UnmatchedId,
        &["sub.csv, line 5", "\"c\""],
    );
    assert_error(
        join_files(truth, "id,y\n07,3\na,1\nb,2\na,4\n", &defaults),
        ErrorKind::DuplicateId,
        &["line 5", "\"a\"", "line 3"],
    );

    let filtered =
        join_files(truth, "id,y\n07,30\na,NA\nb,20\n", &create_options(&["part=x"], true));
    assert_eq!(filtered, Ok([vec![2.0], vec![20.0]]));
}

#[test]
fn lists_matrices_and_tags_lose_the_same_rows() {
    let file = "list;a;b;tags\n;1;2;x\n[3, 4];3;4;y,z\n[5, 6];5;NA;w\n[7, 8];7;8;\n";
    let mut request = Request::new();
    let list = request.list("list", Rule::Finite);
    let tags = request.tags("tags", None);
    let matrix = request.matrix(["a", "b"], Rule::Finite);
    let table = open_source(file, &create_options(&[], true)).unwrap().read(&request).unwrap();
    assert_eq!(
        [table.get(&list), table.get(&matrix)],
        [&ndarray::array![[3.0, 4.0], [7.0, 8.0]]; 2]
    );
    assert_eq!(table.get(&tags).labels.names, ["y", "z"]);
    assert_eq!(table.get(&tags).rows().collect::<Vec<_>>(), [&[0, 1][..], &[]]);
}

#[test]
fn dropped_rows_are_counted_for_each_column() {
    let mut request = Request::new();
    request.matrix(["a", "b", "c"], Rule::Finite);
    request.labels("a");
    let file = "a,b,c\n,1,1\nNA,,1\n1,1,1\n";
    let table = open_source(file, &create_options(&[], true)).unwrap().read(&request).unwrap();
    assert_eq!(table.dropped_count(), 2);
    assert_eq!(table.dropped_counts_by_column(), [("a".into(), 2), ("b".into(), 1)]);
}

#[test]
fn final_row_of_totals_or_means_is_rejected() {
    let rows = "x,y\na,1\nb,2\nc,6\n";
    for (tail, label) in [
        ("TOTAL:,9\n", "TOTAL:"),
        ("Grand Total,9\nAverage,3\n\n", "Grand Total"),
        ("Mean,3.0\n", "Mean"),
    ] {
        assert_error(
            read_numbers(format!("{rows}{tail}")),
            ErrorKind::TotalsRow,
            &["line 5", label],
        );
    }
    assert_error(read_labels("x,y\na,1\nb,0\nc,1\nSum,2\n"), ErrorKind::TotalsRow, &["line 5"]);

    let stacked = [Input::bytes("a.csv", format!("{rows}Total,9\n")), Input::bytes("b.csv", rows)];
    let mut source = Source::open(stacked, &ReadOptions::default()).unwrap();
    let result = read_source(&mut source, |request| request.numbers("y", Rule::Finite));
    assert_error(result, ErrorKind::TotalsRow, &["a.csv, line 5"]);

    let unlabeled = read_column("x,y\n1,2\n2,2\n3,4\n5,4\n11,12\n", |request| {
        request.matrix(["x", "y"], Rule::Finite)
    });
    assert_error(unlabeled, ErrorKind::TotalsRow, &["line 6"]);
}

#[test]
fn row_that_only_resembles_totals_is_data() {
    assert_eq!(read_numbers("x,y\nShell,1\nBP,2\nTotal,7\n"), Ok(vec![1.0, 2.0, 7.0]));
    assert_eq!(read_numbers("x,y\naverage,1\ngood,3\naverage,2\n"), Ok(vec![1.0, 3.0, 2.0]));
    assert_eq!(read_numbers("y\n1\n2\n3\n4\n10\n").unwrap().len(), 5);
    let options = create_options(&["x!=Total"], false);
    let filtered = read_with("x,y\na,1\nb,2\nTotal,3\n", &options, |request| {
        request.numbers("y", Rule::Finite)
    });
    assert_eq!(filtered, Ok(vec![1.0, 2.0]));
}

#[test]
fn file_given_twice_is_rejected_under_any_name() {
    let directory = tempfile::tempdir().unwrap();
    let [original, link, copy] =
        ["a.csv", "link.csv", "copy.csv"].map(|name| directory.path().join(name));
    std::fs::write(&original, "x,y\n1,2\n").unwrap();
    std::fs::hard_link(&original, &link).unwrap();
    std::fs::copy(&original, &copy).unwrap();
    let open_pair =
        |second| Source::open([&original, second].map(Input::path), &ReadOptions::default());
    assert_error(open_pair(&original), ErrorKind::DuplicateInput, &["a.csv"]);
    assert_error(open_pair(&link), ErrorKind::DuplicateInput, &["a.csv", "link.csv"]);
    assert_eq!(open_pair(&copy).unwrap().read(&Request::new()).unwrap().row_count(), 2);
}
