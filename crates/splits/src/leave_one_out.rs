use crate::error::{Error, Result};
use crate::partition::Partition;
use crate::rows::Rows;
use crate::split::Split;
use crate::splitter::{Layout, Splits, Splitter};

/// Leave-one-out cross-validation. If the rows have groups, it leaves out one group at a time, in
/// the order of the group labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LeaveOneOut;

impl Splitter for LeaveOneOut {
    fn split_rows(&self, rows: &Rows) -> Result<Splits> {
        rows.reject_time_column("leave-one-out")?;
        rows.check_row_count()?;
        Error::check_unit_count("leave-one-out", rows.unit(), rows.unit_count())?;
        let row_count = rows.len();
        Ok(match rows.groups() {
            Some(groups) => Splits::from_partition(Partition::new(groups, rows.unit_count())),
            None => Splits::new(row_count, row_count, Layout::Folds(row_count), move |row| {
                Split::from_test_row(row, row_count)
            }),
        })
    }
}
