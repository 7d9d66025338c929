//! The paired permutation test.
//!
//! The rows of both models are stacked into one evaluation. A swap is then a vector of counts, so
//! the bootstrap's fast paths apply.

use evalcore::significance::TestResult;
use evalcore::{Comparison, EncodedPredictions, Evaluation, Metric, PairedTest, Scores, Undefined};
use ndarray::{Axis, concatenate};
use outsample_base::FloatColumn;

use super::settings::Resampling;
use super::statistic::create_row_statistic;
use super::units::{SamplingUnits, find_resampling_groups};
use crate::error::{Error, Result};
use crate::metric_value::subtract_values;
use crate::p_value::compute_permutation_p_value;
use crate::predictions::apply_weights;

impl Resampling {
    /// Tests whether two models differ in `metric`, by randomly swapping their predictions for each
    /// row or group. The statistic is `a` minus `b`, and the p-value is two-sided. Permutations on
    /// which the metric is undefined are skipped.
    ///
    /// # Errors
    ///
    /// As [`difference`](Self::difference), or [`Error::IncompatiblePredictions`] for label sets,
    /// clusters, scores of different kinds, or labels that were encoded differently. It is
    /// [`Undefined::DependentRows`] with crossed groups or serial dependence.
    pub fn permutation_test(
        &self,
        a: &Evaluation<'_>,
        b: &Evaluation<'_>,
        metric: Metric,
    ) -> Result<TestResult> {
        let statistic = a.compare(b, metric, self.level)?.difference.value;
        let groups = find_resampling_groups(a, Some(b), metric)?;
        let units = SamplingUnits::from_evaluation(a, groups, false)?;
        let total_counts = units.count_selected(|_| true);
        let differences = with_stacked_evaluation(a, b, metric, |stacked| {
            let evaluate = create_row_statistic(stacked, metric);
            self.draw_replicates("swap", |stream| {
                let swapped = units.count_selected(|_| stream.below(2) == 1);
                let pairs = total_counts.iter().zip(&swapped);
                let unswapped = Vec::from_iter(pairs.map(|(total, swapped)| total - swapped));
                let lhs = evaluate(&[&unswapped[..], &swapped].concat())?;
                let rhs = evaluate(&[swapped, unswapped].concat())?;
                Ok(subtract_values(lhs, rhs))
            })
        })?;
        let distances = Vec::from_iter(differences.into_iter().flatten().map(f64::abs));
        let magnitude = a.value(metric)?.abs().max(statistic.abs());
        let p_value =
            compute_permutation_p_value(statistic.abs(), distances.into_iter(), magnitude);
        Ok(TestResult { statistic, p_value })
    }

    /// Compares `a` with `b`, with the bootstrap interval of the difference. The test is the
    /// metric's default. If it has none, it is the [permutation test](Self::permutation_test),
    /// provided that the predictions can be swapped.
    ///
    /// # Errors
    ///
    /// As [`difference`](Self::difference).
    pub fn compare(
        &self,
        a: &Evaluation<'_>,
        b: &Evaluation<'_>,
        metric: Metric,
    ) -> Result<Comparison> {
        let mut comparison = a.compare(b, metric, self.level)?;
        comparison.difference =
            self.bootstrap_difference(comparison.difference, [a, b], metric)?.estimate;
        if comparison.p_value == Err(Undefined::NoDefaultInterval) {
            match self.permutation_test(a, b, metric) {
                Ok(test) => {
                    comparison.p_value = Ok(test.p_value);
                    comparison.test = PairedTest::Permutation;
                }
                Err(Error::IncompatiblePredictions | Error::TooManyCountedRows { .. }) => {}
                Err(Error::Metric(evalcore::Error::Undefined(cause))) => {
                    comparison.p_value = Err(cause);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(comparison)
    }
}

fn concatenate_columns(first: FloatColumn<'_>, second: FloatColumn<'_>) -> Vec<f64> {
    first.iter().chain(second.iter()).collect()
}

/// Calls `body` with an evaluation of the rows of `a` followed by those of `b`.
fn with_stacked_evaluation<R>(
    a: &Evaluation<'_>,
    b: &Evaluation<'_>,
    metric: Metric,
    body: impl FnOnce(&Evaluation<'_>) -> Result<R>,
) -> Result<R> {
    let weights = a.weights().map(|weights| concatenate_columns(weights, weights));
    if let (Some((truth, predicted_a)), Some((_, predicted_b))) = (a.as_values(), b.as_values()) {
        let truth = concatenate_columns(truth, truth);
        let predicted = concatenate_columns(predicted_a, predicted_b);
        return body(&apply_weights(
            Evaluation::regression(&truth, &predicted)?,
            weights.as_deref(),
        )?);
    }
    let encoded = a.as_encoded().zip(b.as_encoded());
    let (a, b) = encoded
        .filter(|(a, b)| a.truth == b.truth && a.positive == b.positive)
        .ok_or(Error::IncompatiblePredictions)?;
    let truth = a.truth.repeat(2);
    let predicted = a.predicted.zip(b.predicted).map(|(a, b)| [a, b].concat());
    let score_column;
    let score_matrix;
    let scores = match a.scores.zip(b.scores).filter(|((_, a), (_, b))| a == b) {
        Some(((Scores::Positive(a), kind), (Scores::Positive(b), _))) => {
            score_column = concatenate_columns(a, b);
            Some((Scores::Positive(FloatColumn::new(&score_column)), kind))
        }
        Some(((Scores::PerClass(a), kind), (Scores::PerClass(b), _))) => {
            score_matrix = concatenate(Axis(0), &[a.view(), b.view()])
                .map_err(|_| Error::IncompatiblePredictions)?;
            Some((Scores::PerClass(score_matrix.view()), kind))
        }
        _ => None,
    };
    let stacked = Evaluation::from_encoded(EncodedPredictions {
        truth: &truth,
        predicted: predicted.as_deref(),
        scores,
        positive: a.positive,
        labels: a.labels,
    })?;
    stacked.supports(metric).ok_or(Error::IncompatiblePredictions)?;
    body(&apply_weights(stacked, weights.as_deref())?)
}
