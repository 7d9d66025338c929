use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::types::Float32Type;
use arrow_array::*;
use arrow_schema::{DataType, Field};
use outsample_data::{ErrorKind, Feature, Input, ReadOptions, Rule, Source};

use super::support::*;

/// Opens `array` as the column `y`, split into two record batches.
fn open_array(array: impl Array + 'static, options: &ReadOptions) -> Source {
    let batch = RecordBatch::try_from_iter([("y", Arc::new(array) as ArrayRef)]).unwrap();
    let batches = vec![batch.slice(0, 1), batch.slice(1, batch.num_rows() - 1)];
    Source::open([Input::record_batches("frame", batch.schema(), batches)], options).unwrap()
}

fn copy_array(array: impl Array + 'static) -> outsample_data::Result<String> {
    let rows = Vec::from_iter(0..array.len());
    copy_rows(
        &mut open_array(array, &ReadOptions::default()),
        &rows,
        &[("n", &vec![0; rows.len()])],
    )
}

#[test]
fn condition_compares_in_the_precision_of_the_column() {
    for (condition, expected) in [("y>=0.7", 2), ("y<=0.7", 2), ("y=0.7", 1), ("y>0.1", 2)] {
        let mut source = open_array(
            Float32Array::from(vec![0.1, 0.7, 0.9]),
            &create_options(&[condition], false),
        );
        assert_eq!(source.read(&Default::default()).unwrap().row_count(), expected, "{condition}");
    }
}

#[test]
fn typed_dates_are_times_and_days() {
    let mut source =
        open_array(Date32Array::from(vec![20_000, -1, 20_000]), &ReadOptions::default());
    assert_eq!(read_source(&mut source, |request| request.times("y")).unwrap().codes, [1, 0, 1]);
    assert_eq!(
        read_source(&mut source, |request| request.feature("y")),
        Ok(Feature::Numbers(vec![20_000.0, -1.0, 20_000.0]))
    );
    assert_eq!(
        read_source(&mut source, |request| request.slices("y")).unwrap().names[0],
        "1969-12-31"
    );
}

#[test]
fn sliced_lists_keep_their_rows() {
    let rows = [[0.25, 0.75], [1.0, 0.0], [0.5, 0.5]].map(|row| Some(row.map(Some)));
    let mut source = open_array(
        FixedSizeListArray::from_iter_primitive::<Float32Type, _, _>(rows, 2),
        &ReadOptions::default(),
    );
    let matrix = read_source(&mut source, |request| request.list("y", Rule::Probability));
    assert_eq!(matrix, Ok(ndarray::array![[0.25, 0.75], [1.0, 0.0], [0.5, 0.5]]));
    assert_error(
        read_source(&mut source, |request| request.tags("y", None)),
        ErrorKind::ScoresAsTags,
        &["row 1"],
    );
    assert_error(
        read_source(&mut source, |request| request.feature("y")),
        ErrorKind::InvalidValue,
        &["list"],
    );
}

#[test]
fn null_list_or_item_is_missing_among_tags() {
    let mut lists = ListBuilder::new(StringBuilder::new());
    lists.extend([
        Some(vec![Some("null"), Some("a, b")]),
        None,
        Some(vec![Some("c"), None]),
        Some(vec![]),
    ]);
    let mut source = open_array(lists.finish(), &create_options(&[], true));
    let tags = read_source(&mut source, |request| request.tags("y", None)).unwrap();
    assert_eq!(tags.labels.names, ["a, b", "null"]);
    assert_eq!(tags.rows().collect::<Vec<_>>(), [&[0, 1][..], &[]]);
}

#[test]
fn field_of_a_null_struct_is_missing() {
    let fields = vec![Field::new("a", DataType::Int8, false)].into();
    let array = StructArray::new(
        fields,
        vec![Arc::new(Int8Array::from(vec![1, 2]))],
        Some(vec![true, false].into()),
    );
    let result = read_source(&mut open_array(array, &ReadOptions::default()), |request| {
        request.labels("y.a")
    });
    assert_error(result, ErrorKind::Missing, &["frame, row 2"]);
}

#[test]
fn copy_keeps_precision_zone_and_nulls() {
    let times = TimestampNanosecondArray::from(vec![1, -1]).with_timezone("-03:30");
    assert_eq!(
        copy_array(times).unwrap(),
        "y,n\n1969-12-31T20:30:00.000000001-03:30,0\n1969-12-31T20:29:59.999999999-03:30,0\n"
    );
    assert_eq!(
        copy_array(Time64MicrosecondArray::from(vec![48_600_000_001])).unwrap(),
        "y,n\n13:30:00.000001,0\n"
    );
    assert_eq!(copy_array(DurationSecondArray::from(vec![-90_000])).unwrap(), "y,n\n-25:00:00,0\n");
    assert_eq!(
        copy_array(Float64Array::from(vec![0.1 + 0.2, 1e-300, f64::NAN])).unwrap(),
        "y,n\n0.30000000000000004,0\n1e-300,0\nNaN,0\n"
    );
    assert_eq!(
        copy_array(StringArray::from(vec![Some(""), None, Some(" a")])).unwrap(),
        "y,n\n\"\",0\n,0\n\" a\",0\n"
    );
}

#[test]
fn copy_rejects_binary_values_and_names_the_column() {
    let values: Vec<&[u8]> = vec![b"text", b"\x89PNG"];
    assert_error(
        copy_array(BinaryArray::from(values)),
        ErrorKind::UnwritableValue,
        &["frame, row 2, column \"y\""],
    );
}

#[test]
fn batch_with_other_types_than_the_schema_is_rejected() {
    let batch = RecordBatch::try_from_iter([("y", Arc::new(Int8Array::from(vec![1])) as ArrayRef)])
        .unwrap();
    let schema = arrow_schema::Schema::new(vec![Field::new("y", DataType::Utf8, true)]);
    let input = Input::record_batches("frame", Arc::new(schema), vec![batch]);
    assert_error(
        Source::open([input], &ReadOptions::default()),
        ErrorKind::SchemaMismatch,
        &["batches[0]"],
    );
}
