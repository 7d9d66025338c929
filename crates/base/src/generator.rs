use ndarray::{Array1, Array2, ArrayView2};

use crate::InputError;

/// A regression population whose true function and noise are known.
///
/// The data crate implements it, and the bias-variance simulation samples from it.
pub trait RegressionGenerator: Sync {
    /// Draws the features and the noisy target of `row_count` rows. A `seed` fixes the sample.
    ///
    /// # Errors
    ///
    /// If `row_count` is 0 or exceeds the generator's limit.
    fn draw_sample(
        &self,
        row_count: usize,
        seed: u64,
    ) -> Result<(Array2<f64>, Array1<f64>), InputError>;

    /// Computes the noise-free target of each row of `features`.
    ///
    /// # Errors
    ///
    /// If `features` does not have the population's number of columns.
    fn compute_true_values(&self, features: ArrayView2<'_, f64>)
    -> Result<Array1<f64>, InputError>;

    /// Returns the variance of the noise in the target.
    fn noise_variance(&self) -> f64;
}
