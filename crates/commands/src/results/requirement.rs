//! Evaluates requirements against the models' results.

use std::fmt;

use evalcore::Direction;
use serde::{Deserialize, Serialize};

use super::comparison::{NamedComparison, OPPOSITE_SIGNS};
use super::metric::MetricResult;
use super::model::ModelResult;
use crate::options::{Bound, NamedMetric, Relation, Requirement};

/// A requirement that is missed by at most this fraction of the metric's value is met: a gain of
/// 0.9 - 0.8 meets 0.1, although it is smaller in floating point.
const RELATIVE_TOLERANCE: f64 = 1e-12;

/// Whether one model meets one requirement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RequirementResult {
    /// The model's name.
    pub model: String,
    /// The requirement, as typed.
    pub requirement: String,
    /// The quantity that the requirement constrains.
    pub value: Option<f64>,
    /// Why that quantity is undefined, which fails the requirement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undefined: Option<String>,
    /// Whether the requirement is met.
    pub passed: bool,
}

impl fmt::Display for RequirementResult {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.passed { "meets" } else { "fails" };
        write!(formatter, "{} {verb} {}: ", self.model, self.requirement)?;
        match (self.value, self.undefined.as_deref()) {
            (Some(value), _) => write!(formatter, "it is {value}"),
            (None, cause) => write!(formatter, "it is undefined, as {}", cause.unwrap_or_default()),
        }
    }
}

pub(super) fn evaluate_requirement(
    requirement: &Requirement,
    model: &ModelResult,
    baseline: Option<&ModelResult>,
    comparisons: &[NamedComparison],
) -> RequirementResult {
    let value = match baseline {
        Some(baseline) if requirement.is_gain => {
            compute_gain(requirement, model, baseline, comparisons)
        }
        _ => select_value(requirement, model),
    };
    let metric_value = find_metric(requirement, model).ok().and_then(|(_, result)| result.value);
    let tolerance = RELATIVE_TOLERANCE * metric_value.map_or(0.0, f64::abs);
    let passed = value.as_ref().is_ok_and(|value| match requirement.relation {
        Relation::AtLeast => value - requirement.threshold >= -tolerance,
        Relation::AtMost => requirement.threshold - value >= -tolerance,
    });
    RequirementResult {
        model: model.name.clone(),
        requirement: requirement.text.clone(),
        value: value.as_ref().ok().copied(),
        undefined: value.err(),
        passed,
    }
}

/// Returns the estimate or the confidence bound that `requirement` constrains.
fn select_value(requirement: &Requirement, model: &ModelResult) -> Result<f64, String> {
    let (_, result) = find_metric(requirement, model)?;
    let value = result.try_value()?;
    let Some(bound) = requirement.bound else { return Ok(value) };
    let cause = result.no_interval.as_deref().unwrap_or("there is no interval");
    Ok(select_bound(bound, result.bounds().ok_or(cause)?))
}

/// Computes the gain of `model` over `baseline`, or a confidence bound of it. A gain is positive
/// when the model is better, also for a loss.
fn compute_gain(
    requirement: &Requirement,
    model: &ModelResult,
    baseline: &ModelResult,
    comparisons: &[NamedComparison],
) -> Result<f64, String> {
    let (named, result) = find_metric(requirement, model)?;
    let value = result.try_value()?;
    let baseline_value = find_metric(requirement, baseline)?.1.try_value()?;
    let direction = named.metric.direction();
    let Some(bound) = requirement.bound else { return Ok(direction.gain(value, baseline_value)) };
    let (comparison, orientation) =
        NamedComparison::find_pair(comparisons, &named.name, &model.name, &baseline.name)
            .ok_or("the models were not compared")?;
    let (low, high) = comparison.bounds().ok_or_else(|| comparison.undefined_reason())?;
    let sign = match direction {
        Direction::Higher => orientation,
        Direction::Lower => -orientation,
        Direction::NearZero if value * baseline_value > 0.0 => -orientation * value.signum(),
        Direction::NearZero => return Err(OPPOSITE_SIGNS.to_owned()),
    };
    Ok(select_bound(bound, (sign * low, sign * high)))
}

fn select_bound(bound: Bound, (first, second): (f64, f64)) -> f64 {
    match bound {
        Bound::Low => first.min(second),
        Bound::High => first.max(second),
    }
}

fn find_metric<'a>(
    requirement: &Requirement,
    model: &'a ModelResult,
) -> Result<&'a (NamedMetric, MetricResult), &'static str> {
    let mut metrics = model.metrics.iter();
    metrics
        .find(|(named, _)| named.metric == requirement.metric.metric)
        .ok_or("it was not measured")
}
