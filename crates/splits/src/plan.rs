use outsample_base::OptionId;

use crate::bootstrap::Bootstrap;
use crate::error::{Error, Result};
use crate::holdout::HoldOut;
use crate::kfold::KFold;
use crate::leave_one_out::LeaveOneOut;
use crate::rows::Rows;
use crate::scheme::Scheme;
use crate::seed::Seed;
use crate::splitter::{Splits, Splitter};
use crate::time_series::TimeSeries;

const DEFAULT_FOLD_COUNT: usize = 5;
const DEFAULT_TEST_SIZE: f64 = 0.2;
const DEFAULT_BOOTSTRAP_SAMPLE_COUNT: usize = 200;

/// A splitter described by options, as a command line or a configuration file supplies them.
///
/// It uses the strata, groups and times that the rows have. The default is five shuffled folds.
/// Setting an option that the scheme does not use is an error.
///
/// ```
/// use splits::{Plan, Scheme, Splitter};
///
/// let plan = Plan { scheme: Scheme::HoldOut, repeats: Some(3), ..Plan::default() };
/// assert_eq!(plan.split(50)?.len(), 3);
/// # Ok::<(), splits::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    /// The splitting scheme.
    pub scheme: Scheme,
    /// The number of folds, for k-fold and time series. The default is 5.
    pub folds: Option<usize>,
    /// The fraction of the rows that a hold-out tests. The default is 0.2.
    pub test_size: Option<f64>,
    /// The number of repeats. The default is 1 for k-fold and hold-out, and 200 for the bootstrap.
    pub repeats: Option<usize>,
    /// The number of distinct times between the training set and the test set of a time-series
    /// split. The default is 0.
    pub gap: Option<usize>,
    /// Whether k-fold and hold-out shuffle. A hold-out of rows with times never does.
    pub shuffle: bool,
    /// Whether k-fold, hold-out and the bootstrap use the strata of the rows, if they have any.
    pub stratify: bool,
    /// The random seed.
    pub seed: Seed,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            scheme: Scheme::KFold,
            folds: None,
            test_size: None,
            repeats: None,
            gap: None,
            shuffle: true,
            stratify: true,
            seed: Seed::default(),
        }
    }
}

impl Plan {
    fn reject_unused_options(&self) -> Result<()> {
        use Scheme::{Bootstrap, HoldOut, KFold, TimeSeries};
        let options: [(_, _, &[Scheme]); 4] = [
            ("folds", self.folds.is_some(), &[KFold, TimeSeries]),
            ("test_size", self.test_size.is_some(), &[HoldOut]),
            ("repeats", self.repeats.is_some_and(|count| count != 1), &[KFold, HoldOut, Bootstrap]),
            ("gap", self.gap.is_some_and(|gap| gap != 0), &[TimeSeries]),
        ];
        for (name, is_set, supported_schemes) in options {
            if is_set && !supported_schemes.contains(&self.scheme) {
                return Err(Error::UnusedOption {
                    option: OptionId(name),
                    scheme: self.scheme.name(),
                    supported_schemes: supported_schemes
                        .iter()
                        .copied()
                        .map(Scheme::name)
                        .collect(),
                });
            }
        }
        Ok(())
    }
}

impl Splitter for Plan {
    fn split_rows(&self, rows: &Rows) -> Result<Splits> {
        self.reject_unused_options()?;
        let has_times = rows.times.is_some();
        let is_stratified = self.stratify && rows.strata.is_some() && !has_times;
        let is_shuffled = self.shuffle && !has_times;
        let fold_count = self.folds.unwrap_or(DEFAULT_FOLD_COUNT);
        let repeat_count = self.repeats.unwrap_or(1);
        match self.scheme {
            Scheme::KFold => {
                // Every other unshuffled k-fold equals scikit-learn's, so it accepts a NumPy seed.
                if is_stratified && rows.groups.is_some() {
                    self.seed.reject_numpy("stratified folds of groups")?;
                }
                let kfold = KFold::new(fold_count)?.repeats(repeat_count);
                let kfold = if is_shuffled { kfold.shuffled(self.seed) } else { kfold };
                if is_stratified { kfold.stratified() } else { kfold }.split_rows(rows)
            }
            Scheme::HoldOut => {
                if !is_shuffled {
                    self.seed.reject_numpy("an unshuffled hold-out")?;
                }
                let test_size = self.test_size.unwrap_or(DEFAULT_TEST_SIZE);
                let holdout = HoldOut::new(test_size)?.repeats(repeat_count);
                let holdout = if is_shuffled { holdout.shuffled(self.seed) } else { holdout };
                if is_stratified { holdout.stratified() } else { holdout }.split_rows(rows)
            }
            Scheme::Bootstrap => {
                let sample_count = self.repeats.unwrap_or(DEFAULT_BOOTSTRAP_SAMPLE_COUNT);
                let bootstrap = Bootstrap::new(sample_count, self.seed)?;
                if is_stratified { bootstrap.stratified() } else { bootstrap }.split_rows(rows)
            }
            Scheme::LeaveOneOut => {
                self.seed.reject_numpy("leave-one-out")?;
                LeaveOneOut.split_rows(rows)
            }
            Scheme::TimeSeries => {
                self.seed.reject_numpy("time-series splits")?;
                TimeSeries::new(fold_count)?.gap(self.gap.unwrap_or(0)).split_rows(rows)
            }
        }
    }
}
