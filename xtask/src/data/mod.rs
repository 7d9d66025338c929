//! Downloads the public data sets, verifies their checksums, and converts them to CSV.

mod atomic_write;
mod datasets;
mod fetch;
#[cfg(test)]
mod fetch_tests;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;

use self::atomic_write::write_atomically;
use self::datasets::{DATASETS, Dataset};
use self::fetch::Fetcher;
use crate::workspace;

/// The directory of the embedded data sets, relative to the workspace root.
const EMBEDDED_DIRECTORY: &str = "crates/data/src/datasets";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The data sets to fetch [default: the six that are embedded]
    #[arg(value_parser = PossibleValuesParser::new(DATASETS.iter().map(|dataset| dataset.name)))]
    datasets: Vec<String>,
    /// Also fetch the large data sets
    #[arg(long, conflicts_with = "datasets")]
    all: bool,
    /// A URL or a directory with the source files, used instead of their public URLs
    #[arg(long)]
    mirror: Option<String>,
    /// The directory for the CSV files and the cached downloads [default: target/data]
    #[arg(long = "out", value_name = "DIRECTORY")]
    output_directory: Option<PathBuf>,
    /// Also rewrite the copies that are embedded in outsample-data
    #[arg(long)]
    embed: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let output_directory =
        options.output_directory.clone().unwrap_or_else(|| workspace::root().join("target/data"));
    let embedded_directory = workspace::root().join(EMBEDDED_DIRECTORY);
    let fetcher = Fetcher::new(options.mirror.clone(), output_directory.join("downloads"));
    let is_selected = |dataset: &&Dataset| match &options.datasets[..] {
        [] => options.all || dataset.is_embedded,
        names => names.iter().any(|name| name == dataset.name),
    };
    for dataset in DATASETS.iter().filter(is_selected) {
        let contents =
            dataset.files.iter().map(|file| fetcher.fetch(file)).collect::<Result<Vec<_>>>()?;
        let csv = (dataset.convert_to_csv)(&contents)
            .with_context(|| format!("cannot convert {}", dataset.name))?;
        let mut directories = vec![&output_directory];
        if options.embed && dataset.is_embedded {
            directories.push(&embedded_directory);
        }
        for directory in directories {
            let path = directory.join(format!("{}.csv", dataset.name));
            write_atomically(&path, csv.as_bytes())?;
            println!("{} ({} rows)", path.display(), csv.lines().count() - 1);
        }
    }
    Ok(())
}
