use evalcore::Undefined;
use models::{Learner, Regression, Task, Training};
use ndarray::ArrayRef2;
use outsample_base::{InputError, RegressionGenerator};
use splits::{Resampler, Rows, Split, Stream};

use crate::error::{Result, check_count};
use crate::gather::gather;
use crate::jobs::try_map;
use crate::target::IntoTarget;
use crate::task::Supervised;
use crate::validation::CrossValidation;

/// The maximum number of training sets that are drawn for one test set.
const MAX_DRAW_COUNT: usize = 10_000;

/// The number of test rows in [`Decomposition::simulate`].
const SIMULATED_TEST_ROW_COUNT: usize = 2000;

/// The bias-variance decomposition of a learner's expected loss. Each term is a mean over test rows.
///
/// A row's *main prediction* is the mean or the mode of its predictions by models fitted on
/// different training sets. For squared loss the terms sum to the loss. For 0-1 loss they are those
/// of Domingos (2000) and do not, because variance lowers the loss where the main prediction is wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Decomposition {
    /// The mean squared error, or the error rate.
    pub loss: f64,
    /// The loss of the main prediction (the squared bias). It includes the noise if that is unknown.
    pub bias: f64,
    /// The loss of the predictions against the main prediction.
    pub variance: f64,
    /// The loss of the true function, which is known only for synthetic data.
    pub noise: Option<f64>,
}

/// Weighted sums of the terms over test rows.
#[derive(Default)]
struct DecompositionSums {
    loss: f64,
    bias: f64,
    variance: f64,
    weight: f64,
}

impl DecompositionSums {
    /// Adds test `rows`, each a truth and a weight, given each model's predictions for them.
    fn add_rows<T: Supervised>(
        &mut self,
        rows: impl Iterator<Item = (T::Target, f64)>,
        predictions_by_model: &[Vec<T::Target>],
    ) {
        let mut predictions = Vec::new();
        for (index, (truth, weight)) in rows.enumerate().filter(|(_, (_, weight))| *weight > 0.0) {
            predictions.clear();
            predictions.extend(predictions_by_model.iter().map(|predicted| predicted[index]));
            let main_prediction = T::compute_main_prediction(&mut predictions);
            let compute_mean_loss = |reference| {
                let losses = predictions.iter().map(|&value| T::compute_loss(reference, value));
                losses.sum::<f64>() / predictions.len() as f64
            };
            self.loss += weight * compute_mean_loss(truth);
            self.bias += weight * T::compute_loss(truth, main_prediction);
            self.variance += weight * compute_mean_loss(main_prediction);
            self.weight += weight;
        }
    }

    fn compute_means(&self) -> Result<Decomposition> {
        if self.weight == 0.0 {
            return Err(Undefined::TooFewRows.into());
        }
        let [loss, bias, variance] =
            [self.loss, self.bias, self.variance].map(|sum| sum / self.weight);
        if !((loss + bias + variance).is_finite() && self.weight.is_finite()) {
            return Err(Undefined::Overflow.into());
        }
        Ok(Decomposition { loss, bias, variance, noise: None })
    }
}

impl<T: Supervised> CrossValidation<'_, T> {
    /// Decomposes the squared or the 0-1 loss into bias and variance, whichever metrics were set.
    ///
    /// On each split, `learner` is fitted on `draw_count` bootstrap samples of the training rows,
    /// which keep groups together and preserve the class sizes. The bias includes the noise.
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run), or unless `draw_count` is from 2 to 10,000.
    pub fn decomposition(
        &self,
        learner: &(impl Learner<Task = T> + ?Sized),
        features: &ArrayRef2<f64>,
        target: impl IntoTarget<T>,
        draw_count: usize,
        seed: u64,
    ) -> Result<Decomposition> {
        check_count("draw_count", draw_count, 2..=MAX_DRAW_COUNT)?;
        let target = target.into_target()?;
        let splits = self.create_plan(&target)?.splits;
        let rows = target.to_rows()?.without_times();
        let progress = self.create_progress_counter(splits.len());
        target.with_training(features.view(), |data| {
            let mut sums = DecompositionSums::default();
            for (index, split) in splits.iter().enumerate() {
                let streams = (0..draw_count).map(|draw| {
                    Stream::new(seed, "decomposition", (index * MAX_DRAW_COUNT + draw) as u64)
                });
                let predictions = predict_from_resamples(&learner, data, &rows, &split, streams)
                    .map_err(|error| error.with_split_context(index, splits.len()))?;
                let test_rows =
                    split.test().iter().map(|&row| (data.target()[row], data.weight(row)));
                sums.add_rows::<T>(test_rows, &predictions);
                progress.add_steps(1);
            }
            sums.compute_means()
        })
    }
}

/// For each of `streams`, fits `learner` on a bootstrap sample of the training rows of `split` and
/// predicts its test rows.
fn predict_from_resamples<T: Task>(
    learner: &dyn Learner<Task = T>,
    data: &Training<'_, T>,
    rows: &Rows,
    split: &Split,
    streams: impl Iterator<Item = Stream>,
) -> Result<Vec<Vec<T::Target>>> {
    let mut train_rows = split.train();
    train_rows.retain(|&row| data.weight(row) > 0.0);
    let resampler = Resampler::new(&rows.select(&train_rows)?, rows.strata().is_some())?;
    try_map(streams, |mut stream| {
        let indices = Resampler::expand_counts(&resampler.draw_counts(&mut stream));
        let model = learner.fit(&data.subset(&gather(&train_rows, &indices))?.as_training())?;
        let predicted = model.predict_rows(data.features(), split.test())?;
        InputError::check_length("predicted", predicted.len(), split.test().len())?;
        Ok(predicted)
    })
}

impl Decomposition {
    /// Decomposes the squared loss into bias, variance and noise, for a known true function.
    ///
    /// `learner` is fitted on `draw_count` independent samples of `row_count` rows from `generator`,
    /// and tested on 2,000 further rows.
    ///
    /// # Errors
    ///
    /// If the learner fails, `row_count` is 0, or unless `draw_count` is from 2 to 10,000.
    pub fn simulate(
        learner: &(impl Learner<Task = Regression> + ?Sized),
        generator: &impl RegressionGenerator,
        row_count: usize,
        draw_count: usize,
        seed: u64,
    ) -> Result<Self> {
        check_count("draw_count", draw_count, 2..=MAX_DRAW_COUNT)?;
        let draw_sample = |row_count, index| {
            let mut stream = Stream::new(seed, "simulation", index as u64);
            generator.draw_sample(row_count, u64::from(stream.below(u32::MAX)) << 32 | index as u64)
        };
        let (test_features, _) = draw_sample(SIMULATED_TEST_ROW_COUNT, draw_count)?;
        let predictions = try_map(0..draw_count, |index| {
            let (features, target) = draw_sample(row_count, index)?;
            let model = learner.fit(&Training::regression(features.view(), &target.to_vec())?)?;
            let predicted = model.predict(test_features.view())?;
            InputError::check_length("predicted", predicted.len(), SIMULATED_TEST_ROW_COUNT)?;
            Ok(predicted)
        })?;
        let true_values = generator.compute_true_values(test_features.view())?;
        let mut sums = DecompositionSums::default();
        sums.add_rows::<Regression>(
            true_values.into_iter().map(|truth| (truth, 1.0)),
            &predictions,
        );
        let noiseless = sums.compute_means()?;
        let noise = generator.noise_variance();
        Ok(Self { loss: noiseless.loss + noise, noise: Some(noise), ..noiseless })
    }
}
