//! The documents of `metrics`.

use evalcore::{Direction, InputKind, MetricInfo};
use report::{Document, Table, row};

use super::context::{CommandResult, RenderContext};
use crate::catalog::CatalogResult;

const AVERAGES: &str = "bare for the positive class, or with _macro, _micro or _weighted; for sets of labels also _samples";

impl CommandResult for CatalogResult {
    fn to_document(&self, _: &RenderContext) -> Document {
        match &self.metrics[..] {
            [info] => describe_metric(info),
            metrics => list_metrics(metrics),
        }
    }
}

fn describe_metric(info: &MetricInfo) -> Document {
    let inputs: Vec<_> = info.inputs.iter().map(InputKind::to_string).collect();
    let facts = [
        ("formula", Some(info.formula.to_owned())),
        ("needs", Some(inputs.join(", or "))),
        ("better", Some(format_direction(info).to_owned())),
        ("range", Some(format_range(info))),
        ("averages", info.metric.average().map(|_| AVERAGES.to_owned())),
        ("undefined if", info.undefined.map(str::to_owned)),
        ("scikit-learn", info.scikit_learn.map(str::to_owned)),
    ];
    let rows = facts.into_iter().filter_map(|(name, text)| Some(row![name, text?]));
    let mut document = Document::new(format!("{}: {}", info.name, info.title));
    document.table(Table::new(["metric", info.name]).with_rows(rows));
    if info.inputs == [InputKind::Values] {
        document.note("y is the truth, ŷ the prediction, and e = ŷ - y.");
    }
    document
}

fn list_metrics(metrics: &[MetricInfo]) -> Document {
    let mut document = Document::new("Metrics");
    for section in metrics.chunk_by(|lhs, rhs| get_section_title(lhs) == get_section_title(rhs)) {
        let rows = section
            .iter()
            .map(|info| row![info.name, format_direction(info), format_range(info), info.title]);
        document
            .section(get_section_title(&section[0]))
            .table(Table::new(["metric", "better", "range", "measures"]).with_rows(rows));
        if section[0].metric.average().is_some() {
            document.note(format!("Each is {AVERAGES}."));
        } else if section[0].inputs == [InputKind::LabelSets] {
            document.note("Also accuracy, and the per-class metrics with an average.");
        }
    }
    document
}

fn get_section_title(info: &MetricInfo) -> &'static str {
    match info.inputs[0] {
        InputKind::Values => "Regression",
        InputKind::Labels if info.metric.average().is_some() => "Labels, per class",
        InputKind::Labels => "Labels",
        InputKind::Scores | InputKind::Probabilities | InputKind::ClassScores => "Scores",
        InputKind::LabelSets => "Multilabel",
        InputKind::Clusters | InputKind::Features => "Clustering",
    }
}

fn format_direction(info: &MetricInfo) -> &'static str {
    match info.direction {
        Direction::Higher => "higher",
        Direction::Lower => "lower",
        Direction::NearZero => "near 0",
    }
}

fn format_range(info: &MetricInfo) -> String {
    let (min, max) = info.range;
    format!("{min} to {max}").replace("inf", "∞")
}
