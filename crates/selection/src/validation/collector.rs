use super::checksum::compute_checksum;
use super::metric_spec::{MetricSpec, compute_values};
use super::out_of_fold::{OutOfFold, create_inference};
use super::plan::ValidationPlan;
use super::pooled::PooledAccumulator;
use super::result::Validation;
use super::split_summary::SplitSummary;
use crate::aggregation::{MetricSummary, SplitInference, SplitValues};
use crate::error::{Error, Result};
use crate::metric_value::{MetricValue, compute_mean};
use crate::predictions::Predictions;
use crate::task::Supervised;

/// The number of predictions that are buffered if the data have fewer rows. Beyond it, only the
/// first splits give the row-level variance, which is conservative since they average fewer repeats.
const MIN_BUFFER_CAPACITY: usize = 1 << 20;

/// The metric values of one split, in the order of the metrics.
pub(super) struct SplitScores<T: Supervised> {
    pub(super) split: SplitSummary,
    pub(super) predictions: Predictions<T>,
    pub(super) checksum: u64,
    pub(super) test_values: Vec<MetricValue>,
    pub(super) train_values: Option<Vec<MetricValue>>,
}

/// Collects the scores of the splits in order, and aggregates them into a [`Validation`].
pub(super) struct SplitCollector<'r, T: Supervised> {
    plan: &'r ValidationPlan<'r, T>,
    /// The metrics of `plan`, followed by the precision and the recall of each F score.
    metrics: &'r [MetricSpec<'r, T>],
    splits: Vec<SplitSummary>,
    checksum: u64,
    /// For each of `metrics`, its value on each split.
    test_values: Vec<Vec<MetricValue>>,
    train_values: Vec<Vec<MetricValue>>,
    predictions: Option<Predictions<T>>,
    /// A copy of `predictions` from when they first filled the buffer.
    leading_predictions: Option<OutOfFold<T>>,
    /// Receives `predictions` whenever they fill the buffer. `None` if they must be kept.
    accumulator: Option<PooledAccumulator>,
    has_flushed: bool,
}

impl<'r, T: Supervised> SplitCollector<'r, T> {
    pub(super) fn new(plan: &'r ValidationPlan<'r, T>, metrics: &'r [MetricSpec<'r, T>]) -> Self {
        Self {
            plan,
            metrics,
            splits: Vec::new(),
            checksum: 0,
            test_values: vec![Vec::new(); metrics.len()],
            train_values: vec![Vec::new(); plan.metrics.len()],
            predictions: None,
            leading_predictions: None,
            accumulator: if plan.keeps_predictions { None } else { PooledAccumulator::new(plan) },
            has_flushed: false,
        }
    }

    pub(super) fn add_split(&mut self, scores: SplitScores<T>) -> Result<()> {
        let capacity = self.plan.splits.row_count().max(MIN_BUFFER_CAPACITY);
        if let Some(pending) = &self.predictions
            && pending.rows.len() + scores.split.test_count > capacity
        {
            self.leading_predictions.get_or_insert_with(|| {
                OutOfFold::new(pending.clone(), &self.splits, self.plan.target)
            });
            self.flush_predictions()?;
        }
        self.splits.push(scores.split);
        self.checksum = self.checksum.wrapping_add(scores.checksum);
        push_each(&mut self.test_values, scores.test_values);
        push_each(&mut self.train_values, scores.train_values.unwrap_or_default());
        match &mut self.predictions {
            Some(pending) => pending.append(scores.predictions),
            None => self.predictions = Some(scores.predictions),
        }
        Ok(())
    }

    /// Sets all `splits` at once. Each tests one row of `predictions`.
    pub(super) fn with_single_row_splits(
        self,
        splits: Vec<SplitSummary>,
        predictions: Predictions<T>,
    ) -> Result<Self> {
        let test_values = self.metrics.iter().map(|metric| metric.compute_row_values(&predictions));
        let test_values = test_values.collect::<Result<_>>()?;
        let checksum = compute_checksum(&predictions, |index| splits[index].index);
        Ok(Self { splits, checksum, test_values, predictions: Some(predictions), ..self })
    }

    fn flush_predictions(&mut self) -> Result<()> {
        if let Some(accumulator) = &mut self.accumulator
            && let Some(predictions) = self.predictions.take()
        {
            accumulator.update(&predictions)?;
            self.has_flushed = true;
        }
        Ok(())
    }

    fn compute_pooled_values(&mut self) -> Result<Vec<MetricValue>> {
        if self.has_flushed {
            self.flush_predictions()?;
        }
        match (&self.predictions, &self.accumulator) {
            (Some(predictions), _) => compute_values(&self.plan.metrics, predictions),
            (None, Some(accumulator)) if self.has_flushed => Ok(accumulator.compute_values()?),
            (None, _) => Err(Error::NoWeightedTestRows),
        }
    }

    pub(super) fn finish(mut self) -> Result<Validation<T>> {
        let pooled_values = self.compute_pooled_values()?;
        let Self { plan, splits, checksum, mut test_values, train_values, .. } = self;
        let predictions =
            self.predictions.map(|predictions| OutOfFold::new(predictions, &splits, plan.target));
        let leading_predictions = self.leading_predictions;
        let ValidationPlan { level, computes_intervals, .. } = *plan;
        let rows =
            leading_predictions.as_ref().or(predictions.as_ref()).filter(|_| computes_intervals);
        let inference =
            SplitInference { computes_intervals, ..create_inference(&splits, rows, level) };
        let rows = rows.map(OutOfFold::to_evaluation).transpose()?;
        let mut component_values = test_values.split_off(plan.metrics.len()).into_iter();
        let mut metrics = Vec::new();
        for (index, (spec, split_values)) in plan.metrics.iter().zip(test_values).enumerate() {
            let component_count = spec.list_components().count();
            let values = SplitValues {
                name: spec.name(),
                metric: spec.as_built_in(),
                direction: spec.direction(),
                splits: split_values,
                pooled: pooled_values[index],
                components: component_values.by_ref().take(component_count).collect(),
            };
            let train_values = &train_values[index];
            let train = (!train_values.is_empty()).then(|| compute_mean(train_values));
            metrics.push(MetricSummary { train, ..inference.summarize(values, rows.as_ref())? });
        }
        let row_count = plan.splits.row_count();
        Ok(Validation {
            metrics,
            splits,
            predictions,
            level,
            row_count,
            checksum,
            leading_predictions,
        })
    }
}

/// Pushes each of `values` onto the column with the same index.
fn push_each(columns: &mut [Vec<MetricValue>], values: Vec<MetricValue>) {
    columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
}
