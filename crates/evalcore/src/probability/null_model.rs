//! The D² scores of probabilities, relative to predicting the class frequencies.

use super::forecasts::{Forecast, Forecasts};
use crate::catalog::RowScore;
use crate::interval::{Influence, Transform};
use crate::{Deviances, Error, Metric, Result};

impl Forecasts<'_> {
    /// Computes the mean of `loss`, and its mean if every row predicted the class frequencies.
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value), or unless `loss` is a log loss or the Brier score.
    pub fn deviances(&self, loss: Metric) -> Result<Deviances> {
        const OPERATION: &str = "Forecasts::deviances";
        match RowScore::from_metric(loss, OPERATION)? {
            RowScore::Hinge | RowScore::TopK(_) => Err(Error::unsupported_metric(OPERATION, loss)),
            row_score => Ok(self.compare_with_frequencies(row_score)?.0),
        }
    }

    /// Returns the influence on the D² score of `loss`, which has this `value`.
    pub(crate) fn compute_d2_influence(
        &self,
        loss: RowScore,
        value: f64,
    ) -> Result<Influence<'static>> {
        let (deviances, null_losses) = self.compare_with_frequencies(loss)?;
        let mut values = self.score_rows(loss)?;
        self.visit(0..self.row_count(), |row, _, forecast| {
            values[row] =
                deviances.compute_influence(values[row], null_losses[get_class(&forecast)]);
        })?;
        Ok(Influence::from_rows(value, Transform::LogComplement, move |row| values[row]))
    }

    /// Returns the deviances, and the null model's loss on a row of each class.
    pub(super) fn compare_with_frequencies(&self, loss: RowScore) -> Result<(Deviances, Vec<f64>)> {
        let metric = loss.to_metric();
        let model = self.mean(metric)?.value()?;
        let mut frequencies = vec![0.0; self.column_count().max(2)];
        self.visit(0..self.row_count(), |_, weight, forecast| {
            frequencies[get_class(&forecast)] += weight;
        })?;
        let total_weight: f64 = frequencies.iter().sum();
        frequencies.iter_mut().for_each(|frequency| *frequency /= total_weight);

        let class_count = frequencies.len();
        let classes = Vec::from_iter(0..class_count as u32);
        let frequency_row = ndarray::aview1(&frequencies);
        let matrix = frequency_row
            .broadcast((class_count, class_count))
            .expect("the row's length is `class_count`");
        let null_model =
            Forecasts::from_code_matrix(&classes, matrix, None)?.with_weights(&frequencies)?;
        Ok((
            Deviances { model, null: null_model.mean(metric)?.value()? },
            null_model.score_rows(loss)?,
        ))
    }
}

impl RowScore {
    fn to_metric(self) -> Metric {
        match self {
            Self::LogLoss => Metric::LogLoss,
            Self::ClippedLogLoss(clip) => Metric::ClippedLogLoss(clip),
            Self::Brier => Metric::Brier,
            Self::Hinge => Metric::Hinge,
            Self::TopK(k) => Metric::TopK(k),
        }
    }
}

#[inline(always)]
fn get_class(forecast: &Forecast<'_>) -> usize {
    match *forecast {
        Forecast::Binary { positive, .. } => usize::from(positive),
        Forecast::PerClass { class, .. } => class,
    }
}
