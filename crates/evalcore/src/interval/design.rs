//! The sampling design: weights, frequency counts, groups and times.

use std::sync::Arc;

use super::dependence::{GroupColumn, TimeColumn, update_group_columns};
use super::groups::Groups;
use super::{Dependence, SerialDependence, VarianceAdjustment};
use crate::cow_column::CowColumn;
use crate::{Encoded, Error, FloatColumn, InputError, Result};

/// How the rows were sampled, which determines the independent units.
#[derive(Clone, Debug, Default)]
pub(crate) struct SamplingDesign<'a> {
    row_count: usize,
    /// Sampling weights, whose scale does not affect an interval.
    weights: Option<CowColumn<'a>>,
    /// Frequency counts: the number of observations that each row represents.
    counts: Option<CowColumn<'a>>,
    /// `weights` times `counts`, if there are both.
    products: Option<Arc<Vec<f64>>>,
    group_columns: Vec<GroupColumn>,
    time_column: Option<TimeColumn>,
    /// Set only on a view, for one interval or test.
    adjustment: Option<VarianceAdjustment>,
    total_weight: f64,
}

impl<'a> SamplingDesign<'a> {
    pub(crate) fn new(row_count: usize) -> Self {
        Self { row_count, total_weight: row_count as f64, ..Self::default() }
    }

    pub(crate) fn set_weights(&mut self, weights: FloatColumn<'a>) -> Result<()> {
        InputError::check_weights(weights, self.row_count)?;
        self.weights = Some(CowColumn::Borrowed(weights));
        self.update_combined_weights();
        self.total_weight.is_finite().ok_or(Error::WeightOverflow)
    }

    pub(crate) fn set_counts(&mut self, counts: FloatColumn<'a>) -> Result<()> {
        InputError::check_length("counts", counts.len(), self.row_count)?;
        let is_count = |count: f64| count as u64 as f64 == count;
        InputError::check_values("counts", counts, "an integer, 0 or more", is_count)?;
        self.counts = Some(CowColumn::Borrowed(counts));
        self.update_combined_weights();
        self.total_weight.is_finite().ok_or(Error::WeightOverflow)
    }

    pub(crate) fn add_groups<L>(&mut self, groups: Encoded<L>) -> Result<()> {
        InputError::check_length("groups", groups.codes.len(), self.row_count)?;
        self.group_columns.push(GroupColumn::new(Groups::new(groups)));
        self.update_group_columns();
        Ok(())
    }

    pub(crate) fn set_times<L>(&mut self, times: Encoded<L>, mode: SerialDependence) -> Result<()> {
        InputError::check_length("times", times.codes.len(), self.row_count)?;
        self.time_column = Some(self.create_time_column(Groups::new(times), mode));
        Ok(())
    }

    fn create_time_column(&self, times: Groups, mode: SerialDependence) -> TimeColumn {
        TimeColumn::new(times, mode, self.iter_present_rows().map(|(row, _)| row))
    }

    fn update_combined_weights(&mut self) {
        self.products = self.weights().zip(self.counts()).map(|(weights, counts)| {
            Arc::new(
                weights.iter().zip(counts.iter()).map(|(weight, count)| weight * count).collect(),
            )
        });
        self.total_weight =
            self.combined_weights().map_or(self.row_count as f64, |weights| weights.iter().sum());
        self.update_group_columns();
        if let Some(TimeColumn { times, mode, .. }) = self.time_column.take() {
            self.time_column = Some(self.create_time_column(times, mode));
        }
    }

    fn update_group_columns(&mut self) {
        let mut columns = std::mem::take(&mut self.group_columns);
        update_group_columns(&mut columns, self.iter_present_rows());
        self.group_columns = columns;
    }

    pub(crate) fn select(&self, rows: &[usize]) -> SamplingDesign<'static> {
        let mut subset = SamplingDesign {
            weights: self.weights.as_ref().map(|weights| weights.select(rows)),
            counts: self.counts.as_ref().map(|counts| counts.select(rows)),
            group_columns: self
                .group_columns
                .iter()
                .map(|column| GroupColumn::new(column.groups.select(rows)))
                .collect(),
            ..SamplingDesign::new(rows.len())
        };
        subset.update_combined_weights();
        subset.time_column = (self.time_column.as_ref())
            .map(|column| subset.create_time_column(column.times.select(rows), column.mode));
        subset
    }

    /// Returns the same design without copying a column.
    pub(crate) fn view(&self) -> SamplingDesign<'_> {
        SamplingDesign {
            row_count: self.row_count,
            weights: self.weights().map(CowColumn::Borrowed),
            counts: self.counts().map(CowColumn::Borrowed),
            products: self.products.clone(),
            group_columns: self.group_columns.clone(),
            time_column: self.time_column.clone(),
            adjustment: self.adjustment,
            total_weight: self.total_weight,
        }
    }

    pub(crate) fn view_adjusted(&self, adjustment: VarianceAdjustment) -> SamplingDesign<'_> {
        SamplingDesign { adjustment: Some(adjustment), ..self.view() }
    }

    /// Returns the design without its times, if serial dependence is tested rather than assumed.
    pub(crate) fn view_without_tested_times(&self) -> Option<SamplingDesign<'_>> {
        (self.get_active_times()?.mode == SerialDependence::Tested)
            .then(|| SamplingDesign { time_column: None, ..self.view() })
    }

    pub(crate) fn row_count(&self) -> usize {
        self.row_count
    }

    /// Returns each row's weight in a metric: its sampling weight times its frequency count.
    pub(crate) fn combined_weights(&self) -> Option<FloatColumn<'_>> {
        self.products.as_deref().map(FloatColumn::new).or(self.weights()).or(self.counts())
    }

    pub(crate) fn weights(&self) -> Option<FloatColumn<'_>> {
        self.weights.as_ref().map(CowColumn::view)
    }

    pub(crate) fn counts(&self) -> Option<FloatColumn<'_>> {
        self.counts.as_ref().map(CowColumn::view)
    }

    /// Returns the codes of the first group column.
    pub(crate) fn groups(&self) -> Option<&[u32]> {
        self.group_columns.first().map(|column| &column.groups.codes[..])
    }

    pub(super) fn iter_active_groups(&self) -> impl Iterator<Item = &GroupColumn> {
        self.group_columns.iter().filter(|column| column.is_active)
    }

    /// Returns the codes of each active group column, and whether each group has a row of weight
    /// above 0.
    pub(crate) fn list_active_groups(&self) -> impl Iterator<Item = (&[u32], Vec<bool>)> {
        self.iter_active_groups().map(|GroupColumn { groups, .. }| {
            (&groups.codes[..], groups.find_present(self.iter_present_rows().map(|(row, _)| row)))
        })
    }

    pub(super) fn get_active_times(&self) -> Option<&TimeColumn> {
        self.time_column.as_ref().filter(|column| column.is_active())
    }

    pub(crate) fn has_times(&self) -> bool {
        self.get_active_times().is_some()
    }

    pub(crate) fn get_adjustment(&self) -> Option<VarianceAdjustment> {
        self.adjustment
    }

    pub(crate) fn is_adjusted(&self) -> bool {
        self.adjustment.is_some()
    }

    pub(crate) fn has_dependence(&self) -> bool {
        self.iter_active_groups().next().is_some() || self.has_times()
    }

    pub(crate) fn to_dependence(&self) -> Dependence {
        let groups = self.group_columns.iter().map(|column| column.has_repeats).collect();
        Dependence { groups, time: self.has_times() }
    }

    /// Returns the sum of the combined weights.
    pub(crate) fn total_weight(&self) -> f64 {
        self.total_weight
    }

    /// Returns whether the observations are independent and equally weighted. A metric's summary
    /// then determines its interval.
    pub(crate) fn is_unweighted_iid(&self) -> bool {
        self.weights.is_none() && !self.has_dependence() && !self.is_adjusted()
    }

    /// Returns the name of the first column in which `other` differs.
    pub(crate) fn find_difference(&self, other: &SamplingDesign<'_>) -> Option<&'static str> {
        let is_same = |lhs: &Option<CowColumn<'_>>, rhs: &Option<CowColumn<'_>>| match (lhs, rhs) {
            (Some(lhs), Some(rhs)) => lhs.has_same_bits(rhs),
            _ => lhs.is_none() && rhs.is_none(),
        };
        (!is_same(&self.weights, &other.weights))
            .then_some("weights")
            .or((!is_same(&self.counts, &other.counts)).then_some("counts"))
            .or(self.iter_group_codes().ne(other.iter_group_codes()).then_some("groups"))
            .or((self.get_time_codes() != other.get_time_codes()).then_some("times"))
    }

    fn iter_group_codes(&self) -> impl Iterator<Item = &Arc<Vec<u32>>> {
        self.group_columns.iter().map(|column| &column.groups.codes)
    }

    fn get_time_codes(&self) -> Option<(&Arc<Vec<u32>>, SerialDependence)> {
        self.time_column.as_ref().map(|column| (&column.times.codes, column.mode))
    }

    /// Returns the index and the frequency count of each row whose combined weight is above 0.
    pub(crate) fn iter_present_rows(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        let weights = self.combined_weights();
        let counts = self.counts();
        (0..self.row_count)
            .filter(move |&row| weights.is_none_or(|weights| weights.at(row) > 0.0))
            .map(move |row| (row, counts.map_or(1.0, |counts| counts.at(row))))
    }

    pub(crate) fn has_multiple_units(&self) -> bool {
        let mut rows = self.iter_present_rows();
        rows.next().is_some_and(|(_, count)| count > 1.0 || rows.next().is_some())
            && self.group_columns.iter().all(|column| column.present_count > 1)
    }

    /// Returns the number of groups of the coarsest group column, or else of observations.
    pub(crate) fn count_units(&self) -> f64 {
        let group_count = self.iter_active_groups().map(|column| column.present_count).min();
        group_count.map_or_else(|| self.count_observations(), |group_count| group_count as f64)
    }

    /// Returns the sum of the frequency counts of the rows whose weight is above 0.
    pub(crate) fn count_observations(&self) -> f64 {
        if self.weights.is_none() {
            return self.total_weight;
        }
        self.iter_present_rows().map(|(_, count)| count).sum()
    }

    /// Returns the mean sampling weight, which is the weight of one pseudocount.
    pub(crate) fn compute_mean_weight(&self) -> f64 {
        self.total_weight / self.count_observations()
    }
}
