//! The label metrics that are proportions, and therefore have Wilson intervals.

use super::confusion::Confusion;
use super::dual::Dual;
use super::formula::PositiveClass;
use crate::catalog::{CountFormula, DefaultInterval, Family, LabelFormula, Rate};
use crate::interval::wilson_interval;
use crate::{Average, Interval, Label, Level, Metric, Result};

/// The proportion of successes among trials that a label metric equals or is a function of.
#[derive(Clone, Copy)]
pub(crate) struct Proportion {
    pub(crate) value: f64,
    pub(crate) trial_weight: f64,
    trials: Trials,
    /// Whether the metric is binary F1, which is `2J / (1 + J)` of the Jaccard index J in `value`.
    is_f1: bool,
}

#[derive(Clone, Copy)]
enum Trials {
    /// Every row is a trial. It succeeds if its correctness equals `is_correct`.
    AllRows { is_correct: bool },
    /// A rate of the positive class, which has index `class` if it occurs. `outcomes` holds the
    /// outcome of a true positive, a false positive, a false negative and a true negative.
    PositiveClass { class: Option<u32>, outcomes: [Option<bool>; 4] },
}

impl Proportion {
    /// Returns the proportion behind `metric`, or `None` if the metric is not one.
    pub(crate) fn new<L: Label>(confusion: &Confusion<L>, metric: Metric) -> Result<Option<Self>> {
        let definition = metric.definition();
        let (DefaultInterval::Wilson, Family::Label(LabelFormula::Counts(formula))) =
            (definition.interval, definition.family)
        else {
            return Ok(None);
        };
        let counts = &confusion.counts;
        let from_all_rows = |is_correct| {
            let value = confusion.value(metric)?;
            let trials = Trials::AllRows { is_correct };
            Ok(Some(Self { value, trial_weight: counts.total_weight, trials, is_f1: false }))
        };
        let (rate, is_f1) = match formula {
            CountFormula::Accuracy => return from_all_rows(true),
            CountFormula::ErrorRate => return from_all_rows(false),
            // Over all classes, these equal accuracy.
            CountFormula::Rate(Rate::Precision | Rate::Recall | Rate::F(_), Average::Micro)
            | CountFormula::Rate(Rate::Recall, Average::Weighted)
                if counts.averaged_count == counts.classes.len() =>
            {
                return from_all_rows(true);
            }
            CountFormula::Rate(Rate::F(1.0), Average::Binary) => (Rate::Jaccard, true),
            CountFormula::Rate(rate, Average::Binary) if !matches!(rate, Rate::F(_)) => {
                (rate, false)
            }
            _ => return Ok(None),
        };
        let positive_counts = counts.get_positive_counts()?.to_array().map(Dual::constant);
        let (successes, trials, _) = rate.compute_fraction(positive_counts);
        let class = match counts.positive {
            PositiveClass::Index(class) => Some(class as u32),
            PositiveClass::Absent | PositiveClass::Unspecified => None,
        };
        Ok(Some(Self {
            value: successes.value / trials.value,
            trial_weight: trials.value,
            trials: Trials::PositiveClass { class, outcomes: list_outcomes(rate) },
            is_f1,
        }))
    }

    /// Returns 1 if a row with these label indices is a success, 0 if it is a failure, and `None`
    /// if it is not a trial.
    #[inline]
    pub(crate) fn get_success_value(&self, (truth, predicted): (u32, u32)) -> Option<f64> {
        let outcome = match self.trials {
            Trials::AllRows { is_correct } => Some((truth == predicted) == is_correct),
            Trials::PositiveClass { class, ref outcomes } => {
                let is_negative = Some(truth) != class;
                let is_predicted_negative = Some(predicted) != class;
                outcomes[usize::from(is_negative) + 2 * usize::from(is_predicted_negative)]
            }
        };
        outcome.map(f64::from)
    }

    /// Returns the metric's variance times the number of trials.
    pub(crate) fn compute_trial_variance(&self) -> f64 {
        let slope = if self.is_f1 { 2.0 / (1.0 + self.value).powi(2) } else { 1.0 };
        self.value * (1.0 - self.value) * slope * slope
    }

    /// Computes the metric's interval from the effective number of trials.
    pub(crate) fn compute_interval(&self, effective_size: f64, level: Level) -> Interval {
        let interval = wilson_interval(self.value, effective_size, level);
        let to_metric = |bound: f64| if self.is_f1 { 2.0 * bound / (1.0 + bound) } else { bound };
        Interval { low: to_metric(interval.low), high: to_metric(interval.high), ..interval }
    }
}

/// Returns whether a TP, FP, FN and TN is a success of `rate`, or `None` if it is not a trial.
fn list_outcomes(rate: Rate) -> [Option<bool>; 4] {
    std::array::from_fn(|outcome| {
        let counts = std::array::from_fn(|index| Dual::constant((index == outcome).into()));
        let (success, trial, _) = rate.compute_fraction(counts);
        (trial.value > 0.0).then_some(success.value > 0.0)
    })
}
