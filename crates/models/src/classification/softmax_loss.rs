use std::ops::Range;

use outsample_base::simd_math::{exp, ln_1p};

use super::design_block::DesignBlock;
use crate::algebra::{
    add_matrix_product, add_scaled, dot, view_column_major, view_column_major_mut, with_simd,
};

/// A lower bound on the Hessian weights, which keeps the Hessian positive definite if they underflow.
const MIN_HESSIAN_WEIGHT: f64 = 1e-290;

/// The softmax cross-entropy of a block of rows, and its derivatives at the last evaluated parameters.
///
/// An array with a value for each row and class is column-major, with a column for each class.
pub(super) struct SoftmaxLoss<'a> {
    pub(super) design: DesignBlock,
    labels: &'a [usize],
    costs: &'a [f64],
    /// Classes before this one have no parameters, and a logit of 0.
    first_free_class: usize,
    probabilities: Vec<f64>,
    /// The most probable class of each row.
    top_classes: Vec<usize>,
    /// `1 - p` for the most probable class of each row, computed without cancellation.
    top_probability_complements: Vec<f64>,
}

impl<'a> SoftmaxLoss<'a> {
    /// `labels` and `costs` cover the rows of all blocks. `free_classes` ends at the class count.
    pub(super) fn new(
        design: DesignBlock,
        labels: &'a [usize],
        costs: &'a [f64],
        free_classes: Range<usize>,
    ) -> Self {
        Self {
            labels: &labels[design.row_range.clone()],
            costs: &costs[design.row_range.clone()],
            first_free_class: free_classes.start,
            probabilities: vec![0.0; free_classes.end * design.row_count()],
            top_classes: vec![0; design.row_count()],
            top_probability_complements: vec![0.0; design.row_count()],
            design,
        }
    }

    /// Returns the loss and its gradient at `parameters`.
    pub(super) fn evaluate(&mut self, parameters: &[f64]) -> (f64, Vec<f64>) {
        let mut buffer = self.compute_logits(parameters);
        let loss = with_simd(
            #[inline(always)]
            || {
                let loss = self.update_probabilities(&buffer);
                // The gradient with respect to the logits, `cost · (p - y)`, overwrites the logits.
                let row_count = self.design.row_count();
                let labels = &self.labels[..row_count];
                let costs = &self.costs[..row_count];
                for (class, gradients) in buffer.chunks_exact_mut(row_count).enumerate() {
                    let probabilities = self.iter_probabilities_and_complements(class);
                    for (((gradient, [p, complement]), &label), cost) in
                        gradients.iter_mut().zip(probabilities).zip(labels).zip(costs)
                    {
                        *gradient = cost * if label == class { -complement } else { p };
                    }
                }
                loss
            },
        );
        (loss, self.backpropagate(&buffer))
    }

    /// Computes each row's second derivative with respect to the logit of `class`: `cost · p (1 - p)`.
    pub(super) fn compute_hessian_weights(&self, class: usize) -> Vec<f64> {
        let mut weights = self.costs.to_vec();
        with_simd(
            #[inline(always)]
            || {
                let probabilities = self.iter_probabilities_and_complements(class);
                for (weight, [p, complement]) in weights.iter_mut().zip(probabilities) {
                    *weight = (*weight * p * complement).max(MIN_HESSIAN_WEIGHT);
                }
            },
        );
        weights
    }

    /// Computes the Hessian times `vector`. If the logits change by u, their gradient changes by
    /// `cost · p (u - Σ p u)`.
    pub(super) fn multiply_hessian(&self, vector: &[f64]) -> Vec<f64> {
        let row_count = self.design.row_count();
        let mut changes = self.compute_logits(vector);
        // Subtracting the top class's change prevents cancellation when its probability is near 1.
        let top_changes: Vec<f64> = (self.top_classes.iter().enumerate())
            .map(|(row, class)| changes[class * row_count + row])
            .collect();
        let mut mean_changes = vec![0.0; row_count];
        with_simd(
            #[inline(always)]
            || {
                let columns = self.probabilities.chunks(row_count);
                for (changes, probabilities) in changes.chunks_mut(row_count).zip(columns.clone()) {
                    add_scaled(changes, -1.0, &top_changes);
                    for ((mean, change), p) in
                        mean_changes.iter_mut().zip(&*changes).zip(probabilities)
                    {
                        *mean += p * change;
                    }
                }
                for (changes, probabilities) in changes.chunks_mut(row_count).zip(columns) {
                    let means_and_costs = mean_changes.iter().zip(self.costs);
                    for ((change, p), (mean, cost)) in
                        changes.iter_mut().zip(probabilities).zip(means_and_costs)
                    {
                        *change = cost * p * (*change - mean);
                    }
                }
            },
        );
        self.backpropagate(&changes)
    }

    fn compute_logits(&self, parameters: &[f64]) -> Vec<f64> {
        let row_count = self.design.row_count();
        let mut logits = vec![0.0; self.probabilities.len()];
        add_matrix_product(
            view_column_major_mut(&mut logits[self.first_free_class * row_count..], row_count),
            1.0,
            self.design.as_matrix(),
            view_column_major(parameters, self.design.term_count()),
        );
        logits
    }

    /// Converts a gradient with respect to the logits into one with respect to the parameters.
    fn backpropagate(&self, logit_gradient: &[f64]) -> Vec<f64> {
        let row_count = self.design.row_count();
        let term_count = self.design.term_count();
        let logit_gradient =
            view_column_major(&logit_gradient[self.first_free_class * row_count..], row_count);
        let mut gradient = vec![0.0; term_count * logit_gradient.ncols()];
        add_matrix_product(
            view_column_major_mut(&mut gradient, term_count),
            1.0,
            self.design.as_matrix().transpose(),
            logit_gradient,
        );
        gradient
    }

    /// Sets the probabilities to the softmax of `logits`, and returns the loss.
    #[inline(always)]
    fn update_probabilities(&mut self, logits: &[f64]) -> f64 {
        let row_count = self.design.row_count();
        let top_classes = &mut self.top_classes[..row_count];
        let mut max_logits = vec![f64::NEG_INFINITY; row_count];
        for (class, logits) in logits.chunks_exact(row_count).enumerate() {
            for ((max, top), &logit) in max_logits.iter_mut().zip(&mut *top_classes).zip(logits) {
                (*max, *top) = if logit > *max { (logit, class) } else { (*max, *top) };
            }
        }

        // The sum of `exp(logit - max)` over all classes except the top class, whose term is 1.
        let other_sums = &mut self.top_probability_complements[..row_count];
        other_sums.fill(0.0);
        let mut losses = vec![0.0; row_count];
        let columns =
            logits.chunks_exact(row_count).zip(self.probabilities.chunks_exact_mut(row_count));
        for (class, (logits, exponentials)) in columns.enumerate() {
            let losses_and_labels = losses.iter_mut().zip(self.labels);
            for (((exponential, logit), max), (loss, &label)) in
                exponentials.iter_mut().zip(logits).zip(&max_logits).zip(losses_and_labels)
            {
                *exponential = exp(logit - max);
                *loss += if label == class { max - logit } else { 0.0 };
            }
            for ((sum, &exponential), &top) in
                other_sums.iter_mut().zip(&*exponentials).zip(&*top_classes)
            {
                *sum += if top == class { 0.0 } else { exponential };
            }
        }

        let mut normalisers = max_logits;
        for ((loss, normaliser), sum) in losses.iter_mut().zip(&mut normalisers).zip(other_sums) {
            *loss += ln_1p(*sum);
            *normaliser = 1.0 / (1.0 + *sum);
            *sum *= *normaliser;
        }
        for probabilities in self.probabilities.chunks_exact_mut(row_count) {
            probabilities.iter_mut().zip(&normalisers).for_each(|(p, normaliser)| *p *= normaliser);
        }
        dot(self.costs, &losses)
    }

    /// Yields `[p, 1 - p]` for each row, where p is the probability of `class`.
    #[inline(always)]
    fn iter_probabilities_and_complements(&self, class: usize) -> impl Iterator<Item = [f64; 2]> {
        let probabilities = &self.probabilities[class * self.design.row_count()..];
        let rows =
            probabilities.iter().zip(&self.top_classes).zip(&self.top_probability_complements);
        rows.map(move |((&p, &top), &top_complement)| {
            [p, if top == class { top_complement } else { 1.0 - p }]
        })
    }
}
