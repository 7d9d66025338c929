use std::fmt;

use evalcore::{Level, Metric};
use models::{Learner, Training};
use ndarray::ArrayRef2;
use report::format_number;

use crate::error::Result;
use crate::metric_value::MetricValue;
use crate::p_value::is_significant;
use crate::progress::ProgressCounter;
use crate::target::IntoTarget;
use crate::task::Supervised;
use crate::validation::{CrossValidation, MetricSpec, ValidationPlan, compute_values};

/// A learner underfits if its training loss exceeds this fraction of the baseline's loss.
const UNDERFIT_FRACTION: f64 = 0.5;
/// The test loss clearly exceeds another loss if the difference exceeds this fraction of it, and
/// also [`MIN_DIFFERENCE_TO_BASELINE`].
const MIN_DIFFERENCE_TO_TEST: f64 = 0.25;
/// The same as a fraction of the baseline's loss, which rules out differences between tiny losses.
const MIN_DIFFERENCE_TO_BASELINE: f64 = 0.05;

/// Whether a learner underfits or overfits, by a heuristic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum FitDiagnosis {
    /// The training loss exceeds half the baseline's loss, or a more flexible learner has a clearly
    /// lower test loss.
    Underfits,
    /// The test loss exceeds the training loss by over 25% of itself and 5% of the baseline's loss.
    Overfits,
    /// Both conditions hold.
    Both,
    /// Neither condition holds.
    Neither,
}

/// A [`FitDiagnosis`] with the losses that it follows from. It displays as a short explanation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct FitVerdict {
    /// The diagnosis.
    pub fit: FitDiagnosis,
    /// The loss: the mean squared error, or the error rate.
    pub metric: Metric,
    /// The mean loss on the training rows of the splits.
    pub train: f64,
    /// The mean loss on their test rows.
    pub test: f64,
    /// The test loss of the baseline, which predicts the training mean or the majority class.
    pub baseline: f64,
    /// The two-sided p-value of `test` against `baseline`, by the paired test of
    /// [`Validation::compare`](crate::Validation::compare), unless that is undefined.
    pub baseline_p_value: Option<f64>,
    /// The lowest test loss of the more flexible learners that were tried, if any were.
    pub flexible: Option<f64>,
}

impl<T: Supervised> CrossValidation<'_, T> {
    /// Diagnoses whether `learner` underfits or overfits, whichever metrics were set.
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run), or if the loss is undefined.
    pub fn fit_verdict(
        &self,
        learner: &(impl Learner<Task = T> + ?Sized),
        features: &ArrayRef2<f64>,
        target: impl IntoTarget<T>,
    ) -> Result<FitVerdict> {
        let probes: &[&dyn Learner<Task = T>] = &[];
        self.fit_verdict_with_probes(learner, probes, features, target)
    }

    /// As [`fit_verdict`](Self::fit_verdict), and also validates `probes`: more flexible learners
    /// that reveal underfitting if one has a clearly lower test loss. A probe that fails is ignored.
    ///
    /// # Errors
    ///
    /// As [`fit_verdict`](Self::fit_verdict).
    pub fn fit_verdict_with_probes(
        &self,
        learner: &(impl Learner<Task = T> + ?Sized),
        probes: &[impl Learner<Task = T>],
        features: &ArrayRef2<f64>,
        target: impl IntoTarget<T>,
    ) -> Result<FitVerdict> {
        let target = target.into_target()?;
        let mut plan = self.create_plan(&target)?;
        plan.metrics = vec![MetricSpec::BuiltIn(T::LOSS)];
        plan.computes_intervals = false;
        plan.computes_training_scores = true;
        let test_only_plan = ValidationPlan { computes_training_scores: false, ..plan.clone() };
        let create_progress = || self.create_progress_counter(plan.splits.len());
        target.with_training(features.view(), |data| {
            let validation = plan.validate_learner(&learner, data, &create_progress())?;
            let summary = &validation.metrics[0];
            let train = match summary.train {
                Some(loss) => loss,
                // Leave-one-out has no training score, but each of its models sees nearly all rows.
                None => compute_apparent_loss(&plan, &learner, data)?,
            };
            let baseline = test_only_plan.validate_learner(
                T::baseline(),
                data,
                &ProgressCounter::disabled(),
            )?;
            let mut verdict = FitVerdict {
                fit: FitDiagnosis::Neither,
                metric: T::LOSS,
                train: train?,
                test: summary.mean?,
                baseline: baseline.metrics[0].mean?,
                baseline_p_value: validation.compare(&baseline)?[0]
                    .and_then(|comparison| comparison.p_value)
                    .ok(),
                flexible: None,
            };
            let probe_losses = probes.iter().filter_map(|probe| {
                let result = test_only_plan.validate_learner(probe, data, &create_progress());
                result.ok()?.metrics[0].mean.ok()
            });
            verdict.flexible = probe_losses.reduce(f64::min);
            Ok(verdict.with_updated_diagnosis())
        })
    }
}

/// Computes the loss of `learner` when it is fitted and evaluated on all of `data`.
fn compute_apparent_loss<T: Supervised>(
    plan: &ValidationPlan<'_, T>,
    learner: &dyn Learner<Task = T>,
    data: &Training<'_, T>,
) -> Result<MetricValue> {
    let predictions =
        plan.predict_rows(&*learner.fit(data)?, data, (0..data.row_count()).collect())?;
    Ok(compute_values(&plan.metrics, &predictions)?[0])
}

impl FitVerdict {
    /// Updates the diagnosis with the verdict of a more `flexible` learner on the same splits. This
    /// detects a learner that underfits although it is far better than the baseline, such as a line
    /// fitted to a sine.
    #[must_use]
    pub fn beside(self, flexible: &Self) -> Self {
        let min_loss = self.flexible.map_or(flexible.test, |loss| loss.min(flexible.test));
        Self { flexible: Some(min_loss), ..self }.with_updated_diagnosis()
    }

    /// Returns whether the test loss is significantly below the baseline's, at 1 minus `level`.
    pub fn is_better_than_baseline(&self, level: Level) -> bool {
        self.test < self.baseline
            && self.baseline_p_value.is_some_and(|p_value| is_significant(Ok(p_value), level))
    }

    fn is_test_loss_clearly_above(&self, loss: f64) -> bool {
        let min_difference =
            (MIN_DIFFERENCE_TO_TEST * self.test).max(MIN_DIFFERENCE_TO_BASELINE * self.baseline);
        self.test - loss > min_difference
    }

    fn with_updated_diagnosis(self) -> Self {
        let underfits = self.train > UNDERFIT_FRACTION * self.baseline
            || self.flexible.is_some_and(|loss| self.is_test_loss_clearly_above(loss));
        let overfits = self.is_test_loss_clearly_above(self.train);
        let fit = match (underfits, overfits) {
            (true, true) => FitDiagnosis::Both,
            (true, false) => FitDiagnosis::Underfits,
            (false, true) => FitDiagnosis::Overfits,
            (false, false) => FitDiagnosis::Neither,
        };
        Self { fit, ..self }
    }
}

impl fmt::Display for FitVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (diagnosis, advice) = match self.fit {
            FitDiagnosis::Underfits => (
                "underfits",
                "Its training loss is high: try a more flexible model or better features, unless the remaining loss is noise.",
            ),
            FitDiagnosis::Overfits => (
                "overfits",
                "Its test loss is far above its training loss: try a simpler model, stronger regularization or more rows.",
            ),
            FitDiagnosis::Both => (
                "both under- and overfits",
                "Its training loss is high and it does not generalize: try better features.",
            ),
            FitDiagnosis::Neither => (
                "neither under- nor overfits clearly",
                "It does about as well on new rows as on its own, though another kind of model may do better.",
            ),
        };
        let [train, test, baseline] = [self.train, self.test, self.baseline].map(format_number);
        let flexible = self.flexible.map_or(String::new(), |loss| {
            format!(" and {} for a more flexible model", format_number(loss))
        });
        write!(
            f,
            "The model {diagnosis}: its {} is {train} on training rows and {test} on test rows, \
             against {baseline} for a baseline that ignores the features{flexible}. {advice}",
            self.metric
        )
    }
}
