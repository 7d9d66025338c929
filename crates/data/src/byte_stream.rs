//! The bytes of an open input, seekable or not.

use std::fmt::{self, Debug};
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) enum ByteStream {
    Seekable(SeekableReader),
    Sequential(Box<dyn Read + Send>),
}

impl ByteStream {
    /// Returns up to `count` of the next bytes without consuming them.
    pub(crate) fn peek(&mut self, count: u64) -> io::Result<Vec<u8>> {
        let mut prefix = Vec::new();
        match self {
            Self::Seekable(reader) => drop(reader.clone().take(count).read_to_end(&mut prefix)?),
            Self::Sequential(stream) => {
                stream.take(count).read_to_end(&mut prefix)?;
                let rest = std::mem::replace(stream, Box::new(io::empty()));
                *stream = Box::new(Cursor::new(prefix.clone()).chain(rest));
            }
        }
        Ok(prefix)
    }

    /// Returns an independent reader of the remaining bytes. A sequential stream is first copied
    /// to an anonymous temporary file.
    pub(crate) fn make_seekable(&mut self) -> io::Result<SeekableReader> {
        let reader = match self {
            Self::Seekable(reader) => return Ok(reader.clone()),
            Self::Sequential(stream) => {
                let mut file = tempfile::tempfile()?;
                let length = io::copy(stream, &mut file)?;
                SeekableReader::new(file, length)
            }
        };
        *self = Self::Seekable(reader.clone());
        Ok(reader)
    }
}

impl Read for ByteStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Seekable(reader) => reader.read(buffer),
            Self::Sequential(stream) => stream.read(buffer),
        }
    }
}

trait Storage: Read + Seek + Send {}
impl<T: Read + Seek + Send> Storage for T {}

/// A shared seekable reader. Each clone has its own position.
#[derive(Clone)]
pub(crate) struct SeekableReader {
    storage: Arc<Mutex<dyn Storage>>,
    pub(crate) length: u64,
    position: u64,
}

impl SeekableReader {
    pub(crate) fn new(storage: impl Read + Seek + Send + 'static, length: u64) -> Self {
        Self { storage: Arc::new(Mutex::new(storage)), length, position: 0 }
    }
}

impl Debug for SeekableReader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} bytes", self.length)
    }
}

impl Read for SeekableReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut storage = self.storage.lock().unwrap_or_else(PoisonError::into_inner);
        storage.seek(SeekFrom::Start(self.position))?;
        let count = storage.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for SeekableReader {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
