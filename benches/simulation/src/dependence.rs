//! Intervals and paired tests on time series, panels and crossed groups.

use std::fmt;

use anyhow::Result;
use evalcore::{Evaluation, SerialDependence};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use crate::cell::Cell;
use crate::experiment::{Case, Experiment, parse_metrics};
use crate::mode::Mode;
use crate::noise::{RowNoise, mix_normals, sample_correlated_pair};
use crate::table::Quantity::{self, Coverage, FalsePositiveRate};
use crate::table::Table;
use crate::task::ErrorDistribution::Normal;
use crate::task::Task;

use Structure::{Autoregressive, Crossed, MultiStep, Panel};

/// The dependence between the rows' noise, which is marginally standard normal.
#[derive(Clone, Copy)]
enum Structure {
    /// The number of times, and the lag-1 autocorrelation of an AR(1) process.
    Autoregressive(usize, f64),
    /// The number of times, and the horizon: an error is the sum of that many innovations.
    MultiStep(usize, usize),
    /// The numbers of series and of times. The series effect, an AR(0.5) time effect and each
    /// series' own AR(0.5) noise have 25%, 25% and 50% of the variance.
    Panel(usize, usize),
    /// The numbers of users and of items, with one row for each pair. The user effect, the item
    /// effect and the row's own noise have 25%, 25% and 50% of the variance.
    Crossed(usize, usize),
}

#[rustfmt::skip]
const TIME_SERIES: &[Structure] = &[
    Autoregressive(104, 0.0), Autoregressive(104, 0.5), Autoregressive(104, 0.8), Autoregressive(104, 0.9),
    Autoregressive(30, 0.5), Autoregressive(52, 0.8), Autoregressive(1000, 0.95),
    MultiStep(104, 4), MultiStep(365, 28),
];
const TWO_WAY: &[Structure] = &[Panel(20, 52), Panel(10, 104), Crossed(40, 30), Crossed(100, 10)];

#[rustfmt::skip]
const METRICS: &[Case] = &[
    ("normal errors", &[Task::regression(Normal, 0.6)], "mae mse mean_error median_ae"),
    ("2 classes", &[Task::binary(0.5, 1.81)], "accuracy roc_auc"),
];
#[rustfmt::skip]
const DIFFERENCES: &[Case] = &[
    ("normal errors", &[Task::regression(Normal, 0.6), Task::regression(Normal, 0.7)], "mae"),
];
const EQUAL_MODELS: &[Case] = &[
    ("normal errors", &[Task::regression(Normal, 0.6); 2], "mae mse"),
    ("2 classes", &[Task::binary(0.5, 1.81); 2], "accuracy roc_auc"),
];

pub(crate) fn simulate(mode: Mode, filter: &str) -> Result<Vec<Table>> {
    use SerialDependence::{Assumed, Tested};
    let time_series = mode.select(TIME_SERIES, &TIME_SERIES[..2]);
    let two_way = mode.select(TWO_WAY, &[Panel(10, 30), Crossed(20, 15)]);
    #[rustfmt::skip]
    let tables = [
        ("Given time column: coverage of a metric", Coverage, METRICS, time_series, Assumed),
        ("Given time column: coverage of a difference", Coverage, DIFFERENCES, time_series, Assumed),
        ("Given time column: false positives", FalsePositiveRate, EQUAL_MODELS, time_series, Assumed),
        ("Detected time column: coverage of a metric", Coverage, METRICS, time_series, Tested),
        ("Detected time column: coverage of a difference", Coverage, DIFFERENCES, time_series, Tested),
        ("Detected time column: false positives", FalsePositiveRate, EQUAL_MODELS, time_series, Tested),
        ("Panels and crossed groups: coverage of a metric", Coverage, METRICS, two_way, Tested),
        ("Panels and crossed groups: coverage of a difference", Coverage, DIFFERENCES, two_way, Tested),
        ("Panels and crossed groups: false positives", FalsePositiveRate, EQUAL_MODELS, two_way, Tested),
    ];
    tables
        .into_iter()
        .map(|(title, quantity, cases, structures, serial_dependence)| {
            simulate_table(title, quantity, cases, structures, serial_dependence, mode, filter)
        })
        .collect()
}

fn simulate_table(
    title: &'static str,
    quantity: Quantity,
    cases: &[Case],
    structures: &[Structure],
    serial_dependence: SerialDependence,
    mode: Mode,
    filter: &str,
) -> Result<Table> {
    let mut table = Table::new(title, quantity, structures);
    for &(case, tasks, metrics) in cases {
        table.add_rows(case, metrics, filter, |metrics| {
            let metrics = parse_metrics(metrics)?;
            // The true values depend only on the marginal distribution of the noise.
            let population_structure =
                Autoregressive(mode.select(mode.population_size(), 40_000), 0.0);
            let populations =
                population_structure.generate_models(tasks, &mut SmallRng::seed_from_u64(0))?;
            let simulate_column = |&structure: &Structure| {
                let row_count = structure.row_count();
                let empty_cell = Cell::new(row_count, tasks[0].min_class_fraction());
                let mut experiment = Experiment::new(&populations, &metrics, empty_cell)?;
                let mut rng = SmallRng::seed_from_u64(row_count as u64);
                // The rows of a quick table share their samples, so short series get more of them.
                let quick_sample_count = 40_000 / row_count;
                for _ in 0..mode.select(mode.sample_count(row_count), quick_sample_count) {
                    let models: Vec<_> = structure
                        .generate_models(tasks, &mut rng)?
                        .into_iter()
                        .map(|model| structure.declare_dependence(model, serial_dependence))
                        .collect::<Result<_, _>>()?;
                    experiment.add_sample(&models)?;
                }
                Ok(experiment.cells)
            };
            structures.par_iter().map(simulate_column).collect()
        })?;
    }
    Ok(table)
}

impl Structure {
    fn row_count(self) -> usize {
        match self {
            Autoregressive(time_count, _) | MultiStep(time_count, _) => time_count,
            Panel(outer_count, inner_count) | Crossed(outer_count, inner_count) => {
                outer_count * inner_count
            }
        }
    }

    /// Generates one test set, and the predictions of a model for each of the `tasks`.
    fn generate_models(
        self,
        tasks: &[Task],
        rng: &mut SmallRng,
    ) -> Result<Vec<Evaluation<'static>>> {
        let rows: Vec<([f64; 2], u64)> =
            self.sample_noise(rng).into_iter().map(|normals| (normals, rng.random())).collect();
        let generate_model = |(index, task): (usize, &Task)| {
            task.generate(
                rows.iter().map(|(normals, seed)| RowNoise::from_normal(normals[index], *seed)),
            )
        };
        Ok(tasks.iter().enumerate().map(generate_model).collect::<Result<_, _>>()?)
    }

    /// Returns each row's noise for two models.
    fn sample_noise(self, rng: &mut SmallRng) -> Vec<[f64; 2]> {
        match self {
            Autoregressive(time_count, autocorrelation) => {
                sample_autoregressive(time_count, autocorrelation, rng)
            }
            MultiStep(time_count, horizon) => {
                let innovations = sample_autoregressive(time_count + horizon - 1, 0.0, rng);
                let sum_window = |window: &[[f64; 2]]| {
                    [0, 1].map(|model| {
                        window.iter().map(|pair| pair[model]).sum::<f64>() / (horizon as f64).sqrt()
                    })
                };
                innovations.windows(horizon).map(sum_window).collect()
            }
            Panel(series_count, time_count) => sample_two_way(series_count, time_count, 0.5, rng),
            Crossed(user_count, item_count) => sample_two_way(user_count, item_count, 0.0, rng),
        }
    }

    /// Adds this structure's group and time columns to `model`.
    fn declare_dependence(
        self,
        model: Evaluation<'static>,
        serial_dependence: SerialDependence,
    ) -> evalcore::Result<Evaluation<'static>> {
        let rows = 0..self.row_count();
        match self {
            Autoregressive(..) | MultiStep(..) => {
                model.with_times(Vec::from_iter(rows), serial_dependence)
            }
            Panel(_, inner_count) | Crossed(_, inner_count) => {
                let (outer, inner): (Vec<_>, Vec<_>) =
                    rows.map(|row| (row / inner_count, row % inner_count)).unzip();
                let model = model.with_groups(outer)?;
                if matches!(self, Panel(..)) {
                    model.with_times(inner, serial_dependence)
                } else {
                    model.with_groups(inner)
                }
            }
        }
    }
}

/// Returns a stationary AR(1) series of unit variance for each of two models.
fn sample_autoregressive(length: usize, autocorrelation: f64, rng: &mut SmallRng) -> Vec<[f64; 2]> {
    let mut state = sample_correlated_pair(rng);
    let advance = |_| {
        let innovation = sample_correlated_pair(rng);
        state = [0, 1]
            .map(|model| mix_normals(autocorrelation.powi(2), state[model], innovation[model]));
        state
    };
    (0..length).map(advance).collect()
}

/// Returns the noise of a two-way layout in row-major order. The inner effects, and the rows' own
/// noise along the inner index, are AR(1) series with this `autocorrelation`.
fn sample_two_way(
    outer_count: usize,
    inner_count: usize,
    autocorrelation: f64,
    rng: &mut SmallRng,
) -> Vec<[f64; 2]> {
    let inner_effects = sample_autoregressive(inner_count, autocorrelation, rng);
    let mut noise = Vec::with_capacity(outer_count * inner_count);
    for _ in 0..outer_count {
        let outer_effect = sample_correlated_pair(rng);
        let residuals = sample_autoregressive(inner_count, autocorrelation, rng);
        noise.extend(inner_effects.iter().zip(residuals).map(|(inner_effect, residual)| {
            [0, 1].map(|model| {
                let effects = mix_normals(0.5, outer_effect[model], inner_effect[model]);
                mix_normals(0.5, effects, residual[model])
            })
        }));
    }
    noise
}

/// Formats the structure as a column heading.
impl fmt::Display for Structure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Autoregressive(time_count, autocorrelation) => {
                write!(f, "{time_count}, AR {autocorrelation}")
            }
            MultiStep(time_count, horizon) => write!(f, "{time_count}, {horizon} steps"),
            Panel(series_count, time_count) => {
                write!(f, "{series_count} series × {time_count} times")
            }
            Crossed(user_count, item_count) => write!(f, "{user_count} users × {item_count} items"),
        }
    }
}
