use evalcore::{Comparison, Evaluation, Level, Metric, Undefined, transpose_undefined};
use outsample_base::{Column, Encoded, FloatColumn, InputError, Label, Real};

use super::geometry::{SplitGeometry, compute_mean_group_size};
use super::inference::{SplitInference, SplitValues, list_f_score_components};
use super::repeats::{
    count_distinct_rows, estimate_repeats_from_sizes, estimate_repeats_from_truth,
};
use super::summary::MetricSummary;
use crate::error::{Error, Result};
use crate::jobs::try_map;
use crate::metric_value::MetricValue;

/// Aggregates out-of-fold predictions that were made elsewhere, exactly as
/// [`CrossValidation`](crate::CrossValidation) aggregates its own.
///
/// Intervals and tests use the weights, groups and times of each [`Evaluation`]. If rows are
/// predicted in several folds, give it their identifiers as its first group column.
///
/// ```
/// use evalcore::{Evaluation, Metric};
/// use selection::FoldAggregator;
///
/// let model = Evaluation::regression(&[1.0, 2.0, 3.0, 4.0], &[2.0, 2.0, 5.0, 6.0])?;
/// let summaries = FoldAggregator::new(["a", "a", "b", "b"])?.summarize(&model, &[Metric::Mae])?;
/// assert_eq!(summaries[0].splits, [Ok(0.5), Ok(2.0)]);
/// assert_eq!(summaries[0].mean, Ok(1.25));
/// # Ok::<(), selection::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FoldAggregator {
    row_count: usize,
    /// The row indices of each fold.
    fold_rows: Vec<Vec<usize>>,
    /// The number of distinct training rows of each fold, if they were given.
    train_counts: Option<Vec<f64>>,
    level: Level,
    computes_intervals: bool,
}

impl FoldAggregator {
    /// Creates an aggregator from the fold of each row. Folds are listed in the order of their labels.
    ///
    /// # Errors
    ///
    /// If `folds` is empty.
    pub fn new(folds: impl Column<Item: Label>) -> Result<Self> {
        let Encoded { labels, codes } = Encoded::new(folds);
        let row_count = codes.len();
        if row_count == 0 {
            return Err(InputError::Empty { argument: "folds" }.into());
        }
        let mut fold_rows = vec![Vec::new(); labels.len()];
        codes.iter().enumerate().for_each(|(row, &code)| fold_rows[code as usize].push(row));
        let level = Level::default();
        Ok(Self { row_count, fold_rows, train_counts: None, level, computes_intervals: true })
    }

    /// Sets, for each row, the number of distinct rows that its model was trained on. The first row
    /// of each fold gives the fold's count. The default is all distinct rows outside the fold.
    ///
    /// # Errors
    ///
    /// If the length differs, or a count is less than 1 or not finite.
    pub fn with_train_counts(self, train_counts: impl Column<Item: Real>) -> Result<Self> {
        let counts = FloatColumn::new(&train_counts);
        InputError::check_length("train_counts", counts.len(), self.row_count)?;
        let is_valid = |count| (1.0..f64::INFINITY).contains(&count);
        InputError::check_values("train_counts", counts, "a finite number, 1 or more", is_valid)?;
        let train_counts = Some(self.fold_rows.iter().map(|rows| counts.at(rows[0])).collect());
        Ok(Self { train_counts, ..self })
    }

    /// Sets the confidence level. The default is 95%.
    #[must_use]
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Sets whether summaries have confidence intervals, as they do by default.
    #[must_use]
    pub fn intervals(self, is_enabled: bool) -> Self {
        Self { computes_intervals: is_enabled, ..self }
    }

    /// Returns the number of folds.
    pub fn fold_count(&self) -> usize {
        self.fold_rows.len()
    }

    /// Returns whether there are several folds and each has one row.
    pub fn is_leave_one_out(&self) -> bool {
        self.fold_count() > 1 && self.fold_count() == self.row_count
    }

    /// Computes each of `metrics` on each fold of `model`, and aggregates the values.
    ///
    /// # Errors
    ///
    /// If `model` differs from the folds in length or holds an invalid prediction, or
    /// [`Error::MissingModelOutput`] if it does not support a metric.
    pub fn summarize(
        &self,
        model: &Evaluation<'_>,
        metrics: &[Metric],
    ) -> Result<Vec<MetricSummary>> {
        InputError::check_length("model", model.row_count(), self.row_count)?;
        let folds = try_map(&self.fold_rows, |rows| Ok(model.select(rows)?))?;
        let compute_fold_values = |metric| -> Result<Vec<MetricValue>> {
            try_map(&folds, |fold| Ok(transpose_undefined(fold.value(metric))?))
        };
        let inference = self.create_inference(model);
        let summarize_metric = |&metric: &Metric| {
            if !model.supports(metric) {
                return Err(Error::MissingModelOutput { metric, required: metric.inputs()[0] });
            }
            let values = SplitValues {
                name: metric.to_string(),
                metric: Some(metric),
                direction: metric.direction(),
                // The pooled value comes first, so that an error names a row of `model`.
                pooled: transpose_undefined(model.value(metric))?,
                splits: compute_fold_values(metric)?,
                components: list_f_score_components(metric)
                    .map(compute_fold_values)
                    .collect::<Result<_>>()?,
            };
            inference.summarize(values, Some(model))
        };
        metrics.iter().map(summarize_metric).collect()
    }

    /// Compares two models in one metric. Each is given with its result from
    /// [`summarize`](Self::summarize). The difference is `a` minus `b`, and is undefined if either
    /// mean is.
    ///
    /// # Errors
    ///
    /// If the models are not of the same rows, or the summaries not of these folds and one metric.
    pub fn compare(
        &self,
        a: (&Evaluation<'_>, &MetricSummary),
        b: (&Evaluation<'_>, &MetricSummary),
    ) -> Result<Result<Comparison, Undefined>> {
        for (argument, (model, summary)) in [("a", a), ("b", b)] {
            InputError::check_length(argument, model.row_count(), self.row_count)?;
            let found = summary.splits.len();
            if found != self.fold_count() {
                return Err(Error::FoldCountMismatch { found, expected: self.fold_count() });
            }
        }
        if a.1.metric != b.1.metric {
            return Err(Error::ValidationMismatch { property: "metrics" });
        }
        self.create_inference(a.0).compare([a.1, b.1], Some([a.0, b.0]))
    }

    fn create_inference(&self, model: &Evaluation<'_>) -> SplitInference {
        let test_count = self.row_count as f64;
        // A row's repeats share its group and its time, so either matches them.
        let has_row_key = model.groups().is_some() || model.dependence().time;
        let unmatched_repeat_count = match (has_row_key, &self.train_counts, model.as_values()) {
            (false, Some(counts), _) => estimate_repeats_from_sizes(&self.fold_rows, counts),
            (false, None, Some((truth, _))) => {
                estimate_repeats_from_truth(truth, self.fold_count()) as f64
            }
            _ => 1.0,
        };
        let train_counts = self.train_counts.clone().unwrap_or_else(|| {
            let distinct_count = model
                .groups()
                .and_then(|groups| count_distinct_rows(&self.fold_rows, groups))
                .map_or(test_count / unmatched_repeat_count, |count| count as f64);
            self.fold_rows.iter().map(|rows| distinct_count - rows.len() as f64).collect()
        });
        let mean_group_size = model.groups().map_or(1.0, |groups| {
            let folds = self.fold_rows.iter().enumerate();
            compute_mean_group_size(
                folds.flat_map(|(fold, rows)| rows.iter().map(move |&row| (fold, groups[row]))),
            )
        });
        let geometry = SplitGeometry {
            split_count: self.fold_count(),
            test_count,
            // If every fold tests the same rows, the training rows are not among the predictions.
            train_count: Some(train_counts.iter().sum())
                .filter(|&sum| sum > 0.0)
                .unwrap_or(test_count),
            min_train_count: train_counts.into_iter().fold(f64::INFINITY, f64::min).max(1.0),
            mean_group_size,
        };
        SplitInference {
            geometry,
            unmatched_repeat_count,
            level: self.level,
            computes_intervals: self.computes_intervals,
        }
    }
}
