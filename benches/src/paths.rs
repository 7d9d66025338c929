//! The paths of programs and data. Everything that a run creates is in Cargo's target directory.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use tempfile::TempDir;

/// Returns the output directory of this build's profile, such as `target/release`.
fn locate_profile_directory() -> Result<PathBuf> {
    let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
    let executable = env::current_exe()?;
    let directory =
        (executable.ancestors().find(|path| path.ends_with(profile))).with_context(|| {
            format!("{} is not under a `{profile}` directory", executable.display())
        })?;
    Ok(directory.into())
}

/// Returns the path of the `outsample` binary of this build's profile.
pub(crate) fn locate_cli() -> Result<PathBuf> {
    Ok(locate_profile_directory()?.join("outsample"))
}

/// Returns the path of a program that `cargo xtask bench --peers` installs.
pub(crate) fn locate_peer_program(relative_path: &str) -> Result<PathBuf> {
    Ok(locate_profile_directory()?.with_file_name("peers").join(relative_path))
}

/// Returns the path of a Python script in `peers/`.
pub(crate) fn locate_peer_script(file_name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(file_name)
}

/// Creates a temporary directory for the data of one benchmark.
pub(crate) fn create_data_directory() -> Result<TempDir> {
    let parent = locate_profile_directory()?.join("bench-data");
    fs::create_dir_all(&parent)?;
    Ok(tempfile::tempdir_in(parent)?)
}
