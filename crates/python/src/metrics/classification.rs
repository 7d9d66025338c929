//! The kernels of the metrics of predicted labels.
//!
//! A *table* is a matrix with a row of TN, FP, FN and TP for each class or sample.

use evalcore::classification::{self, ClassCounts};
use evalcore::multilabel::Indicators;
use evalcore::{FloatColumn, Label, weighted_mean};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2, PyReadwriteArray2};
use outsample_base::ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use pyo3::prelude::*;

use super::arrays::{
    Floats, IntegerColumn, Integers, Vector, match_floats, match_integers, view_weights,
};
use super::metric::{Metric, replace_undefined, run_kernel};

type Table<'py> = Bound<'py, PyArray2<f64>>;

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Confusion>()?;
    module.add_function(wrap_pyfunction!(normalize_matrix, module)?)?;
    module.add_function(wrap_pyfunction!(count_indicators, module)?)?;
    module.add_function(wrap_pyfunction!(find_exact_rows, module)?)?;
    module.add_function(wrap_pyfunction!(compute_hamming_loss, module)?)?;
    module.add_function(wrap_pyfunction!(compute_support, module)?)?;
    module.add_function(wrap_pyfunction!(compute_rate, module)?)
}

fn build_table(rows: impl IntoIterator<Item = ClassCounts>) -> Array2<f64> {
    let rows = rows.into_iter().map(|counts| {
        [
            counts.true_negatives,
            counts.false_positives,
            counts.false_negatives,
            counts.true_positives,
        ]
    });
    Vec::from_iter(rows).into()
}

fn read_table(table: ArrayView2<'_, f64>) -> impl Iterator<Item = ClassCounts> {
    table.into_outer_iter().map(|row| ClassCounts {
        true_negatives: row[0],
        false_positives: row[1],
        false_negatives: row[2],
        true_positives: row[3],
    })
}

/// The confusion counts of all labels that occur, in ascending order.
#[pyclass(frozen, module = "outsample.metrics._kernels")]
struct Confusion(classification::Confusion<i64>);

impl Confusion {
    fn count<L: Label + Copy + Into<i64>>(
        truth: ArrayView1<'_, L>,
        predicted: ArrayView1<'_, L>,
        weights: Option<FloatColumn<'_>>,
    ) -> evalcore::Result<Self> {
        use classification::Confusion;
        let mut confusion = match weights {
            None => Confusion::new(truth, predicted)?,
            Some(weights) => {
                match_floats!(FloatColumn, weights, view => Confusion::weighted(truth, predicted, view)?)
            }
        };
        // In scikit-learn a label is a class even if all its rows have weight 0.
        if weights.is_some_and(|weights| match_floats!(FloatColumn, weights, view => view.fold(false, |any, &weight| any | (weight == 0.0)))) {
            confusion = confusion.with_labels(Confusion::new(truth, predicted)?.labels())?;
        }
        Ok(Self(confusion.map_labels(|&label| label.into())))
    }
}

#[pymethods]
impl Confusion {
    #[new]
    fn new(
        py: Python<'_>,
        truth: Integers<'_>,
        predicted: Integers<'_>,
        weights: Option<Floats<'_>>,
    ) -> PyResult<Self> {
        let weights = view_weights(&weights)?;
        match_integers!((truth.to_column(), predicted.to_column()), (truth, predicted) => {
            run_kernel(py, || Self::count(truth, predicted, weights))
        })
    }

    /// Reads a confusion matrix, whose labels are the indices.
    #[staticmethod]
    fn from_matrix(py: Python<'_>, matrix: PyReadonlyArray2<'_, f64>) -> PyResult<Self> {
        let matrix = matrix.as_array();
        let labels = Vec::from_iter(0..matrix.nrows() as i64);
        run_kernel(py, || classification::Confusion::from_matrix(&labels, matrix).map(Self))
    }

    fn get_labels(&self) -> Vec<i64> {
        self.0.labels().to_vec()
    }

    /// Returns the table of the labels at `indices`. An index of `None` is a label on no row.
    fn get_class_counts<'py>(
        &self,
        py: Python<'py>,
        indices: Option<Vec<Option<usize>>>,
    ) -> Table<'py> {
        let classes = self.0.class_counts();
        let absent =
            ClassCounts { true_negatives: self.0.total_weight(), ..ClassCounts::default() };
        let table = match indices {
            None => build_table(classes.iter().copied()),
            Some(indices) => build_table(
                indices.into_iter().map(|index| index.map_or(absent, |index| classes[index])),
            ),
        };
        table.into_pyarray(py)
    }

    /// Writes the cells of the labels at `indices` to a zeroed `matrix`.
    fn fill_matrix(&self, indices: Vec<Option<usize>>, mut matrix: PyReadwriteArray2<'_, f64>) {
        let mut positions = vec![None; self.0.labels().len()];
        for (position, index) in indices.into_iter().enumerate() {
            if let Some(index) = index {
                positions[index] = Some(position);
            }
        }
        let mut matrix = matrix.as_array_mut();
        for cell in self.0.cells() {
            if let Some(position) =
                positions[cell.truth as usize].zip(positions[cell.predicted as usize])
            {
                matrix[position] = cell.weight;
            }
        }
    }

    fn compute(&self, py: Python<'_>, metric: &Metric) -> PyResult<f64> {
        run_kernel(py, || replace_undefined(self.0.value(metric.0)))
    }

    fn compute_adjusted_balanced_accuracy(&self, py: Python<'_>) -> PyResult<f64> {
        run_kernel(py, || replace_undefined(self.0.adjusted_balanced_accuracy()))
    }
}

#[pyfunction]
fn normalize_matrix(mut matrix: PyReadwriteArray2<'_, f64>, axis: Option<usize>) {
    classification::normalize_matrix(&mut matrix.as_array_mut(), axis.map(Axis));
}

/// Returns the table of each label, or of each sample if `by_row`.
#[pyfunction]
fn count_indicators<'py>(
    py: Python<'py>,
    truth: PyReadonlyArray2<'_, bool>,
    predicted: PyReadonlyArray2<'_, bool>,
    weights: Option<Floats<'_>>,
    by_row: bool,
) -> PyResult<Table<'py>> {
    let truth = truth.as_array();
    let predicted = predicted.as_array();
    let weights = view_weights(&weights)?;
    let table = run_kernel(py, || {
        let indicators = Indicators::new(&truth, &predicted, weights)?;
        Ok(if by_row {
            build_table(indicators.count_by_row())
        } else {
            build_table(indicators.count_by_label())
        })
    })?;
    Ok(table.into_pyarray(py))
}

#[pyfunction]
fn find_exact_rows<'py>(
    py: Python<'py>,
    truth: PyReadonlyArray2<'_, bool>,
    predicted: PyReadonlyArray2<'_, bool>,
) -> PyResult<Vector<'py, bool>> {
    let truth = truth.as_array();
    let predicted = predicted.as_array();
    let flags =
        run_kernel(py, || Ok(Indicators::new(&truth, &predicted, None)?.find_exact_rows()))?;
    Ok(flags.into_pyarray(py))
}

#[pyfunction]
fn compute_hamming_loss(py: Python<'_>, table: PyReadonlyArray2<'_, f64>) -> PyResult<f64> {
    let table = table.as_array();
    run_kernel(py, || read_table(table).sum::<ClassCounts>().error_rate())
}

#[pyfunction]
fn compute_support<'py>(py: Python<'py>, table: PyReadonlyArray2<'_, f64>) -> Vector<'py, f64> {
    Vec::from_iter(read_table(table.as_array()).map(|counts| counts.support())).into_pyarray(py)
}

/// Returns the rate of each row of `table`, or the `average` as one value, and whether `fill_value`
/// replaced an undefined rate. An average excludes NaN, and is unweighted if all weights are 0.
#[pyfunction]
fn compute_rate<'py>(
    py: Python<'py>,
    metric: &Metric,
    table: PyReadonlyArray2<'_, f64>,
    average: Option<&str>,
    fill_value: f64,
    row_weights: Option<Floats<'_>>,
) -> PyResult<(Vector<'py, f64>, bool)> {
    let table = table.as_array();
    let row_weights = view_weights(&row_weights)?;
    let mut has_undefined = false;
    let values = run_kernel(py, || {
        let mut compute = |counts: ClassCounts| {
            let rate = evalcore::transpose_undefined(counts.rate(metric.0))?;
            has_undefined |= rate.is_err();
            Ok(rate.unwrap_or(fill_value))
        };
        if average == Some("micro") {
            return compute(read_table(table).sum()).map(|rate| vec![rate]);
        }
        let rates = read_table(table).map(compute).collect::<evalcore::Result<Vec<_>>>()?;
        let weights = match average {
            None | Some("binary") => return Ok(rates),
            Some("weighted") => Some(read_table(table).map(|counts| counts.support()).collect()),
            Some(_) => row_weights.map(|weights| weights.iter().collect()),
        };
        Ok(vec![average_rates(&rates, weights)?])
    })?;
    Ok((values.into_pyarray(py), has_undefined))
}

fn average_rates(rates: &[f64], weights: Option<Vec<f64>>) -> evalcore::Result<f64> {
    let mask = Vec::from_iter(rates.iter().map(|rate| f64::from(!rate.is_nan())));
    let masked_weights = weights.map(|mut weights| {
        weights.iter_mut().zip(&mask).for_each(|(weight, mask)| *weight *= mask);
        weights
    });
    let mut candidates = masked_weights.iter().chain([&mask]);
    match candidates.find(|weights| weights.iter().any(|&weight| weight > 0.0)) {
        Some(weights) => weighted_mean(FloatColumn::new(rates), Some(FloatColumn::new(weights))),
        None => Ok(f64::NAN),
    }
}
