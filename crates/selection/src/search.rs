//! Hyperparameter search by cross-validation.

use evalcore::Undefined;
use models::{BoxedModel, Learner, Training};
use ndarray::ArrayRef2;
use outsample_base::{FloatColumn, InputError};
use splits::Stream;

use crate::error::{Result, check_count};
use crate::target::{IntoTarget, Target};
use crate::task::Supervised;
use crate::validation::{CrossValidation, Validation, measure_splits};

const MAX_CANDIDATE_COUNT: usize = 100_000;

/// A search over hyperparameter settings of any type `S`, all validated on the same splits.
///
/// The winner's score is optimistic, because it was selected by that score. For an estimate without
/// selection bias, cross-validate the search: it is a [`Learner`] that searches on its training
/// rows, respecting their groups and times, and then refits the winner on all of them.
///
/// ```
/// use selection::{CrossValidation, Search};
/// use {models::Ridge, ndarray::Array2, splits::KFold};
///
/// let x = Array2::from_shape_fn((20, 1), |(row, _)| row as f64);
/// let y = x.column(0).mapv(|x| 2.0 * x);
/// let inner = CrossValidation::new(KFold::new(4)?);
/// let search = Search::grid(inner, [100.0, 0.01], |&alpha| Ridge::new().alpha(alpha))?;
/// assert_eq!(search.run(&x, &y)?.winner().settings, 0.01);
///
/// let nested = CrossValidation::new(KFold::new(5)?).run(&search, &x, &y)?;
/// # Ok::<(), selection::Error>(())
/// ```
pub struct Search<'a, S, T: Supervised> {
    validation: CrossValidation<'a, T>,
    candidates: Vec<(S, Box<dyn Learner<Task = T> + 'a>)>,
    complexities: Option<Vec<f64>>,
}

/// The settings of one candidate, with their validation.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "S: serde::Serialize, Validation<T>: serde::Serialize",
        deserialize = "S: serde::Deserialize<'de>, Validation<T>: serde::Deserialize<'de>"
    ))
)]
#[non_exhaustive]
pub struct Candidate<S, T: Supervised> {
    /// The hyperparameter settings.
    pub settings: S,
    /// The result of cross-validating them.
    pub validation: Validation<T>,
}

/// The result of a [`Search`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "Candidate<S, T>: serde::Serialize",
        deserialize = "Candidate<S, T>: serde::Deserialize<'de>"
    ))
)]
#[non_exhaustive]
pub struct SearchResult<S, T: Supervised> {
    /// Every candidate, in the order given.
    pub candidates: Vec<Candidate<S, T>>,
    /// The index of the best candidate by the first metric. Ties go to the lowest index.
    pub best_index: usize,
    /// The index of the winner: `best_index`, unless [`Search::simplest`] was set.
    pub chosen_index: usize,
}

impl<S, T: Supervised> SearchResult<S, T> {
    /// Returns the candidate at `chosen_index`.
    pub fn winner(&self) -> &Candidate<S, T> {
        &self.candidates[self.chosen_index]
    }
}

impl<'a, S, T: Supervised> Search<'a, S, T> {
    /// Creates a search over pairs of settings and their learner.
    ///
    /// # Errors
    ///
    /// Unless there are from 1 to 100,000 `candidates`.
    pub fn new<L: Learner<Task = T> + 'a>(
        validation: CrossValidation<'a, T>,
        candidates: impl IntoIterator<Item = (S, L)>,
    ) -> Result<Self> {
        let candidates = candidates.into_iter().take(MAX_CANDIDATE_COUNT + 1);
        let candidates = Vec::from_iter(
            candidates.map(|(settings, learner)| (settings, Box::new(learner) as _)),
        );
        check_count("candidates", candidates.len(), 1..=MAX_CANDIDATE_COUNT)?;
        Ok(Self { validation, candidates, complexities: None })
    }

    /// Creates a search over all `settings`, each converted to a learner by `build_learner`.
    ///
    /// # Errors
    ///
    /// As [`Search::new`].
    pub fn grid<L: Learner<Task = T> + 'a>(
        validation: CrossValidation<'a, T>,
        settings: impl IntoIterator<Item = S>,
        build_learner: impl Fn(&S) -> L,
    ) -> Result<Self> {
        let create_candidate = |settings| {
            let learner = build_learner(&settings);
            (settings, learner)
        };
        Self::new(validation, settings.into_iter().map(create_candidate))
    }

    /// Creates a search over `candidate_count` settings. `draw_settings` draws each from its own
    /// random stream of `seed`.
    ///
    /// # Errors
    ///
    /// As [`Search::new`].
    pub fn random<L: Learner<Task = T> + 'a>(
        validation: CrossValidation<'a, T>,
        candidate_count: usize,
        seed: u64,
        draw_settings: impl Fn(&mut Stream) -> S,
        build_learner: impl Fn(&S) -> L,
    ) -> Result<Self> {
        check_count("candidate_count", candidate_count, 1..=MAX_CANDIDATE_COUNT)?;
        let settings = (0..candidate_count as u64)
            .map(|index| draw_settings(&mut Stream::new(seed, "search", index)));
        Self::grid(validation, settings, build_learner)
    }

    /// Applies the one-standard-error rule: the winner has the lowest `complexity` among the
    /// candidates within one standard error of the best.
    ///
    /// For k folds, the standard error is the standard deviation of the best candidate's values
    /// divided by √k. For other splits, k is the size of a split divided by that of its test set.
    /// With a single split, the best candidate wins.
    #[must_use]
    pub fn simplest(self, complexity: impl Fn(&S) -> f64) -> Self {
        let complexities =
            self.candidates.iter().map(|(settings, _)| complexity(settings)).collect();
        Self { complexities: Some(complexities), ..self }
    }

    /// Validates every candidate and selects the winner.
    ///
    /// # Errors
    ///
    /// As [`CrossValidation::run`], inside [`Error::OnCandidate`](crate::Error::OnCandidate); or if
    /// the first metric is undefined for every candidate.
    pub fn run(
        &self,
        features: &ArrayRef2<f64>,
        target: impl IntoTarget<T>,
    ) -> Result<SearchResult<S, T>>
    where
        S: Clone,
    {
        let target = target.into_target()?;
        let validations =
            self.validation.run_candidates(&self.list_learners(), features.view(), &target)?;
        let (best_index, chosen_index) = select_winner(&validations, self.complexities.as_deref())?;
        let candidates = self.candidates.iter().zip(validations);
        let candidates = candidates.map(|((settings, _), validation)| Candidate {
            settings: settings.clone(),
            validation,
        });
        Ok(SearchResult { candidates: candidates.collect(), best_index, chosen_index })
    }

    fn list_learners(&self) -> Vec<&dyn Learner<Task = T>> {
        self.candidates.iter().map(|(_, learner)| &**learner as _).collect()
    }
}

impl<S: Send + Sync, T: Supervised> Learner for Search<'_, S, T> {
    type Task = T;

    fn fit(&self, data: &Training<'_, T>) -> models::Result<BoxedModel<T>> {
        let learners = self.list_learners();
        let run_search = || {
            let target = Target::from_training(data)?;
            let validations =
                self.validation.to_nested().run_candidates(&learners, data.features(), &target)?;
            select_winner(&validations, self.complexities.as_deref())
        };
        let (_, chosen_index) = run_search().map_err(models::Error::custom)?;
        learners[chosen_index].fit(data)
    }
}

/// Returns the indices of the best candidate and of the winner.
///
/// It compares the pooled values under leave-one-out or if no mean is defined, else the means.
fn select_winner<T: Supervised>(
    validations: &[Validation<T>],
    complexities: Option<&[f64]>,
) -> Result<(usize, usize)> {
    let summaries = validations.iter().map(|validation| &validation.metrics[0]);
    let uses_mean =
        !validations[0].is_leave_one_out() && summaries.clone().any(|summary| summary.mean.is_ok());
    let losses = Vec::from_iter(summaries.map(|summary| {
        let value = if uses_mean { summary.mean } else { summary.pooled };
        value.map(|value| summary.direction.gain(0.0, value))
    }));
    let defined_losses =
        losses.iter().enumerate().filter_map(|(index, loss)| Some((index, loss.ok()?)));
    let Some((best_index, min_loss)) =
        defined_losses.clone().reduce(|best, next| if next.1 < best.1 { next } else { best })
    else {
        return Err(losses[0].err().unwrap_or(Undefined::TooFewRows).into());
    };
    let Some(complexities) = complexities else { return Ok((best_index, best_index)) };
    let is_number = |complexity: f64| !complexity.is_nan();
    InputError::check_values("complexity", FloatColumn::new(complexities), "a number", is_number)?;
    let max_loss = min_loss + compute_standard_error(&validations[best_index]).unwrap_or(0.0);
    let simplest = defined_losses.filter(|&(_, loss)| loss <= max_loss).min_by(|lhs, rhs| {
        complexities[lhs.0].total_cmp(&complexities[rhs.0]).then(lhs.1.total_cmp(&rhs.1))
    });
    Ok((best_index, simplest.map_or(best_index, |(index, _)| index)))
}

/// Computes the standard error of the one-standard-error rule, for the first metric.
fn compute_standard_error<T: Supervised>(validation: &Validation<T>) -> Option<f64> {
    let summary = &validation.metrics[0];
    let mean = summary.mean.ok()?;
    let degrees_of_freedom = summary.splits.len() - 1;
    let sum_of_squares: f64 =
        summary.splits.iter().flatten().map(|value| (value - mean).powi(2)).sum();
    let variance = sum_of_squares / degrees_of_freedom as f64;
    let test_to_train = measure_splits(&validation.splits).test_to_train();
    (degrees_of_freedom > 0).then(|| (variance * test_to_train / (1.0 + test_to_train)).sqrt())
}
