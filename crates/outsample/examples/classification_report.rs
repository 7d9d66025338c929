//! The confusion matrix and the classification report of five predictions.

use outsample::{ClassificationReport, Confusion};

fn main() -> outsample::Result<()> {
    let counts = Confusion::new([1, 0, 1, 1, 0], [1, 0, 1, 0, 0])?;
    println!("{}\n", counts.to_matrix());
    println!("{}", ClassificationReport::new(&counts));
    Ok(())
}
