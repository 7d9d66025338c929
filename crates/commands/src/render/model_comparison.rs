//! The verdict, metrics, differences and requirements that open a document.

use evalcore::Level;
use report::{Cell, Document, Figure, Style, Table, Tone, row};

use super::cells::{create_estimate_cell, format_estimate, to_forest_entry};
use super::verdict::{MetricRanking, write_differences};
use crate::options::NamedMetric;
use crate::results::{MetricResult, ModelComparison, ModelResult, RequirementResult};
use crate::text::join_names;

/// Adds the verdict and the tables. `baseline` describes the constant baseline, as in "always
/// predicting the mean"; `notes` follow the table of metrics.
pub(super) fn write_model_comparison(
    document: &mut Document,
    comparison: &ModelComparison,
    baseline: Option<&str>,
    notes: impl IntoIterator<Item = String>,
    style: &Style,
) {
    let comparison = comparison.to_reported();
    let ModelComparison { models, comparisons, requirements, level, .. } = &*comparison;
    let Some(first_model) = models.first() else { return };
    // The verdict is about the first metric that all models have.
    let primary_index = (0..first_model.metrics.len())
        .find(|&index| models.iter().all(|model| model.metrics[index].1.value.is_some()))
        .unwrap_or(0);
    let primary_metric = &first_model.metrics[primary_index].0.name;

    write_requirement_verdict(document, requirements);
    match &models[..] {
        [model] => write_single_verdict(document, model, primary_index, baseline, *level, style),
        _ => write_ranking_verdicts(document, &comparison, primary_index, style),
    }
    document.section("Metrics").table(create_metrics_table(models));
    if let Some(baseline) = baseline {
        document.note(format!("The trivial model is {baseline}."));
    }
    if comparison.leave_one_out {
        document.note("Each value is of all the left-out predictions at once.");
    }
    for note in notes {
        document.note(note);
    }
    if models.len() > 1 {
        let entries = models.iter();
        let entries = entries
            .filter_map(|model| to_forest_entry(&model.name, &model.metrics[primary_index].1));
        document.figure(Figure::forest(primary_metric, entries, None));
    }
    write_differences(document, comparisons, primary_metric, *level);
    write_requirements_table(document, requirements);
}

pub(super) fn write_requirement_verdict(
    document: &mut Document,
    requirements: &[RequirementResult],
) {
    let failures: Vec<_> = requirements
        .iter()
        .filter(|result| !result.passed)
        .map(|result| format!("{} fails {}", result.model, result.requirement))
        .collect();
    if !failures.is_empty() {
        document.verdict(Tone::Bad, join_names(failures, "and") + ".");
    } else if !requirements.is_empty() {
        document.verdict(Tone::Good, "Every requirement is met.");
    }
}

pub(super) fn write_requirements_table(
    document: &mut Document,
    requirements: &[RequirementResult],
) {
    if requirements.is_empty() {
        return;
    }
    let rows = requirements.iter().map(|result| {
        let outcome = match result.passed {
            true => Cell::text("met").with_tone(Tone::Good),
            false => Cell::text("failed").with_tone(Tone::Bad),
        };
        let value = result.value.ok_or(result.undefined.as_deref().unwrap_or_default());
        row![&result.model, &result.requirement, value, outcome]
    });
    let table = Table::new(["model", "requirement", "value", "result"]).with_key_column_count(2);
    document.section("Requirements").table(table.with_rows(rows));
}

fn write_single_verdict(
    document: &mut Document,
    model: &ModelResult,
    primary_index: usize,
    baseline: Option<&str>,
    level: Level,
    style: &Style,
) {
    const MAX_HEADLINE_COUNT: usize = 4;
    for (named, result) in model.metrics.iter().take(MAX_HEADLINE_COUNT) {
        document.headline(&named.name, create_estimate_cell(result));
    }
    let (named, result) = &model.metrics[primary_index];
    let estimate = format_estimate(result, level, style);
    document.verdict(Tone::Neutral, format!("The {} of {} is {estimate}.", named.name, model.name));

    let metrics = model.metrics.iter();
    let metrics = metrics.filter(|(named, result)| fails_baseline_test(named, result, level));
    let names = join_names(metrics.map(|(named, _)| &named.name), "or");
    if let Some(baseline) = baseline.filter(|_| !names.is_empty()) {
        let verdict = format!("It is not significantly better than {baseline} in {names}.");
        document.verdict(Tone::Bad, verdict);
    }
}

/// Returns whether the model is no better than the constant baseline, or not significantly so.
fn fails_baseline_test(named: &NamedMetric, result: &MetricResult, level: Level) -> bool {
    let Some((value, baseline_value)) = result.value.zip(result.trivial.flatten()) else {
        return false;
    };
    let direction = named.metric.direction();
    let (min, max) = named.metric.info().range;
    // Always predicting one class gives that class a perfect recall, which no model can exceed.
    let can_be_exceeded =
        [min, max].iter().any(|&bound| direction.gain(bound, baseline_value) > 0.0);
    let is_inconclusive =
        result.trivial_p_value.flatten().is_some_and(|p| p >= 2.0 * level.tail_probability());
    can_be_exceeded && (direction.gain(value, baseline_value) <= 0.0 || is_inconclusive)
}

fn write_ranking_verdicts(
    document: &mut Document,
    comparison: &ModelComparison,
    primary_index: usize,
    style: &Style,
) {
    const MAX_HEADLINE_COUNT: usize = 6;
    let ModelComparison { models, comparisons, level, .. } = comparison;
    for model in models.iter().take(MAX_HEADLINE_COUNT) {
        let (named, result) = &model.metrics[primary_index];
        document.headline(format!("{}: {}", model.name, named.name), create_estimate_cell(result));
    }
    let rank_models = |index: usize| {
        let (named, _) = &models[0].metrics[index];
        let values = models.iter();
        let values = values.filter_map(|model| Some((&*model.name, model.metrics[index].1.value?)));
        let values: Vec<_> = values.collect();
        MetricRanking::new(&named.name, named.metric.direction(), &values, comparisons, *level)
    };
    let Some(primary) = rank_models(primary_index) else { return };
    let Some(verdict) = primary.format_verdict(style) else { return };
    document.verdict(Tone::Neutral, verdict);

    // The primary verdict must not hide a metric that contradicts it, or that is conclusive where
    // it is not.
    let is_inconclusive = primary.significantly_worse_models().next().is_none();
    let secondary = (0..models[0].metrics.len()).filter_map(rank_models).find(|ranking| {
        let mut worse_models = ranking.significantly_worse_models();
        worse_models.any(|name| is_inconclusive || name == primary.best_model)
    });
    if let Some(verdict) = secondary.and_then(|ranking| ranking.format_verdict(style)) {
        document.verdict(Tone::Neutral, verdict);
    }
}

fn create_metrics_table(models: &[ModelResult]) -> Table {
    let metrics = &models[0].metrics;
    let has_baseline = metrics.iter().any(|(_, result)| result.trivial.is_some());
    let model_names = models.iter().map(|model| &*model.name);
    let header = ["metric"].into_iter().chain(model_names).chain(has_baseline.then_some("trivial"));
    let mut table = Table::new(header);
    for (index, (named, result)) in metrics.iter().enumerate() {
        let mut cells = vec![Cell::text(&named.name)];
        cells.extend(models.iter().map(|model| create_estimate_cell(&model.metrics[index].1)));
        cells.extend(has_baseline.then(|| result.trivial.flatten().into()));
        table.push(cells);
    }
    table
}
