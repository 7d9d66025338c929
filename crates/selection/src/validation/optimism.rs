//! The apparent and the no-information value, from which the .632 estimates follow.

use evalcore::Undefined;
use models::{Learner, Training};
use splits::Stream;

use super::metric_spec::compute_values;
use super::plan::ValidationPlan;
use super::result::Validation;
use crate::aggregation::BootstrapEstimates;
use crate::error::Result;
use crate::gather::gather;
use crate::predictions::Predictions;
use crate::task::Supervised;

/// The approximate maximum number of truth and prediction pairs for a no-information value.
const MAX_PAIR_COUNT: usize = 1 << 18;

/// Fits `learner` on all of `data`, and sets the `bootstrap` field of each metric of `validation`.
pub(super) fn add_bootstrap_estimates<T: Supervised>(
    validation: &mut Validation<T>,
    plan: &ValidationPlan<'_, T>,
    learner: &dyn Learner<Task = T>,
    data: &Training<'_, T>,
) -> Result<()> {
    let weighted_rows = (0..data.row_count()).filter(|&row| data.weight(row) > 0.0).collect();
    let in_sample = plan.predict_rows(&*learner.fit(data)?, data, weighted_rows)?;
    let apparent_values = compute_values(&plan.metrics, &in_sample)?;
    let no_information_values = compute_values(&plan.metrics, &permute_truth_pairs(&in_sample))?;
    for ((summary, apparent), no_information) in
        validation.metrics.iter_mut().zip(apparent_values).zip(no_information_values)
    {
        let compute_estimates = || -> Result<_, Undefined> {
            Ok(BootstrapEstimates::new(
                summary.mean?,
                apparent?,
                no_information?,
                summary.direction,
            ))
        };
        summary.bootstrap = Some(compute_estimates());
    }
    Ok(())
}

/// Pairs the predictions with rotations of the shuffled truth: all rotations if they fit in
/// [`MAX_PAIR_COUNT`], which gives every pair.
fn permute_truth_pairs<T: Supervised>(predictions: &Predictions<T>) -> Predictions<T> {
    let row_count = predictions.rows.len();
    let cost_per_pair =
        predictions.scores.as_ref().map_or(1, |scores| scores.values.ncols().div_ceil(4));
    let rotation_count = (MAX_PAIR_COUNT / row_count / cost_per_pair).clamp(1, row_count);
    let mut order = Vec::from_iter(0..row_count);
    Stream::new(0, "no information", 0).shuffle(&mut order);
    let rotations =
        (0..rotation_count).flat_map(|offset| order[offset..].iter().chain(&order[..offset]));
    let truth_indices = Vec::from_iter(rotations.copied());
    let prediction_indices = Vec::from_iter((0..row_count).cycle().take(truth_indices.len()));
    let mut pairs = predictions.select(&prediction_indices);
    pairs.rows = gather(&predictions.rows, &truth_indices);
    pairs.truth = gather(&predictions.truth, &truth_indices);
    if let (Some(pair_weights), Some(weights)) = (&mut pairs.weights, &predictions.weights) {
        let max_weight = weights.iter().copied().fold(0.0, f64::max);
        for (pair_weight, &index) in pair_weights.iter_mut().zip(&truth_indices) {
            *pair_weight *= weights[index] / max_weight;
        }
    }
    pairs
}
