//! Metrics that are the mean of one value per row.

use std::ops::Range;

use super::forecasts::{Forecast, Forecasts};
use super::logits::{cross_entropy_from_logits, sigmoid, softmax};
use crate::catalog::{Family, ProbabilityFormula, RowScore};
use crate::summation::sum_simd;
use crate::{Error, InputError, Metric, Result, Undefined};

/// The mergeable weighted mean behind the log loss, the Brier score or top-k accuracy. It stores no
/// rows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Mean {
    metric: Metric,
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    sum: f64,
    weight: f64,
    has_infinite_row: bool,
}

impl Mean {
    /// Creates an empty mean of `metric`.
    pub fn new(metric: Metric) -> Self {
        Self { metric, sum: 0.0, weight: 0.0, has_infinite_row: false }
    }

    /// Adds the rows of another batch.
    ///
    /// # Errors
    ///
    /// If `other` is a mean of another metric.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if other.metric != self.metric {
            return Err(Error::incompatible_merge(
                "means of different metrics",
                [[self.metric], [other.metric]],
            ));
        }
        self.merge_unchecked(other);
        Ok(())
    }

    pub(crate) fn merge_unchecked(&mut self, other: &Self) {
        self.sum += other.sum;
        self.weight += other.weight;
        self.has_infinite_row |= other.has_infinite_row;
    }

    /// Returns whether a deserialized mean is one of `metric`, with sums that are not negative.
    #[cfg(feature = "serde")]
    pub(crate) fn is_valid(&self, metric: Metric) -> bool {
        self.metric == metric && self.weight >= 0.0 && self.sum >= 0.0
    }

    /// Returns the weighted sum of the rows' values.
    pub fn sum(&self) -> f64 {
        self.sum
    }

    /// Returns the mean.
    ///
    /// # Errors
    ///
    /// If there are no rows. The log loss is undefined if a true class has probability 0.
    pub fn value(&self) -> Result<f64> {
        if self.weight == 0.0 {
            Err(InputError::Empty { argument: "truth" }.into())
        } else if self.has_infinite_row {
            Err(Undefined::ZeroProbability.into())
        } else if (self.sum + self.weight).is_finite() {
            Ok(self.sum / self.weight)
        } else {
            Err(Undefined::Overflow.into())
        }
    }
}

impl RowScore {
    pub(super) fn from_metric(metric: Metric, operation: &'static str) -> Result<Self> {
        match metric.validate_parameter()?.family() {
            Family::Probability(ProbabilityFormula::Mean(row_score)) => Ok(row_score),
            _ => Err(Error::unsupported_metric(operation, metric)),
        }
    }
}

impl Forecasts<'_> {
    /// Computes the log loss, the Brier score or top-k accuracy as a mergeable summary.
    ///
    /// # Errors
    ///
    /// If a probability is invalid, or `metric` is another metric or has a parameter out of range.
    pub fn mean(&self, metric: Metric) -> Result<Mean> {
        let row_score = RowScore::from_metric(metric, "Forecasts::mean")?;
        let parts = self.map_tasks(|rows| {
            let mut values = vec![0.0; rows.len()];
            let mut buffer = Vec::new();
            self.fill_row_scores(row_score, rows.clone(), &mut values)?;
            let (sum, weight) =
                match self.weights.as_ref().map(|weights| weights.block(rows, &mut buffer)) {
                    Some(weights) => (
                        sum_simd([weights, &values], |[weight, value]| weight * value),
                        sum_simd([weights], |[weight]| weight),
                    ),
                    None => (sum_simd([&values], |[value]| value), values.len() as f64),
                };
            let has_infinite_row = !sum.is_finite() && values.contains(&f64::INFINITY);
            Ok(Mean { metric, sum, weight, has_infinite_row })
        })?;
        let mut merged = Mean::new(metric);
        parts.iter().try_for_each(|part| merged.merge(part))?;
        Ok(merged)
    }

    /// Computes each row's term of [`mean`](Self::mean), for example to find the worst rows. A row
    /// of weight 0 gets 0, and the log loss of a true class with probability 0 is infinity.
    ///
    /// # Errors
    ///
    /// As [`mean`](Self::mean).
    pub fn per_row(&self, metric: Metric) -> Result<Vec<f64>> {
        self.score_rows(RowScore::from_metric(metric, "Forecasts::per_row")?)
    }

    /// Computes each row's top-k accuracy, 0 or 1, if the later of two tied columns ranks higher.
    /// [`Metric::TopK`] counts a tie fractionally instead. A row of weight 0 gets 0.
    ///
    /// # Errors
    ///
    /// If a probability is invalid.
    pub fn top_k_by_column_order(&self, k: usize) -> Result<Vec<f64>> {
        let is_hit = |values: &[f64], class: usize| {
            let earlier_count =
                values[..class].iter().filter(|&&value| value > values[class]).count();
            earlier_count
                + values[class + 1..].iter().filter(|&&value| value >= values[class]).count()
                < k
        };
        let threshold = if self.are_logits { 0.0 } else { 0.5 };
        let tasks = self.map_tasks(|rows| {
            let mut hits = vec![0.0; rows.len()];
            self.visit(rows.clone(), |row, _, forecast| {
                hits[row - rows.start] = f64::from(match forecast {
                    Forecast::Binary { positive, value } => {
                        is_hit(&[threshold, value], usize::from(positive))
                    }
                    Forecast::PerClass { class, values } => is_hit(values, class),
                });
            })?;
            Ok(hits)
        })?;
        Ok(tasks.concat())
    }

    pub(crate) fn score_rows(&self, row_score: RowScore) -> Result<Vec<f64>> {
        let mut values = vec![0.0; self.row_count()];
        self.fill_row_scores(row_score, 0..self.row_count(), &mut values)?;
        Ok(values)
    }

    /// Writes `row_score` of each of `rows` to `output`.
    pub(crate) fn fill_row_scores(
        &self,
        row_score: RowScore,
        rows: Range<usize>,
        output: &mut [f64],
    ) -> Result<()> {
        let start = rows.start;
        let are_logits = self.are_logits;
        output.fill(0.0);
        match row_score {
            RowScore::LogLoss => self.visit(rows, move |row, _, forecast| {
                output[row - start] = compute_log_loss(forecast, are_logits);
            }),
            RowScore::ClippedLogLoss(clip) => {
                let min = -(-clip).ln_1p();
                let max = -clip.ln();
                self.visit(rows, move |row, _, forecast| {
                    output[row - start] = compute_log_loss(forecast, are_logits).max(min).min(max);
                })
            }
            RowScore::Brier => self.visit(rows, move |row, _, forecast| {
                output[row - start] = compute_brier(forecast, are_logits);
            }),
            RowScore::Hinge => self.visit(rows, move |row, _, forecast| {
                output[row - start] = compute_hinge(forecast, are_logits);
            }),
            RowScore::TopK(k) => self.visit(rows, move |row, _, forecast| {
                output[row - start] = compute_top_k(forecast, are_logits, k);
            }),
        }
    }
}

#[inline(always)]
fn compute_log_loss(forecast: Forecast<'_>, are_logits: bool) -> f64 {
    match forecast {
        Forecast::Binary { positive, value } if are_logits => {
            cross_entropy_from_logits(&[0.0, value], usize::from(positive))
        }
        Forecast::Binary { positive, value } => {
            // The second term corrects the rounding error of 1 - p, as `ln_1p` would, but needs no
            // branch on the class.
            let (start, sign) = const { [(1.0, -1.0), (0.0, 1.0)] }[usize::from(positive)];
            let signed_value = sign * value;
            let probability = start + signed_value;
            let rounding_error = signed_value - (probability - start);
            -probability.ln() - rounding_error / probability.max(0.5)
        }
        Forecast::PerClass { class, values } if are_logits => {
            cross_entropy_from_logits(values, class)
        }
        Forecast::PerClass { class, values } => -values[class].ln(),
    }
}

#[inline(always)]
fn compute_brier(forecast: Forecast<'_>, are_logits: bool) -> f64 {
    match forecast {
        Forecast::Binary { positive, value } if are_logits => {
            sigmoid(if positive { -value } else { value }).powi(2)
        }
        Forecast::Binary { positive, value } => (f64::from(positive) - value).powi(2),
        Forecast::PerClass { class, values } => {
            if are_logits {
                softmax(values);
            }
            let error = |(column, probability): (usize, &f64)| {
                (f64::from(column == class) - probability).powi(2)
            };
            let sum: f64 = values.iter().enumerate().map(error).sum();
            if values.len() == 2 { sum / 2.0 } else { sum }
        }
    }
}

/// Computes the hinge loss; for more than two classes, that of Crammer and Singer (2001).
#[inline(always)]
fn compute_hinge(forecast: Forecast<'_>, are_logits: bool) -> f64 {
    let margin = match forecast {
        Forecast::Binary { positive, value } => {
            let decision = if are_logits { value } else { (value / (1.0 - value)).ln() };
            decision * const { [-1.0, 1.0] }[usize::from(positive)]
        }
        Forecast::PerClass { class, values } => {
            let true_value = std::mem::replace(&mut values[class], f64::NEG_INFINITY);
            let max_other = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            match are_logits {
                // Two infinite logits are tied.
                true if true_value == max_other => 0.0,
                true => true_value - max_other,
                false => (true_value / max_other.max(0.0)).ln(),
            }
        }
    };
    (1.0 - margin).max(0.0)
}

#[inline(always)]
fn compute_top_k(forecast: Forecast<'_>, are_logits: bool, k: usize) -> f64 {
    let score_row = |values: &[f64], class: usize| {
        let higher_count = values.iter().filter(|&&value| value > values[class]).count();
        let tied_count = values.iter().filter(|&&value| value == values[class]).count();
        k.saturating_sub(higher_count).min(tied_count) as f64 / tied_count as f64
    };
    match forecast {
        Forecast::Binary { positive, value } => {
            score_row(&[if are_logits { 0.0 } else { 0.5 }, value], usize::from(positive))
        }
        Forecast::PerClass { class, values } => score_row(values, class),
    }
}
