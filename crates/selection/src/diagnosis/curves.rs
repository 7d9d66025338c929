use models::{Learner, Training};
use ndarray::ArrayRef2;
use outsample_base::{FloatColumn, InputError};
use splits::{Rows, Stream};

use crate::error::Result;
use crate::progress::ProgressCounter;
use crate::search::Candidate;
use crate::target::IntoTarget;
use crate::task::Supervised;
use crate::validation::{CrossValidation, SplitPredictions, Validation, ValidationPlan};

/// One point of a learning curve.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "T::Target: serde::Serialize + serde::de::DeserializeOwned")
)]
#[non_exhaustive]
pub struct LearningPoint<T: Supervised> {
    /// The number of training rows: the mean over the splits, rounded.
    pub train_count: usize,
    /// The result at that size, with training scores.
    pub validation: Validation<T>,
}

impl<T: Supervised> CrossValidation<'_, T> {
    /// Validates `learner` on each of `fractions` of every split's training rows.
    ///
    /// Each subsample contains the smaller ones. If the rows have times, it is the latest rows.
    /// Otherwise it is drawn from `seed`, group by group, in proportion to the strata and with at
    /// least one row of each.
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run), or unless each fraction is above 0 and at most 1.
    pub fn learning_curve(
        &self,
        learner: &(impl Learner<Task = T> + ?Sized),
        features: &ArrayRef2<f64>,
        target: impl IntoTarget<T>,
        fractions: &[f64],
        seed: u64,
    ) -> Result<Vec<LearningPoint<T>>> {
        let is_valid = |fraction| fraction > 0.0 && fraction <= 1.0;
        let expected = "above 0 and at most 1";
        InputError::check_values("fractions", FloatColumn::new(fractions), expected, is_valid)?;
        let target = target.into_target()?;
        let plan = self.create_plan(&target)?;
        let rows = target.to_rows()?;
        let progress =
            self.create_progress_counter(plan.splits.len().saturating_mul(fractions.len()));
        target.with_training(features.view(), |data| {
            let compute_point = |&fraction: &f64| {
                let subsampler = Subsampler { rows: &rows, fraction, seed };
                compute_learning_point(&plan, &learner, data, &subsampler, &progress)
            };
            fractions.iter().map(compute_point).collect()
        })
    }

    /// Validates the learner that `build_learner` gives for each of `settings`, on the same splits
    /// and with training scores.
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run), inside [`Error::OnCandidate`](crate::Error::OnCandidate).
    pub fn validation_curve<S, L: Learner<Task = T>>(
        &self,
        settings: impl IntoIterator<Item = S>,
        build_learner: impl Fn(&S) -> L,
        features: &ArrayRef2<f64>,
        target: impl IntoTarget<T>,
    ) -> Result<Vec<Candidate<S, T>>> {
        let settings = Vec::from_iter(settings);
        let learners = Vec::from_iter(settings.iter().map(build_learner));
        let learners = Vec::from_iter(learners.iter().map(|learner| learner as _));
        let target = target.into_target()?;
        let validations = self.clone().training_scores(true).run_candidates(
            &learners,
            features.view(),
            &target,
        )?;
        let pairs = settings.into_iter().zip(validations);
        Ok(pairs.map(|(settings, validation)| Candidate { settings, validation }).collect())
    }
}

fn compute_learning_point<T: Supervised>(
    plan: &ValidationPlan<'_, T>,
    learner: &dyn Learner<Task = T>,
    data: &Training<'_, T>,
    subsampler: &Subsampler<'_>,
    progress: &ProgressCounter<'_>,
) -> Result<LearningPoint<T>> {
    let validation = plan.evaluate_splits(progress, None, |split_index, split, _| {
        let mut train_rows = split.train();
        train_rows.retain(|&row| data.weight(row) > 0.0);
        let train_rows = subsampler.draw_rows(&train_rows, split_index)?;
        let train_count = train_rows.len();
        let model = learner.fit(&data.subset(&train_rows)?.as_training())?;
        let test = plan.predict_rows(&*model, data, split.test().to_vec())?;
        let train = plan.predict_rows(&*model, data, train_rows)?;
        Ok(SplitPredictions { test, train: Some(train), train_count })
    })?;
    let total_count: usize = validation.splits.iter().map(|split| split.train_count).sum();
    let train_count = (total_count as f64 / validation.splits.len() as f64).round() as usize;
    Ok(LearningPoint { train_count, validation })
}

/// Draws a fraction of each split's training rows.
struct Subsampler<'a> {
    rows: &'a Rows,
    fraction: f64,
    seed: u64,
}

impl Subsampler<'_> {
    /// Returns the subsample of `train_rows`, in their order.
    fn draw_rows(&self, train_rows: &[usize], split_index: usize) -> Result<Vec<usize>> {
        let metadata = self.rows.select(train_rows)?;
        let mut order = Vec::from_iter(0..train_rows.len());
        if let Some(times) = metadata.times() {
            order.sort_by_key(|&index| std::cmp::Reverse(times[index]));
        } else {
            Stream::new(self.seed, "learning curve", split_index as u64).shuffle(&mut order);
            if let Some(groups) = metadata.groups() {
                let group_ranks = order.clone();
                order.sort_by_key(|&index| group_ranks[groups[index] as usize]);
            }
        }
        let get_stratum =
            |index: usize| metadata.strata().map_or(0, |strata| strata[index] as usize);
        let mut quotas = vec![0.0; train_rows.len()];
        order.iter().for_each(|&index| quotas[get_stratum(index)] += 1.0);
        quotas.iter_mut().for_each(|quota| *quota = (*quota * self.fraction).round().max(1.0));
        order.retain(|&index| {
            quotas[get_stratum(index)] -= 1.0;
            quotas[get_stratum(index)] >= 0.0
        });
        order.sort_unstable();
        Ok(order.into_iter().map(|index| train_rows[index]).collect())
    }
}
