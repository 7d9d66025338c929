//! Synthetic data with a known true function and noise level, for bias-variance decompositions.
//!
//! Different seeds give independent samples from the same population, and equal seeds equal samples.
//!
//! ```
//! use outsample_data::synthetic::Regression;
//!
//! let population = Regression::sine(0.3)?;
//! let sample = population.sample(10_000, 7)?;
//! let noise = &sample.target - &population.truth(sample.features.view())?;
//! assert!((noise.std(0.0) - population.noise()).abs() < 0.01);
//! # Ok::<(), outsample_base::InputError>(())
//! ```

use std::f64::consts::{PI, TAU};

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use ndarray_rand::RandomExt;
use ndarray_rand::rand::SeedableRng;
use ndarray_rand::rand::distr::StandardUniform;
use ndarray_rand::rand::seq::SliceRandom;
use ndarray_rand::rand_distr::StandardNormal;
use outsample_base::InputError;
use rand_chacha::ChaCha8Rng;

type Result<T> = std::result::Result<T, InputError>;

/// The maximum number of feature values in one sample: 8 GB.
const MAX_CELLS: usize = 1_000_000_000;

/// Rows drawn from a population.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample<T> {
    /// A row for each observation and a column for each feature.
    pub features: Array2<f64>,
    /// The target, including noise.
    pub target: Array1<T>,
}

/// Features uniform on 0 to 1, and a target that is a known function of them plus normal noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Regression {
    function: Function,
    feature_count: usize,
    noise: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Function {
    Line { slope: f64, intercept: f64 },
    Sine,
    Friedman1,
}

impl Regression {
    /// Creates `slope * x + intercept`, with noise of standard deviation `noise`.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or `noise` is negative.
    pub fn line(slope: f64, intercept: f64, noise: f64) -> Result<Self> {
        check_parameter("slope", slope, slope.is_finite(), "a finite number")?;
        check_parameter("intercept", intercept, intercept.is_finite(), "a finite number")?;
        Self::new(Function::Line { slope, intercept }, 1, noise)
    }

    /// Creates `sin(2πx)`, with noise of standard deviation `noise`.
    ///
    /// # Errors
    ///
    /// If `noise` is negative or not finite.
    pub fn sine(noise: f64) -> Result<Self> {
        Self::new(Function::Sine, 1, noise)
    }

    /// Creates Friedman's first problem (1991): `10 sin(π x₀ x₁) + 20 (x₂ - ½)² + 10 x₃ + 5 x₄`.
    /// Further features have no effect.
    ///
    /// # Errors
    ///
    /// If `feature_count` is below 5, or `noise` is negative or not finite.
    pub fn friedman1(feature_count: usize, noise: f64) -> Result<Self> {
        check_parameter("feature_count", feature_count, feature_count >= 5, "5 or more")?;
        Self::new(Function::Friedman1, feature_count, noise)
    }

    fn new(function: Function, feature_count: usize, noise: f64) -> Result<Self> {
        check_parameter(
            "noise",
            noise,
            (0.0..f64::INFINITY).contains(&noise),
            "a finite number, 0 or more",
        )?;
        Ok(Self { function, feature_count, noise })
    }

    /// Returns the standard deviation of the noise. Its square is the irreducible error.
    pub fn noise(&self) -> f64 {
        self.noise
    }

    /// Draws `row_count` rows with the random `seed`.
    ///
    /// # Errors
    ///
    /// If `row_count` is 0, or the sample would hold over a billion numbers.
    pub fn sample(&self, row_count: usize, seed: u64) -> Result<Sample<f64>> {
        let mut rng = create_rng(row_count, self.feature_count, seed)?;
        let features =
            Array2::random_using((row_count, self.feature_count), StandardUniform, &mut rng);
        let noise = Array1::<f64>::random_using(row_count, StandardNormal, &mut rng) * self.noise;
        Ok(Sample { target: self.truth(features.view())? + noise, features })
    }

    /// Evaluates the true function, the target without noise, at each row of `features`.
    ///
    /// # Errors
    ///
    /// If `features` has the wrong number of columns.
    pub fn truth(&self, features: ArrayView2<'_, f64>) -> Result<Array1<f64>> {
        check_feature_count(features, self.feature_count)?;
        Ok(features.map_axis(Axis(1), |x| match self.function {
            Function::Line { slope, intercept } => slope * x[0] + intercept,
            Function::Sine => (TAU * x[0]).sin(),
            Function::Friedman1 => {
                10.0 * (PI * x[0] * x[1]).sin()
                    + 20.0 * (x[2] - 0.5).powi(2)
                    + 10.0 * x[3]
                    + 5.0 * x[4]
            }
        }))
    }
}

impl outsample_base::RegressionGenerator for Regression {
    fn draw_sample(&self, row_count: usize, seed: u64) -> Result<(Array2<f64>, Array1<f64>)> {
        self.sample(row_count, seed).map(|sample| (sample.features, sample.target))
    }

    fn compute_true_values(&self, features: ArrayView2<'_, f64>) -> Result<Array1<f64>> {
        self.truth(features)
    }

    fn noise_variance(&self) -> f64 {
        self.noise.powi(2)
    }
}

/// A mixture of isotropic Gaussians with equal variance, one for each class.
#[derive(Clone, Debug, PartialEq)]
pub struct GaussianClasses {
    means: Array2<f64>,
    standard_deviation: f64,
    priors: Array1<f64>,
}

impl GaussianClasses {
    /// Creates a class for each row of `means`, with `standard_deviation` in every feature.
    /// The class `priors` are scaled to sum to 1.
    ///
    /// # Errors
    ///
    /// If `means` is empty or not finite, `standard_deviation` or a prior is not positive
    /// and finite, or there is not one prior for each class.
    pub fn new(means: Array2<f64>, standard_deviation: f64, priors: &[f64]) -> Result<Self> {
        let is_positive = |value: f64| value > 0.0 && value.is_finite();
        if means.is_empty() {
            return Err(InputError::Empty { argument: "means" });
        }
        InputError::check_length("priors", priors.len(), means.nrows())?;
        means
            .iter()
            .try_for_each(|&value| check_parameter("means", value, value.is_finite(), "finite"))?;
        check_parameter(
            "standard_deviation",
            standard_deviation,
            is_positive(standard_deviation),
            "a finite number above 0",
        )?;
        let total: f64 = priors.iter().sum();
        for &prior in priors.iter().chain([&total]) {
            check_parameter("priors", prior, is_positive(prior), "finite numbers above 0")?;
        }
        Ok(Self { means, standard_deviation, priors: &ArrayView1::from(priors) / total })
    }

    /// Creates two classes of unit variance whose means are `distance` apart, along the diagonal.
    /// Class 1 has prior `positive_fraction`. The best possible AUC is `Φ(distance / √2)`.
    ///
    /// # Errors
    ///
    /// If `feature_count` is 0 or over a million, `distance` is not finite, or `positive_fraction`
    /// is not between 0 and 1.
    pub fn binary(feature_count: usize, distance: f64, positive_fraction: f64) -> Result<Self> {
        check_parameter(
            "feature_count",
            feature_count,
            (1..=1_000_000).contains(&feature_count),
            "from 1 to 1000000",
        )?;
        check_parameter("distance", distance, distance.is_finite(), "a finite number")?;
        let is_fraction = positive_fraction > 0.0 && positive_fraction < 1.0;
        check_parameter(
            "positive_fraction",
            positive_fraction,
            is_fraction,
            "above 0 and below 1",
        )?;
        let step = distance / (feature_count as f64).sqrt();
        let means = Array2::from_shape_fn((2, feature_count), |(class, _)| class as f64 * step);
        Self::new(means, 1.0, &[1.0 - positive_fraction, positive_fraction])
    }

    /// Draws `row_count` rows in random order. The class counts match the priors to within one row.
    ///
    /// # Errors
    ///
    /// If `row_count` is 0, or the sample would hold over a billion numbers.
    pub fn sample(&self, row_count: usize, seed: u64) -> Result<Sample<usize>> {
        let mut rng = create_rng(row_count, self.means.ncols(), seed)?;
        let mut target = Vec::with_capacity(row_count);
        let mut cumulative_prior = 0.0;
        for (class, prior) in self.priors.iter().enumerate() {
            cumulative_prior += prior;
            target.resize((cumulative_prior * row_count as f64).round() as usize, class);
        }
        target.shuffle(&mut rng);
        let shape = (row_count, self.means.ncols());
        let mut features =
            Array2::<f64>::random_using(shape, StandardNormal, &mut rng) * self.standard_deviation;
        for (mut row, &class) in features.rows_mut().into_iter().zip(&target) {
            row += &self.means.row(class);
        }
        Ok(Sample { features, target: target.into() })
    }

    /// Computes the posterior probability of each class at each row of `features`.
    ///
    /// # Errors
    ///
    /// If `features` has the wrong number of columns.
    pub fn probabilities(&self, features: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
        check_feature_count(features, self.means.ncols())?;
        let mut scores =
            Array2::from_shape_fn((features.nrows(), self.priors.len()), |(row, class)| {
                let offsets = features.row(row).into_iter().zip(self.means.row(class));
                let squared: f64 =
                    offsets.map(|(x, mean)| ((x - mean) / self.standard_deviation).powi(2)).sum();
                self.priors[class].ln() - squared / 2.0
            });
        for mut row in scores.rows_mut() {
            let max = row.fold(f64::NEG_INFINITY, |max, &score| max.max(score));
            row.mapv_inplace(|score| (score - max).exp());
            row /= row.sum();
        }
        Ok(scores)
    }

    /// Returns the Bayes classifier's prediction at each row of `features`.
    ///
    /// # Errors
    ///
    /// If `features` has the wrong number of columns.
    pub fn truth(&self, features: ArrayView2<'_, f64>) -> Result<Array1<usize>> {
        Ok(self.probabilities(features)?.map_axis(Axis(1), |row| {
            (0..row.len()).fold(0, |best, class| if row[class] > row[best] { class } else { best })
        }))
    }
}

fn check_parameter(
    argument: &'static str,
    value: impl ToString,
    is_valid: bool,
    expected: &str,
) -> Result<()> {
    if is_valid { Ok(()) } else { Err(InputError::setting(argument, value, expected)) }
}

fn check_feature_count(features: ArrayView2<'_, f64>, feature_count: usize) -> Result<()> {
    InputError::check_length("a row of features", features.ncols(), feature_count)
}

/// Validates the sample size and creates the random number generator.
fn create_rng(row_count: usize, feature_count: usize, seed: u64) -> Result<ChaCha8Rng> {
    let max_row_count = MAX_CELLS / feature_count;
    check_parameter(
        "row_count",
        row_count,
        (1..=max_row_count).contains(&row_count),
        &format!("from 1 to {max_row_count}"),
    )?;
    Ok(ChaCha8Rng::seed_from_u64(seed))
}
