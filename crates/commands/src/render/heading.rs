//! The title and subtitle that describe the input.

use outsample_base::message;
use outsample_data::quote;
use report::{Document, format_count};

use super::context::RenderContext;
use crate::option_id::{WEIGHT, WHERE};
use crate::results::{InputSummary, TrainingSummary};
use crate::text::{format_names, format_quantity, join_names};

/// Creates a document whose subtitle gives the row counts of `input`, followed by `facts`.
pub(super) fn create_document(
    title: &str,
    input: &InputSummary,
    facts: impl IntoIterator<Item = String>,
    context: &RenderContext,
) -> Document {
    let mut parts = vec![format_quantity(input.rows.0, "row")];
    if input.filtered > 0 {
        let count = format_count(input.filtered as f64);
        parts.push(context.render_message(&message![count, " left out by ", WHERE]));
    }
    if input.dropped > 0 {
        let mut part =
            format!("{} dropped for a missing value", format_count(input.dropped as f64));
        let columns = input.dropped_by_column.iter();
        let columns =
            columns.map(|(name, &count)| format!("{} in {name}", format_count(count as f64)));
        if !input.dropped_by_column.is_empty() {
            part += &format!(" ({})", join_names(columns, "and"));
        }
        parts.push(part);
    }
    let mut document = Document::new(format!("{title}: {}", input.source));
    document.add_provenance("rows", parts.join(", "));
    parts.extend(facts);
    document.subtitle(parts.join(", "));
    document
}

pub(super) fn create_training_document(
    title: &str,
    training: &TrainingSummary,
    context: &RenderContext,
) -> Document {
    let positive = training.positive.iter().map(|label| format!("positive class {label}"));
    let facts = [training.splitting.clone()].into_iter().chain(positive);
    let mut document = create_document(title, &training.input, facts, context);
    document.add_provenance("splits", &training.splitting);
    document
}

/// Describes the target, the features and the columns that were left out.
pub(super) fn describe_features(training: &TrainingSummary, context: &RenderContext) -> String {
    let features = match &training.features[..] {
        [] => "no feature".to_owned(),
        features => format_names(features),
    };
    let mut description = format!("Predicts {} from {features}.", quote(&training.target));
    if !training.left_out.is_empty() {
        description += &format!(" Left out: {}.", format_names(&training.left_out));
    }
    if training.splits_counted_rows {
        description += &context.render_message(&message![
            " The copies of a row may fall on both sides of a split; ",
            WEIGHT,
            " keeps them together."
        ]);
    }
    description
}
