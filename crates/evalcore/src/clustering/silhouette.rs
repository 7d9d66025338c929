//! The silhouette coefficient, from all pairwise distances, none of which is stored.
//!
//! Distances are computed from differences. Norms minus a dot product would lose the distances of
//! near neighbors to cancellation.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use outsample_base::parallel;

use super::clusters::{Clusters, Points};
use crate::Result;

/// The number of points in a block, one in each SIMD lane.
const LANES: usize = 8;
/// The number of other points whose distances to a block are computed at a time.
const TILE_SIZE: usize = 8;
/// The number of points that share one pass over all the others.
const POINTS_PER_TASK: usize = 8 * LANES;

impl Clusters<'_> {
    /// Computes the mean of [`silhouette_per_row`](Self::silhouette_per_row). Higher is better.
    ///
    /// # Errors
    ///
    /// If there are no rows, or a feature is not finite. Undefined for one cluster, or on weights
    /// that are not integers.
    pub fn silhouette(&self) -> Result<f64> {
        let rows = self.silhouette_per_row()?.into_iter().enumerate();
        let weighted =
            rows.map(|(row, value)| (self.get_weight(row) * value, self.get_weight(row)));
        let (sum, weight) = weighted.fold((0.0, 0.0), |sums, row| (sums.0 + row.0, sums.1 + row.1));
        Ok(sum / weight)
    }

    /// Computes each row's `(b - a) / max(a, b)`, where a is its mean distance to the other rows of
    /// its cluster, and b that to the rows of the nearest other cluster. A row that is alone in its
    /// cluster, or has weight 0, is given 0.
    ///
    /// It takes quadratic time and linear memory in the number of rows.
    ///
    /// # Errors
    ///
    /// As [`silhouette`](Self::silhouette).
    pub fn silhouette_per_row(&self) -> Result<Vec<f64>> {
        let points = PointsByCluster::new(&self.to_points()?.require_integer_weights()?);
        let task =
            |members| dispatch!(Level::new(), simd => points.compute_silhouettes(simd, members));
        let parts = parallel::map_blocks(points.members.len(), POINTS_PER_TASK, task);
        let mut values = vec![0.0; self.row_count()];
        for (member, value) in points.members.iter().zip(parts.into_iter().flatten()) {
            values[member.row] = value;
        }
        Ok(values)
    }
}

/// The points, sorted by cluster.
struct PointsByCluster {
    members: Vec<Member>,
    /// The members' features, in tiles of `TILE_SIZE` members in feature-major order.
    features: Vec<[f64; TILE_SIZE]>,
    feature_count: usize,
    sizes: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Member {
    row: usize,
    cluster: usize,
    weight: f64,
    is_last_of_cluster: bool,
}

/// A block of `LANES` points whose distances to all other points are computed together.
struct PointBlock {
    features: Vec<[f64; LANES]>,
    clusters: [usize; LANES],
    /// The sum of the distances to the current cluster.
    distance_sums: [f64; LANES],
    /// The sum of the distances to the member's own cluster.
    intra_cluster_sums: [f64; LANES],
    /// The minimum mean distance to another cluster.
    min_mean_distances: [f64; LANES],
}

impl PointsByCluster {
    fn new(points: &Points<'_>) -> Self {
        let mut members = Vec::new();
        points.visit(|point| {
            members.push(Member {
                row: point.row,
                cluster: point.cluster,
                weight: point.weight,
                is_last_of_cluster: false,
            });
        });
        let mut indices = vec![0; members.last().map_or(0, |last| last.row + 1)];
        members.sort_by_key(|member| member.cluster);
        for cluster in members.chunk_by_mut(|a, b| a.cluster == b.cluster) {
            cluster[cluster.len() - 1].is_last_of_cluster = true;
        }
        members.iter().enumerate().for_each(|(index, member)| indices[member.row] = index);
        let feature_count = points.feature_count();
        let mut features =
            vec![[0.0; TILE_SIZE]; members.len().div_ceil(TILE_SIZE) * feature_count];
        points.visit(|point| {
            let tile = indices[point.row] / TILE_SIZE;
            let slot = indices[point.row] % TILE_SIZE;
            features[tile * feature_count..]
                .iter_mut()
                .zip(point.features)
                .for_each(|(column, &x)| column[slot] = x);
        });
        Self { members, features, feature_count, sizes: points.sizes.clone() }
    }

    /// Creates the block of `members`. Unused lanes repeat the last member.
    fn create_block(&self, members: Range<usize>) -> PointBlock {
        let indices: [usize; LANES] = from_fn(|lane| (members.start + lane).min(members.end - 1));
        let feature = |feature_index: usize| {
            indices.map(|index| {
                self.features[index / TILE_SIZE * self.feature_count + feature_index]
                    [index % TILE_SIZE]
            })
        };
        PointBlock {
            features: (0..self.feature_count).map(feature).collect(),
            clusters: indices.map(|index| self.members[index].cluster),
            distance_sums: [0.0; LANES],
            intra_cluster_sums: [0.0; LANES],
            min_mean_distances: [f64::INFINITY; LANES],
        }
    }

    #[inline(always)]
    fn compute_silhouettes<S: Simd>(&self, simd: S, members: Range<usize>) -> Vec<f64> {
        let mut blocks: Vec<_> = parallel::split_range(members.clone(), LANES)
            .map(|members| self.create_block(members))
            .collect();
        for (others, features) in
            self.members.chunks(TILE_SIZE).zip(self.features.chunks(self.feature_count))
        {
            for block in &mut blocks {
                let mut squares = [f64x8::splat(simd, 0.0); TILE_SIZE];
                // Eight accumulator registers saturate the multipliers, and more would spill.
                let accumulator_count = S::f64s::LEN;
                for first in (0..TILE_SIZE / accumulator_count).map(|pass| pass * accumulator_count)
                {
                    for (block_feature, tile_feature) in block.features.iter().zip(features) {
                        let block_feature = f64x8::from_slice(simd, block_feature);
                        for other in first..first + accumulator_count {
                            let difference = block_feature - tile_feature[other];
                            squares[other] = difference.mul_add(difference, squares[other]);
                        }
                    }
                }
                let mut distance_sums = f64x8::from_slice(simd, &block.distance_sums);
                for (slot, squares) in squares.into_iter().enumerate() {
                    let Some(other) = others.get(slot) else { break };
                    distance_sums = squares.sqrt().mul_add(other.weight, distance_sums);
                    if other.is_last_of_cluster {
                        block.finish_cluster(
                            other.cluster,
                            distance_sums.to_array(),
                            self.sizes[other.cluster],
                        );
                        distance_sums = f64x8::splat(simd, 0.0);
                    }
                }
                distance_sums.store_slice(&mut block.distance_sums);
            }
        }
        let lanes = blocks.iter().flat_map(|block| (0..LANES).map(move |lane| (block, lane)));
        let values = lanes.take(members.len()).map(|(block, lane)| {
            let size = self.sizes[block.clusters[lane]];
            compute_coefficient(
                block.intra_cluster_sums[lane],
                size,
                block.min_mean_distances[lane],
            )
        });
        values.collect()
    }
}

/// Computes a row's silhouette from the sum of its distances within its cluster of `size` rows, and
/// its minimum mean distance to another cluster.
#[inline(always)]
pub(super) fn compute_coefficient(
    intra_cluster_sum: f64,
    size: f64,
    min_mean_distance: f64,
) -> f64 {
    let a = intra_cluster_sum / (size - 1.0);
    let b = min_mean_distance;
    if size == 1.0 || a == b { 0.0 } else { (b - a) / a.max(b) }
}

impl PointBlock {
    /// Records the distance `sums` to a cluster after its last member.
    #[cold]
    fn finish_cluster(&mut self, cluster: usize, sums: [f64; LANES], size: f64) {
        for (lane, sum) in sums.into_iter().enumerate() {
            if self.clusters[lane] == cluster {
                self.intra_cluster_sums[lane] = sum;
            } else {
                self.min_mean_distances[lane] = self.min_mean_distances[lane].min(sum / size);
            }
        }
    }
}
