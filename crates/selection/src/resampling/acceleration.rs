//! The acceleration constant of the BCa interval.

use splits::Stream;

use super::population::{JackknifeStep, Population};
use super::statistic::Statistic;
use crate::error::Result;
use crate::jobs::try_map;

/// A value that occurs `multiplicity` times.
#[derive(Clone, Copy)]
struct RepeatedValue {
    value: f64,
    multiplicity: f64,
}

/// Estimates Efron's acceleration: one sixth of the skewness of the jackknife influence values.
pub(super) fn estimate_acceleration(
    population: &Population,
    statistic: &Statistic<'_>,
    seed: u64,
) -> Result<f64> {
    let evaluate_step = |JackknifeStep { omitted, multiplicity }| {
        let value = statistic(&population.count_remaining(&omitted))?;
        Ok(value.map(|value| RepeatedValue { value, multiplicity }))
    };
    let mut influences = Vec::new();
    for steps in population.list_jackknife_steps(&mut Stream::new(seed, "jackknife", 0)) {
        let values = Vec::from_iter(try_map(steps, evaluate_step)?.into_iter().flatten());
        influences.extend(compute_influences(&values));
    }
    let scale = influences.iter().fold(0.0, |max, influence| influence.value.abs().max(max));
    let sum_powers = |power| -> f64 {
        influences.iter().map(|term| (term.value / scale).powi(power) * term.multiplicity).sum()
    };
    Ok(if scale > 0.0 { sum_powers(3) / (6.0 * sum_powers(2).powf(1.5)) } else { 0.0 })
}

/// Converts the jackknife values of one stratum to influence values.
fn compute_influences(steps: &[RepeatedValue]) -> impl Iterator<Item = RepeatedValue> {
    let step_count: f64 = steps.iter().map(|step| step.multiplicity).sum();
    let shift = steps.first().map_or(0.0, |step| step.value);
    let shifted_sum: f64 = steps.iter().map(|step| (step.value - shift) * step.multiplicity).sum();
    let shifted_mean = shifted_sum / step_count;
    steps.iter().map(move |&step| {
        let value = (step_count - 1.0) / step_count * (shifted_mean - (step.value - shift));
        RepeatedValue { value, ..step }
    })
}
