//! Cohen's kappa for ordered labels.

use super::cells::Cell;
use super::class_counts::ClassCounts;
use super::formula::PerClassCounts;
use crate::catalog::KappaWeights;
use crate::{Result, Undefined};

/// `1 - observed cost / cost expected by chance`, where the cost of a row is the distance between
/// the indices of its true and its predicted label, or the square of that.
pub(super) struct WeightedKappa {
    weights: KappaWeights,
    observed_cost: f64,
    expected_cost: f64,
    /// For each true class, its mean cost against the marginal distribution of the predictions.
    truth_costs: Vec<f64>,
    /// For each predicted class, its mean cost against the marginal distribution of the truth.
    prediction_costs: Vec<f64>,
}

impl WeightedKappa {
    pub(super) fn new(
        cells: &[Cell],
        counts: &PerClassCounts,
        weights: KappaWeights,
    ) -> Result<Self> {
        let compute_marginal = |class_weight: fn(&ClassCounts) -> f64| -> Vec<f64> {
            counts.classes.iter().map(|class| class_weight(class) / counts.total_weight).collect()
        };
        let truth = compute_marginal(ClassCounts::support);
        let predicted = compute_marginal(|class| class.true_positives + class.false_positives);
        let truth_costs = weights.compute_mean_costs(&predicted);
        let expected_cost: f64 =
            truth.iter().zip(&truth_costs).map(|(fraction, cost)| fraction * cost).sum();
        (expected_cost != 0.0).ok_or(Undefined::OneSharedClass)?;
        let costs =
            cells.iter().map(|cell| cell.weight * weights.compute_cost(cell.truth, cell.predicted));
        Ok(Self {
            weights,
            observed_cost: costs.sum::<f64>() / counts.total_weight,
            expected_cost,
            truth_costs,
            prediction_costs: weights.compute_mean_costs(&truth),
        })
    }

    /// Adds a pseudocount of disagreement that is `fraction` of the rows, distributed over all
    /// pairs of distinct `classes`. Returns the variance that it adds.
    pub(super) fn add_pseudocount(&mut self, classes: &[usize], fraction: f64) -> f64 {
        let class_count = classes.len() as f64;
        let average = |term: &dyn Fn(usize) -> f64| {
            classes.iter().map(|&class| term(class)).sum::<f64>() / class_count
        };
        let mut uniform = vec![0.0; self.truth_costs.len()];
        classes.iter().for_each(|&class| uniform[class] = class_count.recip());
        let costs = self.weights.compute_mean_costs(&uniform);
        let mean_index = average(&|class| class as f64);
        let [second, fourth] =
            [2, 4].map(|power| average(&|class| (class as f64 - mean_index).powi(power)));
        // The mean squared cost of two independent draws from `classes`.
        let mean_squared_cost = match self.weights {
            KappaWeights::Linear => 2.0 * second,
            KappaWeights::Quadratic => 2.0 * fourth + 6.0 * second * second,
        };
        let distinct_probability = 1.0 - class_count.recip();
        self.observed_cost += fraction * average(&|class| costs[class]) / distinct_probability;
        mean_squared_cost / distinct_probability * (fraction / self.expected_cost).powi(2)
    }

    pub(super) fn value(&self) -> f64 {
        1.0 - self.observed_cost / self.expected_cost
    }

    /// Computes the influence value of a row with these label indices.
    pub(super) fn compute_influence(&self, truth: u32, predicted: u32) -> f64 {
        let chance_cost =
            self.truth_costs[truth as usize] + self.prediction_costs[predicted as usize];
        let expected = self.observed_cost / self.expected_cost * (chance_cost - self.expected_cost);
        (expected - self.weights.compute_cost(truth, predicted)) / self.expected_cost
    }
}

impl KappaWeights {
    fn compute_cost(self, truth: u32, predicted: u32) -> f64 {
        let distance = f64::from(truth.abs_diff(predicted));
        if self == Self::Quadratic { distance * distance } else { distance }
    }

    /// Computes `Σ_j distribution[j] * cost(i, j)` for each `i`, by one sweep in each direction.
    fn compute_mean_costs(self, distribution: &[f64]) -> Vec<f64> {
        let mut costs = vec![0.0; distribution.len()];
        let mut sweep = |classes: &mut dyn Iterator<Item = usize>| {
            let mut cumulative = 0.0;
            let mut distance_sum = 0.0;
            let mut square_sum = 0.0;
            for class in classes {
                costs[class] += if self == Self::Quadratic { square_sum } else { distance_sum };
                cumulative += distribution[class];
                square_sum += 2.0 * distance_sum + cumulative;
                distance_sum += cumulative;
            }
        };
        sweep(&mut (0..distribution.len()));
        sweep(&mut (0..distribution.len()).rev());
        costs
    }
}
