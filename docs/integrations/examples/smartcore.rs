//! Cross-validates smartcore's decision tree on the wine data, and compares it with a baseline.

use outsample::models::Majority;
use outsample::ndarray::ArrayView2;
use outsample::{Average, CrossValidation, KFold, Metric, Seed, classifier, datasets};
use smartcore::error::Failed;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::tree::decision_tree_classifier::DecisionTreeClassifier;

fn to_smartcore(features: ArrayView2<'_, f64>) -> Result<DenseMatrix<f64>, Failed> {
    let (row_count, column_count) = features.dim();
    DenseMatrix::new(row_count, column_count, features.iter().copied().collect(), false)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A classifier receives labels as class indices starting at 0, and predicts class indices.
    let tree = classifier(|data| {
        let features = to_smartcore(data.features())?;
        let codes = data.target().to_vec();
        let model = DecisionTreeClassifier::fit(&features, &codes, Default::default())?;
        Ok(move |features: ArrayView2<'_, f64>| Ok(model.predict(&to_smartcore(features)?)?))
    });

    let wine = datasets::wine();
    let validation = CrossValidation::new(KFold::new(5)?.stratified().shuffled(Seed::new(7)))
        .metrics([Metric::Accuracy, Metric::F1(Average::Macro)]);
    let result = validation.run(&tree, &wine.features, &wine.target)?;
    println!("{result}");

    let baseline = validation.run(&Majority, &wine.features, &wine.target)?;
    let accuracy = result.compare(&baseline)?.swap_remove(0)?;
    let gain = accuracy.difference.value;
    let p_value = accuracy.p_value?;
    println!("accuracy gain over the majority class: {gain:+.3}, p = {p_value:.1e}");
    assert!(gain > 0.4 && p_value < 0.01);
    Ok(())
}
