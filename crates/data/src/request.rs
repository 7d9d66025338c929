//! The columns to read, and the type of each.

use std::marker::PhantomData;

use ndarray::Array2;

use crate::cell::number::Rule;
use crate::column::feature::{Feature, InferredColumn};
use crate::column::key_codes::KeyCodes;
use crate::column::keys::Keys;
use crate::column::kind::ColumnKind;
use crate::column::labels::Labels;
use crate::column::tags::Tags;
use crate::column::times::Times;

/// A builder for the columns that one pass reads. A column may be requested more than once.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub(crate) columns: Vec<(Vec<String>, ColumnKind)>,
}

/// A handle on a column of type `T` in the [`Table`](crate::Table) that its request produces.
#[derive(Debug)]
pub struct ColumnHandle<T> {
    pub(crate) index: usize,
    column_type: PhantomData<fn() -> T>,
}

impl Request {
    /// Creates a request for no columns.
    pub fn new() -> Self {
        Self::default()
    }

    /// Requests `column` as numbers that satisfy `rule`.
    pub fn numbers(&mut self, column: &str, rule: Rule) -> ColumnHandle<Vec<f64>> {
        self.add_columns([column], ColumnKind::Numbers(rule))
    }

    /// Requests `columns` as a row-major matrix of numbers that satisfy `rule`.
    pub fn matrix(
        &mut self,
        columns: impl IntoIterator<Item: AsRef<str>>,
        rule: Rule,
    ) -> ColumnHandle<Array2<f64>> {
        self.add_columns(columns, ColumnKind::Matrix(rule))
    }

    /// Requests a `column` of equally long lists as a row-major matrix of numbers that satisfy `rule`.
    pub fn list(&mut self, column: &str, rule: Rule) -> ColumnHandle<Array2<f64>> {
        self.add_columns([column], ColumnKind::List(rule))
    }

    /// Requests `column` as classes. `1`, `1.0` and `TRUE` are one label, and the options' `map`
    /// and `label_case` apply.
    pub fn labels(&mut self, column: &str) -> ColumnHandle<Labels> {
        self.add_columns([column], ColumnKind::Labels)
    }

    /// Requests `column` as slices or folds, which are normalized and sorted as labels are, but
    /// never renamed.
    pub fn slices(&mut self, column: &str) -> ColumnHandle<Labels> {
        self.add_columns([column], ColumnKind::Slices)
    }

    /// Requests a `column` of numbers or dates as their ranks.
    pub fn times(&mut self, column: &str) -> ColumnHandle<Times> {
        self.add_columns([column], ColumnKind::Times)
    }

    /// Requests `column` as [`times`](Self::times), but never fails or drops a row. The result is
    /// `None` unless all cells are dates or all are integers.
    pub fn optional_times(&mut self, column: &str) -> ColumnHandle<Option<Times>> {
        self.add_columns([column], ColumnKind::OptionalTimes)
    }

    /// Requests `column` as ids or groups, which are compared exactly as written.
    pub fn keys(&mut self, column: &str) -> ColumnHandle<Keys> {
        self.add_columns([column], ColumnKind::Keys)
    }

    /// Requests only the codes of a key `column`. This never fails or drops a row.
    pub fn optional_keys(&mut self, column: &str) -> ColumnHandle<KeyCodes> {
        self.add_columns([column], ColumnKind::OptionalKeys)
    }

    /// Requests `column` as sets of labels: lists, or text with `separator` between the labels.
    ///
    /// Without a `separator`, it is a comma, and text that contains `|` or `;` is an error. Equally
    /// long lists of 0 and 1, or of -1 and 1, denote the indices of their ones.
    pub fn tags(&mut self, column: &str, separator: Option<&str>) -> ColumnHandle<Tags> {
        self.add_columns([column], ColumnKind::Tags(separator.map(String::from)))
    }

    /// Requests `column` as finite numbers, as days if it holds dates, or as levels if it holds
    /// other text.
    ///
    /// These are errors: text among numbers, numbers with a unit or a placeholder such as `-`,
    /// lists, and levels that differ only in case.
    pub fn feature(&mut self, column: &str) -> ColumnHandle<Feature> {
        self.add_columns([column], ColumnKind::Feature)
    }

    /// Requests `column` as a [`feature`](Self::feature), unless it is text with at least
    /// `min_row_count` values of which none is repeated. Such an identifier gives `None`; it drops
    /// no row, and the limit on levels does not apply to it.
    pub fn feature_or_identifier(
        &mut self,
        column: &str,
        min_row_count: usize,
    ) -> ColumnHandle<Option<Feature>> {
        self.add_columns([column], ColumnKind::FeatureOrIdentifier { min_row_count })
    }

    /// Requests `column` for stratification: as levels if most cells are text, or else as numbers.
    pub fn strata(&mut self, column: &str) -> ColumnHandle<Feature> {
        self.add_columns([column], ColumnKind::Strata)
    }

    /// Requests `column` as numbers or text, whichever fits. This never fails or drops a row.
    pub fn inferred(&mut self, column: &str) -> ColumnHandle<InferredColumn> {
        self.add_columns([column], ColumnKind::Inferred)
    }

    fn add_columns<T>(
        &mut self,
        names: impl IntoIterator<Item: AsRef<str>>,
        kind: ColumnKind,
    ) -> ColumnHandle<T> {
        self.columns.push((names.into_iter().map(|name| name.as_ref().into()).collect(), kind));
        ColumnHandle { index: self.columns.len() - 1, column_type: PhantomData }
    }
}
