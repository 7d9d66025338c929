//! The document of `score`.

use std::collections::HashMap;

use evalcore::interval::IntervalMethod;
use report::{Cell, Document, Figure, Table, format_count, format_number, row};

use super::cells::{create_estimate_cell, to_forest_entry};
use super::context::{CommandResult, RenderContext};
use super::heading::create_document;
use super::model_comparison::write_model_comparison;
use super::split_tables::write_split_tables;
use crate::figures::label_figure;
use crate::results::{
    ClassMetrics, ConfusionMatrix, ContingencyTable, ModelResult, RequirementResult, Threshold,
};
use crate::score::{BootstrapSettings, ScoreResult, Task};
use crate::text::{format_quantity, join_names};

impl CommandResult for ScoreResult {
    fn to_document(&self, context: &RenderContext) -> Document {
        let mut document =
            create_document(&format!("{:?}", self.task), &self.input, list_facts(self), context);
        let notes = self.notes.iter().map(|note| context.render_message(&note.0));
        write_model_comparison(
            &mut document,
            &self.comparison,
            self.trivial.as_deref(),
            notes,
            &context.style,
        );
        if self.folds.len() > 1 {
            write_split_tables(&mut document, &self.comparison, &self.folds);
        }
        if !self.slices.is_empty() {
            write_slices(&mut document, self);
        }
        for model in &self.comparison.models {
            write_counts(&mut document, self, model);
        }
        document.section(match self.task {
            Task::Regression => "Errors",
            Task::Classification | Task::Multilabel => "Scores",
            Task::Clustering => "Silhouette",
        });
        for figure in self.attachments.figures.iter().flatten() {
            document.figure(figure.clone());
        }
        document
    }

    fn requirements(&self) -> &[RequirementResult] {
        &self.comparison.requirements
    }

    fn remove_attachments(&mut self) {
        self.attachments = Default::default();
    }
}

/// Returns the phrases of the subtitle that follow the row counts.
fn list_facts(result: &ScoreResult) -> Vec<String> {
    let ScoreResult { positive, folds, weight, dependence, comparison, bootstrap, .. } = result;
    let has_several_folds = folds.len() > 1;
    let results = comparison.models.iter().flat_map(|model| &model.metrics);
    let intervals = results.filter_map(|(_, result)| result.interval);
    let has_intervals = intervals.clone().next().is_some();
    let interval_kind = if has_several_folds { "cross-validation " } else { "" };
    let facts = [
        positive.as_ref().map(|label| format!("positive class {label}")),
        has_several_folds.then(|| format_quantity(folds.len() as f64, "fold")),
        weight.as_ref().map(|column| format!("weighted by {column}")),
        (!dependence.groups.is_empty())
            .then(|| format!("grouped by {}", join_names(&dependence.groups, "and"))),
        dependence.time.as_ref().map(|column| format!("ordered in time by {column}")),
        has_intervals.then(|| format!("{} {interval_kind}intervals", comparison.level)),
        bootstrap
            .filter(|_| intervals.clone().any(|interval| interval.method == IntervalMethod::Bca))
            .map(|BootstrapSettings { resamples, seed }| {
                format!(
                    "by BCa from {} with seed {seed}",
                    format_quantity(resamples.into(), "resample")
                )
            }),
    ];
    facts.into_iter().flatten().collect()
}

fn write_slices(document: &mut Document, result: &ScoreResult) {
    let models = &result.comparison.models;
    let has_several_models = models.len() > 1;
    let key_columns = ["slice"].into_iter().chain(has_several_models.then_some("model"));
    let metric_names = models[0].metrics.iter().map(|(named, _)| &*named.name);
    let mut table = Table::new(key_columns.chain(["rows"]).chain(metric_names));
    for slice in &result.slices {
        for model in &slice.models {
            let mut cells = vec![Cell::text(&slice.name)];
            cells.extend(has_several_models.then(|| Cell::text(&model.name)));
            cells.push(Cell::count(slice.rows.0));
            cells.extend(model.metrics.iter().map(|(_, result)| create_estimate_cell(result)));
            table.push(cells);
        }
    }
    document
        .section("Slices")
        .table(table.with_key_column_count(1 + usize::from(has_several_models)));
    if result.folds.len() > 1 {
        document.note(
            "A slice pools its rows of all folds, and its interval omits the variance of training.",
        );
    }
    for (index, model) in models.iter().enumerate() {
        let (named, overall) = &model.metrics[0];
        let entries = result
            .slices
            .iter()
            .filter_map(|slice| to_forest_entry(&slice.name, &slice.models[index].metrics[0].1));
        // The worst slices come first, since the figure truncates a long list.
        let mut entries: Vec<_> = entries.collect();
        let compute_gain = |value| named.metric.direction().gain(value, 0.0);
        entries.sort_by(|lhs, rhs| compute_gain(lhs.1).total_cmp(&compute_gain(rhs.1)));
        let figure = Figure::forest(&named.name, entries, overall.value)
            .with_title(format!("{} by slice", named.name));
        document.figure(label_figure(figure.with_file_stem("slices"), &model.name, models.len()));
    }
}

/// Adds the confusion matrix, the classification report and the contingency table of `model`, as far
/// as it has them.
fn write_counts(document: &mut Document, result: &ScoreResult, model: &ModelResult) {
    let model_count = result.comparison.models.len();
    let format_title = |title: &str| {
        if model_count > 1 { format!("{title}: {}", model.name) } else { title.to_owned() }
    };
    let has_figures = result.attachments.figures.is_some();
    if let Some(ConfusionMatrix { labels, matrix }) = &model.confusion {
        let display_names: HashMap<_, _> = model
            .per_class
            .iter()
            .filter_map(|class| Some((&class.label, class.name.as_ref()?)))
            .collect();
        let names: Vec<_> =
            labels.iter().map(|label| display_names.get(label).copied().unwrap_or(label)).collect();
        let cells = matrix.list_nonzero_cells();
        document
            .section(format_title("Confusion matrix"))
            .table(Table::confusion(&names, cells.iter().copied()));
        if let Some(threshold) = &model.threshold {
            document.note(describe_threshold(threshold));
        }
        if has_figures {
            document.figure(label_figure(
                Figure::confusion(&names, cells),
                &model.name,
                model_count,
            ));
        }
    }
    if !model.per_class.is_empty() {
        let mut reports = result.attachments.classification_reports.iter();
        let table = match reports.find(|(name, _)| *name == model.name) {
            Some((_, table)) => table.clone(),
            None => tabulate_worst_classes(&model.per_class),
        };
        document.section(format_title("Classification report")).table(table);
    }
    if let Some(ContingencyTable { labels, clusters, matrix }) = &model.contingency {
        let cells = matrix.list_nonzero_cells();
        document.section(format_title("Classes against clusters")).table(Table::contingency(
            labels,
            clusters,
            cells.iter().copied(),
        ));
        if has_figures {
            document.figure(label_figure(
                Figure::contingency(labels, clusters, cells),
                &model.name,
                model_count,
            ));
        }
    }
}

fn describe_threshold(threshold: &Threshold) -> String {
    let value = format_number(threshold.value.unwrap_or(f64::INFINITY));
    if !threshold.cross_fitted {
        return format!("A score of {value} or more is predicted positive.");
    }
    format!(
        "The rule {} gives the threshold {value} on all rows. To avoid selection bias, the metrics \
         are cross-fitted: each row is labeled at the threshold that other rows give.",
        threshold.rule
    )
}

/// Tabulates the classes with the lowest F1 score, and among equal ones the largest.
fn tabulate_worst_classes(per_class: &[ClassMetrics]) -> Table {
    const MAX_ROW_COUNT: usize = 20;
    let mut classes: Vec<_> = per_class.iter().collect();
    let get_f1 = |class: &ClassMetrics| class.f1.unwrap_or(f64::INFINITY);
    classes.sort_by(|lhs, rhs| {
        get_f1(lhs).total_cmp(&get_f1(rhs)).then(rhs.support.0.total_cmp(&lhs.support.0))
    });
    classes.truncate(MAX_ROW_COUNT);
    let title = format!(
        "The {} weakest of {} classes; the JSON has all",
        classes.len(),
        format_count(per_class.len() as f64)
    );
    let rows = classes.into_iter().map(|class| {
        row![
            class.name.as_ref().unwrap_or(&class.label),
            class.precision,
            class.recall,
            class.f1,
            Cell::count(class.support.0)
        ]
    });
    Table::new(["class", "precision", "recall", "f1-score", "support"])
        .with_title(title)
        .with_rows(rows)
}
