//! Baseline learners, which ignore the features.

use ndarray::{Array2, ArrayView2};
use outsample_base::{InputError, parallel};

use crate::algebra::{sum, sum_terms};
use crate::centring::SystematicSample;
use crate::scores::argmax;
use crate::{
    BoxedModel, Classification, FastCrossValidator, Learner, Model, Regression, Result, Scores,
    Task, Training,
};

/// Predicts the weighted mean of the training target.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean;

impl Learner for Mean {
    type Task = Regression;

    fn fit(&self, data: &Training<'_, Regression>) -> Result<BoxedModel<Regression>> {
        let target = data.target();
        let total_weight = data.weights().map_or(data.row_count() as f64, sum);
        let compute_mean_residual = |shift: f64| match data.weights() {
            Some(weights) => sum_terms([target, weights], |[value, weight]| {
                weight / total_weight * (value - shift)
            }),
            None => sum_terms([target], |[value]| total_weight.recip() * (value - shift)),
        };
        // The second pass corrects the rounding error of the first.
        let mean = compute_mean_residual(0.0);
        Ok(Box::new(ConstantRegressor(mean + compute_mean_residual(mean))))
    }

    fn shortcut<'a>(
        &'a self,
        data: &Training<'a, Regression>,
    ) -> Option<Box<dyn FastCrossValidator<Task = Regression> + 'a>> {
        Some(Box::new(MeanCrossValidator(*data)))
    }
}

struct ConstantRegressor(f64);

impl Model for ConstantRegressor {
    type Task = Regression;

    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Vec<f64>> {
        Ok(vec![self.0; features.nrows()])
    }

    fn predict_rows(&self, features: ArrayView2<'_, f64>, rows: &[usize]) -> Result<Vec<f64>> {
        InputError::check_rows("rows", rows, features.nrows())?;
        Ok(vec![self.0; rows.len()])
    }
}

struct MeanCrossValidator<'a>(Training<'a, Regression>);

#[derive(Clone, Copy, Default)]
struct WeightedSum {
    weight: f64,
    value: f64,
}

impl FastCrossValidator for MeanCrossValidator<'_> {
    type Task = Regression;

    fn fit_splits(&self, test_sets: &[&[usize]]) -> Vec<Option<BoxedModel<Regression>>> {
        fit_with_zero_test_weights(&Mean, &self.0, test_sets)
    }

    /// Adds a prefix sum and a suffix sum for each row: subtracting from a total could cancel.
    fn predict_leave_one_out(&self) -> Vec<Option<f64>> {
        let Self(data) = self;
        let sample = SystematicSample::new(data, &data.list_active_rows());
        let centre = sample.compute_median(|row| data.target()[row]);
        let accumulate = |sum: &mut WeightedSum, row: usize| {
            let previous = *sum;
            sum.weight += data.weight(row);
            sum.value += data.weight(row) * (data.target()[row] - centre);
            Some(previous)
        };
        let rows = 0..data.row_count();
        let suffixes: Vec<_> =
            rows.clone().rev().scan(WeightedSum::default(), accumulate).collect();
        let prefixes = rows.scan(WeightedSum::default(), accumulate);
        let compute_mean = |(prefix, suffix): (WeightedSum, &WeightedSum)| {
            let mean = centre + (prefix.value + suffix.value) / (prefix.weight + suffix.weight);
            mean.is_finite().then_some(mean)
        };
        prefixes.zip(suffixes.iter().rev()).map(compute_mean).collect()
    }
}

/// Predicts the most frequent training class, the first on a tie. Its scores are the class priors.
#[derive(Clone, Copy, Debug, Default)]
pub struct Majority;

impl Learner for Majority {
    type Task = Classification;

    fn fit(&self, data: &Training<'_, Classification>) -> Result<BoxedModel<Classification>> {
        let weights = data.sum_weights_by_class();
        let total_weight: f64 = weights.iter().sum();
        let priors = weights.iter().map(|weight| weight / total_weight).collect();
        Ok(Box::new(PriorClassifier { priors }))
    }

    fn shortcut<'a>(
        &'a self,
        data: &Training<'a, Classification>,
    ) -> Option<Box<dyn FastCrossValidator<Task = Classification> + 'a>> {
        // Decrementing a count is exact. Subtracting a weight is not, and rounding would decide ties.
        let is_exact = data.weights().is_none() && data.row_count() > 1;
        is_exact.then(|| Box::new(MajorityCrossValidator(*data)) as _)
    }
}

struct PriorClassifier {
    priors: Vec<f64>,
}

impl Model for PriorClassifier {
    type Task = Classification;

    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Vec<u32>> {
        Ok(vec![argmax(self.priors.iter().copied()) as u32; features.nrows()])
    }

    fn scores(&self, features: ArrayView2<'_, f64>) -> Result<Option<Scores>> {
        let shape = (features.nrows(), self.priors.len());
        let probabilities = Array2::from_shape_fn(shape, |(_, class)| self.priors[class]);
        Ok(Some(Scores::from_probabilities(probabilities)))
    }
}

struct MajorityCrossValidator<'a>(Training<'a, Classification>);

impl FastCrossValidator for MajorityCrossValidator<'_> {
    type Task = Classification;

    fn fit_splits(&self, test_sets: &[&[usize]]) -> Vec<Option<BoxedModel<Classification>>> {
        fit_with_zero_test_weights(&Majority, &self.0, test_sets)
    }

    /// Only leaving out a row of the majority class can change the majority.
    fn predict_leave_one_out(&self) -> Vec<Option<u32>> {
        let mut counts = self.0.sum_weights_by_class();
        let majority = argmax(counts.iter().copied()) as u32;
        counts[majority as usize] -= 1.0;
        let majority_after_removal = argmax(counts) as u32;
        let predict =
            |&label: &u32| Some(if label == majority { majority_after_removal } else { majority });
        self.0.target().iter().map(predict).collect()
    }
}

/// Excludes each test set by setting its weights to 0, which avoids copying the unused features.
fn fit_with_zero_test_weights<T: Task>(
    learner: &dyn Learner<Task = T>,
    data: &Training<'_, T>,
    test_sets: &[&[usize]],
) -> Vec<Option<BoxedModel<T>>> {
    parallel::map(test_sets.to_vec(), |test_rows| {
        InputError::check_rows("rows", test_rows, data.row_count()).ok()?;
        let mut weights =
            data.weights().map_or_else(|| vec![1.0; data.row_count()], <[f64]>::to_vec);
        test_rows.iter().for_each(|&row| weights[row] = 0.0);
        // Reborrowing shortens the lifetime of `data` to that of `weights`.
        let data = data.with_features(data.features().reborrow()).ok()?;
        learner.fit(&data.with_weights(&weights).ok()?).ok()
    })
}
