//! Standard output, for which a closed pipe is not an error.

use std::io::{self, BufWriter, Write};

use outsample::commands::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

/// Standard output. It discards what is written after the reader of a pipe has closed it.
pub(crate) struct Stdout(io::Stdout);

impl Stdout {
    pub(crate) fn new() -> Self {
        Self(io::stdout())
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        ignore_broken_pipe(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        ignore_broken_pipe(self.0.flush())
    }
}

/// Runs `write` on buffered standard output. A closed pipe stops it early.
pub(crate) fn write_stdout(
    write: impl FnOnce(&mut BufWriter<io::StdoutLock<'_>>) -> io::Result<()>,
) -> Result<()> {
    let mut output = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
    let result = ignore_broken_pipe(write(&mut output).and_then(|()| output.flush()));
    result.map_err(|error| Error::from(error).with_source("standard output"))
}

fn ignore_broken_pipe(result: io::Result<()>) -> io::Result<()> {
    result.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}
