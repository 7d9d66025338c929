//! Conversion of Arrow arrays to cells.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayAccessor, ArrowPrimitiveType, GenericListArray, GenericListViewArray,
    OffsetSizeTrait,
};
use arrow_schema::{DataType, Field, TimeUnit};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;

use crate::cell::entry::ITEM_TERMINATOR;
use crate::cell::timestamp::Timestamp;
use crate::cell::value::Cell;
use crate::column::builder::ColumnBuilder;
use crate::column::kind::ColumnKind;
use crate::column::verbatim::{TextType, unwritable_value_error};
use crate::error::{Error, ErrorKind};
use crate::options::ReadOptions;

/// Pushes a range of the rows of one array to a builder.
pub(crate) type Appender<'a> = Box<dyn Fn(Range<usize>, &mut ColumnBuilder) + 'a>;

/// Creates the appender for `array`, whose metadata is in `field`.
pub(super) fn create_appender<'a>(array: &'a dyn Array, field: &'a Field) -> Appender<'a> {
    add_nulls(array, create_value_appender(array, field))
}

/// Wraps `append_values` so that the null rows of `array` are pushed as nulls.
pub(super) fn add_nulls<'a>(array: &dyn Array, append_values: Appender<'a>) -> Appender<'a> {
    let Some(nulls) = array.logical_nulls().filter(|nulls| nulls.null_count() > 0) else {
        return append_values;
    };
    Box::new(move |rows, builder| {
        let mut run_start = rows.start;
        for row in rows.clone().filter(|&row| nulls.is_null(row)) {
            append_values(run_start..row, builder);
            builder.push(Cell::NULL);
            run_start = row + 1;
        }
        append_values(run_start..rows.end, builder);
    })
}

fn create_value_appender<'a>(array: &'a dyn Array, field: &'a Field) -> Appender<'a> {
    const MILLISECONDS_PER_DAY: i64 = 86_400_000;
    let extension_name = field.extension_type_name();
    match array.data_type() {
        // A period is stored as an ordinal, which means nothing without its frequency.
        _ if extension_name == Some("pandas.period") => {
            let append_ordinals =
                array.as_primitive_opt::<Int64Type>().map(|_| append_integers::<Int64Type>(array));
            Box::new(move |rows, builder| match &append_ordinals {
                Some(append) if *builder.kind() != ColumnKind::Verbatim => append(rows, builder),
                _ => push_unsupported("a pandas period", rows, builder),
            })
        }
        DataType::Null => Box::new(|_, _| {}),
        DataType::Boolean => append_accessed(array.as_boolean(), Cell::Boolean),
        DataType::Int8 => append_integers::<Int8Type>(array),
        DataType::Int16 => append_integers::<Int16Type>(array),
        DataType::Int32 => append_integers::<Int32Type>(array),
        DataType::Int64 => append_integers::<Int64Type>(array),
        DataType::UInt8 => append_integers::<UInt8Type>(array),
        DataType::UInt16 => append_integers::<UInt16Type>(array),
        DataType::UInt32 => append_integers::<UInt32Type>(array),
        DataType::UInt64 => {
            append_each::<UInt64Type>(array, |value, builder| match i64::try_from(value) {
                Ok(value) => builder.push(Cell::Integer(value)),
                Err(_) => builder.push(Cell::Decimal(value.to_string().as_bytes())),
            })
        }
        DataType::Float16 => {
            append_primitives::<Float16Type>(array, |value| Cell::Float32(value.to_f32()))
        }
        DataType::Float32 => append_float32(array),
        DataType::Float64 => append_primitives::<Float64Type>(array, Cell::Float64),
        DataType::Decimal32(..) => append_decimals::<Decimal32Type>(array),
        DataType::Decimal64(..) => append_decimals::<Decimal64Type>(array),
        DataType::Decimal128(..) => append_decimals::<Decimal128Type>(array),
        DataType::Decimal256(..) => append_decimals::<Decimal256Type>(array),
        DataType::Utf8 => append_accessed(array.as_string::<i32>(), convert_string),
        DataType::LargeUtf8 => append_accessed(array.as_string::<i64>(), convert_string),
        DataType::Utf8View => append_accessed(array.as_string_view(), convert_string),
        DataType::Binary => append_binary(array.as_binary::<i32>()),
        DataType::LargeBinary => append_binary(array.as_binary::<i64>()),
        DataType::BinaryView => append_binary(array.as_binary_view()),
        DataType::FixedSizeBinary(16) if extension_name == Some("arrow.uuid") => {
            Box::new(|rows, builder| {
                rows.for_each(|row| {
                    builder.push(Cell::String(
                        format_uuid(array.as_fixed_size_binary().value(row)).as_bytes(),
                    ));
                });
            })
        }
        DataType::FixedSizeBinary(_) => append_binary(array.as_fixed_size_binary()),
        DataType::Date32 => append_each::<Date32Type>(array, |days, builder| {
            builder.push(Cell::Timestamp(Timestamp::from_days(days)));
        }),
        DataType::Date64 => append_each::<Date64Type>(array, |milliseconds, builder| {
            let days = milliseconds
                .div_euclid(MILLISECONDS_PER_DAY)
                .clamp(i32::MIN.into(), i32::MAX.into());
            builder.push(Cell::Timestamp(Timestamp::from_days(days as i32)));
        }),
        DataType::Timestamp(unit, zone) => match unit {
            TimeUnit::Second => append_timestamps::<TimestampSecondType>(array, zone.as_deref()),
            TimeUnit::Millisecond => {
                append_timestamps::<TimestampMillisecondType>(array, zone.as_deref())
            }
            TimeUnit::Microsecond => {
                append_timestamps::<TimestampMicrosecondType>(array, zone.as_deref())
            }
            TimeUnit::Nanosecond => {
                append_timestamps::<TimestampNanosecondType>(array, zone.as_deref())
            }
        },
        &DataType::Time32(unit @ TimeUnit::Second) => {
            append_durations::<Time32SecondType>(array, unit)
        }
        &DataType::Time32(unit) => append_durations::<Time32MillisecondType>(array, unit),
        &DataType::Time64(unit @ TimeUnit::Microsecond) => {
            append_durations::<Time64MicrosecondType>(array, unit)
        }
        &DataType::Time64(unit) => append_durations::<Time64NanosecondType>(array, unit),
        &DataType::Duration(unit) => match unit {
            TimeUnit::Second => append_durations::<DurationSecondType>(array, unit),
            TimeUnit::Millisecond => append_durations::<DurationMillisecondType>(array, unit),
            TimeUnit::Microsecond => append_durations::<DurationMicrosecondType>(array, unit),
            TimeUnit::Nanosecond => append_durations::<DurationNanosecondType>(array, unit),
        },
        DataType::Dictionary(..) => {
            let dictionary = array.as_any_dictionary();
            let append_values = create_appender(dictionary.values(), field);
            // A dictionary without values has only null rows.
            let keys = if dictionary.values().is_empty() {
                Vec::new()
            } else {
                dictionary.normalized_keys()
            };
            Box::new(move |rows, builder| {
                rows.for_each(|row| append_values(keys[row]..keys[row] + 1, builder));
            })
        }
        DataType::List(item) => append_offset_lists(array.as_list::<i32>(), item),
        DataType::LargeList(item) => append_offset_lists(array.as_list::<i64>(), item),
        DataType::ListView(item) => append_list_views(array.as_list_view::<i32>(), item),
        DataType::LargeListView(item) => append_list_views(array.as_list_view::<i64>(), item),
        &DataType::FixedSizeList(ref item, length) => {
            let length = length as usize;
            append_lists(array.as_fixed_size_list().values(), item, move |row| {
                row * length..(row + 1) * length
            })
        }
        DataType::Map(entry, _) => {
            let offsets = array.as_map().value_offsets();
            append_lists(array.as_map().entries(), entry, |row| {
                offsets[row] as usize..offsets[row + 1] as usize
            })
        }
        DataType::Struct(fields) => {
            let columns = array.as_struct().columns().iter().zip(fields);
            let members: Vec<_> = columns
                .map(|(column, field)| (field.name(), create_appender(column, field)))
                .collect();
            Box::new(move |rows, builder| {
                for row in rows {
                    let values = collect_verbatim(|values| {
                        members.iter().for_each(|(_, append)| append(row..row + 1, values));
                    });
                    push_json(&values, Some(&|index| members[index].0), builder);
                }
            })
        }
        data_type => Box::new(move |rows, builder| {
            push_unsupported(&format!("a value of type {data_type}"), rows, builder);
        }),
    }
}

fn append_primitives<'a, T: ArrowPrimitiveType>(
    array: &'a dyn Array,
    convert: impl Fn(T::Native) -> Cell<'static> + 'a,
) -> Appender<'a> {
    let values = array.as_primitive::<T>().values();
    Box::new(move |rows, builder| builder.extend(values[rows].iter().map(|&value| convert(value))))
}

/// As in NumPy, a condition's operand is rounded to single precision, so a value that equals the
/// rounded operand is replaced with the operand.
fn append_float32(array: &dyn Array) -> Appender<'_> {
    let values = array.as_primitive::<Float32Type>().values();
    Box::new(|rows, builder| match *builder.kind() {
        ColumnKind::Compared(operand) => {
            let widen = |&value: &f32| if value == operand as f32 { operand } else { value.into() };
            builder.extend(values[rows].iter().map(widen).map(Cell::Float64));
        }
        _ => builder.extend(values[rows].iter().map(|&value| Cell::Float32(value))),
    })
}

fn append_integers<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &dyn Array) -> Appender<'_> {
    append_primitives::<T>(array, |value| Cell::Integer(value.into()))
}

/// As [`append_primitives`], for rarer types, whose conversion loop is not worth inlining.
fn append_each<'a, T: ArrowPrimitiveType>(
    array: &'a dyn Array,
    push: impl Fn(T::Native, &mut ColumnBuilder) + 'a,
) -> Appender<'a> {
    let values = array.as_primitive::<T>().values();
    Box::new(move |rows, builder| values[rows].iter().for_each(|&value| push(value, builder)))
}

fn append_accessed<'a, A: ArrayAccessor + 'a>(
    array: A,
    convert: impl Fn(A::Item) -> Cell<'a> + 'a,
) -> Appender<'a> {
    Box::new(move |rows, builder| builder.extend(rows.map(|row| convert(array.value(row)))))
}

fn convert_string(text: &str) -> Cell<'_> {
    Cell::String(text.as_bytes())
}

/// Old Parquet writers store strings as binary, so binary values are read as text. Only those that
/// are text can be copied.
fn append_binary<'a>(array: impl ArrayAccessor<Item = &'a [u8]> + 'a) -> Appender<'a> {
    let is_control = |character: char| character.is_control() && !character.is_ascii_whitespace();
    Box::new(move |rows, builder| {
        for bytes in rows.map(|row| array.value(row)) {
            if *builder.kind() == ColumnKind::Verbatim
                && !str::from_utf8(bytes).is_ok_and(|text| !text.contains(is_control))
            {
                builder.record_error(|| unwritable_value_error("a binary value"));
            }
            builder.push(Cell::String(bytes));
        }
    })
}

fn format_uuid(bytes: &[u8]) -> String {
    let digits =
        format!("{:032x}", bytes.iter().fold(0, |value, &byte| value << 8 | u128::from(byte)));
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &digits[group]).join("-")
}

fn append_decimals<T: DecimalType>(array: &dyn Array) -> Appender<'_> {
    let decimals = array.as_primitive::<T>();
    Box::new(|rows, builder| {
        rows.for_each(|row| builder.push(Cell::Decimal(decimals.value_as_string(row).as_bytes())));
    })
}

fn count_nanoseconds(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1_000_000_000,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1000,
        TimeUnit::Nanosecond => 1,
    }
}

fn append_timestamps<'a, T: ArrowTimestampType>(
    array: &'a dyn Array,
    zone_name: Option<&str>,
) -> Appender<'a> {
    // The stored value is in UTC, so an unknown zone only changes how the same instant is displayed.
    let zone =
        zone_name.map(|name| DateTimeParser::new().parse_time_zone(name).unwrap_or(TimeZone::UTC));
    append_each::<T>(array, move |value, builder| {
        let nanoseconds = i128::from(value) * i128::from(count_nanoseconds(T::UNIT));
        let offset_seconds = zone.as_ref().map(|zone| {
            jiff::Timestamp::from_second(nanoseconds.div_euclid(1_000_000_000) as i64)
                .map_or(0, |instant| zone.to_offset(instant).seconds())
        });
        builder.push(Cell::Timestamp(Timestamp::from_nanoseconds(nanoseconds, offset_seconds)));
    })
}

fn append_durations<T: ArrowPrimitiveType<Native: Into<i64>>>(
    array: &dyn Array,
    unit: TimeUnit,
) -> Appender<'_> {
    append_each::<T>(array, move |value, builder| {
        let value: i64 = value.into();
        builder.push(match value.checked_mul(count_nanoseconds(unit)) {
            Some(nanoseconds) => Cell::Duration { value: value as f64, nanoseconds },
            None => Cell::Integer(value),
        });
    })
}

fn append_offset_lists<'a, O: OffsetSizeTrait>(
    lists: &'a GenericListArray<O>,
    item: &'a Field,
) -> Appender<'a> {
    let offsets = lists.value_offsets();
    append_lists(lists.values(), item, |row| offsets[row].as_usize()..offsets[row + 1].as_usize())
}

fn append_list_views<'a, O: OffsetSizeTrait>(
    lists: &'a GenericListViewArray<O>,
    item: &'a Field,
) -> Appender<'a> {
    append_lists(lists.values(), item, |row| {
        let start = lists.value_offset(row).as_usize();
        start..start + lists.value_size(row).as_usize()
    })
}

/// Creates the appender for lists. `get_range` returns the range of a row's `items`.
fn append_lists<'a>(
    items: &'a dyn Array,
    item: &'a Field,
    get_range: impl Fn(usize) -> Range<usize> + 'a,
) -> Appender<'a> {
    let append_items = create_appender(items, item);
    let has_scalar_items = !items.data_type().is_nested();
    Box::new(move |rows, builder| {
        for row in rows {
            let push_items = |builder: &mut ColumnBuilder| append_items(get_range(row), builder);
            match (builder.kind(), has_scalar_items) {
                (ColumnKind::List(_), true) => builder.push_list(push_items),
                (ColumnKind::Tags(_), true) => push_tags(&collect_verbatim(push_items), builder),
                (ColumnKind::List(_) | ColumnKind::Tags(_), false) => {
                    push_unsupported("a list of lists or records", row..row + 1, builder);
                }
                _ => push_json(&collect_verbatim(push_items), None, builder),
            }
        }
    })
}

/// Returns a verbatim builder with the cells that `push_cells` pushes.
pub(super) fn collect_verbatim(push_cells: impl FnOnce(&mut ColumnBuilder)) -> ColumnBuilder {
    let mut builder = ColumnBuilder::new(ColumnKind::Verbatim, 1, &ReadOptions::default());
    push_cells(&mut builder);
    builder
}

fn push_tags(items: &ColumnBuilder, builder: &mut ColumnBuilder) {
    let items = items.as_verbatim();
    let mut encoded = Vec::new();
    for index in 0..items.len() {
        match items.get(index) {
            (_, TextType::Null) | (b"NaN", TextType::Literal) => {
                return builder.push(Cell::Null(b"null"));
            }
            (text, _) => encoded.extend(text.iter().chain([&ITEM_TERMINATOR])),
        }
    }
    builder.push_tags(&encoded);
}

/// Pushes `values` as a JSON array, or as an object if there is a `get_key` for their indices.
fn push_json<'a>(
    values: &ColumnBuilder,
    get_key: Option<&dyn Fn(usize) -> &'a str>,
    builder: &mut ColumnBuilder,
) {
    if let Some(cell_error) =
        values.first_error().filter(|_| *builder.kind() == ColumnKind::Verbatim)
    {
        builder.record_error(|| cell_error.error.clone());
    }
    let format_string = |text: &str| serde_json::Value::from(text).to_string();
    let members = (0..values.as_verbatim().len()).map(|index| {
        let (text, text_type) = values.as_verbatim().get(index);
        let value = match text_type {
            TextType::Null => "null".into(),
            TextType::Literal => String::from_utf8_lossy(text).into_owned(),
            TextType::Unquoted | TextType::String => format_string(&String::from_utf8_lossy(text)),
        };
        match get_key {
            Some(get_key) => format!("{}: {value}", format_string(get_key(index))),
            None => value,
        }
    });
    let body = members.collect::<Vec<_>>().join(", ");
    let json = if get_key.is_some() { format!("{{{body}}}") } else { format!("[{body}]") };
    builder.push(Cell::Nested(json.as_bytes()));
}

fn push_unsupported(description: &str, rows: Range<usize>, builder: &mut ColumnBuilder) {
    for _ in rows {
        let is_copy = *builder.kind() == ColumnKind::Verbatim;
        builder.record_error(|| {
            if is_copy {
                unwritable_value_error(description)
            } else {
                Error::new(ErrorKind::UnsupportedFormat, format!("{description} is not supported"))
            }
        });
        builder.push(Cell::NULL);
    }
}
