//! Simulated prediction tasks.

use evalcore::multilabel::LabelSets;
use evalcore::probability::{sigmoid, softmax};
use evalcore::{EncodedPredictions, Evaluation, FloatColumn, Result, ScoreKind, Scores};
use ndarray::Array2;
use rand::Rng;
use rand::distr::weighted::WeightedIndex;
use rand_distr::{ChiSquared, Exp1, StandardNormal};

use crate::noise::RowNoise;

/// A kind of target and the quality of its predictions. A `separation` is the distance between the
/// mean scores of true and false labels, in standard deviations.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Task {
    /// A positive target of variance 1. `error_scale` is the standard deviation of the errors.
    Regression { errors: ErrorDistribution, error_scale: f64 },
    /// Two classes. The logits are calibrated if `logit_scale` is 1, and overconfident above it.
    Binary { positive_fraction: f64, separation: f64, logit_scale: f64 },
    /// Equally frequent classes with calibrated probabilities.
    Multiclass { class_count: usize, separation: f64 },
    /// Predicted labels only. The frequency of class k is proportional to k^-`zipf_exponent`. A
    /// prediction is correct if the noise is below `threshold` plus an offset that falls with k.
    ManyClasses { class_count: usize, zipf_exponent: f64, threshold: f64 },
    /// Five ordered grades. `error_scale` is the standard deviation of a prediction before it is
    /// rounded, and `random_fraction` of the predictions are uniformly random.
    Ordinal { error_scale: f64, random_fraction: f64 },
    /// Six labels, each on 20 to 45% of the rows.
    Multilabel { separation: f64 },
    /// Up to three true labels a row, with frequencies as in `ManyClasses`.
    ManyLabels { label_count: usize, zipf_exponent: f64, threshold: f64 },
}

/// The distribution of a regression's errors.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ErrorDistribution {
    Normal,
    Laplace,
    /// Student's t on 5 degrees of freedom, whose square has a variance but no third moment.
    StudentT,
    /// Normal, rounded to a multiple of this step, so that errors tie.
    Rounded(f64),
}

impl Task {
    pub(crate) const fn regression(errors: ErrorDistribution, error_scale: f64) -> Self {
        Self::Regression { errors, error_scale }
    }

    pub(crate) const fn binary(positive_fraction: f64, separation: f64) -> Self {
        Self::Binary { positive_fraction, separation, logit_scale: 1.0 }
    }

    pub(crate) const fn multiclass(class_count: usize, separation: f64) -> Self {
        Self::Multiclass { class_count, separation }
    }

    pub(crate) const fn many_classes(
        class_count: usize,
        zipf_exponent: f64,
        threshold: f64,
    ) -> Self {
        Self::ManyClasses { class_count, zipf_exponent, threshold }
    }

    pub(crate) const fn many_labels(
        label_count: usize,
        zipf_exponent: f64,
        threshold: f64,
    ) -> Self {
        Self::ManyLabels { label_count, zipf_exponent, threshold }
    }

    /// Returns the fraction of the rows in the rarest class, by which a sample counts as small.
    pub(crate) fn min_class_fraction(self) -> f64 {
        match self {
            // Rare classes are the subject of these two tasks, so the goal applies to them.
            Self::Regression { .. } | Self::ManyClasses { .. } | Self::ManyLabels { .. } => 1.0,
            Self::Binary { positive_fraction, .. } => positive_fraction,
            Self::Multiclass { class_count, .. } => 1.0 / class_count as f64,
            Self::Ordinal { .. } | Self::Multilabel { .. } => 0.2,
        }
    }

    /// Generates the population of model 0 or 1. Samples are drawn from it with replacement, so its
    /// value of a metric is exactly the true value.
    pub(crate) fn generate_population(
        self,
        model_index: usize,
        row_count: usize,
    ) -> Result<Evaluation<'static>> {
        self.generate((0..row_count).map(|row| RowNoise::from_population(row, model_index)))
    }

    /// Generates the truth and the prediction of one row for each item of `noise`.
    pub(crate) fn generate(
        self,
        noise: impl ExactSizeIterator<Item = RowNoise>,
    ) -> Result<Evaluation<'static>> {
        let all_rows: Vec<usize> = (0..noise.len()).collect();
        match self {
            Self::Regression { errors, error_scale } => {
                let (truth, predicted): (Vec<_>, Vec<_>) =
                    noise.map(|noise| sample_regression(noise, errors, error_scale)).unzip();
                Evaluation::regression(&truth, &predicted)?.select(&all_rows)
            }
            Self::Binary { positive_fraction, separation, logit_scale } => {
                let (truth, probabilities): (Vec<_>, Vec<_>) = noise
                    .map(|noise| sample_binary(noise, positive_fraction, separation))
                    .map(|(class, logit)| (class, sigmoid(logit_scale * logit)))
                    .unzip();
                // A rare class gets a lower threshold, as it would in practice.
                let threshold = (positive_fraction / 2.0).sqrt();
                let predicted: Vec<_> =
                    probabilities.iter().map(|&p| u32::from(p > threshold)).collect();
                let scores = Scores::Positive(FloatColumn::new(&probabilities));
                let predictions = EncodedPredictions {
                    truth: &truth,
                    predicted: Some(&predicted),
                    scores: Some((scores, ScoreKind::Probability)),
                    positive: Some(1),
                    labels: None,
                };
                Evaluation::from_encoded(predictions)?.select(&all_rows)
            }
            Self::Multiclass { class_count, separation } => {
                let (truth, probabilities): (Vec<_>, Vec<_>) =
                    noise.map(|noise| sample_multiclass(noise, class_count, separation)).unzip();
                let matrix = Array2::from_shape_fn((truth.len(), class_count), |(row, class)| {
                    probabilities[row][class]
                });
                Evaluation::probabilities(&truth, &matrix, Vec::from_iter(0..class_count))?
                    .select(&all_rows)
            }
            Self::ManyClasses { class_count, zipf_exponent, threshold } => {
                let classifier = ZipfClassifier::new(class_count, zipf_exponent, threshold);
                let (truth, predicted): (Vec<_>, Vec<_>) =
                    noise.map(|mut noise| classifier.sample(&mut noise)).unzip();
                Evaluation::classification(&truth, &predicted)
            }
            Self::Ordinal { error_scale, random_fraction } => {
                let (truth, predicted): (Vec<_>, Vec<_>) =
                    noise.map(|noise| sample_ordinal(noise, error_scale, random_fraction)).unzip();
                Evaluation::classification(&truth, &predicted)
            }
            Self::Multilabel { separation } => {
                let (truth, predicted): (Vec<_>, Vec<_>) =
                    noise.map(|noise| sample_multilabel(noise, separation)).unzip();
                Evaluation::multilabel(&LabelSets::new(truth), &LabelSets::new(predicted))
            }
            Self::ManyLabels { label_count, zipf_exponent, threshold } => {
                let classifier = ZipfClassifier::new(label_count, zipf_exponent, threshold);
                let (truth, predicted): (Vec<Vec<_>>, Vec<Vec<_>>) = noise
                    .map(|mut noise| (0..3).map(|_| classifier.sample(&mut noise)).unzip())
                    .unzip();
                Evaluation::multilabel(&LabelSets::new(truth), &LabelSets::new(predicted))
            }
        }
    }
}

/// Returns a true and a predicted value.
fn sample_regression(mut noise: RowNoise, errors: ErrorDistribution, scale: f64) -> (f64, f64) {
    let truth = 30.0 + noise.rng.sample::<f64, _>(StandardNormal);
    let error = scale * noise.sample_normal();
    match errors {
        ErrorDistribution::Normal => (truth, truth + error),
        ErrorDistribution::Laplace => (truth, truth + error * f64::sqrt(noise.rng.sample(Exp1))),
        ErrorDistribution::StudentT => {
            let chi_squared = noise.rng.sample(ChiSquared::new(5.0).expect("5 is positive"));
            (truth, truth + error * f64::sqrt(3.0 / chi_squared))
        }
        ErrorDistribution::Rounded(step) => {
            (truth.round(), truth.round() + (error / step).round() * step)
        }
    }
}

/// Returns a class and the calibrated logit of class 1.
fn sample_binary(mut noise: RowNoise, positive_fraction: f64, separation: f64) -> (u32, f64) {
    let class = u32::from(noise.rng.random_bool(positive_fraction));
    let score = noise.sample_normal() + separation * (f64::from(class) - 0.5);
    (class, separation * score + (positive_fraction / (1.0 - positive_fraction)).ln())
}

/// Returns a class and the calibrated probability of each class.
fn sample_multiclass(
    mut noise: RowNoise,
    class_count: usize,
    separation: f64,
) -> (usize, Vec<f64>) {
    let class = noise.rng.random_range(0..class_count);
    let mut probabilities: Vec<f64> = (0..class_count)
        .map(|index| separation * (noise.sample_normal() + separation * f64::from(index == 0)))
        .collect();
    probabilities.rotate_right(class);
    softmax(&mut probabilities);
    (class, probabilities)
}

/// Returns a true and a predicted grade.
fn sample_ordinal(mut noise: RowNoise, error_scale: f64, random_fraction: f64) -> (u32, u32) {
    let grade = noise.rng.random_range(0..5);
    let random_grade = noise.rng.random_range(0..5);
    let score = f64::from(grade) + error_scale * noise.sample_normal();
    let is_random = noise.rng.random_bool(random_fraction);
    (grade, if is_random { random_grade } else { score.round().clamp(0.0, 4.0) as u32 })
}

/// Returns a true and a predicted set of labels.
fn sample_multilabel(mut noise: RowNoise, separation: f64) -> (Vec<u32>, Vec<u32>) {
    let truth: Vec<u32> =
        (0..6).filter(|&label| noise.rng.random_bool(0.2 + 0.05 * f64::from(label))).collect();
    let is_predicted = |label: &u32| {
        noise.sample_normal() + separation * f64::from(truth.contains(label)) > separation / 2.0
    };
    let predicted = (0..6).filter(is_predicted).collect();
    (truth, predicted)
}

/// A classifier of classes with Zipf frequencies, which is less accurate on rare classes.
struct ZipfClassifier {
    classes: WeightedIndex<f64>,
    class_count: usize,
    threshold: f64,
}

impl ZipfClassifier {
    fn new(class_count: usize, zipf_exponent: f64, threshold: f64) -> Self {
        let frequencies = (1..=class_count).map(|rank| (rank as f64).powf(-zipf_exponent));
        let classes = WeightedIndex::new(frequencies).expect("frequencies are positive");
        Self { classes, class_count, threshold }
    }

    /// Returns a true and a predicted class. Half of the errors predict the next class, and the
    /// others a class drawn by frequency.
    fn sample(&self, noise: &mut RowNoise) -> (usize, usize) {
        let class = noise.rng.sample(&self.classes);
        let random_class = noise.rng.sample(&self.classes);
        let is_next_class = noise.rng.random_bool(0.5);
        let offset = 0.5 - class as f64 / self.class_count as f64;
        if noise.sample_normal() < self.threshold + offset {
            (class, class)
        } else if is_next_class {
            (class, (class + 1) % self.class_count)
        } else {
            (class, random_class)
        }
    }
}
