use std::assert_matches;

use approx::assert_relative_eq;
use models::ndarray::{Array2, array};
use models::{Error, Line};

use crate::fixtures::{
    assert_close, fit_regressor, generate_uniform, get_linear_fit, list_parameters,
};

#[test]
fn line_has_the_closed_form_slope_and_intercept() {
    let line = Line::fit([1.0f32, 2.0, 3.0, 4.0, 5.0], [1.0, 3.0, 2.0, 3.0, 5.0]).unwrap();
    assert_close(&[line.slope, line.intercept], &[0.8, 0.4], 1e-15, "line");
    assert_matches!(Line::fit([2.0, 2.0], [1.0, 3.0]), Err(Error::ConstantFeature));
}

#[test]
fn later_collinear_column_is_redundant_despite_rounding_error() {
    let random = generate_uniform(1, 300, 2);
    type RowGenerator = fn(f64, f64) -> [f64; 3];
    let generators: [RowGenerator; 5] = [
        |a, b| [a, b, a + b],
        |a, b| [a, b, 1.8 * a + 32.0],
        |a, b| [a, b, 0.7],
        |a, b| [a, b, (a + 3.3) - a],
        |a, b| [1.7e9 + 1e3 * a, 1.7e9 + 1e3 * (a + b), 1e3 * b],
    ];
    for (generate_row, spec) in generators
        .into_iter()
        .flat_map(|generate_row| [(generate_row, "linear"), (generate_row, "linear:scale=true")])
    {
        let features = Array2::from_shape_fn((300, 3), |(i, j)| {
            generate_row(random[[i, 0]], random[[i, 1]])[j]
        });
        let target: Vec<f64> = random.outer_iter().map(|row| 1.0 + 2.0 * row[0] - row[1]).collect();
        let model = fit_regressor(spec, &features, &target);
        let fit = get_linear_fit(&model, 3);
        assert_eq!(fit.rank, 2);
        assert!(fit.redundant_features().eq(["c"]));
        assert_close(&model.predict(features.view()).unwrap(), &target, 1e-8, spec);
    }
}

#[test]
fn fit_is_equivariant_to_feature_scale() {
    let random = generate_uniform(2, 20, 2);
    let target: Vec<f64> =
        random.outer_iter().map(|row| 3.0 + 5.0 * row[0] + 2.0 * row[1]).collect();
    for scale in [1e9, 1e18, 1e200] {
        let fit = get_linear_fit(
            &fit_regressor("linear", &(&random * &array![scale, 1.0 / scale]), &target),
            2,
        );
        assert_relative_eq!(fit.intercept, 3.0, max_relative = 1e-13);
        assert_relative_eq!(fit.coefficients[0].value.unwrap() * scale, 5.0, max_relative = 1e-13);
        assert_relative_eq!(fit.coefficients[1].value.unwrap() / scale, 2.0, max_relative = 1e-13);
    }
}

#[test]
fn large_offset_does_not_reduce_accuracy() {
    for (offset, spec, power) in
        [(1.7e9, "linear", 1), (1.7e12, "linear", 1), (2001.0, "linear:degree=3", 3)]
    {
        let features = Array2::from_shape_fn((24, 1), |(row, _)| offset + row as f64);
        let target: Vec<f64> = (0..24).map(|row| 0.3 * f64::from(row - 9).powi(power)).collect();
        let predicted =
            fit_regressor(spec, &features, &target).predict(array![[offset + 30.0]].view());
        assert_close(&predicted.unwrap(), &[0.3 * 21f64.powi(power)], 1e-10, spec);
    }
}

#[test]
fn polynomial_with_large_residuals_is_recovered_to_twelve_digits() {
    // The signed binomial coefficients of order 6 are orthogonal to every quintic.
    let residuals = [1.0, -6.0, 15.0, -20.0, 15.0, -6.0, 1.0];
    let quintic = |x: usize| (0..6).map(|power| (x as f64).powi(power)).sum::<f64>();
    let target: Vec<f64> = (0..28).map(|x| quintic(x) + 1e7 * residuals[x % 7]).collect();
    let features = Array2::from_shape_fn((28, 1), |(x, _)| x as f64);
    let fit = get_linear_fit(&fit_regressor("linear:degree=5", &features, &target), 1);
    assert_close(&list_parameters(&fit), &[1.0; 6], 1e-12, "quintic");
}

#[test]
fn more_features_than_rows_give_an_exact_fit() {
    let features = generate_uniform(3, 5, 9);
    let target = [1.0, -2.0, 0.5, 4.0, 3.0];
    for (spec, rank) in [("linear", 4), ("linear:intercept=false", 5)] {
        let model = fit_regressor(spec, &features, &target);
        assert_eq!(get_linear_fit(&model, 9).rank, rank);
        assert_close(&model.predict(features.view()).unwrap(), &target, 1e-12, spec);
    }
}

#[test]
fn row_blocks_merge_with_and_without_a_redundant_column() {
    let mut features = generate_uniform(4, 9_000, 30);
    for rank in [30, 29] {
        let target: Vec<f64> = features.outer_iter().map(|row| 7.0 + row[0] - row[20]).collect();
        let fit = get_linear_fit(&fit_regressor("linear", &features, &target), 30);
        assert_eq!(fit.rank, rank);
        assert_close(
            &[fit.intercept, fit.coefficients[20].value.unwrap()],
            &[7.0, -1.0],
            1e-12,
            "blocks",
        );
        features.outer_iter_mut().for_each(|mut row| row[15] = row[3] - row[4]);
    }
}
