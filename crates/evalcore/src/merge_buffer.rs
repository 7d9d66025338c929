//! Amortized merging of many small sorted summaries into a large one.

use std::convert::Infallible;
use std::sync::OnceLock;

use crate::cache::get_or_try_init;

/// A sorted summary. Adding to it takes time proportional to its own size.
pub(crate) trait SortedSummary: Sized {
    fn entry_count(&self) -> usize;

    fn merge_all(first: &Self, others: &[Self]) -> Self;
}

/// Buffers batches until they exceed twice the merged size or the result is read, so that n rows
/// take O(n log n) time.
#[derive(Clone, Debug, Default)]
pub(crate) struct MergeBuffer<S> {
    merged: S,
    pending: Vec<S>,
    pending_size: usize,
    cached_result: OnceLock<S>,
}

impl<S: SortedSummary> MergeBuffer<S> {
    pub(crate) fn new(merged: S) -> Self {
        Self { merged, pending: Vec::new(), pending_size: 0, cached_result: OnceLock::new() }
    }

    pub(crate) fn push(&mut self, batch: S) {
        const MIN_PENDING_SIZE: usize = 1 << 12;
        if let Some(cached_result) = self.cached_result.take() {
            *self = Self::new(cached_result);
        }
        self.pending_size += batch.entry_count() + 1;
        self.pending.push(batch);
        if self.pending_size > MIN_PENDING_SIZE.max(2 * self.merged.entry_count()) {
            *self = Self::new(S::merge_all(&self.merged, &self.pending));
        }
    }

    #[inline]
    pub(crate) fn get(&self) -> &S {
        if self.pending.is_empty() {
            return &self.merged;
        }
        let merge = || Ok::<_, Infallible>(S::merge_all(&self.merged, &self.pending));
        let Ok(cached_result) = get_or_try_init(&self.cached_result, merge);
        cached_result
    }
}

impl<S: SortedSummary + PartialEq> PartialEq for MergeBuffer<S> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}
