//! Records the measurements of one series, and reports those that exceed a limit.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, fs};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::data::Data;
use crate::paths;
use crate::peers::{build_python_command, read_json_lines};
use crate::timing::{
    IS_SMOKE_TEST, Measurement, format_duration, format_megabytes, format_three_digits,
    measure_call,
};

const TIME_BUDGET: Duration = Duration::from_millis(10);

/// A case is skipped at a size at which its extrapolated run time exceeds this.
const MAX_SECONDS: f64 = 60.0;

/// The allowed ratio of actual to expected growth, which accounts for sorting and cache misses.
const MAX_EXCESS_GROWTH: f64 = 4.0;

/// Growth is not checked below this run time, where page faults dominate.
const MIN_CHECKED_SECONDS: f64 = 0.02;

/// A case may use this much memory, plus [`MAX_BYTES_PER_INPUT_BYTE`] times the size of its input.
const BASE_MEMORY_LIMIT_BYTES: f64 = 100e6;
const MAX_BYTES_PER_INPUT_BYTE: f64 = 4.0;

const MIN_SPEEDUP: f64 = 2.0;

pub(super) struct Recorder {
    root_directory: TempDir,
    /// The subdirectory for the current size.
    data_directory: PathBuf,
    complexity_exponent: i32,
    with_peer: bool,
    /// The sizes so far. The last is the current one.
    row_counts: Vec<usize>,
    /// The size of the current data.
    input_bytes: f64,
    cases: Vec<Case>,
    /// The peer's run time, by call name and row count.
    peer_seconds: HashMap<(String, usize), f64>,
}

struct Case {
    name: String,
    /// The name of the equivalent call in `peers/wide.py`.
    peer_call: Option<String>,
    /// One for each size, up to the first that is skipped.
    measurements: Vec<Measurement>,
}

impl Recorder {
    pub(super) fn new(complexity_exponent: i32, with_peer: bool) -> Result<Self> {
        Ok(Self {
            root_directory: paths::create_data_directory()?,
            data_directory: PathBuf::new(),
            complexity_exponent,
            with_peer,
            row_counts: Vec::new(),
            input_bytes: 0.0,
            cases: Vec::new(),
            peer_seconds: HashMap::new(),
        })
    }

    /// Makes `row_count` the current size.
    pub(super) fn start_size(&mut self, row_count: usize) -> Result<()> {
        self.row_counts.push(row_count);
        self.data_directory = self.root_directory.path().join(row_count.to_string());
        Ok(fs::create_dir(&self.data_directory)?)
    }

    /// Returns the directory for the files of the current size.
    pub(super) fn data_directory(&self) -> &Path {
        &self.data_directory
    }

    /// Records `data` as the input of the following cases, and saves it for the peer.
    pub(super) fn register_data(&mut self, data: &Data) -> Result<()> {
        self.input_bytes = 8.0 * (2 * data.row_count() + data.matrix.len()) as f64;
        if self.with_peer { data.save(&self.data_directory) } else { Ok(()) }
    }

    /// Times `call` at the current size, as the case `name`.
    pub(super) fn time_case<T, E: Into<anyhow::Error>>(
        &mut self,
        name: impl fmt::Display,
        peer_call: Option<&str>,
        mut call: impl FnMut() -> Result<T, E>,
    ) -> Result<()> {
        let name = name.to_string();
        let case_index =
            self.cases.iter().position(|case| case.name == name).unwrap_or_else(|| {
                self.cases.push(Case {
                    name: name.clone(),
                    peer_call: peer_call.map(str::to_owned),
                    measurements: Vec::new(),
                });
                self.cases.len() - 1
            });
        let measurements = &self.cases[case_index].measurements;
        let size_index = self.row_counts.len() - 1;
        // The smallest size is dominated by constant overhead, so it is not extrapolated from.
        if size_index < 2
            || measurements[size_index - 1].seconds * self.compute_expected_growth(size_index)
                < MAX_SECONDS
        {
            let (measurement, _) = measure_call(TIME_BUDGET, || call().map_err(Into::into))
                .with_context(|| format!("{name} on {} rows", self.row_counts[size_index]))?;
            self.cases[case_index].measurements.push(measurement);
        }
        Ok(())
    }

    pub(super) fn time_peer(&mut self, series_name: &str) -> Result<()> {
        let calls =
            BTreeSet::from_iter(self.cases.iter().filter_map(|case| case.peer_call.as_ref()));
        if self.with_peer && !calls.is_empty() {
            let mut command = build_python_command("wide.py")?;
            command.arg(series_name).arg(self.root_directory.path()).args(calls);
            for (call, row_count, seconds) in read_json_lines(&mut command)? {
                self.peer_seconds.insert((call, row_count), seconds);
            }
        }
        Ok(())
    }

    /// Returns the expected ratio of the run time at `size_index` to that at the previous size.
    fn compute_expected_growth(&self, size_index: usize) -> f64 {
        let ratio = self.row_counts[size_index] as f64 / self.row_counts[size_index - 1] as f64;
        ratio.powi(self.complexity_exponent)
    }

    /// Returns the speedup of `case` over the peer at `size_index`.
    fn compute_speedup(&self, case: &Case, size_index: usize) -> Option<f64> {
        let key = (case.peer_call.clone()?, self.row_counts[size_index]);
        Some(self.peer_seconds.get(&key)? / case.measurements.get(size_index)?.seconds)
    }

    fn list_case_warnings(&self, case: &Case) -> Vec<String> {
        let mut warnings = Vec::new();
        let measurements = &case.measurements;
        if measurements.len() < self.row_counts.len() {
            warnings.push(format!("would take over {MAX_SECONDS} s"));
        }
        if let [.., previous, last] = measurements[..] {
            let expected_growth = self.compute_expected_growth(measurements.len() - 1);
            let excess_growth = last.seconds / previous.seconds / expected_growth;
            if excess_growth > MAX_EXCESS_GROWTH && last.seconds > MIN_CHECKED_SECONDS {
                let duration = format_duration(last.seconds);
                warnings.push(format!("grows {excess_growth:.0} times too fast, to {duration}"));
            }
        }
        if let Some(bytes) = case.last_peak_bytes()
            && bytes > BASE_MEMORY_LIMIT_BYTES + MAX_BYTES_PER_INPUT_BYTE * self.input_bytes
        {
            warnings.push(format!("takes {}", format_megabytes(bytes)));
        }
        if self.with_peer && case.peer_call.is_some() && self.compute_speedup(case, 0).is_none() {
            warnings.push("the peer failed".into());
        }
        for (size_index, row_count) in self.row_counts.iter().enumerate() {
            if let Some(speedup) = self.compute_speedup(case, size_index)
                && speedup < MIN_SPEEDUP
                && !IS_SMOKE_TEST
            {
                warnings.push(format!("only {speedup:.2}× on {row_count} rows"));
            }
        }
        warnings
    }

    /// Returns one line for each case that exceeds a limit.
    pub(super) fn list_warnings(&self) -> impl Iterator<Item = String> {
        self.cases.iter().filter_map(|case| {
            let warnings = self.list_case_warnings(case);
            (!warnings.is_empty()).then(|| format!("{}: {}", case.name, warnings.join("; ")))
        })
    }
}

impl Case {
    fn last_peak_bytes(&self) -> Option<f64> {
        self.measurements.last()?.peak_bytes
    }
}

impl fmt::Display for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size_count = self.row_counts.len();
        let header =
            String::from_iter(self.row_counts.iter().map(|count| format!(" {count} rows |")));
        writeln!(f, "| Case |{header} Memory |\n|---|{}", "--:|".repeat(size_count + 1))?;
        for case in &self.cases {
            write!(f, "| {} |", case.name)?;
            for size_index in 0..size_count {
                let duration = (case.measurements.get(size_index))
                    .map(|measurement| format_duration(measurement.seconds));
                let speedup = (self.compute_speedup(case, size_index))
                    .map(|speedup| format!(", {}×", format_three_digits(speedup)));
                write!(f, " {}{} |", duration.unwrap_or_default(), speedup.unwrap_or_default())?;
            }
            writeln!(f, " {} |", case.last_peak_bytes().map(format_megabytes).unwrap_or_default())?;
        }
        Ok(())
    }
}
