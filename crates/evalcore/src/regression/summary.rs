//! The mergeable sums behind the regression metrics, and the metrics' formulas in those sums.

use super::pairs::{Block, Pairs};
use super::scaled_sum::ScaledSum;
use super::variance::{ShiftedMean, VarianceSums};
use crate::catalog::{Family, Loss, RegressionFormula, Term};
use crate::{Column, Error, FloatColumn, InputError, Metric, Real, Result, Undefined, catalogue};

/// The sums behind a set of regression metrics. It takes batches, merges, and stores no rows.
///
/// ```
/// use evalcore::{Metric, regression::ErrorSums};
///
/// let mut sums = ErrorSums::new([Metric::Mae, Metric::R2])?;
/// sums.add(&[1.0, 2.0], &[1.5, 2.0])?;
/// sums.add_weighted(&[4.0f32], &[3.0f32], &[2.0])?;
/// assert_eq!(sums.value(Metric::Mae)?, 0.625);
/// # Ok::<(), evalcore::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ErrorSums {
    weight: f64,
    losses: Vec<(Loss, ScaledSum)>,
    truth: Option<VarianceSums>,
    errors: Option<VarianceSums>,
    max_error: Option<f64>,
}

impl RegressionFormula {
    /// Returns the term in the formula's numerator, and the one in its denominator if it has one.
    pub(super) fn terms(self) -> (Term, Option<Term>) {
        match self {
            Self::Mean(loss) | Self::RootMean(loss) => (Term::Loss(loss), None),
            Self::RelativeToTruth(loss) => {
                (Term::Loss(loss), Some(Term::Loss(Loss::AbsoluteTruth)))
            }
            Self::Explained(term) => (term, Some(Term::TruthDeviation)),
            // The sum detects a NaN, which a maximum would skip.
            Self::MaxError => (Term::Loss(Loss::Absolute), None),
        }
    }
}

impl ErrorSums {
    /// Creates an empty summary that tracks only the sums that `metrics` need.
    ///
    /// # Errors
    ///
    /// If a metric is not a regression metric, or is the median error, which needs all rows.
    pub fn new(metrics: impl IntoIterator<Item = Metric>) -> Result<Self> {
        let mut sums = Self::default();
        for metric in metrics {
            let Family::Regression(formula) = metric.validate_parameter()?.family() else {
                return Err(Error::unsupported_metric("ErrorSums", metric));
            };
            let (numerator, denominator) = formula.terms();
            [numerator].into_iter().chain(denominator).for_each(|term| sums.track_term(term));
            if formula == RegressionFormula::MaxError {
                sums.max_error = Some(0.0);
            }
        }
        Ok(sums)
    }

    pub(crate) fn from_pairs(pairs: &Pairs<'_>, metric: Metric) -> Result<Self> {
        Self::new([metric])?.summarize_pairs(pairs)
    }

    fn track_term(&mut self, term: Term) {
        match term {
            Term::Loss(_) if self.get_sum(term).is_some() => {}
            Term::Loss(loss) => self.losses.push((loss, ScaledSum::default())),
            Term::TruthDeviation => self.truth = Some(VarianceSums::default()),
            Term::ErrorDeviation => self.errors = Some(VarianceSums::default()),
        }
    }

    /// Returns the weighted sum of `term`, if it is tracked.
    fn get_sum(&self, term: Term) -> Option<ScaledSum> {
        match term {
            Term::Loss(loss) => self.losses.iter().find(|pair| pair.0 == loss).map(|pair| pair.1),
            Term::TruthDeviation => Some(self.truth?.squares),
            Term::ErrorDeviation => Some(self.errors?.squares),
        }
    }

    /// Returns the weighted mean of `term`, and the mean that it is the deviation from, without
    /// checks. Both are 0 if there are no rows.
    pub(super) fn get_means(&self, term: Term) -> (ScaledSum, ShiftedMean) {
        let sum = self.get_sum(term).unwrap_or_default();
        let value = if self.weight > 0.0 { sum.value / self.weight } else { 0.0 };
        let variance_sums = match term {
            Term::Loss(_) => None,
            Term::TruthDeviation => self.truth,
            Term::ErrorDeviation => self.errors,
        };
        (ScaledSum { value, ..sum }, variance_sums.unwrap_or_default().mean)
    }

    /// Adds a batch of rows.
    ///
    /// # Errors
    ///
    /// If the columns differ in length or a value is not finite. The summary is then unchanged.
    pub fn add(
        &mut self,
        truth: impl Column<Item: Real>,
        predicted: impl Column<Item: Real>,
    ) -> Result<()> {
        self.merge_unchecked(&self.summarize_pairs(&Pairs::new(&truth, &predicted)?)?);
        Ok(())
    }

    /// Adds a batch of weighted rows. Weight 0 is an absent row, and weight k is k copies.
    ///
    /// # Errors
    ///
    /// As [`add`](Self::add), or if a weight is negative or not finite.
    pub fn add_weighted(
        &mut self,
        truth: impl Column<Item: Real>,
        predicted: impl Column<Item: Real>,
        weights: impl Column<Item: Real>,
    ) -> Result<()> {
        let pairs = Pairs::new(&truth, &predicted)?;
        let weights = FloatColumn::new(&weights);
        InputError::check_weights(weights, pairs.truth.len())?;
        self.merge_unchecked(&self.summarize_pairs(&Pairs { weights: Some(weights), ..pairs })?);
        Ok(())
    }

    /// Returns a summary of `pairs` alone that tracks the same sums as `self`.
    fn summarize_pairs(&self, pairs: &Pairs<'_>) -> Result<Self> {
        pairs.fold(|| self.clone_empty(), Self::add_block, |lhs, rhs| lhs.merge_unchecked(&rhs))
    }

    fn clone_empty(&self) -> Self {
        Self {
            weight: 0.0,
            losses: self.losses.iter().map(|&(loss, _)| (loss, ScaledSum::default())).collect(),
            truth: self.truth.map(|_| VarianceSums::default()),
            errors: self.errors.map(|_| VarianceSums::default()),
            max_error: self.max_error.map(|_| 0.0),
        }
    }

    fn add_block(&mut self, block: Block<'_>) -> Result<()> {
        let weight = block.sum_weights();
        self.weight += weight;
        for (loss, sum) in &mut self.losses {
            *sum = sum.add(loss.sum_block(block, weight)?);
        }
        if let Some(sums) = &mut self.truth {
            sums.merge(&VarianceSums::from_block(block, weight, |truth, _| truth)?);
        }
        if let Some(sums) = &mut self.errors {
            let error = |truth, predicted| Loss::Signed.evaluate(truth, predicted);
            sums.merge(&VarianceSums::from_block(block, weight, error)?);
        }
        if let Some(max_error) = &mut self.max_error {
            let error = |truth, predicted| Loss::Signed.evaluate(truth, predicted);
            // An error that overflows makes the metric undefined through its sum.
            *max_error = max_error.max(block.find_max_magnitude(error)).min(f64::MAX);
        }
        Ok(())
    }

    /// Adds the rows of `other`.
    ///
    /// # Errors
    ///
    /// Unless both were created for the same metrics, in the same order.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if !self.has_same_terms(other) {
            let sides = [&*self, other].map(Self::list_metrics);
            return Err(Error::incompatible_merge("`ErrorSums` of different metrics", sides));
        }
        self.merge_unchecked(other);
        Ok(())
    }

    pub(crate) fn has_same_terms(&self, other: &Self) -> bool {
        self.clone_empty() == other.clone_empty()
    }

    /// Returns the metrics that the tracked sums suffice for, in the order of the sums.
    fn list_metrics(&self) -> Vec<Metric> {
        let is_tracked =
            |&metric: &Metric| !matches!(self.value(metric), Err(Error::UntrackedMetric { .. }));
        let parameterized_metrics = self.losses.iter().filter_map(|&(loss, _)| match loss {
            Loss::Pinball(quantile) => Some(Metric::Pinball(quantile)),
            Loss::Tweedie(power) => Some(Metric::TweedieDeviance(power)),
            _ => None,
        });
        let other_metrics = catalogue().iter().map(|info| info.metric);
        let other_metrics = other_metrics
            .filter(|metric| !matches!(metric, Metric::Pinball(_) | Metric::TweedieDeviance(_)));
        let mut metrics =
            Vec::from_iter(other_metrics.chain(parameterized_metrics).filter(is_tracked));
        metrics.sort_by_key(|metric| {
            let Family::Regression(formula) = metric.family() else { return None };
            self.losses.iter().position(|&(loss, _)| Term::Loss(loss) == formula.terms().0)
        });
        metrics
    }

    pub(crate) fn merge_unchecked(&mut self, other: &Self) {
        self.weight += other.weight;
        for ((_, lhs), (_, rhs)) in self.losses.iter_mut().zip(&other.losses) {
            *lhs = lhs.add(*rhs);
        }
        for (lhs, rhs) in [(&mut self.truth, other.truth), (&mut self.errors, other.errors)] {
            if let (Some(lhs), Some(rhs)) = (lhs, rhs) {
                lhs.merge(&rhs);
            }
        }
        self.max_error = self.max_error.zip(other.max_error).map(|(lhs, rhs)| lhs.max(rhs));
    }

    /// Computes `metric` over all rows added so far.
    ///
    /// # Errors
    ///
    /// If there are no rows, the metric is undefined on them, or its sums are not tracked.
    pub fn value(&self, metric: Metric) -> Result<f64> {
        let untracked = || Error::UntrackedMetric { metric };
        let Family::Regression(formula) = metric.family() else { return Err(untracked()) };
        let (numerator, denominator) = formula.terms();
        let get_sum = |term| self.get_sum(term).map(|sum| (term, sum)).ok_or_else(untracked);
        let numerator = get_sum(numerator)?;
        let denominator = denominator.map(get_sum).transpose()?;
        let compute_mean = |(term, sum): (Term, ScaledSum)| match term {
            Term::Loss(loss) => loss.divide_sum(sum, self.weight),
            Term::TruthDeviation | Term::ErrorDeviation => {
                Loss::Squared.divide_sum(sum, self.weight)
            }
        };
        let compute_ratio = |zero_cause: Undefined| {
            let numerator = compute_mean(numerator)?;
            let denominator = denominator.map_or(Ok(ScaledSum::unscaled(1.0)), compute_mean)?;
            (denominator.value != 0.0).ok_or(zero_cause)?;
            require_finite(numerator.divide(denominator))
        };
        match formula {
            RegressionFormula::Mean(_) => require_finite(compute_mean(numerator)?.to_f64()),
            RegressionFormula::RootMean(_) => require_finite(compute_mean(numerator)?.sqrt()),
            RegressionFormula::RelativeToTruth(_) => compute_ratio(Undefined::AllZeroTruth),
            RegressionFormula::Explained(_) => Ok(1.0 - compute_ratio(Undefined::ConstantTruth)?),
            RegressionFormula::MaxError => {
                let max_error = self.max_error.ok_or_else(untracked)?;
                compute_mean(numerator).and(Ok(max_error))
            }
        }
    }

    /// Returns whether the weights and scales of deserialized sums are in range.
    #[cfg(feature = "serde")]
    pub(crate) fn is_valid(&self) -> bool {
        let is_magnitude = |value: f64| (0.0..f64::INFINITY).contains(&value);
        let is_valid_sum = |sum: ScaledSum, is_signed: bool| {
            sum.unit > 0.0 && sum.unit.is_finite() && (is_signed || sum.value.min(0.0) == 0.0)
        };
        is_magnitude(self.weight)
            && self.max_error.is_none_or(is_magnitude)
            && self.losses.iter().all(|&(loss, sum)| is_valid_sum(sum, !loss.is_squared()))
            && self.truth.iter().chain(&self.errors).all(|sums| is_valid_sum(sums.squares, false))
    }
}

#[inline]
pub(super) fn require_finite(value: f64) -> Result<f64> {
    if value.is_finite() { Ok(value) } else { Err(Undefined::Overflow.into()) }
}
