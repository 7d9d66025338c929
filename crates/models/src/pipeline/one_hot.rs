use std::sync::Arc;

use ndarray::{ArrayView1, ArrayView2};

use crate::feature_errors::invalid_feature_error;
use crate::{Error, Result, Task, Training};

/// The fitted one-hot encoding of a column of level indices.
pub(super) struct OneHotEncoder {
    /// The index of each level's indicator, or `None` if the level is not in the training set.
    indicator_by_level: Vec<Option<usize>>,
    /// The weighted training mean of each indicator.
    indicator_means: Vec<f64>,
    level_names: Arc<[String]>,
}

impl OneHotEncoder {
    pub(super) fn fit<T: Task>(
        data: &Training<'_, T>,
        rows: &[usize],
        column: usize,
        level_names: Arc<[String]>,
    ) -> Result<Self> {
        let features = data.features();
        let mut level_weights = vec![0.0; level_names.len()];
        for &row in rows {
            let level = parse_index(features[[row, column]], level_names.len())
                .ok_or_else(|| Self::invalid_level_error(features, row, column))?;
            level_weights[level] += data.weight(row);
        }
        let total_weight: f64 = level_weights.iter().sum();
        let mut indicator_means = Vec::new();
        let add_indicator = |weight: f64| {
            (weight > 0.0).then(|| {
                indicator_means.push(weight / total_weight);
                indicator_means.len() - 1
            })
        };
        let indicator_by_level = level_weights.into_iter().map(add_indicator).collect();
        Ok(Self { indicator_by_level, indicator_means, level_names })
    }

    pub(super) fn invalid_level_error(
        features: ArrayView2<'_, f64>,
        row: usize,
        column: usize,
    ) -> Error {
        let expected = "a level index: a non-negative integer below the number of levels";
        invalid_feature_error(features, row, column, expected)
    }

    /// Returns the number of declared levels, including those that are not in the training set.
    pub(super) fn level_count(&self) -> usize {
        self.level_names.len()
    }

    pub(super) fn indicator_count(&self) -> usize {
        self.indicator_means.len()
    }

    pub(super) fn parse_level(&self, value: f64) -> Option<usize> {
        parse_index(value, self.level_count())
    }

    /// Writes the indicators of `value` to the start of the zeroed `output`. An unseen level gives
    /// their training means, and an invalid value gives NaN.
    pub(super) fn encode(&self, value: f64, output: &mut [f64]) {
        let output = &mut output[..self.indicator_count()];
        match self.parse_level(value).map(|level| self.indicator_by_level[level]) {
            Some(Some(indicator)) => output[indicator] = 1.0,
            Some(None) => output.copy_from_slice(&self.indicator_means),
            None => output.fill(f64::NAN),
        }
    }

    /// Returns the names of the levels that have an indicator.
    pub(super) fn observed_level_names(&self) -> impl Iterator<Item = &String> {
        let levels = self.level_names.iter().zip(&self.indicator_by_level);
        levels.filter_map(|(name, indicator)| indicator.map(|_| name))
    }

    /// Counts the `rows` of `column` that have each level.
    pub(super) fn count_levels(
        &self,
        column: ArrayView1<'_, f64>,
        rows: impl Iterator<Item = usize>,
    ) -> Vec<usize> {
        let mut counts = vec![0; self.level_count()];
        rows.filter_map(|row| self.parse_level(column[row])).for_each(|level| counts[level] += 1);
        counts
    }
}

/// Converts `value` to an integer in `0..len`, if it is one.
fn parse_index(value: f64, len: usize) -> Option<usize> {
    let index = value as usize;
    (index as f64 == value && index < len).then_some(index)
}
