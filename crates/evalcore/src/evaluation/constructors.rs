//! The constructors of [`Evaluation`], one for each kind of prediction.

use std::borrow::Cow;
use std::sync::OnceLock;

use ndarray::{ArrayRef2, ArrayView2, CowArray};

use super::classifier::ClassifierOutputs;
use super::label_sets::LabelSetOutputs;
use super::partition::Partition;
use super::predictions::{Evaluation, Predictions};
use super::scores::{ScoreKind, Scores};
use crate::classification::validate_label_list;
use crate::cow_column::CowColumn;
use crate::interval::SamplingDesign;
use crate::multilabel::LabelSets;
use crate::probability::{argmax_rows, encode_truth_as_columns};
use crate::{Column, Encoded, FloatColumn, InputError, Label, Real, Result};

/// A classifier's predictions with each label encoded as a small integer.
#[derive(Clone, Copy, Debug, Default)]
pub struct EncodedPredictions<'a> {
    /// Each row's true class.
    pub truth: &'a [u32],
    /// Each row's predicted class.
    pub predicted: Option<&'a [u32]>,
    /// Each row's scores, and their kind.
    pub scores: Option<(Scores<'a>, ScoreKind)>,
    /// The positive class, which need not occur.
    pub positive: Option<u32>,
    /// The classes that averages run over, in order. The default is all that occur.
    pub labels: Option<&'a [u32]>,
}

impl<'a> Evaluation<'a> {
    /// Creates an evaluation of predicted values.
    ///
    /// # Errors
    ///
    /// If the columns differ in length.
    pub fn regression(
        truth: &'a (impl Column<Item: Real> + ?Sized),
        predicted: &'a (impl Column<Item: Real> + ?Sized),
    ) -> Result<Self> {
        Self::from_columns(FloatColumn::new(truth), FloatColumn::new(predicted), None)
    }

    pub(crate) fn from_columns(
        truth: FloatColumn<'a>,
        predicted: FloatColumn<'a>,
        weights: Option<FloatColumn<'a>>,
    ) -> Result<Self> {
        InputError::check_length("predicted", predicted.len(), truth.len())?;
        let row_count = truth.len();
        let [truth, predicted] = [truth, predicted].map(CowColumn::Borrowed);
        let mut evaluation = Self::new(Predictions::Values { truth, predicted }, row_count);
        if let Some(weights) = weights {
            evaluation.design.set_weights(weights)?;
        }
        Ok(evaluation)
    }

    /// Creates an evaluation of predicted labels.
    ///
    /// # Errors
    ///
    /// If the columns differ in length.
    pub fn classification<L: Label>(
        truth: impl Column<Item = L>,
        predicted: impl Column<Item = L>,
    ) -> Result<Self> {
        let mut truth = Encoded::new(truth);
        let mut predicted = Encoded::new(predicted);
        let union = Encoded::new([&truth.labels[..], &predicted.labels].concat());
        let (truth_map, predicted_map) = union.codes.split_at(truth.labels.len());
        for (codes, map) in [(&mut truth.codes, truth_map), (&mut predicted.codes, predicted_map)] {
            if map.len() < union.labels.len() {
                codes.iter_mut().for_each(|code| *code = map[*code as usize]);
            }
        }
        let mut outputs = ClassifierOutputs::from_truth(truth.codes, &union.labels);
        outputs.predicted = Some(predicted.codes.into());
        Self::from_classifier(outputs)
    }

    /// Creates an evaluation of the positive class's scores or probabilities.
    ///
    /// # Errors
    ///
    /// If the columns differ in length.
    pub fn scores(
        truth: impl Column<Item: Label>,
        scores: &'a (impl Column<Item: Real> + ?Sized),
    ) -> Result<Self> {
        let truth = Encoded::new(truth);
        let mut outputs = ClassifierOutputs::from_truth(truth.codes, &truth.labels);
        let scores = Scores::Positive(FloatColumn::new(scores));
        outputs.scores = Some((scores.into(), ScoreKind::Probability));
        Self::from_classifier(outputs)
    }

    /// Creates an evaluation of `probabilities`, which has a column for each of `classes`. The
    /// predicted label is the most probable one, the first on a tie.
    ///
    /// # Errors
    ///
    /// If the shapes do not match, a class repeats, or a true label is not in `classes`.
    pub fn probabilities<L: Label>(
        truth: impl Column<Item = L>,
        probabilities: &'a ArrayRef2<f64>,
        classes: impl Column<Item = L>,
    ) -> Result<Self> {
        let truth = encode_truth_as_columns(truth, &classes, probabilities.ncols())?;
        let mut outputs = ClassifierOutputs::from_truth(truth, &classes.to_contiguous());
        outputs.scores =
            Some((Scores::PerClass(probabilities.view()).into(), ScoreKind::Probability));
        outputs.predicted = Some(argmax_rows(probabilities).into());
        Self::from_classifier(outputs)
    }

    /// Creates an evaluation of any predictions of a classifier, without copying them.
    ///
    /// # Errors
    ///
    /// If the columns differ in length, or a code repeats in `encoded.labels`.
    pub fn from_encoded(encoded: EncodedPredictions<'a>) -> Result<Self> {
        encoded.labels.map(validate_label_list).transpose()?;
        Self::from_classifier(ClassifierOutputs {
            truth: encoded.truth.into(),
            predicted: encoded.predicted.map(Cow::from),
            scores: encoded.scores.map(|(scores, kind)| (scores.into(), kind)),
            positive: encoded.positive,
            labels: encoded.labels.map(Cow::from),
            ..ClassifierOutputs::default()
        })
    }

    /// Returns a classifier's predictions as codes.
    pub fn as_encoded(&self) -> Option<EncodedPredictions<'_>> {
        let Predictions::Classifier(outputs) = &self.predictions else { return None };
        Some(EncodedPredictions {
            truth: &outputs.truth,
            predicted: outputs.predicted.as_deref(),
            scores: outputs.view_scores(),
            positive: outputs.positive,
            labels: outputs.labels.as_deref(),
        })
    }

    /// Creates an evaluation of predicted sets of labels.
    ///
    /// # Errors
    ///
    /// If the numbers of rows differ.
    pub fn multilabel<L: Label>(truth: &LabelSets<L>, predicted: &LabelSets<L>) -> Result<Self> {
        let outputs = LabelSetOutputs::new(truth, predicted)?;
        let row_count = outputs.outcomes.row_count();
        Ok(Self::new(Predictions::LabelSets(outputs), row_count))
    }

    /// Creates an evaluation of each row's cluster code, with the true classes, the rows' features
    /// or both.
    ///
    /// # Errors
    ///
    /// If the numbers of rows differ.
    pub fn clustering(
        truth: Option<&'a [u32]>,
        clusters: &'a [u32],
        features: Option<ArrayView2<'a, f64>>,
    ) -> Result<Self> {
        let row_count = clusters.len();
        if let Some(truth) = truth {
            InputError::check_length("truth", truth.len(), row_count)?;
        }
        if let Some(features) = features {
            InputError::check_length("features", features.nrows(), row_count)?;
        }
        let partition = Partition {
            truth: truth.map(Cow::from),
            clusters: clusters.into(),
            features: features.map(CowArray::from),
            contingency: OnceLock::new(),
        };
        Ok(Self::new(Predictions::Partition(partition), row_count))
    }

    fn from_classifier(outputs: ClassifierOutputs<'a>) -> Result<Self> {
        let row_count = outputs.truth.len();
        if let Some(predicted) = &outputs.predicted {
            InputError::check_length("predicted", predicted.len(), row_count)?;
        }
        if let Some((scores, _)) = &outputs.scores {
            InputError::check_length("scores", scores.row_count(), row_count)?;
        }
        Ok(Self::new(Predictions::Classifier(outputs), row_count))
    }

    fn new(predictions: Predictions<'a>, row_count: usize) -> Self {
        Self { predictions, design: SamplingDesign::new(row_count) }
    }
}
