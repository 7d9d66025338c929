//! Runs the `outsample` binary.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::paths;

/// Runs `outsample` in `directory` and returns its standard output. `arguments` is split at spaces.
pub(crate) fn run_outsample(directory: &Path, arguments: &str) -> Result<Vec<u8>> {
    let binary = paths::locate_cli()?;
    let output = Command::new(&binary)
        .args(arguments.split_whitespace())
        .current_dir(directory)
        .output()
        .with_context(|| {
            format!("cannot run {}, which `cargo xtask bench` builds", binary.display())
        })?;
    ensure!(
        output.status.success(),
        "outsample {arguments}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}
