//! The paths of the workspace, and shells that run in it.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::Shell;

/// Returns the root directory of the workspace.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is a subdirectory of the workspace")
}

/// Returns Cargo's target directory.
pub(crate) fn target_directory() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// Creates a shell whose working directory is the workspace root.
pub(crate) fn create_shell() -> Result<Shell> {
    let shell = Shell::new()?;
    shell.change_dir(root());
    Ok(shell)
}

/// Creates a shell in which packages outside the workspace reuse its compiled dependencies.
pub(crate) fn create_shell_with_shared_target() -> Result<Shell> {
    let shell = create_shell()?;
    shell.set_var("CARGO_TARGET_DIR", target_directory());
    shell.set_var("CARGO_PROFILE_DEV_DEBUG", "false");
    shell.set_var("CARGO_INCREMENTAL", "0");
    Ok(shell)
}
