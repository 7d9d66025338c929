//! The coefficients of linear regressions.

use models::{ModelSpec, Regression, Training};
use report::Figure;
use splits::Splitter;

use super::result::ValidateResult;
use crate::error::Result;
use crate::figures::label_figure;
use crate::settings::RunSettings;
use crate::training::TrainingDataset;

/// Adds each linear model's coefficients: on the training rows of the only split, else on all rows.
pub(super) fn add_linear_fits(
    result: &mut ValidateResult,
    dataset: &TrainingDataset<'_, Regression>,
    specs: &[ModelSpec],
    settings: RunSettings<'_>,
) -> Result<()> {
    let TrainingDataset { summary, matrix, target, options, .. } = dataset;
    let mut all_rows = Training::regression(matrix.view(), target.truth())?;
    if let Some(weights) = target.weights() {
        all_rows = all_rows.with_weights(weights)?;
    }
    let only_split = match &result.splits[..] {
        [split] => options
            .splitting
            .to_plan()
            .split_rows(&target.to_rows()?)?
            .get(split.index.unwrap_or(0)),
        _ => None,
    };
    let subset = only_split.map(|split| all_rows.subset(&split.train())).transpose()?;
    let training = subset.as_ref().map_or(all_rows, |subset| subset.as_training());
    for (spec, model) in specs.iter().zip(&mut result.comparison.models) {
        model.fit = dataset.build_learner(spec)?.fit(&training)?.linear_fit(&summary.features);
        if settings.compute_figures
            && let Some(fit) = &model.fit
            && let ([feature], [coefficient]) = (&summary.features[..], &fit.coefficients[..])
            && coefficient.name == *feature
        {
            let slope = coefficient.value.unwrap_or(0.0);
            let figure = Figure::fitted_line(
                (feature, matrix.column(0)),
                (&summary.target, target.truth()),
                slope,
                fit.intercept,
            );
            result.figures.insert(0, label_figure(figure, &model.name, specs.len()));
        }
    }
    Ok(())
}
