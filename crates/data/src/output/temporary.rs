//! Temporary files and directories, registered so that a signal handler can remove them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The temporary paths that exist. The lock is held while one is created, committed or removed.
static REGISTRY: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A guard that keeps all threads from creating, committing or dropping an output.
#[derive(Debug)]
#[must_use = "hold the lock until the process exits, or another thread may create a temporary file"]
pub struct OutputLock(MutexGuard<'static, Vec<PathBuf>>);

pub(super) fn lock_outputs() -> OutputLock {
    OutputLock(REGISTRY.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Removes the temporary files of every uncommitted [`OutputFile`](crate::OutputFile) and
/// [`OutputDirectory`](crate::OutputDirectory). A commit that has started finishes first.
///
/// Call this from the thread that handles SIGINT and SIGTERM, and exit while holding the result.
pub fn remove_temporary_files() -> OutputLock {
    let mut lock = lock_outputs();
    lock.0.drain(..).for_each(|path| remove_path(&path));
    lock
}

/// A registered file or directory, which is removed on drop if it still exists.
#[derive(Debug)]
pub(super) struct TemporaryPath(PathBuf);

impl TemporaryPath {
    /// Calls `create` with an unused hidden path in `directory`, and registers that path.
    pub(super) fn create_in<T>(
        directory: &Path,
        create: impl FnMut(&Path) -> io::Result<T>,
    ) -> io::Result<(T, Self)> {
        let mut lock = lock_outputs();
        let mut builder = tempfile::Builder::new();
        let (created, path) = builder
            .prefix(".outsample-")
            .disable_cleanup(true)
            .make_in(directory, create)?
            .into_parts();
        lock.0.push(path.to_path_buf());
        Ok((created, Self(path.to_path_buf())))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TemporaryPath {
    fn drop(&mut self) {
        let mut lock = lock_outputs();
        lock.0.retain(|path| *path != self.0);
        remove_path(&self.0);
    }
}

/// Removes a file or a directory tree. Failure is ignored: the path may have been committed.
fn remove_path(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}
