//! The options that choose metrics, intervals and requirements.

use std::collections::HashSet;

use evalcore::{Level, Metric};
use outsample_base::message;
use outsample_data::quote;

use super::named_metric::NamedMetric;
use super::requirement::Requirement;
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{BASELINE, NO_INTERVALS, REQUIRE};

/// The options that `score`, `validate`, `tune` and `diagnose` share.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Metrics")]
pub struct MetricOptions {
    /// The metrics, as the metrics command lists them. Default: a short set for the task
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',')]
    pub metric: Vec<NamedMetric>,
    /// The positive class. Default: 1 with 0 or -1, or true
    #[arg(long, value_name = "LABEL", allow_negative_numbers = true)]
    pub positive: Option<String>,
    /// The column of sampling weights; a weight of k gives the value of k copies. Their scale cancels
    /// in means and rates, but not in penalized models (ridge, svm, logistic) or in clustering
    /// metrics that count rows or pairs
    #[arg(long, value_name = "COLUMN")]
    pub weight: Option<String>,
    /// The column with the number of observations that each row represents
    #[arg(long, value_name = "COLUMN")]
    pub count: Option<String>,
    /// The confidence level of intervals and tests
    #[arg(long, default_value = "0.95", value_parser = parse_level)]
    pub level: Level,
    /// Omit the confidence intervals
    #[arg(long)]
    pub no_intervals: bool,
    /// The model that gains are measured against
    #[arg(long, value_name = "MODEL")]
    pub baseline: Option<String>,
    /// Fail unless this holds, such as "recall.low>=0.8" or "mae.gain>=0"; repeatable
    #[arg(long, value_name = "METRIC>=VALUE")]
    pub require: Vec<Requirement>,
}

impl MetricOptions {
    /// Returns the requested metrics, or else `defaults`, followed by those that only a requirement
    /// names.
    pub(crate) fn resolve_metrics(&self, defaults: &[Metric]) -> Vec<NamedMetric> {
        let defaults = defaults.iter().filter(|_| self.metric.is_empty());
        let mut metrics: Vec<NamedMetric> = Vec::new();
        for named in self.metric.iter().cloned().chain(defaults.map(|&metric| metric.into())) {
            if metrics.iter().all(|other| other.name != named.name) {
                metrics.push(named);
            }
        }
        for Requirement { metric: required, .. } in &self.require {
            if metrics.iter().all(|other| other.metric != required.metric) {
                metrics.push(required.clone());
            }
        }
        metrics
    }

    /// Returns the confidence level, unless intervals are omitted.
    pub(crate) fn interval_level(&self) -> Option<Level> {
        (!self.no_intervals).then_some(self.level)
    }

    /// Returns the columns that these options name.
    pub(crate) fn named_columns(&self) -> impl Iterator<Item = &str> {
        [&self.weight, &self.count].into_iter().flatten().map(String::as_str)
    }

    /// Checks that the baseline and the requirements can be evaluated on `model_names`.
    pub(crate) fn check_models(&self, model_names: &[impl AsRef<str>]) -> Result<()> {
        check_unique_model_names(model_names)?;
        if let Some(baseline) = &self.baseline {
            if model_names.iter().all(|name| name.as_ref() != baseline) {
                return Err(Error::unknown_name(BASELINE, baseline, model_names));
            }
            if model_names.len() < 2 {
                let message = message![BASELINE, " requires a second model to compare with it"];
                return Err(Error::new(ErrorKind::ConflictingOptions, message));
            }
        }
        self.require.iter().try_for_each(|requirement| self.check_requirement(requirement))
    }

    fn check_requirement(&self, requirement: &Requirement) -> Result<()> {
        let option = REQUIRE.with_value(quote(&requirement.text));
        if requirement.is_gain && self.baseline.is_none() {
            let message = message![option, " requires a baseline model"];
            return Err(Error::new(ErrorKind::MissingOption, message)
                .with_hint(message!["pass ", BASELINE.with_value("MODEL")]));
        }
        if requirement.bound.is_some() && self.no_intervals {
            let message = message![option, " requires a confidence interval"];
            return Err(Error::new(ErrorKind::ConflictingOptions, message)
                .with_hint(message!["remove ", NO_INTERVALS]));
        }
        Ok(())
    }
}

pub(crate) fn check_unique_model_names(model_names: &[impl AsRef<str>]) -> Result<()> {
    let mut seen = HashSet::new();
    match model_names.iter().map(AsRef::as_ref).find(|name| !seen.insert(*name)) {
        Some(name) => Err(Error::new(
            ErrorKind::InvalidOption,
            format!("the model {} is given twice", quote(name)),
        )),
        None => Ok(()),
    }
}

pub(crate) fn parse_level(text: &str) -> Result<Level, &'static str> {
    let level = text.parse().ok().and_then(|level| Level::new(level).ok());
    level.ok_or("it must be above 0 and below 1, such as 0.95")
}
