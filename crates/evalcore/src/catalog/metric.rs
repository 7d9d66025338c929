//! The properties of a metric, read from its definition.

use super::{Average, CountFormula, Direction, Family, InputKind, LabelFormula, Metric, Rate};
use crate::InputError;

impl Metric {
    /// Returns which values are better.
    pub fn direction(self) -> Direction {
        self.definition().direction
    }

    /// Returns the kinds of prediction that the metric can be computed from. Any one suffices.
    pub fn inputs(self) -> &'static [InputKind] {
        match self.average() {
            Some(Average::Binary) => &[InputKind::Labels],
            Some(Average::Samples) => &[InputKind::LabelSets],
            _ => self.family().inputs(),
        }
    }

    /// Returns the average of a per-class metric.
    pub fn average(self) -> Option<Average> {
        self.as_rate().map(|(_, average)| average)
    }

    /// Returns the beta of an F score: the weight of recall relative to precision.
    pub fn beta(self) -> Option<f64> {
        if let (Rate::F(beta), _) = self.as_rate()? { Some(beta) } else { None }
    }

    /// Returns the metric under `average`. A metric that is not per class is returned unchanged.
    #[must_use]
    pub fn with_average(self, average: Average) -> Self {
        self.with_arguments(Some(average), None)
    }

    /// Returns whether the metric depends on which class is positive.
    pub fn requires_positive_class(self) -> bool {
        match self.family() {
            Family::Label(LabelFormula::Counts(formula)) => formula.requires_positive_class(),
            family => matches!(family, Family::Ranking(_)),
        }
    }

    /// Returns whether the bootstrap gives a valid interval. It does not for `ece`, whose upward
    /// bias is larger in a resample than in the sample.
    pub fn supports_bootstrap_interval(self) -> bool {
        self != Self::Ece
    }

    #[inline]
    pub(crate) fn family(self) -> Family {
        self.definition().family
    }

    /// Returns the metric if its parameter is in range.
    #[inline]
    pub(crate) fn validate_parameter(self) -> Result<Self, InputError> {
        match self.definition().parameter.map(|parameter| parameter.validate()) {
            Some(Err(expected)) => Err(InputError::setting("metric", self, expected)),
            _ => Ok(self),
        }
    }

    fn as_rate(self) -> Option<(Rate, Average)> {
        match self.family() {
            Family::Label(LabelFormula::Counts(CountFormula::Rate(rate, average))) => {
                Some((rate, average))
            }
            _ => None,
        }
    }
}

impl CountFormula {
    pub(crate) fn requires_positive_class(self) -> bool {
        matches!(self, Self::Rate(_, Average::Binary) | Self::LrPositive | Self::LrNegative)
    }
}
