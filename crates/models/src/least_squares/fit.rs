use super::fitted::LinearRegressor;
use super::problem::{MAX_REFINED_CHOLESKY_CONDITION, Problem};
use super::refinement::build_refined_model;
use crate::affine::AffineMap;
use crate::feature_errors::find_overflowing_column;
use crate::row_space::RowSpace;
use crate::{Error, Result, Training};

/// Fits a model to all rows of `problem`.
pub(super) fn fit_problem(problem: &Problem<'_>) -> Result<LinearRegressor> {
    let model = if problem.is_wide() && problem.alpha > 0.0 {
        fit_in_row_space(problem)?
    } else {
        build_refined_model(problem, &problem.solve(MAX_REFINED_CHOLESKY_CONDITION)?)
    };
    if model.is_finite() { Ok(model) } else { Err(Error::overflow("a coefficient")) }
}

/// Fits a penalised problem with more features than rows as a square problem in its row space.
fn fit_in_row_space(problem: &Problem<'_>) -> Result<LinearRegressor> {
    let Problem { data, rows, centre, .. } = problem;
    let (row_space, coordinates) = RowSpace::new(data.features(), centre, rows)?;
    let target: Vec<f64> = rows.iter().map(|&row| data.target()[row]).collect();
    let weights: Vec<f64> = rows.iter().map(|&row| data.weight(row)).collect();
    let reduced_problem = Problem {
        data: Training::regression(coordinates.view(), &target)?.with_weights(&weights)?,
        rows: (0..rows.len()).collect(),
        centre: vec![0.0; rows.len()],
        ..*problem
    };
    let reduced_model = fit_problem(&reduced_problem).map_err(|error| {
        error.map_feature_column(|_| find_overflowing_column(data.features(), rows))
    })?;
    let parameters = row_space.map_to_feature_space(&reduced_model.function.parameters);
    let function = AffineMap { centre: centre.clone(), parameters };
    Ok(LinearRegressor::new(function, vec![true; centre.len()]))
}
