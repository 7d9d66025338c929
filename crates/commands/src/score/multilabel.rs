//! `score multilabel`.

use evalcore::multilabel::LabelSets;
use evalcore::{Average, Evaluation, Metric};
use outsample_base::message;
use outsample_data::LabelSpace;
use report::ClassificationReport;

use super::class_names::{ClassNames, MAX_REPORTED_CLASS_COUNT, mark_labels, select_labels};
use super::model_columns::{resolve_models, resolve_truth};
use super::options::ScoreOptions;
use super::result::ScoreResult;
use super::row_metadata::read_with_metadata;
use super::scorer::Scorer;
use super::sources::{JoinedSources, TRUTH_SOURCE};
use crate::error::{Error, Result};
use crate::option_id::{MAP, TAG_SEPARATOR};
use crate::settings::RunSettings;
use crate::text::format_quantity;

const DEFAULT_METRICS: [Metric; 5] = [
    Metric::F1(Average::Micro),
    Metric::F1(Average::Macro),
    Metric::F1(Average::Samples),
    Metric::Accuracy,
    Metric::HammingLoss,
];

pub(super) fn score_multilabel(
    mut sources: JoinedSources,
    options: &ScoreOptions,
    _: RunSettings<'_>,
) -> Result<ScoreResult> {
    let truth_column = resolve_truth(&sources, options)?;
    let models = resolve_models(&sources, options)?;
    let separator = options.tag_separator.as_deref();
    let prediction_columns =
        models.iter().filter_map(|model| Some((model.source_index, model.predicted.as_deref()?)));
    let handles: Vec<_> = [(TRUTH_SOURCE, truth_column)]
        .into_iter()
        .chain(prediction_columns)
        .map(|(source_index, column)| {
            sources.request_column(source_index, |request| request.tags(column, separator))
        })
        .collect();
    let (mut tables, metadata) = read_with_metadata(sources, options)?;
    let mut columns: Vec<_> = handles.into_iter().map(|handle| tables.take(handle)).collect();

    let labels_by_column: Vec<_> = columns.iter().map(|tags| tags.labels.names.clone()).collect();
    let true_labels = &labels_by_column[0];
    let space = LabelSpace::new(
        columns.iter_mut().map(|tags| &mut tags.labels),
        &options.labels,
        &tables.read_options,
    );
    let is_true = mark_labels(&space, true_labels);
    for (model, labels) in models.iter().zip(&labels_by_column[1..]) {
        let mut codes = labels.iter().filter_map(|label| space.find_code(label));
        if !(true_labels.is_empty()
            || labels.is_empty()
            || codes.any(|code| is_true[code as usize]))
        {
            let hint = message![
                "rename labels with ",
                MAP.with_value("OLD=NEW"),
                ", or give their separator with ",
                TAG_SEPARATOR
            ];
            let error = Error::no_shared_label(true_labels, &model.name, labels);
            return Err(error.with_source(&tables.summary.source).with_hint(hint));
        }
    }
    let is_observed = mark_labels(&space, labels_by_column.iter().flatten());
    let selected = select_labels(&space, &options.labels, &is_observed)?;
    let names = ClassNames::new(space.names(), selected.as_deref(), &options.label_names)?;

    let to_label_sets =
        |tags: &outsample_data::Tags| LabelSets::new(tags.rows().map(|row| row.iter().copied()));
    let mut truth = to_label_sets(&columns[0]);
    if let Some(codes) = &selected {
        truth = truth.with_labels(codes)?;
    }
    let evaluations =
        columns[1..].iter().map(|tags| Evaluation::multilabel(&truth, &to_label_sets(tags)));
    let scorer = Scorer::new(&metadata, options, &models, evaluations, DEFAULT_METRICS.into())?;
    let mut result = scorer.compute_result(tables.summary)?;
    let unlabeled_rows = columns[0].rows().enumerate().filter(|(_, tags)| tags.is_empty());
    let unlabeled_count: f64 = unlabeled_rows.map(|(row, _)| metadata.get_count(row)).sum();
    if unlabeled_count > 0.0 {
        let rows = format_quantity(unlabeled_count, "row");
        result.notes.push(format!("The truth has {rows} without any label.").into());
    }

    for (index, model) in result.comparison.models.iter_mut().enumerate() {
        // An evaluation numbers the labels that it has seen, in ascending order.
        let is_seen = mark_labels(
            &space,
            true_labels.iter().chain(&labels_by_column[index + 1]).chain(&options.labels),
        );
        let seen_codes: Vec<u32> =
            (0..).zip(is_seen).filter_map(|(code, seen)| seen.then_some(code)).collect();
        let counts = scorer.evaluations[index]
            .multilabel_counts()?
            .map_labels(|&code| seen_codes[code as usize]);
        model.per_class = names.list_class_metrics(counts.averaged_labels(), counts.class_counts());
        if model.per_class.len() <= MAX_REPORTED_CLASS_COUNT {
            let named_counts = counts.map_labels(|&code| names.get_display_name(code));
            let table = ClassificationReport::multilabel(&named_counts).to_table();
            result.attachments.classification_reports.push((model.name.clone(), table));
        }
    }
    Ok(result)
}
