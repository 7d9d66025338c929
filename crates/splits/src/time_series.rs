use std::sync::Arc;

use outsample_base::InputError;

use crate::error::{Error, Result, Unit};
use crate::partition::Partition;
use crate::rows::Rows;
use crate::split::Split;
use crate::splitter::{Layout, Splits, Splitter};

/// Time-series cross-validation with an expanding training window.
///
/// With T distinct times and K folds, the test sets are the last K blocks of ⌊T / (K + 1)⌋ times.
/// Each training set has all earlier times, except for the gap. Rows without times are assumed to
/// be in chronological order. A group with rows in both sets of a split is an error.
///
/// ```
/// use splits::{Splitter, TimeSeries};
///
/// let last = TimeSeries::new(2)?.gap(1).split(6)?.get(1).unwrap();
/// assert_eq!(last.train(), [0, 1, 2]);
/// assert_eq!(last.test(), [4, 5]);
/// # Ok::<(), splits::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeSeries {
    fold_count: usize,
    gap: usize,
}

impl TimeSeries {
    /// Creates a splitter with `folds` splits and no gap.
    ///
    /// # Errors
    ///
    /// If `folds` is 0.
    pub fn new(folds: usize) -> Result<Self> {
        if folds == 0 {
            return Err(InputError::setting("folds", folds, "at least 1").into());
        }
        Ok(Self { fold_count: folds, gap: 0 })
    }

    /// Excludes `gap` distinct times between each training set and its test set.
    #[must_use]
    pub fn gap(self, gap: usize) -> Self {
        Self { gap, ..self }
    }
}

impl Splitter for TimeSeries {
    fn split_rows(&self, rows: &Rows) -> Result<Splits> {
        rows.check_row_count()?;
        let Self { fold_count, gap } = *self;
        let unit = if rows.times.is_some() { Unit::Time } else { Unit::Row };
        let time_count = rows.times.as_ref().map_or(rows.len(), |times| times.distinct_count);
        Error::check_unit_count("a time series", unit, time_count)?;
        let max_fold_count = time_count - 1;
        if fold_count > max_fold_count {
            let unit_count = time_count;
            return Err(Error::TooManyFolds { fold_count, max_fold_count, unit, unit_count });
        }
        let block_len = time_count / (fold_count + 1);
        let first_test_time = time_count - fold_count * block_len;
        if gap >= first_test_time {
            let expected =
                format!("below {first_test_time}, the number of {unit} before the first test set");
            return Err(InputError::setting("gap", gap, expected).into());
        }
        let rows_by_time = Arc::new(match rows.times() {
            Some(time_by_row) => Partition::new(time_by_row, time_count),
            None => Partition::with_sizes(0..time_count, std::iter::repeat_n(1, time_count)),
        });
        let splits = Splits::new(rows.len(), fold_count, Layout::Other, move |fold| {
            let start = first_test_time + fold * block_len;
            let mut test = rows_by_time.get_range(start..start + block_len).to_vec();
            test.sort_unstable();
            Split::from_earliest_times(rows_by_time.clone(), start - gap, test)
        });
        if rows.groups.is_some() {
            splits.iter().try_for_each(|split| rows.check_group_leakage(&split))?;
        }
        Ok(splits)
    }
}
