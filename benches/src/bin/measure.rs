//! Prints the reports of `cargo xtask bench`, which builds this program and those that it runs.

use std::path::PathBuf;

use benches::{side_by_side, wide};
use clap::Parser;

#[derive(Parser)]
enum Subcommand {
    /// Time the benchmarks that have a speed target against the peer libraries
    Peers {
        #[command(flatten)]
        filter: NameFilter,
    },
    /// Sweep every operation over input sizes and shapes
    Wide {
        /// Also time scikit-learn
        #[arg(long)]
        peers: bool,
        #[command(flatten)]
        filter: NameFilter,
    },
    #[command(hide = true)]
    Worker { name: String, data_directory: PathBuf },
}

#[derive(clap::Args)]
struct NameFilter {
    /// Run only the benchmarks whose name contains this; separate alternatives with `|`
    #[arg(default_value = "")]
    filter: String,
}

impl NameFilter {
    fn matches(&self, name: &str) -> bool {
        self.filter.split('|').any(|pattern| name.contains(pattern))
    }
}

fn main() -> anyhow::Result<()> {
    match Subcommand::parse() {
        Subcommand::Peers { filter } => side_by_side::print_report(|name| filter.matches(name)),
        Subcommand::Wide { peers, filter } => {
            wide::print_report(|name| filter.matches(name), peers)
        }
        Subcommand::Worker { name, data_directory } => {
            side_by_side::run_worker(&name, &data_directory)
        }
    }
}
