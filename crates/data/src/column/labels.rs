//! Columns of labels.

use std::borrow::Cow;

use super::cell_error::CellError;
use super::encoded::EncodedCells;
use super::label_set::LabelSet;
use super::selection::{Column, compact_codes, remap_codes};
use crate::cell::formula::unescape_formula;
use crate::cell::label::{
    ExactDecimal, LabelCase, NormalizedLabel, label_case_error, normalize_unicode,
};
use crate::cell::missing::{is_missing, is_missing_entry};
use crate::cell::number::{Decimal, ParsedNumber};
use crate::error::Result;
use crate::limits::{MAX_LABELS, too_many_labels_error};
use crate::options::ReadOptions;

/// A column of labels: the label of `row` is `names[codes[row]]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    /// The index in `names` of each row's label.
    pub codes: Vec<u32>,
    /// The distinct labels, sorted by value if all are numbers, and otherwise by code point.
    pub names: Vec<String>,
    /// All categories of an ordered categorical in their order, including those that no row has.
    pub declared_order: Option<Vec<String>>,
}

impl Labels {
    /// Creates a column with no declared order.
    pub fn new(codes: Vec<u32>, names: Vec<String>) -> Self {
        Self { codes, names, declared_order: None }
    }

    /// Returns whether all labels are numbers and some are not integers, which suggests scores.
    pub fn is_fractional(&self) -> bool {
        are_fractional(self.names.iter().map(String::as_str))
    }

    /// Encodes classes: applies the options' map, and rejects labels that differ only in case.
    pub(super) fn from_classes(
        cells: EncodedCells,
        options: &ReadOptions,
    ) -> Result<Self, CellError> {
        Self::encode_strictly(cells, options, true)
    }

    /// Encodes the levels of a feature, as classes but without the map.
    pub(super) fn from_feature_levels(
        cells: EncodedCells,
        options: &ReadOptions,
    ) -> Result<Self, CellError> {
        Self::encode_strictly(cells, options, false)
    }

    /// Encodes slices, folds or strata, which are never renamed and may differ only in case.
    pub(super) fn from_levels(
        mut cells: EncodedCells,
        options: &ReadOptions,
    ) -> Result<Self, CellError> {
        let texts = normalize_texts(&cells, options.decimal)?;
        let (set, new_codes) =
            LabelSet::from_texts(&texts, options.label_case == Some(LabelCase::Fold));
        remap_codes(&mut cells.codes, &new_codes);
        Ok(Self::new(cells.codes, set.names))
    }

    fn encode_strictly(
        mut cells: EncodedCells,
        options: &ReadOptions,
        applies_map: bool,
    ) -> Result<Self, CellError> {
        let texts = normalize_texts(&cells, options.decimal)?;
        let texts =
            texts.iter().map(|text| if applies_map { options.apply_map(text) } else { text });
        let texts: Vec<_> = texts.collect();
        let (set, new_codes) = LabelSet::from_texts(&texts, options.folds_case());
        if options.label_case.is_none() {
            for (code, (text, &new_code)) in texts.iter().zip(&new_codes).enumerate() {
                let name = &set.names[new_code as usize];
                if normalize_unicode(text) != *name
                    && matches!(set.normalize_label(text), NormalizedLabel::Text(_))
                {
                    return Err(cells.locate_error(code, label_case_error(text, name)));
                }
            }
        }
        remap_codes(&mut cells.codes, &new_codes);
        Ok(Self::new(cells.codes, set.names))
    }

    /// Removes the names that no row has.
    pub(super) fn remove_unused_names(&mut self) {
        let mut is_used = compact_codes(&mut self.codes, self.names.len()).into_iter();
        self.names.retain(|_| is_used.next() == Some(true));
    }
}

impl Column for Labels {
    fn select_rows(&mut self, rows: &[usize]) {
        self.codes.select_rows(rows);
        self.remove_unused_names();
    }
}

/// Fails if `cells` exceeds the limit on labels.
pub(super) fn check_label_count(cells: &EncodedCells) -> Result<(), CellError> {
    const SAMPLE_SIZE: usize = 1000;
    if cells.entries.len() <= MAX_LABELS {
        return Ok(());
    }
    let sample =
        cells.entries.iter().take(SAMPLE_SIZE).filter(|entry| !is_missing_entry(entry, is_missing));
    let sample: Vec<_> =
        sample.map(|text| String::from_utf8_lossy(text).replace(',', ".")).collect();
    let error = too_many_labels_error(are_fractional(sample.iter().map(String::as_str)));
    Err(cells.locate_error(
        MAX_LABELS,
        error.with_hint("select a column of labels, not of scores or ids"),
    ))
}

pub(super) fn are_fractional<'a>(mut labels: impl Iterator<Item = &'a str>) -> bool {
    labels.try_fold(false, |found, label| Some(found | !ExactDecimal::parse(label)?.is_integer()))
        == Some(true)
}

/// Returns the entries trimmed and unescaped, with decimal points if all are numbers and some have
/// a decimal comma. Fixed-width exports pad text with NUL characters.
fn normalize_texts(
    cells: &EncodedCells,
    decimal: Option<Decimal>,
) -> Result<Vec<Cow<'_, str>>, CellError> {
    let texts = cells
        .validate_texts()?
        .into_iter()
        .map(|text| unescape_formula(text.trim_end_matches('\0').trim()));
    let implies_comma = |text: &str| {
        text.contains(',')
            && matches!(
                ParsedNumber::parse(text.as_bytes(), decimal),
                ParsedNumber::Unambiguous(_, Some(Decimal::Comma))
            )
    };
    let has_decimal_commas = texts.clone().any(implies_comma)
        && texts.clone().all(|text| ExactDecimal::parse(&text.replace(',', ".")).is_some());
    Ok(texts
        .map(|text| if has_decimal_commas { text.replace(',', ".").into() } else { text.into() })
        .collect())
}
