//! Conversion of binary scores to labels, with a fixed or a cross-fitted threshold.

use evalcore::probability::sigmoid;
use evalcore::ranking::{Ranking, ThresholdRule};
use outsample_base::{Encoded, FloatColumn, InputError};
use splits::{GivenFolds, KFold, Rows, Seed, Splits, Splitter};

use crate::error::{Error, Result};

/// The number of cross-fitting folds if none are given.
const DEFAULT_FOLD_COUNT: usize = 5;

/// The maximum number of given folds that are used, since each fold sorts the scores again.
const MAX_GIVEN_FOLD_COUNT: usize = 20;

/// Converts the scores of the positive class to labels.
///
/// A threshold that the rule selects from the data is cross-fitted: each row is labelled by a
/// threshold selected without its fold, so that metrics of the labels have no selection bias.
///
/// ```
/// use evalcore::ranking::ThresholdRule;
/// use selection::{BinaryClasses, Thresholding};
///
/// let classes = BinaryClasses { negative: 0, positive: 1 };
/// let thresholding = Thresholding::new(ThresholdRule::Fixed(0.3));
/// let result = thresholding.predict(&[0, 1, 1], &[0.1, 0.3, 0.2], classes)?;
/// assert_eq!(result.predicted, [0, 1, 0]);
/// # Ok::<(), selection::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Thresholding<'a> {
    rule: ThresholdRule,
    are_logits: bool,
    weights: Option<&'a [f64]>,
    groups: Option<&'a [u32]>,
    folds: Option<&'a [u32]>,
}

/// The codes of the two classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BinaryClasses {
    /// The code that is predicted below the threshold.
    pub negative: u32,
    /// The code that is predicted at or above the threshold.
    pub positive: u32,
}

/// The result of [`Thresholding::predict`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ThresholdResult {
    /// The predicted class code of each row.
    pub predicted: Vec<u32>,
    /// The threshold for new data: the fixed one, or the one selected on all rows. For logits it is
    /// a probability. It is infinite if the rule predicts no positives.
    pub threshold: f64,
    /// Whether `predicted` comes from cross-fitted thresholds.
    pub is_cross_fitted: bool,
}

impl BinaryClasses {
    fn classify_score(self, score: f64, threshold: f64) -> u32 {
        if score >= threshold { self.positive } else { self.negative }
    }
}

impl<'a> Thresholding<'a> {
    /// Creates a thresholding by `rule`, for unweighted, independent rows.
    pub fn new(rule: ThresholdRule) -> Self {
        Self { rule, are_logits: false, weights: None, groups: None, folds: None }
    }

    /// Sets whether the scores are logits. Thresholds are then given and returned as probabilities.
    #[must_use]
    pub fn logits(self, are_logits: bool) -> Self {
        Self { are_logits, ..self }
    }

    /// Sets the weight of each row in the selection of the threshold.
    #[must_use]
    pub fn weights(self, weights: Option<&'a [f64]>) -> Self {
        Self { weights, ..self }
    }

    /// Sets the group code of each row. The default folds keep each group together.
    #[must_use]
    pub fn groups(self, groups: Option<&'a [u32]>) -> Self {
        Self { groups, ..self }
    }

    /// Sets the fold code of each row. Unless there are from 2 to 20 folds, the default applies: five
    /// stratified folds, shuffled with the default seed.
    #[must_use]
    pub fn folds(self, folds: Option<&'a [u32]>) -> Self {
        Self { folds, ..self }
    }

    /// Predicts a label for each of `scores`. A fixed threshold does not use `truth`.
    ///
    /// # Errors
    ///
    /// If the columns differ in length or a weight is invalid; [`Error::ThresholdNotProbability`];
    /// or [`Error::CrossFitting`] unless each class has at least two rows or groups.
    pub fn predict(
        &self,
        truth: &[u32],
        scores: &[f64],
        classes: BinaryClasses,
    ) -> Result<ThresholdResult> {
        InputError::check_length("scores", scores.len(), truth.len())?;
        match self.rule {
            ThresholdRule::Fixed(threshold) => self.predict_fixed(scores, threshold, classes),
            _ => self.predict_cross_fitted(truth, scores, classes),
        }
    }

    fn predict_fixed(
        &self,
        scores: &[f64],
        threshold: f64,
        classes: BinaryClasses,
    ) -> Result<ThresholdResult> {
        if self.are_logits && !(0.0..=1.0).contains(&threshold) {
            return Err(Error::ThresholdNotProbability { threshold });
        }
        if threshold.is_nan() {
            return Err(InputError::setting("threshold", threshold, "a number").into());
        }
        InputError::check_values("scores", FloatColumn::new(scores), "a number", |s| !s.is_nan())?;
        let cutoff = if self.are_logits { (threshold / (1.0 - threshold)).ln() } else { threshold };
        // The `f32` nearest to 0.7 is below the `f64`. A score that prints as the cutoff equals it.
        let narrowed = cutoff as f32;
        let f32_cutoff = (narrowed.to_string().parse() == Ok(cutoff)).then(|| f64::from(narrowed));
        let classify = |&score: &f64| {
            classes.classify_score(if Some(score) == f32_cutoff { cutoff } else { score }, cutoff)
        };
        let predicted = scores.iter().map(classify).collect();
        Ok(ThresholdResult { predicted, threshold, is_cross_fitted: false })
    }

    fn predict_cross_fitted(
        &self,
        truth: &[u32],
        scores: &[f64],
        classes: BinaryClasses,
    ) -> Result<ThresholdResult> {
        if let Some(weights) = self.weights {
            InputError::check_weights(FloatColumn::new(weights), truth.len())?;
        }
        for (argument, codes) in [("groups", self.groups), ("folds", self.folds)] {
            InputError::check_length(argument, codes.unwrap_or(truth).len(), truth.len())?;
        }
        let select_threshold = |held_out: &[usize]| {
            let mut weights = self.weights.map_or_else(|| vec![1.0; truth.len()], <[f64]>::to_vec);
            held_out.iter().for_each(|&row| weights[row] = 0.0);
            Ranking::weighted_for_class(truth, scores, &classes.positive, weights)?
                .threshold(self.rule)
        };
        let add_context = |cause| Error::CrossFitting { rule: self.rule, cause: Box::new(cause) };
        let mut predicted = vec![classes.negative; truth.len()];
        for split in self.create_splits(truth, classes.positive).map_err(add_context)? {
            let cutoff =
                select_threshold(split.test()).map_err(|cause| add_context(cause.into()))?;
            for &row in split.test() {
                predicted[row] = classes.classify_score(scores[row], cutoff);
            }
        }
        let cutoff = select_threshold(&[])?;
        let threshold =
            if self.are_logits && cutoff.is_finite() { sigmoid(cutoff) } else { cutoff };
        Ok(ThresholdResult { predicted, threshold, is_cross_fitted: true })
    }

    fn create_splits(&self, truth: &[u32], positive: u32) -> Result<Splits> {
        let is_usable = |folds: &&[u32]| {
            (2..=MAX_GIVEN_FOLD_COUNT).contains(&Encoded::new(*folds).labels.len())
        };
        if let Some(folds) = self.folds.filter(is_usable) {
            return Ok(GivenFolds::new(folds)?.split(truth.len())?);
        }
        let strata = Vec::from_iter(truth.iter().map(|&class| class == positive));
        let mut rows = Rows::new(truth.len()).with_strata(strata)?;
        let mut unit_count = truth.len();
        if let Some(groups) = self.groups {
            rows = rows.with_groups(groups)?;
            let max_code = rows.groups().into_iter().flatten().max();
            unit_count = max_code.map_or(0, |&code| code as usize + 1);
        }
        let splitter = KFold::new(unit_count.clamp(2, DEFAULT_FOLD_COUNT))?;
        Ok(splitter.shuffled(Seed::default()).stratified().split(rows)?)
    }
}
