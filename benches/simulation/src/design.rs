//! Sampling designs: the ways to draw a test set from a population.

use std::fmt;

use evalcore::{Evaluation, Result};
use rand::Rng;
use rand::rngs::SmallRng;

use crate::noise::{GROUP_SIZE, has_negative_group_effect};

/// A sampling design. The first field is the number of rows in a sample.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Design {
    /// Independent rows.
    Independent(usize),
    /// Independent rows, of which one stratum is drawn a third as often and has weight 3.
    Weighted(usize),
    /// Independent draws from few distinct rows, each listed once with its count.
    Counted(usize),
    /// Rows in as many groups as the second field gives, whose sizes vary threefold.
    Grouped(usize, usize),
}

/// The number of distinct rows in [`Design::Counted`].
const DISTINCT_ROW_COUNT: usize = 8 * GROUP_SIZE;

/// The rows of one test set.
#[derive(Default)]
pub(crate) struct Sample {
    rows: Vec<usize>,
    weights: Option<Vec<f64>>,
    counts: Option<Vec<f64>>,
    groups: Option<Vec<usize>>,
}

impl Design {
    pub(crate) fn row_count(self) -> usize {
        let (Self::Independent(row_count)
        | Self::Weighted(row_count)
        | Self::Counted(row_count)
        | Self::Grouped(row_count, _)) = self;
        row_count
    }

    /// Returns the size of the sampling frame, which is the first rows of the population.
    pub(crate) fn frame_size(self, population_size: usize) -> usize {
        if matches!(self, Self::Counted(_)) { DISTINCT_ROW_COUNT } else { population_size }
    }

    pub(crate) fn draw_sample(self, frame_size: usize, rng: &mut SmallRng) -> Sample {
        let mut sample = Sample::default();
        match self {
            Self::Independent(row_count) => {
                sample.rows.resize_with(row_count, || rng.random_range(0..frame_size));
            }
            Self::Weighted(row_count) => {
                while sample.rows.len() < row_count {
                    let row = rng.random_range(0..frame_size);
                    let weight = if has_negative_group_effect(row) { 3.0 } else { 1.0 };
                    if rng.random_bool(1.0 / weight) {
                        sample.rows.push(row);
                        sample.weights.get_or_insert_default().push(weight);
                    }
                }
            }
            Self::Counted(row_count) => {
                sample.rows.extend(0..frame_size);
                let counts = sample.counts.insert(vec![0.0; frame_size]);
                (0..row_count).for_each(|_| counts[rng.random_range(0..frame_size)] += 1.0);
            }
            Self::Grouped(row_count, group_count) => {
                let mean_size = row_count / group_count;
                for group in 0..group_count {
                    let first_row = rng.random_range(0..frame_size / GROUP_SIZE) * GROUP_SIZE;
                    for _ in 0..rng.random_range(mean_size / 2..=mean_size + mean_size / 2) {
                        sample.rows.push(first_row + rng.random_range(0..GROUP_SIZE));
                        sample.groups.get_or_insert_default().push(group);
                    }
                }
            }
        }
        sample
    }
}

impl Sample {
    /// Selects these rows from one model's `population`, with their weights, counts or groups.
    pub(crate) fn select_from(&self, population: &Evaluation<'_>) -> Result<Evaluation<'_>> {
        let evaluation = population.select(&self.rows)?;
        match (&self.weights, &self.counts, &self.groups) {
            (Some(weights), ..) => evaluation.with_weights(weights),
            (_, Some(counts), _) => evaluation.with_counts(counts),
            (.., Some(groups)) => evaluation.with_groups(groups),
            _ => Ok(evaluation),
        }
    }
}

/// Formats the design as a column heading.
impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Independent(row_count) => write!(f, "{row_count}"),
            Self::Weighted(row_count) => write!(f, "{row_count}, weights"),
            Self::Counted(row_count) => write!(f, "{row_count}, counts"),
            Self::Grouped(row_count, group_count) => write!(f, "{row_count}, {group_count} groups"),
        }
    }
}
