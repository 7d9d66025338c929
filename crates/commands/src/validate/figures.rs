//! The figures of the out-of-fold predictions.

use report::Figure;
use selection::{Supervised, Target, TargetColumn, Validation};
use splits::Scheme;

use crate::error::Result;
use crate::figures::{label_figure, plot_regression_errors, plot_score_curves};
use crate::training::TrainingDataset;

/// Returns whether keeping all predictions and scores is cheap enough for figures alone.
/// Leave-one-out keeps its predictions anyway, and keeping scores would disable its fast path.
pub(super) fn can_keep_predictions<T: Supervised>(dataset: &TrainingDataset<'_, T>) -> bool {
    const MAX_PREDICTION_COUNT: usize = 10_000_000;
    let splitting = &dataset.options.splitting;
    let repeat_count = match splitting.split {
        Scheme::LeaveOneOut => return false,
        Scheme::KFold => splitting.repeats.unwrap_or(1),
        _ => dataset.split_count,
    };
    dataset.matrix.nrows().saturating_mul(repeat_count) <= MAX_PREDICTION_COUNT
}

pub(super) fn plot_out_of_fold<T: Supervised>(
    target: &Target<T>,
    models: &[(&str, &Validation<T>)],
) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    let mut evaluations = Vec::new();
    for &(name, validation) in models {
        let Some(out_of_fold) = &validation.predictions else { continue };
        let predictions = &out_of_fold.predictions;
        let model_figures =
            match (T::as_column(&predictions.truth), T::as_column(&predictions.predicted)) {
                (TargetColumn::Values(truth), TargetColumn::Values(predicted)) => {
                    plot_regression_errors(truth, predicted).into()
                }
                (TargetColumn::Codes(truth), TargetColumn::Codes(predicted)) => {
                    let get_weight = |row: usize| {
                        predictions.weights.as_ref().map_or(1.0, |weights| weights[row])
                    };
                    let cells = (0..truth.len())
                        .map(|row| (truth[row] as usize, predicted[row] as usize, get_weight(row)));
                    vec![Figure::confusion(target.label_names(), cells)]
                }
                _ => Vec::new(),
            };
        figures.extend(
            model_figures.into_iter().map(|figure| label_figure(figure, name, models.len())),
        );
        evaluations.push((name, predictions.to_evaluation()?));
    }
    figures.extend(plot_score_curves(
        evaluations.iter().map(|(name, evaluation)| (*name, evaluation)),
    ));
    Ok(figures)
}
