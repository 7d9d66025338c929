//! An input that is not yet open: a path, standard input, memory or an embedded data set.

use std::fmt::{self, Debug, Display};
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use same_file::{Handle, is_same_file};

use crate::batch::BatchSource;
use crate::byte_stream::{ByteStream, SeekableReader};
#[cfg(feature = "datasets")]
use crate::datasets::{self, DatasetInfo};
use crate::error::{Error, ErrorKind, Result};
#[cfg(feature = "arrow")]
use crate::format::arrow::ArrowSource;
use crate::format::detection::open_stream;
use crate::options::ReadOptions;

/// One table to read, in any format.
#[derive(Clone)]
pub struct Input {
    pub(crate) name: String,
    kind: InputKind,
    is_replayable: bool,
    #[cfg(feature = "datasets")]
    pub(crate) dataset: Option<&'static DatasetInfo>,
}

#[derive(Clone)]
enum InputKind {
    Path(PathBuf),
    StandardInput,
    Seekable(SeekableReader),
    Factory(Arc<dyn Fn() -> Result<Box<dyn BatchSource>> + Send + Sync>),
    /// A pipe that has been read.
    Consumed,
}

impl Input {
    /// Creates an input for the file at `path`, or for standard input if `path` is `-`.
    pub fn path(path: impl AsRef<Path>) -> Self {
        match path.as_ref() {
            path if path == "-" => Self::new("standard input", InputKind::StandardInput),
            path => Self::new(path.display(), InputKind::Path(path.into())),
        }
    }

    /// Creates an input from the `bytes` of a file. Messages call it `name`.
    pub fn bytes(name: &str, bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        let length = bytes.as_ref().len() as u64;
        Self::new(name, InputKind::Seekable(SeekableReader::new(Cursor::new(bytes), length)))
    }

    /// Creates an input that calls `open_source` each time it is read. Messages call it `name`.
    pub fn from_fn(
        name: &str,
        open_source: impl Fn() -> Result<Box<dyn BatchSource>> + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, InputKind::Factory(Arc::new(open_source)))
    }

    /// Creates an input from Arrow record `batches` with `schema`. Messages call it `name`.
    #[cfg(feature = "arrow")]
    pub fn record_batches(
        name: &str,
        schema: arrow_schema::SchemaRef,
        batches: Vec<arrow_array::RecordBatch>,
    ) -> Self {
        Self::from_fn(name, move || Ok(Box::new(ArrowSource::new(&schema, batches.clone())?)))
    }

    /// Creates an input for the embedded data set called `name`, if there is one.
    #[cfg(feature = "datasets")]
    pub fn dataset(name: &str) -> Option<Self> {
        datasets::find(name)
            .map(|info| Self { dataset: Some(info), ..Self::bytes(info.name, info.csv) })
    }

    /// Creates an input for the file called `name` if it exists, and otherwise for that data set.
    #[cfg(feature = "datasets")]
    pub fn path_or_dataset(name: impl AsRef<Path>) -> Self {
        let name = name.as_ref();
        let dataset = name.to_str().filter(|_| !name.is_file()).and_then(Self::dataset);
        dataset.unwrap_or_else(|| Self::path(name))
    }

    /// Allows standard input or a pipe to be read more than once, by copying it to a temporary file.
    #[must_use]
    pub fn replayable(self) -> Self {
        Self { is_replayable: true, ..self }
    }

    /// Returns the name that messages give the input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Checks that no file occurs twice in `inputs`, under any path or link.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::DuplicateInput`], with both names.
    pub fn check_distinct(inputs: &[Self]) -> Result<()> {
        // A handle keeps its file open, so only its hash is stored.
        let mut seen = HashMap::<u64, &Path>::default();
        let mut has_standard_input = false;
        for input in inputs {
            let earlier_name = match &input.kind {
                InputKind::StandardInput => {
                    std::mem::replace(&mut has_standard_input, true).then(|| "-".into())
                }
                InputKind::Path(path)
                    if path.is_file()
                        && let Ok(handle) = Handle::from_path(path) =>
                {
                    seen.insert(FixedState::default().hash_one(handle), path)
                        .filter(|earlier| is_same_file(earlier, path).unwrap_or(false))
                        .map(|earlier| earlier.display().to_string())
                }
                _ => None,
            };
            if let Some(earlier_name) = earlier_name {
                let description = format!("this file is given twice, first as {earlier_name}");
                return Err(Error::new(ErrorKind::DuplicateInput, description)
                    .with_source(&input.name)
                    .with_hint("give each file once, or its rows count twice"));
            }
        }
        Ok(())
    }

    fn new(name: impl Display, kind: InputKind) -> Self {
        Self {
            name: name.to_string(),
            kind,
            is_replayable: false,
            #[cfg(feature = "datasets")]
            dataset: None,
        }
    }

    pub(crate) fn is_empty_file(&self) -> bool {
        matches!(&self.kind, InputKind::Path(path) if path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0))
    }

    /// Opens the input and reads its schema.
    pub(crate) fn open(&mut self, options: &ReadOptions) -> Result<Box<dyn BatchSource>> {
        self.open_source(options).map_err(|error| error.with_source(&self.name))
    }

    fn open_source(&mut self, options: &ReadOptions) -> Result<Box<dyn BatchSource>> {
        let mut stream = match &self.kind {
            InputKind::Factory(open_source) => return open_source(),
            InputKind::Seekable(reader) => ByteStream::Seekable(reader.clone()),
            InputKind::StandardInput => ByteStream::Sequential(Box::new(io::stdin())),
            InputKind::Path(path) => open_file(path)?,
            InputKind::Consumed => {
                let description = "a pipe can be read only once, unless its input is `replayable`";
                return Err(Error::new(ErrorKind::InvalidArgument, description));
            }
        };
        if matches!(stream, ByteStream::Sequential(_)) {
            self.kind = InputKind::Consumed;
            if self.is_replayable {
                self.kind = InputKind::Seekable(stream.make_seekable()?);
            }
        }
        open_stream(stream, options)
    }
}

fn open_file(path: &Path) -> Result<ByteStream> {
    if path.is_dir() {
        return Err(Error::new(ErrorKind::Io(io::ErrorKind::IsADirectory), "this is a directory")
            .with_hint("give the files in it"));
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    Ok(if metadata.is_file() {
        ByteStream::Seekable(SeekableReader::new(file, metadata.len()))
    } else {
        ByteStream::Sequential(Box::new(file))
    })
}

impl Debug for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}
