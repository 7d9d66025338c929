//! The mapping from an Arrow schema and its record batches to flat columns.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_schema::{DataType, Field, Fields};

use super::appender::{Appender, add_nulls, collect_verbatim, create_appender};
use crate::batch::Schema;
use crate::cell::value::Cell;
use crate::column::builder::ColumnBuilder;
use crate::column::kind::ColumnKind;

/// The columns of an Arrow schema. The fields of a struct are the columns `struct.field`.
pub(crate) struct ArrowColumns {
    pub(crate) schema: Schema,
    /// If present, this is column 0, and the stored columns follow it.
    range_index: Option<RangeIndex>,
}

/// A pandas index of evenly spaced integers, which is stored only in the schema's metadata.
struct RangeIndex {
    name: String,
    start: i64,
    step: i64,
}

impl ArrowColumns {
    pub(crate) fn new(schema: &arrow_schema::Schema, row_count: usize) -> Self {
        let mut names: Vec<_> =
            flatten_fields(schema.fields()).into_iter().map(|(name, _)| name).collect();
        let range_index = schema
            .metadata()
            .get("pandas")
            .and_then(|metadata| RangeIndex::parse(metadata, row_count));
        let range_index = range_index.filter(|index| !names.contains(&index.name));
        names.splice(..0, range_index.as_ref().map(|index| index.name.clone()));
        Self { schema: Schema::new(names), range_index }
    }

    /// Returns the index of `column` among the stored columns, or `None` for the range index.
    pub(crate) fn find_stored_index(&self, column: usize) -> Option<usize> {
        column.checked_sub(usize::from(self.range_index.is_some()))
    }

    /// Pushes `row_count` rows of `columns` to `builder`. `get_array` returns a stored column of a
    /// record batch that starts at row `first_row` of the table.
    pub(crate) fn append_rows<'a>(
        &'a self,
        columns: &[usize],
        get_array: impl Fn(usize) -> &'a FlatArray<'a>,
        first_row: usize,
        row_count: usize,
        builder: &mut ColumnBuilder,
    ) {
        let create = |&column: &usize| match (self.find_stored_index(column), &self.range_index) {
            (None, Some(index)) => index.create_appender(first_row),
            (stored_index, _) => get_array(stored_index.unwrap_or(0)).create_appender(),
        };
        match &columns.iter().map(create).collect::<Vec<_>>()[..] {
            [append] => append(0..row_count, builder),
            appenders => (0..row_count)
                .for_each(|row| appenders.iter().for_each(|append| append(row..row + 1, builder))),
        }
    }
}

impl RangeIndex {
    /// Parses pandas' `metadata`. Returns `None` for the default index, or if the range is not
    /// `row_count` long because another tool filtered the rows.
    fn parse(metadata: &str, row_count: usize) -> Option<Self> {
        let metadata: serde_json::Value = serde_json::from_str(metadata).ok()?;
        let index =
            metadata["index_columns"].as_array()?.iter().find(|index| index["kind"] == "range")?;
        let start = index["start"].as_i64()?;
        let step = index["step"].as_i64().filter(|&step| step != 0)?;
        let span =
            (i128::from(index["stop"].as_i64()?) - i128::from(start)) * i128::from(step.signum());
        let length = u128::try_from(span).ok()?.div_ceil(step.unsigned_abs().into());
        let name =
            index["name"].as_str().or(((start, step) != (0, 1)).then_some("__index_level_0__"))?;
        (length == row_count as u128).then(|| Self { name: name.into(), start, step })
    }

    fn create_appender(&self, first_row: usize) -> Appender<'_> {
        let get_value = move |row: usize| {
            self.start.wrapping_add(self.step.wrapping_mul((first_row + row) as i64))
        };
        Box::new(move |rows: Range<usize>, builder| {
            rows.for_each(|row| builder.push(Cell::Integer(get_value(row))));
        })
    }
}

/// Returns the name and the field of each column, with structs expanded depth first.
pub(crate) fn flatten_fields(fields: &Fields) -> Vec<(String, &Field)> {
    let mut columns = Vec::new();
    for field in fields {
        match field.data_type() {
            DataType::Struct(children) => {
                let children = flatten_fields(children).into_iter();
                columns.extend(
                    children.map(|(name, child)| (format!("{}.{name}", field.name()), child)),
                );
            }
            _ => columns.push((field.name().clone(), field.as_ref())),
        }
    }
    columns
}

/// One column of a record batch, with the structs that contain it.
pub(crate) struct FlatArray<'a> {
    array: &'a dyn Array,
    field: &'a Field,
    ancestors: Vec<&'a dyn Array>,
}

/// Returns the columns of `batch` in the order of [`flatten_fields`].
pub(crate) fn flatten_batch(batch: &RecordBatch) -> Vec<FlatArray<'_>> {
    flatten_arrays(batch.columns(), batch.schema_ref().fields(), &[])
}

fn flatten_arrays<'a>(
    arrays: &'a [ArrayRef],
    fields: &'a Fields,
    ancestors: &[&'a dyn Array],
) -> Vec<FlatArray<'a>> {
    let mut columns = Vec::new();
    for (array, field) in arrays.iter().zip(fields) {
        match array.as_struct_opt() {
            Some(parent) => columns.extend(flatten_arrays(
                parent.columns(),
                parent.fields(),
                &[ancestors, &[parent]].concat(),
            )),
            None => columns.push(FlatArray { array, field, ancestors: ancestors.to_vec() }),
        }
    }
    columns
}

impl<'a> FlatArray<'a> {
    fn create_appender(&self) -> Appender<'a> {
        self.ancestors.iter().fold(create_appender(self.array, self.field), |appender, &parent| {
            add_nulls(parent, appender)
        })
    }

    /// Declares the categories of an ordered categorical of strings to a builder of labels.
    /// `has_original_dictionary` is false if a reader rebuilt the dictionary in order of appearance.
    pub(crate) fn declare_order(&self, has_original_dictionary: bool, builder: &mut ColumnBuilder) {
        if !matches!(builder.kind(), ColumnKind::Labels | ColumnKind::Slices) {
            return;
        }
        let polars_categories =
            self.field.metadata().get("_PL_ENUM_VALUES2").and_then(|text| parse_polars_enum(text));
        let categories = polars_categories.or_else(|| {
            let values = self.array.as_any_dictionary_opt()?.values();
            let is_ordered = has_original_dictionary && self.field.dict_is_ordered() == Some(true);
            (is_ordered && values.data_type().is_string() && !values.is_empty()).then(|| {
                let texts = collect_verbatim(|texts| {
                    create_appender(values, self.field)(0..values.len(), texts);
                });
                (0..values.len())
                    .map(|index| String::from_utf8_lossy(texts.as_verbatim().get(index).0).into())
                    .collect()
            })
        });
        if let Some(categories) = categories {
            builder.declare_order(categories);
        }
    }
}

/// Parses the categories of a Polars enum, each of which is its byte length, `;` and its text.
fn parse_polars_enum(mut text: &str) -> Option<Vec<String>> {
    let mut categories = Vec::new();
    while !text.is_empty() {
        let (length, rest) = text.split_once(';')?;
        let category;
        (category, text) = rest.split_at_checked(length.parse().ok()?)?;
        categories.push(category.into());
    }
    Some(categories)
}
