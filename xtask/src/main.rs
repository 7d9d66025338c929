//! Development tasks, one module each. `cargo xtask --help` lists them.

mod bench;
mod coverage;
mod crates;
mod data;
mod docs;
mod integrations;
mod packages;
mod workspace;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Subcommand {
    /// Run the benchmarks
    Bench(bench::Options),
    /// Measure the coverage of the intervals and the false-positive rate of the tests
    Coverage(coverage::Options),
    /// Lint and test each library with subsets of its features, and count its dependencies
    Crates(crates::Options),
    /// Download the public data sets and convert them to CSV
    Data(data::Options),
    /// Run the examples in the README and docs/, and check their outputs and figures
    Docs(docs::Options),
    /// Run the examples that use linfa, smartcore and a tensor buffer
    Integrations,
    /// Install the binary from the packages and from a git URL, and run it and the starter package
    Packages,
}

fn main() -> anyhow::Result<()> {
    match Subcommand::parse() {
        Subcommand::Bench(options) => bench::run(&options),
        Subcommand::Coverage(options) => coverage::run(&options),
        Subcommand::Crates(options) => crates::run(&options),
        Subcommand::Data(options) => data::run(&options),
        Subcommand::Docs(options) => docs::run(&options),
        Subcommand::Integrations => integrations::run(),
        Subcommand::Packages => packages::run(),
    }
}
