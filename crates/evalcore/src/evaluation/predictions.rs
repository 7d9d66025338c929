//! The data of an [`Evaluation`], and access to its summaries.

use std::sync::OnceLock;

use super::classifier::ClassifierOutputs;
use super::label_sets::LabelSetOutputs;
use super::partition::Partition;
use super::scores::Scores;
use crate::catalog::{Family, RankingFormula};
use crate::classification::Confusion;
use crate::clustering::{Clusters, Contingency};
use crate::cow_column::CowColumn;
use crate::interval::SamplingDesign;
use crate::multilabel::Multilabel;
use crate::probability::Forecasts;
use crate::ranking::{PresortedArea, Ranking};
use crate::regression::Pairs;
use crate::{
    Column, Dependence, Encoded, Error, FloatColumn, InputError, InputKind, Label, Metric, Real,
    Result, SerialDependence,
};

/// Predictions with their truth. It gives any metric's value, its confidence interval and its
/// paired comparison with another model. Summaries are computed on first use and shared between
/// metrics.
///
/// ```
/// use evalcore::{Evaluation, Level, Metric};
///
/// let evaluation = Evaluation::classification(&[1, 0, 1, 1, 0], &[1, 0, 1, 0, 0])?;
/// let accuracy = evaluation.estimate(Metric::Accuracy, Level::default())?;
/// assert_eq!(format!("{accuracy:.3}"), "0.800 [0.376, 0.964]");
/// # Ok::<(), evalcore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Evaluation<'a> {
    pub(super) predictions: Predictions<'a>,
    pub(crate) design: SamplingDesign<'a>,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "there is one for each model, not for each row")]
pub(super) enum Predictions<'a> {
    Values { truth: CowColumn<'a>, predicted: CowColumn<'a> },
    Classifier(ClassifierOutputs<'a>),
    LabelSets(LabelSetOutputs),
    Partition(Partition<'a>),
}

impl<'a> Evaluation<'a> {
    /// Sets each row's sampling weight. A metric treats weight k as k copies; an interval does not
    /// depend on the scale of the weights.
    ///
    /// # Errors
    ///
    /// If `weights` has the wrong length, or a weight is negative or not finite.
    pub fn with_weights(mut self, weights: &'a (impl Column<Item: Real> + ?Sized)) -> Result<Self> {
        self.design.set_weights(FloatColumn::new(weights))?;
        self.invalidate_caches();
        Ok(self)
    }

    /// Sets each row's frequency count: the number of observations that it represents, in values
    /// and in intervals.
    ///
    /// # Errors
    ///
    /// If `counts` has the wrong length, or a count is not an integer of 0 or more.
    pub fn with_counts(mut self, counts: &'a (impl Column<Item: Real> + ?Sized)) -> Result<Self> {
        self.design.set_counts(FloatColumn::new(counts))?;
        self.invalidate_caches();
        Ok(self)
    }

    /// Adds a column that gives each row's group, such as its customer. Intervals and tests then
    /// allow for dependence within the groups.
    ///
    /// Call it once for each column, such as users and items. A column that is nested in another
    /// adds nothing to it.
    ///
    /// # Errors
    ///
    /// If `groups` has the wrong length.
    pub fn with_groups(mut self, groups: impl Column<Item: Label>) -> Result<Self> {
        self.design.add_groups(Encoded::new(groups))?;
        Ok(self)
    }

    /// Sets each row's time. Intervals and tests then allow for serial dependence, as `mode`
    /// specifies. Only the order of the times matters, and rows may share one.
    ///
    /// # Errors
    ///
    /// If `times` has the wrong length.
    pub fn with_times(
        mut self,
        times: impl Column<Item: Label>,
        mode: SerialDependence,
    ) -> Result<Self> {
        self.design.set_times(Encoded::new(times), mode)?;
        Ok(self)
    }

    /// Sets the positive class. The default is 1 if the other label is 0 or -1, or `true`.
    ///
    /// # Errors
    ///
    /// If `label` does not occur.
    pub fn with_positive(mut self, label: &impl Label) -> Result<Self> {
        let name = label.name();
        if let Predictions::Classifier(outputs) = &mut self.predictions
            && let Some(code) = outputs.label_names.iter().position(|label| label.text == name)
        {
            outputs.positive = Some(code as u32);
            self.invalidate_caches();
            return Ok(self);
        }
        Err(Error::UnknownPositiveClass { label: name })
    }

    /// Clears the cached summaries. Call it after the weights, counts or positive class change.
    fn invalidate_caches(&mut self) {
        match &mut self.predictions {
            Predictions::Values { .. } => {}
            Predictions::Classifier(outputs) => {
                outputs.confusion = OnceLock::new();
                outputs.ranking = OnceLock::new();
            }
            Predictions::LabelSets(outputs) => outputs.summary = OnceLock::new(),
            Predictions::Partition(partition) => partition.contingency = OnceLock::new(),
        }
    }

    /// Returns a copy of the rows at the indices `rows`, such as a slice, a fold or a resample.
    /// Indices may repeat.
    ///
    /// # Errors
    ///
    /// If an index is out of range.
    pub fn select(&self, rows: &[usize]) -> Result<Evaluation<'static>> {
        InputError::check_rows("rows", rows, self.row_count())?;
        let predictions = match &self.predictions {
            Predictions::Values { truth, predicted } => {
                Predictions::Values { truth: truth.select(rows), predicted: predicted.select(rows) }
            }
            Predictions::Classifier(outputs) => Predictions::Classifier(outputs.select(rows)),
            Predictions::LabelSets(outputs) => Predictions::LabelSets(outputs.select(rows)),
            Predictions::Partition(partition) => Predictions::Partition(partition.select(rows)),
        };
        Ok(Evaluation { predictions, design: self.design.select(rows) })
    }

    /// Returns whether `metric` can be computed from this kind of prediction.
    pub fn supports(&self, metric: Metric) -> bool {
        metric.inputs().iter().any(|&input| self.supports_input(input))
    }

    fn supports_input(&self, input: InputKind) -> bool {
        match &self.predictions {
            Predictions::Values { .. } => input == InputKind::Values,
            Predictions::Classifier(outputs) => outputs.supports_input(input),
            Predictions::LabelSets(_) => input == InputKind::LabelSets,
            Predictions::Partition(partition) => partition.supports_input(input),
        }
    }

    /// Creates the error of an `operation` that requires another kind of prediction.
    #[cold]
    pub(crate) fn missing_input_error(
        &self,
        operation: &'static str,
        required: InputKind,
    ) -> Error {
        let found = match &self.predictions {
            Predictions::Values { .. } => InputKind::Values,
            Predictions::Classifier(outputs) if outputs.predicted.is_some() => InputKind::Labels,
            Predictions::Classifier(_) => InputKind::Scores,
            Predictions::LabelSets(_) => InputKind::LabelSets,
            Predictions::Partition(partition) if partition.truth.is_some() => InputKind::Clusters,
            Predictions::Partition(_) => InputKind::Features,
        };
        Error::MissingInput { operation, required, found }
    }

    pub(crate) fn get_pairs(&self, operation: &'static str) -> Result<Pairs<'_>> {
        let (truth, predicted) = self
            .as_values()
            .ok_or_else(|| self.missing_input_error(operation, InputKind::Values))?;
        Ok(Pairs { truth, predicted, weights: self.design.combined_weights() })
    }

    pub(crate) fn as_classifier(&self) -> Option<&ClassifierOutputs<'a>> {
        if let Predictions::Classifier(outputs) = &self.predictions { Some(outputs) } else { None }
    }

    pub(crate) fn get_classifier(
        &self,
        operation: &'static str,
        required: InputKind,
    ) -> Result<&ClassifierOutputs<'a>> {
        match &self.predictions {
            Predictions::Classifier(outputs) if outputs.supports_input(required) => Ok(outputs),
            _ => Err(self.missing_input_error(operation, required)),
        }
    }

    /// Returns the number of rows, regardless of their weights and counts.
    pub fn row_count(&self) -> usize {
        self.design.row_count()
    }

    /// Returns the rows' sampling weights.
    pub fn weights(&self) -> Option<FloatColumn<'_>> {
        self.design.weights()
    }

    /// Returns the rows' frequency counts.
    pub fn counts(&self) -> Option<FloatColumn<'_>> {
        self.design.counts()
    }

    /// Returns the sources of dependence that intervals and tests account for.
    pub fn dependence(&self) -> Dependence {
        self.design.to_dependence()
    }

    /// Returns each row's group in the first group column, numbered from 0.
    pub fn groups(&self) -> Option<&[u32]> {
        self.design.groups()
    }

    /// Returns the true and the predicted values of a regression.
    pub fn as_values(&self) -> Option<(FloatColumn<'_>, FloatColumn<'_>)> {
        let Predictions::Values { truth, predicted } = &self.predictions else { return None };
        Some((truth.view(), predicted.view()))
    }

    /// Returns the confusion counts of the label codes.
    ///
    /// # Errors
    ///
    /// If there are no predicted labels.
    pub fn confusion(&self) -> Result<&Confusion<u32>> {
        self.get_classifier("Evaluation::confusion", InputKind::Labels)?.get_confusion(&self.design)
    }

    /// Returns the ranking of the positive class's scores.
    ///
    /// # Errors
    ///
    /// If there are no scores or no positive class, or a score is NaN.
    pub fn ranking(&self) -> Result<&Ranking> {
        self.get_classifier("Evaluation::ranking", InputKind::Scores)?.get_ranking(&self.design)
    }

    /// Sorts the rows once for computing `metric` on many resamples of them. Returns `None` unless
    /// `metric` is ROC AUC or average precision and there is one score per row.
    pub fn presort_area(&self, metric: Metric) -> Option<PresortedArea> {
        let Family::Ranking(RankingFormula::Area(area)) = metric.family() else { return None };
        let Predictions::Classifier(outputs) = &self.predictions else { return None };
        let (Scores::Positive(scores), _) = outputs.view_scores()? else { return None };
        Some(PresortedArea::new(area, &outputs.truth, outputs.positive?, scores, self.weights()))
    }

    /// Returns the predicted probabilities, for measuring their calibration.
    ///
    /// # Errors
    ///
    /// If there are no probabilities, or they are those of an unspecified positive class.
    pub fn forecasts(&self) -> Result<Forecasts<'_>> {
        let outputs = self.get_classifier("Evaluation::forecasts", InputKind::Probabilities)?;
        outputs.to_forecasts(&self.design)
    }

    /// Returns the multilabel counts. A label's code is its index among all labels, ascending.
    ///
    /// # Errors
    ///
    /// If the predictions are not sets of labels.
    pub fn multilabel_counts(&self) -> Result<&Multilabel<u32>> {
        let Predictions::LabelSets(outputs) = &self.predictions else {
            return Err(
                self.missing_input_error("Evaluation::multilabel_counts", InputKind::LabelSets)
            );
        };
        Ok(outputs.get_summary(&self.design))
    }

    /// Returns the counts of each true class in each cluster.
    ///
    /// # Errors
    ///
    /// If the predictions are not clusters with true classes.
    pub fn contingency(&self) -> Result<&Contingency<u32, u32>> {
        if let Predictions::Partition(partition) = &self.predictions
            && let Some(contingency) = partition.get_contingency(&self.design)
        {
            return contingency;
        }
        Err(self.missing_input_error("Evaluation::contingency", InputKind::Clusters))
    }

    /// Computes each row's silhouette coefficient.
    ///
    /// # Errors
    ///
    /// If the predictions are not clusters with features, or as
    /// [`Clusters::silhouette_per_row`].
    pub fn silhouette_per_row(&self) -> Result<Vec<f64>> {
        self.to_clusters("Evaluation::silhouette_per_row")?.silhouette_per_row()
    }

    pub(super) fn to_clusters(&self, operation: &'static str) -> Result<Clusters<'_>> {
        if let Predictions::Partition(partition) = &self.predictions
            && let Some(clusters) = partition.to_clusters(&self.design)
        {
            return clusters;
        }
        Err(self.missing_input_error(operation, InputKind::Features))
    }
}
