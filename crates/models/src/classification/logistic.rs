use super::classes::ObservedClasses;
use super::design_block::solve_in_blocks;
use super::fitted::{DecisionRule, LinearClassifier};
use super::newton::minimise_softmax_loss;
use crate::affine::AffineMap;
use crate::centring::SystematicSample;
use crate::hyperparameters::check_c;
use crate::scores::argmax;
use crate::{BoxedModel, Classification, Error, Learner, Limit, Result, Training};

/// Logistic regression: minimises ½‖w‖² + c·Σ log loss, like scikit-learn's `LogisticRegression`.
///
/// A binary model has one coefficient vector, and a multinomial model has one for each class.
/// Newton's method runs until the predicted decrease is below 1e-13 of the objective, for any scale
/// of the features. The scores are probabilities, which are 0 for a class with no training rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Logistic {
    c: f64,
}

impl Logistic {
    /// Creates a learner with `c` = 1.
    pub fn new() -> Self {
        Self { c: 1.0 }
    }

    /// Sets the inverse regularisation strength, which must be finite and positive.
    #[must_use]
    pub fn c(self, c: f64) -> Self {
        Self { c }
    }
}

impl Default for Logistic {
    fn default() -> Self {
        Self::new()
    }
}

impl Learner for Logistic {
    type Task = Classification;

    fn fit(&self, data: &Training<'_, Classification>) -> Result<BoxedModel<Classification>> {
        check_c(self.c)?;
        let features = data.features();
        let rows = data.list_active_rows();
        let classes = ObservedClasses::new(data)?;
        Error::check_shape(rows.len(), features.ncols())?;
        Error::check_limit(Limit::ClassScores, classes.len().saturating_mul(rows.len()))?;
        let hessian_block_len = (rows.len().min(features.ncols()) + 1).pow(2);
        Error::check_limit(
            Limit::ClassParameters,
            classes.len().saturating_mul(hessian_block_len),
        )?;

        let centre = SystematicSample::new(data, &rows).compute_centre(features);
        let labels: Vec<_> =
            rows.iter().map(|&row| classes.find_index(data.target()[row])).collect();
        let costs: Vec<f64> = rows.iter().map(|&row| self.c * data.weight(row)).collect();
        let parameters = solve_in_blocks(features, &centre, &rows, |blocks| {
            minimise_softmax_loss(blocks, &labels, &costs, classes.len())
        })?;
        Ok(Box::new(LinearClassifier {
            decision_functions: AffineMap { centre, parameters },
            rule: Softmax { classes },
            class_count: data.class_count(),
        }))
    }
}

/// The decision rule for one logit per observed class.
struct Softmax {
    classes: ObservedClasses,
}

impl DecisionRule for Softmax {
    const SCORES_ARE_PROBABILITIES: bool = true;

    fn predict_class(&self, logits: &[f64]) -> u32 {
        self.classes.codes[argmax(logits.iter().copied())]
    }

    fn write_scores(&self, logits: &[f64], scores: &mut [f64]) {
        let max_logit = logits.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        for (&class, logit) in self.classes.codes.iter().zip(logits) {
            scores[class as usize] = (logit - max_logit).exp();
        }
        let normaliser: f64 = scores.iter().sum();
        scores.iter_mut().for_each(|score| *score /= normaliser);
    }
}
