//! The input of the clustering metrics that use distances.

use std::fmt;

use fearless_simd::{Level, dispatch};
use ndarray::{ArrayRef2, ArrayView2};
use outsample_base::parallel;

use crate::matrix::{Matrix, validate_row};
use crate::summation::power_of_two_scale;
use crate::{Column, Encoded, Error, FloatColumn, InputError, Label, Real, Result, Undefined};

/// Rows of features, each in a cluster, for the metrics that need no truth. Distances are
/// Euclidean.
pub struct Clusters<'a> {
    features: Box<dyn Matrix + 'a>,
    codes: Vec<u32>,
    weights: Option<FloatColumn<'a>>,
}

/// The rows of weight above 0 in two clusters or more, all finite.
pub(super) struct Points<'a> {
    clusters: &'a Clusters<'a>,
    /// For each code, the index of its cluster among those that have weight.
    cluster_indices: Vec<usize>,
    /// Each cluster's weight.
    pub(super) sizes: Vec<f64>,
    /// Keeps squares in range. No metric depends on the features' unit.
    scale: f64,
}

/// One row of [`Points`].
pub(super) struct Point<'a> {
    pub(super) row: usize,
    pub(super) cluster: usize,
    pub(super) weight: f64,
    pub(super) features: &'a [f64],
}

impl<'a> Clusters<'a> {
    /// Borrows `features`, which has a row for each of the labels in `clusters`.
    ///
    /// # Errors
    ///
    /// If the lengths differ, or there is no feature.
    pub fn new(
        features: &'a ArrayRef2<impl Real>,
        clusters: impl Column<Item: Label>,
    ) -> Result<Self> {
        Self::from_view(features.view(), clusters, None)
    }

    pub(crate) fn from_view(
        features: ArrayView2<'a, impl Real>,
        clusters: impl Column<Item: Label>,
        weights: Option<FloatColumn<'a>>,
    ) -> Result<Self> {
        InputError::check_length("clusters", clusters.as_view().len(), features.nrows())?;
        if features.ncols() == 0 {
            return Err(Error::NoFeatures);
        }
        Self { features: Box::new(features), codes: Encoded::new(clusters).codes, weights: None }
            .with_optional_weights(weights)
    }

    /// Sets each row's weight. Weight 0 is an absent row, and weight k is k copies.
    ///
    /// # Errors
    ///
    /// If the length differs, or a weight is negative or not finite.
    pub fn with_weights(self, weights: &'a (impl Column<Item: Real> + ?Sized)) -> Result<Self> {
        self.with_optional_weights(Some(FloatColumn::new(weights)))
    }

    fn with_optional_weights(self, weights: Option<FloatColumn<'a>>) -> Result<Self> {
        weights.map_or(Ok(()), |weights| InputError::check_weights(weights, self.row_count()))?;
        Ok(Self { weights, ..self })
    }

    pub(super) fn row_count(&self) -> usize {
        self.codes.len()
    }

    pub(super) fn get_weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights.at(row))
    }

    pub(super) fn to_points(&self) -> Result<Points<'_>> {
        let code_count = self.codes.iter().max().map_or(0, |&last| last as usize + 1);
        let mut sizes = vec![0.0; code_count];
        let mut max_bits = 0;
        let mut validation = Ok(());
        self.visit(1.0, |Point { row, cluster, weight, features }| {
            sizes[cluster] += weight;
            // Absolute values are ordered as their bits are, with NaN last, and integer comparisons
            // are vectorized.
            let sizes = features.iter().map(|x| x.abs().to_bits() as i64);
            max_bits = dispatch!(Level::new(), _ => sizes.fold(max_bits, i64::max));
            if validation.is_ok() && !f64::from_bits(max_bits as u64).is_finite() {
                validation =
                    validate_row("features", row, features, "a finite number", f64::is_finite);
            }
        });
        validation?;
        let cluster_indices = sizes
            .iter()
            .scan(0, |next, &size| Some(std::mem::replace(next, *next + usize::from(size > 0.0))));
        let cluster_indices = cluster_indices.collect();
        sizes.retain(|&size| size > 0.0);
        match sizes.len() {
            0 => Err(InputError::Empty { argument: "clusters" }.into()),
            1 => Err(Undefined::OneCluster.into()),
            _ if sizes.iter().sum::<f64>().is_infinite() => Err(Undefined::Overflow.into()),
            _ => Ok(Points {
                clusters: self,
                cluster_indices,
                sizes,
                scale: power_of_two_scale(f64::from_bits(max_bits as u64)),
            }),
        }
    }

    /// Calls `visitor` with each row of weight above 0. `Point::cluster` is the row's code here.
    #[inline]
    fn visit(&self, scale: f64, mut visitor: impl FnMut(Point<'_>)) {
        const VALUES_PER_BLOCK: usize = 2048;
        let width = self.features.column_count();
        let mut buffer = Vec::new();
        for rows in parallel::split_range(0..self.row_count(), VALUES_PER_BLOCK / width) {
            let block = self.features.copy_rows(rows.clone(), &mut buffer);
            block.iter_mut().for_each(|value| *value *= scale);
            for (row, features) in rows.zip(block.chunks_exact(width)) {
                let cluster = self.codes[row] as usize;
                let weight = self.get_weight(row);
                if weight > 0.0 {
                    visitor(Point { row, cluster, weight, features });
                }
            }
        }
    }
}

impl Points<'_> {
    pub(super) fn feature_count(&self) -> usize {
        self.clusters.features.column_count()
    }

    /// Returns the points if their weights are integers.
    pub(super) fn require_integer_weights(self) -> Result<Self> {
        let is_integer =
            |weights: FloatColumn<'_>| weights.iter().all(|weight| weight.fract() == 0.0);
        if self.clusters.weights.is_none_or(is_integer) {
            return Ok(self);
        }
        Err(Undefined::FractionalWeights.into())
    }

    #[inline]
    pub(super) fn visit(&self, mut visitor: impl FnMut(Point<'_>)) {
        self.clusters.visit(self.scale, |point| {
            visitor(Point { cluster: self.cluster_indices[point.cluster], ..point });
        });
    }
}

impl fmt::Debug for Clusters<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Clusters").field("rows", &self.row_count()).finish_non_exhaustive()
    }
}
