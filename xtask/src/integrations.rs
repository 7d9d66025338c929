//! Runs the examples that use third-party crates. Each one asserts its result.

use xshell::cmd;

use crate::workspace::create_shell_with_shared_target;

pub(crate) fn run() -> anyhow::Result<()> {
    let shell = create_shell_with_shared_target()?;
    shell.change_dir("docs/integrations");
    for example_path in shell.read_dir("examples")? {
        let name = example_path.file_stem();
        cmd!(shell, "cargo run --example {name...}").run()?;
    }
    Ok(())
}
