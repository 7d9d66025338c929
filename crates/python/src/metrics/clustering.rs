//! The kernels of the clustering metrics.

use evalcore::FloatColumn;
use evalcore::clustering::{self, Assignment, Biclusters, Clusters, Distance, EntropyMean};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use outsample_base::ndarray::ArrayView1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::arrays::{
    FloatMatrix, Floats, IntegerColumn, Integers, Vector, match_floats, match_integers,
    view_weights,
};
use super::metric::{Metric, replace_undefined, run_kernel};

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Contingency>()?;
    module.add_function(wrap_pyfunction!(compute_silhouettes, module)?)?;
    module.add_function(wrap_pyfunction!(compute_silhouettes_from_distances, module)?)?;
    module.add_function(wrap_pyfunction!(compute_calinski_harabasz, module)?)?;
    module.add_function(wrap_pyfunction!(compute_davies_bouldin, module)?)?;
    module.add_function(wrap_pyfunction!(compute_bicluster_jaccard, module)?)?;
    module.add_function(wrap_pyfunction!(compute_consensus, module)?)
}

/// A contingency table whose labels are the indices of its rows and columns.
#[pyclass(frozen, module = "outsample.metrics._kernels")]
struct Contingency(clustering::Contingency<u32, u32>);

#[pymethods]
impl Contingency {
    #[new]
    fn new(
        py: Python<'_>,
        truth: Integers<'_>,
        clusters: Integers<'_>,
        weights: Option<Floats<'_>>,
    ) -> PyResult<Self> {
        use clustering::Contingency;
        let weights = view_weights(&weights)?;
        match_integers!((truth.to_column(), clusters.to_column()), (truth, clusters) => {
            run_kernel(py, || {
                let table = match weights {
                    None => Contingency::new(truth, clusters)?,
                    Some(weights) => match_floats!(FloatColumn, weights, weights => {
                        Contingency::weighted(truth, clusters, weights)?
                    }),
                };
                Ok(Self(table.to_indexed()))
            })
        })
    }

    fn get_shape(&self) -> (usize, usize) {
        (self.0.classes().len(), self.0.clusters().len())
    }

    fn compute(&self, py: Python<'_>, metric: &Metric) -> PyResult<f64> {
        run_kernel(py, || self.0.value(metric.0))
    }

    fn compute_v_measure(&self, py: Python<'_>, beta: f64) -> PyResult<f64> {
        run_kernel(py, || self.0.weighted_v_measure(beta))
    }

    /// Computes normalized or adjusted mutual information.
    fn compute_information_ratio(
        &self,
        py: Python<'_>,
        average_method: &str,
        is_adjusted: bool,
    ) -> PyResult<f64> {
        let mean = match average_method {
            "min" => EntropyMean::Min,
            "geometric" => EntropyMean::Geometric,
            "arithmetic" => EntropyMean::Arithmetic,
            "max" => EntropyMean::Max,
            _ => return Err(PyValueError::new_err(format!("unknown mean {average_method:?}"))),
        };
        run_kernel(py, || {
            if is_adjusted {
                self.0.adjusted_mutual_info_with(mean)
            } else {
                self.0.normalized_mutual_info_with(mean)
            }
        })
    }

    fn count_ordered_pairs(&self, py: Python<'_>) -> PyResult<[[u64; 2]; 2]> {
        let pairs = run_kernel(py, || self.0.pair_counts())?;
        let rows = [[pairs.neither, pairs.cluster_only], [pairs.class_only, pairs.both]];
        Ok(rows.map(|row| row.map(|unordered_count| 2 * unordered_count as u64)))
    }
}

fn create_clusters<'a>(
    features: &'a FloatMatrix<'_>,
    codes: ArrayView1<'_, i32>,
) -> evalcore::Result<Clusters<'a>> {
    match_floats!(FloatMatrix, features, features => Clusters::new(features, codes))
}

#[pyfunction]
fn compute_silhouettes<'py>(
    py: Python<'py>,
    features: Floats<'_>,
    codes: PyReadonlyArray1<'_, i32>,
    distance: &str,
) -> PyResult<Vector<'py, f64>> {
    let distance = match distance {
        "euclidean" => None,
        "manhattan" => Some(Distance::Manhattan),
        "cosine" => Some(Distance::Cosine),
        _ => return Err(PyValueError::new_err(format!("unknown distance {distance:?}"))),
    };
    let features = features.to_matrix()?;
    let codes = codes.as_array();
    let values = run_kernel(py, || match distance {
        None => create_clusters(&features, codes)?.silhouette_per_row(),
        Some(distance) => {
            match_floats!(FloatMatrix, features, features => Assignment::new(codes)?.silhouettes(&features, distance))
        }
    })?;
    Ok(values.into_pyarray(py))
}

#[pyfunction]
fn compute_silhouettes_from_distances<'py>(
    py: Python<'py>,
    distances: Floats<'_>,
    codes: PyReadonlyArray1<'_, i32>,
    first_row: usize,
) -> PyResult<Vector<'py, f64>> {
    let distances = distances.to_matrix()?;
    let codes = codes.as_array();
    let values = run_kernel(py, || {
        let assignment = Assignment::new(codes)?;
        match_floats!(FloatMatrix, distances, view => assignment.silhouettes_from_distances(&view, first_row))
    })?;
    Ok(values.into_pyarray(py))
}

#[pyfunction]
fn compute_calinski_harabasz(
    py: Python<'_>,
    features: Floats<'_>,
    codes: PyReadonlyArray1<'_, i32>,
) -> PyResult<f64> {
    let features = features.to_matrix()?;
    let codes = codes.as_array();
    run_kernel(py, || replace_undefined(create_clusters(&features, codes)?.calinski_harabasz()))
}

#[pyfunction]
fn compute_davies_bouldin(
    py: Python<'_>,
    features: Floats<'_>,
    codes: PyReadonlyArray1<'_, i32>,
) -> PyResult<f64> {
    let features = features.to_matrix()?;
    let codes = codes.as_array();
    run_kernel(py, || create_clusters(&features, codes)?.davies_bouldin_skipping_coincident())
}

#[pyfunction]
fn compute_bicluster_jaccard<'py>(
    py: Python<'py>,
    a_rows: PyReadonlyArray2<'_, bool>,
    a_columns: PyReadonlyArray2<'_, bool>,
    b_rows: PyReadonlyArray2<'_, bool>,
    b_columns: PyReadonlyArray2<'_, bool>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let lhs = Biclusters { rows: a_rows.as_array(), columns: a_columns.as_array() };
    let rhs = Biclusters { rows: b_rows.as_array(), columns: b_columns.as_array() };
    Ok(run_kernel(py, || lhs.jaccard(&rhs))?.into_pyarray(py))
}

#[pyfunction]
fn compute_consensus(py: Python<'_>, similarities: PyReadonlyArray2<'_, f64>) -> PyResult<f64> {
    let similarities = similarities.as_array();
    run_kernel(py, || clustering::consensus(&similarities))
}
