//! `score clustering`.

use evalcore::{Evaluation, Metric};
use outsample_data::{Labels, Rule};
use report::Figure;

use super::model_columns::{resolve_models, resolve_truth};
use super::options::ScoreOptions;
use super::result::ScoreResult;
use super::row_metadata::read_with_metadata;
use super::scorer::Scorer;
use super::sources::{JoinedSources, TRUTH_SOURCE};
use crate::error::Result;
use crate::figures::label_figure;
use crate::results::{ContingencyTable, CountMatrix};
use crate::settings::RunSettings;

/// The silhouette takes quadratic time, so it is a default metric only up to this many rows.
const MAX_DEFAULT_SILHOUETTE_ROW_COUNT: usize = 50_000;

pub(super) fn score_clustering(
    mut sources: JoinedSources,
    options: &ScoreOptions,
    settings: RunSettings<'_>,
) -> Result<ScoreResult> {
    let has_truth = options.features.is_empty()
        || options.truth.is_some()
        || sources.get_source(TRUTH_SOURCE).find_column(options.truth_column()).is_some();
    let truth_column = has_truth.then(|| resolve_truth(&sources, options)).transpose()?;
    let models = resolve_models(&sources, options)?;
    let mut request_labels = |source_index, column: &str| {
        sources.request_column(source_index, |request| request.labels(column))
    };
    let truth = truth_column.map(|column| request_labels(TRUTH_SOURCE, column));
    let handles: Vec<_> = models
        .iter()
        .filter_map(|model| Some(request_labels(model.source_index, model.predicted.as_ref()?)))
        .collect();
    let features = options.features.first().map(|first| {
        sources.request_from_any_source(first, |request, _| {
            request.matrix(&options.features, Rule::Finite)
        })
    });
    let (mut tables, metadata) = read_with_metadata(sources, options)?;
    let truth = truth.map(|handle| tables.take(handle));
    let features = features.map(|handle| tables.take(handle));
    let clusterings: Vec<_> = handles.into_iter().map(|handle| tables.take(handle)).collect();

    let mut default_metrics =
        vec![Metric::AdjustedRand, Metric::AdjustedMutualInfo, Metric::VMeasure];
    default_metrics.extend(
        (metadata.row_count <= MAX_DEFAULT_SILHOUETTE_ROW_COUNT).then_some(Metric::Silhouette),
    );
    default_metrics.extend([Metric::CalinskiHarabasz, Metric::DaviesBouldin]);
    let evaluations = clusterings.iter().map(|clusters| {
        let true_codes = truth.as_ref().map(|truth| &truth.codes[..]);
        Evaluation::clustering(
            true_codes,
            &clusters.codes,
            features.as_ref().map(|matrix| matrix.view()),
        )
    });
    let scorer = Scorer::new(&metadata, options, &models, evaluations, default_metrics)?;
    let mut result = scorer.compute_result(tables.summary)?;

    let plots_silhouette = settings.compute_figures
        && scorer.metrics.iter().any(|named| named.metric == Metric::Silhouette);
    let mut figures = Vec::new();
    for ((model, evaluation), clusters) in
        result.comparison.models.iter_mut().zip(&scorer.evaluations).zip(&clusterings)
    {
        if let Some(truth) = &truth {
            model.contingency = Some(tabulate_contingency(evaluation, truth, clusters)?);
        }
        if plots_silhouette && let Ok(values) = evaluation.silhouette_per_row() {
            let figure = Figure::silhouette(&clusters.names, &clusters.codes, &values);
            figures.push(label_figure(figure, &model.name, models.len()));
        }
    }
    result.attachments.figures = settings.compute_figures.then_some(figures);
    Ok(result)
}

fn tabulate_contingency(
    evaluation: &Evaluation<'_>,
    truth: &Labels,
    clusters: &Labels,
) -> Result<ContingencyTable> {
    let table = evaluation.contingency()?;
    let decode = |labels: &Labels, codes: &[u32]| {
        codes.iter().map(|&code| labels.names[code as usize].clone()).collect()
    };
    Ok(ContingencyTable {
        labels: decode(truth, table.classes()),
        clusters: decode(clusters, table.clusters()),
        matrix: CountMatrix::new(table.classes().len(), table.clusters().len(), table.cells()),
    })
}
