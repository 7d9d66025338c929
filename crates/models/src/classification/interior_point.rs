//! Mehrotra's predictor-corrector interior-point method for the hinge loss (Ferris and Munson, 2002).
//!
//! With margins `m = sign · Xθ`, it minimises `½‖w‖² + Σ cost · slack` subject to
//! `m + slack - surplus = 1`, `slack ≥ 0` and `surplus ≥ 0`. The Lagrange multipliers of the bounds on
//! surplus and slack are `cost · alpha` and `cost · beta`, with `alpha + beta = 1`. Eliminating the
//! variables of the rows reduces each Newton system to the size of θ:
//!
//! ```text
//! (P + XᵀDX) dθ = -Pθ + Xᵀ sign (cost · alpha + D · r)     P: the Hessian of the penalty
//! d alpha = (r - dm) · scaling                             D = cost · scaling
//! scaling = 1 / (slack / beta + surplus / alpha)           r = 1 - m + t₁ / alpha - t₂ / beta
//! ```
//!
//! where t₁ and t₂ are the targets of the complementarity products `alpha · surplus` and `beta · slack`.

use outsample_base::parallel;

use super::design_block::{DesignBlock, factor_penalised_gram};
use crate::algebra::{TriangularFactor, add_scaled, dot, max_or_zero, sum, with_simd};
use crate::{Error, Result};

/// The duality gap at convergence, relative to the objective.
const GAP_TOLERANCE: f64 = 1e-8;

const MAX_ITERATIONS: usize = 500;

/// Returns the fraction of the distance to the boundary that a step may cover. Long steps can
/// cycle, so late iterations take shorter ones.
fn select_step_fraction(iteration: usize) -> f64 {
    if iteration < 50 { 0.995 } else { 0.9 }
}

/// Returns the optimal intercept followed by the coefficients. `signs` holds each row's label, ±1.
pub(super) fn minimise_hinge_loss(
    design: Vec<DesignBlock>,
    signs: &[f64],
    costs: &[f64],
) -> Result<Vec<f64>> {
    let mut parameters = vec![0.0; design[0].term_count()];
    let mut blocks: Vec<_> =
        design.into_iter().map(|block| BlockState::new(block, signs, costs)).collect();
    // Each row has two bound constraints, weighted by its cost.
    let constraint_weight = 2.0 * sum(costs);
    let mut step_length = 0.0;
    let mut relative_gap = f64::INFINITY;

    for iteration in 0..MAX_ITERATIONS {
        let sums = map_blocks(&mut blocks, |block| block.take_step(step_length, &parameters));
        let sums =
            sums.into_iter().reduce(IterateSums::merge).expect("there is at least one block");
        let weighted_blocks = blocks.iter().map(|block| (&block.design, block.compute_weights()));
        let factor = factor_penalised_gram(sums.gram, weighted_blocks);
        let objective = dot(&parameters[1..], &parameters[1..]) / 2.0 + sums.loss;
        if !(objective.is_finite() && factor.is_finite()) {
            return Err(Error::overflow("`c` times the square of a feature"));
        }

        let mut dual_residual = sums.dual_coefficients;
        add_scaled(&mut dual_residual[1..], -1.0, &parameters[1..]);
        relative_gap = sums.loss_gap / objective;
        if relative_gap <= GAP_TOLERANCE {
            let gap = compute_duality_gap(&mut blocks, &factor, dual_residual.clone());
            relative_gap = gap / objective;
            if relative_gap <= GAP_TOLERANCE {
                parameters[0] += compute_intercept_correction(&blocks);
                return Ok(parameters);
            }
        }

        let mut predictor = dual_residual;
        add_scaled(&mut predictor, 1.0, &sums.predictor_rhs);
        factor.solve_in_place(&mut predictor);
        let predicted = map_blocks(&mut blocks, |block| block.compute_predictor(&predictor));
        let predicted = predicted
            .into_iter()
            .reduce(PredictorSums::merge)
            .expect("there is at least one block");

        // Mehrotra's heuristic: the centring parameter is the cube of the predicted reduction.
        let affine_length = 1.0 / predicted.max_boundary_ratio.max(1.0);
        let reduction = 1.0 - affine_length
            + affine_length * affine_length * predicted.second_order_change / sums.complementarity;
        let target = reduction.clamp(0.0, 1.0).powi(3) * sums.complementarity / constraint_weight;

        let mut direction = predicted.second_order_rhs;
        add_scaled(&mut direction, target, &predicted.centring_rhs);
        factor.solve_in_place(&mut direction);
        add_scaled(&mut direction, 1.0, &predictor);
        let ratios = map_blocks(&mut blocks, |block| block.compute_corrector(&direction, target));
        step_length = (select_step_fraction(iteration) / max_or_zero(&ratios)).min(1.0);
        add_scaled(&mut parameters, step_length, &direction);
    }
    Err(Error::NotConverged { model: "the SVM", relative_gap, tolerance: GAP_TOLERANCE })
}

fn map_blocks<'a, R: Send>(
    blocks: &mut [BlockState<'a>],
    map: impl Fn(&mut BlockState<'a>) -> R + Sync,
) -> Vec<R> {
    parallel::map(blocks.iter_mut().collect(), map)
}

/// Computes the duality gap at a feasible dual point: the current one, projected to cancel its
/// `dual_residual`. A feature with a large scale would amplify that rounding error past any tolerance.
fn compute_duality_gap(
    blocks: &mut [BlockState<'_>],
    factor: &TriangularFactor,
    dual_residual: Vec<f64>,
) -> f64 {
    let mut correction = dual_residual;
    factor.solve_in_place(&mut correction);
    let loss_gap = sum(&map_blocks(blocks, |block| block.compute_projected_gap(&correction)));
    loss_gap + dot(&correction[1..], &correction[1..]) / 2.0
}

/// Computes the change that makes the intercept optimal for the current coefficients. If an interval
/// is optimal, the result is its midpoint, as in LIBSVM.
///
/// The loss is piecewise linear in the intercept, with a breakpoint where a row's margin is 1, so
/// its minimum is a weighted quantile of the breakpoints.
fn compute_intercept_correction(blocks: &[BlockState<'_>]) -> f64 {
    let mut breakpoints = Vec::new();
    let mut positive_cost = 0.0;
    for block in blocks {
        for ((sign, &cost), violation) in block.signs.iter().zip(block.costs).zip(&block.violation)
        {
            breakpoints.push((sign * violation, cost));
            positive_cost += sign.max(0.0) * cost;
        }
    }
    breakpoints.sort_unstable_by(|lhs, rhs| lhs.0.total_cmp(&rhs.0));
    let find_quantile = |target_cost: f64| {
        let mut cumulative_cost = 0.0;
        let reaches_target = |&&(_, cost): &&(f64, f64)| {
            cumulative_cost += cost;
            cumulative_cost >= target_cost
        };
        breakpoints.iter().find(reaches_target).unwrap_or(&breakpoints[breakpoints.len() - 1]).0
    };
    let tolerance = positive_cost * f64::EPSILON * breakpoints.len() as f64;
    find_quantile(positive_cost - tolerance).midpoint(find_quantile(positive_cost + tolerance))
}

/// Sums over the rows at the current iterate.
struct IterateSums {
    /// `XᵀDX`
    gram: Vec<f64>,
    /// `Σ cost · hinge loss`
    loss: f64,
    /// The duality gap, if the iterate is dual feasible.
    loss_gap: f64,
    /// `Σ cost · (alpha · surplus + beta · slack)`
    complementarity: f64,
    /// `Xᵀ sign · cost · alpha`, which equals `Pθ` at a dual feasible point.
    dual_coefficients: Vec<f64>,
    /// `Xᵀ sign · D (1 - m)`
    predictor_rhs: Vec<f64>,
}

impl IterateSums {
    fn merge(mut self, other: Self) -> Self {
        add_scaled(&mut self.gram, 1.0, &other.gram);
        self.loss += other.loss;
        self.loss_gap += other.loss_gap;
        self.complementarity += other.complementarity;
        add_scaled(&mut self.dual_coefficients, 1.0, &other.dual_coefficients);
        add_scaled(&mut self.predictor_rhs, 1.0, &other.predictor_rhs);
        self
    }
}

/// Sums over the rows for the predictor (affine-scaling) direction.
struct PredictorSums {
    /// The result of [`BlockState::update_row_directions`].
    max_boundary_ratio: f64,
    /// The second-order change of the complementarity over a full step.
    second_order_change: f64,
    /// The right-hand side of the corrector is `second_order_rhs + target · centring_rhs`.
    second_order_rhs: Vec<f64>,
    centring_rhs: Vec<f64>,
}

impl PredictorSums {
    fn merge(mut self, other: Self) -> Self {
        self.max_boundary_ratio = self.max_boundary_ratio.max(other.max_boundary_ratio);
        self.second_order_change += other.second_order_change;
        add_scaled(&mut self.second_order_rhs, 1.0, &other.second_order_rhs);
        add_scaled(&mut self.centring_rhs, 1.0, &other.centring_rhs);
        self
    }
}

/// The variables of a block of rows, and their search directions. The direction of `beta` is `-d_alpha`.
struct BlockState<'a> {
    design: DesignBlock,
    signs: &'a [f64],
    costs: &'a [f64],
    alpha: Vec<f64>,
    beta: Vec<f64>,
    surplus: Vec<f64>,
    slack: Vec<f64>,
    d_alpha: Vec<f64>,
    d_surplus: Vec<f64>,
    d_slack: Vec<f64>,
    alpha_recip: Vec<f64>,
    beta_recip: Vec<f64>,
    /// The barrier scaling: the diagonal of the reduced Newton system, divided by the cost.
    scaling: Vec<f64>,
    /// The margin violation `1 - m`.
    violation: Vec<f64>,
    scratch: [Vec<f64>; 3],
}

/// Borrows fields as slices of equal length, so that loops over them need no bounds checks.
macro_rules! borrow_columns {
    ($block:ident, $len:ident: $($name:ident),*) => {
        $(let $name = &mut $block.$name[..$len];)*
    };
}

/// Sets each element from its index. A function would not inline a large closure, nor vectorise it.
macro_rules! fill {
    ($values:ident, |$index:ident| $value:expr) => {
        for ($index, output) in $values.iter_mut().enumerate() {
            *output = $value;
        }
    };
}

impl<'a> BlockState<'a> {
    fn new(design: DesignBlock, signs: &'a [f64], costs: &'a [f64]) -> Self {
        let create_column = |value: f64| vec![value; design.row_count()];
        Self {
            signs: &signs[design.row_range.clone()],
            costs: &costs[design.row_range.clone()],
            alpha: create_column(0.5),
            beta: create_column(0.5),
            surplus: create_column(1.0),
            slack: create_column(2.0),
            d_alpha: create_column(0.0),
            d_surplus: create_column(0.0),
            d_slack: create_column(0.0),
            alpha_recip: create_column(0.0),
            beta_recip: create_column(0.0),
            scaling: create_column(0.0),
            violation: create_column(0.0),
            scratch: [0.0; 3].map(create_column),
            design,
        }
    }

    /// Computes the diagonal of D.
    fn compute_weights(&self) -> Vec<f64> {
        self.costs.iter().zip(&self.scaling).map(|(cost, scaling)| cost * scaling).collect()
    }

    /// Moves the variables by `step_length` along their directions. `parameters` has already moved.
    fn take_step(&mut self, step_length: f64, parameters: &[f64]) -> IterateSums {
        let [loss, loss_gap, complementarity] = with_simd(
            #[inline(always)]
            || {
                let len = self.design.row_count();
                borrow_columns!(self, len: alpha, beta, surplus, slack);
                borrow_columns!(self, len: alpha_recip, beta_recip, scaling, violation);
                let signs = &self.signs[..len];
                let costs = &self.costs[..len];
                add_scaled(alpha, step_length, &self.d_alpha);
                add_scaled(beta, -step_length, &self.d_alpha);
                add_scaled(surplus, step_length, &self.d_surplus);
                add_scaled(slack, step_length, &self.d_slack);
                fill!(alpha_recip, |i| 1.0 / alpha[i]);
                fill!(beta_recip, |i| 1.0 / beta[i]);
                fill!(scaling, |i| 1.0 / (slack[i] * beta_recip[i] + surplus[i] * alpha_recip[i]));
                self.design.multiply_into(parameters, violation);
                for (value, sign) in violation.iter_mut().zip(signs) {
                    *value = 1.0 - sign * *value;
                }

                let [losses, gaps, products] =
                    self.scratch.each_mut().map(|buffer| &mut buffer[..len]);
                fill!(losses, |i| violation[i].max(0.0));
                fill!(gaps, |i| compute_row_gap(violation[i], alpha[i], beta[i]));
                fill!(products, |i| alpha[i] * surplus[i] + beta[i] * slack[i]);
                let sums = [dot(costs, losses), dot(costs, gaps), dot(costs, products)];

                let [duals, residuals, weights] =
                    self.scratch.each_mut().map(|buffer| &mut buffer[..len]);
                fill!(duals, |i| signs[i] * costs[i] * alpha[i]);
                fill!(weights, |i| costs[i] * scaling[i]);
                fill!(residuals, |i| signs[i] * weights[i] * violation[i]);
                sums
            },
        );
        let [duals, residuals, weights] = &self.scratch;
        let [dual_coefficients, predictor_rhs] =
            self.design.multiply_transposed([duals, residuals]);
        let gram = self.design.compute_gram(weights);
        IterateSums { gram, loss, loss_gap, complementarity, dual_coefficients, predictor_rhs }
    }

    /// Computes the row directions of the predictor step, whose complementarity target is 0.
    fn compute_predictor(&mut self, direction: &[f64]) -> PredictorSums {
        with_simd(
            #[inline(always)]
            || {
                // The predictor has no second-order correction.
                self.d_surplus.fill(0.0);
                self.d_slack.fill(0.0);
                let max_boundary_ratio = self.update_row_directions(direction, 0.0);
                let len = self.design.row_count();
                borrow_columns!(self, len: d_alpha, d_surplus, d_slack);
                borrow_columns!(self, len: alpha_recip, beta_recip, scaling);
                let signs = &self.signs[..len];
                let costs = &self.costs[..len];
                let [second_order, centring, signed_weights] =
                    self.scratch.each_mut().map(|buffer| &mut buffer[..len]);
                fill!(second_order, |i| d_alpha[i] * (d_surplus[i] - d_slack[i]));
                let second_order_change = dot(costs, second_order);
                fill!(signed_weights, |i| signs[i] * costs[i] * scaling[i]);
                fill!(second_order, |i| {
                    let change = d_surplus[i] * alpha_recip[i] + d_slack[i] * beta_recip[i];
                    -signed_weights[i] * d_alpha[i] * change
                });
                fill!(centring, |i| signed_weights[i] * (alpha_recip[i] - beta_recip[i]));
                let [second_order_rhs, centring_rhs] =
                    self.design.multiply_transposed([second_order, centring]);
                PredictorSums {
                    max_boundary_ratio,
                    second_order_change,
                    second_order_rhs,
                    centring_rhs,
                }
            },
        )
    }

    /// Computes the row directions of the corrected step, and returns their largest boundary ratio.
    fn compute_corrector(&mut self, direction: &[f64], target: f64) -> f64 {
        with_simd(
            #[inline(always)]
            || self.update_row_directions(direction, target),
        )
    }

    /// Back-substitutes the `direction` of θ to get the directions of the row variables. The target
    /// of each complementarity product is `target` minus its second-order change in the previous
    /// directions.
    ///
    /// Returns the largest boundary ratio `-dx / x`, whose reciprocal is the longest feasible step.
    #[inline(always)]
    fn update_row_directions(&mut self, direction: &[f64], target: f64) -> f64 {
        let len = self.design.row_count();
        borrow_columns!(self, len: surplus, slack, alpha_recip, beta_recip, scaling, violation);
        borrow_columns!(self, len: d_alpha, d_surplus, d_slack);
        let signs = &self.signs[..len];
        let [d_decision, surplus_target, slack_target] =
            self.scratch.each_mut().map(|buffer| &mut buffer[..len]);
        self.design.multiply_into(direction, d_decision);
        fill!(surplus_target, |i| (target - d_alpha[i] * d_surplus[i]) * alpha_recip[i]);
        fill!(slack_target, |i| (target + d_alpha[i] * d_slack[i]) * beta_recip[i]);
        fill!(d_alpha, |i| {
            let newton_rhs = violation[i] + surplus_target[i] - slack_target[i];
            scaling[i] * (newton_rhs - signs[i] * d_decision[i])
        });
        fill!(d_surplus, |i| surplus_target[i] - surplus[i] * (1.0 + d_alpha[i] * alpha_recip[i]));
        fill!(d_slack, |i| slack_target[i] - slack[i] * (1.0 - d_alpha[i] * beta_recip[i]));
        let ratios = d_decision;
        fill!(ratios, |i| {
            let dual_ratio = (-d_alpha[i] * alpha_recip[i]).max(d_alpha[i] * beta_recip[i]);
            dual_ratio.max(-d_surplus[i] / surplus[i]).max(-d_slack[i] / slack[i])
        });
        max_or_zero(ratios)
    }

    /// Computes this block's part of the duality gap after the projection that `correction` defines.
    /// The result is infinite if the projected multipliers are infeasible.
    fn compute_projected_gap(&mut self, correction: &[f64]) -> f64 {
        let d_decision = &mut self.scratch[0];
        self.design.multiply_into(correction, d_decision);
        let compute_weighted_gap = |i: usize| {
            let change = self.scaling[i] * self.signs[i] * d_decision[i];
            let alpha = self.alpha[i] - change;
            let beta = self.beta[i] + change;
            if alpha >= 0.0 && beta >= 0.0 {
                self.costs[i] * compute_row_gap(self.violation[i], alpha, beta)
            } else {
                f64::INFINITY
            }
        };
        (0..self.design.row_count()).map(compute_weighted_gap).sum()
    }
}

/// Computes `hinge loss - alpha · violation` without cancellation.
#[inline(always)]
fn compute_row_gap(violation: f64, alpha: f64, beta: f64) -> f64 {
    (beta * violation).max(-alpha * violation)
}
