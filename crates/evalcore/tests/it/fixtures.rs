//! Reference rows that have every kind of prediction, so that one test can cover the catalog.

use evalcore::multilabel::LabelSets;
use evalcore::{EncodedPredictions, Evaluation, FloatColumn, Metric, ScoreKind, Scores, catalogue};
use ndarray::Array2;
use serde::Deserialize;

#[derive(Clone, Deserialize)]
pub(crate) struct Row {
    pub(crate) value: f64,
    pub(crate) predicted_value: f64,
    pub(crate) label: u32,
    pub(crate) predicted_label: u32,
    pub(crate) score: f64,
    pub(crate) probabilities: Vec<f64>,
    #[serde(rename = "tags")]
    pub(crate) label_sets: Vec<bool>,
    #[serde(rename = "predicted_tags")]
    pub(crate) predicted_label_sets: Vec<bool>,
    pub(crate) features: Vec<f64>,
    pub(crate) weight: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Regression,
    Labels,
    Scores,
    Probabilities,
    #[serde(rename = "tags")]
    LabelSets,
    Clusters,
}

/// One line of what `xtask/scripts/reference_metrics.py` writes.
#[derive(Deserialize)]
pub(crate) struct Case {
    pub(crate) rows: Vec<Row>,
    pub(crate) values: Vec<(Kind, String, f64)>,
    /// The threshold, FPR, TPR, precision and recall at each score.
    pub(crate) curve: Vec<[f64; 5]>,
}

pub(crate) fn load_cases() -> Vec<Case> {
    let lines = include_str!("../reference/metrics.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The rows in columnar form.
pub(crate) struct Columns {
    pub(crate) values: [Vec<f64>; 2],
    pub(crate) labels: [Vec<u32>; 2],
    pub(crate) scores: Vec<f64>,
    pub(crate) probabilities: Array2<f64>,
    pub(crate) label_sets: [LabelSets<usize>; 2],
    pub(crate) features: Array2<f64>,
    pub(crate) weights: Vec<f64>,
    pub(crate) positive: u32,
}

impl Columns {
    pub(crate) fn new(rows: &[Row]) -> Self {
        fn to_matrix<T: Copy>(rows: &[Row], get_field: fn(&Row) -> &[T]) -> Array2<T> {
            let shape = (rows.len(), get_field(&rows[0]).len());
            Array2::from_shape_fn(shape, |(row, column)| get_field(&rows[row])[column])
        }
        let label_sets = [
            to_matrix(rows, |row| &row.label_sets),
            to_matrix(rows, |row| &row.predicted_label_sets),
        ];
        let values: (_, _) = rows.iter().map(|row| (row.value, row.predicted_value)).unzip();
        let labels: (_, _) = rows.iter().map(|row| (row.label, row.predicted_label)).unzip();
        Self {
            values: values.into(),
            labels: labels.into(),
            scores: rows.iter().map(|row| row.score).collect(),
            probabilities: to_matrix(rows, |row| &row.probabilities),
            label_sets: label_sets
                .map(|indicators| LabelSets::from_indicators(indicators.view()).unwrap()),
            features: to_matrix(rows, |row| &row.features),
            weights: rows.iter().map(|row| row.weight).collect(),
            positive: 1,
        }
    }

    /// Returns the evaluation of the predictions of this `kind`, without the weights.
    pub(crate) fn unweighted(&self, kind: Kind) -> Evaluation<'_> {
        let [truth, predicted] = &self.labels;
        let encoded = EncodedPredictions {
            truth,
            positive: Some(self.positive),
            ..EncodedPredictions::default()
        };
        let with_scores = |scores| {
            Evaluation::from_encoded(EncodedPredictions {
                scores: Some((scores, ScoreKind::Probability)),
                ..encoded
            })
        };
        let evaluation = match kind {
            Kind::Regression => Evaluation::regression(&self.values[0], &self.values[1]),
            Kind::Labels => Evaluation::from_encoded(EncodedPredictions {
                predicted: Some(predicted),
                ..encoded
            }),
            Kind::Scores => with_scores(Scores::Positive(FloatColumn::new(&self.scores))),
            Kind::Probabilities => with_scores(Scores::PerClass(self.probabilities.view())),
            Kind::LabelSets => Evaluation::multilabel(&self.label_sets[0], &self.label_sets[1]),
            Kind::Clusters => {
                Evaluation::clustering(Some(truth), predicted, Some(self.features.view()))
            }
        };
        evaluation.unwrap()
    }

    pub(crate) fn weighted(&self, kind: Kind) -> Evaluation<'_> {
        self.unweighted(kind).with_weights(&self.weights).unwrap()
    }

    /// Returns every variant of every metric, with each kind of prediction that it accepts.
    pub(crate) fn list_metrics(&self) -> Vec<(Kind, Metric)> {
        use Kind::*;
        let kinds = [Regression, Labels, Scores, Probabilities, LabelSets, Clusters];
        let supported = kinds.into_iter().flat_map(|kind| {
            let evaluation = self.unweighted(kind);
            list_metric_variants()
                .filter(move |&metric| evaluation.supports(metric))
                .map(move |metric| (kind, metric))
        });
        supported.collect()
    }
}

pub(crate) fn list_metric_variants() -> impl Iterator<Item = Metric> {
    catalogue().iter().flat_map(|entry| entry.variants())
}

/// Returns a deterministic value from 0 to 1 that varies irregularly with `index`.
pub(crate) fn generate_noise(index: usize) -> f64 {
    ((7 * index * index + 13 * index) % 101) as f64 / 101.0
}
