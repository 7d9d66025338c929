//! The rank tests of equally good learners over many data sets.

use anyhow::Result;
use evalcore::significance::{Friedman, wilcoxon};
use evalcore::{Direction, Level, ScoreDesign, compare_score_table};
use ndarray::{Array1, Array2};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;

use crate::cell::Cell;
use crate::mode::Mode;
use crate::table::{Quantity, Table};

/// A name, the number of learners, and the tests.
const CASES: [(&str, usize, &str); 3] = [
    ("2 learners", 2, "Wilcoxon"),
    ("3 learners", 3, "Friedman Nemenyi Holm"),
    ("6 learners", 6, "Friedman Nemenyi Holm"),
];

pub(crate) fn simulate(mode: Mode, filter: &str) -> Result<Vec<Table>> {
    let data_set_counts: &[usize] = mode.select(&[6, 10, 20, 50], &[20]);
    let mut table =
        Table::new("Many data sets: false positives", Quantity::FalsePositiveRate, data_set_counts);
    for (case, learner_count, tests) in CASES {
        table.add_rows(case, tests, filter, |tests| {
            let simulate_column = |&data_set_count: &usize| {
                let mut rng = SmallRng::seed_from_u64(data_set_count as u64);
                let mut cells = vec![Cell::default(); tests.len()];
                for _ in 0..mode.sample_count(data_set_count) {
                    let scores = generate_scores(data_set_count, learner_count, &mut rng);
                    for (cell, test) in cells.iter_mut().zip(tests) {
                        run_test(test, &scores, cell)?;
                    }
                }
                Ok(cells)
            };
            data_set_counts.iter().map(simulate_column).collect()
        })?;
    }
    Ok(vec![table])
}

/// Returns accuracies rounded to two decimals, so that some tie. The data sets differ in their mean
/// error rate and in its variance.
fn generate_scores(data_set_count: usize, learner_count: usize, rng: &mut SmallRng) -> Array2<f64> {
    let error_rates = Array1::from_shape_simple_fn(data_set_count, || rng.random_range(0.05..0.4));
    Array2::from_shape_fn((data_set_count, learner_count), |(data_set, _)| {
        let noise: f64 = rng.sample(StandardNormal);
        (100.0 * (1.0 - error_rates[data_set] * (1.0 + 0.15 * noise))).round() / 100.0
    })
}

/// Records the result of `test` in `cell`. Nemenyi's and Holm's procedures reject if they do so for
/// any pair.
fn run_test(test: &str, scores: &Array2<f64>, cell: &mut Cell) -> Result<()> {
    let friedman = Friedman::new(scores, Direction::Higher)?;
    match test {
        "Wilcoxon" => cell.add_p_value(Ok(wilcoxon(scores.column(0), scores.column(1))?.p_value)),
        "Friedman" => cell.add_p_value(Ok(friedman.chi_squared().p_value)),
        "Nemenyi" => {
            let ranks = friedman.mean_ranks();
            let critical_difference = friedman.critical_difference(Level::default());
            let is_rejected =
                ranks.iter().any(|lhs| ranks.iter().any(|rhs| lhs - rhs > critical_difference));
            cell.add_decision(Ok(is_rejected));
        }
        _ => {
            let pairs = compare_score_table(scores, ScoreDesign::IndependentDatasets, Level::default())?;
            cell.add_p_value(Ok(pairs.iter().filter_map(|pair| pair.p_adjusted).fold(1.0, f64::min)));
        }
    }
    Ok(())
}
