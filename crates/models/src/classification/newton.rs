//! A truncated Newton method (Newton-CG) for the L2-penalised softmax loss.
//!
//! Each Newton system is solved by conjugate gradients with a block-Jacobi preconditioner: the
//! diagonal block of the Hessian for each class. That makes the method invariant to the scale of the
//! features, and exact for two classes. The full Hessian, of order classes × features, is never formed.
//!
//! With many features, computing a block costs as much as dozens of passes over the rows, so the first
//! iterations use a diagonal (Jacobi) preconditioner. Convergence is tested only with the blocks.

use std::ops::Range;

use outsample_base::parallel;

use super::design_block::{DesignBlock, factor_penalised_gram};
use super::softmax_loss::SoftmaxLoss;
use crate::algebra::{TriangularFactor, add_scaled, dot, sum_vectors};
use crate::{Error, Result};

/// The squared Newton decrement at convergence, relative to the objective.
const TOLERANCE: f64 = 1e-13;

/// The tolerance that applies if rounding error makes the line search fail.
const STALLED_TOLERANCE: f64 = 1e-8;

/// The tolerance at which the Jacobi phase ends. One exact step then reaches [`TOLERANCE`].
const JACOBI_TOLERANCE: f64 = 1e-9;

/// Separable classes need about ln(`c` · feature²) iterations.
const MAX_NEWTON_ITERATIONS: usize = 1_000;

const MAX_CG_ITERATIONS: usize = 500;

/// Computing a Hessian block costs about one Hessian-vector product for every this many terms.
const TERMS_PER_PRODUCT: usize = 16;

/// The fraction of the predicted decrease that the Armijo condition requires.
const ARMIJO_FRACTION: f64 = 1e-4;

/// Returns the optimal intercept followed by the coefficients, for each class in turn.
pub(super) fn minimise_softmax_loss(
    design: Vec<DesignBlock>,
    labels: &[usize],
    costs: &[f64],
    class_count: usize,
) -> Result<Vec<f64>> {
    let term_count = design[0].term_count();
    let mut parameters = vec![0.0; class_count * term_count];
    if class_count == 1 {
        return Ok(parameters);
    }
    // In a binary model, the first class is the reference class, with a logit of 0.
    let free_classes = usize::from(class_count == 2)..class_count;
    let blocks = (design.into_iter())
        .map(|block| SoftmaxLoss::new(block, labels, costs, free_classes.clone()))
        .collect();
    let initial_parameters = parameters.split_off(free_classes.start * term_count);
    let mut objective = Objective { blocks, term_count, free_classes };
    parameters.extend(objective.minimise(initial_parameters)?);
    Ok(parameters)
}

#[derive(Clone, Copy, PartialEq)]
enum Preconditioner {
    Jacobi,
    BlockJacobi,
}

/// Parameters, with the value and the gradient of the objective at them.
struct Iterate {
    parameters: Vec<f64>,
    value: f64,
    gradient: Vec<f64>,
}

struct NewtonDirection {
    values: Vec<f64>,
    /// Whether conjugate gradients reached its tolerance within the iteration limit.
    has_converged: bool,
}

/// The loss plus the penalty ½‖w‖².
struct Objective<'a> {
    blocks: Vec<SoftmaxLoss<'a>>,
    term_count: usize,
    /// The classes that have parameters.
    free_classes: Range<usize>,
}

impl Objective<'_> {
    fn minimise(&mut self, initial_parameters: Vec<f64>) -> Result<Vec<f64>> {
        use Preconditioner::{BlockJacobi, Jacobi};
        let mut iterate = self.evaluate(initial_parameters);
        let mut relative_gap = f64::INFINITY;
        let mut preconditioner =
            if self.term_count > 8 * TERMS_PER_PRODUCT { Jacobi } else { BlockJacobi };
        for _ in 0..MAX_NEWTON_ITERATIONS {
            let is_jacobi = preconditioner == Jacobi;
            let direction = self.solve_newton_system(&iterate, preconditioner);
            let squared_decrement = dot(&iterate.gradient, &direction.values).abs();
            relative_gap = squared_decrement / iterate.value;
            if !relative_gap.is_finite() {
                return Err(Error::overflow("`c` times the square of a feature"));
            }
            if relative_gap <= TOLERANCE && !is_jacobi {
                add_scaled(&mut iterate.parameters, 1.0, &direction.values);
                return Ok(iterate.parameters);
            }
            if !direction.has_converged || relative_gap <= JACOBI_TOLERANCE {
                preconditioner = BlockJacobi;
            }
            let max_trial_count = if is_jacobi { 4 } else { 40 };
            match self.search_line(&iterate, &direction.values, squared_decrement, max_trial_count)
            {
                Some(next) => iterate = next,
                None if is_jacobi => {
                    preconditioner = BlockJacobi;
                    // The line search left the Hessian at its last trial point.
                    iterate = self.evaluate(iterate.parameters);
                }
                None => break,
            }
        }
        if relative_gap <= STALLED_TOLERANCE {
            return Ok(iterate.parameters);
        }
        let model = "logistic regression";
        Err(Error::NotConverged { model, relative_gap, tolerance: STALLED_TOLERANCE })
    }

    /// Halves the step length, starting from 1, until it satisfies the Armijo condition.
    fn search_line(
        &mut self,
        start: &Iterate,
        direction: &[f64],
        squared_decrement: f64,
        max_trial_count: i32,
    ) -> Option<Iterate> {
        (0..max_trial_count).find_map(|halving_count| {
            let step_length = 0.5_f64.powi(halving_count);
            let mut parameters = start.parameters.clone();
            add_scaled(&mut parameters, step_length, direction);
            let trial = self.evaluate(parameters);
            let required_decrease = ARMIJO_FRACTION * step_length * squared_decrement;
            (trial.value < start.value - required_decrease).then_some(trial)
        })
    }

    /// Computes the value and the gradient. Later Hessian computations refer to these `parameters`.
    fn evaluate(&mut self, parameters: Vec<f64>) -> Iterate {
        let results =
            parallel::map(self.blocks.iter_mut().collect(), |block| block.evaluate(&parameters));
        let loss: f64 = results.iter().map(|(loss, _)| loss).sum();
        let penalty: f64 =
            parameters.chunks(self.term_count).map(|w| dot(&w[1..], &w[1..]) / 2.0).sum();
        let mut gradient = sum_vectors(results.into_iter().map(|(_, gradient)| gradient));
        self.add_penalty_gradient(&mut gradient, &parameters);
        Iterate { parameters, value: loss + penalty, gradient }
    }

    fn multiply_hessian(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = self.sum_over_blocks(|block| block.multiply_hessian(vector));
        // The penalty is quadratic, so its Hessian times a vector is its gradient at that vector.
        self.add_penalty_gradient(&mut product, vector);
        product
    }

    fn sum_over_blocks(&self, compute: impl Fn(&SoftmaxLoss) -> Vec<f64> + Sync) -> Vec<f64> {
        sum_vectors(parallel::map(self.blocks.iter().collect(), compute))
    }

    /// Adds the gradient of the penalty at `parameters`: the coefficients, without the intercepts.
    fn add_penalty_gradient(&self, gradient: &mut [f64], parameters: &[f64]) {
        let class_gradients = gradient.chunks_mut(self.term_count);
        for (gradient, parameters) in class_gradients.zip(parameters.chunks(self.term_count)) {
            add_scaled(&mut gradient[1..], 1.0, &parameters[1..]);
        }
    }

    /// Factors the diagonal block of the Hessian for `class`, or only the diagonal of that block.
    fn factor_preconditioner(
        &self,
        class: usize,
        preconditioner: Preconditioner,
    ) -> TriangularFactor {
        if preconditioner == Preconditioner::Jacobi {
            let mut diagonal = self.sum_over_blocks(|block| {
                block.design.compute_gram_diagonal(&block.compute_hessian_weights(class))
            });
            diagonal[1..].iter_mut().for_each(|entry| *entry += 1.0);
            return TriangularFactor::from_diagonal(&diagonal);
        }
        let gram = self.sum_over_blocks(|block| {
            block.design.compute_gram(&block.compute_hessian_weights(class))
        });
        let weighted_blocks =
            self.blocks.iter().map(|block| (&block.design, block.compute_hessian_weights(class)));
        factor_penalised_gram(gram, weighted_blocks)
    }

    fn apply_preconditioner(&self, factors: &[TriangularFactor], residual: &[f64]) -> Vec<f64> {
        let mut result = residual.to_vec();
        let mut class_mean = vec![0.0; self.term_count];
        for (values, factor) in result.chunks_mut(self.term_count).zip(factors) {
            factor.solve_in_place(values);
            add_scaled(&mut class_mean, 1.0 / factors.len() as f64, values);
        }
        // Softmax is invariant to a shift of all classes, so the optimum has a class mean of 0.
        if factors.len() > 1 {
            for values in result.chunks_mut(self.term_count) {
                add_scaled(values, -1.0, &class_mean);
            }
        }
        result
    }

    /// Solves `Hessian · direction = -gradient` by preconditioned conjugate gradients, with a
    /// tolerance that tightens near the optimum.
    fn solve_newton_system(
        &self,
        iterate: &Iterate,
        preconditioner: Preconditioner,
    ) -> NewtonDirection {
        let classes = self.free_classes.clone();
        let factor_class = |class| self.factor_preconditioner(class, preconditioner);
        let factors: Vec<TriangularFactor> = if self.blocks.len() > 1 {
            parallel::map(classes.collect(), factor_class)
        } else {
            classes.map(factor_class).collect()
        };
        let mut residual: Vec<f64> = iterate.gradient.iter().map(|value| -value).collect();
        let mut search_direction = self.apply_preconditioner(&factors, &residual);
        // The squared norm of the residual in the metric of the inverse preconditioner.
        let mut squared_norm = dot(&residual, &search_direction);
        let is_exact = factors.len() == 1 && preconditioner == Preconditioner::BlockJacobi;
        if is_exact || !squared_norm.is_finite() {
            return NewtonDirection { values: search_direction, has_converged: true };
        }
        let tolerance = squared_norm * (squared_norm / iterate.value).sqrt().clamp(1e-6, 0.01);
        let max_iterations = match preconditioner {
            Preconditioner::Jacobi => self.term_count / TERMS_PER_PRODUCT,
            Preconditioner::BlockJacobi => MAX_CG_ITERATIONS,
        };
        let mut solution = vec![0.0; residual.len()];
        for _ in 0..max_iterations {
            let hessian_product = self.multiply_hessian(&search_direction);
            let curvature = dot(&search_direction, &hessian_product);
            if squared_norm <= 0.0 || curvature <= 0.0 {
                break;
            }
            let step_length = squared_norm / curvature;
            add_scaled(&mut solution, step_length, &search_direction);
            add_scaled(&mut residual, -step_length, &hessian_product);
            let mut next_direction = self.apply_preconditioner(&factors, &residual);
            let next_squared_norm = dot(&residual, &next_direction);
            if next_squared_norm <= tolerance {
                return NewtonDirection { values: solution, has_converged: true };
            }
            add_scaled(&mut next_direction, next_squared_norm / squared_norm, &search_direction);
            search_direction = next_direction;
            squared_norm = next_squared_norm;
        }
        NewtonDirection { values: solution, has_converged: false }
    }
}
