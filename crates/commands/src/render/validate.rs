//! The document of `validate`.

use models::LinearFit;
use report::{Cell, Document, Table, row};

use super::context::{CommandResult, RenderContext};
use super::heading::{create_training_document, describe_features};
use super::model_comparison::write_model_comparison;
use super::split_tables::{describe_aggregation, write_split_tables};
use crate::results::RequirementResult;
use crate::text::format_quantity;
use crate::validate::ValidateResult;

const MAX_LISTED_TERM_COUNT: usize = 60;

impl CommandResult for ValidateResult {
    fn to_document(&self, context: &RenderContext) -> Document {
        let Self { training, splits, comparison, .. } = self;
        let mut document = create_training_document("Validation", training, context);
        let mut notes = vec![describe_features(training, context)];
        if !comparison.leave_one_out {
            notes.push(describe_aggregation(splits, &comparison.models[0], comparison.level));
        }
        notes.extend(self.hoeffding.map(|bound| {
            format!(
                "By Hoeffding's bound, with {} confidence the true error rate is within {} of the \
                 measured one, whatever the data. A margin of 0.01 would take {}.",
                comparison.level,
                context.style.format_number(bound.margin),
                format_quantity(bound.rows_for_one_percent as f64, "test row")
            )
        }));
        write_model_comparison(&mut document, comparison, None, notes, &context.style);
        let split_names: Vec<_> = splits
            .iter()
            .zip(0..)
            .map(|(split, position)| (split.index.unwrap_or(position) + 1).to_string())
            .collect();
        write_split_tables(&mut document, comparison, &split_names);
        let fitted_rows = if splits.len() == 1 { "the training rows" } else { "all rows" };
        for model in &comparison.models {
            if let Some(fit) = &model.fit {
                write_coefficients(
                    document.section(format!("Fit of {} to {fitted_rows}", model.name)),
                    fit,
                );
            }
        }
        document.section("Predictions");
        for figure in &self.figures {
            document.figure(figure.clone());
        }
        document
    }

    fn requirements(&self) -> &[RequirementResult] {
        &self.comparison.requirements
    }

    fn remove_attachments(&mut self) {
        self.figures.clear();
    }
}

fn write_coefficients(document: &mut Document, fit: &LinearFit) {
    let rows = fit.coefficients.iter().take(MAX_LISTED_TERM_COUNT).map(|coefficient| {
        let redundant_cell = || Cell::undefined("redundant: the other columns already give it");
        row![&coefficient.name, coefficient.value.map_or_else(redundant_cell, Cell::number)]
    });
    let rows = [row!["intercept", fit.intercept]].into_iter().chain(rows);
    document.table(Table::new(["term", "coefficient"]).with_rows(rows));
    if fit.coefficients.len() > MAX_LISTED_TERM_COUNT {
        document.note(format!(
            "These are the first of {} terms; the JSON has all.",
            fit.coefficients.len()
        ));
    }
}
