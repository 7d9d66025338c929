//! Strict UTF-8 validation of cells.

use outsample_base::{Message, message};

use crate::error::{Error, ErrorKind, Result, quote};
use crate::option_id::ENCODING;

/// Converts `text` to a string, never lossily.
pub(crate) fn validate_utf8(text: &[u8]) -> Result<&str> {
    str::from_utf8(text).map_err(|_| {
        Error::new(ErrorKind::Encoding, format!("{} is not valid UTF-8", quote(text)))
            .with_hint(create_encoding_hint())
    })
}

pub(crate) fn create_encoding_hint() -> Message {
    message!["set the file's encoding with ", ENCODING, ", such as windows-1252, gbk or shift_jis"]
}
