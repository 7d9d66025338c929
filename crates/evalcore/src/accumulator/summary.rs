//! The dispatch from a metric's family to its one-pass state.

use super::classes::ClassSettings;
use super::confusion_state::ConfusionState;
use super::mean_state::MeanState;
use super::ranking_state::RankingState;
use super::regression_state::RegressionState;
use super::totals::Totals;
use crate::catalog::{Family, ProbabilityFormula};
use crate::probability::{Calibration, ResidualNorms};
use crate::{Error, Evaluation, InputKind, Interval, Level, Metric, Result, Undefined};

const OPERATION: &str = "Accumulator";

/// The state behind one metric, or behind all label or all ranking metrics.
#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub(super) enum Summary {
    Regression(RegressionState),
    Mean(MeanState),
    Calibration(Box<Calibration>, ResidualNorms),
    Confusion(ConfusionState),
    Ranking(Box<RankingState>),
}

/// Returns whether `lhs` and `rhs` are computed from the same [`Summary`].
pub(super) fn share_summary(lhs: Metric, rhs: Metric) -> bool {
    lhs == rhs
        || matches!(
            (lhs.family(), rhs.family()),
            (Family::Label(_), Family::Label(_)) | (Family::Ranking(_), Family::Ranking(_))
        )
}

impl Summary {
    /// Creates the empty state of `metric`.
    pub(super) fn new(metric: Metric) -> Result<Self> {
        Ok(match metric.validate_parameter()?.family() {
            Family::Regression(formula) => Self::Regression(RegressionState::new(metric, formula)?),
            Family::Label(_) if metric.inputs().contains(&InputKind::Labels) => {
                Self::Confusion(ConfusionState::default())
            }
            Family::Ranking(_) => Self::Ranking(Box::default()),
            Family::Probability(ProbabilityFormula::Mean(_)) => Self::Mean(MeanState::new(metric)),
            Family::Probability(ProbabilityFormula::Ece) => {
                Self::Calibration(Box::default(), ResidualNorms::default())
            }
            Family::MedianError
            | Family::ExplainedDeviance(_)
            | Family::Label(_)
            | Family::Probability(_)
            | Family::Contingency(_)
            | Family::Distance(_) => return Err(Error::unsupported_metric(OPERATION, metric)),
        })
    }

    /// Computes the state of `metric` for `batch` alone.
    pub(super) fn from_batch(
        metric: Metric,
        batch: &Evaluation<'_>,
        classes: &ClassSettings,
    ) -> Result<Self> {
        if let Family::Regression(formula) = metric.family() {
            return RegressionState::from_batch(metric, formula, batch).map(Self::Regression);
        }
        let outputs =
            classes.apply_to(batch.get_classifier("Accumulator::update", metric.inputs()[0])?);
        let design = &batch.design;
        Ok(match metric.family() {
            Family::Label(_) => Self::Confusion(ConfusionState::from_batch(&outputs, design)?),
            Family::Ranking(_) => Self::Ranking(RankingState::from_batch(&outputs, design)?.into()),
            Family::Probability(ProbabilityFormula::Mean(row_score)) => {
                Self::Mean(MeanState::from_batch(metric, row_score, &outputs, design)?)
            }
            Family::Probability(ProbabilityFormula::Ece) => {
                let forecasts = outputs.to_forecasts(design)?;
                Self::Calibration(
                    forecasts.calibration()?.into(),
                    ResidualNorms::new(&forecasts, design)?,
                )
            }
            _ => return Err(Error::unsupported_metric(OPERATION, metric)),
        })
    }

    /// Adds `other`. Both must be states of `metric`.
    pub(super) fn merge(&mut self, other: Self, metric: Metric) {
        match (self, other, metric.family()) {
            (Self::Regression(lhs), Self::Regression(rhs), Family::Regression(formula)) => {
                lhs.merge(rhs, metric, formula);
            }
            (Self::Mean(lhs), Self::Mean(rhs), _) => lhs.merge(rhs),
            (Self::Calibration(lhs, lhs_norms), Self::Calibration(rhs, rhs_norms), _) => {
                lhs.merge(&rhs);
                lhs_norms.merge(&rhs_norms);
            }
            (Self::Confusion(lhs), Self::Confusion(rhs), _) => lhs.merge(rhs),
            (Self::Ranking(lhs), Self::Ranking(rhs), _) => lhs.merge(*rhs),
            _ => unreachable!("construction and deserialization match each state to its metric"),
        }
    }

    pub(super) fn value(&self, metric: Metric, classes: &ClassSettings) -> Result<f64> {
        match self {
            Self::Regression(state) => state.sums.value(metric),
            Self::Mean(state) => state.mean.value(),
            Self::Calibration(calibration, _) => calibration.ece(),
            Self::Confusion(state) => state.to_confusion(classes)?.value(metric),
            Self::Ranking(state) => state.with_ranking(|ranking| ranking.value(metric)),
        }
    }

    pub(super) fn compute_interval(
        &self,
        metric: Metric,
        classes: &ClassSettings,
        totals: Totals,
        level: Level,
    ) -> Result<Interval> {
        match (self, metric.family()) {
            (Self::Regression(state), Family::Regression(formula)) => {
                state.compute_interval(metric, formula, totals, level)
            }
            (Self::Mean(state), _) => state.compute_interval(metric, totals, level),
            (Self::Calibration(calibration, norms), _) => {
                Ok(norms.compute_interval(calibration.ece()?, totals.weight, level)?)
            }
            (Self::Confusion(state), Family::Label(formula)) => {
                state.compute_interval(metric, formula, classes, totals, level)
            }
            (Self::Ranking(state), Family::Ranking(formula)) => {
                state.compute_interval(metric, formula, level)
            }
            _ => Err(Undefined::NoDefaultInterval.into()),
        }
    }

    /// Returns whether a deserialized state is one of `metric` that is consistent with `totals`.
    #[cfg(feature = "serde")]
    pub(super) fn is_valid(&self, metric: Metric, totals: Totals) -> bool {
        match (self, metric.family()) {
            (Self::Regression(state), Family::Regression(formula)) => {
                state.is_valid(metric, formula, totals)
            }
            (Self::Mean(state), Family::Probability(ProbabilityFormula::Mean(_))) => {
                state.is_valid(metric, totals)
            }
            (
                Self::Calibration(calibration, norms),
                Family::Probability(ProbabilityFormula::Ece),
            ) => calibration.is_valid() && norms.is_valid(),
            (Self::Confusion(state), Family::Label(_)) => state.is_valid(totals),
            (Self::Ranking(state), Family::Ranking(_)) => state.is_valid(totals),
            _ => false,
        }
    }
}
