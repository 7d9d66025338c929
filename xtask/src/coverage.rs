//! Measures the default intervals' coverage and the default tests' false alarms.

use xshell::{Shell, cmd};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the lines whose table, case and metric hold these words
    filter: Vec<String>,
}

pub(crate) fn run(options: &Options) -> anyhow::Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(crate::root());
    let filter = &options.filter;
    Ok(cmd!(shell, "cargo run --release --package simulation -- {filter...}").run()?)
}
