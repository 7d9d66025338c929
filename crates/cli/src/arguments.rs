//! The subcommands. Each has its command's options struct, plus the paths of its inputs and outputs.

use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, ValueEnum, value_parser};
use outsample::commands::compare::CompareOptions;
use outsample::commands::describe::DescribeOptions;
use outsample::commands::diagnose::DiagnoseOptions;
use outsample::commands::score::ScoreOptions;
use outsample::commands::split::SplitOptions;
use outsample::commands::tune::TuneOptions;
use outsample::commands::validate::ValidateOptions;

use crate::flags::insert_flags;

const MODELS_HELP: &str = "Models:
  linear:intercept=true, ridge:alpha=1, mean    regression
  svm:c=1, logistic:c=1, majority               classification
  Any model also takes degree=N and scale=true, as in \"ridge:alpha=0.1,degree=2,scale=true\".";

const DATA_HELP: &str = "A file, - for standard input, or an embedded data set: iris, boston, wine, breast-cancer, diabetes, digits";

/// How well will this model do on unseen data, and how certain is that estimate?
#[derive(Parser)]
#[command(name = "outsample", version, max_term_width = 110)]
#[command(
    after_help = "Exit status: 0 on success, 1 if a --require failed, 2 for invalid usage or input.

Example:
  outsample validate iris --model svm --model logistic"
)]
pub(crate) enum Command {
    /// Metrics with confidence intervals from a file of predictions; with several models, their differences
    #[command(after_help = "Examples:
  outsample score regression forecasts.csv --truth sales --pred old --pred new
  outsample score classification churn.csv --truth churned --score old --score new --group customer")]
    Score {
        /// CSV, TSV, Parquet, JSON or xlsx files, or - for standard input; several are stacked
        #[arg(index = 2, required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The file with the truth; each other file is then a model, joined on `id`
        #[arg(long, value_name = "FILE")]
        truth_file: Option<PathBuf>,
        #[command(flatten)]
        options: Box<ScoreOptions>,
        #[command(flatten)]
        output: OutputOptions,
    },
    /// Resampled metrics of reference models; with several, their differences on the same splits
    #[command(after_help = format!("{MODELS_HELP}

Example:
  outsample validate iris --model svm:c=1 --folds 5 --no-shuffle"))]
    Validate {
        #[arg(help = DATA_HELP)]
        data: PathBuf,
        /// Write the out-of-fold predictions, ready for "score --fold fold"
        #[arg(long, value_name = "FILE")]
        predictions: Option<PathBuf>,
        #[command(flatten)]
        options: ValidateOptions,
        #[command(flatten)]
        output: OutputOptions,
    },
    /// Every candidate of a grid, the best one, and a nested estimate of the whole search
    #[command(after_help = format!("{MODELS_HELP}

Example:
  outsample tune diabetes --model ridge:scale=true --grid alpha=0.1,10,1000"))]
    Tune {
        #[arg(help = DATA_HELP)]
        data: PathBuf,
        /// Write the nested out-of-fold predictions, ready for "score --fold fold"
        #[arg(long, value_name = "FILE")]
        predictions: Option<PathBuf>,
        #[command(flatten)]
        options: TuneOptions,
        #[command(flatten)]
        output: OutputOptions,
    },
    /// Whether a model underfits or overfits: learning curve, bias and variance, permutation test
    #[command(after_help = format!("{MODELS_HELP}

Example:
  outsample diagnose diabetes --model linear"))]
    Diagnose {
        #[arg(help = DATA_HELP)]
        data: PathBuf,
        #[command(flatten)]
        options: DiagnoseOptions,
        #[command(flatten)]
        output: OutputOptions,
    },
    /// Which differences are significant in a table of scores
    #[command(after_help = "Example:
  outsample compare folds.csv --over folds --folds 5")]
    Compare {
        /// A table with a column for each model, or scikit-learn's cv_results_; or with `value`, a
        /// file for each model
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        options: CompareOptions,
        #[command(flatten)]
        output: OutputOptions,
    },
    /// Fold numbers, or train and test files, for another framework to train on
    #[command(after_help = "Example:
  outsample split churn.csv --stratify churned --group customer --out with_folds.csv")]
    Split {
        #[arg(help = DATA_HELP)]
        data: PathBuf,
        /// A .csv or .tsv file, or -, gets all rows with a fold or split column; a directory gets train
        /// and test files
        #[arg(long, value_name = "PATH")]
        out: Option<PathBuf>,
        #[command(flatten)]
        options: SplitOptions,
        #[command(flatten)]
        output: OutputOptions,
    },
    /// The embedded data sets, or one table's source, columns, ranges and scatter plots
    #[command(after_help = "Example:
  outsample data iris")]
    #[command(mut_arg("target", |arg| arg.requires("data")), mut_arg("features", |arg| arg.requires("data")))]
    Data {
        /// A file, - for standard input, or an embedded data set. Default: list the embedded data sets
        data: Option<PathBuf>,
        #[command(flatten)]
        options: DescribeOptions,
        #[command(flatten)]
        output: OutputOptions,
    },
    /// The metrics' names and definitions
    #[command(after_help = "Example:
  outsample metrics roc_auc")]
    Metrics {
        /// One metric. Default: list all
        name: Option<String>,
        #[command(flatten)]
        output: OutputOptions,
    },
    /// Print the script that completes commands and flags in a shell
    #[command(after_help = "Example:
  outsample completions bash")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputOptions {
    /// The format of standard output
    #[arg(long, value_enum, default_value = "text")]
    pub(crate) format: Format,
    /// The number of decimals to show; JSON and CSV keep every digit
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=17))]
    pub(crate) digits: Option<u8>,
    /// Also write a self-contained HTML page with the figures
    #[arg(long, value_name = "FILE.html")]
    pub(crate) report: Option<PathBuf>,
    /// Also write each figure as an SVG file
    #[arg(long, value_name = "DIR")]
    pub(crate) plots: Option<PathBuf>,
    /// The number of threads; results do not depend on it. Default: one for each core
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
    Markdown,
    Csv,
}

/// Builds the parser, with the options in its help texts spelled as flags.
pub(crate) fn build_parser() -> clap::Command {
    Command::command().mut_subcommands(|subcommand| {
        subcommand.mut_args(|argument| {
            match argument.get_help().map(|help| insert_flags(&help.to_string())) {
                Some(help) => argument.help(help),
                None => argument,
            }
        })
    })
}

/// Parses the process's arguments, or exits with the help or a usage error.
pub(crate) fn parse_arguments() -> Command {
    Command::from_arg_matches(&build_parser().get_matches()).unwrap_or_else(|error| error.exit())
}

#[cfg(test)]
mod tests {
    use outsample::{commands, data};

    use super::*;
    use crate::flags::format_flag;

    #[test]
    fn every_option_in_a_message_is_a_flag() {
        let parser = build_parser();
        let arguments = parser.get_subcommands().flat_map(clap::Command::get_arguments);
        let flags: Vec<_> =
            arguments.filter_map(|argument| Some(format!("--{}", argument.get_long()?))).collect();
        for &option in commands::OPTION_IDS.iter().chain(data::option_id::ALL) {
            assert!(flags.contains(&format_flag(option, None)), "{option:?}");
        }
        parser.debug_assert();
    }
}
