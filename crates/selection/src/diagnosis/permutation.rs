use evalcore::{Level, Undefined};
use models::Learner;
use ndarray::ArrayRef2;
use splits::Stream;

use super::blocks::PermutationBlocks;
use super::shifts::CircularShifts;
use crate::error::{Result, check_count};
use crate::jobs::try_map;
use crate::p_value::{MAX_RESAMPLE_COUNT, compute_permutation_p_value, is_significant};
use crate::progress::ProgressCounter;
use crate::target::{IntoTarget, Target};
use crate::task::Supervised;
use crate::validation::CrossValidation;

/// The test of the null hypothesis that the target is independent of the features.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PermutationTestResult {
    /// The mean of the first metric over the splits, or its pooled value if the mean is undefined.
    pub observed: f64,
    /// The same statistic for each permuted target on which it is defined.
    pub permuted: Vec<f64>,
    /// (1 + the number of `permuted` that are at least as good as `observed`) / (1 + their number).
    /// It is undefined, and `permuted` is empty, if a time series is too short or too persistent.
    pub p_value: Result<f64, Undefined>,
}

impl PermutationTestResult {
    /// Returns whether the p-value is defined and below 1 minus `level`.
    pub fn is_significant(&self, level: Level) -> bool {
        is_significant(self.p_value, level)
    }
}

impl<T: Supervised> CrossValidation<'_, T> {
    /// Validates `learner` on `target` and on `permutation_count` permutations of it.
    ///
    /// With groups, whole groups exchange their targets, which are also permuted within each group.
    /// With [times](Target::with_times) or a [serial order](Target::with_serial_order), each
    /// permutation is a circular shift. With both groups and times, both tests run, and the result
    /// is the one with the larger p-value.
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run), if the metric is undefined, or unless `permutation_count` is from 1 to
    /// 1,000,000.
    pub fn permutation_test(
        &self,
        learner: &(impl Learner<Task = T> + ?Sized),
        features: &ArrayRef2<f64>,
        target: impl IntoTarget<T>,
        permutation_count: usize,
        seed: u64,
    ) -> Result<PermutationTestResult> {
        check_count("permutation_count", permutation_count, 1..=MAX_RESAMPLE_COUNT)?;
        let target = target.into_target()?;
        let nested = self.to_nested().training_scores(false).keep_predictions(false);
        let summarize_first_metric = |target: &Target<T>| {
            let mut plan = nested.create_plan(target)?;
            plan.metrics.truncate(1);
            let validation = target.with_training(features.view(), |data| {
                plan.validate_learner(&learner, data, &ProgressCounter::disabled())
            });
            validation.map(|mut validation| validation.metrics.swap_remove(0))
        };
        let original = summarize_first_metric(&target)?;
        let observed = original.mean.or(original.pooled)?;
        let schemes = match list_schemes(&target) {
            Ok(schemes) => schemes,
            Err(cause) => {
                return Ok(PermutationTestResult {
                    observed,
                    permuted: Vec::new(),
                    p_value: Err(cause),
                });
            }
        };
        let progress = self.create_progress_counter(permutation_count * schemes.len());
        let mut result = PermutationTestResult { observed, permuted: Vec::new(), p_value: Ok(0.0) };
        for scheme in schemes {
            let permuted = try_map(0..permutation_count as u64, |index| {
                let truth =
                    scheme.permute_truth(target.truth(), &mut Stream::new(seed, "chance", index));
                let summary = summarize_first_metric(&target.with_truth(truth))?;
                progress.add_steps(1);
                Ok(if original.mean.is_ok() { summary.mean } else { summary.pooled })
            })?;
            let permuted = Vec::from_iter(permuted.into_iter().flatten());
            let to_gain = |value| original.direction.gain(value, 0.0);
            let gains = permuted.iter().copied().map(to_gain);
            let p_value = compute_permutation_p_value(to_gain(observed), gains, observed.abs());
            if p_value > result.p_value? {
                result = PermutationTestResult { observed, permuted, p_value: Ok(p_value) };
            }
        }
        Ok(result)
    }
}

/// A family of permutations that preserves one source of dependence.
enum PermutationScheme {
    Blocks(PermutationBlocks),
    Shifts(CircularShifts),
}

impl PermutationScheme {
    fn permute_truth<V: Copy>(&self, truth: &[V], stream: &mut Stream) -> Vec<V> {
        match self {
            Self::Blocks(blocks) => blocks.permute_truth(truth, stream),
            Self::Shifts(shifts) => shifts.permute_truth(truth, stream),
        }
    }
}

/// Returns a scheme for each source of dependence of `target`, or the one for independent rows.
fn list_schemes<T: Supervised>(target: &Target<T>) -> Result<Vec<PermutationScheme>, Undefined> {
    let mut schemes = Vec::new();
    if let Some(times) = target.times() {
        schemes.push(PermutationScheme::Shifts(CircularShifts::new(target, times)?));
    }
    if target.groups().is_some() || schemes.is_empty() {
        schemes.push(PermutationScheme::Blocks(PermutationBlocks::new(target)));
    }
    Ok(schemes)
}
