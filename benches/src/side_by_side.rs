//! Times each benchmark in outsample and in every peer, and compares the speedup with its target.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use crate::data::Data;
use crate::peers::{Peer, TIMEOUT_SECONDS, WorkerStatus, read_json_lines};
use crate::targets::{Benchmark, list_benchmarks};
use crate::timing::{
    Measurement, format_duration, format_megabytes, format_three_digits, measure_call,
};

/// The name of the peer that is not a library but NumPy or Polars code specialised for one benchmark.
const SPECIALIZED_PEER: &str = "by hand";

/// A benchmark within this factor of the time to read its arrays is limited by memory bandwidth.
const BANDWIDTH_LIMIT_FACTOR: f64 = 1.15;

const TIME_BUDGET: Duration = Duration::from_secs(2);

/// Prints a Markdown table of the benchmarks whose name satisfies `is_selected`. Fails if a peer's
/// output differs from outsample's.
pub fn print_report(is_selected: impl Fn(&str) -> bool) -> Result<()> {
    let (peers, warnings) = Peer::list_installed();
    println!(
        "| Work | outsample | Fastest library | Ratio | Target | Verdict | By hand | Other libraries |"
    );
    println!("|---|--:|---|--:|--:|---|--:|---|");
    let mut mismatches = Vec::new();
    for benchmark in list_benchmarks().iter().filter(|benchmark| is_selected(benchmark.name)) {
        let (directory, data) = benchmark.prepare_data()?;
        data.save(directory.path())?;
        let scan_seconds = benchmark.is_memory_bound.then(|| measure_scan(&data)).transpose()?;
        drop(data);
        let (measurement, expected) = measure_in_subprocess(benchmark, directory.path())?;
        let mut row = ReportRow {
            benchmark,
            measurement,
            scan_seconds,
            peer_measurements: Vec::new(),
            peer_failures: Vec::new(),
        };
        for peer in peers.iter().filter(|peer| peer.benchmark_name == benchmark.name) {
            let failure = match peer.run(directory.path())? {
                WorkerStatus::Done { measurement, output }
                    if benchmark.outputs_match(&expected, &output) =>
                {
                    row.peer_measurements.push((&peer.name, measurement));
                    continue;
                }
                WorkerStatus::Done { output, .. } => {
                    mismatches.push(format!(
                        "{}: {} returned {output:?}, expected {expected:?}",
                        benchmark.name, peer.name
                    ));
                    "disagrees".into()
                }
                WorkerStatus::Started => format!("over {TIMEOUT_SECONDS} s"),
                WorkerStatus::Failed(reason) => reason,
            };
            row.peer_failures.push(format!("{} {failure}", peer.name));
        }
        println!("| {} |", row.format_cells().join(" | "));
    }
    warnings.iter().for_each(|warning| println!("\n{warning}"));
    ensure!(mismatches.is_empty(), "the outputs differ:\n{}", mismatches.join("\n"));
    Ok(())
}

/// Runs [`run_worker`] in a new process, as for the peers, so that peak memory is measured in isolation.
fn measure_in_subprocess(
    benchmark: &Benchmark,
    data_directory: &Path,
) -> Result<(Measurement, Vec<f64>)> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["worker", benchmark.name]).arg(data_directory);
    match read_json_lines(&mut command)?.pop() {
        Some(WorkerStatus::Done { measurement, output }) => Ok((measurement, output)),
        _ => bail!("{} failed", benchmark.name),
    }
}

/// Times the benchmark `name` on the data in `data_directory`, and prints the result as JSON.
pub fn run_worker(name: &str, data_directory: &Path) -> Result<()> {
    let benchmark = (list_benchmarks().into_iter().find(|benchmark| benchmark.name == name))
        .with_context(|| format!("there is no benchmark named {name}"))?;
    let data = Data::load(data_directory)?;
    let (measurement, output) = measure_call(TIME_BUDGET, || benchmark.run(&data))?;
    let status = WorkerStatus::Done { measurement, output: output.to_vec() };
    println!("{}", serde_json::to_string(&status)?);
    Ok(())
}

/// Returns the seconds that all threads take to read the truth and prediction columns once.
fn measure_scan(data: &Data) -> Result<f64> {
    fn xor_values<T: Sync>(column: Option<&[T]>, to_bits: impl Fn(&T) -> u64 + Sync) -> u64 {
        let xor_block = |block: &[T]| block.iter().fold(0, |bits, value| bits ^ to_bits(value));
        column
            .unwrap_or_default()
            .par_chunks(1 << 16)
            .map(xor_block)
            .reduce(|| 0, |lhs, rhs| lhs ^ rhs)
    }
    let (measurement, _) = measure_call(TIME_BUDGET / 4, || {
        let floats = [&data.truth, &data.predicted]
            .map(|column| xor_values(column.as_slice(), |value| value.to_bits()));
        let labels = [&data.labels, &data.predicted_labels]
            .map(|column| xor_values(column.as_slice(), |&label| label as u64));
        Ok((floats, labels))
    })?;
    Ok(measurement.seconds)
}

struct ReportRow<'a> {
    benchmark: &'a Benchmark,
    measurement: Measurement,
    /// The result of [`measure_scan`], if the benchmark is memory-bound.
    scan_seconds: Option<f64>,
    peer_measurements: Vec<(&'a str, Measurement)>,
    /// A message for each peer that is missing, timed out or returned a different output.
    peer_failures: Vec<String>,
}

impl ReportRow<'_> {
    fn format_cells(&self) -> [String; 8] {
        let (specialized, mut libraries): (Vec<_>, Vec<_>) =
            self.peer_measurements.iter().copied().partition(|(name, _)| *name == SPECIALIZED_PEER);
        libraries.sort_by(|(_, lhs), (_, rhs)| lhs.seconds.total_cmp(&rhs.seconds));
        let fastest = libraries.first();
        let specialized_seconds = specialized.first().map(|(_, measurement)| measurement.seconds);
        let speedup =
            fastest.map(|(_, measurement)| measurement.seconds / self.measurement.seconds);
        let other_libraries = (libraries.iter().skip(1))
            .map(|(name, measurement)| format!("{name} {}", format_duration(measurement.seconds)));
        let memory_limit =
            self.benchmark.max_bytes.map(|bytes| format!(" in {}", format_megabytes(bytes)));
        [
            format!("`{}` {}", self.benchmark.name, self.benchmark.title),
            format_measurement(self.measurement),
            fastest
                .map(|&(name, measurement)| format!("{name} {}", format_measurement(measurement)))
                .unwrap_or_default(),
            speedup.map(|speedup| format!("{}×", format_three_digits(speedup))).unwrap_or_default(),
            format!("{}×{}", self.benchmark.target_speedup, memory_limit.unwrap_or_default()),
            self.format_verdict(speedup, specialized_seconds),
            specialized_seconds.map(format_duration).unwrap_or_default(),
            Vec::from_iter(other_libraries.chain(self.peer_failures.iter().cloned())).join(", "),
        ]
    }

    fn format_verdict(&self, speedup: Option<f64>, specialized_seconds: Option<f64>) -> String {
        let Measurement { seconds, peak_bytes } = self.measurement;
        let target = self.benchmark.target_speedup;
        let is_bandwidth_limited =
            self.scan_seconds.is_some_and(|scan| seconds <= BANDWIDTH_LIMIT_FACTOR * scan);
        let exceeds_memory_limit =
            peak_bytes.zip(self.benchmark.max_bytes).is_some_and(|(peak, max)| peak > max);
        let verdict = match speedup {
            None => "no library to compare",
            Some(speedup) if speedup < target && is_bandwidth_limited => "at the limit",
            Some(speedup) if speedup < target => "**missed**",
            _ if exceeds_memory_limit => "**too much memory**",
            _ if specialized_seconds.is_some_and(|specialized| specialized < seconds) => {
                "**slower than by hand**"
            }
            _ => "met",
        };
        match self.scan_seconds {
            Some(scan) => format!("{verdict}; reading takes {}", format_duration(scan)),
            None => verdict.into(),
        }
    }
}

fn format_measurement(Measurement { seconds, peak_bytes }: Measurement) -> String {
    match peak_bytes {
        Some(bytes @ 1e6..) => format!("{}, {}", format_duration(seconds), format_megabytes(bytes)),
        _ => format_duration(seconds),
    }
}
