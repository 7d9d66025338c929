//! Measures the minimum run time and the peak memory of a call.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::memory::MemoryUsage;

/// Whether this is an unoptimised build, which runs each call once on a small input.
pub(crate) const IS_SMOKE_TEST: bool = cfg!(debug_assertions);

/// The duration of a batch of calls above which the overhead of reading the clock is negligible.
const MIN_BATCH_DURATION: Duration = Duration::from_micros(200);

/// A call that takes fewer seconds is always repeated, because its first run includes page faults.
const MAX_ALWAYS_REPEATED_SECONDS: f64 = 0.2;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Measurement {
    pub(crate) seconds: f64,
    /// The peak memory beyond the inputs, or the total peak of a child process. Linux only.
    pub(crate) peak_bytes: Option<f64>,
}

/// Runs `call` once for its result and peak memory, then repeats it until `time_budget` has elapsed.
pub(crate) fn measure_call<T>(
    time_budget: Duration,
    mut call: impl FnMut() -> Result<T>,
) -> Result<(Measurement, T)> {
    let baseline = MemoryUsage::reset_peak();
    let start = Instant::now();
    let result = call()?;
    let mut min_seconds = start.elapsed().as_secs_f64();
    let peak_bytes = baseline.and_then(MemoryUsage::measure_peak_bytes);
    let time_budget = if min_seconds < MAX_ALWAYS_REPEATED_SECONDS {
        time_budget.max(start.elapsed().mul_f64(1.5))
    } else {
        time_budget
    };
    let mut batch_size = 1;
    while !IS_SMOKE_TEST && start.elapsed() < time_budget {
        let batch_start = Instant::now();
        for _ in 0..batch_size {
            black_box(call()?);
        }
        let elapsed = batch_start.elapsed();
        min_seconds = min_seconds.min(elapsed.as_secs_f64() / f64::from(batch_size));
        batch_size *= if elapsed < MIN_BATCH_DURATION { 2 } else { 1 };
    }
    Ok((Measurement { seconds: min_seconds, peak_bytes }, result))
}

/// Formats `seconds` with three significant digits and a unit.
pub(crate) fn format_duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (scale, unit) =
        units.into_iter().find(|&(scale, _)| seconds >= scale).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", format_three_digits(seconds / scale))
}

pub(crate) fn format_megabytes(bytes: f64) -> String {
    format!("{:.0} MB", bytes / 1e6)
}

pub(crate) fn format_three_digits(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}
