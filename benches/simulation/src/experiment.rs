//! What is measured on each simulated test set.

use anyhow::Result;
use evalcore::{Error, Evaluation, Level, Metric};

use crate::cell::Cell;
use crate::task::Task;

/// A name, the task of one model or of each of two, and the space-separated metrics.
pub(crate) type Case = (&'static str, &'static [Task], &'static str);

/// Parses the `names` of metrics.
pub(crate) fn parse_metrics(names: &[&str]) -> Result<Vec<Metric>> {
    names.iter().map(|name| Ok(name.parse()?)).collect()
}

/// The cells of several metrics of one model, or of the difference between two models.
pub(crate) struct Experiment<'a> {
    metrics: &'a [Metric],
    true_values: Vec<f64>,
    pub(crate) cells: Vec<Cell>,
}

impl<'a> Experiment<'a> {
    /// Computes the true value of each of the `metrics` from one or two `populations`.
    pub(crate) fn new(
        populations: &[Evaluation<'_>],
        metrics: &'a [Metric],
        empty_cell: Cell,
    ) -> Result<Self> {
        let mut true_values = vec![0.0; metrics.len()];
        for (population, sign) in populations.iter().zip([1.0, -1.0]) {
            for (true_value, &metric) in true_values.iter_mut().zip(metrics) {
                *true_value += sign * population.value(metric)?;
            }
        }
        Ok(Self { metrics, true_values, cells: vec![empty_cell; metrics.len()] })
    }

    /// Records one sample of the `models`. A metric that is undefined on it is skipped.
    pub(crate) fn add_sample(&mut self, models: &[Evaluation<'_>]) -> Result<()> {
        for (index, cell) in self.cells.iter_mut().enumerate() {
            let metric = self.metrics[index];
            let estimate = match models.get(1) {
                None => models[0].estimate(metric, Level::default()),
                Some(other) => models[0].compare(other, metric, Level::default()).map(|result| {
                    cell.add_p_value(result.p_value);
                    result.difference
                }),
            };
            match estimate {
                Ok(estimate) => {
                    cell.add_interval(estimate.value, estimate.interval, self.true_values[index]);
                }
                Err(Error::Undefined(_)) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}
