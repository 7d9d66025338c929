//! F scores over several runs.

use super::class_counts::combine_f_score;
use super::confusion::Confusion;
use super::dual::Dual;
use crate::{Average, InputError, Label, Metric, Result};

/// Precision, recall and F-beta over several runs, each with a confusion matrix of its own.
///
/// Textbooks give two ways, often called macro and micro, and they differ.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AveragedFScore {
    /// The precision over the runs.
    pub precision: f64,
    /// The recall over the runs.
    pub recall: f64,
    /// The F-beta of those two.
    pub f_score: f64,
}

impl AveragedFScore {
    /// Computes the mean precision and the mean recall of `runs`, and the F-beta of the two.
    ///
    /// # Errors
    ///
    /// If there is no run, `beta` is not above 0, or a run's precision or recall has no value.
    pub fn of_means<L: Label>(runs: &[Confusion<L>], average: Average, beta: f64) -> Result<Self> {
        let mean = |metric| -> Result<f64> {
            let values = runs.iter().map(|run| run.value(metric));
            Ok(values.sum::<Result<f64>>()? / runs.len() as f64)
        };
        runs.first().ok_or(InputError::Empty { argument: "runs" })?;
        Self::from_rates(mean(Metric::Precision(average))?, mean(Metric::Recall(average))?, beta)
    }

    /// Computes the precision and recall of the summed counts of `runs`, and the F-beta of the two.
    ///
    /// # Errors
    ///
    /// If there is no run, `beta` is not above 0, or the pooled precision or recall has no value.
    pub fn pooled<L: Label>(runs: &[Confusion<L>], average: Average, beta: f64) -> Result<Self> {
        let (first, remaining) =
            runs.split_first().ok_or(InputError::Empty { argument: "runs" })?;
        let mut pooled = first.clone();
        remaining.iter().for_each(|run| pooled.merge(run));
        Self::of_means(&[pooled], average, beta)
    }

    /// Computes the F-beta of a given `precision` and `recall`.
    ///
    /// # Errors
    ///
    /// If a rate is not from 0 to 1, or `beta` is not above 0.
    pub fn from_rates(precision: f64, recall: f64, beta: f64) -> Result<Self> {
        Metric::Fbeta(Average::Binary, beta).validate_parameter()?;
        for (argument, rate) in [("precision", precision), ("recall", recall)] {
            if !(0.0..=1.0).contains(&rate) {
                return Err(InputError::setting(argument, rate, "from 0 to 1").into());
            }
        }
        let f_score =
            combine_f_score(Dual::constant(precision), Dual::constant(recall), beta).value;
        Ok(Self { precision, recall, f_score })
    }
}
