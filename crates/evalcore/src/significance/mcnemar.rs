//! Tests of classifiers on the same rows, from the rows on which their correctness differs.

use super::result::TestResult;
use crate::distribution::{binomial_at_most, chi_squared_sf};
use crate::{Column, Error, InputError, Label, Result};

/// Counts the rows that only `a` predicts correctly, and those that only `b` does.
///
/// # Errors
///
/// If the columns differ in length.
pub fn count_discordant<L: Label>(
    truth: impl Column<Item = L>,
    a: impl Column<Item = L>,
    b: impl Column<Item = L>,
) -> Result<(u64, u64)> {
    let truth = truth.as_view();
    let a = a.as_view();
    let b = b.as_view();
    InputError::check_length("a", a.len(), truth.len())?;
    InputError::check_length("b", b.len(), truth.len())?;
    Ok(ndarray::Zip::from(truth).and(a).and(b).fold((0, 0), |(only_a, only_b), truth, a, b| {
        let a = a == truth;
        let b = b == truth;
        (only_a + u64::from(a & !b), only_b + u64::from(b & !a))
    }))
}

/// Runs McNemar's exact test on the result of [`count_discordant`]. The statistic is the smaller
/// count.
///
/// ```
/// let test = evalcore::significance::mcnemar(1, 9);
/// assert!((test.p_value - 22.0 / 1024.0).abs() < 1e-12);
/// ```
pub fn mcnemar(only_a: u64, only_b: u64) -> TestResult {
    let min_count = only_a.min(only_b);
    let p_value = match only_a.checked_add(only_b) {
        _ if only_a.abs_diff(only_b) <= 1 => 1.0,
        Some(discordant_count) => {
            (2.0 * binomial_at_most(min_count, discordant_count, 0.5)).min(1.0)
        }
        None => mcnemar_chi_squared(only_a, only_b).p_value,
    };
    TestResult { statistic: min_count as f64, p_value }
}

/// Runs McNemar's chi-squared test with Edwards's correction: `(|a - b| - 1)² / (a + b)`, or 0 if a
/// = b.
pub fn mcnemar_chi_squared(only_a: u64, only_b: u64) -> TestResult {
    if only_a == only_b {
        return TestResult::NO_DIFFERENCE;
    }
    let difference = (only_a.abs_diff(only_b) - 1) as f64;
    let statistic = difference * difference / (only_a as f64 + only_b as f64);
    TestResult { statistic, p_value: chi_squared_sf(statistic, 1.0) }
}

/// Runs Cochran's Q test that several classifiers are equally accurate on the same rows.
///
/// # Errors
///
/// If there are fewer than two models, or the columns differ in length.
pub fn cochran_q<L: Label>(
    truth: impl Column<Item = L>,
    predictions: &[impl Column<Item = L>],
) -> Result<TestResult> {
    if predictions.len() < 2 {
        return Err(Error::TooFewModels {
            argument: "predictions",
            model_count: predictions.len(),
        });
    }
    let truth = truth.as_view();
    let mut row_totals = vec![0u32; truth.len()];
    let mut model_totals = Vec::new();
    for predicted in predictions.iter().map(Column::as_view) {
        InputError::check_length("predictions", predicted.len(), truth.len())?;
        let mut correct_count = 0;
        for ((count, truth), predicted) in row_totals.iter_mut().zip(&truth).zip(&predicted) {
            *count += u32::from(truth == predicted);
            correct_count += u64::from(truth == predicted);
        }
        model_totals.push(correct_count as f64);
    }
    let model_count = predictions.len() as f64;
    let mean = model_totals.iter().sum::<f64>() / model_count;
    let between: f64 =
        model_totals.iter().map(|correct_count| (correct_count - mean).powi(2)).sum();
    let within: f64 = row_totals
        .into_iter()
        .map(f64::from)
        .map(|correct_count| correct_count * (model_count - correct_count))
        .sum();
    if within == 0.0 {
        return Ok(TestResult::NO_DIFFERENCE);
    }
    let statistic = model_count * (model_count - 1.0) * between / within;
    Ok(TestResult { statistic, p_value: chi_squared_sf(statistic, model_count - 1.0) })
}
