//! Runs the binary in a temporary directory.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A temporary working directory for commands.
pub(crate) struct TestDirectory(TempDir);

impl TestDirectory {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let directory = TempDir::new().unwrap();
        files.iter().for_each(|(name, text)| fs::write(directory.path().join(name), text).unwrap());
        Self(directory)
    }

    /// Creates a directory with one file, `in.csv`, whose `rows` are separated by spaces here.
    pub(crate) fn with_rows(rows: &str) -> Self {
        Self::new(&[("in.csv", &rows.replace(' ', "\n"))])
    }

    /// Creates a directory whose `in.csv` has two classes, a weak and a strong score, and groups of four.
    pub(crate) fn with_scores(row_count: usize) -> Self {
        let format_row = |row: usize| {
            let class = row % 2;
            let noise = (row * 7919 % 1009) as f64 / 1009.0;
            let [weak, strong] =
                [0.1, 0.4].map(|signal| signal * class as f64 + (1.0 - signal) * noise);
            format!("{class},{weak:.4},{strong:.4},{}\n", row / 4)
        };
        Self::with_rows(&format!(
            "y_true,weak,strong,group\n{}",
            (0..row_count).map(format_row).collect::<String>()
        ))
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn build_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_outsample"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub(crate) fn run_command(&self, arguments: &str) -> Output {
        self.build_command(arguments).output().unwrap()
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    pub(crate) fn capture_text(&self, arguments: &str) -> String {
        let output = self.run_command(arguments);
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub(crate) fn capture_json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.capture_text(&format!("{arguments} --format json"))).unwrap()
    }

    /// Returns the first model's metrics.
    #[track_caller]
    pub(crate) fn capture_metrics(&self, arguments: &str) -> Value {
        self.capture_json(arguments)["models"][0]["metrics"].take()
    }

    /// Asserts exit status 2, no standard output, and a message with all `expected_words`.
    #[track_caller]
    pub(crate) fn assert_usage_error(&self, arguments: &str, expected_words: &[&str]) {
        let output = self.run_command(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert_eq!(output.stdout, b"", "{arguments}");
        assert!(expected_words.iter().all(|word| message.contains(word)), "{arguments}: {message}");
    }

    pub(crate) fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub(crate) fn list_files(&self, subdirectory: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path().join(subdirectory)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

#[track_caller]
pub(crate) fn assert_near(actual: &Value, expected: f64) {
    let actual = actual.as_f64().unwrap_or_else(|| panic!("{actual} is not a number"));
    approx::assert_relative_eq!(actual, expected, max_relative = 1e-12, epsilon = 1e-15);
}
