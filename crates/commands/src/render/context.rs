//! The interface between results and their renderers.

use outsample_base::{Message, OptionId};
use report::{Document, Style};
use serde::Serialize;

use crate::results::RequirementResult;

/// Spells an option, and optionally its value, as the calling interface takes it.
pub type OptionFormatter = fn(OptionId, Option<&str>) -> String;

/// The settings that the sentences of a document depend on.
#[derive(Clone, Debug, Default)]
pub struct RenderContext {
    /// The number format.
    pub style: Style,
    /// How to spell options; by default as the fields of the options structs.
    pub format_option: Option<OptionFormatter>,
}

impl RenderContext {
    pub(super) fn render_message(&self, message: &Message) -> String {
        self.format_option.map_or_else(|| message.to_string(), |format| message.render(format))
    }
}

/// The result of a command.
pub trait CommandResult: Serialize {
    /// Converts the result to a document.
    fn to_document(&self, context: &RenderContext) -> Document;

    /// Returns the outcome of each requirement for each model.
    fn requirements(&self) -> &[RequirementResult] {
        &[]
    }

    /// Removes the data that only documents display, such as thinned curves. What remains
    /// serializes to the JSON of the command line.
    fn remove_attachments(&mut self) {}
}
