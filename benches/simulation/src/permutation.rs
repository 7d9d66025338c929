//! The permutation test of a learner, on a feature and a target that are independent series.

use anyhow::Result;
use evalcore::Metric;
use models::LeastSquares;
use ndarray::{Array1, Axis};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use selection::{CrossValidation, Target};
use splits::{Plan, Scheme, Seed};

use crate::cell::Cell;
use crate::mode::Mode;
use crate::table::{Quantity, Table};

/// With this many permutations, the p-value can equal 0.05 exactly.
const PERMUTATION_COUNT: usize = 19;

/// The process that generates the feature and the target.
#[derive(Clone, Copy)]
struct Process {
    /// The AR(1) coefficient of the effect of a time, which is 1 for a random walk.
    coefficient: f64,
    /// The standard deviation of each row's independent noise.
    noise_scale: f64,
    /// Each time has from 1 to this many rows.
    max_rows_per_time: usize,
    /// Whether the rows of a time are also declared as a group.
    is_grouped: bool,
}

const AR_08: Process =
    Process { coefficient: 0.8, noise_scale: 0.0, max_rows_per_time: 1, is_grouped: false };
const PANEL: Process = Process { noise_scale: 1.0, max_rows_per_time: 7, ..AR_08 };

const CASES: &[(&str, Process)] = &[
    ("AR 0.8", AR_08),
    ("AR 0", Process { coefficient: 0.0, ..AR_08 }),
    ("AR 0.5", Process { coefficient: 0.5, ..AR_08 }),
    ("AR 0.9", Process { coefficient: 0.9, ..AR_08 }),
    ("random walk", Process { coefficient: 1.0, ..AR_08 }),
    ("random walk with noise", Process { coefficient: 1.0, noise_scale: 3.0, ..AR_08 }),
    ("AR 0.8, 1 to 7 rows a time", PANEL),
    ("AR 0.5, groups of 1 to 7", Process { coefficient: 0.5, is_grouped: true, ..PANEL }),
];

/// The column heading, the number of times and the splitting scheme.
const SETUPS: &[(&str, usize, Scheme)] = &[
    ("104 times", 104, Scheme::TimeSeries),
    ("52 times", 52, Scheme::TimeSeries),
    ("208 times", 208, Scheme::TimeSeries),
    ("104 times, shuffled folds", 104, Scheme::KFold),
];

pub(crate) fn simulate(mode: Mode, filter: &str) -> Result<Vec<Table>> {
    let setups = mode.select(SETUPS, &SETUPS[..1]);
    let title = "Permutation test: false positives on unrelated series";
    let mut table =
        Table::new(title, Quantity::FalsePositiveRate, setups.iter().map(|setup| setup.0));
    for &(case, process) in mode.select(CASES, &CASES[..1]) {
        table.add_rows(case, "mse", filter, |_| {
            let simulate_column = |&(_, time_count, scheme): &(_, usize, Scheme)| {
                let mut cell = Cell::default();
                for seed in 0..mode.select(1000, 60) {
                    cell.add_p_value(process.run_test(time_count, scheme, seed)?.p_value);
                }
                Ok(vec![cell])
            };
            setups.iter().map(simulate_column).collect()
        })?;
    }
    Ok(vec![table])
}

impl Process {
    fn run_test(
        self,
        time_count: usize,
        scheme: Scheme,
        seed: u64,
    ) -> selection::Result<selection::PermutationTestResult> {
        let mut rng = SmallRng::seed_from_u64(seed);
        let times = Vec::from_iter((0..time_count).flat_map(|time| {
            std::iter::repeat_n(time, rng.random_range(1..=self.max_rows_per_time))
        }));
        let features = self.draw_series(&times, time_count, &mut rng).insert_axis(Axis(1));
        let mut target = Target::values(self.draw_series(&times, time_count, &mut rng))?;
        if self.is_grouped {
            target = target.with_groups(&times)?;
        }
        let target = match scheme {
            Scheme::TimeSeries => target.with_times(&times)?,
            _ => target.with_serial_order(&times)?,
        };
        CrossValidation::new(Plan { scheme, seed: Seed::new(seed), ..Plan::default() })
            .metrics([Metric::Mse])
            .permutation_test(&LeastSquares::new(), &features, &target, PERMUTATION_COUNT, seed)
    }

    /// Draws a value for each of `times`, which are less than `time_count`.
    fn draw_series(self, times: &[usize], time_count: usize, rng: &mut SmallRng) -> Array1<f64> {
        const BURN_IN_COUNT: usize = 100;
        let mut draw_normal = || rng.sample::<f64, _>(StandardNormal);
        let mut effects =
            Array1::from_shape_simple_fn(BURN_IN_COUNT + time_count, &mut draw_normal);
        effects.accumulate_axis_inplace(Axis(0), |&previous, effect| {
            *effect += self.coefficient * previous;
        });
        times
            .iter()
            .map(|time| effects[BURN_IN_COUNT + time] + self.noise_scale * draw_normal())
            .collect()
    }
}
