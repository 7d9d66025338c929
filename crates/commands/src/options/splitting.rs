//! The options that choose a splitter.

use splits::{Plan, Scheme, Seed};

use crate::text::format_quantity;

/// The options that `split`, `validate`, `tune` and `diagnose` share.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Splitting")]
pub struct SplittingOptions {
    /// kfold, holdout, loo, bootstrap or timeseries
    #[arg(long, value_name = "SCHEME", default_value_t)]
    pub split: Scheme,
    /// The number of folds, or of time-series splits. Default: 5
    #[arg(long, value_name = "K")]
    pub folds: Option<usize>,
    /// The fraction of the rows in a hold-out's test set. Default: 0.2
    #[arg(long, value_name = "F")]
    pub test_size: Option<f64>,
    /// The number of repetitions. Default: 1, and 200 for the bootstrap
    #[arg(long, value_name = "N")]
    pub repeats: Option<usize>,
    /// The column of groups, such as patients; no group is in both a training and a test set
    #[arg(long, value_name = "COLUMN")]
    pub group: Option<String>,
    /// The column of numbers or dates that orders the rows in time
    #[arg(long, value_name = "COLUMN")]
    pub time: Option<String>,
    /// The number of distinct times to omit between the training and the test rows
    #[arg(long, value_name = "N")]
    pub gap: Option<usize>,
    /// Treat the rows as independent: do not detect repeated identifiers or dates
    #[arg(long)]
    pub independent: bool,
    /// Split the rows in input order
    #[arg(long)]
    pub no_shuffle: bool,
    /// Do not preserve the class proportions in each split
    #[arg(long)]
    pub no_stratify: bool,
    /// The random seed; it gives the same splits on every machine and in every release
    #[arg(long, value_name = "N", default_value_t)]
    pub seed: u64,
    /// Replay scikit-learn's splits for this random_state
    #[arg(long, value_name = "N", conflicts_with = "seed")]
    pub numpy_seed: Option<u32>,
}

impl SplittingOptions {
    pub(crate) fn to_plan(&self) -> Plan {
        Plan {
            scheme: self.split,
            folds: self.folds,
            test_size: self.test_size,
            repeats: self.repeats,
            gap: self.gap,
            shuffle: !self.no_shuffle,
            stratify: !self.no_stratify,
            seed: self.numpy_seed.map_or(Seed::new(self.seed), Seed::numpy),
        }
    }

    /// Returns the columns that these options name.
    pub(crate) fn named_columns(&self) -> impl Iterator<Item = &str> {
        [&self.group, &self.time].into_iter().flatten().map(String::as_str)
    }

    /// Describes the scheme and its seed, as in `5 stratified folds, seed 0`.
    pub(crate) fn describe_splits(&self, split_count: usize, has_strata: bool) -> String {
        let is_ordered =
            self.time.is_some() || matches!(self.split, Scheme::TimeSeries | Scheme::LeaveOneOut);
        let noun = match self.split {
            Scheme::KFold => "fold",
            Scheme::HoldOut => "hold-out",
            Scheme::Bootstrap => "bootstrap sample",
            Scheme::LeaveOneOut => "leave-one-out split",
            _ => "time-series split",
        };
        let is_stratified = has_strata && !self.no_stratify && !is_ordered;
        let adjective = if is_stratified { "stratified " } else { "" };
        let mut description = format_quantity(split_count as f64, &format!("{adjective}{noun}"));
        if let (Scheme::KFold, Some(repeat_count @ 2..)) = (self.split, self.repeats) {
            description += &format!(" in {repeat_count} repeats");
        }
        if let Some(column) = &self.group {
            description += &format!(" by {column}");
        }
        match self.numpy_seed {
            _ if is_ordered => description,
            _ if self.no_shuffle && self.split != Scheme::Bootstrap => description + ", unshuffled",
            Some(seed) => format!("{description}, NumPy seed {seed}"),
            None => format!("{description}, seed {}", self.seed),
        }
    }
}
