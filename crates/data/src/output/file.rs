//! An output file that is replaced atomically.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::temporary::{TemporaryPath, lock_outputs};
use crate::error::{Error, ErrorKind, Result};

/// A file that appears at its path only on [`commit`](Self::commit). If it is dropped earlier, it
/// leaves nothing behind.
#[derive(Debug)]
pub struct OutputFile {
    name: String,
    file: BufWriter<File>,
    /// The temporary file and its destination. A device or a pipe is written directly.
    pending: Option<(TemporaryPath, PathBuf)>,
}

impl OutputFile {
    /// Starts to write `path`. Among the `inputs`, `-` is the file behind standard input.
    ///
    /// # Errors
    ///
    /// If `path` is one of the `inputs` under any name or link, is read-only, or cannot be created.
    pub fn create(path: impl AsRef<Path>, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let path = path.as_ref();
        let permissions = check_target(path, inputs)?;
        // `/dev/stdout` may resolve to a file that the shell has opened, which must not be replaced.
        let is_standard_output = || {
            open_handle(path)
                .is_some_and(|file| Handle::stdout().is_ok_and(|output| output == file))
        };
        let created = if permissions.is_some() && (!path.is_file() || is_standard_output()) {
            File::options().append(true).open(path).map(|file| Self::new(path, file, None))
        } else {
            // A symbolic link is kept, and the file that it points to is replaced.
            fs::canonicalize(path)
                .or_else(|_| std::path::absolute(path))
                .and_then(|destination| Self::create_pending(path, destination, permissions))
        };
        created.map_err(|error| Error::from(error).with_source(path.display()))
    }

    /// Creates a temporary file that a commit renames to `destination`. Messages call it `name`.
    pub(super) fn create_pending(
        name: &Path,
        destination: PathBuf,
        permissions: Option<Permissions>,
    ) -> io::Result<Self> {
        let directory = destination.parent().unwrap_or(&destination);
        let (file, temporary) = TemporaryPath::create_in(directory, |path| File::create_new(path))?;
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        Ok(Self::new(name, file, Some((temporary, destination))))
    }

    fn new(name: &Path, file: File, pending: Option<(TemporaryPath, PathBuf)>) -> Self {
        Self {
            name: name.display().to_string(),
            file: BufWriter::with_capacity(1 << 16, file),
            pending,
        }
    }

    /// Flushes the file and moves it to its path.
    ///
    /// # Errors
    ///
    /// If writing fails, as on a full disk. An existing file is then unchanged.
    pub fn commit(self) -> Result<()> {
        let persist = || {
            let file = self.file.into_inner()?;
            let Some((temporary, destination)) = &self.pending else { return Ok(()) };
            file.sync_data()?;
            drop(file);
            let _lock = lock_outputs();
            fs::rename(temporary.path(), destination)
        };
        persist().map_err(|error| Error::from(error).with_source(self.name))
    }

    fn add_file_name(&self, error: &io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", self.name))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| self.add_file_name(&error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush().map_err(|error| self.add_file_name(&error))
    }
}

/// Checks that `path` may be replaced, and returns its permissions if it exists.
pub(super) fn check_target(
    path: &Path,
    inputs: &[impl AsRef<Path>],
) -> Result<Option<Permissions>> {
    let Ok(metadata) = fs::metadata(path) else { return Ok(None) };
    let open_input =
        |input: &Path| if input == "-" { Handle::stdin().ok() } else { open_handle(input) };
    let target = open_handle(path);
    let is_denied = || {
        File::options()
            .write(true)
            .open(path)
            .is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
    };
    let error =
        if target.is_some() && inputs.iter().any(|input| open_input(input.as_ref()) == target) {
            Error::new(ErrorKind::OutputIsInput, "this is an input, and writing would replace it")
                .with_hint("choose another name for the output")
        } else if metadata.is_file() && (metadata.permissions().readonly() || is_denied()) {
            Error::new(ErrorKind::ReadOnlyOutput, "this file is read-only")
                .with_hint("make it writable, or choose another name for the output")
        } else {
            return Ok(Some(metadata.permissions()));
        };
    Err(error.with_source(path.display()))
}

/// Returns the identity of a regular file. Opening a named pipe could block forever.
fn open_handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}
