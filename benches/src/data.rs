//! Seeded inputs, which are passed to the peers as `.npy` files.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ndarray::{Array, Array1, Array2, Dimension};
use ndarray_npy::{ReadableElement, WritableElement, read_npy, write_npy};
use outsample::evalcore::probability::{sigmoid, softmax};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;

/// The inputs of one benchmark. Unused arrays are empty.
#[derive(Default)]
pub struct Data {
    pub(crate) truth: Array1<f64>,
    /// Predicted values, or the scores of the positive class.
    pub(crate) predicted: Array1<f64>,
    pub(crate) labels: Array1<i64>,
    pub(crate) predicted_labels: Array1<i64>,
    pub(crate) weights: Array1<f64>,
    pub(crate) groups: Array1<i64>,
    /// Features, or a probability for each class.
    pub(crate) matrix: Array2<f64>,
    /// The test rows of each split, for peers that cannot reproduce the splits.
    pub(crate) test_indices: Array2<i64>,
    /// The directory of the benchmark's files.
    pub(crate) directory: PathBuf,
}

struct Sampler(SmallRng);

impl Sampler {
    fn new(seed: u64) -> Self {
        Self(SmallRng::seed_from_u64(seed))
    }

    fn sample_normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    fn sample_labels(&mut self, row_count: usize, class_count: usize) -> Array1<i64> {
        Array1::from_shape_simple_fn(row_count, || self.0.random_range(0..class_count as i64))
    }

    fn sample_normal_matrix(&mut self, row_count: usize, column_count: usize) -> Array2<f64> {
        Array2::from_shape_simple_fn((row_count, column_count), || self.sample_normal())
    }
}

impl Data {
    /// Generates positive values, and predictions with a relative error of about 10%.
    pub(crate) fn generate_values(row_count: usize) -> Self {
        let mut sampler = Sampler::new(1);
        let truth = Array1::from_shape_simple_fn(row_count, || {
            50.0 * (0.3 * sampler.sample_normal()).exp()
        });
        let predicted = truth.mapv(|truth| truth * (0.1 * sampler.sample_normal()).exp());
        Self { truth, predicted, ..Self::default() }
    }

    /// Generates balanced classes. 80% of the predictions are copied from the truth; the rest are random.
    pub(crate) fn generate_labels(row_count: usize, class_count: usize) -> Self {
        let mut sampler = Sampler::new(2);
        let labels = sampler.sample_labels(row_count, class_count);
        let mut predicted_labels = sampler.sample_labels(row_count, class_count);
        predicted_labels.zip_mut_with(&labels, |predicted, &truth| {
            if sampler.0.random_bool(0.8) {
                *predicted = truth;
            }
        });
        Self { labels, predicted_labels, ..Self::default() }
    }

    /// Generates 30% positives, with distinct probabilities whose AUC is about 0.86.
    pub(crate) fn generate_scores(row_count: usize) -> Self {
        let mut sampler = Sampler::new(3);
        let labels =
            Array1::from_shape_simple_fn(row_count, || i64::from(sampler.0.random_bool(0.3)));
        let predicted =
            labels.mapv(|label| sigmoid(sampler.sample_normal() + 1.5 * label as f64 - 1.0));
        Self { labels, predicted, ..Self::default() }
    }

    /// Generates balanced classes, with a probability for each.
    pub(crate) fn generate_probabilities(row_count: usize, class_count: usize) -> Self {
        let mut sampler = Sampler::new(4);
        let labels = sampler.sample_labels(row_count, class_count);
        let mut matrix = sampler.sample_normal_matrix(row_count, class_count);
        for (mut row, &label) in matrix.outer_iter_mut().zip(&labels) {
            row[label as usize] += 2.0;
            softmax(row.as_slice_mut().expect("the matrix is row-major"));
        }
        Self { labels, matrix, ..Self::default() }
    }

    /// Generates normal features, and a target that is linear in them plus normal noise.
    pub(crate) fn generate_linear(row_count: usize, feature_count: usize) -> Self {
        let mut sampler = Sampler::new(5);
        let matrix = sampler.sample_normal_matrix(row_count, feature_count);
        let slopes = Array1::from_shape_simple_fn(feature_count, || sampler.sample_normal());
        let truth = matrix.dot(&slopes).mapv(|signal| 3.0 + signal + sampler.sample_normal());
        Self { truth, matrix, ..Self::default() }
    }

    /// Generates overlapping normal classes whose centres are about 2.5 standard deviations apart.
    pub(crate) fn generate_blobs(
        row_count: usize,
        feature_count: usize,
        class_count: usize,
    ) -> Self {
        let mut sampler = Sampler::new(6);
        let centers = sampler.sample_normal_matrix(class_count, feature_count)
            * (2.5 / (2.0 * feature_count as f64).sqrt());
        let labels = sampler.sample_labels(row_count, class_count);
        let mut matrix = sampler.sample_normal_matrix(row_count, feature_count);
        for (mut row, &label) in matrix.outer_iter_mut().zip(&labels) {
            row += &centers.row(label as usize);
        }
        Self { labels, matrix, ..Self::default() }
    }

    pub(crate) fn map_scores(mut self, transform: impl Fn(f64) -> f64) -> Self {
        self.predicted.mapv_inplace(transform);
        self
    }

    /// Adds the labels that the scores predict at a threshold of 0.5.
    pub(crate) fn with_predicted_labels(self) -> Self {
        Self { predicted_labels: self.predicted.mapv(|score| i64::from(score >= 0.5)), ..self }
    }

    /// Adds integer weights from 1 to 4, which are also valid as frequency weights.
    pub(crate) fn with_weights(self) -> Self {
        let weights =
            Sampler::new(7).sample_labels(self.row_count(), 4).mapv(|offset| 1.0 + offset as f64);
        Self { weights, ..self }
    }

    /// Assigns the rows to random groups of about ten.
    pub(crate) fn with_groups(self) -> Self {
        Self {
            groups: Sampler::new(8).sample_labels(self.row_count(), self.row_count() / 10),
            ..self
        }
    }

    pub(crate) fn row_count(&self) -> usize {
        self.truth.len().max(self.labels.len())
    }

    /// Writes each non-empty array to `directory`.
    pub(crate) fn save(&self, directory: &Path) -> Result<()> {
        save_array(directory, "truth", &self.truth)?;
        save_array(directory, "predicted", &self.predicted)?;
        save_array(directory, "labels", &self.labels)?;
        save_array(directory, "predicted_labels", &self.predicted_labels)?;
        save_array(directory, "weights", &self.weights)?;
        save_array(directory, "groups", &self.groups)?;
        save_array(directory, "matrix", &self.matrix)?;
        save_array(directory, "test_indices", &self.test_indices)
    }

    pub(crate) fn load(directory: &Path) -> Result<Self> {
        Ok(Self {
            truth: load_array(directory, "truth")?,
            predicted: load_array(directory, "predicted")?,
            labels: load_array(directory, "labels")?,
            predicted_labels: load_array(directory, "predicted_labels")?,
            weights: load_array(directory, "weights")?,
            groups: load_array(directory, "groups")?,
            matrix: load_array(directory, "matrix")?,
            test_indices: load_array(directory, "test_indices")?,
            directory: directory.into(),
        })
    }
}

fn save_array<T: WritableElement, D: Dimension>(
    directory: &Path,
    name: &str,
    array: &Array<T, D>,
) -> Result<()> {
    if !array.is_empty() {
        write_npy(directory.join(name).with_extension("npy"), array)?;
    }
    Ok(())
}

fn load_array<T: ReadableElement + Default, D: Dimension>(
    directory: &Path,
    name: &str,
) -> Result<Array<T, D>> {
    let path = directory.join(name).with_extension("npy");
    Ok(if path.exists() { read_npy(path)? } else { Default::default() })
}
