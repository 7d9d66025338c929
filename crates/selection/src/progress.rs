use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The progress of a procedure, in steps: splits, splits of all candidates, or permutations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The number of completed steps.
    pub completed_count: usize,
    /// The total number of steps.
    pub total_count: usize,
}

pub(crate) type ProgressCallback<'a> = dyn Fn(Progress) + Send + Sync + 'a;

/// A thread-safe counter of the completed steps of one procedure.
pub(crate) struct ProgressCounter<'a> {
    callback: Option<&'a ProgressCallback<'a>>,
    completed_count: AtomicUsize,
    total_count: usize,
}

impl<'a> ProgressCounter<'a> {
    pub(crate) fn new(callback: Option<&'a ProgressCallback<'a>>, total_count: usize) -> Self {
        Self { callback, completed_count: AtomicUsize::new(0), total_count }
    }

    /// Creates a counter that reports nothing, for a procedure nested in a step of another.
    pub(crate) fn disabled() -> Self {
        Self::new(None, 0)
    }

    /// Records `step_count` completed steps and calls the callback.
    pub(crate) fn add_steps(&self, step_count: usize) {
        if let Some(callback) = self.callback {
            let completed_count = self.completed_count.fetch_add(step_count, Relaxed) + step_count;
            callback(Progress { completed_count, total_count: self.total_count });
        }
    }
}
