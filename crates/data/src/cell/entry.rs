//! The byte encoding of dictionary entries.
//!
//! Text is stored as it is. A typed value gets a two-byte tag that is not valid UTF-8, so it keeps
//! its type in a dictionary of bytes and costs text nothing.

use std::borrow::Cow;

use super::timestamp::Timestamp;

const NULL_TAG: [u8; 2] = [0, 0xff];
const NUMBER_TAG: [u8; 2] = [0, 0xfe];
const TIMESTAMP_TAG: [u8; 2] = [0, 0xfd];
const LIST_TAG: [u8; 2] = [0, 0xfc];
/// Ends each item of a list entry. It cannot occur in UTF-8.
pub(crate) const ITEM_TERMINATOR: u8 = 0xff;

/// A decoded dictionary entry.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Entry<'a> {
    Text(&'a [u8]),
    /// A null, with its marker.
    Null(&'a [u8]),
    /// A typed number that violates its column's rule, formatted for the error message.
    Number(&'a [u8]),
    Timestamp(Timestamp),
    /// The items of a typed list, each followed by [`ITEM_TERMINATOR`].
    List(&'a [u8]),
}

impl<'a> Entry<'a> {
    #[inline]
    pub(crate) fn decode(bytes: &'a [u8]) -> Self {
        match bytes.split_first_chunk() {
            Some((&NULL_TAG, marker)) => Self::Null(marker),
            Some((&NUMBER_TAG, text)) => Self::Number(text),
            Some((&LIST_TAG, items)) => Self::List(items),
            Some((&TIMESTAMP_TAG, payload)) if let Some(time) = Timestamp::from_bytes(payload) => {
                Self::Timestamp(time)
            }
            _ => Self::Text(bytes),
        }
    }

    /// Calls `visit` with the encoded entry.
    pub(crate) fn with_bytes<R>(self, visit: impl FnOnce(&[u8]) -> R) -> R {
        match self {
            Self::Text(text) => visit(text),
            Self::Null(b"") => visit(&NULL_TAG),
            Self::Null(marker) => visit(&[&NULL_TAG, marker].concat()),
            Self::Number(text) => visit(&[&NUMBER_TAG, text].concat()),
            Self::List(items) => visit(&[&LIST_TAG, items].concat()),
            Self::Timestamp(timestamp) => {
                let mut bytes = [0; 2 + Timestamp::BYTE_COUNT];
                bytes[..2].copy_from_slice(&TIMESTAMP_TAG);
                bytes[2..].copy_from_slice(&timestamp.to_bytes());
                visit(&bytes)
            }
        }
    }

    /// Returns the text that a message shows for the entry.
    pub(crate) fn to_text(self) -> Cow<'a, [u8]> {
        match self {
            Self::Text(text) | Self::Null(text) | Self::Number(text) | Self::List(text) => {
                text.into()
            }
            Self::Timestamp(timestamp) => timestamp.to_string().into_bytes().into(),
        }
    }
}
