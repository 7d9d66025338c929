use ndarray::{Array2, ArrayView2};

use crate::Result;
use crate::algebra::{Reflector, TriangularFactor, with_simd};
use crate::feature_errors::diagnose_non_finite;

/// An orthonormal basis of the span of the centred rows, from a QR factorisation of `Xᵀ`.
///
/// With an L2 penalty, the optimal coefficients lie in that span (the representer theorem). With more
/// features than rows, a solver can therefore use the n coordinates of each row as its features.
pub(crate) struct RowSpace {
    feature_count: usize,
    reflectors: Vec<Reflector>,
    /// The Householder vector of each reflector, without its leading 1.
    householder_vectors: Vec<f64>,
}

impl RowSpace {
    /// Returns the basis and the coordinates of `rows` in it.
    pub(crate) fn new(
        features: ArrayView2<'_, f64>,
        centre: &[f64],
        rows: &[usize],
    ) -> Result<(Self, Array2<f64>)> {
        let mut vectors = Vec::with_capacity(rows.len() * centre.len());
        for &row in rows {
            vectors.extend(features.row(row).iter().zip(centre).map(|(x, centre)| x - centre));
        }
        let mut factor = TriangularFactor::from_diagonal(&vec![0.0; rows.len()]);
        let reflectors = factor.append_rows(&mut vectors);
        if !factor.is_finite() {
            return Err(diagnose_non_finite(features, rows, "the norm of a row"));
        }
        let coordinates =
            Array2::from_shape_vec((rows.len(), rows.len()), factor.to_column_major());
        let basis = Self { feature_count: centre.len(), reflectors, householder_vectors: vectors };
        Ok((basis, coordinates.expect("the factor is square")))
    }

    /// Converts the intercept and coefficients of each function from coordinates to features.
    pub(crate) fn map_to_feature_space(&self, parameters: &[f64]) -> Vec<f64> {
        let map_function = |parameters: &[f64]| {
            let mut mapped = vec![0.0; self.feature_count + 1];
            mapped[0] = parameters[0];
            let vectors = self.householder_vectors.chunks_exact(self.feature_count);
            let reflections = self.reflectors.iter().zip(vectors).zip(&parameters[1..]);
            with_simd(
                #[inline(always)]
                || {
                    for ((reflector, vector), &(mut coordinate)) in reflections.rev() {
                        reflector.apply(vector, &mut coordinate, &mut mapped[1..]);
                    }
                },
            );
            mapped
        };
        parameters.chunks_exact(self.reflectors.len() + 1).flat_map(map_function).collect()
    }
}
