//! A text stream, decoded to UTF-8 and split into blocks of complete records.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::pipeline::run_pipeline;
use crate::batch::{Batch, BatchSink, Projection};
use crate::byte_stream::ByteStream;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::MAX_ROW_BYTES;
use crate::options::ReadOptions;

/// Large enough to be worth a task, and small enough to stay in a core's cache.
const BLOCK_BYTES: usize = 256 << 10;
/// The minimum length of the head, from which the dialect and the header are detected.
const HEAD_BYTES: usize = 64 << 10;

pub(super) struct TextStream {
    reader: ByteStream,
    buffer: Vec<u8>,
    state: ReaderState,
    skipped_line_count: usize,
}

#[derive(Clone)]
enum ReaderState {
    Open,
    Ended,
    Failed(Error),
}

/// Complete records.
pub(super) struct Block {
    pub(super) bytes: Vec<u8>,
    pub(super) is_last: bool,
}

impl TextStream {
    /// Decodes `reader` in the encoding of the byte-order mark in `prefix`, or else of `options`.
    pub(super) fn new(mut reader: ByteStream, prefix: &[u8], options: &ReadOptions) -> Self {
        let default_encoding = options.encoding.map_or(UTF_8, |encoding| encoding.0);
        let (encoding, _) = Encoding::for_bom(prefix).unwrap_or((default_encoding, 0));
        if encoding != UTF_8 {
            reader = ByteStream::Sequential(Box::new(DecodingReader {
                reader: BufReader::new(reader),
                decoder: Some(encoding.new_decoder_without_bom_handling()),
                decoded: io::Cursor::default(),
            }));
        }
        let mut text =
            Self { reader, buffer: Vec::new(), state: ReaderState::Open, skipped_line_count: 0 };
        text.fill_buffer(HEAD_BYTES);
        while text.buffer.starts_with("\u{feff}".as_bytes()) {
            text.skip_bytes(3);
        }
        text
    }

    /// Returns an independent stream of the remaining text.
    pub(super) fn try_clone(&mut self) -> Result<Self> {
        Ok(Self {
            reader: ByteStream::Seekable(self.reader.make_seekable().map_err(convert_read_error)?),
            buffer: self.buffer.clone(),
            state: self.state.clone(),
            skipped_line_count: self.skipped_line_count,
        })
    }

    /// Returns the text that has been read and not yet consumed.
    pub(super) fn buffered(&self) -> &[u8] {
        &self.buffer
    }

    /// Returns whether all remaining text is buffered.
    pub(super) fn is_fully_buffered(&self) -> bool {
        matches!(self.state, ReaderState::Ended)
    }

    pub(super) fn skipped_line_count(&self) -> usize {
        self.skipped_line_count
    }

    /// Returns the first records, enough to detect the layout, without consuming them.
    /// `find_boundary` returns the length of the complete records in some text.
    pub(super) fn peek_head(&mut self, find_boundary: impl Fn(&[u8]) -> usize) -> Result<&[u8]> {
        const MIN_LINE_COUNT: usize = 32;
        loop {
            let end = if self.is_fully_buffered() {
                self.buffer.len()
            } else {
                find_boundary(&self.buffer)
            };
            let line_count = count_line_breaks(&self.buffer[..end]);
            let line_index = self.skipped_line_count + line_count;
            match &self.state {
                ReaderState::Failed(error) => {
                    return Err(error.clone().with_line_index(line_index));
                }
                _ if self.buffer.len() - end > MAX_ROW_BYTES => {
                    return Err(row_too_long_error().with_line_index(line_index));
                }
                ReaderState::Open if line_count < MIN_LINE_COUNT && end < 16 * BLOCK_BYTES => {
                    self.grow_buffer(end);
                }
                _ => return Ok(&self.buffer[..end]),
            }
        }
    }

    /// Consumes the first `count` bytes.
    pub(super) fn skip_bytes(&mut self, count: usize) {
        self.skipped_line_count += count_line_breaks(&self.buffer[..count]);
        self.buffer.drain(..count);
    }

    /// Parses the remaining text in parallel blocks, and passes the batches to `sink` in order.
    ///
    /// `read_block` runs sequentially and takes the block size. `parse_block` numbers the lines of
    /// its errors from the start of its block.
    pub(super) fn scan_blocks<T: Send>(
        mut self,
        projection: &Projection,
        mut read_block: impl FnMut(&mut Self, usize) -> Result<(Block, T)> + Send,
        parse_block: impl Fn(&Block, T) -> Result<Batch> + Sync,
        sink: BatchSink<'_>,
    ) -> Result<()> {
        // Each block sets up every builder, so a block of a wide table must still have many rows.
        let block_size =
            (projection.empty_builders.len() << 10).clamp(BLOCK_BYTES, 64 * BLOCK_BYTES);
        let mut line_offset = self.skipped_line_count;
        let mut is_done = false;
        let blocks = std::iter::from_fn(|| {
            let block = (!is_done).then(|| read_block(&mut self, block_size))?;
            is_done = !block.as_ref().is_ok_and(|(block, _)| !block.is_last);
            let byte_count = block.as_ref().map_or(0, |(block, _)| block.bytes.len());
            Some((block, byte_count))
        });
        run_pipeline(
            blocks,
            |block| block.and_then(|(block, context)| parse_block(&block, context)),
            |batch| {
                let batch = batch.map_err(|error| error.with_line_offset(line_offset))?;
                line_offset += batch.position_count;
                sink(batch)
            },
        )
    }

    /// Consumes the complete records in about `size` bytes, as `find_boundary` delimits them.
    pub(super) fn read_block(
        &mut self,
        size: usize,
        mut find_boundary: impl FnMut(&[u8]) -> usize,
    ) -> Result<Block> {
        self.fill_buffer(size);
        while !self.is_fully_buffered() {
            match (find_boundary(&self.buffer), &self.state) {
                (0, ReaderState::Failed(error)) => return Err(error.clone().with_line_index(0)),
                (0, _) if self.buffer.len() > MAX_ROW_BYTES => {
                    return Err(row_too_long_error().with_line_index(0));
                }
                (0, _) => self.grow_buffer(0),
                (end, _) => {
                    let mut rest = Vec::with_capacity(size);
                    rest.extend_from_slice(&self.buffer[end..]);
                    self.buffer.truncate(end);
                    return Ok(Block {
                        bytes: std::mem::replace(&mut self.buffer, rest),
                        is_last: false,
                    });
                }
            }
        }
        Ok(Block { bytes: std::mem::take(&mut self.buffer), is_last: true })
    }

    /// Doubles the buffer, but only as far as needed to show that the row at `row_start` is too long.
    fn grow_buffer(&mut self, row_start: usize) {
        self.fill_buffer((2 * self.buffer.len()).clamp(HEAD_BYTES, row_start + MAX_ROW_BYTES + 2));
    }

    /// Reads until `length` bytes are buffered, or the input ends or fails.
    pub(super) fn fill_buffer(&mut self, length: usize) {
        let requested = length.saturating_sub(self.buffer.len());
        if matches!(self.state, ReaderState::Open) {
            self.buffer.reserve_exact(requested);
            match self.reader.by_ref().take(requested as u64).read_to_end(&mut self.buffer) {
                Ok(count) if count == requested => {}
                Ok(_) => self.state = ReaderState::Ended,
                Err(error) => self.state = ReaderState::Failed(convert_read_error(error)),
            }
        }
    }
}

/// Converts the error of a read. One that is not from the operating system is from a decompressor.
pub(super) fn convert_read_error(error: io::Error) -> Error {
    if error.raw_os_error().is_some() {
        return error.into();
    }
    Error::new(ErrorKind::CorruptFile, format!("the file is truncated or corrupt ({error})"))
        .with_hint("copy or export it again")
}

fn row_too_long_error() -> Error {
    Error::new(
        ErrorKind::LimitExceeded,
        format!("the row is longer than {} MiB", MAX_ROW_BYTES >> 20),
    )
    .with_hint("look for a quote or a bracket that is never closed")
}

/// Counts line breaks as an editor does: LF, CRLF or CR.
pub(super) fn count_line_breaks(text: &[u8]) -> usize {
    let starts_crlf =
        |&offset: &usize| text[offset] == b'\r' && text.get(offset + 1) == Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', text).filter(|offset| !starts_crlf(offset)).count()
}

/// Returns the length of the complete lines. A final CR may be half of a CRLF, so it ends no line.
pub(super) fn find_line_boundary(text: &[u8]) -> usize {
    memchr::memrchr2(b'\n', b'\r', text.strip_suffix(b"\r").unwrap_or(text))
        .map_or(0, |offset| offset + 1)
}

/// Transcodes to UTF-8. A malformed sequence becomes a byte that is invalid in UTF-8 too, so that
/// it is an error in a requested column and harmless elsewhere.
struct DecodingReader<R> {
    reader: BufReader<R>,
    decoder: Option<Decoder>,
    decoded: io::Cursor<Vec<u8>>,
}

impl<R: Read> Read for DecodingReader<R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        while self.decoded.fill_buf()?.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let input = self.reader.fill_buf()?;
            let is_last = input.is_empty();
            let decoded = self.decoded.get_mut();
            decoded.resize(4 * input.len() + 16, 0);
            let (result, read_count, written_count) =
                decoder.decode_to_utf8_without_replacement(input, decoded, is_last);
            decoded.truncate(written_count);
            match result {
                DecoderResult::Malformed(..) => decoded.push(0xff),
                DecoderResult::InputEmpty if is_last => self.decoder = None,
                _ => {}
            }
            self.decoded.set_position(0);
            self.reader.consume(read_count);
        }
        self.decoded.read(output)
    }
}
