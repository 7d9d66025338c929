//! The best constant prediction for some rows.

use ndarray::ArrayView1;

use super::predictions::Evaluation;
use super::scores::Scores;
use crate::regression::repeat_value;
use crate::{FloatColumn, InputError, Metric, Result, transpose_undefined};

/// Above this, a matrix of class priors would take longer than the models themselves.
const MAX_SCORED_CLASS_COUNT: usize = 2000;

/// Computes the weighted mean of `truth`, or `None` if it overflows.
pub(crate) fn compute_mean(
    truth: FloatColumn<'_>,
    weights: Option<FloatColumn<'_>>,
) -> Result<Option<f64>> {
    let zeros = repeat_value(&0.0, truth.len());
    let mean = Evaluation::from_columns(zeros, truth, weights)?.value(Metric::MeanError);
    Ok(transpose_undefined(mean)?.ok())
}

/// The frequencies of the classes in the truth, by code.
pub(crate) struct ClassPriors {
    pub(crate) class_weights: Vec<f64>,
    pub(crate) probabilities: Vec<f64>,
    /// The class with the largest weight, the lowest on a tie.
    pub(crate) majority_class: u32,
    is_per_class: bool,
}

impl ClassPriors {
    /// `matrix_width` is the number of columns of the models' scores, if they have one per class.
    pub(crate) fn new(
        truth: &[u32],
        weights: Option<FloatColumn<'_>>,
        matrix_width: Option<usize>,
    ) -> Result<Self> {
        let max_code = *truth.iter().max().ok_or(InputError::Empty { argument: "truth" })?;
        let class_count = matrix_width.unwrap_or(0).max(max_code as usize + 1);
        let mut class_weights = vec![0.0; class_count];
        for (row, &class) in truth.iter().enumerate() {
            class_weights[class as usize] += weights.map_or(1.0, |weights| weights.at(row));
        }
        let total_weight: f64 = class_weights.iter().sum();
        let probabilities = class_weights.iter().map(|weight| weight / total_weight).collect();
        let majority_class =
            (0..class_count).rev().max_by(|&a, &b| class_weights[a].total_cmp(&class_weights[b]));
        Ok(Self {
            class_weights,
            probabilities,
            majority_class: majority_class.unwrap_or(0) as u32,
            is_per_class: matrix_width.is_some(),
        })
    }

    /// Repeats the priors for `row_count` rows. `prior_row` is a view of `self.probabilities`.
    pub(crate) fn to_scores<'a>(
        &'a self,
        prior_row: &'a ArrayView1<'_, f64>,
        row_count: usize,
        positive: Option<u32>,
    ) -> Option<Scores<'a>> {
        if self.is_per_class {
            let matrix = prior_row.broadcast((row_count, prior_row.len()));
            return matrix
                .filter(|_| prior_row.len() <= MAX_SCORED_CLASS_COUNT)
                .map(Scores::PerClass);
        }
        let prevalence = self.probabilities.get(positive? as usize).unwrap_or(&0.0);
        Some(Scores::Positive(repeat_value(prevalence, row_count)))
    }
}
