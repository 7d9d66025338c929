//! The document of `diagnose`.

use models::{ModelSpec, TaskKind};
use report::{Cell, Document, Figure, Table, Tone, row};
use selection::{Decomposition, FitDiagnosis};

use super::cells::{create_estimate_cell, format_p_statement};
use super::context::{CommandResult, RenderContext};
use super::heading::{create_training_document, describe_features};
use super::tuning_figures::{create_test_and_train_curves, plot_candidates};
use crate::diagnose::{DiagnoseResult, PermutationSummary};
use crate::figures::create_curve;
use crate::options::ParameterGrid;

impl CommandResult for DiagnoseResult {
    fn to_document(&self, context: &RenderContext) -> Document {
        let Self { metric, learning_curve, permutation, .. } = self;
        let mut document = create_training_document(
            &format!("Diagnosis of {}", self.model),
            &self.training,
            context,
        );
        let fit_tone =
            if self.verdict.fit == FitDiagnosis::Neither { Tone::Good } else { Tone::Bad };
        document.verdict(fit_tone, self.verdict.to_string());
        if let Some(point) = learning_curve.last() {
            document.headline(format!("test {metric}"), create_estimate_cell(&point.estimate));
            document.headline(format!("training {metric}"), Cell::from(point.train));
        }
        write_permutation_verdict(&mut document, permutation, 2.0 * self.level.tail_probability());

        let rows = learning_curve
            .iter()
            .map(|point| row![point.rows, point.train, create_estimate_cell(&point.estimate)]);
        let points = learning_curve.iter().map(|point| (point.rows as f64, &point.estimate));
        document
            .section(format!("Learning curve: {metric}"))
            .table(Table::new(["training rows", "train", "test"]).with_rows(rows))
            .note(describe_features(&self.training, context))
            .figure(Figure::learning_curve(metric, create_test_and_train_curves(points.collect())));
        if let Some(column) = &self.time {
            document.note(format!("The permutations preserve the autocorrelation along {column}."));
        }
        write_decomposition(&mut document, self);
        if let Some(grid) = &self.grid {
            write_validation_curve(&mut document, self, grid);
        }
        if !permutation.permuted.is_empty() {
            let figure =
                Figure::permutation_test(metric, &permutation.permuted, permutation.observed);
            document.section("Against chance").figure(figure);
        }
        document
    }
}

fn write_permutation_verdict(
    document: &mut Document,
    permutation: &PermutationSummary,
    significance_level: f64,
) {
    let Some(p_value) = permutation.p_value else {
        let cause = permutation.undefined.as_deref().unwrap_or_default();
        document.verdict(
            Tone::Neutral,
            format!("Whether it does better than chance cannot be tested: {cause}."),
        );
        return;
    };
    let (tone, claim) = match p_value < significance_level {
        true => (Tone::Good, "It does better than chance"),
        false => (Tone::Bad, "This data does not show it to do better than chance"),
    };
    let evidence = format!(
        "{} against {} permutations of the target",
        format_p_statement(p_value),
        permutation.permuted.len()
    );
    document
        .verdict(tone, format!("{claim}: {evidence}."))
        .headline("p against chance", Cell::p_value(p_value));
}

fn write_decomposition(document: &mut Document, result: &DiagnoseResult) {
    let is_regression =
        result.model.parse().is_ok_and(|spec: ModelSpec| spec.task() == TaskKind::Regression);
    let (loss_name, bias_name, explanation) = if is_regression {
        ("mse", "bias² and noise", "The two parts add up to the loss.")
    } else {
        let explanation = "Bias is the error of the most frequent prediction, and variance is how often a model \
                           departs from it; they need not add up.";
        ("error_rate", "bias and noise", explanation)
    };
    let grid_models =
        result.validation_curve.iter().map(|point| (&point.model.name, point.decomposition));
    let rows = [(&result.model, result.decomposition)].into_iter().chain(grid_models);
    let rows = rows.map(|(name, parts)| row![name, parts.loss, parts.bias, parts.variance]);
    document
        .section("Bias and variance")
        .table(Table::new(["model", loss_name, bias_name, "variance"]).with_rows(rows))
        .note(format!(
            "{explanation} On real data the noise cannot be known, so bias includes it."
        ));

    let Some(grid) = &result.grid else { return };
    let Some(values) = grid.parse_numeric_values() else { return };
    let mut points: Vec<_> = values.into_iter().zip(&result.validation_curve).collect();
    points.sort_by(|lhs, rhs| lhs.0.total_cmp(&rhs.0));
    let trace_curve = |name, select: fn(&Decomposition) -> f64| {
        create_curve(name, points.iter().map(|(x, point)| (*x, select(&point.decomposition))))
    };
    let curves = [
        trace_curve(loss_name, |parts| parts.loss),
        trace_curve(bias_name, |parts| parts.bias),
        trace_curve("variance", |parts| parts.variance),
    ];
    document.figure(Figure::bias_variance(&grid.key, curves));
}

fn write_validation_curve(document: &mut Document, result: &DiagnoseResult, grid: &ParameterGrid) {
    let models: Vec<_> = result.validation_curve.iter().map(|point| point.model.clone()).collect();
    let rows = models.iter().map(|model| {
        let (_, estimate) = &model.metrics[0];
        row![&model.name, estimate.train.flatten(), create_estimate_cell(estimate)]
    });
    document
        .section(format!("Validation curve: {}", result.metric))
        .table(Table::new(["model", "train", "test"]).with_rows(rows))
        .figure(plot_candidates(std::slice::from_ref(grid), &models));
}
