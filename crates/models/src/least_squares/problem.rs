use outsample_base::parallel;

use super::fitted::LinearRegressor;
use super::solution::Solution;
use crate::affine::AffineMap;
use crate::algebra::{
    TriangularFactor, add_gram_matrix, norm, sum_vectors, transpose, view_row_major,
};
use crate::centring::{SystematicSample, fill_design_block, select_scale};
use crate::feature_errors::diagnose_non_finite;
use crate::hyperparameters::check_alpha;
use crate::{Error, Regression, Result, Training};

/// The number of rows that are copied and multiplied at a time.
pub(super) const ROWS_PER_BLOCK: usize = 256;

/// The largest condition number at which the normal equations, which square it, give 12 digits.
pub(super) const MAX_CHOLESKY_CONDITION: f64 = 1e2;

/// The largest condition number at which they do so after one step of iterative refinement.
pub(super) const MAX_REFINED_CHOLESKY_CONDITION: f64 = 1e4;

/// The largest condition number at which QR gives 11 digits without refinement.
pub(super) const MAX_QR_CONDITION: f64 = 1e5;

/// The largest [`Solution::centring_ratio`] at which a training set can use the centre of all rows.
const MAX_CENTRING_RATIO: f64 = 1e3;

/// A smaller variance is too close to the subnormal range to be used as a penalty.
const MIN_VARIANCE: f64 = 1e-200;

/// A least-squares problem. Its augmented matrix has the rows
/// `√weight · (1, features - centre, target - target_centre)`.
///
/// All rows use the same centre, so the Gram matrices of disjoint sets of rows can be added.
pub(super) struct Problem<'a> {
    pub(super) alpha: f64,
    pub(super) has_intercept: bool,
    pub(super) data: Training<'a, Regression>,
    /// The rows with a positive weight.
    pub(super) rows: Vec<usize>,
    pub(super) centre: Vec<f64>,
    pub(super) target_centre: f64,
    /// Whether each coefficient is penalised as if its column were standardised.
    pub(super) is_standardised: bool,
}

impl<'a> Problem<'a> {
    pub(super) fn new(
        data: &Training<'a, Regression>,
        alpha: f64,
        has_intercept: bool,
    ) -> Result<Self> {
        check_alpha(alpha)?;
        let rows = data.list_active_rows();
        let features = data.features();
        Error::check_shape(rows.len(), features.ncols())?;
        let (centre, target_centre) = if has_intercept {
            let sample = SystematicSample::new(data, &rows);
            (sample.compute_centre(features), sample.compute_median(|row| data.target()[row]))
        } else {
            (vec![0.0; features.ncols()], 0.0)
        };
        let data = *data;
        Ok(Self { alpha, has_intercept, data, rows, centre, target_centre, is_standardised: false })
    }

    /// Returns whether there are more features than rows.
    pub(super) fn is_wide(&self) -> bool {
        self.centre.len() > self.rows.len()
    }

    /// Returns the number of columns of the augmented matrix: the intercept, features and target.
    pub(super) fn width(&self) -> usize {
        self.centre.len() + 2
    }

    /// Returns the number of rows in a parallel task: enough to amortise merging its square result.
    pub(super) fn rows_per_task(&self) -> usize {
        (16 * self.width()).max((1 << 18) / self.width()).next_multiple_of(ROWS_PER_BLOCK)
    }

    /// Writes `rows` of the augmented matrix to `block`, in row-major order.
    pub(super) fn fill_block(&self, rows: &[usize], block: &mut Vec<f64>) {
        let width = self.width();
        fill_design_block(self.data.features(), &self.centre, rows, width, block);
        for (values, &row) in block.chunks_exact_mut(width).zip(rows) {
            values[0] = f64::from(self.has_intercept);
            values[width - 1] = self.data.target()[row] - self.target_centre;
            if let Some(weights) = self.data.weights() {
                let root_weight = weights[row].sqrt();
                values.iter_mut().for_each(|value| *value *= root_weight);
            }
        }
    }

    /// Computes the value that is added to each diagonal entry of the Gram matrix. Without an
    /// intercept, its column is zero, and a positive penalty fixes its coefficient at 0.
    ///
    /// A standardised problem gives `None` if a standard deviation is unknown or too small.
    fn compute_penalties(
        &self,
        compute_standard_deviation: impl Fn(usize) -> Option<f64>,
    ) -> Option<Vec<f64>> {
        let mut penalties = vec![self.alpha; self.width()];
        penalties[0] = f64::from(!self.has_intercept);
        if self.is_standardised {
            for (column, &centre) in (1..).zip(&self.centre) {
                let variance = select_scale(compute_standard_deviation(column)?, centre).powi(2);
                penalties[column] *= (variance > MIN_VARIANCE).then_some(variance)?;
            }
        }
        Some(penalties)
    }

    /// Computes the upper triangle of the Gram matrix of `rows` of the augmented matrix.
    pub(super) fn compute_gram(&self, rows: &[usize]) -> Vec<f64> {
        if rows.len() > self.rows_per_task() {
            let tasks = rows.chunks(self.rows_per_task()).collect();
            return sum_vectors(parallel::map(tasks, |rows| self.compute_gram(rows)));
        }
        let mut gram = vec![0.0; self.width().pow(2)];
        let mut block = Vec::new();
        for rows in rows.chunks(ROWS_PER_BLOCK) {
            self.fill_block(rows, &mut block);
            add_gram_matrix(&mut gram, view_row_major(&block, self.width()));
        }
        gram
    }

    /// Computes the R of a QR factorisation of `rows`. This is slower than forming their Gram
    /// matrix, but does not square the condition number.
    pub(super) fn factor_qr(&self, rows: &[usize]) -> TriangularFactor {
        let create_empty = || TriangularFactor::from_diagonal(&vec![0.0; self.width()]);
        let factors = parallel::map(rows.chunks(self.rows_per_task()).collect(), |rows| {
            self.update_qr(create_empty(), rows)
        });
        factors.into_iter().reduce(|merged, next| merged.merge(&next)).unwrap_or_else(create_empty)
    }

    /// Appends `rows` to a QR factorisation.
    pub(super) fn update_qr(
        &self,
        mut factor: TriangularFactor,
        rows: &[usize],
    ) -> TriangularFactor {
        let mut block = Vec::new();
        for rows in rows.chunks(ROWS_PER_BLOCK) {
            self.fill_block(rows, &mut block);
            factor.append_rows(&mut transpose(&block, self.width()));
        }
        factor
    }

    /// Solves the normal equations by Cholesky factorisation. Returns `None` if they are rank
    /// deficient or the condition number exceeds `max_condition`.
    pub(super) fn solve_cholesky(&self, gram: Vec<f64>, max_condition: f64) -> Option<Solution> {
        let width = self.width();
        let total_weight = gram[0];
        let mut penalties = self.compute_penalties(|column| {
            let mean_square = gram[column * width + column] / total_weight;
            let variance = mean_square - (gram[column] / total_weight).powi(2);
            // The subtraction may cancel at most four digits.
            (variance > (1e-4 * mean_square).max(MIN_VARIANCE)).then(|| variance.sqrt())
        })?;
        // The target's pivot is unused, but the factorisation fails if a perfect fit makes it 0.
        penalties[width - 1] = 1.0 + gram[gram.len() - 1];
        let factor = TriangularFactor::from_gram(gram, &penalties)?;
        let solution = Solution::new(factor.as_matrix(), &self.centre);
        (solution.is_full_rank() && solution.condition_number <= max_condition).then_some(solution)
    }

    /// Solves from the QR `factors` of disjoint sets of rows. Returns `None` if there are no factors,
    /// they are not finite, or the penalties cannot be computed.
    pub(super) fn solve_qr<'f>(
        &self,
        factors: impl Iterator<Item = &'f TriangularFactor>,
    ) -> Option<Solution> {
        let merged = factors.cloned().reduce(|merged, next| merged.merge(&next))?;
        let penalties = self.compute_penalties(|column| {
            // The first row of R holds the projections on the intercept, and the others the deviations.
            let matrix = merged.as_matrix();
            let deviations = Vec::from_iter(matrix.col(column).iter().skip(1).copied());
            Some(norm(&deviations) / matrix[(0, 0)].abs())
        })?;
        let factor = TriangularFactor::from_diagonal(&penalties).merge(&merged);
        factor.is_finite().then(|| Solution::new(factor.as_matrix(), &self.centre))
    }

    /// Solves for all rows: by Cholesky up to `max_cholesky_condition`, and otherwise by QR. A wide
    /// problem must be unpenalised.
    pub(super) fn solve(&self, max_cholesky_condition: f64) -> Result<Solution> {
        let solution = if self.is_wide() {
            let mut block = Vec::new();
            self.fill_block(&self.rows, &mut block);
            let is_finite = block.iter().all(|value| value.is_finite());
            is_finite.then(|| Solution::new(view_row_major(&block, self.width()), &self.centre))
        } else {
            self.solve_cholesky(self.compute_gram(&self.rows), max_cholesky_condition)
                .or_else(|| self.solve_qr([self.factor_qr(&self.rows)].iter()))
        };
        solution.ok_or_else(|| {
            diagnose_non_finite(self.data.features(), &self.rows, "the norm of a column")
        })
    }

    pub(super) fn build_model(&self, solution: &Solution) -> LinearRegressor {
        let mut parameters = solution.parameters.clone();
        parameters[0] += self.target_centre;
        let function = AffineMap { centre: self.centre.clone(), parameters };
        LinearRegressor::new(function, solution.compute_feature_mask())
    }

    /// Builds the model for a `solution` on a subset of the rows, if it is as accurate as a refit
    /// without needing refinement.
    pub(super) fn accept_if_well_conditioned(
        &self,
        solution: &Solution,
    ) -> Option<LinearRegressor> {
        let is_accurate = solution.condition_number <= MAX_QR_CONDITION
            && solution.centring_ratio <= MAX_CENTRING_RATIO
            && (solution.is_full_rank() || !self.is_standardised);
        is_accurate.then(|| self.build_model(solution)).filter(LinearRegressor::is_finite)
    }
}
