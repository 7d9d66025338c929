//! Overlaps reading, parsing and merging, with only a few blocks in memory.

use outsample_base::parallel;
#[cfg(feature = "parallel")]
use rayon::join;

use crate::error::Result;

/// Jobs are started in groups of about this many bytes.
const GROUP_BYTES: usize = 2 << 20;

/// Applies `process` to each of `jobs`, which come with their sizes in bytes, and passes the
/// results to `consume` in order.
///
/// While one group is processed, the next is fetched and the previous is consumed. A single job
/// stays on this thread.
pub(super) fn run_pipeline<J: Send, R: Send>(
    mut jobs: impl Iterator<Item = (J, usize)> + Send,
    process: impl Fn(J) -> R + Sync,
    mut consume: impl FnMut(R) -> Result<()> + Send,
) -> Result<()> {
    let mut fetch_group = || {
        let mut group = Vec::new();
        let mut byte_count = 0usize;
        while (byte_count < GROUP_BYTES || group.len() < 2)
            && let Some((job, size)) = jobs.next()
        {
            group.push(job);
            byte_count = byte_count.saturating_add(size);
        }
        group
    };
    let mut group = fetch_group();
    if group.len() < 2 {
        return group.into_iter().map(process).try_for_each(consume);
    }
    parallel::run_in_pool(|| {
        let mut results = Vec::new();
        while !(group.is_empty() && results.is_empty()) {
            let status;
            (group, (status, results)) = join(&mut fetch_group, || {
                join(
                    || results.into_iter().try_for_each(&mut consume),
                    || parallel::map(group, &process),
                )
            });
            status?;
        }
        Ok(())
    })
}

#[cfg(not(feature = "parallel"))]
fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}
