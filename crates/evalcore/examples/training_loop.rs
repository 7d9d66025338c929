//! Trains a logistic regression by gradient descent, and prints its validation metrics with
//! confidence intervals after each epoch. No epoch holds more than one batch of predictions.

use evalcore::probability::sigmoid;
use evalcore::{Accumulator, Evaluation, Level, Metric};
use rand::prelude::*;

const BATCH_SIZE: usize = 64;
const LEARNING_RATE: f64 = 0.02;

/// Draws a batch of one feature and a label whose true log-odds are `2 * feature - 1`.
fn draw_batch(rng: &mut StdRng) -> (Vec<f64>, Vec<bool>) {
    let draw_row = |_| {
        let feature = rng.random_range(-2.0..2.0);
        (feature, rng.random_bool(sigmoid(2.0 * feature - 1.0)))
    };
    (0..BATCH_SIZE).map(draw_row).unzip()
}

fn main() -> evalcore::Result<()> {
    let mut rng = StdRng::seed_from_u64(0);
    let validation_batches = Vec::from_iter((0..30).map(|_| draw_batch(&mut rng)));
    let mut slope = 0.0;
    let mut intercept = 0.0;
    for epoch in 1..=3 {
        let (features, labels) = draw_batch(&mut rng);
        for (feature, label) in features.into_iter().zip(labels) {
            let residual = sigmoid(slope * feature + intercept) - f64::from(label);
            slope -= LEARNING_RATE * residual * feature;
            intercept -= LEARNING_RATE * residual;
        }

        let mut accumulator = Accumulator::new([Metric::LogLoss, Metric::RocAuc])?;
        for (features, labels) in &validation_batches {
            let predict = |feature| sigmoid(slope * feature + intercept);
            let probabilities = Vec::from_iter(features.iter().map(predict));
            accumulator.update(&Evaluation::scores(labels, &probabilities)?)?;
        }
        for &metric in accumulator.metrics() {
            let estimate = accumulator.estimate(metric, Level::default())?;
            println!("epoch {epoch}: {metric} {estimate:.3}");
        }
    }
    Ok(())
}
