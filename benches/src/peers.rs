//! Runs the programs that time the peer libraries, and parses their JSON Lines output.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::paths;
use crate::timing::Measurement;

pub(crate) const TIMEOUT_SECONDS: u32 = 15;

/// A status line of a process that times one benchmark.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WorkerStatus {
    /// The call has started. If this is the last line, the call timed out.
    Started,
    Done {
        measurement: Measurement,
        output: Vec<f64>,
    },
    Failed(String),
}

/// Another library's implementation of a benchmark.
pub(crate) struct Peer {
    pub(crate) benchmark_name: String,
    pub(crate) name: String,
    build_command: fn() -> Result<Command>,
}

impl Peer {
    /// Returns the installed peers, and a warning for each language whose peers are not installed.
    pub(crate) fn list_installed() -> (Vec<Self>, Vec<String>) {
        let languages: [(&str, fn() -> _); 2] =
            [("Python", || build_python_command("run.py")), ("Rust", build_rust_command)];
        let mut peers = Vec::new();
        let mut warnings = Vec::new();
        for (language, build_command) in languages {
            match build_command().and_then(|mut command| read_json_lines(command.arg("list"))) {
                Ok(entries) => {
                    peers.extend((entries.into_iter()).map(|(benchmark_name, name)| Self {
                        benchmark_name,
                        name,
                        build_command,
                    }));
                }
                Err(error) => {
                    warnings.push(format!("The {language} peers are missing: {error:#}."));
                }
            }
        }
        (peers, warnings)
    }

    /// Times the peer on the data in `data_directory`, and returns its last status.
    pub(crate) fn run(&self, data_directory: &Path) -> Result<WorkerStatus> {
        let mut command = (self.build_command)()?;
        command.args(["time", &self.benchmark_name, &self.name]);
        command.arg(data_directory).arg(TIMEOUT_SECONDS.to_string());
        Ok(read_json_lines(&mut command)?.pop().unwrap_or(WorkerStatus::Failed("failed".into())))
    }
}

/// Builds the command for the Python script `file_name`, without overrides of OpenBLAS's kernel selection.
pub(crate) fn build_python_command(file_name: &str) -> Result<Command> {
    let interpreter = if cfg!(windows) { "python/Scripts/python" } else { "python/bin/python" };
    let mut command = Command::new(paths::locate_peer_program(interpreter)?);
    command
        .arg(paths::locate_peer_script(file_name))
        .env_remove("OPENBLAS_CORETYPE")
        .env_remove("OPENBLAS_L2_SIZE");
    Ok(command)
}

fn build_rust_command() -> Result<Command> {
    Ok(Command::new(paths::locate_peer_program("rust/release/rust-peers")?))
}

/// Runs `command` and parses each line of its standard output as JSON.
pub(crate) fn read_json_lines<T: DeserializeOwned>(command: &mut Command) -> Result<Vec<T>> {
    let output = command.stderr(Stdio::inherit()).output();
    let output =
        output.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let values = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    Ok(values.collect::<Result<_, _>>()?)
}
