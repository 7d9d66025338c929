//! Random data sets on which learners are cross-validated.

use ndarray::{Array1, Array2, ArrayViewMut1, Axis, Slice, aview1};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rand_distr::{LogNormal, StandardNormal, StudentT};
use selection::{Supervised, Target};

use crate::noise::mix_normals;

/// The true coefficients of the first features. Those of any further features are 0.
const COEFFICIENTS: [f64; 4] = [0.4, 0.8, 0.8, 0.4];
const ROWS_PER_GROUP: usize = 5;
/// The correlation, within a group, of the noise and of each feature.
const WITHIN_GROUP_CORRELATION: f64 = 0.5;

/// How the rows of a data set are sampled.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RowDesign {
    Independent,
    /// Independent rows with log-normal sample weights.
    Weighted,
    /// Groups of consecutive rows with correlated noise and features.
    Grouped,
    /// The noise and each feature are AR(1) series with this coefficient.
    Autoregressive(f64),
}

/// The features that a learner is given: all but one.
#[derive(Clone, Copy)]
pub(crate) enum FeatureSet {
    /// Omits a feature with a small coefficient.
    Reference,
    /// Omits the other feature with that coefficient, so the expected score is the same.
    Equivalent,
    /// Omits a feature with a large coefficient.
    Worse,
}

pub(crate) struct TrainingData {
    features: Array2<f64>,
    /// The linear function of the features, plus noise.
    pub(crate) values: Array1<f64>,
    weights: Vec<f64>,
    design: RowDesign,
}

impl TrainingData {
    /// Draws a data set of which each [`FeatureSet`] has `feature_count` features. The noise is
    /// derived from Student's t with `degrees_of_freedom`.
    pub(crate) fn draw(
        row_count: usize,
        feature_count: usize,
        degrees_of_freedom: f64,
        design: RowDesign,
        seed: u64,
    ) -> anyhow::Result<Self> {
        let mut rng = SmallRng::seed_from_u64(seed);
        let shape = (row_count, feature_count + 1);
        let mut features = Array2::from_shape_simple_fn(shape, || rng.sample(StandardNormal));
        let student = StudentT::new(degrees_of_freedom)?;
        let mut noise = Array1::from_shape_simple_fn(row_count, || rng.sample(student));
        for column in features.columns_mut().into_iter().chain([noise.view_mut()]) {
            design.add_dependence(column, &mut rng);
        }
        let informative = features.slice_axis(Axis(1), Slice::from(..COEFFICIENTS.len()));
        let values = informative.dot(&aview1(&COEFFICIENTS)) + noise;
        let weights = rng.sample_iter(LogNormal::new(0.0, 0.5)?).take(row_count).collect();
        Ok(Self { features, values, weights, design })
    }

    pub(crate) fn select_features(&self, feature_set: FeatureSet) -> Array2<f64> {
        let omitted = match feature_set {
            FeatureSet::Reference => 3,
            FeatureSet::Equivalent => 0,
            FeatureSet::Worse => 1,
        };
        let columns = Vec::from_iter((0..self.features.ncols()).filter(|&index| index != omitted));
        self.features.select(Axis(1), &columns)
    }

    /// Adds the weights, groups or times of the design to `target`.
    pub(crate) fn apply_design<T: Supervised>(
        &self,
        target: Target<T>,
    ) -> selection::Result<Target<T>> {
        let rows = 0..self.values.len();
        match self.design {
            RowDesign::Independent => Ok(target),
            RowDesign::Weighted => target.with_weights(&self.weights),
            RowDesign::Grouped => {
                target.with_groups(Vec::from_iter(rows.map(|row| row / ROWS_PER_GROUP)))
            }
            RowDesign::Autoregressive(_) => target.with_times(Vec::from_iter(rows)),
        }
    }
}

impl RowDesign {
    /// Makes the independent values of `column` dependent, and preserves a variance of 1.
    fn add_dependence(self, mut column: ArrayViewMut1<'_, f64>, rng: &mut SmallRng) {
        match self {
            Self::Independent | Self::Weighted => {}
            Self::Grouped => {
                for mut group in column.axis_chunks_iter_mut(Axis(0), ROWS_PER_GROUP) {
                    let effect = rng.sample(StandardNormal);
                    group
                        .mapv_inplace(|value| mix_normals(WITHIN_GROUP_CORRELATION, effect, value));
                }
            }
            Self::Autoregressive(coefficient) => {
                column.accumulate_axis_inplace(Axis(0), |&previous, value| {
                    *value = mix_normals(coefficient.powi(2), previous, *value);
                });
            }
        }
    }
}
