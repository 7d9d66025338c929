//! A progress bar for long runs.

use std::io::IsTerminal;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use outsample::Progress;

/// A run that ends sooner shows no bar.
const DISPLAY_DELAY: Duration = Duration::from_millis(500);

/// Returns a callback that draws on standard error, if that is a terminal. Dropping it clears the bar.
pub(crate) fn create_progress_callback() -> impl Fn(&str, Progress) + Send + Sync {
    let start_time = Instant::now();
    let is_terminal = std::io::stderr().is_terminal();
    let bar = OnceLock::new();
    move |stage, progress| {
        if !is_terminal || start_time.elapsed() < DISPLAY_DELAY {
            return;
        }
        let bar = bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
                .expect("the template is valid");
            ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
        });
        if bar.message() != stage {
            bar.set_message(stage.to_owned());
            bar.reset();
        }
        // Threads report out of order.
        bar.update(|state| {
            state.set_len(progress.total_count as u64);
            state.set_pos(state.pos().max(progress.completed_count as u64));
        });
    }
}
