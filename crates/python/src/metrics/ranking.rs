//! The kernels of the ranking metrics and curves.

use evalcore::FloatColumn;
use evalcore::label_ranking::{LabelRanking, Ties};
use evalcore::ranking::{self, ThresholdCounts};
use numpy::{IntoPyArray, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::arrays::{
    FloatMatrix, Floats, IntegerColumn, Integers, Vector, convert_label, match_floats,
    match_integers, view_weights,
};
use super::metric::{replace_undefined, run_kernel};
use crate::runtime::run_detached;

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Ranking>()?;
    module.add_function(wrap_pyfunction!(compute_trapezoid_area, module)?)?;
    module.add_function(wrap_pyfunction!(score_label_rankings, module)?)?;
    module.add_function(wrap_pyfunction!(compute_dcg, module)?)
}

/// Sorted scores of a binary target.
#[pyclass(frozen, module = "outsample.metrics._kernels")]
struct Ranking(ranking::Ranking);

/// Decides whether to drop the second of three consecutive points.
type DropRule = fn([&ThresholdCounts; 3]) -> bool;

fn has_equal_steps([previous, point, next]: [&ThresholdCounts; 3]) -> bool {
    previous.threshold.is_finite()
        && point.true_positives - previous.true_positives
            == next.true_positives - point.true_positives
        && point.false_positives - previous.false_positives
            == next.false_positives - point.false_positives
}

fn has_constant_recall([previous, _, next]: [&ThresholdCounts; 3]) -> bool {
    previous.true_positives == next.true_positives
}

impl Ranking {
    /// Returns `N` columns with the `coordinates` of each point, from the threshold infinity down.
    /// It omits a point if they are `None`, or if `drop_rule` applies.
    fn build_columns<const N: usize>(
        &self,
        drop_rule: Option<DropRule>,
        coordinates: impl Fn(&ThresholdCounts) -> Option<[f64; N]>,
    ) -> [Vec<f64>; N] {
        let mut columns =
            std::array::from_fn(|_| Vec::with_capacity(self.0.distinct_score_count() + 1));
        let mut push = |point: &ThresholdCounts| {
            for (column, value) in columns.iter_mut().zip(coordinates(point).into_iter().flatten())
            {
                column.push(value);
            }
        };
        let mut previous = None;
        let last = self.0.threshold_counts().reduce(|point, next| {
            if !drop_rule
                .zip(previous)
                .is_some_and(|(should_drop, previous)| should_drop([&previous, &point, &next]))
            {
                push(&point);
            }
            previous = Some(point);
            next
        });
        last.iter().for_each(push);
        columns.iter_mut().for_each(Vec::shrink_to_fit);
        columns
    }
}

/// Runs `job` without the GIL, and converts its columns to arrays.
fn compute_arrays<const N: usize>(
    py: Python<'_>,
    job: impl FnOnce() -> [Vec<f64>; N] + Send,
) -> PyResult<[Vector<'_, f64>; N]> {
    Ok(run_detached(py, || Ok(job()))?.map(|column| column.into_pyarray(py)))
}

#[pymethods]
impl Ranking {
    #[new]
    fn new(
        py: Python<'_>,
        truth: Integers<'_>,
        positive: i64,
        scores: Floats<'_>,
        weights: Option<Floats<'_>>,
    ) -> PyResult<Self> {
        use ranking::Ranking;
        let truth = truth.to_column();
        let scores = scores.to_column()?;
        let weights = view_weights(&weights)?;
        run_kernel(py, || {
            match_integers!(truth, truth => match_floats!(FloatColumn, scores, scores => {
                let positive = convert_label(positive)?;
                match weights {
                    None => Ranking::for_class(truth, scores, &positive),
                    Some(weights) => match_floats!(FloatColumn, weights, weights => {
                        Ranking::weighted_for_class(truth, scores, &positive, weights)
                    }),
                }
            }))
        })
        .map(Self)
    }

    fn compute_roc_auc(&self, py: Python<'_>, max_fpr: f64) -> PyResult<f64> {
        run_kernel(py, || {
            replace_undefined(if max_fpr == 1.0 {
                self.0.roc_auc()
            } else {
                self.0.partial_roc_auc(max_fpr)
            })
        })
    }

    fn compute_average_precision(&self, py: Python<'_>) -> PyResult<f64> {
        run_kernel(py, || replace_undefined(self.0.average_precision()))
    }

    /// Returns the false positive rates, the true positive rates and the descending thresholds.
    fn compute_roc_curve<'py>(
        &self,
        py: Python<'py>,
        drop_intermediate: bool,
    ) -> PyResult<[Vector<'py, f64>; 3]> {
        compute_arrays(py, || {
            self.build_columns(drop_intermediate.then_some(has_equal_steps), |point| {
                Some([
                    point.fpr().unwrap_or(f64::NAN),
                    point.tpr().unwrap_or(f64::NAN),
                    point.threshold,
                ])
            })
        })
    }

    /// Returns the precisions, the recalls and the ascending thresholds. The last point has
    /// precision 1, recall 0 and no threshold.
    fn compute_precision_recall_curve<'py>(
        &self,
        py: Python<'py>,
        drop_intermediate: bool,
    ) -> PyResult<[Vector<'py, f64>; 3]> {
        let drop_rule: DropRule =
            |points| points[0].threshold.is_finite() && has_constant_recall(points);
        compute_arrays(py, || {
            let mut columns = self.build_columns(drop_intermediate.then_some(drop_rule), |point| {
                Some(match point.precision() {
                    Some(precision) => {
                        [precision, point.tpr().unwrap_or(f64::NAN), point.threshold]
                    }
                    None => [1.0, 0.0, point.threshold],
                })
            });
            columns.iter_mut().for_each(|column| column.reverse());
            columns[2].pop();
            columns
        })
    }

    /// Returns the false positive rates, the false negative rates and the ascending thresholds,
    /// without the points that extend the curve along an axis.
    fn compute_det_curve<'py>(
        &self,
        py: Python<'py>,
        drop_intermediate: bool,
    ) -> PyResult<[Vector<'py, f64>; 3]> {
        compute_arrays(py, || {
            let columns =
                self.build_columns(drop_intermediate.then_some(has_constant_recall), |point| {
                    Some([
                        point.fpr().unwrap_or(f64::NAN),
                        point.fnr().unwrap_or(f64::NAN),
                        point.threshold,
                    ])
                });
            let first = columns[0].partition_point(|&fpr| fpr == 0.0 || fpr.is_nan()) - 1;
            let last = columns[1].partition_point(|&fnr| fnr > 0.0).max(first);
            columns.map(|mut column| {
                column.truncate(last + 1);
                column.reverse();
                column.truncate(last + 1 - first);
                column
            })
        })
    }

    /// Returns TN, FP, FN, TP and the descending thresholds.
    fn compute_counts<'py>(&self, py: Python<'py>) -> PyResult<[Vector<'py, f64>; 5]> {
        compute_arrays(py, || {
            self.build_columns(None, |point| {
                let counts = [
                    point.true_negatives(),
                    point.false_positives,
                    point.false_negatives(),
                    point.true_positives,
                    point.threshold,
                ];
                point.threshold.is_finite().then_some(counts)
            })
        })
    }
}

#[pyfunction]
fn compute_trapezoid_area(py: Python<'_>, x: Floats<'_>, y: Floats<'_>) -> PyResult<f64> {
    let x = x.to_column()?;
    let y = y.to_column()?;
    run_kernel(py, || ranking::trapezoid_area(x, y))
}

/// Computes each row's `coverage`, `loss` or `average_precision`.
#[pyfunction]
fn score_label_rankings<'py>(
    py: Python<'py>,
    name: &str,
    truth: PyReadonlyArray2<'_, bool>,
    scores: Floats<'_>,
) -> PyResult<Vector<'py, f64>> {
    let score_rows: fn(&LabelRanking<'_>) -> Vec<f64> = match name {
        "coverage" => |ranking| ranking.coverage(),
        "loss" => |ranking| ranking.ranking_loss(),
        "average_precision" => |ranking| ranking.average_precision(),
        _ => return Err(PyValueError::new_err(format!("unknown label ranking metric {name:?}"))),
    };
    let truth = truth.as_array();
    let scores = scores.to_matrix()?;
    let values = run_kernel(py, || {
        Ok(score_rows(
            &match_floats!(FloatMatrix, &scores, scores => LabelRanking::new(&truth, scores)?),
        ))
    })?;
    Ok(values.into_pyarray(py))
}

/// Computes each row's DCG, or its nDCG if `log_base` is `None`.
#[pyfunction]
fn compute_dcg<'py>(
    py: Python<'py>,
    gains: Floats<'_>,
    scores: Floats<'_>,
    cutoff: usize,
    log_base: Option<f64>,
    ignore_ties: bool,
) -> PyResult<Vector<'py, f64>> {
    let gains = gains.to_matrix()?;
    let scores = scores.to_matrix()?;
    let ties = if ignore_ties { Ties::LaterColumnFirst } else { Ties::Average };
    let values = run_kernel(py, || {
        let ranking = match_floats!(FloatMatrix, &gains, gains => {
            match_floats!(FloatMatrix, &scores, scores => LabelRanking::new(gains, scores)?)
        });
        log_base
            .map_or_else(|| Ok(ranking.ndcg(cutoff, ties)), |base| ranking.dcg(cutoff, base, ties))
    })?;
    Ok(values.into_pyarray(py))
}
