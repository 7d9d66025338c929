//! The public accumulator and its serialized form.

use super::classes::{ClassSettings, LabelKey, PositiveSetting};
use super::summary::{Summary, share_summary};
use super::totals::Totals;
use crate::catalog::{DefaultInterval, Family, LabelFormula};
use crate::classification::validate_label_list;
use crate::evaluation::ClassifierOutputs;
use crate::{
    Error, Estimate, Evaluation, Label, Level, Metric, Result, Undefined, transpose_undefined,
};

/// The version of the serialized form. Increase it with any change to a state's fields or meaning.
const FORMAT_VERSION: u32 = 1;

/// Computes metrics and their default confidence intervals in one pass over batches of independent
/// rows. The results equal those of one [`Evaluation`] of all rows, up to rounding, for any
/// batching and merge order.
///
/// | Metrics | Memory |
/// |---|---|
/// | regression, except `median_ae`; log loss, Brier score, top-k accuracy, `ece` | constant |
/// | metrics of predicted labels | one entry for each nonzero confusion cell |
/// | `roc_auc`, `average_precision`, `ks` | one entry for each distinct score; with weights, for each row |
///
/// Batches may have weights and frequency counts. For groups and for paired comparisons, follow it
/// with an [`InfluencePass`](crate::InfluencePass).
///
/// With the `serde` feature, the state serializes with a format version, and is validated when it
/// is deserialized.
///
/// ```
/// use evalcore::{Accumulator, Evaluation, Level, Metric};
///
/// let mut accumulator = Accumulator::new([Metric::Accuracy])?;
/// accumulator.update(&Evaluation::classification([1, 0, 1], [1, 0, 1])?)?;
/// accumulator.update(&Evaluation::classification([1, 0], [0, 0])?)?;
/// let accuracy = accumulator.estimate(Metric::Accuracy, Level::default())?;
/// assert_eq!(format!("{accuracy:.3}"), "0.800 [0.376, 0.964]");
/// # Ok::<(), evalcore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Accumulator {
    pub(super) state: State,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct State {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "serialization::deserialize_version"))]
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only serialization reads it"))]
    version: u32,
    metrics: Vec<Metric>,
    pub(super) totals: Totals,
    pub(super) classes: ClassSettings,
    /// Each summary, with the first of `metrics` that is computed from it.
    summaries: Vec<(Metric, Summary)>,
}

impl Accumulator {
    /// Creates an empty accumulator for `metrics`.
    ///
    /// # Errors
    ///
    /// If a metric is not in the table above, or its parameter is out of range.
    pub fn new(metrics: impl IntoIterator<Item = Metric>) -> Result<Self> {
        let metrics = Vec::from_iter(metrics);
        let mut summaries = Vec::new();
        for &metric in &metrics {
            let summary = Summary::new(metric)?;
            if !summaries.iter().any(|&(other, _)| share_summary(metric, other)) {
                summaries.push((metric, summary));
            }
        }
        let state = State {
            version: FORMAT_VERSION,
            metrics,
            totals: Totals::default(),
            classes: ClassSettings::default(),
            summaries,
        };
        Ok(Self { state })
    }

    /// Sets the positive class of every batch, including batches in which it does not occur. The
    /// default is the batches' own positive class.
    ///
    /// # Errors
    ///
    /// If batches have been added with another setting.
    pub fn with_positive(self, label: &impl Label) -> Result<Self> {
        let positive = PositiveSetting::Specified(LabelKey::from_label(label));
        self.with_classes(ClassSettings { positive, labels: None })
    }

    /// Sets the classes that averages run over, and their order, as
    /// [`Confusion::with_labels`](crate::classification::Confusion::with_labels) does. Labels other
    /// than integers are otherwise ordered by name.
    ///
    /// # Errors
    ///
    /// If `labels` is empty, has a duplicate, or differs from labels that are already set.
    pub fn with_labels(self, labels: &[impl Label]) -> Result<Self> {
        let labels = Vec::from_iter(labels.iter().map(LabelKey::from_label));
        validate_label_list(&labels)?;
        self.with_classes(ClassSettings { positive: PositiveSetting::Unset, labels: Some(labels) })
    }

    fn with_classes(mut self, classes: ClassSettings) -> Result<Self> {
        self.state.classes = self.state.classes.combine(&classes)?;
        Ok(self)
    }

    /// Returns the metrics that the accumulator was created for.
    pub fn metrics(&self) -> &[Metric] {
        &self.state.metrics
    }

    /// Returns the number of rows of weight above 0 so far, or the sum of their frequency counts.
    pub fn row_count(&self) -> f64 {
        self.state.totals.observation_count
    }

    /// Adds the rows of `batch`.
    ///
    /// # Errors
    ///
    /// If `batch` has groups, times or an invalid value, lacks the input of a metric, or disagrees with
    /// earlier batches about the positive class. The accumulator is then unchanged.
    pub fn update(&mut self, batch: &Evaluation<'_>) -> Result<()> {
        (batch.groups().is_none() && !batch.design.has_times()).ok_or(Error::GroupedBatch)?;
        if batch.row_count() == 0 {
            return Ok(());
        }
        let State { classes, summaries, .. } = &self.state;
        let summarize =
            |&(metric, _): &(Metric, Summary)| Summary::from_batch(metric, batch, classes);
        let summaries = summaries.iter().map(summarize).collect::<Result<Vec<_>>>()?;
        let mut batch_classes = ClassSettings::default();
        if let Some(outputs) = batch.as_classifier() {
            self.validate_label_order(outputs)?;
            batch_classes = classes.resolve_for(outputs);
        }
        self.add_summaries(summaries, Totals::from_design(&batch.design), &batch_classes)
    }

    /// Checks that the labels of `batch` are ordered as their keys are, if a metric depends on
    /// that.
    fn validate_label_order(&self, batch: &ClassifierOutputs<'_>) -> Result<()> {
        let is_ordinal = |metric: &&Metric| {
            matches!(metric.family(), Family::Label(LabelFormula::WeightedKappa(_)))
        };
        let keys = (0..batch.label_names.len() as u32).map(|code| LabelKey::from_code(batch, code));
        match self.metrics().iter().find(is_ordinal) {
            Some(&metric) if self.state.classes.labels.is_none() && !keys.is_sorted() => {
                Err(Error::LabelOrderRequired { metric })
            }
            _ => Ok(()),
        }
    }

    /// Adds the rows of `other`, such as another thread's or another machine's.
    ///
    /// # Errors
    ///
    /// If `other` has other metrics or another order of them, another positive class, or other
    /// averaged labels. The accumulator is then unchanged.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if self.metrics() != other.metrics() {
            let sides = [self.metrics(), other.metrics()];
            return Err(Error::incompatible_merge("accumulators of different metrics", sides));
        }
        let summaries = other.state.summaries.iter().map(|(_, summary)| summary.clone());
        self.add_summaries(summaries, other.state.totals, &other.state.classes)
    }

    fn add_summaries(
        &mut self,
        summaries: impl IntoIterator<Item = Summary>,
        totals: Totals,
        classes: &ClassSettings,
    ) -> Result<()> {
        let classes = self.state.classes.combine(classes)?;
        self.state.totals = self.state.totals.checked_add(totals)?;
        self.state.classes = classes;
        for ((metric, summary), other) in self.state.summaries.iter_mut().zip(summaries) {
            summary.merge(other, *metric);
        }
        Ok(())
    }

    /// Computes `metric` over all rows so far.
    ///
    /// # Errors
    ///
    /// If there are no rows, or `metric` is not one of [`metrics`](Self::metrics), is undefined on
    /// the rows, or requires a positive class.
    pub fn value(&self, metric: Metric) -> Result<f64> {
        self.get_summary(metric)?.value(metric, &self.state.classes)
    }

    /// Computes `metric` and its default confidence interval over all rows so far.
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value). A missing interval is not an error: the estimate holds its cause.
    pub fn estimate(&self, metric: Metric, level: Level) -> Result<Estimate> {
        let value = self.value(metric)?;
        let State { totals, ref classes, .. } = self.state;
        let definition = metric.definition();
        let compute_interval = || {
            (totals.observation_count > 1.0).ok_or(Undefined::TooFewRows)?;
            (definition.interval != DefaultInterval::Unavailable)
                .ok_or(Undefined::NoDefaultInterval)?;
            self.get_summary(metric)?.compute_interval(metric, classes, totals, level)
        };
        Ok(Estimate::clamped(value, transpose_undefined(compute_interval())?, definition.range))
    }

    pub(super) fn get_summary(&self, metric: Metric) -> Result<&Summary> {
        let entry = self.state.summaries.iter().find(|&&(other, _)| share_summary(metric, other));
        let entry = entry.filter(|_| self.metrics().contains(&metric));
        entry.map(|(_, summary)| summary).ok_or(Error::UntrackedMetric { metric })
    }
}

#[cfg(feature = "serde")]
mod serialization {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::super::totals::is_valid_weight;
    use super::{Accumulator, FORMAT_VERSION, State, validate_label_list};

    impl Serialize for Accumulator {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.state.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Accumulator {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let state = State::deserialize(deserializer)?;
            let invalid = |reason| D::Error::custom(format!("invalid accumulator state: {reason}"));
            validate(&state).map_err(invalid)?;
            Ok(Self { state })
        }
    }

    /// Rejects another version at once, before its other fields cause a less specific error.
    pub(super) fn deserialize_version<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<u32, D::Error> {
        match u32::deserialize(deserializer)? {
            FORMAT_VERSION => Ok(FORMAT_VERSION),
            version => Err(D::Error::custom(format!(
                "the accumulator state has format version {version}, but this release reads version {FORMAT_VERSION}"
            ))),
        }
    }

    fn validate(state: &State) -> Result<(), String> {
        let State { metrics, totals, classes, summaries, .. } = state;
        let empty = Accumulator::new(metrics.iter().copied()).map_err(|error| error.to_string())?;
        let expected_metrics = empty.state.summaries.iter().map(|entry| entry.0);
        expected_metrics
            .eq(summaries.iter().map(|entry| entry.0))
            .ok_or("`summaries` does not match `metrics`")?;
        (is_valid_weight(totals.weight) && is_valid_weight(totals.observation_count))
            .ok_or("`totals` is negative or not finite")?;
        classes
            .labels
            .as_deref()
            .map(validate_label_list)
            .transpose()
            .map_err(|error| error.to_string())?;
        match summaries.iter().find(|(metric, summary)| !summary.is_valid(*metric, *totals)) {
            Some((metric, _)) => {
                Err(format!("the summary of {metric} is inconsistent or out of range"))
            }
            None => Ok(()),
        }
    }
}
