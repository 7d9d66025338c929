//! Fits many splits at about the cost of one fit, by merging Gram matrices or QR factors.

use outsample_base::parallel;

use super::fitted::LinearRegressor;
use super::leave_one_out::{
    predict_by_divide_and_conquer, predict_from_dual_form, predict_from_leverages,
};
use super::problem::{MAX_CHOLESKY_CONDITION, Problem};
use super::row_partition::RowPartition;
use super::solution::Solution;
use crate::algebra::add_scaled;
use crate::{BoxedModel, FastCrossValidator, InputError, Regression};

/// The largest number of parts at which another split is added to a partition.
const MAX_TARGET_PART_COUNT: usize = 64;

/// The number of multiplications for the Gram matrix above which parallel tasks pay off.
const MIN_PARALLEL_OPERATION_COUNT: usize = 1 << 22;

impl FastCrossValidator for Problem<'_> {
    type Task = Regression;

    fn fit_splits(&self, test_sets: &[&[usize]]) -> Vec<Option<BoxedModel<Regression>>> {
        let row_count = self.data.row_count();
        // A single split has no work to share, and an ordinary fit is refined.
        let is_supported = test_sets.len() > 1
            && !self.is_wide()
            && test_sets.iter().all(|rows| InputError::check_rows("rows", rows, row_count).is_ok());
        if !is_supported {
            return test_sets.iter().map(|_| None).collect();
        }
        // Merging one part costs about as much as adding a few times `width` rows.
        let target_part_count = (self.rows.len() / (4 * self.width())).min(MAX_TARGET_PART_COUNT);
        let fit_chunk = |test_sets| {
            let partitions = RowPartition::build_batches(row_count, test_sets, target_part_count);
            parallel::map(partitions, |partition| fit_partition(self, &partition))
        };
        let chunks = test_sets.chunks(RowPartition::MAX_SPLIT_COUNT).collect();
        let models = parallel::map(chunks, fit_chunk).into_iter().flatten().flatten();
        models.map(|model| Some(Box::new(model?) as BoxedModel<Regression>)).collect()
    }

    fn predict_leave_one_out(&self) -> Vec<Option<f64>> {
        let predictions = match (self.is_wide(), self.is_standardised) {
            (false, false) => predict_from_leverages(self),
            (true, false) => predict_from_dual_form(self),
            (false, true) => Some(predict_by_divide_and_conquer(self)),
            (true, true) => None,
        };
        predictions.unwrap_or_else(|| vec![None; self.data.row_count()])
    }
}

/// Fits each split of `partition` from the parts of its training set: by Cholesky if that is
/// accurate, and otherwise by QR.
fn fit_partition(problem: &Problem<'_>, partition: &RowPartition) -> Vec<Option<LinearRegressor>> {
    let (test_masks, rows_by_part) = partition.group_rows(&problem.rows);
    let rows_by_part = Vec::from_iter(rows_by_part.iter().map(Vec::as_slice));
    let test_masks = &test_masks;
    let iter_training_parts = |split: usize| {
        (0..test_masks.len()).filter(move |&part| test_masks[part] >> split & 1 == 0)
    };

    let grams = map_tasks(problem, rows_by_part.clone(), |rows| problem.compute_gram(rows));
    let mut solutions = map_tasks(problem, (0..partition.split_count()).collect(), |split| {
        let mut gram = vec![0.0; problem.width().pow(2)];
        iter_training_parts(split).for_each(|part| add_scaled(&mut gram, 1.0, &grams[part]));
        problem.solve_cholesky(gram, MAX_CHOLESKY_CONDITION)
    });
    drop(grams);
    if solutions.iter().any(Option::is_none) {
        let factors = map_tasks(problem, rows_by_part, |rows| problem.factor_qr(rows));
        let solve_if_missing = |(split, solution): (usize, Option<Solution>)| {
            solution
                .or_else(|| problem.solve_qr(iter_training_parts(split).map(|part| &factors[part])))
        };
        solutions =
            map_tasks(problem, solutions.into_iter().enumerate().collect(), solve_if_missing);
    }

    let build_model = |(split, solution): (usize, Option<Solution>)| {
        let has_training_rows = iter_training_parts(split).next().is_some();
        problem.accept_if_well_conditioned(&solution.filter(|_| has_training_rows)?)
    };
    solutions.into_iter().enumerate().map(build_model).collect()
}

/// Maps `run` over `tasks`, in parallel if `problem` is large.
fn map_tasks<T: Send, R: Send>(
    problem: &Problem<'_>,
    tasks: Vec<T>,
    run: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    if problem.rows.len() * problem.width().pow(2) > MIN_PARALLEL_OPERATION_COUNT {
        parallel::map(tasks, run)
    } else {
        tasks.into_iter().map(run).collect()
    }
}
