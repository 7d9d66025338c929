//! `score regression`.

use evalcore::{Evaluation, Metric};
use outsample_data::Rule;

use super::model_columns::{resolve_models, resolve_truth};
use super::options::ScoreOptions;
use super::result::ScoreResult;
use super::row_metadata::read_with_metadata;
use super::scorer::Scorer;
use super::sources::{JoinedSources, TRUTH_SOURCE};
use crate::error::Result;
use crate::figures::{label_figure, plot_regression_errors};
use crate::settings::RunSettings;

pub(crate) const DEFAULT_REGRESSION_METRICS: [Metric; 4] =
    [Metric::Mse, Metric::Rmse, Metric::Mae, Metric::R2];

pub(super) fn score_regression(
    mut sources: JoinedSources,
    options: &ScoreOptions,
    settings: RunSettings<'_>,
) -> Result<ScoreResult> {
    let truth_column = resolve_truth(&sources, options)?;
    let models = resolve_models(&sources, options)?;
    let mut request_numbers = |source_index, column: &str| {
        sources.request_column(source_index, |request| request.numbers(column, Rule::Finite))
    };
    let truth = request_numbers(TRUTH_SOURCE, truth_column);
    let handles: Vec<_> = models
        .iter()
        .filter_map(|model| Some(request_numbers(model.source_index, model.predicted.as_ref()?)))
        .collect();
    let (mut tables, metadata) = read_with_metadata(sources, options)?;
    let truth = tables.take(truth);
    let predictions: Vec<_> = handles.into_iter().map(|handle| tables.take(handle)).collect();

    let evaluations = predictions.iter().map(|predicted| Evaluation::regression(&truth, predicted));
    let scorer =
        Scorer::new(&metadata, options, &models, evaluations, DEFAULT_REGRESSION_METRICS.into())?;
    let mut result = scorer.compute_result(tables.summary)?;
    scorer.add_baseline(&mut result, None)?;
    result.attachments.figures = settings.compute_figures.then(|| {
        let figures = models.iter().zip(&predictions).flat_map(|(model, predicted)| {
            plot_regression_errors(&truth, predicted)
                .map(|figure| label_figure(figure, &model.name, models.len()))
        });
        figures.collect()
    });
    Ok(result)
}
