//! Scores a network batch by batch, from the flat buffer of logits that a tensor library hands out.

use outsample::evalcore::probability::{Forecasts, Mean, argmax_rows};
use outsample::ndarray::ArrayView2;
use outsample::{Confusion, Metric};

const CLASSES: [u32; 3] = [0, 1, 2];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Each batch has its labels, and a row of three logits for each.
    let batches: [(&[u32], &[f32]); 2] =
        [(&[0, 1, 2], &[2.0, 0.0, 0.0, 0.0, 2.0, 0.0, 2.0, 0.0, 0.0]), (&[2], &[0.0, 0.0, 2.0])];

    // The summaries keep no rows, and batches of unequal size get their due weight.
    let mut counts = Confusion::default();
    let mut loss = Mean::new(Metric::LogLoss);
    for (labels, buffer) in batches {
        let logits = ArrayView2::from_shape((labels.len(), CLASSES.len()), buffer)?; // no copy
        counts.merge(&Confusion::new(labels, argmax_rows(&logits))?);
        loss.merge(
            &Forecasts::per_class(labels, &logits, CLASSES)?.logits().mean(Metric::LogLoss)?,
        )?;
    }
    let (accuracy, loss) = (counts.value(Metric::Accuracy)?, loss.value()?);
    println!("accuracy {accuracy}, log loss {loss:.4}");

    // The true class has the logit 2 in three rows of four.
    assert_eq!(accuracy, 0.75);
    assert!((loss - ((2.0_f64.exp() + 2.0).ln() - 1.5)).abs() < 1e-12);
    Ok(())
}
