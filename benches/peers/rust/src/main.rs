//! Times linfa and smartcore. Its arguments and output are those of `../run.py`.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use linfa::prelude::*;
use linfa_linear::LinearRegression;
use ndarray::{Array1, Array2, Axis};
use ndarray_npy::read_npy;
use serde_json::json;

/// Reads the data in a directory, and returns the call to time.
type Prepare = fn(&Path) -> Result<Call>;
type Call = Box<dyn Fn() -> Result<f64>>;

const PEERS: [(&str, &str, Prepare); 7] = [
    ("mse-100", "smartcore", prepare_smartcore_mse),
    ("mse-10k", "smartcore", prepare_smartcore_mse),
    ("mse-large", "smartcore", prepare_smartcore_mse),
    ("mse-100", "linfa", prepare_linfa_mse),
    ("mse-10k", "linfa", prepare_linfa_mse),
    ("mse-large", "linfa", prepare_linfa_mse),
    ("validate-hold-outs", "linfa", prepare_linfa_hold_outs),
];

fn prepare_smartcore_mse(directory: &Path) -> Result<Call> {
    let [truth, predicted] = load_values(directory)?.map(|column| column.to_vec());
    Ok(Box::new(move || Ok(smartcore::metrics::mean_squared_error(black_box(&truth), &predicted))))
}

fn prepare_linfa_mse(directory: &Path) -> Result<Call> {
    let [truth, predicted] = load_values(directory)?;
    Ok(Box::new(move || Ok(predicted.mean_squared_error(black_box(&truth))?)))
}

fn load_values(directory: &Path) -> Result<[Array1<f64>; 2]> {
    Ok([read_npy(directory.join("truth.npy"))?, read_npy(directory.join("predicted.npy"))?])
}

fn prepare_linfa_hold_outs(directory: &Path) -> Result<Call> {
    let features: Array2<f64> = read_npy(directory.join("matrix.npy"))?;
    let truth: Array1<f64> = read_npy(directory.join("truth.npy"))?;
    let test_indices: Array2<i64> = read_npy(directory.join("test_indices.npy"))?;
    let splits: Vec<(Vec<usize>, Vec<usize>)> = test_indices
        .outer_iter()
        .map(|test| {
            (0..truth.len()).partition(|&row| test.iter().all(|&test_row| test_row != row as i64))
        })
        .collect();
    let select_rows = move |rows: &[usize]| {
        Dataset::new(features.select(Axis(0), rows), truth.select(Axis(0), rows))
    };
    Ok(Box::new(move || {
        let mut sum = 0.0;
        for (train, test) in &splits {
            let model = LinearRegression::new().fit(&select_rows(train))?;
            let test = select_rows(test);
            sum += model.predict(&test).mean_squared_error(&test)?;
        }
        Ok(sum / splits.len() as f64)
    }))
}

/// Returns the minimum time of `call`, from batches that outlast the timer's resolution.
fn measure_min_seconds(call: &Call) -> Result<f64> {
    let start = Instant::now();
    let mut min_seconds = f64::INFINITY;
    let mut batch_size = 1;
    while start.elapsed() < Duration::from_secs(1) {
        let batch_start = Instant::now();
        (0..batch_size).try_for_each(|_| black_box(call()).map(drop))?;
        let seconds = batch_start.elapsed().as_secs_f64();
        min_seconds = min_seconds.min(seconds / f64::from(batch_size));
        batch_size *= if seconds < 2e-4 { 2 } else { 1 };
    }
    Ok(min_seconds)
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["list"] => {
            PEERS.iter().for_each(|(benchmark, name, _)| println!("{}", json!([benchmark, name])))
        }
        ["time", benchmark, name, directory, _timeout] => {
            let Some((.., prepare)) =
                PEERS.iter().find(|peer| (peer.0, peer.1) == (benchmark, name))
            else {
                bail!("{name} does not implement {benchmark}");
            };
            let call = prepare(Path::new(directory))?;
            let measurement = json!({"seconds": measure_min_seconds(&call)?});
            println!("{}", json!({"done": {"measurement": measurement, "output": [call()?]}}));
        }
        _ => bail!("usage: rust-peers list | time BENCHMARK PEER DIRECTORY TIMEOUT"),
    }
    Ok(())
}
