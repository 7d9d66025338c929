//! Tests on the scores of resampled splits.

use super::paired_differences::{RoundedValue, compute_differences, is_constant};
use super::result::TestResult;
use crate::distribution::{f_sf, t_sf};
use crate::summation::sum_simd;
use crate::{
    Column, FloatColumn, InputError, Interval, IntervalMethod, Level, Real, Result, Undefined,
};

/// The t test and interval of the mean difference between paired scores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PairedTTest {
    difference: f64,
    standard_error: Result<f64, Undefined>,
    degrees_of_freedom: f64,
    method: IntervalMethod,
}

impl PairedTTest {
    /// Tests `a - b` by Nadeau and Bengio's corrected resampled t (2003), for splits that share
    /// rows.
    ///
    /// Over J splits, the variance is multiplied by `1/J + test_to_train`. That is the ratio of
    /// test to training rows: `1 / (k - 1)` for k folds.
    ///
    /// # Errors
    ///
    /// If the columns are empty, differ in length or hold a value that is not finite, or if the
    /// ratio is negative or not finite.
    pub fn corrected(
        a: impl Column<Item: Real>,
        b: impl Column<Item: Real>,
        test_to_train: f64,
    ) -> Result<Self> {
        if !(0.0..f64::INFINITY).contains(&test_to_train) {
            let expected = "a finite number, 0 or more";
            return Err(InputError::setting("test_to_train", test_to_train, expected).into());
        }
        Ok(Self::from_differences(
            &compute_differences(FloatColumn::new(&a), FloatColumn::new(&b))?,
            test_to_train,
        ))
    }

    /// Tests `a - b` by the ordinary paired t, which holds for independent pairs. On splits that
    /// share training rows its false positive rate is too high.
    ///
    /// # Errors
    ///
    /// If the columns are empty, differ in length, or hold a value that is not finite.
    pub fn paired(a: impl Column<Item: Real>, b: impl Column<Item: Real>) -> Result<Self> {
        Self::corrected(a, b, 0.0)
    }

    /// Tests `scores - hypothesized_mean` by the one-sample t, such as for the error rates of
    /// repeated hold-outs. For hold-outs that share rows, give [`corrected`](Self::corrected) a
    /// constant `b` instead.
    ///
    /// # Errors
    ///
    /// If there are no scores, or a value is not finite.
    pub fn one_sample(scores: impl Column<Item: Real>, hypothesized_mean: f64) -> Result<Self> {
        InputError::check_finite("scores", FloatColumn::new(&scores))?;
        if !hypothesized_mean.is_finite() {
            return Err(InputError::setting(
                "hypothesized_mean",
                hypothesized_mean,
                "a finite number",
            )
            .into());
        }
        Self::paired(&scores, vec![hypothesized_mean; scores.as_view().len()])
    }

    fn from_differences(differences: &[RoundedValue], test_to_train: f64) -> Self {
        let split_count = differences.len() as f64;
        let (unit, values) = normalize_differences(differences);
        let mean = sum_simd([&values], |[difference]| difference) / split_count;
        let variance =
            sum_simd([&values], |[difference]| (difference - mean).powi(2)) / (split_count - 1.0);
        let standard_error = match differences {
            [only] if only.value != 0.0 => Err(Undefined::TooFewRows),
            _ if is_constant(differences) => Err(Undefined::ConstantDifference),
            _ => Ok(unit * (variance * (1.0 / split_count + test_to_train)).sqrt()),
        };
        let method =
            if test_to_train > 0.0 { IntervalMethod::CorrectedT } else { IntervalMethod::T };
        Self {
            difference: unit * mean,
            standard_error,
            degrees_of_freedom: split_count - 1.0,
            method,
        }
    }

    /// Returns the mean difference.
    pub fn difference(&self) -> f64 {
        self.difference
    }

    /// Computes the t test that the true difference is 0, on one degree of freedom fewer than there
    /// are splits.
    ///
    /// # Errors
    ///
    /// Undefined if the difference is the same on every split, unless it is 0.
    pub fn test(&self) -> Result<TestResult> {
        if self.difference == 0.0 {
            return Ok(TestResult::NO_DIFFERENCE);
        }
        Ok(run_two_sided_t_test(self.difference / self.standard_error?, self.degrees_of_freedom))
    }

    /// Computes the confidence interval of the true difference.
    ///
    /// # Errors
    ///
    /// Undefined if the difference is the same on every split.
    pub fn interval(&self, level: Level) -> Result<Interval> {
        let margin = self.standard_error? * level.critical_t(self.degrees_of_freedom);
        Ok(Interval::symmetric(self.difference, margin, self.method))
    }
}

/// Returns the maximum absolute difference, and the `differences` divided by it, so that their
/// squares stay in range.
fn normalize_differences(differences: &[RoundedValue]) -> (f64, Vec<f64>) {
    let unit = differences
        .iter()
        .map(|difference| difference.value.abs())
        .fold(f64::MIN_POSITIVE, f64::max);
    (unit, differences.iter().map(|difference| difference.value / unit).collect())
}

fn run_two_sided_t_test(statistic: f64, degrees_of_freedom: f64) -> TestResult {
    TestResult { statistic, p_value: 2.0 * t_sf(statistic.abs(), degrees_of_freedom) }
}

/// Runs Dietterich's 5x2cv paired t test (1998).
///
/// Each column holds ten scores: the two folds of the first repeat, then those of the next.
///
/// # Errors
///
/// If a column does not hold ten finite scores. Undefined if the two folds of every repeat have the
/// same difference, unless all are 0.
pub fn five_by_two_t(a: impl Column<Item: Real>, b: impl Column<Item: Real>) -> Result<TestResult> {
    run_five_by_two(FloatColumn::new(&a), FloatColumn::new(&b), |differences, variance| {
        run_two_sided_t_test(differences[0] / variance.sqrt(), 5.0)
    })
}

/// Runs Alpaydin's combined 5x2cv F test (1999), on the same scores as [`five_by_two_t`]. It uses
/// all ten differences where that uses the first.
///
/// # Errors
///
/// As [`five_by_two_t`].
pub fn five_by_two_f(a: impl Column<Item: Real>, b: impl Column<Item: Real>) -> Result<TestResult> {
    run_five_by_two(FloatColumn::new(&a), FloatColumn::new(&b), |differences, variance| {
        let statistic = differences.iter().map(|difference| difference * difference).sum::<f64>()
            / 10.0
            / variance;
        TestResult { statistic, p_value: f_sf(statistic, 10.0, 5.0) }
    })
}

/// Runs `test` on the differences and their mean variance within a repeat.
fn run_five_by_two(
    a: FloatColumn<'_>,
    b: FloatColumn<'_>,
    test: fn(&[f64], f64) -> TestResult,
) -> Result<TestResult> {
    InputError::check_length("a", a.len(), 10)?;
    let differences = compute_differences(a, b)?;
    if differences.iter().all(|difference| difference.value == 0.0) {
        return Ok(TestResult::NO_DIFFERENCE);
    }
    if differences.chunks(2).all(is_constant) {
        return Err(Undefined::ConstantDifference.into());
    }
    let (_, differences) = normalize_differences(&differences);
    let variances = differences.chunks(2).map(|folds| (folds[0] - folds[1]).powi(2) / 2.0);
    Ok(test(&differences, variances.sum::<f64>() / 5.0))
}
