//! Iterative refinement by the corrected seminormal equations (Björck, 1987): `RᵀR d = Xᵀ(y - Xb)`,
//! with the right-hand side computed from the uncentred columns in double-double precision.

use outsample_base::parallel;

use super::fitted::LinearRegressor;
use super::problem::{MAX_CHOLESKY_CONDITION, Problem, ROWS_PER_BLOCK};
use super::solution::Solution;
use crate::algebra::{add_scaled, dot, transpose, with_simd};
use crate::centring::fill_design_block;

/// A problem with at most this many values is always refined, because the cost is negligible.
const MAX_SMALL_PROBLEM_LEN: usize = 1 << 15;

/// The condition number from which two steps of refinement are needed.
const MIN_TWO_STEP_CONDITION: f64 = 1e6;

/// Builds the model for `solution`, with as many steps of refinement as its condition number requires.
pub(super) fn build_refined_model(problem: &Problem, solution: &Solution) -> LinearRegressor {
    let is_small = problem.rows.len() * problem.width() <= MAX_SMALL_PROBLEM_LEN;
    let step_count = match solution.condition_number {
        ..MAX_CHOLESKY_CONDITION => usize::from(is_small),
        ..MIN_TWO_STEP_CONDITION => 1,
        _ => 2,
    };
    let mut model = problem.build_model(solution);
    for _ in 0..step_count {
        refine_model(problem, solution, &mut model);
    }
    model
}

/// Applies one step of refinement to `model`, unless the correction is not finite.
fn refine_model(problem: &Problem, solution: &Solution, model: &mut LinearRegressor) {
    let mut parameters = model.function.parameters.clone();
    parameters[0] = model.intercept;
    let tasks = problem.rows.chunks(problem.rows_per_task()).collect();
    let mut rhs = vec![DoubleDouble::default(); parameters.len()];
    for task_rhs in parallel::map(tasks, |rows| compute_normal_residual(problem, rows, &parameters))
    {
        rhs.iter_mut().zip(task_rhs).for_each(|(sum, term)| *sum = sum.add_product(1.0, term));
    }

    // The factor is of the centred columns, so the right-hand side and the intercept are centred too.
    let residual_sum = if problem.has_intercept { rhs[0] } else { DoubleDouble::default() };
    let mut centred_rhs = vec![residual_sum.to_f64()];
    let mut centred_intercept = DoubleDouble::new(parameters[0]);
    for ((rhs, &centre), &coefficient) in rhs[1..].iter().zip(&problem.centre).zip(&parameters[1..])
    {
        let coefficient = DoubleDouble::new(coefficient);
        let penalised_rhs = rhs.add_product(-problem.alpha, coefficient);
        centred_rhs.push(penalised_rhs.add_product(-centre, residual_sum).to_f64());
        centred_intercept = centred_intercept.add_product(centre, coefficient);
    }

    let correction = solution.solve_seminormal_equations(&centred_rhs);
    if correction.iter().all(|value| value.is_finite()) {
        model.intercept += correction[0] - dot(&problem.centre, &correction[1..]);
        model.function.parameters[0] = centred_intercept.to_f64();
        add_scaled(&mut model.function.parameters, 1.0, &correction);
    }
}

/// Computes `Xᵀ W (y - X parameters)` over `rows`, where X is the uncentred design matrix.
fn compute_normal_residual(
    problem: &Problem,
    rows: &[usize],
    parameters: &[f64],
) -> Vec<DoubleDouble> {
    let data = &problem.data;
    let term_count = parameters.len();
    let negated_parameters =
        Vec::from_iter(parameters.iter().map(|value| DoubleDouble::new(-value)));
    let origin = vec![0.0; term_count - 1];
    let mut block = Vec::new();
    let mut sums = vec![DoubleDouble::default(); term_count];
    for rows in rows.chunks(ROWS_PER_BLOCK) {
        fill_design_block(data.features(), &origin, rows, term_count, &mut block);
        let mut residuals: Vec<_> =
            rows.iter().map(|&row| DoubleDouble::new(data.target()[row])).collect();
        add_matrix_vector_product(
            &mut residuals,
            &transpose(&block, term_count),
            &negated_parameters,
        );
        for (residual, &row) in residuals.iter_mut().zip(rows) {
            *residual =
                DoubleDouble::default().add_product(data.weight(row), residual.renormalise());
        }
        add_matrix_vector_product(&mut sums, &block, &residuals);
    }
    sums
}

/// Computes `output += matrix * vector` for a column-major `matrix`.
fn add_matrix_vector_product(output: &mut [DoubleDouble], matrix: &[f64], vector: &[DoubleDouble]) {
    with_simd(
        #[inline(always)]
        || {
            for (column, &multiplier) in matrix.chunks_exact(output.len()).zip(vector) {
                for (sum, &value) in output.iter_mut().zip(column) {
                    *sum = sum.add_product(value, multiplier);
                }
            }
        },
    );
}

/// The unevaluated sum of two floats, which has about 32 digits (Ogita, Rump and Oishi, 2005).
#[derive(Clone, Copy, Default)]
struct DoubleDouble {
    high: f64,
    low: f64,
}

impl DoubleDouble {
    #[inline(always)]
    fn new(high: f64) -> Self {
        Self { high, low: 0.0 }
    }

    /// Computes `self + lhs * rhs` with the error-free transformations TwoProduct and TwoSum.
    #[inline(always)]
    fn add_product(self, lhs: f64, rhs: Self) -> Self {
        let product = lhs * rhs.high;
        let product_error = lhs.mul_add(rhs.high, -product) + lhs * rhs.low;
        let high = self.high + product;
        let rounded_addend = high - self.high;
        let sum_error = (self.high - (high - rounded_addend)) + (product - rounded_addend);
        Self { high, low: self.low + (sum_error + product_error) }
    }

    /// Makes `high` the rounded value again. After cancellation, `low` may be the larger part.
    #[inline(always)]
    fn renormalise(self) -> Self {
        Self::new(self.high).add_product(self.low, Self::new(1.0))
    }

    fn to_f64(self) -> f64 {
        self.high + self.low
    }
}
