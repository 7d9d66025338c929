//! The sources of dependence between rows: group columns and a time column.

use std::sync::Arc;

use super::groups::Groups;
use super::serial::{MAX_BLOCK_COUNT, MIN_TIME_COUNT};

/// How a time column affects intervals and tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SerialDependence {
    /// They always allow for serial dependence.
    Assumed,
    /// Each allows for serial dependence only if its own influence values show it, and is then never
    /// narrower than without the time column.
    Tested,
}

/// The sources of dependence that an [`Evaluation`](crate::Evaluation) accounts for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dependence {
    /// For each group column, in the order in which they were added, whether a group has more than
    /// one observation. A column without such a group has no effect.
    pub groups: Vec<bool>,
    /// Whether there is a time column. A tested one with fewer than four times does not count.
    pub time: bool,
}

/// A group column, with its properties among the rows whose weight is above 0.
#[derive(Clone, Debug)]
pub(super) struct GroupColumn {
    pub(super) groups: Groups,
    /// The number of groups that have such a row.
    pub(super) present_count: usize,
    pub(super) has_repeats: bool,
    /// Whether the column has repeats and is not nested in another.
    pub(super) is_active: bool,
}

impl GroupColumn {
    /// Creates a column whose properties [`update_group_columns`] has yet to compute.
    pub(super) fn new(groups: Groups) -> Self {
        Self { groups, present_count: 0, has_repeats: false, is_active: false }
    }
}

/// Computes the properties of `columns`. `rows` yields the index and the frequency count of each
/// row whose weight is above 0.
pub(super) fn update_group_columns(
    columns: &mut [GroupColumn],
    rows: impl Iterator<Item = (usize, f64)> + Clone,
) {
    let row_indices = rows.clone().map(|(row, _)| row);
    for column in columns.iter_mut() {
        let is_present = column.groups.find_present(row_indices.clone());
        column.present_count = is_present.into_iter().filter(|&is_present| is_present).count();
        column.has_repeats =
            rows.clone().map(|(_, count)| count).sum::<f64>() > column.present_count as f64;
        column.is_active = column.has_repeats;
    }
    // The sums within the coarser groups already hold the dependence within the finer ones. Of two
    // equivalent columns, the reverse order keeps the first.
    for index in (0..columns.len()).rev() {
        let is_nested = columns.iter().enumerate().any(|(other_index, other)| {
            other_index != index
                && other.is_active
                && columns[index].groups.is_nested_in(&other.groups, row_indices.clone())
        });
        columns[index].is_active &= !is_nested;
    }
}

/// A time column.
#[derive(Clone, Debug)]
pub(super) struct TimeColumn {
    pub(super) mode: SerialDependence,
    /// Each row's time, with codes in time order.
    pub(super) times: Groups,
    /// Each row's block of consecutive times, among the times with a row of weight above 0.
    pub(super) blocks: Groups,
}

impl TimeColumn {
    /// Assigns the `times` of `present_rows` to blocks.
    pub(super) fn new(
        times: Groups,
        mode: SerialDependence,
        present_rows: impl Iterator<Item = usize>,
    ) -> Self {
        let is_present = times.find_present(present_rows);
        let time_count = is_present.iter().filter(|&&is_present| is_present).count();
        let block_length = time_count.div_ceil(MAX_BLOCK_COUNT).max(1);
        let group_count = time_count.div_ceil(block_length);
        let mut rank = 0;
        let block_of_time = Vec::from_iter(is_present.into_iter().map(|is_present| {
            let block = rank / block_length;
            rank += usize::from(is_present);
            block as u32
        }));
        let codes = times.codes.iter().map(|&time| block_of_time[time as usize]).collect();
        Self { mode, times, blocks: Groups { codes: Arc::new(codes), group_count } }
    }

    pub(super) fn has_enough_times(&self) -> bool {
        self.blocks.group_count >= MIN_TIME_COUNT
    }

    pub(super) fn is_active(&self) -> bool {
        self.mode == SerialDependence::Assumed || self.has_enough_times()
    }
}
