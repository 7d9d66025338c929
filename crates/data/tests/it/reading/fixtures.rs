//! Files that real tools wrote, by `xtask/scripts/file_fixtures.py`.

use std::fs;
use std::path::{Path, PathBuf};

use ndarray::array;
use outsample_data::{ErrorKind, Input, ReadOptions, Request, Result, Rule, Source};

use super::support::*;

fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn open_directory(directory: &str, options: &ReadOptions) -> impl Iterator<Item = Source> {
    let paths =
        fs::read_dir(get_fixture_path(directory)).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| Source::open([Input::path(path)], options).unwrap())
}

fn assert_reference_table(source: &mut Source) {
    let name = source.name().to_owned();
    assert_eq!(
        source.columns(),
        ["id", "note", "animal", "grade", "passed", "score", "gap", "day"],
        "{name}"
    );
    let mut request = Request::new();
    let id = request.keys("id");
    let day = request.times("day");
    let labels = ["animal", "grade", "passed"].map(|column| request.labels(column));
    let score = request.numbers("score", Rule::Finite);
    let mut table = source.read(&request).unwrap();
    let [animal, grade, passed] = labels.map(|handle| table.take(handle));
    assert_eq!(table.get(&id).get_name(table.get(&id).codes[2]), "r 3", "{name}");
    assert_eq!(decode_labels(&animal), ["cat", "NA", "猫", "cat", "dog"], "{name}");
    assert_eq!(decode_labels(&grade), ["10", "2", "-1", "2", "10"], "{name}");
    assert_eq!(decode_labels(&passed), ["true", "false", "false", "true", "true"], "{name}");
    assert_eq!(table.take(score), [0.5, -1234.25, 0.0625, 3.0, 0.75], "{name}");
    assert_eq!(table.take(day).codes, [2, 0, 3, 2, 1], "{name}");
}

#[test]
fn every_tool_gives_the_same_table_and_so_does_a_copy() {
    let options = ReadOptions::default();
    assert_eq!(open_directory("same", &options).count(), 17);
    for mut source in open_directory("same", &options) {
        assert_reference_table(&mut source);
        assert_reference_table(
            &mut open_source(copy_rows(&mut source, &[0, 1, 2, 3, 4], &[]).unwrap(), &options)
                .unwrap(),
        );
    }
}

#[test]
fn every_tool_gives_the_same_missing_cells_and_special_characters() {
    for mut source in
        open_directory("same", &ReadOptions { drop_missing: true, ..ReadOptions::default() })
    {
        let mut request = Request::new();
        let note = request.labels("note");
        let notes = ["a \"quoted\", word", "two\nlines", "5 € ; tab\there", "plain"];
        assert_eq!(decode_labels(source.read(&request).unwrap().get(&note)), notes, "{source:?}");
        let gap = request.numbers("gap", Rule::Finite);
        assert_eq!(source.read(&request).unwrap().take(gap), [1.5, 4.0], "{source:?}");
    }
}

#[test]
fn every_tool_gives_the_same_lists() {
    assert_eq!(open_directory("lists", &ReadOptions::default()).count(), 5);
    for mut source in open_directory("lists", &ReadOptions::default()) {
        let mut request = Request::new();
        let proba = request.list("proba", Rule::Probability);
        let tags = request.tags("tags", None);
        let mut table = source.read(&request).unwrap();
        assert_eq!(table.take(proba), array![[0.25, 0.75], [1.0, 0.0], [0.5, 0.5]], "{source:?}");
        let tags = table.take(tags);
        assert_eq!(tags.labels.names, ["a", "b c"], "{source:?}");
        assert_eq!(tags.rows().collect::<Vec<_>>(), [&[0, 1][..], &[], &[0]], "{source:?}");
    }
}

#[test]
fn parquet_types_are_copied_exactly() {
    let copy_file = |name, rows| {
        copy_rows(
            &mut open_source(fs::read(get_fixture_path(name)).unwrap(), &ReadOptions::default())?,
            rows,
            &[],
        )
    };
    assert_eq!(
        copy_file("types.parquet", &[0, 1]).unwrap(),
        "unsigned,decimal,half,utc,uuid,struct.x,list\n\
         18446744073709551615,-0.05,0.5,2026-04-09T12:00:00.25Z,00000000-0000-0000-0000-0000000000ff,1,\"[1, null]\"\n\
         ,12.30,-2.0,1969-12-31T00:00:00Z,,,\n"
    );
    assert_eq!(copy_file("int96.parquet", &[0]).unwrap(), "time\n2026-04-09T12:00:00.25\n");
}

#[test]
fn location_in_a_sheet_or_parquet_file_is_a_row() {
    for (name, position) in [("same/openpyxl.xlsx", "row 7,"), ("same/pyarrow.parquet", "row 4,")] {
        let options =
            ReadOptions { conditions: vec!["id=r4".parse().unwrap()], ..ReadOptions::default() };
        let result = read_with(fs::read(get_fixture_path(name)).unwrap(), &options, |request| {
            request.labels("gap")
        });
        assert_error(result, ErrorKind::EmptyColumn, &[position]);
    }
}

#[test]
fn one_of_several_sheets_has_to_be_chosen() {
    let read_scores = |sheet: Option<&str>| {
        let options = ReadOptions { sheet: sheet.map(String::from), ..ReadOptions::default() };
        let file = fs::read(get_fixture_path("two-sheets.xlsx")).unwrap();
        read_with(file, &options, |request| request.numbers("score", Rule::Finite))
    };
    assert_eq!(read_scores(Some("later")), Ok(vec![0.125]));
    assert_error(read_scores(None), ErrorKind::AmbiguousSheet, &["Results", "Later", "`sheet"]);
    assert_error(
        read_scores(Some("Last")),
        ErrorKind::NoSuchSheet,
        &["no sheet \"Last\"", "Later"],
    );
}

#[test]
fn corrupt_file_never_panics() {
    for name in
        ["same/pyarrow.parquet", "lists/polars.parquet", "types.parquet", "same/pandas.xlsx"]
    {
        let original = fs::read(get_fixture_path(name)).unwrap();
        assert_error(
            open_source(&original[..original.len() - 30], &ReadOptions::default()),
            ErrorKind::CorruptFile,
            &[],
        );
        for offset in (0..original.len()).step_by(37) {
            let mut corrupted = original.clone();
            corrupted[offset] ^= 0x55;
            super::properties::read_as_every_kind(&corrupted, &ReadOptions::default());
        }
    }
}

#[test]
fn decompressed_workbook_size_is_limited() {
    let mut file = fs::read(get_fixture_path("same/pandas.xlsx")).unwrap();
    let entry = file.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    // An entry of the archive's directory has its part's unpacked size offset offset 24.
    file[entry + 24..][..4].copy_from_slice(&(1u32 << 31).to_le_bytes());
    assert_error(open_source(file, &ReadOptions::default()), ErrorKind::LimitExceeded, &["1 GiB"]);
}

fn open_fixture(name: &str, sheet: Option<&str>) -> Source {
    let options = ReadOptions { sheet: sheet.map(String::from), ..ReadOptions::default() };
    Source::open([Input::path(get_fixture_path(name))], &options).unwrap()
}

fn read_sheet(sheet: &str, column: &str) -> Result<Vec<f64>> {
    read_source(&mut open_fixture("sheets.xlsx", Some(sheet)), |request| {
        request.numbers(column, Rule::Finite)
    })
}

#[test]
fn uncalculated_and_failed_formulas_are_missing() {
    assert_error(
        read_sheet("formulas", "uncalculated"),
        ErrorKind::EmptyColumn,
        &["row 2", "=2*A2", "save"],
    );
    assert_eq!(read_sheet("formulas", "calculated"), Ok(vec![0.0, 3.0]));
    let mut source = open_fixture("sheets.xlsx", Some("formulas"));
    assert_error(
        read_source(&mut source, |request| request.labels("failed")),
        ErrorKind::Missing,
        &["row 3", "#DIV/0!"],
    );
    assert_error(
        copy_rows(&mut source, &[0], &[]),
        ErrorKind::UnwritableValue,
        &["\"uncalculated\""],
    );
}

#[test]
fn totals_row_is_skipped_only_if_a_table_declares_it() {
    assert_eq!(read_sheet("table", "y"), Ok(vec![1.0, 2.0]));
    assert_error(read_sheet("totals", "y"), ErrorKind::TotalsRow, &["row 4"]);
}

#[test]
fn merged_cells_have_the_value_of_their_range() {
    let mut source = open_fixture("sheets.xlsx", Some("merged"));
    assert_eq!(
        copy_rows(&mut source, &[0, 1], &[]).unwrap(),
        "site,old,new\nnorth,1,2\nnorth,3,3\n"
    );
}

#[test]
fn workbook_values_keep_their_types() {
    assert_eq!(read_sheet("typed", "y"), Ok(vec![2.125, 1000.5]));
    let copy = copy_rows(&mut open_fixture("sheets.xlsx", Some("typed")), &[0, 1], &[]);
    assert_eq!(copy.unwrap(), "y,time\n2.125,13:30:00\n\"1.000,5\",00:00:05\n");
}

#[test]
fn pandas_range_index_is_a_column() {
    let copy = copy_rows(&mut open_fixture("pandas-metadata.parquet", None), &[0, 2], &[]);
    assert_eq!(copy.unwrap(), "key,grade,y\n10,top,0.5\n6,top,2.5\n");
    let keys = read_source(&mut open_fixture("pandas-metadata.parquet", None), |request| {
        request.numbers("key", Rule::Count)
    });
    assert_eq!(keys, Ok(vec![10.0, 8.0, 6.0]));
}

#[test]
fn ordered_categorical_declares_all_categories_in_order() {
    for name in ["pandas-metadata.parquet", "polars-enum.parquet"] {
        let labels =
            read_source(&mut open_fixture(name, None), |request| request.labels("grade")).unwrap();
        assert_eq!(decode_labels(&labels), ["top", "low", "top"]);
        assert_eq!(labels.declared_order.unwrap(), ["low", "middle", "top"], "{name}");
    }
    let unordered = read_source(&mut open_fixture("same/pandas.parquet", None), |request| {
        request.labels("animal")
    });
    assert_eq!(unordered.unwrap().declared_order, None);
}

#[test]
fn page_checksums_are_verified() {
    let mut file = fs::read(get_fixture_path("checksum.parquet")).unwrap();
    assert_eq!(read_numbers(&file), Ok(vec![1.25, 2.25]));
    let offset = file.windows(8).position(|bytes| bytes == 2.25f64.to_le_bytes()).unwrap();
    file[offset] ^= 1;
    assert_error(read_numbers(&file), ErrorKind::CorruptFile, &["checksum"]);
}

#[test]
fn legacy_lists_far_timestamps_and_wide_decimals_are_read() {
    let mut source = open_fixture("legacy.parquet", None);
    assert_eq!(
        read_source(&mut source, |request| request.list("list", Rule::Finite)),
        Ok(array![[0.25, 0.75]])
    );
    assert_eq!(
        read_source(&mut source, |request| request.numbers("wide", Rule::Finite)),
        Ok(vec![12.5])
    );
    let copy = copy_rows(&mut source, &[0], &[]).unwrap();
    assert!(copy.contains(r#"9999-12-31T01:00:00,"[{""a"": 1, ""b"": ""x""}]","#), "{copy}");
}
