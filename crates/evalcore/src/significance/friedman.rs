//! Many learners over many data sets.

use ndarray::ArrayRef2;

use super::nemenyi;
use super::paired_differences::{RoundedValue, compute_doubled_ranks};
use super::result::TestResult;
use crate::distribution::{chi_squared_sf, f_sf};
use crate::matrix::check_finite;
use crate::{Direction, Error, FloatColumn, Level, Real, Result, Undefined};

/// The ranks of several models within each data set, and the tests on them (Demšar, 2006).
///
/// ```
/// use evalcore::{Direction, significance::Friedman};
///
/// let accuracies = ndarray::array![[0.9, 0.8, 0.7], [0.6, 0.6, 0.5]];
/// let friedman = Friedman::new(&accuracies, Direction::Higher)?;
/// assert_eq!(friedman.mean_ranks(), [1.25, 1.75, 3.0]);
/// # Ok::<(), evalcore::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Friedman {
    mean_ranks: Vec<f64>,
    dataset_count: f64,
    /// The sum of squares of the ranks about their mean.
    total_squares: f64,
    /// The between-model part of `total_squares`.
    between_squares: f64,
}

impl Friedman {
    /// Ranks `scores`, which have a row for each data set and a column for each model.
    ///
    /// # Errors
    ///
    /// If there is no row or fewer than two columns, or a score is not finite.
    pub fn new(scores: &ArrayRef2<impl Real>, direction: Direction) -> Result<Self> {
        let dataset_count = scores.nrows() as f64;
        let model_count = scores.ncols();
        if model_count < 2 {
            return Err(Error::TooFewModels { argument: "scores", model_count });
        }
        check_finite("scores", &scores.view())?;
        let mean_rank = (model_count + 1) as f64 / 2.0;
        let mut sums = vec![0.0; model_count];
        let mut total_squares = 0.0;
        for row in scores.rows() {
            let mut row =
                Vec::from_iter(RoundedValue::from_column("scores", FloatColumn::new(&row))?);
            row.iter_mut().for_each(|score| score.value = -direction.gain(score.value, 0.0));
            for (sum, doubled_rank) in sums.iter_mut().zip(compute_doubled_ranks(&row)) {
                let rank = doubled_rank as f64 / 2.0;
                *sum += rank;
                total_squares += (rank - mean_rank).powi(2);
            }
        }
        let between_squares =
            sums.iter().map(|sum| (sum - dataset_count * mean_rank).powi(2)).sum::<f64>();
        let mean_ranks = sums.iter().map(|sum| sum / dataset_count).collect();
        Ok(Self {
            mean_ranks,
            dataset_count,
            total_squares,
            between_squares: between_squares / dataset_count,
        })
    }

    /// Returns each model's mean rank. The best score has rank 1, and ties get their mean rank.
    pub fn mean_ranks(&self) -> &[f64] {
        &self.mean_ranks
    }

    fn degrees_of_freedom(&self) -> f64 {
        (self.mean_ranks.len() - 1) as f64
    }

    /// Runs Friedman's test of equal mean ranks, corrected for ties.
    pub fn chi_squared(&self) -> TestResult {
        if self.between_squares == 0.0 {
            return TestResult::NO_DIFFERENCE;
        }
        let statistic = self.dataset_count * self.degrees_of_freedom() * self.between_squares
            / self.total_squares;
        TestResult { statistic, p_value: chi_squared_sf(statistic, self.degrees_of_freedom()) }
    }

    /// Runs Iman and Davenport's F form of the test, which is less conservative.
    ///
    /// # Errors
    ///
    /// Undefined if every data set ranks the models in the same way, unless they all tie.
    pub fn iman_davenport(&self) -> Result<TestResult> {
        if self.between_squares == 0.0 {
            return Ok(TestResult::NO_DIFFERENCE);
        }
        if self.between_squares >= self.total_squares {
            return Err(Undefined::ConstantDifference.into());
        }
        let degrees_of_freedom = self.degrees_of_freedom();
        let dataset_dof = self.dataset_count - 1.0;
        let statistic =
            dataset_dof * self.between_squares / (self.total_squares - self.between_squares);
        Ok(TestResult {
            statistic,
            p_value: f_sf(statistic, degrees_of_freedom, degrees_of_freedom * dataset_dof),
        })
    }

    /// Computes Nemenyi's critical difference: the smallest significant difference of two mean
    /// ranks.
    pub fn critical_difference(&self, level: Level) -> f64 {
        let model_count = self.mean_ranks.len() as f64;
        nemenyi::compute_quantile(model_count, level)
            * (model_count * (model_count + 1.0) / (6.0 * self.dataset_count)).sqrt()
    }
}
