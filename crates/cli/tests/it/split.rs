//! `split`, and the files that it writes.

use serde_json::json;

use crate::fixtures::TestDirectory;

const UNUSUAL_CELLS: &str = "id,note,x\n007,\"a, b\",1.50\n008,=1+1,2e0\n009,,3\n010,NA,4\n";

#[test]
fn folds_are_added_to_unchanged_cells() {
    let directory = TestDirectory::new(&[("in.csv", UNUSUAL_CELLS)]);
    let expected = "id,note,x,fold\n007,\"a, b\",1.50,1\n008,=1+1,2e0,1\n009,,3,2\n010,NA,4,2\n";
    directory.capture_text("split in.csv --folds 2 --no-shuffle --out out.csv");
    assert_eq!(directory.read_file("out.csv"), expected);
    assert_eq!(directory.capture_text("split in.csv --folds 2 --no-shuffle --out -"), expected);
}

#[test]
fn directory_gets_train_and_test_files() {
    let directory = TestDirectory::new(&[("in.csv", UNUSUAL_CELLS)]);
    directory
        .capture_text("split in.csv --split holdout --test-size 0.25 --no-shuffle --out parts");
    assert_eq!(directory.list_files("parts"), ["test.csv", "train.csv"]);
    assert_eq!(directory.read_file("parts/test.csv"), "id,note,x\n010,NA,4\n");
}

#[test]
fn time_series_splits_use_input_row_numbers_and_train_on_the_past() {
    let directory = TestDirectory::with_rows("day,x 2026/4/10,1 2026/4/9,0 2026/4/2,1 2026/3/30,1");
    let result = directory
        .capture_json(r#"split in.csv --split timeseries --time day --folds 2 --where "x=1""#);
    assert_eq!(
        result["splits"],
        json!([{"train": [3], "test": [2]}, {"train": [2, 3], "test": [0]}])
    );
}

#[test]
fn directory_with_stale_split_files_is_rejected() {
    let directory = TestDirectory::new(&[("in.csv", UNUSUAL_CELLS)]);
    (0..2).for_each(|_| _ = directory.capture_text("split in.csv --folds 3 --out parts"));
    directory.assert_usage_error("split in.csv --folds 2 --out parts", &["test_3.csv"]);
}
