//! The intervals and influence values of the metrics of predicted labels.

use std::sync::Arc;

use super::classifier::ClassifierOutputs;
use crate::catalog::LabelFormula;
use crate::classification::{Confusion, LabelInfluence, Proportion};
use crate::interval::{Influence, SamplingDesign};
use crate::{Error, Interval, Level, Metric, Result};

/// The limit on class codes, which index a lookup table.
const MAX_CODE_COUNT: u32 = 1 << 24;

impl ClassifierOutputs<'_> {
    /// Returns a function from a row to the label indices of its true and its predicted code.
    /// A code that is not in `code_indices`, as on a row of weight 0, gets index 0.
    pub(crate) fn create_cell_lookup<I: Iterator<Item = (u32, u32)> + Clone>(
        &self,
        code_indices: I,
    ) -> Result<impl Fn(usize) -> (u32, u32) + Clone + use<'_, I>> {
        let max_code = code_indices.clone().map(|(code, _)| code).max().unwrap_or(0);
        if max_code >= MAX_CODE_COUNT {
            return Err(Error::ClassCodeTooLarge { code: max_code, limit: MAX_CODE_COUNT });
        }
        let mut indices = vec![0; max_code as usize + 1];
        code_indices.for_each(|(code, index)| indices[code as usize] = index);
        let truth = &self.truth[..];
        let predicted = self.predicted();
        Ok(move |row: usize| {
            let get_index = |code: u32| indices.get(code as usize).copied().unwrap_or(0);
            (get_index(truth[row]), get_index(predicted[row]))
        })
    }

    pub(super) fn compute_label_influence<'b>(
        &'b self,
        metric: Metric,
        formula: LabelFormula,
        design: &SamplingDesign<'_>,
    ) -> Result<Influence<'b>> {
        let confusion = self.get_confusion(design)?;
        let function = LabelInfluence::for_comparison(
            confusion,
            metric,
            formula,
            design.compute_mean_weight(),
        )?;
        Ok(Arc::new(function).to_influence(self.create_cell_lookup(enumerate_codes(confusion))?))
    }

    pub(super) fn compute_label_interval(
        &self,
        metric: Metric,
        formula: LabelFormula,
        design: &SamplingDesign<'_>,
        level: Level,
    ) -> Result<Interval> {
        let confusion = self.get_confusion(design)?;
        if let Some(proportion) = Proportion::new(confusion, metric)? {
            let Proportion { value, trial_weight, .. } = proportion;
            if design.is_unweighted_iid() {
                return Ok(proportion.compute_interval(trial_weight, level));
            }
            let get_cell = self.create_cell_lookup(enumerate_codes(confusion))?;
            let success_value = |row| proportion.get_success_value(get_cell(row));
            let size = design.compute_effective_size(value, trial_weight, success_value, level)?;
            let size = design.adjust_size(size, proportion.compute_trial_variance(), level);
            return Ok(proportion.compute_interval(size, level));
        }
        let function =
            LabelInfluence::for_interval(confusion, metric, formula, design.compute_mean_weight())?;
        if !design.is_unweighted_iid() {
            let get_cell = self.create_cell_lookup(enumerate_codes(confusion))?;
            return Ok(design.compute_interval(&Arc::new(function).to_influence(get_cell), level)?);
        }
        let mut moments = function.create_moments();
        for cell in confusion.cells() {
            let influence = function.cells.evaluate((cell.truth, cell.predicted));
            moments.add(0, influence / confusion.total_weight(), cell.weight);
        }
        Ok(function.compute_interval(&moments, level)?)
    }
}

/// Returns each code of `confusion` with its label index.
pub(super) fn enumerate_codes(
    confusion: &Confusion<u32>,
) -> impl Iterator<Item = (u32, u32)> + Clone {
    confusion.labels().iter().copied().zip(0..)
}
