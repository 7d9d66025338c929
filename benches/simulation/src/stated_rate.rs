//! The test of one model's error rate against a stated rate.

use anyhow::Result;
use evalcore::significance::{Alternative, binomial_test};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rand_distr::Binomial;

use crate::cell::Cell;
use crate::mode::Mode;
use crate::table::{Quantity, Table};

const ROW_COUNTS: [usize; 5] = [30, 100, 200, 1000, 10_000];

pub(crate) fn simulate(mode: Mode, filter: &str) -> Result<Vec<Table>> {
    let mut table =
        Table::new("Stated error rate: false positives", Quantity::FalsePositiveRate, ROW_COUNTS);
    for (case, error_rate) in [("30% errors", 0.3), ("2% errors", 0.02)] {
        table.add_rows(case, "binomial", filter, |_| {
            let simulate_column = |row_count: usize| {
                let trial_count = row_count as u64;
                let error_counts = SmallRng::seed_from_u64(trial_count)
                    .sample_iter(Binomial::new(trial_count, error_rate)?);
                let mut cell = Cell::default();
                for error_count in error_counts.take(mode.sample_count(1)) {
                    let test =
                        binomial_test(error_count, trial_count, error_rate, Alternative::TwoSided)?;
                    cell.add_p_value(Ok(test.p_value));
                }
                Ok(vec![cell])
            };
            ROW_COUNTS.into_iter().map(simulate_column).collect()
        })?;
    }
    Ok(vec![table])
}
