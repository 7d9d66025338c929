use std::hint::black_box;

use anyhow::Result;
use arrayvec::ArrayVec;
use tempfile::TempDir;

use crate::data::Data;
use crate::paths;
use crate::table_writer::TableWriter;
use crate::timing::IS_SMOKE_TEST;

/// The values that a benchmark computes. They are on the stack, so that no allocation is timed.
pub type Output = ArrayVec<f64, 6>;

const MAX_SMOKE_TEST_ROW_COUNT: usize = 200;

/// A benchmark: its data, the timed call, and its targets.
pub struct Benchmark {
    /// The identifier in filters and in the peers' scripts.
    pub name: &'static str,
    pub(crate) title: &'static str,
    /// The required speedup over the fastest library.
    pub(crate) target_speedup: f64,
    pub(crate) max_bytes: Option<f64>,
    /// Whether reading the arrays dominates the run time.
    pub(crate) is_memory_bound: bool,
    pub(super) row_count: usize,
    pub(super) generate_data: fn(usize) -> Data,
    /// The file that the data is written to, if the benchmark reads one.
    pub(super) file_name: Option<&'static str>,
    pub(super) call: fn(&Data) -> Result<Output>,
    /// The maximum relative difference between the outputs of outsample and of a peer.
    pub(super) tolerance: f64,
}

/// The default fields, for struct update syntax.
pub(super) const DEFAULTS: Benchmark = Benchmark {
    name: "",
    title: "",
    target_speedup: 2.0,
    max_bytes: None,
    is_memory_bound: false,
    row_count: 10_000_000,
    generate_data: Data::generate_values,
    file_name: None,
    call: |_| collect_output([]),
    tolerance: 1e-9,
};

impl Benchmark {
    /// Generates the data. The returned directory must outlive it.
    pub fn prepare_data(&self) -> Result<(TempDir, Data)> {
        let directory = paths::create_data_directory()?;
        let max_row_count = if IS_SMOKE_TEST { MAX_SMOKE_TEST_ROW_COUNT } else { usize::MAX };
        let mut data = (self.generate_data)(self.row_count.min(max_row_count));
        if let Some(file_name) = self.file_name {
            TableWriter::from_data(&std::mem::take(&mut data))
                .write(&directory.path().join(file_name))?;
        }
        data.directory = directory.path().into();
        Ok((directory, data))
    }

    /// Runs the timed call once.
    pub fn run(&self, data: &Data) -> Result<Output> {
        (self.call)(black_box(data))
    }

    pub(crate) fn outputs_match(&self, expected: &[f64], actual: &[f64]) -> bool {
        let is_close = |(expected, actual): (&f64, &f64)| {
            (expected - actual).abs() <= self.tolerance * expected.abs()
        };
        expected.len() == actual.len() && expected.iter().zip(actual).all(is_close)
    }
}

pub(super) fn collect_output<const N: usize>(values: [f64; N]) -> Result<Output> {
    Ok(values.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::DEFAULTS;

    #[test]
    fn outputs_match_only_if_every_value_is_within_the_tolerance() {
        assert!(DEFAULTS.outputs_match(&[1.0, -2.0], &[1.0 + 1e-12, -2.0]));
        for actual in [&[1.0, -2.000_001][..], &[1.0], &[1.0, f64::NAN]] {
            assert!(!DEFAULTS.outputs_match(&[1.0, -2.0], actual));
        }
    }
}
