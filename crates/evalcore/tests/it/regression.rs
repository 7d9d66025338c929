//! Inputs on which the textbook formulas lose precision. Expected values are from exact arithmetic.

use evalcore::regression::{self, mae, mape, msle, r2, rmsle, wape};
use evalcore::{Error, Evaluation, Level, Metric, Undefined};

use crate::assert_near;

#[test]
fn a_constant_truth_has_no_r2_even_where_its_mean_rounds() {
    let undefined = Err(Undefined::ConstantTruth.into());
    assert_eq!(r2([0.1; 6], [0.1, 0.2, 0.1, 0.0, 0.1, 0.3]), undefined);
    assert_eq!(r2([42.0; 3], [42.0; 3]), undefined);
    assert_eq!(regression::explained_variance(vec![0.1; 3000], vec![0.3; 3000]), undefined);
}

#[test]
fn r2_depends_on_neither_offset_nor_unit() {
    for (offset, unit) in [
        (1.7e9, 1.0),
        (1e15, 1.0),
        (0.0, 1e-11),
        (0.0, 1e140),
        (0.0, 1e-200),
        (0.0, 1e-160),
        (0.0, 1e200),
    ] {
        let transform = |values: [f64; 5]| values.map(|value| offset + unit * value);
        assert_near(
            r2(transform([2.0, 5.0, 3.0, 9.0, 6.0]), transform([2.5, 4.0, 3.0, 8.0, 7.5])),
            0.85,
        );
    }
}

#[test]
fn mape_is_undefined_at_zero_and_exact_near_it() {
    assert_eq!(mape([4.0, 0.0], [5.0, 0.5]), Err(Undefined::ZeroTruth.into()));
    assert_eq!(mape([4.0, 0.0], [5.0, 0.0]), Err(Undefined::ZeroTruth.into()));
    assert_near(wape([4.0, 0.0], [5.0, 0.5]), 0.375);
    assert_near(mape([2e-20, -4e-18], [3e-20, -3e-18]), 0.375);
}

#[test]
fn msle_is_defined_above_minus_one_and_precise_near_zero() {
    assert_near(rmsle([-0.5], [-0.75]), 2f64.ln());
    assert_near(rmsle([1e-13], [3e-13]), 2e-13);
    assert_eq!(msle([1.0], [-1.0]), Err(Undefined::OutsideLogDomain.into()));
}

#[test]
fn a_weighted_median_between_two_rows_is_their_midpoint() {
    let evaluation = Evaluation::regression(&[0.0; 4], &[1.0, 3.0, 7.0, 12.0]).unwrap();
    assert_near(
        evaluation.with_weights(&[1.0, 2.0, 2.0, 1.0]).unwrap().value(Metric::MedianAe),
        5.0,
    );
}

#[test]
fn single_precision_and_strided_columns_are_read_alike() {
    let matrix = ndarray::Array2::from_shape_fn((3000, 2), |(row, column)| (row * column) as f32);
    assert_near(mae(matrix.column(0), matrix.column(1)), 1499.5);
}

#[test]
fn bad_input_is_named_with_its_argument_and_row() {
    let message = |result: evalcore::Result<f64>| result.unwrap_err().to_string();
    assert!(
        message(mae([1.0, 2.0], [1.0, f64::NAN])).starts_with("`predicted` contains NaN at row 1")
    );
    assert!(message(r2([1.0, 2.0], [1.0])).starts_with("`predicted` has 1 rows"));
    assert_eq!(message(mae([0.0; 0], [0.0; 0])), "`truth` has no rows");
    let weighted =
        Evaluation::regression(&[1.0; 2], &[1.0; 2]).unwrap().with_weights(&[1.0, -3e-9]);
    assert!(weighted.unwrap_err().to_string().contains("at row 1"));
}

#[test]
fn estimates_scale_with_values_near_the_limits_of_f64() {
    let estimate = |unit: f64, metric| {
        // The errors sum to exactly 0, and the rows span several blocks.
        let [truth, predicted] = [[2.0, 5.0, 3.0, 9.0, 6.0], [2.5, 4.0, 3.0, 8.0, 7.5]]
            .map(|column| column.map(|value| value * unit).repeat(700));
        let estimate =
            Evaluation::regression(&truth, &predicted)?.estimate(metric, Level::default())?;
        Ok::<_, Error>([estimate.value, estimate.interval?.low, estimate.interval?.high])
    };
    for unit in [-664, -530, 530, 664].map(|exponent| 2f64.powi(exponent)) {
        for metric in [Metric::Rmse, Metric::Mae, Metric::MeanError] {
            assert_eq!(
                estimate(unit, metric).unwrap().map(|value| value / unit),
                estimate(1.0, metric).unwrap(),
                "{metric} {unit:e}"
            );
        }
        for metric in [Metric::R2, Metric::ExplainedVariance, Metric::Wape, Metric::Mape] {
            assert_eq!(estimate(unit, metric), estimate(1.0, metric), "{metric} {unit:e}");
        }
    }
    assert_eq!(estimate(1e200, Metric::Mse), Err(Undefined::Overflow.into()));
    for unit in [1e-200, 1e200] {
        assert_near(regression::rmse([0.0; 2], [unit, 7.0 * unit]), 5.0 * unit);
        let mean = evalcore::interval::corrected_t_interval(
            [unit, 3.0 * unit],
            0.5,
            (0.0, f64::INFINITY),
            Level::default(),
        );
        // With one degree of freedom, t is the Cauchy distribution.
        let margin = 2f64.sqrt() * (0.475 * std::f64::consts::PI).tan();
        assert_near(Ok(mean.unwrap().interval.unwrap().high), (2.0 + margin) * unit);
    }
    assert_near(rmsle([0.0], [3e-200]), 3e-200);
}

#[test]
fn merge_error_lists_the_tracked_metrics() {
    let [mut lhs, rhs] =
        [Metric::Mae, Metric::R2].map(|metric| regression::ErrorSums::new([metric]).unwrap());
    let message = lhs.merge(&rhs).unwrap_err().to_string();
    assert!(message.ends_with("`self` has [mae] but `other` has [mse, rmse, r2]"), "{message}");
}
