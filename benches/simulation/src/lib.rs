//! Measures the coverage and width of the default confidence intervals, and the false-positive rate
//! and power of the default tests, on seeded random data. `cargo xtask coverage` runs it.

mod cell;
mod cross_validation;
mod data_sets;
mod dependence;
mod design;
mod experiment;
mod mode;
mod noise;
mod stated_rate;
mod table;
mod task;
mod test_set;

use anyhow::Result;
pub use cell::Cell;
pub use mode::Mode;
pub use table::{Quantity, Row, Table};

type Simulation = fn(Mode, &str) -> Result<Vec<Table>>;

/// Runs every simulation and returns its tables, without the empty ones.
///
/// A row is simulated if each word of `filter` occurs in its table's title, its case or its subject.
/// The results of a row do not depend on `filter`.
///
/// # Errors
///
/// If the library rejects a simulated sample.
pub fn simulate_tables(mode: Mode, filter: &str) -> Result<Vec<Table>> {
    let simulations: &[Simulation] = &[
        test_set::simulate,
        dependence::simulate,
        stated_rate::simulate,
        cross_validation::simulate,
        data_sets::simulate,
    ];
    let mut tables = Vec::new();
    for simulate in simulations {
        tables.extend(simulate(mode, filter)?.into_iter().filter(|table| !table.rows.is_empty()));
    }
    Ok(tables)
}
