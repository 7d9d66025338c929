//! Messages that refer to options by identity, so that each interface can spell them its own way.

use std::fmt::{self, Display};

use crate::escape_unprintable;

/// The identity of an option: the name of its field in an options struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OptionId(pub &'static str);

impl OptionId {
    /// Returns a segment for this option set to `value`.
    pub fn with_value(self, value: impl Display) -> Segment {
        Segment::Option { id: self, value: Some(value.to_string()) }
    }
}

/// One part of a [`Message`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    /// Literal text.
    Text(String),
    /// A reference to an option.
    Option {
        /// The option.
        id: OptionId,
        /// The value that the message shows for it, if any.
        value: Option<String>,
    },
}

/// Text with references to options. [`message!`](crate::message!) builds one.
///
/// ```
/// use outsample_base::{OptionId, message};
///
/// let hint = message!["set ", OptionId("drop_missing"), " to skip such rows"];
/// assert_eq!(hint.to_string(), "set `drop_missing` to skip such rows");
/// assert_eq!(hint.render(|id, _| id.0.to_uppercase()), "set DROP_MISSING to skip such rows");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    segments: Vec<Segment>,
}

impl Message {
    /// Appends text, an option or another message.
    #[must_use]
    pub fn append(mut self, suffix: impl Into<Self>) -> Self {
        self.segments.extend(suffix.into().segments);
        self
    }

    /// Returns the options that the message refers to, in order.
    pub fn options(&self) -> impl Iterator<Item = OptionId> {
        self.segments.iter().filter_map(|segment| match segment {
            Segment::Text(_) => None,
            Segment::Option { id, .. } => Some(*id),
        })
    }

    /// Renders the message as one printable line. `format_option` spells an option and its value.
    pub fn render(&self, format_option: impl Fn(OptionId, Option<&str>) -> String) -> String {
        let mut text = String::new();
        for segment in &self.segments {
            match segment {
                Segment::Text(literal) => text.push_str(literal),
                Segment::Option { id, value } => text += &format_option(*id, value.as_deref()),
            }
        }
        escape_unprintable(&text).into_owned()
    }
}

/// Spells each option as the field that a Rust caller sets.
impl Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.render(|OptionId(name), value| match value {
            Some(value) => format!("`{name} = {value}`"),
            None => format!("`{name}`"),
        }))
    }
}

impl From<Segment> for Message {
    fn from(segment: Segment) -> Self {
        Self { segments: vec![segment] }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Segment::Text(text).into()
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<OptionId> for Message {
    fn from(id: OptionId) -> Self {
        Segment::Option { id, value: None }.into()
    }
}

/// Concatenates text, [`OptionId`]s and other messages into a [`Message`].
#[macro_export]
macro_rules! message {
    ($($part:expr),+ $(,)?) => {
        $crate::Message::default()$(.append($part))+
    };
}
