//! The document of `tune`.

use report::{Cell, Document, Table, Tone};

use super::cells::{create_estimate_cell, format_estimate};
use super::context::{CommandResult, RenderContext};
use super::heading::{create_training_document, describe_features};
use super::model_comparison::{write_requirement_verdict, write_requirements_table};
use super::split_tables::describe_aggregation;
use super::tuning_figures::plot_candidates;
use crate::results::{ModelResult, RequirementResult};
use crate::tune::{NESTED_MODEL_NAME, TuneResult};

const MAX_HEADLINE_COUNT: usize = 3;

impl CommandResult for TuneResult {
    fn to_document(&self, context: &RenderContext) -> Document {
        let to_reported = |model: &ModelResult| {
            if self.leave_one_out { model.to_pooled() } else { model.clone() }
        };
        let candidates: Vec<_> = self.candidates.iter().map(to_reported).collect();
        let nested = to_reported(&ModelResult {
            name: NESTED_MODEL_NAME.to_owned(),
            metrics: self.nested.clone(),
            ..Default::default()
        });

        let mut document = create_training_document("Tuning", &self.training, context);
        write_requirement_verdict(&mut document, &self.requirements);
        let (named, result) = &nested.metrics[0];
        let estimate = format_estimate(result, self.level, &context.style);
        let verdict = format!(
            "The best candidate is {}. Choosing this way scores {} {estimate} on new rows.",
            self.best, named.name
        );
        document.verdict(Tone::Neutral, verdict).headline("best", Cell::text(&self.best));
        for (named, result) in nested.metrics.iter().take(MAX_HEADLINE_COUNT) {
            document.headline(format!("nested {}", named.name), create_estimate_cell(result));
        }

        let create_row = |model: &ModelResult| -> Vec<Cell> {
            let estimates = model.metrics.iter().map(|(_, result)| create_estimate_cell(result));
            let cells = [Cell::text(&model.name)].into_iter().chain(estimates);
            cells.map(|cell| if model.name == self.best { cell.bold() } else { cell }).collect()
        };
        let metric_names = nested.metrics.iter().map(|(named, _)| &*named.name);
        let mut table = Table::new(["candidate"].into_iter().chain(metric_names))
            .with_rows(candidates.iter().map(create_row));
        table.push_separator();
        table.push(create_row(&nested));
        document
            .section("Candidates")
            .table(table)
            .note(describe_features(&self.training, context));
        document.note(
            "The best candidate's own score has selection bias. The nested estimate does not: it \
             repeats the search within each training set.",
        );
        if !self.leave_one_out {
            document.note(describe_aggregation(&self.splits, &nested, self.level));
        }
        document.figure(plot_candidates(&self.grid, &candidates));
        write_requirements_table(&mut document, &self.requirements);
        document
    }

    fn requirements(&self) -> &[RequirementResult] {
        &self.requirements
    }
}
