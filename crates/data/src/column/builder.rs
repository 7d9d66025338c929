//! The cells of one request, from the first cell that is read to the finished column.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;

use ndarray::Array2;

use super::cell_error::CellError;
use super::dictionary::Dictionary;
use super::encoded::{EncodedCells, remove_unused_entries};
use super::feature::{self, Feature, FeatureType};
use super::key_codes::{KeyCodes, compute_fingerprint};
use super::keys::Keys;
use super::kind::ColumnKind;
use super::labels::{Labels, check_label_count};
use super::numbers::NumberCells;
use super::selection::{Column, get_item_range, retain_by_mask};
use super::tags::{Tags, find_missing_tags, list_tags};
use super::times::{TimeKind, Times, is_date_or_integer, parse_timestamps};
use super::verbatim::VerbatimCells;
use crate::cell::entry::Entry;
use crate::cell::list::{split_items, strip_brackets, unquote_item};
use crate::cell::missing::{is_always_missing, is_missing};
use crate::cell::number::{Rule, parse_float};
use crate::cell::utf8::validate_utf8;
use crate::cell::value::Cell;
use crate::condition::{Condition, Operand};
use crate::error::{Error, ErrorKind, Result, quote};
use crate::options::ReadOptions;

#[derive(Clone, Debug)]
enum Storage {
    Numbers(NumberCells),
    Encoded(EncodedCells),
    Fingerprints(Vec<u64>),
    Verbatim(VerbatimCells),
    /// An optional column that turned out not to be of its type.
    Discarded,
}

/// The categories that the batches of a column declare.
#[derive(Clone, Debug, PartialEq)]
enum DeclaredOrder {
    Undeclared,
    Categories(Vec<String>),
    Conflicting,
}

/// The cells of one request, in row-major order.
#[derive(Clone, Debug)]
pub(crate) struct ColumnBuilder {
    kind: ColumnKind,
    storage: Storage,
    /// The number of source columns, which is above 1 only for a matrix or verbatim rows.
    column_count: usize,
    /// For lists, the end offset of each row's cells.
    list_offsets: Vec<usize>,
    /// Whether a pushed cell is a whole list that has to be split into items.
    expects_list: bool,
    /// The first cell that could not be stored.
    first_error: Option<CellError>,
    feature_type: Option<FeatureType>,
    declared_order: DeclaredOrder,
}

/// Collecting cells.
impl ColumnBuilder {
    pub(crate) fn new(kind: ColumnKind, column_count: usize, options: &ReadOptions) -> Self {
        use ColumnKind as Kind;
        let create_numbers =
            |rule| Storage::Numbers(NumberCells::new(rule, options.decimal, kind.is_feature()));
        let storage = match kind {
            Kind::Numbers(rule) | Kind::Matrix(rule) | Kind::List(rule) => create_numbers(rule),
            Kind::Compared(_) => create_numbers(Rule::Extended),
            Kind::Feature | Kind::FeatureOrIdentifier { .. } | Kind::Strata | Kind::Inferred => {
                create_numbers(Rule::Finite)
            }
            Kind::Labels | Kind::Slices | Kind::Keys | Kind::Tags(_) => {
                Storage::Encoded(EncodedCells::default())
            }
            Kind::Times | Kind::OptionalTimes => {
                Storage::Encoded(EncodedCells::new(Dictionary::default(), true))
            }
            Kind::OptionalKeys => Storage::Fingerprints(Vec::new()),
            Kind::Verbatim => Storage::Verbatim(VerbatimCells::default()),
        };
        Self {
            expects_list: matches!(kind, Kind::List(_)),
            kind,
            storage,
            column_count,
            list_offsets: Vec::new(),
            first_error: None,
            feature_type: None,
            declared_order: DeclaredOrder::Undeclared,
        }
    }

    pub(crate) fn kind(&self) -> &ColumnKind {
        &self.kind
    }

    fn is_list(&self) -> bool {
        matches!(self.kind, ColumnKind::List(_))
    }

    fn cell_count(&self) -> usize {
        match &self.storage {
            Storage::Numbers(cells) => cells.values.len(),
            Storage::Encoded(cells) => cells.codes.len(),
            Storage::Fingerprints(fingerprints) => fingerprints.len(),
            Storage::Verbatim(cells) => cells.len(),
            Storage::Discarded => 0,
        }
    }

    /// Appends one cell of any type.
    #[inline]
    pub(crate) fn push(&mut self, cell: Cell<'_>) {
        if self.expects_list {
            return self.split_list(cell);
        }
        match (cell, &self.kind) {
            (Cell::Nested([b'[', ..]), ColumnKind::Tags(_)) | (_, ColumnKind::Verbatim) => {}
            (Cell::Nested(text), _) => self.record_error(|| feature::nested_value_error(text)),
            _ => {}
        }
        match &mut self.storage {
            Storage::Numbers(cells) => cells.push(cell),
            Storage::Encoded(cells) => cells.push(cell),
            Storage::Fingerprints(fingerprints) => fingerprints.push(compute_fingerprint(cell)),
            Storage::Verbatim(cells) => {
                if let Err(error) = cells.push(cell) {
                    self.first_error
                        .get_or_insert(CellError { cell_index: cells.len() - 1, error });
                }
            }
            Storage::Discarded => {}
        }
    }

    /// Appends `new_cells`, none of which is nested. The storage is selected once for all of them.
    #[inline(always)]
    pub(crate) fn extend<'a>(&mut self, new_cells: impl Iterator<Item = Cell<'a>>) {
        match &mut self.storage {
            Storage::Numbers(cells) if !self.expects_list => {
                for cell in new_cells {
                    cells.push(cell);
                }
            }
            Storage::Encoded(cells) => {
                for cell in new_cells {
                    cells.push(cell);
                }
            }
            _ => new_cells.for_each(|cell| self.push(cell)),
        }
    }

    /// Records an error for the next cell, unless there is an earlier one or the kind is lenient.
    pub(crate) fn record_error(&mut self, create_error: impl FnOnce() -> Error) {
        if self.first_error.is_none() && !self.kind.is_lenient() {
            self.first_error =
                Some(CellError { cell_index: self.cell_count(), error: create_error() });
        }
    }

    /// Appends one row of a list column. `push_items` pushes its items as scalars.
    pub(crate) fn push_list(&mut self, push_items: impl FnOnce(&mut Self)) {
        let start = self.cell_count();
        self.expects_list = false;
        push_items(self);
        if self.cell_count() == start {
            self.record_error(|| not_a_list_error(b"[]"));
            self.push(Cell::NULL);
        }
        self.expects_list = true;
        self.list_offsets.push(self.cell_count());
    }

    #[inline(never)]
    fn split_list(&mut self, cell: Cell<'_>) {
        self.push_list(|builder| match cell {
            Cell::Null(_) => builder.push(cell),
            _ => cell.with_text(|text| match (strip_brackets(text), &mut builder.storage) {
                (Some(body), Storage::Numbers(cells)) => {
                    for item in split_items(body).map(unquote_item) {
                        cells.push(match parse_float(&item) {
                            Some(value) => Cell::Float64(value),
                            None if is_missing(&item) => Cell::Null(&item),
                            _ => Cell::Decimal(&item),
                        });
                    }
                }
                _ => {
                    if !is_missing(text) {
                        builder.record_error(|| not_a_list_error(text));
                    }
                    builder.push(Cell::Text(text));
                }
            }),
        });
    }

    /// Appends a typed list of tags, encoded as in [`Entry::List`].
    #[cfg(feature = "arrow")]
    pub(crate) fn push_tags(&mut self, items: &[u8]) {
        if let Storage::Encoded(cells) = &mut self.storage {
            cells.push_entry(Entry::List(items));
        }
    }

    /// Records the `categories` of an ordered categorical. Batches that disagree declare no order.
    pub(crate) fn declare_order(&mut self, categories: Vec<String>) {
        let declared = DeclaredOrder::Categories(categories);
        let is_consistent =
            self.declared_order == DeclaredOrder::Undeclared || self.declared_order == declared;
        self.declared_order = if is_consistent { declared } else { DeclaredOrder::Conflicting };
    }

    /// Appends the rows of a later batch of the same request.
    pub(crate) fn append(&mut self, other: Self) {
        let start = self.cell_count();
        if matches!(self.storage, Storage::Discarded) {
            return;
        }
        if start == 0 {
            *self = other;
        } else {
            self.list_offsets.extend(other.list_offsets.iter().map(|offset| start + offset));
            let later_error = other
                .first_error
                .map(|error| CellError { cell_index: start + error.cell_index, ..error });
            self.first_error = self.first_error.take().or(later_error);
            match other.declared_order {
                DeclaredOrder::Undeclared => {}
                DeclaredOrder::Categories(categories) => self.declare_order(categories),
                DeclaredOrder::Conflicting => self.declared_order = DeclaredOrder::Conflicting,
            }
            match (&mut self.storage, other.storage) {
                (Storage::Numbers(cells), Storage::Numbers(other)) => cells.append(other),
                (Storage::Encoded(cells), Storage::Encoded(other)) => cells.append(&other),
                (Storage::Fingerprints(cells), Storage::Fingerprints(other)) => cells.extend(other),
                _ => unreachable!(
                    "batches of a request have the same storage, and verbatim ones are not merged"
                ),
            }
        }
        if start == 0 {
            self.discard_invalid_times();
        }
    }

    /// Returns the cells of a verbatim builder.
    pub(crate) fn as_verbatim(&self) -> &VerbatimCells {
        match &self.storage {
            Storage::Verbatim(cells) => cells,
            _ => unreachable!("the builder was created with `ColumnKind::Verbatim`"),
        }
    }

    pub(crate) fn first_error(&self) -> Option<&CellError> {
        self.first_error.as_ref()
    }

    fn get_row_range(&self, row: usize) -> Range<usize> {
        if self.is_list() {
            get_item_range(&self.list_offsets, row)
        } else {
            row * self.column_count..(row + 1) * self.column_count
        }
    }

    /// Returns the row of a cell, and the index of its column among those of the request.
    pub(crate) fn locate_cell(&self, cell_index: usize) -> (usize, usize) {
        if self.is_list() {
            (self.list_offsets.partition_point(|&end| end <= cell_index), 0)
        } else {
            (cell_index / self.column_count, cell_index % self.column_count)
        }
    }

    /// Returns an error that later cells cannot resolve. With `has_conditions`, an invalid number
    /// may still be filtered out.
    pub(crate) fn find_early_error(&self, has_conditions: bool) -> Option<CellError> {
        use ColumnKind as Kind;
        self.first_error.clone().or_else(|| match (&self.kind, &self.storage) {
            (Kind::Labels | Kind::Slices, Storage::Encoded(cells)) => {
                check_label_count(cells).err()
            }
            (Kind::Numbers(_) | Kind::Matrix(_) | Kind::List(_), Storage::Numbers(cells))
                if !has_conditions =>
            {
                cells.find_early_error()
            }
            _ => None,
        })
    }

    /// Stops collecting an optional time column whose first value is neither a date nor an integer.
    fn discard_invalid_times(&mut self) {
        if let (ColumnKind::OptionalTimes, Storage::Encoded(cells)) = (&self.kind, &self.storage)
            && !cells.entries.iter().next().is_none_or(is_date_or_integer)
        {
            self.storage = Storage::Discarded;
        }
    }
}

/// Interpreting the cells, once all are collected.
impl ColumnBuilder {
    /// Infers the type of a feature or of strata. This is the first step.
    pub(crate) fn infer_type(&mut self) -> Result<(), CellError> {
        let Storage::Numbers(cells) = &mut self.storage else { return Ok(()) };
        let feature_type = match self.kind {
            ColumnKind::Strata if feature::is_mostly_text(cells) => FeatureType::Levels,
            _ if self.kind.is_feature() => feature::infer_feature_type(cells)?,
            _ => return Ok(()),
        };
        self.feature_type = Some(feature_type);
        if feature_type != FeatureType::Numbers {
            self.storage = Storage::Encoded(cells.take_encoded());
        }
        Ok(())
    }

    /// Discards a text feature with no repeated value, if the request allows identifiers.
    pub(crate) fn discard_identifier(&mut self) {
        if let (&ColumnKind::FeatureOrIdentifier { min_row_count }, Storage::Encoded(cells)) =
            (&self.kind, &self.storage)
            && self.feature_type == Some(FeatureType::Levels)
            && feature::is_identifier(cells, min_row_count)
        {
            self.storage = Storage::Discarded;
        }
    }

    fn as_strict_numbers(&self) -> Option<&NumberCells> {
        match &self.storage {
            Storage::Numbers(cells) if !self.kind.is_lenient() => Some(cells),
            _ => None,
        }
    }

    pub(crate) fn has_decimal_commas(&self) -> bool {
        self.as_strict_numbers().is_some_and(NumberCells::has_decimal_commas)
    }

    pub(crate) fn infer_decimal_separator(
        &mut self,
        table_has_decimal_commas: bool,
    ) -> Result<(), CellError> {
        match &mut self.storage {
            Storage::Numbers(cells) if !self.kind.is_lenient() => {
                cells.infer_decimal_separator(table_has_decimal_commas)
            }
            _ => Ok(()),
        }
    }

    /// Returns the first cell of a numeric column that is neither valid nor missing.
    pub(crate) fn find_invalid_number(&self) -> Option<CellError> {
        self.as_strict_numbers()?.find_first_error()
    }

    /// Returns the row-major values and the column count of a request for scalar numbers. With
    /// `includes_labels`, labels are converted too. A cell that is not a number is NaN.
    pub(crate) fn to_numbers(&self, includes_labels: bool) -> Option<(Cow<'_, [f64]>, usize)> {
        let values = match (&self.kind, &self.storage) {
            (ColumnKind::List(_) | ColumnKind::Compared(_), _) => return None,
            (ColumnKind::Labels, Storage::Encoded(cells)) if includes_labels => {
                let numbers = Vec::from_iter(
                    cells.entries.iter().map(|text| parse_float(text).unwrap_or(f64::NAN)),
                );
                cells.codes.iter().map(|&code| numbers[code as usize]).collect()
            }
            _ => Cow::from(&self.as_strict_numbers()?.values),
        };
        Some((values, self.column_count))
    }

    /// Returns the distinct labels before the options' map applies, if this is a column of classes.
    pub(crate) fn list_unmapped_labels(&self) -> Vec<String> {
        match (&self.kind, &self.storage) {
            (ColumnKind::Labels, Storage::Encoded(cells)) => cells.list_texts(),
            (ColumnKind::Tags(separator), Storage::Encoded(cells)) => {
                list_tags(cells, separator.as_deref())
            }
            _ => Vec::new(),
        }
    }

    /// Returns the index and the encoded entry of each missing cell.
    pub(crate) fn find_missing<'a>(
        &'a self,
        options: &'a ReadOptions,
    ) -> Box<dyn Iterator<Item = (usize, &'a [u8])> + 'a> {
        let (Storage::Encoded(cells), false) = (&self.storage, self.kind.is_lenient()) else {
            return Box::new(
                self.as_strict_numbers().into_iter().flat_map(NumberCells::find_missing),
            );
        };
        let is_missing = match (&self.kind, self.feature_type) {
            (ColumnKind::Tags(separator), _) => find_missing_tags(cells, separator.as_deref()),
            (ColumnKind::Labels, _) => cells.find_missing_labels(|label| options.apply_map(label)),
            (ColumnKind::Times, _) | (_, Some(FeatureType::Dates)) => {
                cells.find_missing(is_missing)
            }
            (_, Some(_)) => cells.find_missing(is_always_missing),
            (_, None) => cells.find_missing_labels(|label| label),
        };
        let codes = if is_missing.contains(&true) { cells.codes.as_slice() } else { &[] };
        let missing = codes.iter().enumerate().filter(move |&(_, &code)| is_missing[code as usize]);
        Box::new(missing.map(|(index, &code)| (index, cells.entries.get(code))))
    }

    /// Returns whether each row satisfies `condition`, for which this builder was created.
    pub(crate) fn evaluate_condition(
        &self,
        condition: &Condition,
        options: &ReadOptions,
    ) -> Result<Vec<bool>, CellError> {
        let (cells, is_accepted) = match (&self.storage, condition.operand()) {
            (Storage::Numbers(cells), Operand::Number(operand)) => {
                let accepts = |value: &f64| {
                    value.partial_cmp(&operand).is_some_and(|order| condition.accepts(order))
                };
                return Ok(cells.values.iter().map(accepts).collect());
            }
            (Storage::Encoded(cells), Operand::Timestamp(operand)) => {
                let orderings = parse_timestamps(cells)?
                    .into_iter()
                    .map(|time| time.to_sort_key().cmp(&operand.to_sort_key()));
                (cells, orderings.map(|ordering| condition.accepts(ordering)).collect())
            }
            (Storage::Encoded(cells), _) => {
                let is_accepted = cells.try_map_entries(|entry| match Entry::decode(entry) {
                    // A null remains only if the condition tests for missing cells.
                    Entry::Null(_) => Ok(condition.accepts(Ordering::Equal)),
                    _ => condition.accepts_label(
                        validate_utf8(entry)?,
                        options.label_case,
                        options.decimal,
                    ),
                })?;
                (cells, is_accepted)
            }
            _ => unreachable!("`ColumnKind::from_condition` selects the storage"),
        };
        Ok(cells.codes.iter().map(|&code| is_accepted[code as usize]).collect())
    }

    /// Keeps the rows for which `row_mask` is true.
    pub(crate) fn retain_rows(&mut self, row_mask: &[bool]) {
        let mut cell_mask = Cow::from(row_mask);
        if self.is_list() || self.column_count != 1 {
            let lengths =
                (0..row_mask.len()).map(|row| self.get_row_range(row).len()).zip(row_mask);
            cell_mask = lengths
                .clone()
                .flat_map(|(length, &is_kept)| std::iter::repeat_n(is_kept, length))
                .collect();
            let kept_lists = lengths.take(self.list_offsets.len()).filter(|(_, is_kept)| **is_kept);
            let offsets = kept_lists.scan(0, |offset, (length, _)| {
                *offset += length;
                Some(*offset)
            });
            self.list_offsets = offsets.collect();
        }
        match &mut self.storage {
            Storage::Numbers(cells) => retain_by_mask(&mut cells.values, &cell_mask),
            Storage::Encoded(cells) => {
                retain_by_mask(&mut cells.codes, &cell_mask);
                remove_unused_entries(&mut cells.codes, &mut cells.entries, &mut cells.removed);
            }
            Storage::Fingerprints(fingerprints) => retain_by_mask(fingerprints, &cell_mask),
            Storage::Verbatim(_) | Storage::Discarded => {}
        }
    }

    /// Returns the finished column. `locate_error` adds the location of a row to an error.
    pub(crate) fn finish(
        self,
        row_count: usize,
        options: &ReadOptions,
        locate_error: impl Fn(usize, Error) -> Error,
    ) -> Result<Box<dyn Column>> {
        use ColumnKind as Kind;
        let width = self.list_offsets.first().copied().unwrap_or(self.column_count);
        let mut lengths =
            (0..self.list_offsets.len()).map(|row| (row, self.get_row_range(row).len()));
        if let Some((row, length)) = lengths.find(|&(_, length)| length != width) {
            let description = format!("the list has {length} numbers, but the first has {width}");
            return Err(locate_error(row, Error::new(ErrorKind::InvalidValue, description)));
        }
        let locate = |error: CellError| locate_error(error.cell_index, error.error);
        let declared_order = match self.declared_order {
            DeclaredOrder::Categories(categories) => Some(categories),
            DeclaredOrder::Undeclared | DeclaredOrder::Conflicting => None,
        };
        Ok(match (self.kind, self.storage) {
            (Kind::Numbers(_), Storage::Numbers(cells)) => Box::new(cells.values),
            (Kind::Matrix(_) | Kind::List(_), Storage::Numbers(cells)) => Box::new(
                Array2::from_shape_vec((row_count, width), cells.values)
                    .expect("every row has `width` cells"),
            ),
            (Kind::Inferred, Storage::Numbers(cells)) => {
                let (mut column, error) = feature::infer_column(cells, options);
                column.error = error.map(locate);
                Box::new(column)
            }
            (Kind::Labels, Storage::Encoded(cells)) => {
                let rename = |names: Vec<String>| {
                    names.iter().map(|name| options.apply_map(name).into()).collect()
                };
                let declared_order = declared_order.map(rename);
                Box::new(Labels {
                    declared_order,
                    ..Labels::from_classes(cells, options).map_err(locate)?
                })
            }
            (Kind::Slices, Storage::Encoded(cells)) => Box::new(Labels {
                declared_order,
                ..Labels::from_levels(cells, options).map_err(locate)?
            }),
            (Kind::Keys, Storage::Encoded(cells)) => {
                Box::new(Keys::from_cells(cells).map_err(locate)?)
            }
            (_, Storage::Fingerprints(keys)) => {
                Box::new(KeyCodes::from_fingerprints(keys.iter().copied()))
            }
            (Kind::Times, Storage::Encoded(cells)) => {
                Box::new(Times::from_cells(cells, options).map_err(locate)?)
            }
            (Kind::OptionalTimes, Storage::Encoded(cells)) => Box::new(
                Times::from_cells(cells, options)
                    .ok()
                    .filter(|times| times.kind != TimeKind::Numbers),
            ),
            (Kind::OptionalTimes, _) => Box::new(None::<Times>),
            (Kind::Tags(separator), Storage::Encoded(cells)) => {
                Box::new(Tags::from_cells(&cells, separator.as_deref(), options).map_err(locate)?)
            }
            (Kind::FeatureOrIdentifier { .. }, Storage::Discarded) => Box::new(None::<Feature>),
            (kind, storage) => {
                let feature =
                    finish_feature(&kind, storage, self.feature_type, options).map_err(locate)?;
                match kind {
                    Kind::FeatureOrIdentifier { .. } => Box::new(Some(feature)),
                    _ => Box::new(feature),
                }
            }
        })
    }
}

fn finish_feature(
    kind: &ColumnKind,
    storage: Storage,
    feature_type: Option<FeatureType>,
    options: &ReadOptions,
) -> Result<Feature, CellError> {
    match storage {
        Storage::Numbers(cells) => Ok(Feature::Numbers(cells.values)),
        Storage::Encoded(cells) if feature_type == Some(FeatureType::Dates) => {
            feature::convert_dates(&cells)
        }
        Storage::Encoded(cells) => {
            feature::check_level_count(&cells)?;
            let encode =
                if kind.is_feature() { Labels::from_feature_levels } else { Labels::from_levels };
            encode(cells, options).map(Feature::Text)
        }
        _ => unreachable!("features and strata are stored as numbers or encoded"),
    }
}

fn not_a_list_error(text: &[u8]) -> Error {
    Error::new(ErrorKind::InvalidValue, format!("{} is not a list of numbers", quote(text)))
        .with_hint("write it as [0.1, 0.9]")
}
