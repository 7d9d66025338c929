//! Reads one batch of predictions, with class codes that mean the same in every batch.

use std::fmt;

use commands::score::Task;
use commands::{Error, ErrorKind, Result};
use evalcore::probability::argmax_rows;
use evalcore::ranking::ThresholdRule;
use evalcore::{
    Accumulator, EncodedPredictions, Evaluation, FloatColumn, InputKind, Label, ScoreKind, Scores,
};
use numpy::ndarray::Array2;
use outsample_data::{Input, Labels, ReadOptions, Request, Rule, Source, quote};
use selection::{BinaryClasses, Thresholding};
use serde::{Deserialize, Serialize};

const BINARY_CLASSES: BinaryClasses = BinaryClasses { negative: 0, positive: 1 };

/// The settings that decide how a batch is interpreted.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct BatchOptions {
    pub(super) task: Task,
    pub(super) positive: Option<String>,
    pub(super) labels: Vec<String>,
    pub(super) are_logits: bool,
}

/// The form of a batch's predictions.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum OutputKind {
    Predicted,
    Score,
    Probabilities { class_count: usize },
}

impl OutputKind {
    pub(super) fn keyword(self) -> &'static str {
        match self {
            Self::Predicted => "pred",
            Self::Score => "score",
            Self::Probabilities { .. } => "proba",
        }
    }
}

impl fmt::Display for OutputKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Probabilities { class_count } => {
                write!(formatter, "`proba` of {class_count} classes")
            }
            _ => write!(formatter, "`{}`", self.keyword()),
        }
    }
}

/// A label that is equal in all its spellings, such as `1`, `1.0` and `true`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Class<'a> {
    Integer(i64),
    Text(&'a str),
}

impl<'a> Class<'a> {
    fn parse(text: &'a str) -> Self {
        let boolean = text.to_ascii_lowercase().parse::<bool>().ok().map(i64::from);
        let integer = text.strip_suffix(".0").unwrap_or(text).parse().ok();
        integer.or(boolean).map_or(Self::Text(text), Self::Integer)
    }

    fn parse_each(texts: &'a [String]) -> Vec<Self> {
        texts.iter().map(|text| Self::parse(text)).collect()
    }
}

impl Label for Class<'_> {
    fn name(&self) -> String {
        match self {
            Self::Integer(integer) => integer.to_string(),
            Self::Text(text) => (*text).to_owned(),
        }
    }

    fn as_integer(&self) -> Option<i64> {
        if let Self::Integer(integer) = self { Some(*integer) } else { None }
    }
}

/// The columns of one call of `update`.
pub(super) struct Batch {
    pub(super) kind: OutputKind,
    columns: Columns,
    weights: Option<Vec<f64>>,
    are_logits: bool,
}

enum Columns {
    Values {
        truth: Vec<f64>,
        predicted: Vec<f64>,
    },
    Labels {
        truth: Labels,
        predicted: Labels,
    },
    /// The truth is 1 for the positive class, and 0 for any other.
    Scores {
        truth: Vec<u32>,
        scores: Vec<f64>,
    },
    /// A class's code is the index of its column.
    Probabilities {
        truth: Vec<u32>,
        matrix: Array2<f64>,
        positive: Option<u32>,
    },
}

impl BatchOptions {
    /// Applies `positive` and `labels` to `sums`, unless batches of this `kind` are encoded with them.
    pub(super) fn configure_classes(
        &self,
        mut sums: Accumulator,
        kind: OutputKind,
    ) -> Result<Accumulator> {
        if kind == OutputKind::Predicted {
            if let Some(label) = &self.positive {
                sums = sums.with_positive(&Class::parse(label))?;
            }
            if !self.labels.is_empty() {
                sums = sums.with_labels(&Class::parse_each(&self.labels))?;
            }
        }
        Ok(sums)
    }

    pub(super) fn read_batch(&self, input: Input) -> Result<Batch> {
        let mut source = Source::open([input], &ReadOptions::default())?;
        let mut request = Request::new();
        let weights =
            source.find_column("weight").map(|column| request.numbers(column, Rule::Weight));
        let mut table;
        let mut kind = OutputKind::Predicted;
        let columns = if self.task == Task::Regression {
            let [truth, predicted] =
                ["truth", "pred"].map(|column| request.numbers(column, Rule::Finite));
            table = source.read(&request)?;
            Columns::Values { truth: table.take(truth), predicted: table.take(predicted) }
        } else if source.find_column("pred").is_some() {
            let [truth, predicted] = ["truth", "pred"].map(|column| request.labels(column));
            table = source.read(&request)?;
            let [truth, predicted] = [truth, predicted].map(|handle| table.take(handle));
            if predicted.is_fractional() && !truth.is_fractional() {
                let error = Error::new(
                    ErrorKind::LabelMismatch,
                    "`pred` has fractions, which look like scores",
                );
                return Err(error.with_hint("pass them as `score`"));
            }
            Columns::Labels { truth, predicted }
        } else if source.find_column("score").is_some() {
            let truth = request.labels("truth");
            let scores = request.numbers("score", Rule::Extended);
            table = source.read(&request)?;
            kind = OutputKind::Score;
            Columns::Scores {
                truth: self.binarize_truth(&table.take(truth))?,
                scores: table.take(scores),
            }
        } else {
            let truth = request.labels("truth");
            let matrix = request.list("proba", Rule::Extended);
            table = source.read(&request)?;
            let matrix = table.take(matrix);
            kind = OutputKind::Probabilities { class_count: matrix.ncols() };
            self.encode_by_column(&table.take(truth), matrix)?
        };
        Ok(Batch {
            kind,
            columns,
            weights: weights.map(|handle| table.take(handle)),
            are_logits: self.are_logits,
        })
    }

    fn binarize_truth(&self, truth: &Labels) -> Result<Vec<u32>> {
        let classes = Class::parse_each(&truth.names);
        let positive_index = match &self.positive {
            Some(label) => classes.iter().position(|class| *class == Class::parse(label)),
            None => Label::find_default_positive(&classes)
                .ok_or(evalcore::Error::PositiveClassRequired)?,
        };
        Ok(truth.codes.iter().map(|&code| (Some(code as usize) == positive_index).into()).collect())
    }

    fn encode_by_column(&self, truth: &Labels, matrix: Array2<f64>) -> Result<Columns> {
        let mismatch_error = |message: String| {
            Error::new(ErrorKind::LabelMismatch, message)
                .with_hint("give the accumulator the label of each column as `labels`")
        };
        let classes = match &self.labels[..] {
            [] => (0..matrix.ncols() as i64).map(Class::Integer).collect(),
            labels => Class::parse_each(labels),
        };
        if classes.len() != matrix.ncols() {
            return Err(mismatch_error(format!(
                "`proba` has {} columns for {} labels",
                matrix.ncols(),
                classes.len()
            )));
        }
        let find_column = |label: &String| {
            let class = Class::parse(label);
            let index = classes.iter().position(|other| *other == class);
            index.map(|index| index as u32).ok_or_else(|| {
                mismatch_error(format!("`proba` has no column for {}", quote(label)))
            })
        };
        let column_by_code = truth.names.iter().map(find_column).collect::<Result<Vec<_>>>()?;
        let default_positive =
            Label::find_default_positive(&classes).flatten().map(|index| index as u32);
        let positive = self.positive.as_ref().map(find_column).transpose()?.or(default_positive);
        let truth = truth.codes.iter().map(|&code| column_by_code[code as usize]).collect();
        Ok(Columns::Probabilities { truth, matrix, positive })
    }
}

impl Batch {
    pub(super) fn add_to(&self, sums: &mut Accumulator) -> Result<()> {
        let score_kind = if self.are_logits { ScoreKind::Logit } else { ScoreKind::Probability };
        let predicted;
        let evaluation = match &self.columns {
            Columns::Values { truth, predicted } => Evaluation::regression(truth, predicted),
            Columns::Labels { truth, predicted } => {
                Evaluation::classification(list_classes(truth), list_classes(predicted))
            }
            Columns::Scores { truth, scores } => {
                let requires_labels = sums
                    .metrics()
                    .iter()
                    .any(|metric| metric.inputs().contains(&InputKind::Labels));
                if requires_labels
                    && !self.are_logits
                    && scores.iter().any(|score| !(0.0..=1.0).contains(score))
                {
                    let message =
                        "`score` must be a probability, to be converted to a label at 0.5";
                    let hint = "pass `logits=True` to the accumulator if the scores are logits";
                    return Err(Error::new(ErrorKind::InvalidProbability, message).with_hint(hint));
                }
                let thresholding =
                    Thresholding::new(ThresholdRule::Fixed(0.5)).logits(self.are_logits);
                predicted = thresholding.predict(truth, scores, BINARY_CLASSES)?.predicted;
                Evaluation::from_encoded(EncodedPredictions {
                    truth,
                    predicted: Some(&predicted),
                    scores: Some((Scores::Positive(FloatColumn::new(scores)), score_kind)),
                    positive: Some(BINARY_CLASSES.positive),
                    labels: None,
                })
            }
            Columns::Probabilities { truth, matrix, positive } => {
                predicted = argmax_rows(matrix);
                Evaluation::from_encoded(EncodedPredictions {
                    truth,
                    predicted: Some(&predicted),
                    scores: Some((Scores::PerClass(matrix.view()), score_kind)),
                    positive: *positive,
                    labels: None,
                })
            }
        }?;
        Ok(match &self.weights {
            Some(weights) => sums.update(&evaluation.with_weights(weights)?),
            None => sums.update(&evaluation),
        }?)
    }
}

fn list_classes(labels: &Labels) -> Vec<Class<'_>> {
    let classes = Class::parse_each(&labels.names);
    labels.codes.iter().map(|&code| classes[code as usize]).collect()
}
