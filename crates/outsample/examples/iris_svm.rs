//! Five-fold cross-validation of a linear support vector machine on Fisher's irises.

use outsample::{Average, CrossValidation, LinearSvm, Metric, StratifiedKFold, datasets};

fn main() -> outsample::Result<()> {
    let iris = datasets::iris();
    let result = CrossValidation::new(StratifiedKFold::new(5)?)
        .metrics([Metric::Accuracy, Metric::F1(Average::Macro)])
        .run(&LinearSvm::new().c(1.0), &iris.features, &iris.target)?;
    println!("{result}");
    Ok(())
}
