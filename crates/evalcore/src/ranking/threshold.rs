//! Choosing the score at or above which a row is predicted positive.

use std::fmt;
use std::str::FromStr;

use super::sorted_scores::OperatingPoint;
use super::summary::Ranking;
use crate::summation::power_of_two_scale;
use crate::{InputError, Result};

/// How to choose a threshold. As text: `0.3`, `youden`, `f1`, `recall:0.9` or `cost:fp=5,fn=100`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "String", try_from = "String")
)]
#[non_exhaustive]
pub enum ThresholdRule {
    /// This threshold, regardless of the rows.
    Fixed(f64),
    /// The largest TPR - FPR.
    Youden,
    /// The largest F1 score.
    F1,
    /// The highest threshold whose recall is at least this.
    Recall(f64),
    /// The minimum total cost.
    Cost {
        /// The cost of one false positive.
        false_positive: f64,
        /// The cost of one false negative.
        false_negative: f64,
    },
}

impl ThresholdRule {
    fn validate(self) -> Result<Self, InputError> {
        let is_cost = |cost| cost > 0.0 && cost < f64::INFINITY;
        let expected = match self {
            Self::Fixed(threshold) if threshold.is_nan() => "a number",
            Self::Recall(min_recall) if !(min_recall > 0.0 && min_recall <= 1.0) => {
                "a recall above 0 and at most 1, such as recall:0.9"
            }
            Self::Cost { false_positive, false_negative }
                if !(is_cost(false_positive) && is_cost(false_negative)) =>
            {
                "two finite costs above 0, such as cost:fp=5,fn=100"
            }
            _ => return Ok(self),
        };
        Err(InputError::setting("threshold", self, expected))
    }

    fn parse(text: &str) -> Option<Self> {
        let parse_number = |text: &str| text.trim().parse().ok();
        match text.split_once(':') {
            None if text == "youden" => Some(Self::Youden),
            None if text == "f1" => Some(Self::F1),
            None => parse_number(text).map(Self::Fixed),
            Some(("recall", min_recall)) => parse_number(min_recall).map(Self::Recall),
            Some(("cost", costs)) => {
                let (first, second) = costs.split_once(',')?;
                let cost = |key| {
                    parse_number(
                        [first, second].iter().find_map(|cost| cost.trim().strip_prefix(key))?,
                    )
                };
                Some(Self::Cost { false_positive: cost("fp=")?, false_negative: cost("fn=")? })
            }
            Some(_) => None,
        }
    }
}

impl FromStr for ThresholdRule {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        const EXPECTED: &str = "a number, youden, f1, recall:0.9 or cost:fp=5,fn=100";
        Self::parse(text.trim())
            .ok_or_else(|| InputError::setting("threshold", format!("{text:?}"), EXPECTED))?
            .validate()
    }
}

impl From<ThresholdRule> for String {
    fn from(rule: ThresholdRule) -> Self {
        rule.to_string()
    }
}

impl TryFrom<String> for ThresholdRule {
    type Error = InputError;

    fn try_from(text: String) -> Result<Self, InputError> {
        text.parse()
    }
}

impl fmt::Display for ThresholdRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(threshold) => write!(formatter, "{threshold}"),
            Self::Youden => write!(formatter, "youden"),
            Self::F1 => write!(formatter, "f1"),
            Self::Recall(min_recall) => write!(formatter, "recall:{min_recall}"),
            Self::Cost { false_positive, false_negative } => {
                write!(formatter, "cost:fp={false_positive},fn={false_negative}")
            }
        }
    }
}

impl Ranking {
    /// Returns the threshold that `rule` selects: one of the scores, the highest on a tie. It is
    /// infinity if predicting no row positive minimizes the cost.
    ///
    /// A metric at this threshold on the same rows has optimistic selection bias.
    ///
    /// # Errors
    ///
    /// If the rule's numbers are out of range. Undefined without positive rows, or for Youden's
    /// rule without negative ones.
    pub fn threshold(&self, rule: ThresholdRule) -> Result<f64> {
        Ok(match rule.validate()? {
            ThresholdRule::Fixed(threshold) => threshold,
            ThresholdRule::Youden => {
                // TPR - FPR times both totals, so that ties between integer counts are exact.
                let (positives, negatives) = self.require_both_classes()?;
                let scale = power_of_two_scale(positives);
                self.maximize(|tp, fp| scale * tp * negatives - scale * positives * fp).threshold
            }
            ThresholdRule::F1 => {
                let positives = self.require_positives()?;
                self.maximize(|tp, fp| tp / (tp + fp + positives)).threshold
            }
            ThresholdRule::Recall(min_recall) => {
                let positives = self.require_positives()?;
                self.maximize(|tp, _| f64::from(tp / positives >= min_recall)).threshold
            }
            ThresholdRule::Cost { false_positive, false_negative } => {
                self.require_positives()?;
                let scale = power_of_two_scale(false_positive.max(false_negative));
                let best = self
                    .maximize(|tp, fp| scale * false_negative * tp - scale * false_positive * fp);
                let can_select_none =
                    self.score_counts().next().is_some_and(|counts| counts.score < f64::INFINITY);
                if best.objective <= 0.0 && can_select_none {
                    f64::INFINITY
                } else {
                    best.threshold
                }
            }
        })
    }

    /// Returns the first threshold that maximizes `objective`, a function of the true and false
    /// positives.
    fn maximize(&self, objective: impl Fn(f64, f64) -> f64 + Sync) -> Candidate {
        let to_candidate = |point: OperatingPoint| Candidate {
            threshold: point.counts.score,
            objective: objective(point.true_positives, point.false_positives),
        };
        let select_better = |best: Candidate, next: Candidate| {
            if next.objective > best.objective { next } else { best }
        };
        let no_selection = Candidate { threshold: f64::INFINITY, objective: f64::NEG_INFINITY };
        let chunks = self.map_chunks(|chunk| {
            chunk.operating_points().map(to_candidate).fold(no_selection, select_better)
        });
        chunks.into_iter().fold(no_selection, select_better)
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    threshold: f64,
    objective: f64,
}
