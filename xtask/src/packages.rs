//! Tests installation outside the checkout: installs the binary from the packaged crates and from a
//! git URL, and runs the starter package.

use std::fs::File;
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;
use xshell::{Shell, cmd};

use crate::workspace;

const STARTER_DIRECTORY: &str = "docs/starter";
/// The repository URL in the starter's manifest, which the user replaces.
const PLACEHOLDER_URL: &str = "https://example.com/outsample.git";

/// scikit-learn's accuracies for a linear SVM on five folds of the iris data.
const IRIS_ACCURACIES: &[&str] = &["0.9667", "1.0000", "0.9800"];
/// The arguments of two commands, each with the values that scikit-learn computes for it.
const SMOKE_TESTS: [(&str, &[&str]); 2] = [
    (
        "validate boston --features RM --where MEDV<50 --model linear --split holdout --numpy-seed 666",
        &["7.8609", "-27.4593", "24.1566", "0.6129"],
    ),
    ("validate iris --model svm:c=1 --folds 5 --no-shuffle", IRIS_ACCURACIES),
];

pub(crate) fn run() -> Result<()> {
    let shell = workspace::create_shell_with_shared_target()?;
    let temp_directory = tempfile::tempdir()?;
    let create_directory = |name| shell.create_dir(temp_directory.path().join(name));

    let cli_path = extract_packages(&shell, &create_directory("packages")?)?;
    install_and_test(&shell, &["--path", &cli_path], &create_directory("from-packages")?)?;

    let url = create_snapshot_repository(&shell, &create_directory("repository")?)?;
    install_and_test(&shell, &["--git", &url, "outsample-cli"], &create_directory("from-git")?)?;
    test_starter(&shell, &url, &create_directory("course")?)
}

/// Packages every crate and extracts it into `directory`, which substitutes for a registry.
/// Returns the path of `outsample-cli`.
fn extract_packages(shell: &Shell, directory: &Path) -> Result<String> {
    let temp_directory = tempfile::tempdir()?;
    let target = temp_directory.path();
    // `--no-verify` skips a build of each package, because installing the binary builds them all.
    // The Python crate is distributed as a wheel.
    cmd!(shell, "cargo package -q --workspace --allow-dirty --no-verify --target-dir {target}")
        .args(["--exclude", "outsample-python"])
        .run()?;

    let mut config = String::from("[patch.crates-io]\n");
    let mut cli_path = None;
    for archive in shell.read_dir(target.join("package"))? {
        let stem = archive.file_stem().unwrap_or_default().to_string_lossy();
        let Some((name, _version)) =
            stem.rsplit_once('-').filter(|_| stem.starts_with("outsample"))
        else {
            continue;
        };
        tar::Archive::new(GzDecoder::new(File::open(&archive)?)).unpack(directory)?;
        let package_path = directory.join(&*stem);
        for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
            // If git cannot create symbolic links, it writes a one-line file with the link's target.
            let line_count = shell.read_file(package_path.join(file))?.lines().count();
            ensure!(line_count > 1, "{file} of {name} is empty or an unresolved symbolic link");
        }
        match name {
            "outsample-cli" => cli_path = Some(package_path),
            _ => config += &format!("{name}.path = \"{stem}\"\n"),
        }
    }
    shell.write_file(directory.join(".cargo/config.toml"), config)?;
    let cli_path = cli_path.context("`cargo package` did not package outsample-cli")?;
    let _directory_guard = shell.push_dir(&cli_path);
    cmd!(shell, "cargo update -q --workspace").run()?;
    Ok(cli_path.display().to_string())
}

/// Commits the working tree, with its uncommitted changes, to a new repository in `directory`.
/// Returns the repository's URL.
fn create_snapshot_repository(shell: &Shell, directory: &Path) -> Result<String> {
    let _directory_guard = shell.push_dir(directory);
    let root = workspace::root();
    cmd!(shell, "git init -q").run()?;
    cmd!(shell, "git --git-dir .git --work-tree {root} add --all").run()?;
    let settings = ["user.name=xtask", "user.email=xtask@example.com", "commit.gpgsign=false"];
    let flags = settings.into_iter().flat_map(|setting| ["-c", setting]);
    cmd!(shell, "git {flags...} commit -q --no-verify -m Snapshot").run()?;
    let path = directory.display().to_string().replace('\\', "/");
    Ok(format!("file:///{}", path.trim_start_matches('/')))
}

fn install_and_test(shell: &Shell, source_arguments: &[&str], install_root: &Path) -> Result<()> {
    let _directory_guard = shell.push_dir(shell.create_dir(install_root.join("empty"))?);
    // In a shared target directory, Cargo mistakes an earlier build of the workspace for that of a
    // git checkout. A profile setting that is unique to this run recompiles only the project's crates.
    let timestamp = UNIX_EPOCH.elapsed()?.as_secs();
    let rebuild_flag =
        format!("--config=profile.dev.package.outsample-base.codegen-units={timestamp}");
    cmd!(
        shell,
        "cargo install --debug --locked {source_arguments...} --root {install_root} {rebuild_flag}"
    )
    .run()?;
    let binary = install_root.join("bin/outsample");
    for (arguments, expected_values) in SMOKE_TESTS {
        let output = cmd!(shell, "{binary}").args(arguments.split(' ')).read()?;
        check_contains_all(&output, expected_values)?;
    }
    Ok(())
}

fn test_starter(shell: &Shell, repository_url: &str, directory: &Path) -> Result<()> {
    for file in cmd!(shell, "git -C {STARTER_DIRECTORY} ls-files").read()?.lines() {
        let text = shell.read_file(Path::new(STARTER_DIRECTORY).join(file))?;
        shell.write_file(directory.join(file), text.replace(PLACEHOLDER_URL, repository_url))?;
    }
    let _directory_guard = shell.push_dir(directory);
    check_contains_all(&cmd!(shell, "cargo run").read()?, IRIS_ACCURACIES)?;
    check_contains_all(&shell.read_file("folds.svg")?, &["</svg>"])
}

fn check_contains_all(output: &str, expected: &[&str]) -> Result<()> {
    ensure!(
        expected.iter().all(|text| output.contains(text)),
        "expected {expected:?} in\n{output}"
    );
    Ok(())
}
