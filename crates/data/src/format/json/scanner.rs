//! A JSON tokenizer that returns values as slices of the text.
//!
//! Only escapes are left to serde_json. It rejects the `NaN` that Python writes, and bytes that are
//! not UTF-8 even in a column that is not requested.

use std::borrow::Cow;

use crate::error::{Error, ErrorKind, Result, quote};
use crate::format::text::count_line_breaks;
use crate::limits::MAX_NESTING_DEPTH;

pub(super) const ORIENT_HINT: &str =
    "write a record for each row, as pandas does with to_json(orient=\"records\")";

/// Returns the text of a `string` that is given with its quotes. A malformed escape gives invalid
/// UTF-8.
pub(super) fn unescape_string(string: &[u8]) -> Cow<'_, [u8]> {
    let body = &string[1..string.len() - 1];
    if !body.contains(&b'\\') {
        return body.into();
    }
    serde_json::from_slice(string)
        .map_or_else(|_| [body, b"\xff"].concat(), String::into_bytes)
        .into()
}

pub(super) struct Scanner<'a> {
    text: &'a [u8],
    pub(super) offset: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self { text, offset: 0 }
    }

    /// Skips whitespace and returns the next byte.
    #[inline]
    pub(super) fn peek_byte(&mut self) -> Option<u8> {
        while self.text.get(self.offset)?.is_ascii_whitespace() {
            self.offset += 1;
        }
        Some(self.text[self.offset])
    }

    /// Consumes the next byte if it is `expected`.
    #[inline]
    fn consume_byte(&mut self, expected: u8) -> bool {
        let is_match = self.peek_byte() == Some(expected);
        self.offset += usize::from(is_match);
        is_match
    }

    /// Advances to the next record, and returns whether there is one before the text or array ends.
    pub(super) fn seek_record(&mut self, is_array: bool) -> bool {
        if is_array {
            self.consume_byte(b',');
        }
        self.peek_byte().is_some_and(|byte| !(is_array && byte == b']'))
    }

    /// Reads an object, and calls `visit` with the source text of each key and value.
    #[inline]
    pub(super) fn read_object(
        &mut self,
        mut visit: impl FnMut(&'a [u8], &'a [u8]) -> Result<()>,
    ) -> Result<()> {
        if !self.consume_byte(b'{') {
            return Err(self
                .create_syntax_error("a record such as {\"y_true\": 1, \"y_pred\": 0}")
                .with_hint(ORIENT_HINT));
        }
        while !self.consume_byte(b'}') {
            if self.peek_byte() != Some(b'"') {
                return Err(self.create_syntax_error("a key in double quotes"));
            }
            let key = self.read_string()?;
            if !self.consume_byte(b':') {
                return Err(self.create_syntax_error("a colon"));
            }
            visit(key, self.read_value()?)?;
            if !self.consume_byte(b',') && self.peek_byte() != Some(b'}') {
                return Err(self.create_syntax_error("a comma or a closing brace"));
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn read_value(&mut self) -> Result<&'a [u8]> {
        match self.peek_byte() {
            Some(b'"') => self.read_string(),
            Some(b'[' | b'{') => self.read_nested(),
            Some(first) => {
                let rest = &self.text[self.offset..];
                let is_in_literal =
                    |&&byte: &&u8| byte > b' ' && !matches!(byte, b',' | b'}' | b']' | b'"');
                let literal = &rest[..rest.iter().take_while(is_in_literal).count()];
                // The end of the text may truncate a keyword; the caller then reports that end.
                let is_keyword = || {
                    ["true", "false", "null", "NaN", "Infinity"].into_iter().any(|keyword| {
                        keyword.as_bytes().starts_with(literal)
                            && (keyword.len() == literal.len() || literal.len() == rest.len())
                    })
                };
                if !matches!(first, b'0'..=b'9' | b'-') && !is_keyword() {
                    return Err(self.create_syntax_error("a value"));
                }
                self.offset += literal.len();
                Ok(literal)
            }
            None => Err(self.create_syntax_error("a value")),
        }
    }

    #[inline]
    fn read_string(&mut self) -> Result<&'a [u8]> {
        let start = self.offset;
        self.offset += 1;
        loop {
            let rest = self.text.get(self.offset..).unwrap_or_default();
            let Some(distance) = memchr::memchr3(b'"', b'\\', b'\n', rest) else {
                self.offset = self.text.len();
                break;
            };
            self.offset += distance;
            match rest[distance] {
                b'\\' => self.offset += 2,
                b'\n' => break,
                _ => {
                    self.offset += 1;
                    return Ok(&self.text[start..self.offset]);
                }
            }
        }
        Err(self.create_syntax_error("a closing quote"))
    }

    fn read_nested(&mut self) -> Result<&'a [u8]> {
        let start = self.offset;
        let mut depth = 0;
        while let Some(&byte) = self.text.get(self.offset) {
            match byte {
                b'"' => {
                    self.read_string()?;
                    continue;
                }
                b'[' | b'{' if depth == MAX_NESTING_DEPTH => {
                    let description =
                        format!("the JSON has over {MAX_NESTING_DEPTH} levels of nesting");
                    return Err(Error::new(ErrorKind::LimitExceeded, description));
                }
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth -= 1,
                _ => {}
            }
            self.offset += 1;
            if depth == 0 {
                return Ok(&self.text[start..self.offset]);
            }
        }
        Err(self.create_syntax_error("a closing bracket"))
    }

    #[cold]
    pub(super) fn create_syntax_error(&self, expected: &str) -> Error {
        let rest = &self.text[self.offset..];
        let found = match &rest[..memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len())] {
            b"" => "the end".into(),
            line => quote(line),
        };
        Error::new(ErrorKind::Syntax, format!("the JSON has {found} where {expected} was expected"))
    }

    /// Sets the line of `error` to the current one, or to the last non-empty one at the end.
    pub(super) fn locate_error(&self, error: Error) -> Error {
        let consumed = &self.text[..self.offset];
        let is_at_end = self.offset == self.text.len();
        error.with_line_index(count_line_breaks(if is_at_end {
            consumed.trim_ascii_end()
        } else {
            consumed
        }))
    }
}
