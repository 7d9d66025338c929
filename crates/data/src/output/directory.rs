//! A set of output files in one directory that are replaced together.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::file::{OutputFile, check_target};
use super::temporary::{TemporaryPath, lock_outputs};
use crate::error::{Error, ErrorKind, Result};

/// The subdirectories of the staging directory, for the new files and for those that they replace.
const NEW_FILES: &str = "new";
const OLD_FILES: &str = "old";

/// Files that appear in a directory together, on [`commit`](Self::commit). After a failure, or if it
/// is dropped earlier, the directory is as it was. Other files in it are kept.
#[derive(Debug)]
pub struct OutputDirectory {
    path: PathBuf,
    inputs: Vec<PathBuf>,
    staging: TemporaryPath,
    file_names: Vec<String>,
}

impl OutputDirectory {
    /// Starts to write into the directory `path`, which need not exist. No file may replace one of
    /// the `inputs`.
    ///
    /// # Errors
    ///
    /// If `path` is not a directory, or cannot be written.
    pub fn create(path: impl AsRef<Path>, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let path = path.as_ref();
        let create_staging = || {
            // Renaming needs the same file system, so the closest existing ancestor is used.
            let absolute = std::path::absolute(path)?;
            let parent =
                absolute.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(&absolute);
            let create_tree = |staging: &Path| {
                fs::create_dir(staging)?;
                [NEW_FILES, OLD_FILES]
                    .iter()
                    .try_for_each(|name| fs::create_dir(staging.join(name)))
            };
            TemporaryPath::create_in(parent, create_tree)
        };
        let ((), staging) =
            create_staging().map_err(|error| Error::from(error).with_source(path.display()))?;
        let inputs = inputs.iter().map(|input| input.as_ref().into()).collect();
        Ok(Self { path: path.into(), inputs, staging, file_names: Vec::new() })
    }

    /// Starts to write the file `name`. Commit that file before the directory.
    ///
    /// # Errors
    ///
    /// If `name` is not a plain file name or was already used, or the existing file is an input,
    /// read-only or not a regular file.
    pub fn create_file(&mut self, name: &str) -> Result<OutputFile> {
        if Path::new(name).file_name() != Some(name.as_ref())
            || self.file_names.iter().any(|other| other == name)
        {
            let description =
                format!("`name` must be an unused file name without a directory, but is {name:?}");
            return Err(Error::new(ErrorKind::InvalidArgument, description));
        }
        let target = self.path.join(name);
        let permissions = check_target(&target, &self.inputs)?;
        let created = if permissions.is_some() && !target.is_file() {
            Err(io::Error::new(
                io::ErrorKind::AlreadyExists,
                "this exists and is not a regular file",
            ))
        } else {
            OutputFile::create_pending(
                &target,
                self.staging.path().join(NEW_FILES).join(name),
                permissions,
            )
        };
        let file = created.map_err(|error| Error::from(error).with_source(target.display()))?;
        self.file_names.push(name.into());
        Ok(file)
    }

    /// Moves all files into the directory, which is created if necessary.
    ///
    /// # Errors
    ///
    /// If a file was not committed or cannot be moved. The old files are then restored.
    pub fn commit(self) -> Result<()> {
        let _lock = lock_outputs();
        let is_new_directory = !self.path.exists();
        let mut renames = Vec::new();
        self.move_files(&mut renames).map_err(|error| {
            // The first error is the one to report, so a failure of the rollback is ignored.
            renames.iter().rev().for_each(|(from, to)| drop(fs::rename(to, from)));
            if is_new_directory {
                drop(fs::remove_dir(&self.path));
            }
            Error::from(error).with_source(self.path.display())
        })
    }

    /// Moves each old file out and each new file in, and records the completed `renames`.
    fn move_files(&self, renames: &mut Vec<(PathBuf, PathBuf)>) -> io::Result<()> {
        fs::create_dir_all(&self.path)?;
        let mut rename =
            |from: PathBuf, to: PathBuf| fs::rename(&from, &to).map(|()| renames.push((from, to)));
        for name in &self.file_names {
            let target = self.path.join(name);
            if target.is_file() {
                rename(target.clone(), self.staging.path().join(OLD_FILES).join(name))?;
            }
            rename(self.staging.path().join(NEW_FILES).join(name), target)?;
        }
        Ok(())
    }
}
