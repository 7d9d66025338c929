//! Cross-validates linfa's linear regression on the diabetes data.

use linfa::Dataset;
use linfa::traits::{Fit, Predict};
use linfa_linear::LinearRegression;
use linfa_ndarray::{Array1, Array2};
use outsample::ndarray::ArrayView2;
use outsample::{CrossValidation, KFold, LeastSquares, Seed, datasets, regressor};

/// Copies `features`, because linfa uses a different version of ndarray.
fn to_linfa(features: ArrayView2<'_, f64>) -> Array2<f64> {
    Array2::from_shape_fn(features.dim(), |index| features[index])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A learner is a function that fits, and returns the function that predicts.
    let learner = regressor(|data| {
        let dataset = Dataset::new(to_linfa(data.features()), Array1::from(data.target().to_vec()));
        let model = LinearRegression::new().fit(&dataset)?;
        Ok(move |features: ArrayView2<'_, f64>| Ok(model.predict(&to_linfa(features)).to_vec()))
    });

    let diabetes = datasets::diabetes();
    let validation = CrossValidation::new(KFold::new(5)?.shuffled(Seed::new(7)));
    let result = validation.run(&learner, &diabetes.features, &diabetes.target)?;
    println!("{result}");

    // Two libraries that solve the same problem must agree.
    let built_in = validation.run(&LeastSquares::new(), &diabetes.features, &diabetes.target)?;
    let ratio = result.metrics[0].mean? / built_in.metrics[0].mean?;
    assert!((ratio - 1.0).abs() < 1e-9);
    Ok(())
}
