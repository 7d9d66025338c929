//! Files in which the obvious reading loses rows or shifts columns.

use crate::fixtures::{TestDirectory, assert_near};

fn create_input(text: &str) -> TestDirectory {
    TestDirectory::new(&[("in.csv", text)])
}

fn compute_mae(text: &str) -> serde_json::Value {
    create_input(text).capture_metrics("score regression in.csv")["mae"]["value"].take()
}

#[test]
fn r_row_names_are_skipped_also_with_an_empty_last_column() {
    for empty in ["\"\"", ""] {
        assert_near(
            &compute_mae(&format!(
                "\"y_true\",\"y_pred\",\"note\"\n\"1\",10,11,{empty}\n\"2\",12,9,{empty}\n"
            )),
            2.0,
        );
    }
}

#[test]
fn unquoted_decimal_commas_are_not_taken_for_row_names() {
    TestDirectory::with_rows("y_true,y_pred 12,11,5 20,19,5 30,6,25")
        .assert_usage_error("score regression in.csv", &["line 2", "3 cells"]);
}

#[test]
fn title_as_wide_as_the_table_is_skipped() {
    assert_near(&compute_mae("Forecast, week 3\ny_true,y_pred\n1,2\n3,3\n"), 0.5);
}

#[test]
fn stray_quotes_do_not_merge_tab_separated_rows() {
    let stray_quotes = "text\ty_true\ty_pred\n\"so good\t1\t1\nbad\t0\t1\nthe end\"\t0\t1\n";
    create_input(stray_quotes).assert_usage_error("score regression in.csv", &["line 2", "quote"]);
    assert_near(&compute_mae("text\ty_true\ty_pred\n\"so\ngood\"\t1\t3\n"), 2.0);
}

#[test]
fn row_without_tags_on_either_side_counts() {
    let metrics = TestDirectory::with_rows("y_true,y_pred a,a ,  b,a")
        .capture_metrics("score multilabel in.csv");
    assert_near(&metrics["accuracy"]["value"], 2.0 / 3.0);
}

#[test]
fn short_row_of_indicators_is_refused() {
    let rows = "{\"y_true\":[0,1,1],\"y_pred\":[0,1,1]}\n{\"y_true\":[1,0,0],\"y_pred\":[]}\n";
    create_input(rows).assert_usage_error("score multilabel in.csv", &["line 2", "y_pred"]);
}

#[test]
fn formula_error_and_json_nan_are_missing_labels() {
    let json = "{\"y_true\":\"a\",\"y_pred\":\"a\"}\n{\"y_true\":\"a\",\"y_pred\":NaN}\n";
    for text in ["y_true,y_pred\na,a\na,#DIV/0!\n", json] {
        assert_eq!(
            create_input(text).capture_json("score classification in.csv --drop-missing")["dropped"],
            1
        );
    }
}

#[test]
fn condition_that_differs_in_case_or_is_compound_is_rejected() {
    let directory = TestDirectory::with_rows("y_true,y_pred,part 1,1,Train 1,2,Test");
    let arguments = "score regression in.csv --where";
    directory.assert_usage_error(&format!("{arguments} part!=train"), &["Train", "--label-case"]);
    assert_eq!(
        directory.capture_json(&format!("{arguments} part!=train --label-case fold"))["rows"],
        1
    );
    directory.assert_usage_error(
        &format!("{arguments} \"part!=Train and y_true>0\""),
        &["each separately"],
    );
}

#[test]
fn saved_index_columns_are_not_features() {
    for names in [",Unnamed: 0.1,Unnamed: 0", "...1,level_0,index"] {
        let directory = create_input(&format!("{names},x,y\n0,0,0,5,1\n1,1,1,3,2\n"));
        assert_eq!(
            directory.capture_json("validate in.csv --target y --model mean --folds 2")["features"],
            serde_json::json!(["x"])
        );
    }
}

#[test]
fn empty_file_adds_no_rows_and_python_encoding_names_are_accepted() {
    let directory = TestDirectory::new(&[("0.csv", ""), ("1.csv", "y_true,y_pred\n1,2\n")]);
    assert_eq!(
        directory.capture_json("score regression 0.csv 1.csv --encoding utf-8-sig")["rows"],
        1
    );
    directory.assert_usage_error("score regression 0.csv", &["empty"]);
}

#[test]
fn json_after_a_comment_or_code_fence_is_reported_as_json() {
    for above in ["```json", "// exported"] {
        let text = format!("{above}\n{}", "{\"y_true\":1,\"y_pred\":2}\n".repeat(2));
        TestDirectory::new(&[("in.jsonl", &text)])
            .assert_usage_error("score regression in.jsonl", &["JSON", "code fence"]);
    }
}

#[test]
fn unquoted_row_numbers_are_skipped_with_trailing_delimiters() {
    assert_near(&compute_mae("y_true,y_pred,\n1,1.5,2.5,\n2,3,2,\n"), 1.0);
}

#[test]
fn points_group_thousands_in_a_column_with_decimal_commas() {
    assert_near(&compute_mae("y_true;y_pred\n1251;1.250\n1001,5;1.000,5\n2001;2.000\n"), 1.0);
    create_input("y_true;y_pred\n1;0.25\n1;0,5\n")
        .assert_usage_error("score regression in.csv", &["--decimal"]);
}

#[test]
fn row_of_data_is_never_taken_for_the_header() {
    TestDirectory::with_rows("a.jpg,0 b.jpg,1 c.jpg,0 d.jpg,1")
        .assert_usage_error("split in.csv --folds 2", &["--no-header"]);
    TestDirectory::with_rows("iris,.8,.7 wine,.81,.72")
        .assert_usage_error("compare in.csv --over datasets", &["--no-header"]);
    let noted =
        TestDirectory::with_rows("file,label, a.jpg,cat,blurry b.jpg,dog, c.jpg,dog, d.jpg,dog,");
    assert_eq!(noted.capture_json("split in.csv --folds 2")["rows"], 4);
    let titled =
        TestDirectory::with_rows("Results,March text,label good,pos bad,neg fine,pos ugh,neg");
    assert_eq!(titled.capture_json("split in.csv --folds 2 --stratify label")["rows"], 4);
}

#[test]
fn numeric_header_is_accepted_when_its_columns_are_named() {
    let directory = TestDirectory::with_rows("2024,2025 1.5,2 3,4");
    assert_near(
        &directory.capture_metrics("score regression in.csv --truth 2024 --pred 2025")["mae"]["value"],
        0.75,
    );
    TestDirectory::with_rows("1,2 3,4")
        .assert_usage_error("score regression in.csv --truth 1 --pred 2", &["--no-header"]);
}
