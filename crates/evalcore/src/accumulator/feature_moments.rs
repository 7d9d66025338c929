//! The joint moments of a few per-row features, from which an interval follows in one pass.
//!
//! A row's influence value depends on the final estimate, which is unknown during the pass. It is,
//! however, a linear combination of features computed from the estimate so far. So the state holds
//! the second to fourth joint moments of those features, and a linear map updates the features
//! whenever the estimate changes.
//!
//! The terms of that combination can nearly cancel, as in the R² of an almost constant prediction,
//! and fourth powers would amplify the rounding error. The moments are therefore those of an
//! orthonormal basis of the features, maintained as in a tall-skinny QR factorization. Cancellation
//! then occurs only among the features' coordinates in that basis.

use std::ops::Range;

use outsample_base::parallel;

use crate::Result;
use crate::interval::{InfluenceMoments, PowerSums, SamplingDesign};
use crate::summation::{ROWS_PER_BLOCK, ROWS_PER_TASK, sum_simd};

/// The orders of the moments.
const ORDERS: [u32; 3] = [2, 3, 4];

/// The sums over observations of all products of two, three and four weighted features.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct FeatureMoments {
    observation_count: f64,
    /// For each weighted feature, its coordinates in the basis.
    coordinates: Vec<Vector>,
    /// For each order, the symmetric tensor of the basis's moments, in row-major order.
    tensors: [Vector; 3],
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
struct Vector(#[cfg_attr(feature = "serde", serde(with = "crate::serde_float::vec"))] Vec<f64>);

impl FeatureMoments {
    pub(super) fn new(feature_count: usize) -> Self {
        let create_zeros = |order| Vector(vec![0.0; feature_count.pow(order)]);
        let coordinates = vec![create_zeros(1); feature_count];
        Self { observation_count: 0.0, coordinates, tensors: ORDERS.map(create_zeros) }
    }

    /// Summarizes the rows of `design`. `compute_features` returns a column for each of
    /// `feature_count` features, for a range of rows.
    pub(super) fn from_rows(
        design: &SamplingDesign<'_>,
        feature_count: usize,
        compute_features: impl Fn(Range<usize>) -> Result<Vec<Vec<f64>>> + Sync,
    ) -> Result<Self> {
        let merge = |mut merged: Self, other: Result<Self>| {
            merged.merge(other?);
            Ok(merged)
        };
        let summarize_task = |rows| {
            parallel::split_range(rows, ROWS_PER_BLOCK)
                .map(|rows| Ok(Self::from_block(design, rows.clone(), compute_features(rows)?)))
                .try_fold(Self::new(feature_count), merge)
        };
        let tasks = parallel::map_blocks(design.row_count(), ROWS_PER_TASK, summarize_task);
        tasks.into_iter().try_fold(Self::new(feature_count), merge)
    }

    fn from_block(
        design: &SamplingDesign<'_>,
        rows: Range<usize>,
        mut columns: Vec<Vec<f64>>,
    ) -> Self {
        let [weights, mut counts] = [design.weights(), design.counts()].map(|column| {
            Vec::from_iter(rows.clone().map(|row| column.map_or(1.0, |column| column.at(row))))
        });
        for (count, &weight) in counts.iter_mut().zip(&weights) {
            *count = if weight > 0.0 { *count } else { 0.0 };
        }
        for column in &mut columns {
            for ((value, weight), &count) in column.iter_mut().zip(&weights).zip(&counts) {
                // An absent row adds nothing, not even NaN.
                *value = if count > 0.0 { *value * weight } else { 0.0 };
            }
        }
        let coordinates = orthonormalize(&mut columns);
        let tensors = ORDERS.map(|order| sum_products(&columns, &counts, order));
        Self { observation_count: sum_simd([&counts], |[count]| count), coordinates, tensors }
    }

    /// Adds the observations of `other`, whose features must have the same definition.
    pub(super) fn merge(&mut self, other: Self) {
        if self.observation_count == 0.0 {
            *self = other;
            return;
        }
        let feature_count = self.coordinates.len();
        let sides = self.coordinates.iter().zip(&other.coordinates);
        // The merged basis, in terms of the basis of `self` followed by that of `other`.
        let mut basis = Vec::from_iter(sides.map(|(lhs, rhs)| [&lhs.0[..], &rhs.0].concat()));
        self.coordinates = orthonormalize(&mut basis);
        let (lhs_basis, rhs_basis): (Vec<_>, Vec<_>) =
            basis.iter().map(|vector| vector.split_at(feature_count)).unzip();
        for ((lhs, rhs), order) in self.tensors.iter_mut().zip(other.tensors).zip(ORDERS) {
            let lhs_terms = transform_tensor(std::mem::take(&mut lhs.0), order, &lhs_basis);
            let rhs_terms = transform_tensor(rhs.0, order, &rhs_basis);
            lhs.0.extend(lhs_terms.into_iter().zip(rhs_terms).map(|(lhs, rhs)| lhs + rhs));
        }
        self.observation_count += other.observation_count;
    }

    /// Replaces each feature `new` with the sum over `old` of `coefficient(new, old)` times `old`.
    /// A coefficient may be infinite for a feature that is 0 on every row.
    pub(super) fn map_features(&mut self, coefficient: impl Fn(usize, usize) -> f64) {
        let indices = 0..self.coordinates.len();
        let compute_coordinate = |new: usize, axis: usize| {
            let terms = self.coordinates.iter().map(|vector| vector.0[axis]).enumerate();
            terms
                .filter(|&(_, value)| value != 0.0)
                .map(|(old, value)| coefficient(new, old) * value)
                .sum()
        };
        let map_feature =
            |new| Vector(indices.clone().map(|axis| compute_coordinate(new, axis)).collect());
        self.coordinates = indices.clone().map(map_feature).collect();
    }

    /// Returns the order of magnitude of the norm of the weighted `feature`.
    pub(super) fn get_scale(&self, feature: usize) -> f64 {
        find_max_magnitude(&self.coordinates[feature].0)
    }

    /// Returns the moments of an estimate of about this `magnitude` whose influence values are
    /// `slope` times `feature`.
    pub(super) fn to_influence_moments(
        &self,
        feature: usize,
        slope: f64,
        total_weight: f64,
        magnitude: f64,
    ) -> InfluenceMoments {
        let scale = self.get_scale(feature);
        let mut direction = self.coordinates[feature].0.clone();
        divide_unless_zero(&mut direction, scale);
        let [second, third, fourth] = std::array::from_fn(|index| {
            transform_tensor(self.tensors[index].0.clone(), ORDERS[index], &[&direction])[0]
        });
        let sums = PowerSums { unit_count: self.observation_count, second, third, fourth };
        let mut moments = InfluenceMoments::new(magnitude);
        moments.add_power_sums(sums, scale / total_weight * slope);
        moments
    }

    /// Returns whether deserialized moments have these dimensions.
    #[cfg(feature = "serde")]
    pub(super) fn is_valid(&self, feature_count: usize, observation_count: f64) -> bool {
        let mut tensors = self.tensors.iter().zip(ORDERS);
        (self.observation_count - observation_count).abs() <= 1e-9 * observation_count
            && self.coordinates.len() == feature_count
            && self.coordinates.iter().all(|vector| vector.0.len() == feature_count)
            && tensors.all(|(tensor, order)| tensor.0.len() == feature_count.pow(order))
    }
}

/// Replaces `vectors` with an orthonormal basis by the modified Gram-Schmidt process, and returns
/// their coordinates in it. A linearly dependent vector may become 0.
fn orthonormalize(vectors: &mut [Vec<f64>]) -> Vec<Vector> {
    let mut coordinates = vec![Vector(vec![0.0; vectors.len()]); vectors.len()];
    for (index, Vector(coordinates)) in coordinates.iter_mut().enumerate() {
        let (basis, remaining) = vectors.split_at_mut(index);
        let vector = &mut remaining[0];
        for (axis, coordinate) in basis.iter().zip(coordinates.iter_mut()) {
            *coordinate = sum_simd([axis, vector], |[axis, value]| axis * value);
            vector.iter_mut().zip(axis).for_each(|(value, axis)| *value -= *coordinate * axis);
        }
        // Dividing by the maximum first keeps the squares in range.
        let max_magnitude = find_max_magnitude(vector);
        divide_unless_zero(vector, max_magnitude);
        let relative_norm = sum_simd([vector], |[value]| value * value).sqrt();
        divide_unless_zero(vector, relative_norm);
        coordinates[index] = max_magnitude * relative_norm;
    }
    coordinates
}

/// Computes the tensor of the sums over rows of `counts` times each product of `order` columns.
fn sum_products(columns: &[Vec<f64>], counts: &[f64], order: u32) -> Vector {
    let column_count = columns.len();
    let ones = vec![1.0; counts.len()];
    let mut tensor = Vec::new();
    for index in 0..column_count.pow(order) {
        let mut factors = [0, 1, 2, 3].map(|axis| index / column_count.pow(axis) % column_count);
        let factors = &mut factors[..order as usize];
        // By symmetry, each entry equals the one whose factors are in ascending order.
        factors.sort_unstable();
        let sorted_index = factors.iter().fold(0, |index, factor| index * column_count + factor);
        tensor.push(tensor.get(sorted_index).copied().unwrap_or_else(|| {
            let [a, b, c, d] = [0, 1, 2, 3]
                .map(|axis| factors.get(axis).map_or(&ones, |&factor| &columns[factor]));
            sum_simd([counts, a, b, c, d], |[count, a, b, c, d]| count * a * b * c * d)
        }));
    }
    Vector(tensor)
}

/// Multiplies each of the `order` axes of `tensor` by the matrix with these `rows`.
fn transform_tensor(mut tensor: Vec<f64>, order: u32, rows: &[&[f64]]) -> Vec<f64> {
    // Each step transforms the first axis and makes it the last.
    for _ in 0..order {
        let stride = tensor.len() / rows[0].len();
        let mut output = vec![0.0; stride * rows.len()];
        for (new, row) in rows.iter().enumerate() {
            for (factor, values) in row.iter().zip(tensor.chunks(stride)) {
                for (index, value) in values.iter().enumerate() {
                    output[index * rows.len() + new] += factor * value;
                }
            }
        }
        tensor = output;
    }
    tensor
}

fn find_max_magnitude(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |max, value| value.abs().max(max))
}

fn divide_unless_zero(values: &mut [f64], divisor: f64) {
    if divisor != 0.0 {
        values.iter_mut().for_each(|value| *value /= divisor);
    }
}
