//! Simple linear regression: the price of Boston's homes from their number of rooms.

use outsample::models::Line;
use outsample::{HoldOut, Seed, datasets, mae, mse, r2, rmse, train_test_split};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Prices were capped at 50, so those rows are censored.
    let homes = datasets::boston().select(&["RM"])?.filter(|_, price| price < 50.0);
    let holdout = HoldOut::new(0.2)?.shuffled(Seed::numpy(666));
    let split = train_test_split(&homes.features, &homes.target, &holdout, homes.target.len())?;

    let Line { slope, intercept, .. } =
        Line::fit(split.train_features.column(0), &split.train_target)?;
    let predicted = split.test_features.column(0).mapv(|rooms| slope * rooms + intercept);

    let truth = &split.test_target;
    println!("price = {slope:.4} * rooms {intercept:+.4}");
    println!("MSE  {:.4}", mse(truth, &predicted)?);
    println!("RMSE {:.4}", rmse(truth, &predicted)?);
    println!("MAE  {:.4}", mae(truth, &predicted)?);
    println!("R²   {:.4}", r2(truth, &predicted)?);
    Ok(())
}
