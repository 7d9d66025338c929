use outsample_base::parallel;

use super::classes::ObservedClasses;
use super::design_block::solve_in_blocks;
use super::fitted::{DecisionRule, LinearClassifier};
use super::interior_point::minimise_hinge_loss;
use crate::affine::AffineMap;
use crate::centring::SystematicSample;
use crate::hyperparameters::check_c;
use crate::scores::argmax;
use crate::{BoxedModel, Classification, Error, Learner, Limit, Result, Training};

/// A linear support vector machine: minimises ½‖w‖² + c·Σ hinge loss with an unpenalised intercept,
/// like scikit-learn's `SVC(kernel="linear")`.
///
/// It fits a binary classifier for each pair of classes (one-versus-one), to a relative duality gap
/// of 1e-8 for any scale of the features, or returns [`Error::NotConverged`]. It predicts the class
/// with the most votes, the first on a tie.
///
/// With two classes, the score of the second is the decision value, and that of the first is its
/// negative. With more, a class's score is its vote count plus the sum of its decision values mapped
/// into (-⅓, ⅓), or -1 if it has no training rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinearSvm {
    c: f64,
}

impl LinearSvm {
    /// Creates a learner with `c` = 1.
    pub fn new() -> Self {
        Self { c: 1.0 }
    }

    /// Sets the inverse regularisation strength, which must be finite and positive.
    #[must_use]
    pub fn c(self, c: f64) -> Self {
        Self { c }
    }

    /// Fits a binary classifier, and returns its intercept at `centre` followed by its coefficients.
    fn fit_binary(
        &self,
        data: &Training<'_, Classification>,
        negative_rows: &[usize],
        positive_rows: &[usize],
        centre: &[f64],
    ) -> Result<Vec<f64>> {
        let rows = [negative_rows, positive_rows].concat();
        let signs = [vec![-1.0; negative_rows.len()], vec![1.0; positive_rows.len()]].concat();
        let costs: Vec<f64> = rows.iter().map(|&row| self.c * data.weight(row)).collect();
        let pair_centre = SystematicSample::new(data, &rows).compute_centre(data.features());
        let mut parameters = solve_in_blocks(data.features(), &pair_centre, &rows, |blocks| {
            minimise_hinge_loss(blocks, &signs, &costs)
        })?;
        let shifts = centre.iter().zip(&pair_centre).map(|(to, from)| to - from);
        let intercept_change: f64 =
            shifts.zip(&parameters[1..]).map(|(shift, coefficient)| shift * coefficient).sum();
        parameters[0] += intercept_change;
        Ok(parameters)
    }
}

impl Default for LinearSvm {
    fn default() -> Self {
        Self::new()
    }
}

impl Learner for LinearSvm {
    type Task = Classification;

    fn fit(&self, data: &Training<'_, Classification>) -> Result<BoxedModel<Classification>> {
        check_c(self.c)?;
        let features = data.features();
        let rows = data.list_active_rows();
        let classes = ObservedClasses::new(data)?;
        Error::check_shape(rows.len(), features.ncols())?;
        let pairs: Vec<_> = enumerate_pairs(classes.len()).collect();
        Error::check_limit(Limit::ClassParameters, pairs.len().saturating_mul(features.ncols()))?;

        let mut rows_by_class = vec![Vec::new(); classes.len()];
        for &row in &rows {
            rows_by_class[classes.find_index(data.target()[row])].push(row);
        }
        let centre = SystematicSample::new(data, &rows).compute_centre(features);
        let fit_pair = |[negative, positive]: [usize; 2]| {
            self.fit_binary(data, &rows_by_class[negative], &rows_by_class[positive], &centre)
        };
        let parameters = if pairs.is_empty() {
            // With one class there is nothing to solve, but the features are still validated.
            solve_in_blocks(features, &centre, &rows, |blocks| {
                Ok(vec![0.0; blocks[0].term_count()])
            })?
        } else {
            parallel::map(pairs, fit_pair).into_iter().collect::<Result<Vec<_>>>()?.concat()
        };
        Ok(Box::new(LinearClassifier {
            decision_functions: AffineMap { centre, parameters },
            rule: OneVersusOne { classes },
            class_count: data.class_count(),
        }))
    }
}

/// Yields `[negative, positive]` for each pair of classes.
fn enumerate_pairs(class_count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..class_count).flat_map(move |negative| {
        (negative + 1..class_count).map(move |positive| [negative, positive])
    })
}

/// The decision rule for one decision value per pair of observed classes.
struct OneVersusOne {
    classes: ObservedClasses,
}

#[derive(Clone, Copy, Default)]
struct ClassVotes {
    count: f64,
    /// The sum of the class's decision values, each signed so that positive favours the class.
    confidence: f64,
}

impl OneVersusOne {
    fn count_votes(&self, decision_values: &[f64]) -> Vec<ClassVotes> {
        let mut votes = vec![ClassVotes::default(); self.classes.len()];
        for ([negative, positive], &value) in enumerate_pairs(votes.len()).zip(decision_values) {
            votes[if value > 0.0 { positive } else { negative }].count += 1.0;
            votes[negative].confidence -= value;
            votes[positive].confidence += value;
        }
        votes
    }
}

impl DecisionRule for OneVersusOne {
    const SCORES_ARE_PROBABILITIES: bool = false;

    fn predict_class(&self, decision_values: &[f64]) -> u32 {
        let index = match self.classes.len() {
            2 => usize::from(decision_values[0] > 0.0),
            _ => argmax(self.count_votes(decision_values).iter().map(|votes| votes.count)),
        };
        self.classes.codes[index]
    }

    fn write_scores(&self, decision_values: &[f64], scores: &mut [f64]) {
        if self.classes.len() == 2 && scores.len() == 2 {
            return scores.copy_from_slice(&[-decision_values[0], decision_values[0]]);
        }
        scores.fill(-1.0);
        for (&class, votes) in self.classes.codes.iter().zip(self.count_votes(decision_values)) {
            let ClassVotes { count, confidence } = votes;
            scores[class as usize] = count + confidence / (3.0 * (confidence.abs() + 1.0));
        }
    }
}
