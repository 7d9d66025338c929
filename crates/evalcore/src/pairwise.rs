//! Comparisons of all pairs of models, with Holm's adjustment for multiple testing.

use ndarray::ArrayRef2;
use outsample_base::parallel;

use crate::matrix::check_finite;
use crate::significance::holm;
use crate::{
    Comparison, Error, Evaluation, Level, Metric, Real, Result, Undefined, transpose_undefined,
};

/// The comparison of one pair among several models.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PairwiseComparison {
    /// The index of the first model.
    pub a: usize,
    /// The index of the second model, which is greater than `a`.
    pub b: usize,
    /// Model `a` minus model `b`, or the cause if either value is undefined.
    pub comparison: Result<Comparison, Undefined>,
    /// The p-value after Holm's adjustment over the pairs that have one.
    pub p_adjusted: Option<f64>,
}

impl PairwiseComparison {
    /// Returns whether the adjusted p-value is below `1 - level`.
    pub fn is_significant(&self, level: Level) -> bool {
        self.p_adjusted.is_some_and(|p_adjusted| p_adjusted < 1.0 - level.get())
    }
}

/// What the rows of a table of scores are, which determines the test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum ScoreDesign {
    /// Splits of one data set; see [`Comparison::from_split_scores`].
    ResampledSplits {
        /// The ratio of test rows to training rows: `1 / (k - 1)` for k folds.
        test_to_train: f64,
    },
    /// Independent data sets; see [`Comparison::from_dataset_scores`].
    IndependentDatasets,
}

/// Calls `compare(a, b)` for each pair of indices `a < b` below `model_count`, in lexicographic
/// order, and applies Holm's adjustment to the p-values.
///
/// # Errors
///
/// The first error of `compare`, or if a p-value is outside 0 to 1.
pub fn compare_all_pairs<E: From<Error>>(
    model_count: usize,
    mut compare: impl FnMut(usize, usize) -> Result<Result<Comparison, Undefined>, E>,
) -> Result<Vec<PairwiseComparison>, E> {
    let to_pair =
        |(a, b)| Ok(PairwiseComparison { a, b, comparison: compare(a, b)?, p_adjusted: None });
    Ok(adjust_p_values(list_pairs(model_count).map(to_pair).collect::<Result<_, E>>()?)?)
}

fn list_pairs(model_count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..model_count).flat_map(move |a| (a + 1..model_count).map(move |b| (a, b)))
}

fn adjust_p_values(mut pairs: Vec<PairwiseComparison>) -> Result<Vec<PairwiseComparison>> {
    let (p_values, outputs): (Vec<_>, Vec<_>) = pairs
        .iter_mut()
        .filter_map(|pair| Some((pair.comparison.ok()?.p_value.ok()?, &mut pair.p_adjusted)))
        .unzip();
    for (output, p_adjusted) in outputs.into_iter().zip(holm(p_values)?) {
        *output = Some(p_adjusted);
    }
    Ok(pairs)
}

/// Compares all pairs of `models`, which are evaluated on the same rows, and returns the pairs of
/// each of `metrics`. Holm's adjustment runs over the pairs of one metric.
///
/// # Errors
///
/// As [`Evaluation::compare`]. An undefined value or a model without a metric's input is not an
/// error: the pair holds the cause.
///
/// ```
/// use evalcore::{Evaluation, Level, Metric, compare_evaluations};
///
/// let truth = [1, 0, 1, 1, 0, 1];
/// let new = Evaluation::classification(truth, [1, 0, 1, 1, 0, 0])?;
/// let old = Evaluation::classification(truth, [0, 1, 0, 1, 0, 0])?;
/// let pairs = compare_evaluations(&[&new, &old], &[Metric::Accuracy], Level::default())?;
/// assert!(!pairs[0][0].is_significant(Level::default()));
/// # Ok::<(), evalcore::Error>(())
/// ```
pub fn compare_evaluations(
    models: &[&Evaluation<'_>],
    metrics: &[Metric],
    level: Level,
) -> Result<Vec<Vec<PairwiseComparison>>> {
    let compare_metric = |&metric: &Metric| {
        let compare = |a: usize, b: usize| {
            models[a].require_input(metric)?;
            models[b].require_input(metric)?;
            models[a].compare(models[b], metric, level)
        };
        compare_all_pairs(models.len(), |a, b| transpose_undefined(compare(a, b)))
    };
    metrics.iter().map(compare_metric).collect()
}

/// Compares all pairs of columns of `scores`, which has a row for each split or data set and a
/// column for each model.
///
/// # Errors
///
/// If there are no rows, a score is not finite, or `test_to_train` is negative or not finite.
pub fn compare_score_table(
    scores: &ArrayRef2<impl Real>,
    design: ScoreDesign,
    level: Level,
) -> Result<Vec<PairwiseComparison>> {
    check_finite("scores", &scores.view())?;
    let compare = |(a, b)| {
        let [lhs, rhs] = [a, b].map(|model| scores.column(model));
        let comparison = transpose_undefined(match design {
            ScoreDesign::ResampledSplits { test_to_train } => {
                Comparison::from_split_scores(lhs, rhs, test_to_train, level)
            }
            ScoreDesign::IndependentDatasets => Comparison::from_dataset_scores(lhs, rhs),
        })?;
        Ok(PairwiseComparison { a, b, comparison, p_adjusted: None })
    };
    let pairs = parallel::map(list_pairs(scores.ncols()).collect(), compare);
    adjust_p_values(pairs.into_iter().collect::<Result<_>>()?)
}
