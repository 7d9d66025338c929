use anyhow::Result;

use super::recorder::Recorder;
use crate::timing::IS_SMOKE_TEST;

const ROW_COUNTS: [usize; 3] = [100, 10_000, 1_000_000];

/// Generates data with the given number of rows, and times each case on it.
type TimeCases = dyn Fn(usize, &mut Recorder) -> Result<()>;

/// A group of cases that run on the same data.
pub(super) struct Series {
    pub(super) name: String,
    /// A limit for a series whose largest size would exceed the memory or take over a minute.
    max_row_count: usize,
    /// The expected run time is proportional to the row count raised to this power.
    pub(super) complexity_exponent: i32,
    pub(super) time_cases: Box<TimeCases>,
}

impl Series {
    pub(super) fn new(
        name: impl Into<String>,
        time_cases: impl Fn(usize, &mut Recorder) -> Result<()> + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            max_row_count: usize::MAX,
            complexity_exponent: 1,
            time_cases: Box::new(time_cases),
        }
    }

    pub(super) fn with_max_row_count(self, max_row_count: usize) -> Self {
        Self { max_row_count, ..self }
    }

    pub(super) fn with_quadratic_complexity(self) -> Self {
        Self { complexity_exponent: 2, ..self }
    }

    pub(super) fn list_row_counts(&self) -> Vec<usize> {
        let mut row_counts = ROW_COUNTS.map(|count| count.min(self.max_row_count)).to_vec();
        row_counts.dedup();
        row_counts.truncate(if IS_SMOKE_TEST { 1 } else { ROW_COUNTS.len() });
        row_counts
    }
}
