//! evalcore's accumulator, fed from the same columns as the commands.

mod batch;

use commands::results::{MetricResult, ModelResult};
use commands::score::{ScoreResult, Task};
use commands::{Error, ErrorKind, NamedMetric, Result};
use evalcore::{Level, transpose_undefined};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use self::batch::{BatchOptions, OutputKind};
use crate::error::create_input_error;
use crate::inputs::TableSource;
use crate::keywords::convert_error;
use crate::report::Report;
use crate::runtime::run_detached;

/// The state behind `outsample.Accumulator`, which guards it with a lock.
#[pyclass(module = "outsample._native")]
#[derive(Serialize, Deserialize)]
pub(crate) struct Accumulator {
    options: BatchOptions,
    metric_names: Vec<String>,
    level: Level,
    /// How the classes of the batches so far were encoded, and their sums.
    state: Option<(OutputKind, evalcore::Accumulator)>,
}

#[pymethods]
impl Accumulator {
    #[new]
    fn new(
        is_classification: bool,
        metric_names: Vec<String>,
        positive: Option<String>,
        labels: Vec<String>,
        are_logits: bool,
        level: f64,
    ) -> PyResult<Self> {
        let task = if is_classification { Task::Classification } else { Task::Regression };
        let options = BatchOptions { task, positive, labels, are_logits };
        let level = Level::new(level).map_err(create_input_error)?;
        let accumulator = Self { options, metric_names, level, state: None };
        accumulator.create_sums().map_err(convert_error)?;
        Ok(accumulator)
    }

    /// Adds a table with the columns `truth`, one of `pred`, `score` and `proba`, and maybe `weight`.
    fn update(&mut self, py: Python<'_>, table: TableSource) -> PyResult<()> {
        let input = table.to_input()?;
        let add_batch = || {
            let batch = self.options.read_batch(input)?;
            self.check_kind(batch.kind)?;
            if let Some((_, sums)) = &mut self.state {
                return batch.add_to(sums);
            }
            let mut sums = self.options.configure_classes(self.create_sums()?, batch.kind)?;
            batch.add_to(&mut sums)?;
            self.state = Some((batch.kind, sums));
            Ok(())
        };
        run_detached(py, || { add_batch }().map_err(convert_error))
    }

    fn merge(&mut self, other: &Self) -> PyResult<()> {
        if (&self.options, &self.metric_names) != (&other.options, &other.metric_names) {
            return Err(create_input_error(
                "`other` has another `task`, `metric`, `positive`, `labels` or `logits`",
            ));
        }
        let Some((kind, other_sums)) = &other.state else { return Ok(()) };
        self.check_kind(*kind).map_err(convert_error)?;
        match &mut self.state {
            Some((_, sums)) => sums.merge(other_sums).map_err(create_input_error)?,
            None => self.state.clone_from(&other.state),
        }
        Ok(())
    }

    /// Returns the estimates as a result of `score`.
    fn create_report(&self, py: Python<'_>) -> PyResult<Report> {
        run_detached(py, || self.compute_result().map(Report::new).map_err(convert_error))
    }

    fn to_json(&self) -> PyResult<String> {
        serde_json::to_string(self).map_err(create_input_error)
    }

    #[staticmethod]
    fn from_json(json: &str) -> PyResult<Self> {
        serde_json::from_str(json).map_err(create_input_error)
    }
}

impl Accumulator {
    fn parse_metrics(&self) -> Result<Vec<NamedMetric>> {
        self.metric_names.iter().map(|name| Ok(name.parse()?)).collect()
    }

    fn create_sums(&self) -> Result<evalcore::Accumulator> {
        Ok(evalcore::Accumulator::new(self.parse_metrics()?.iter().map(|named| named.metric))?)
    }

    fn check_kind(&self, kind: OutputKind) -> Result<()> {
        match self.state {
            Some((earlier, _)) if earlier != kind => Err(Error::new(
                ErrorKind::ConflictingOptions,
                format!("these rows have {kind}, but earlier rows have {earlier}"),
            )),
            _ => Ok(()),
        }
    }

    fn compute_result(&self) -> Result<ScoreResult> {
        let Some((kind, sums)) = &self.state else {
            return Err(Error::new(ErrorKind::NoRows, "the accumulator has no rows")
                .with_hint("call update() first"));
        };
        let mut model = ModelResult::default();
        model.name = kind.keyword().to_owned();
        for named in self.parse_metrics()? {
            let estimate = transpose_undefined(sums.estimate(named.metric, self.level))?;
            model.metrics.push((named, MetricResult::from_estimate(estimate)));
        }
        // The struct is non-exhaustive, and deserialization gives its other fields their defaults.
        let fields = serde_json::json!({
            "schema": 1, "source": "accumulator", "rows": sums.row_count(), "filtered": 0, "dropped": 0,
            "task": self.options.task, "positive": self.options.positive, "level": self.level,
            "models": [], "comparisons": [],
        });
        let mut result: ScoreResult =
            serde_json::from_value(fields).expect("these are the required fields");
        result.comparison.models.push(model);
        Ok(result)
    }
}
