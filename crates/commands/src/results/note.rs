//! Remarks on how the input was interpreted.

use outsample_base::Message;
use serde::{Deserialize, Serialize};

/// A remark that may refer to options. It is serialized as text that names them by their fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
pub struct Note(pub Message);

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<Note> for String {
    fn from(note: Note) -> Self {
        note.0.to_string()
    }
}
