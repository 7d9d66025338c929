//! Leave-one-out predictions without a refit for each row. `None` marks a row that needs a refit.

use std::mem::take;

use outsample_base::parallel;

use super::problem::{MAX_CHOLESKY_CONDITION, MAX_QR_CONDITION, Problem};
use super::refinement::build_refined_model;
use crate::Model;
use crate::affine::AffineMap;
use crate::algebra::{TriangularFactor, add_scaled, dot};
use crate::row_selection::RowSelection;

/// The largest leverage, and fraction of the residual sum of squares, that a row may have. Removing
/// a row with more causes cancellation.
const MAX_ROW_FRACTION: f64 = 0.99;

/// The largest number of rows that divide and conquer processes on one thread.
const MAX_SEQUENTIAL_ROW_COUNT: usize = 32;

#[derive(Clone, Copy, Default)]
struct RowFit {
    fitted_value: f64,
    /// The leverage that the row would have with a weight of 1.
    unweighted_leverage: f64,
}

/// Uses the PRESS identity: leaving out a row with leverage h and residual e changes its prediction
/// by `-e h / (1 - h)`.
pub(super) fn predict_from_leverages(problem: &Problem<'_>) -> Option<Vec<Option<f64>>> {
    let data = &problem.data;
    let solution = problem.solve(MAX_CHOLESKY_CONDITION).ok()?;
    // One affine map gives both the fitted value and xᵀR⁻¹, whose squared norm is the leverage.
    let AffineMap { centre, mut parameters } = build_refined_model(problem, &solution).function;
    let term_count = parameters.len();
    parameters.extend(solution.iter_whitening_columns().flatten());
    if !problem.has_intercept {
        parameters.iter_mut().step_by(term_count).for_each(|intercept| *intercept = 0.0);
    }
    let write_fit = |values: &[f64], output: &mut [RowFit]| {
        let unweighted_leverage = dot(&values[1..], &values[1..]);
        output[0] = RowFit { fitted_value: values[0], unweighted_leverage };
    };
    let selection = RowSelection::all(data.features());
    let fits = AffineMap { centre, parameters }.evaluate(selection, 1, write_fit).ok()?;

    let compute_residual = |row: usize| data.target()[row] - fits[row].fitted_value;
    let compute_loss = |row: usize| data.weight(row) * compute_residual(row).powi(2);
    let total_loss: f64 = problem.rows.iter().map(|&row| compute_loss(row)).sum();
    let predict = |(row, fit): (usize, &RowFit)| {
        let leverage = fit.unweighted_leverage * data.weight(row);
        // Leaving the row out reduces the total loss by `loss / (1 - h)`.
        let loss = compute_loss(row);
        let is_outlier = loss >= MAX_ROW_FRACTION * (1.0 - leverage) * total_loss && loss > 0.0;
        let is_accurate = leverage <= MAX_ROW_FRACTION && !is_outlier && problem.rows != [row];
        is_accurate.then(|| fit.fitted_value - compute_residual(row) * leverage / (1.0 - leverage))
    };
    Some(fits.iter().enumerate().map(predict).collect())
}

/// Uses the dual (kernel) form of ridge regression, for more features than rows, where every
/// leverage is close to 1.
///
/// Let P be the inverse of `XXᵀ + alpha I`, with the intercept's column projected out. The prediction
/// for row i is `-Σ Pᵢⱼ yⱼ / Pᵢᵢ`, summed over j ≠ i.
pub(super) fn predict_from_dual_form(problem: &Problem<'_>) -> Option<Vec<Option<f64>>> {
    let alpha = problem.alpha;
    if alpha == 0.0 {
        return None;
    }
    let row_count = problem.rows.len();
    let width = problem.width();
    let mut matrix = Vec::new();
    problem.fill_block(&problem.rows, &mut matrix);
    // Taking these two columns zeroes them, which leaves only the features in the matrix.
    let [intercept_column, target] = [0, width - 1]
        .map(|column| Vec::from_iter(matrix[column..].iter_mut().step_by(width).map(take)));
    let kernel_diagonal = Vec::from_iter(matrix.chunks(width).map(|row| dot(row, row) + alpha));
    let mut factor = TriangularFactor::from_diagonal(&vec![alpha; row_count]);
    factor.append_rows(&mut matrix);
    let mut solved_intercept = intercept_column.clone();
    factor.solve_in_place(&mut solved_intercept);

    let predict = |index: usize| {
        let mut inverse_column = vec![0.0; row_count];
        inverse_column[index] = 1.0;
        factor.solve_in_place(&mut inverse_column);
        let inverse_diagonal = inverse_column[index];
        if problem.has_intercept {
            let scale = -solved_intercept[index] / dot(&intercept_column, &solved_intercept);
            add_scaled(&mut inverse_column, scale, &solved_intercept);
        }
        let projected_diagonal = take(&mut inverse_column[index]);
        let root_weight = problem.data.weight(problem.rows[index]).sqrt();
        let prediction = problem.target_centre
            - dot(&inverse_column, &target) / projected_diagonal / root_weight;
        let is_accurate = projected_diagonal >= (1.0 - MAX_ROW_FRACTION) * inverse_diagonal
            && prediction.is_finite();
        // One row that is nearly a linear combination of the others makes all predictions inaccurate.
        let is_well_conditioned =
            inverse_diagonal * kernel_diagonal[index] <= MAX_QR_CONDITION.powi(2);
        is_well_conditioned.then_some(is_accurate.then_some(prediction))
    };
    let predictions = parallel::map((0..row_count).collect(), predict);
    Some(scatter_to_all_rows(problem, predictions.into_iter().collect::<Option<_>>()?))
}

/// Solves one system for each row, for a standardised problem, whose penalty depends on the omitted
/// row. The QR factors are built in O(n log n) row updates, with no downdates.
pub(super) fn predict_by_divide_and_conquer(problem: &Problem<'_>) -> Vec<Option<f64>> {
    let predictions = predict_recursively(problem, &problem.rows, problem.factor_qr(&[]));
    scatter_to_all_rows(problem, predictions)
}

/// Predicts each of `rows`. `complement_factor` is the QR factor of all rows that are not in `rows`.
fn predict_recursively(
    problem: &Problem<'_>,
    rows: &[usize],
    complement_factor: TriangularFactor,
) -> Vec<Option<f64>> {
    if rows.len() == 1 {
        let solution =
            problem.solve_qr([complement_factor].iter()).filter(|_| problem.rows != rows);
        let model = solution.and_then(|solution| problem.accept_if_well_conditioned(&solution));
        let features = problem.data.features();
        return vec![model.and_then(|model| model.predict_rows(features, rows).ok()?.pop())];
    }
    let (left, right) = rows.split_at(rows.len() / 2);
    let predict_half = |[half, other_half]: [&[usize]; 2]| {
        predict_recursively(problem, half, problem.update_qr(complement_factor.clone(), other_half))
    };
    let halves = [[left, right], [right, left]];
    if rows.len() > MAX_SEQUENTIAL_ROW_COUNT {
        parallel::map(halves.into(), predict_half).concat()
    } else {
        halves.map(predict_half).concat()
    }
}

/// Expands the `predictions` for the rows with a positive weight to all rows.
fn scatter_to_all_rows(problem: &Problem<'_>, predictions: Vec<Option<f64>>) -> Vec<Option<f64>> {
    let mut output = vec![None; problem.data.row_count()];
    problem.rows.iter().zip(predictions).for_each(|(&row, prediction)| output[row] = prediction);
    output
}
