//! Detection of the compression and the format from the first bytes, never from the file name.

use flate2::read::MultiGzDecoder;

use super::delimited::DelimitedSource;
use super::json::{JsonSource, is_json, reject_wrapped_json};
#[cfg(feature = "parquet")]
use super::parquet::ParquetSource;
use super::text::{TextStream, convert_read_error};
#[cfg(feature = "xlsx")]
use super::xlsx::SheetSource;
use crate::batch::BatchSource;
use crate::byte_stream::ByteStream;
use crate::error::{Error, ErrorKind, Result};
use crate::options::ReadOptions;

/// Opens `stream` with the source for its format.
pub(crate) fn open_stream(
    stream: ByteStream,
    options: &ReadOptions,
) -> Result<Box<dyn BatchSource>> {
    let mut stream = decompress_stream(stream)?;
    let prefix = stream.peek(6).map_err(|error| convert_read_error(error).with_line_index(0))?;
    let unsupported_format = match prefix[..] {
        #[cfg(feature = "parquet")]
        [b'P', b'A', b'R', b'1', ..0x20, ..] => {
            return Ok(Box::new(ParquetSource::open(stream.make_seekable()?)?));
        }
        #[cfg(not(feature = "parquet"))]
        [b'P', b'A', b'R', b'1', ..0x20, ..] => "Parquet, which needs the `parquet` feature",
        #[cfg(feature = "xlsx")]
        [b'P', b'K', 3, 4, ..] => {
            return Ok(Box::new(SheetSource::open(stream.make_seekable()?, options)?));
        }
        #[cfg(not(feature = "xlsx"))]
        [b'P', b'K', 3, 4, ..] => "a workbook, which needs the `xlsx` feature",
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "an old or encrypted Excel workbook",
        [b'A', b'R', b'R', b'O', b'W', b'1'] => "an Arrow or Feather file",
        [0x93, b'N', b'U', b'M', b'P', b'Y'] => "a NumPy array",
        [0x80, 2..=5, ..] => "a Python pickle",
        [b'B', b'Z', b'h', _, b'1', b'A'] | [0xfd, b'7', b'z', b'X', b'Z', 0] => {
            "a bzip2 or xz archive"
        }
        _ => {
            let text = TextStream::new(stream, &prefix, options);
            reject_wrapped_json(text.buffered())?;
            return Ok(if is_json(text.buffered()) {
                Box::new(JsonSource::open(text)?)
            } else {
                Box::new(DelimitedSource::open(text, options)?)
            });
        }
    };
    Err(Error::new(ErrorKind::UnsupportedFormat, format!("this is {unsupported_format}"))
        .with_hint("save the table as CSV, Parquet, JSON Lines or xlsx"))
}

fn decompress_stream(mut stream: ByteStream) -> Result<ByteStream> {
    // The largest window that `zstd --long` writes. The decoder's default limit is 27.
    const MAX_WINDOW_LOG: u32 = if usize::BITS > 32 { 31 } else { 30 };
    Ok(match stream.peek(4)?[..] {
        [0x1f, 0x8b, ..] => ByteStream::Sequential(Box::new(MultiGzDecoder::new(stream))),
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
            let mut decoder = zstd::Decoder::new(stream)?;
            decoder.window_log_max(MAX_WINDOW_LOG)?;
            ByteStream::Sequential(Box::new(decoder))
        }
        _ => stream,
    })
}
