//! Metrics of the distances to and between the clusters' centroids.

use outsample_base::parallel;

use super::clusters::{Clusters, Point, Points};
use crate::summation::sum_simd;
use crate::{Result, Undefined};

/// A cluster's mean, as an offset from one of its rows, so that large features lose no precision.
#[derive(Clone, Default)]
struct Centroid {
    anchor: Vec<f64>,
    offset: Vec<f64>,
    /// The mean distance of the cluster's rows from the centroid.
    radius: f64,
    /// Their mean squared distance.
    variance: f64,
}

impl Centroid {
    fn compute_all(points: &Points<'_>) -> Vec<Self> {
        let mut centroids = vec![Self::default(); points.sizes.len()];
        points.visit(|Point { cluster, weight, features, .. }| {
            let centroid = &mut centroids[cluster];
            let fraction = weight / points.sizes[cluster];
            if centroid.anchor.is_empty() {
                centroid.anchor = features.to_vec();
                centroid.offset = vec![0.0; features.len()];
            }
            for ((offset, anchor), x) in
                centroid.offset.iter_mut().zip(&centroid.anchor).zip(features)
            {
                *offset += fraction * (x - anchor);
            }
        });
        points.visit(|Point { cluster, weight, features, .. }| {
            let centroid = &mut centroids[cluster];
            let fraction = weight / points.sizes[cluster];
            let columns = [features, &centroid.anchor, &centroid.offset];
            let squared = sum_simd(columns, |[x, anchor, offset]| (x - anchor - offset).powi(2));
            centroid.radius += fraction * squared.sqrt();
            centroid.variance += fraction * squared;
        });
        centroids
    }

    fn subtract_from_point(&self, point: &[f64]) -> impl Iterator<Item = f64> {
        point
            .iter()
            .zip(&self.anchor)
            .zip(&self.offset)
            .map(|((x, anchor), offset)| x - anchor - offset)
    }

    fn subtract_from_centroid(&self, other: &Self) -> impl Iterator<Item = f64> {
        self.subtract_from_point(&other.anchor)
            .zip(&other.offset)
            .map(|(difference, offset)| difference + offset)
    }

    /// Returns whether the centroids differ by no more than the rounding of their rows and sums.
    fn coincides_with(&self, other: &Self) -> bool {
        let rounding_scale = 16.0 * (self.radius + other.radius);
        let mut differences = self.subtract_from_centroid(other).zip(&self.anchor);
        differences.all(|(difference, anchor)| {
            difference.abs() <= f64::EPSILON * (anchor.abs() + rounding_scale)
        })
    }
}

impl Clusters<'_> {
    /// Computes the Calinski-Harabasz index of n rows in k clusters: the sum of squares between the
    /// clusters over k - 1, divided by that within them over n - k. Higher is better.
    ///
    /// # Errors
    ///
    /// If there are no rows, or a feature is not finite. Undefined for one cluster, if every row
    /// lies at its centroid, or on weights that are not integers.
    pub fn calinski_harabasz(&self) -> Result<f64> {
        let points = self.to_points()?.require_integer_weights()?;
        let centroids = Centroid::compute_all(&points);
        let row_count = points.sizes.iter().sum::<f64>();
        let cluster_count = centroids.len() as f64;
        let iter_fractions =
            || centroids.iter().zip(points.sizes.iter().map(|size| size / row_count));
        let mut mean =
            Centroid { offset: vec![0.0; points.feature_count()], ..centroids[0].clone() };
        let mut offset = mean.offset.clone();
        for (centroid, fraction) in iter_fractions() {
            offset
                .iter_mut()
                .zip(mean.subtract_from_centroid(centroid))
                .for_each(|(sum, difference)| *sum += fraction * difference);
        }
        mean.offset = offset;
        let squared = |centroid| {
            mean.subtract_from_centroid(centroid)
                .map(|difference| difference * difference)
                .sum::<f64>()
        };
        let between: f64 =
            iter_fractions().map(|(centroid, fraction)| fraction * squared(centroid)).sum();
        match iter_fractions().map(|(centroid, fraction)| fraction * centroid.variance).sum::<f64>()
        {
            0.0 => Err(Undefined::ZeroWithinClusterVariance.into()),
            within => Ok(between / (cluster_count - 1.0) / (within / (row_count - cluster_count))),
        }
    }

    /// Computes the Davies-Bouldin index: the mean, over the clusters, of the largest ratio of two
    /// clusters' radii to the distance between their centroids. Lower is better.
    ///
    /// # Errors
    ///
    /// If there are no rows, or a feature is not finite. Undefined for one cluster, or if two
    /// centroids coincide.
    pub fn davies_bouldin(&self) -> Result<f64> {
        self.compute_davies_bouldin(None)
    }

    /// Computes [`davies_bouldin`](Self::davies_bouldin) without the pairs of clusters whose
    /// centroids coincide.
    ///
    /// # Errors
    ///
    /// If there are no rows, or a feature is not finite. Undefined for one cluster.
    pub fn davies_bouldin_skipping_coincident(&self) -> Result<f64> {
        self.compute_davies_bouldin(Some(0.0))
    }

    /// `coincident_ratio` is the ratio of two clusters whose centroids coincide, if it is defined.
    fn compute_davies_bouldin(&self, coincident_ratio: Option<f64>) -> Result<f64> {
        /// The minimum number of clusters that justifies a parallel task.
        const CLUSTERS_PER_TASK: usize = 64;
        let centroids = Centroid::compute_all(&self.to_points()?);
        let find_max_ratio = |index: usize| {
            let centroid = &centroids[index];
            let mut others = centroids[..index].iter().chain(&centroids[index + 1..]);
            others.try_fold(0.0f64, |max_ratio, other| {
                let distance = centroid
                    .subtract_from_centroid(other)
                    .map(|difference| difference * difference)
                    .sum::<f64>()
                    .sqrt();
                let ratio = if centroid.coincides_with(other) {
                    coincident_ratio?
                } else {
                    (centroid.radius + other.radius) / distance
                };
                Some(max_ratio.max(ratio))
            })
        };
        let parts = parallel::map_blocks(centroids.len(), CLUSTERS_PER_TASK, |indices| {
            indices.map(find_max_ratio).sum::<Option<f64>>()
        });
        let sum = parts.into_iter().sum::<Option<f64>>().ok_or(Undefined::CoincidentCentroids)?;
        Ok(sum / centroids.len() as f64)
    }
}
