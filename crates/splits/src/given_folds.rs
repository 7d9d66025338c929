use outsample_base::{Column, InputError, Label};

use crate::codes::Codes;
use crate::error::{Error, Result, Unit};
use crate::partition::Partition;
use crate::rows::Rows;
use crate::splitter::{Splits, Splitter};

/// Cross-validation on predefined folds, which are tested in the order of their labels.
#[derive(Clone, Debug)]
pub struct GivenFolds(Codes);

impl GivenFolds {
    /// Creates the splitter from each row's fold label.
    ///
    /// # Errors
    ///
    /// If `folds` has fewer than 2 distinct labels.
    pub fn new(folds: impl Column<Item: Label>) -> Result<Self> {
        let folds = Codes::new(folds);
        Error::check_unit_count("cross-validation", Unit::Fold, folds.distinct_count)?;
        Ok(Self(folds))
    }
}

impl Splitter for GivenFolds {
    fn split_rows(&self, rows: &Rows) -> Result<Splits> {
        let Self(folds) = self;
        InputError::check_length("folds", folds.by_row.len(), rows.len())?;
        rows.reject_time_column("cross-validation on predefined folds")?;
        rows.check_row_count()?;
        if let Some(groups) = &rows.groups {
            let mut first_row_by_group = vec![None; groups.distinct_count];
            for row in 0..rows.len() {
                let first_row = *first_row_by_group[groups.get(row)].get_or_insert(row);
                if folds.get(first_row) != folds.get(row) {
                    return Err(Error::GroupLeakage { train_row: first_row, test_row: row });
                }
            }
        }
        Ok(Splits::from_partition(Partition::new(&folds.by_row, folds.distinct_count)))
    }
}
