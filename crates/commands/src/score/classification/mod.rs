//! `score classification`.

mod classes;
mod columns;
mod predictions;
mod probabilities;
mod probability_range;
mod threshold_figures;

use std::collections::BTreeSet;

use evalcore::classification::Confusion;
use evalcore::{Average, Evaluation, InputKind, Metric};
use outsample_base::message;
use outsample_data::quote;
use report::ClassificationReport;

use super::class_names::{ClassNames, MAX_REPORTED_CLASS_COUNT};
use super::model_columns::{ModelColumns, resolve_models, resolve_truth};
use super::options::ScoreOptions;
use super::result::ScoreResult;
use super::scorer::Scorer;
use super::sources::JoinedSources;
use crate::error::{Error, ErrorKind, Result};
use crate::figures::{label_figure, plot_score_curves};
use crate::option_id::{LOGITS, MAP, POSITIVE, PROBA, SCORE, THRESHOLD};
use crate::results::{ConfusionMatrix, CountMatrix, Note};
use crate::settings::RunSettings;
use crate::text::format_names;
use classes::Classes;
use predictions::Predictions;

pub(super) fn score_classification(
    sources: JoinedSources,
    options: &ScoreOptions,
    settings: RunSettings<'_>,
) -> Result<ScoreResult> {
    resolve_truth(&sources, options)?;
    let models = resolve_models(&sources, options)?;
    if (options.logits || options.threshold.is_some())
        && models.iter().all(|model| model.scores.is_none())
    {
        let message = message![LOGITS, " and ", THRESHOLD, " apply to scores, and there are none"];
        return Err(Error::new(ErrorKind::MissingOption, message)
            .with_hint(message!["pass ", SCORE, " or ", PROBA]));
    }
    let (truth, mut outputs, tables, metadata) = columns::read_columns(sources, &models, options)?;
    let classes = Classes::encode(truth, &mut outputs, &models, &tables, options)?;
    let predictions = models.iter().zip(outputs).map(|(model, outputs)| {
        Predictions::new(outputs, model, &classes, &tables, &metadata, options)
    });
    let predictions = predictions.collect::<Result<Vec<_>>>()?;
    let names =
        ClassNames::new(&classes.labels, classes.selected.as_deref(), &options.label_names)?;

    let unused_score = models.iter().zip(&predictions).find_map(|(model, predictions)| {
        model.scores.as_ref().filter(|_| !predictions.has_scores())
    });
    for named in options.metrics.resolve_metrics(&[]) {
        let requires_scores = !named.metric.inputs().contains(&InputKind::Labels);
        let requires_positive =
            named.metric.requires_positive_class() || requires_scores && unused_score.is_some();
        if requires_positive && classes.positive.is_none() {
            return Err(Error::missing_positive_class(
                &named.name,
                Some(named.metric),
                &classes.labels,
            ));
        }
    }
    let evaluations =
        predictions.iter().map(|each| Evaluation::from_encoded(each.to_encoded(&classes)));
    let default_metrics = list_default_metrics(&classes, &models, options);
    let scorer = Scorer::new(&metadata, options, &models, evaluations, default_metrics)?;
    let mut result = scorer.compute_result(tables.summary)?;
    scorer.add_baseline(&mut result, Some(&names))?;
    result.positive = classes.positive.and_then(|code| classes.labels.get(code as usize)).cloned();
    if let Some(output) = unused_score {
        let reason = match classes.positive {
            Some(_) => "it requires two classes.".into(),
            None => message!["name the class that it is about with ", POSITIVE, "."],
        };
        let subject = format!("The column {} is not used: ", quote(output.column()));
        result.notes.push(Note(message![subject, reason]));
    }
    result.notes.extend(predictions.iter().filter_map(|each| each.range_note.clone()));

    for (index, model) in result.comparison.models.iter_mut().enumerate() {
        let Ok(confusion) = scorer.evaluations[index].confusion() else { continue };
        result.notes.extend(describe_labels_absent_from_truth(&model.name, confusion, &names));
        let labels: Vec<_> = confusion.labels().iter().map(|&code| names.get_label(code)).collect();
        let matrix = CountMatrix::new(labels.len(), labels.len(), confusion.cells());
        model.confusion = Some(ConfusionMatrix { labels, matrix });
        model.threshold.clone_from(&predictions[index].threshold);
        model.per_class =
            names.list_class_metrics(confusion.averaged_labels(), confusion.class_counts());
        if model.per_class.len() <= MAX_REPORTED_CLASS_COUNT {
            let named_confusion = confusion.map_labels(|&code| names.get_display_name(code));
            let table = ClassificationReport::new(&named_confusion).to_table();
            result.attachments.classification_reports.push((model.name.clone(), table));
        }
    }
    if settings.compute_figures {
        let mut figures = plot_score_curves(scorer.named_evaluations());
        for ((name, evaluation), predictions) in scorer.named_evaluations().zip(&predictions) {
            let threshold = predictions.threshold.as_ref().and_then(|threshold| threshold.value);
            let model_figures = threshold_figures::plot_thresholds(evaluation, threshold, options);
            figures.extend(
                model_figures.into_iter().map(|figure| label_figure(figure, name, models.len())),
            );
        }
        result.attachments.figures = Some(figures);
    }
    Ok(result)
}

/// Returns a short set of metrics for `classes`. Each model gets those that its outputs support.
fn list_default_metrics(
    classes: &Classes,
    models: &[ModelColumns],
    options: &ScoreOptions,
) -> Vec<Metric> {
    const MAX_ONE_VS_REST_CLASS_COUNT: usize = 20;
    let mut metrics = vec![Metric::Accuracy, Metric::BalancedAccuracy];
    if classes.positive.is_some() {
        metrics.extend(
            [Metric::Precision, Metric::Recall, Metric::F1].map(|metric| metric(Average::Binary)),
        );
        metrics.extend([Metric::Mcc, Metric::RocAuc, Metric::AveragePrecision]);
    } else {
        let has_many_classes = classes.labels.len() > MAX_ONE_VS_REST_CLASS_COUNT;
        let ranking_metric = if has_many_classes { Metric::TopK(5) } else { Metric::RocAucOvr };
        metrics.extend([Metric::F1(Average::Macro), Metric::Mcc, ranking_metric]);
    }
    metrics.push(Metric::LogLoss);
    // If the models only rank the rows, the verdict is about a ranking metric.
    let has_only_scores =
        models.iter().all(|model| model.predicted.is_none()) && options.threshold.is_none();
    if has_only_scores && classes.labels.len() == 2 {
        metrics.sort_by_key(|metric| metric.inputs() != [InputKind::Scores]);
    }
    metrics
}

/// Reports the labels that are predicted but never true, as misspelled ones would be.
fn describe_labels_absent_from_truth(
    model: &str,
    confusion: &Confusion<u32>,
    names: &ClassNames<'_>,
) -> Option<Note> {
    let mut indices: BTreeSet<_> = confusion.cells().iter().map(|cell| cell.predicted).collect();
    for cell in confusion.cells() {
        indices.remove(&cell.truth);
    }
    let labels: Vec<_> =
        indices.iter().map(|&index| names.get_label(confusion.labels()[index as usize])).collect();
    let finding =
        format!("{model} predicts {}, which the truth never has; ", format_names(&labels));
    (!labels.is_empty())
        .then(|| Note(message![finding, MAP.with_value("OLD=NEW"), " renames a label."]))
}
