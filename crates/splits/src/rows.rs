use outsample_base::{Column, InputError, Label};

use crate::codes::Codes;
use crate::error::{Error, Result, Unit};
use crate::split::Split;

const MAX_ROW_COUNT: usize = 1_000_000_000;

/// The input of a splitter: the number of rows, and optionally their strata, groups and times.
///
/// A row count converts into it, and a clone shares the columns. Groups and times are never
/// ignored: a splitter respects them or returns an error. Only a stratified splitter uses the strata.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    row_count: usize,
    pub(crate) strata: Option<Codes>,
    pub(crate) groups: Option<Codes>,
    pub(crate) times: Option<Codes>,
}

impl From<usize> for Rows {
    fn from(row_count: usize) -> Self {
        Self::new(row_count)
    }
}

impl From<&Rows> for Rows {
    fn from(rows: &Rows) -> Self {
        rows.clone()
    }
}

impl Rows {
    /// Describes `row_count` independent rows.
    pub fn new(row_count: usize) -> Self {
        Self { row_count, ..Self::default() }
    }

    /// Sets each row's stratum: its class, or its [quantile](crate::quantile_strata).
    ///
    /// # Errors
    ///
    /// If the length of `strata` is not the number of rows.
    pub fn with_strata(self, strata: impl Column<Item: Label>) -> Result<Self> {
        InputError::check_length("strata", strata.as_view().len(), self.row_count)?;
        Ok(Self { strata: Some(Codes::new(strata)), ..self })
    }

    /// Sets each row's group, such as its patient. No split has a group in both of its sets.
    ///
    /// # Errors
    ///
    /// If the length of `groups` is not the number of rows.
    pub fn with_groups(self, groups: impl Column<Item: Label>) -> Result<Self> {
        InputError::check_length("groups", groups.as_view().len(), self.row_count)?;
        Ok(Self { groups: Some(Codes::new(groups)), ..self })
    }

    /// Sets each row's time: a number, a date or any other ordered value.
    ///
    /// # Errors
    ///
    /// If the length of `times` is not the number of rows, or a time is NaN.
    pub fn with_times(self, times: impl Column<Item: PartialOrd + Clone>) -> Result<Self> {
        InputError::check_length("times", times.as_view().len(), self.row_count)?;
        let times = times.to_contiguous();
        if let Some(row) = times.iter().position(|time| time.partial_cmp(time).is_none()) {
            return Err(Error::Input(InputError::Value {
                argument: "times",
                row,
                column: None,
                value: f64::NAN,
                expected: "a time",
            }));
        }
        Ok(Self { times: Some(Codes::from_ranks(&times)), ..self })
    }

    /// Removes the times, which allows resampling within a training set or a test set.
    #[must_use]
    pub fn without_times(self) -> Self {
        Self { times: None, ..self }
    }

    /// Returns the number of rows.
    pub fn len(&self) -> usize {
        self.row_count
    }

    /// Returns whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.row_count == 0
    }

    /// Returns each row's stratum, numbered from 0 in the order of the labels.
    pub fn strata(&self) -> Option<&[u32]> {
        self.strata.as_ref().map(|strata| &strata.by_row[..])
    }

    /// Returns each row's group, numbered from 0 in the order of the labels.
    pub fn groups(&self) -> Option<&[u32]> {
        self.groups.as_ref().map(|groups| &groups.by_row[..])
    }

    /// Returns the dense rank of each row's time. The earliest time has rank 0.
    pub fn times(&self) -> Option<&[u32]> {
        self.times.as_ref().map(|times| &times.by_row[..])
    }

    /// Describes the subset with the indices `rows`, so that a training set can be split again.
    ///
    /// Duplicates of a row, as in a bootstrap sample, form a group.
    ///
    /// # Errors
    ///
    /// If an index is out of range.
    pub fn select(&self, rows: &[usize]) -> Result<Self> {
        InputError::check_rows("rows", rows, self.row_count)?;
        let select_codes =
            |codes: &Codes| Codes::new(Vec::from_iter(rows.iter().map(|&row| codes.get(row))));
        let group_duplicates = || {
            let is_strictly_ascending = rows.is_sorted_by(|lhs, rhs| lhs < rhs);
            let groups = (!is_strictly_ascending).then(|| Codes::new(rows));
            groups.filter(|groups| groups.distinct_count < rows.len())
        };
        Ok(Self {
            row_count: rows.len(),
            strata: self.strata.as_ref().map(select_codes),
            groups: self.groups.as_ref().map(select_codes).or_else(group_duplicates),
            times: self.times.as_ref().map(select_codes),
        })
    }

    pub(crate) fn check_row_count(&self) -> Result<()> {
        let error = Error::TooManyRows { row_count: self.row_count, max_row_count: MAX_ROW_COUNT };
        (self.row_count <= MAX_ROW_COUNT).ok_or(error)
    }

    /// Returns an error if the rows have times, which `splitter` would ignore.
    pub(crate) fn reject_time_column(&self, splitter: &'static str) -> Result<()> {
        self.times.is_none().ok_or(Error::TimeLeakage { splitter })
    }

    /// Returns the strata if `is_stratified`, and otherwise `None`.
    pub(crate) fn require_strata_if(&self, is_stratified: bool) -> Result<Option<&Codes>> {
        is_stratified.then(|| self.strata.as_ref().ok_or(Error::MissingStrata)).transpose()
    }

    /// Returns the sampling unit: the group if there are groups, and otherwise the row.
    pub(crate) fn unit(&self) -> Unit {
        if self.groups.is_some() { Unit::Group } else { Unit::Row }
    }

    pub(crate) fn unit_count(&self) -> usize {
        self.groups.as_ref().map_or(self.row_count, |groups| groups.distinct_count)
    }

    /// Checks that no group has rows in both the training set and the test set of `split`.
    pub(crate) fn check_group_leakage(&self, split: &Split) -> Result<()> {
        let Some(groups) = &self.groups else { return Ok(()) };
        let mut test_row_by_group = vec![None; groups.distinct_count];
        split.test().iter().for_each(|&row| test_row_by_group[groups.get(row)] = Some(row));
        for train_row in split.train() {
            if let Some(test_row) = test_row_by_group[groups.get(train_row)] {
                return Err(Error::GroupLeakage { train_row, test_row });
            }
        }
        Ok(())
    }
}
