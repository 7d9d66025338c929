//! Runs the benchmarks, and installs the peer libraries that they are compared with.

use xshell::{Shell, cmd};

use crate::workspace::{create_shell, target_directory};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the benchmarks whose name contains this; separate alternatives with `|`
    filter: Option<String>,
    /// Install the pinned peer libraries, time them on the same data, and print the speedups
    #[arg(long)]
    peers: bool,
    /// Sweep every metric, splitter, model, test, reader and command over sizes and shapes
    #[arg(long)]
    wide: bool,
    /// Smoke-test the benchmarks and the sweep: one unoptimised run on a few rows
    #[arg(long, conflicts_with_all = ["peers", "wide"])]
    check: bool,
}

pub(crate) fn run(options: &Options) -> anyhow::Result<()> {
    let shell = create_shell()?;
    let filter = &options.filter;
    if options.check {
        // `--workspace` unifies features as the test build does, so its artifacts are reused.
        cmd!(shell, "cargo build --workspace --bin outsample --bin measure --bench targets")
            .run()?;
        cmd!(shell, "cargo test --workspace --bench targets -- {filter...}").run()?;
        let measure = target_directory().join("debug/measure");
        return Ok(cmd!(shell, "{measure} wide {filter...}").ignore_stdout().run()?);
    }
    let packages = ["--package", "benches", "--package", "outsample-cli"];
    cmd!(shell, "cargo build --release {packages...}").run()?;
    let measure = target_directory().join("release/measure");
    if options.peers {
        install_peers(&shell);
    }
    if options.wide {
        let peers_flag = options.peers.then_some("--peers");
        cmd!(shell, "{measure} wide {peers_flag...} {filter...}").run()?;
    } else if options.peers {
        cmd!(shell, "{measure} peers {filter...}").run()?;
        measure_python_package(&shell, filter.as_deref())?;
    } else {
        cmd!(shell, "cargo bench {packages...} --bench targets -- {filter...}").run()?;
    }
    Ok(())
}

/// Installs the Python package into the peers' virtual environment, and times it against them.
fn measure_python_package(shell: &Shell, filter: Option<&str>) -> anyhow::Result<()> {
    let interpreter = if cfg!(windows) { "Scripts/python" } else { "bin/python" };
    let python = target_directory().join("peers/python").join(interpreter);
    cmd!(shell, "{python} -m pip install --quiet --force-reinstall --no-deps .").run()?;
    let script = cmd!(shell, "{python} benches/peers/python_package.py {filter...}");
    Ok(script.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE").run()?)
}

/// Installs the Python and Rust peers. A failure is a warning: the report lists the peer as missing.
fn install_peers(shell: &Shell) {
    let virtualenv = target_directory().join("peers/python");
    let rust_target = target_directory().join("peers/rust");
    let python = if cfg!(windows) { "python" } else { "python3" };
    let pip = virtualenv.join(if cfg!(windows) { "Scripts/pip" } else { "bin/pip" });
    let manifest = "benches/peers/rust/Cargo.toml";
    let commands = [
        cmd!(shell, "{python} -m venv {virtualenv}"),
        cmd!(shell, "{pip} install --quiet --requirement benches/peers/requirements.txt"),
        cmd!(
            shell,
            "cargo build --release --locked --manifest-path {manifest} --target-dir {rust_target}"
        ),
    ];
    for error in commands.iter().filter_map(|command| command.run().err()) {
        eprintln!("warning: some peers will be missing: {error}");
    }
}
