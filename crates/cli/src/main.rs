//! The `outsample` binary: arguments in, exit status out.

mod arguments;
mod flags;
mod output;
mod progress;
mod run;
mod signals;
mod stdout;

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::Mutex;

use outsample::report::escape_unprintable;

use crate::flags::format_flag;

const FAILED_REQUIREMENT_STATUS: u8 = 1;
const ERROR_STATUS: u8 = 2;

/// The message of the last panic. The hook only records it, since some panics are caught and become
/// errors, such as a decoder's on a corrupt file.
static PANIC_MESSAGE: Mutex<String> = Mutex::new(String::new());

fn main() -> ExitCode {
    let command = arguments::parse_arguments();
    panic::set_hook(Box::new(|info| {
        _ = PANIC_MESSAGE.lock().map(|mut message| *message = info.to_string());
    }));
    match panic::catch_unwind(AssertUnwindSafe(|| run::run_command(command))) {
        Ok(Ok(failures)) if failures.is_empty() => ExitCode::SUCCESS,
        Ok(Ok(failures)) => {
            failures.iter().for_each(|failure| print_diagnostic("failed", &failure.to_string()));
            FAILED_REQUIREMENT_STATUS.into()
        }
        Ok(Err(error)) => {
            print_diagnostic("error", &error.to_message().render(format_flag));
            if let Some(hint) = error.hint() {
                print_diagnostic("  help", &hint.render(format_flag));
            }
            ERROR_STATUS.into()
        }
        Err(_) => {
            let message =
                PANIC_MESSAGE.lock().map(|message| message.replace('\n', " ")).unwrap_or_default();
            print_diagnostic("error", &format!("internal error in outsample: {message}"));
            print_diagnostic("  help", "please report it, with the command");
            ERROR_STATUS.into()
        }
    }
}

/// Writes one line to standard error. If that is closed, only the exit status remains.
fn print_diagnostic(prefix: &str, text: &str) {
    _ = writeln!(std::io::stderr(), "{prefix}: {}", escape_unprintable(text));
}
