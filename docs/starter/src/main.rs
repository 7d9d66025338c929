//! Replace the body of `main`, above its last line, with any Rust block of the course.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    use outsample::report::Figure;
    use outsample::{CrossValidation, LinearSvm, StratifiedKFold, datasets};

    let iris = datasets::iris();
    let validation = CrossValidation::new(StratifiedKFold::new(5)?);
    let result = validation.run(&LinearSvm::new(), &iris.features, &iris.target)?;
    println!("{result}");

    let scores = result.metrics[0].splits.iter().cloned().collect::<Result<Vec<_>, _>>()?;
    std::fs::write("folds.svg", Figure::folds("accuracy", [("SVM", scores)]).to_svg())?;

    Ok(())
}
