//! Runs a subcommand and writes its outputs.

use std::io::Write;
use std::path::{Path, PathBuf};

use outsample::commands::results::RequirementResult;
use outsample::commands::split::SplitWriter;
use outsample::commands::{
    OutOfFoldTable, Result, RunSettings, catalog, compare, datasets, describe, diagnose, score,
    split, tune, validate,
};
use outsample::data::{Input, OutputFile};

use crate::arguments::{Command, build_parser};
use crate::output::Destination;
use crate::progress::create_progress_callback;
use crate::stdout::{Stdout, write_stdout};

/// Runs `command`, and returns the requirements that failed.
pub(crate) fn run_command(command: Command) -> Result<Vec<RequirementResult>> {
    match command {
        Command::Score { files, truth_file, options, output } => {
            let destination =
                Destination::new(output, files.iter().chain(&truth_file).cloned().collect())?;
            let inputs = files.iter().map(Input::path).collect();
            let result = run_with_progress(&destination, false, |settings| {
                score::run(inputs, truth_file.map(Input::path), &options, settings)
            })?;
            destination.write_outputs(result)
        }
        Command::Validate { data, predictions, options, output } => {
            let destination = Destination::new(output, vec![data.clone()])?;
            let file = PredictionsFile::create(&destination, predictions)?;
            let result = run_with_progress(&destination, file.is_some(), |settings| {
                validate::run(Input::path_or_dataset(data), &options, settings)
            })?;
            PredictionsFile::write_table(file, result.predictions.as_ref())?;
            destination.write_outputs(result)
        }
        Command::Tune { data, predictions, options, output } => {
            let destination = Destination::new(output, vec![data.clone()])?;
            let file = PredictionsFile::create(&destination, predictions)?;
            let result = run_with_progress(&destination, file.is_some(), |settings| {
                tune::run(Input::path_or_dataset(data), &options, settings)
            })?;
            PredictionsFile::write_table(file, result.predictions.as_ref())?;
            destination.write_outputs(result)
        }
        Command::Diagnose { data, options, output } => {
            let destination = Destination::new(output, vec![data.clone()])?;
            let result = run_with_progress(&destination, false, |settings| {
                diagnose::run(Input::path_or_dataset(data), &options, settings)
            })?;
            destination.write_outputs(result)
        }
        Command::Compare { files, options, output } => {
            let inputs = files.iter().map(Input::path).collect();
            Destination::new(output, files)?.write_outputs(compare::run(inputs, &options)?)
        }
        Command::Split { data, out, options, output } => {
            let input = Input::path_or_dataset(&data);
            let destination = Destination::new(output, vec![data])?;
            let (result, mut writer) =
                split::run(if out.is_some() { input.replayable() } else { input }, &options)?;
            match out {
                Some(path) if path == *"-" => {
                    return writer.write_assignments(Stdout::new(), None).map(|()| Vec::new());
                }
                Some(path) => write_split_files(&mut writer, &path, &destination)?,
                None => {}
            }
            destination.write_outputs(result)
        }
        Command::Data { data: None, output, .. } => {
            Destination::new(output, Vec::new())?.write_outputs(datasets::run()?)
        }
        Command::Data { data: Some(data), options, output } => {
            let destination = Destination::new(output, vec![data.clone()])?;
            let result = run_with_progress(&destination, false, |settings| {
                describe::run(Input::path_or_dataset(data), &options, settings)
            })?;
            destination.write_outputs(result)
        }
        Command::Metrics { name, output } => {
            Destination::new(output, Vec::new())?.write_outputs(catalog::run(name.as_deref())?)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut build_parser(), "outsample", &mut script);
            write_stdout(|output| output.write_all(&script)).map(|()| Vec::new())
        }
    }
}

/// Calls `run` with the settings that `destination` requires, and clears the progress bar after it.
fn run_with_progress<R>(
    destination: &Destination,
    keep_predictions: bool,
    run: impl FnOnce(RunSettings<'_>) -> R,
) -> R {
    run(RunSettings {
        compute_figures: destination.requires_figures(),
        keep_predictions,
        on_progress: &create_progress_callback(),
    })
}

/// Writes one file if `path` has an extension, and otherwise a directory of train and test files.
fn write_split_files(
    writer: &mut SplitWriter,
    path: &Path,
    destination: &Destination,
) -> Result<()> {
    if path.extension().is_none() || path.is_dir() {
        return writer.write_to_directory(path, &destination.input_paths);
    }
    let mut file = destination.create_table_file(path)?;
    writer.write_assignments(&mut file, Some(path))?;
    Ok(file.commit()?)
}

/// The file of out-of-fold predictions, which is created before the work starts.
struct PredictionsFile {
    file: OutputFile,
    path: PathBuf,
}

impl PredictionsFile {
    fn create(destination: &Destination, path: Option<PathBuf>) -> Result<Option<Self>> {
        let Some(path) = path else { return Ok(None) };
        Ok(Some(Self { file: destination.create_table_file(&path)?, path }))
    }

    fn write_table(output: Option<Self>, table: Option<&OutOfFoldTable>) -> Result<()> {
        let Some((Self { mut file, path }, table)) = output.zip(table) else { return Ok(()) };
        table.write_csv(&mut file, Some(&path))?;
        Ok(file.commit()?)
    }
}
