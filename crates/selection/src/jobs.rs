//! Fallible parallel jobs.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use outsample_base::parallel;

use crate::error::Result;

/// Runs `job` on each of `items` in parallel, and skips the items after a failed one.
///
/// The returned error is that of the first failing item, for any thread count.
pub(crate) fn try_map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    job: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let first_failed_index = AtomicUsize::new(usize::MAX);
    let results = parallel::map(items.into_iter().enumerate().collect(), |(index, item)| {
        let _guard = PanicGuard(&first_failed_index);
        let record_failure = |_: &_| _ = first_failed_index.fetch_min(index, Relaxed);
        (index < first_failed_index.load(Relaxed)).then(|| job(item).inspect_err(record_failure))
    });
    results.into_iter().flatten().collect()
}

/// Makes the remaining items be skipped when a job unwinds, as a cancelling progress callback does.
struct PanicGuard<'a>(&'a AtomicUsize);

impl Drop for PanicGuard<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(0, Relaxed);
        }
    }
}
