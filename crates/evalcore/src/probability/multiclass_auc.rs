//! The area under the ROC curve for any number of classes.

use outsample_base::parallel;

use super::forecasts::{Forecast, Forecasts, Layout};
use super::logits::to_softmax_sort_keys;
use crate::matrix::Matrix;
use crate::ranking::Ranking;
use crate::{FloatColumn, InputError, Result, Undefined};

impl Forecasts<'_> {
    /// Computes one-versus-rest AUC: the mean, over the classes in the truth, of each one's AUC
    /// against all the others.
    ///
    /// # Errors
    ///
    /// If there are no rows, or a probability is invalid. Undefined if the truth has one class.
    pub fn roc_auc_ovr(&self) -> Result<f64> {
        self.compute_class_aucs(self.weights).map(average_defined)
    }

    /// Computes one-versus-one AUC (Hand and Till, 2001): the mean AUC over all ordered pairs of
    /// classes in the truth. The sizes of the classes do not affect it.
    ///
    /// # Errors
    ///
    /// As [`roc_auc_ovr`](Self::roc_auc_ovr).
    pub fn roc_auc_ovo(&self) -> Result<f64> {
        let Layout::PerClass { truth, values } = &self.layout else { return self.roc_auc_ovr() };
        // A class's mean AUC against each other one is its AUC against the rest, once every class
        // has the same weight. That takes a sort per class, not per pair.
        let totals = sum_class_weights(truth, values.column_count(), self.weights);
        let balance_weight = |(row, &class): (usize, &u32)| match get_weight(self.weights, row) {
            0.0 => 0.0,
            weight => weight / totals[class as usize],
        };
        let balanced_weights: Vec<f64> = truth.iter().enumerate().map(balance_weight).collect();
        self.compute_class_aucs(Some(FloatColumn::new(&balanced_weights))).map(average_defined)
    }

    /// Computes each column's one-versus-rest AUC, or `None` if its class is not in the truth.
    ///
    /// # Errors
    ///
    /// As [`roc_auc_ovr`](Self::roc_auc_ovr).
    pub fn roc_auc_per_class(&self) -> Result<Vec<Option<f64>>> {
        self.compute_class_aucs(self.weights)
    }

    fn compute_class_aucs(&self, weights: Option<FloatColumn<'_>>) -> Result<Vec<Option<f64>>> {
        self.map_tasks(|rows| self.visit(rows, |_, _, _| ()))?;
        let (truth, values) = match &self.layout {
            Layout::Binary { truth, values } => {
                return Ok(vec![Some(
                    Ranking::from_binary_truth(truth, *values, weights)?.roc_auc()?,
                )]);
            }
            Layout::PerClass { truth, values } => (truth, values.as_ref()),
        };
        let totals = sum_class_weights(truth, values.column_count(), weights);
        match totals.iter().filter(|&&total| total > 0.0).count() {
            0 => return Err(InputError::Empty { argument: "truth" }.into()),
            1 => return Err(Undefined::OneTrueClass.into()),
            _ => {}
        }
        let area = |class: usize, scores: FloatColumn<'_>| {
            let ranking = || Ranking::from_codes(truth, Some(class as u32), scores, weights);
            (totals[class] > 0.0).then(|| ranking()?.roc_auc()).transpose()
        };
        match self.compute_softmax_columns()? {
            Some(columns) => {
                map_columns(values, |class| area(class, FloatColumn::new(&columns[class])))
            }
            None => map_columns(values, |class| area(class, values.get_column(class))),
        }
    }

    /// Computes columns that rank the rows as the softmax of the logits does. Returns `None` if the
    /// columns already rank the rows.
    pub(crate) fn compute_softmax_columns(&self) -> Result<Option<Vec<Vec<f64>>>> {
        let logits = match &self.layout {
            Layout::PerClass { values, .. } if self.are_logits && !self.are_margins => values,
            _ => return Ok(None),
        };
        let mut columns = vec![vec![0.0; logits.row_count()]; logits.column_count()];
        self.visit(0..logits.row_count(), |row, _, forecast| {
            if let Forecast::PerClass { values, .. } = forecast {
                to_softmax_sort_keys(values);
                columns.iter_mut().zip(values).for_each(|(column, value)| column[row] = *value);
            }
        })?;
        Ok(Some(columns))
    }
}

/// Runs `job` for each column in parallel, unless the matrix is too small to justify threads or so
/// tall that each sort uses them all.
fn map_columns<R: Send>(
    matrix: &dyn Matrix,
    job: impl Fn(usize) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let classes = 0..matrix.column_count();
    if matrix.row_count() * matrix.column_count() < 1 << 14 || matrix.row_count() > 1 << 20 {
        return classes.map(job).collect();
    }
    parallel::map(classes.collect(), job).into_iter().collect()
}

fn get_weight(weights: Option<FloatColumn<'_>>, row: usize) -> f64 {
    weights.map_or(1.0, |weights| weights.at(row))
}

fn sum_class_weights(
    truth: &[u32],
    class_count: usize,
    weights: Option<FloatColumn<'_>>,
) -> Vec<f64> {
    let mut totals = vec![0.0; class_count];
    for (row, &class) in truth.iter().enumerate() {
        totals[class as usize] += get_weight(weights, row);
    }
    totals
}

fn average_defined(areas: Vec<Option<f64>>) -> f64 {
    areas.iter().flatten().sum::<f64>() / areas.iter().flatten().count() as f64
}
