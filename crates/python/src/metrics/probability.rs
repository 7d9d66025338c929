//! The kernels of the metrics of probabilities and decision values.

use evalcore::probability::{Forecasts, multi_hot_deviances};
use evalcore::{FloatColumn, Label};
use numpy::{IntoPyArray, PyReadonlyArray2};
use outsample_base::ndarray::ArrayView1;
use pyo3::prelude::*;

use super::arrays::{
    FloatMatrix, Floats, IntegerColumn, Integers, Vector, convert_label, match_floats,
    match_integers, view_weights,
};
use super::metric::{Metric, compute_explained_fraction, run_kernel};

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(compute_forecast_loss, module)?)?;
    module.add_function(wrap_pyfunction!(compute_forecast_d2, module)?)?;
    module.add_function(wrap_pyfunction!(score_multi_hot, module)?)?;
    module.add_function(wrap_pyfunction!(find_top_k_hits, module)?)
}

/// The true labels, the positive label, the scores and the weights. With a positive label, the
/// scores are a vector. Without one, they are a matrix and each true label is a column index.
#[derive(FromPyObject)]
struct ForecastArrays<'py>(Integers<'py>, Option<i64>, Floats<'py>, Option<Floats<'py>>);

impl ForecastArrays<'_> {
    /// Runs `job` on the forecasts, without the GIL.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(Forecasts<'_>) -> evalcore::Result<T> + Send,
    ) -> PyResult<T> {
        let Self(truth, positive, scores, weights) = self;
        let truth = truth.to_column();
        let scores = scores.to_matrix()?;
        let weights = view_weights(weights)?;
        run_kernel(py, || {
            let first_column = scores.get_column(0);
            let forecasts = match (positive, &truth) {
                (Some(positive), truth) => match_integers!(truth, truth => {
                    let positive = convert_label(*positive)?;
                    match_floats!(FloatColumn, &first_column, view => Forecasts::for_class(truth, view, &positive)?)
                }),
                (None, truth) => {
                    match_integers!(truth, truth => pair_with_matrix(*truth, &scores)?)
                }
            };
            job(match &weights {
                Some(weights) => {
                    match_floats!(FloatColumn, weights, view => forecasts.with_weights(view)?)
                }
                None => forecasts,
            })
        })
    }
}

fn pair_with_matrix<'a, L: Label + Copy + Into<i64>>(
    truth: ArrayView1<'_, L>,
    scores: &'a FloatMatrix<'_>,
) -> evalcore::Result<Forecasts<'a>> {
    let columns = truth.iter().map(|&column| column.into() as u32).collect();
    match_floats!(FloatMatrix, scores, view => Forecasts::from_columns(columns, view))
}

#[pyfunction]
fn compute_forecast_loss(
    py: Python<'_>,
    forecasts: ForecastArrays<'_>,
    metric: &Metric,
    normalize: bool,
) -> PyResult<f64> {
    forecasts.run(py, |forecasts| {
        let forecasts = if metric.0 == evalcore::Metric::Hinge {
            forecasts.logits()
        } else {
            forecasts.allow_any_row_sum()
        };
        let mean = forecasts.mean(metric.0)?;
        mean.value().map(|value| if normalize { value } else { mean.sum() })
    })
}

/// Computes the D² score of the loss `metric`.
#[pyfunction]
fn compute_forecast_d2(
    py: Python<'_>,
    forecasts: ForecastArrays<'_>,
    metric: &Metric,
) -> PyResult<f64> {
    forecasts.run(py, |forecasts| {
        compute_explained_fraction(forecasts.allow_any_row_sum().deviances(metric.0)?, false)
    })
}

/// Returns the mean of the loss `metric` against an indicator matrix, its sum, and its D² score.
#[pyfunction]
fn score_multi_hot(
    py: Python<'_>,
    truth: PyReadonlyArray2<'_, bool>,
    probabilities: Floats<'_>,
    weights: Option<Floats<'_>>,
    metric: &Metric,
) -> PyResult<(f64, f64, f64)> {
    let truth = truth.as_array();
    let probabilities = probabilities.to_matrix()?;
    let weights = view_weights(&weights)?;
    run_kernel(py, || {
        let deviances = match_floats!(FloatMatrix, probabilities, view => {
            multi_hot_deviances(&truth, &view, weights, metric.0)?
        });
        let total_weight = weights
            .map_or(Ok(truth.nrows() as f64), |weights| evalcore::weighted_sum(weights, None))?;
        Ok((
            deviances.model,
            deviances.model * total_weight,
            compute_explained_fraction(deviances, false)?,
        ))
    })
}

/// Returns 1 for each row whose class is among the `k` highest scored, and 0 for the others.
#[pyfunction]
fn find_top_k_hits<'py>(
    py: Python<'py>,
    forecasts: ForecastArrays<'_>,
    k: usize,
) -> PyResult<Vector<'py, f64>> {
    Ok(forecasts.run(py, |forecasts| forecasts.logits().top_k_by_column_order(k))?.into_pyarray(py))
}
