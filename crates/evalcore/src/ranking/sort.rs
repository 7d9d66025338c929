//! Sorts rows by descending score: one scatter into buckets, then a sort of each bucket.

use std::ops::Range;

use outsample_base::parallel;

use super::key::{SortEntry, is_below_zero, magnitude, strip_class};
use super::radix;
use super::rows::{Row, Rows};
use crate::Result;
use crate::summation::for_each_batched;

/// The target number of entries in a bucket, which one thread sorts within its cache.
const TARGET_BUCKET_SIZE: usize = 1 << 14;
/// The target number of entries in a chunk.
const TARGET_CHUNK_SIZE: usize = 1 << 16;

/// Entries in descending order of score.
pub(super) struct SortedEntries<const W: usize> {
    pub(super) entries: Vec<SortEntry<W>>,
    /// The index of the first score below zero.
    pub(super) first_below_zero: usize,
}

impl<const W: usize> SortedEntries<W> {
    pub(super) fn new(rows: Rows<'_>, entry: impl Fn(Row) -> SortEntry<W> + Sync) -> Result<Self> {
        if rows.len() <= 3 * TARGET_BUCKET_SIZE {
            Self::sort_small(rows, entry)
        } else {
            Self::sort_large(rows, entry)
        }
    }

    /// Sorts with one bucket for each sign, filled from opposite ends of the output.
    fn sort_small(rows: Rows<'_>, entry: impl Fn(Row) -> SortEntry<W>) -> Result<Self> {
        // The second half is scratch space. With two allocations, the allocator would return both
        // to the system after each call, and mapping them again costs a third as much as the sort.
        let mut entries = vec![[0; W]; 2 * rows.len()];
        let mut front = 0;
        let mut back = rows.len();
        let mut block_entries = Vec::new();
        let mut signs = Vec::new();
        rows.visit(0..rows.len(), |block| {
            block.map_into(&mut block_entries, &entry);
            block.map_into(&mut signs, |row| is_below_zero(row.bits));
            let nonnegative_count =
                partition_by_sign(&block_entries, &signs, &mut entries[front..back]);
            front += nonnegative_count;
            back -= block_entries.len() - nonnegative_count;
        })?;
        let (output, scratch) = entries.split_at_mut(rows.len());
        radix::sort(&mut output[..front], scratch);
        radix::sort(&mut output[back..], scratch);
        entries.truncate(rows.len());
        entries.drain(front..back);
        Ok(Self { entries, first_below_zero: front })
    }

    fn sort_large(rows: Rows<'_>, entry: impl Fn(Row) -> SortEntry<W> + Sync) -> Result<Self> {
        /// The maximum number of parallel jobs.
        const MAX_JOB_COUNT: usize = 32;
        let histogram = Histogram::from_sample(rows.sample_scores(256));
        let blocks: Vec<_> = parallel::split_range(
            0..rows.len(),
            (rows.len() / MAX_JOB_COUNT).max(2 * TARGET_BUCKET_SIZE),
        )
        .collect();
        let counts = parallel::map(blocks.clone(), |block| {
            let mut counts = vec![0; Histogram::BIN_COUNT];
            let mut bins = Vec::new();
            Rows { truth: None, ..rows }.visit(block, |block| {
                block.map_into(&mut bins, |row| histogram.find_bin(row.bits));
                for_each_batched(&bins, |&bin| bin, |_, bin| counts[bin] += 1);
            })?;
            Ok(counts)
        });
        let counts = counts.into_iter().collect::<Result<Vec<_>>>()?;
        let count = |counts: &[usize], bins: &Range<usize>| counts[bins.clone()].iter().sum();
        let mut totals = vec![0; Histogram::BIN_COUNT];
        for counts in &counts {
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        }
        let buckets = group_bins(&totals, TARGET_BUCKET_SIZE.max(rows.len() / 128));
        let mut bucket_indices = [0; Histogram::BIN_COUNT];
        buckets
            .iter()
            .zip(0u16..)
            .for_each(|(bins, bucket)| bucket_indices[bins.clone()].fill(bucket));

        // Each block gets its own range of each bucket, so the scatter is stable.
        let mut entries = vec![[0; W]; totals.iter().sum()];
        let mut block_outputs: Vec<_> =
            blocks.into_iter().map(|block| (block, Vec::new())).collect();
        let mut remaining = entries.as_mut_slice();
        for bins in &buckets {
            for ((_, slots), counts) in block_outputs.iter_mut().zip(&counts) {
                slots.extend(
                    remaining.split_off_mut(..count(counts, bins)).map(|slice| slice.iter_mut()),
                );
            }
        }
        let scattered = parallel::map(block_outputs, |(block, mut slots)| {
            let mut block_entries = Vec::new();
            let mut bins = Vec::new();
            rows.visit(block, |block| {
                block.map_into(&mut block_entries, &entry);
                block.map_into(&mut bins, |row| histogram.find_bin(row.bits));
                let slots = slots.as_mut_slice();
                let mut block_entries = block_entries.iter();
                for_each_batched(
                    &bins,
                    |&bin| usize::from(bucket_indices[bin]),
                    |_, bucket| {
                        if let (Some(slot), Some(entry)) =
                            (slots[bucket].next(), block_entries.next())
                        {
                            *slot = *entry;
                        }
                    },
                );
            })
        });
        scattered.into_iter().collect::<Result<()>>()?;

        let mut jobs: Vec<Vec<_>> = (0..MAX_JOB_COUNT).map(|_| Vec::new()).collect();
        let mut remaining = entries.as_mut_slice();
        for (bucket, bins) in buckets.iter().enumerate() {
            jobs[bucket * MAX_JOB_COUNT / buckets.len()]
                .extend(remaining.split_off_mut(..count(&totals, bins)));
        }
        parallel::map(jobs, radix::sort_each);
        Ok(Self { entries, first_below_zero: count(&totals, &(0..Histogram::BINS_PER_SIGN)) })
    }

    /// Returns consecutive ranges of the entries, each of one sign, that split no tie.
    pub(super) fn split_into_chunks(&self) -> Vec<Range<usize>> {
        let mut chunks = Vec::new();
        let mut start = 0;
        for limit in [self.first_below_zero, self.entries.len()] {
            while start < limit {
                let target_end = limit.min(start + TARGET_CHUNK_SIZE);
                let last = strip_class(self.entries[target_end - 1][0]);
                let end = target_end
                    + self.entries[target_end..limit]
                        .partition_point(|entry| strip_class(entry[0]) == last);
                chunks.push(start..end);
                start = end;
            }
        }
        chunks
    }
}

/// Moves the entries below zero to the back of `output` and the others to the front. Returns the
/// number at the front.
fn partition_by_sign<T: Copy>(entries: &[T], below_zero: &[bool], output: &mut [T]) -> usize {
    if !below_zero.iter().fold(false, |any, below| any | below) {
        output[..entries.len()].copy_from_slice(entries);
        return entries.len();
    }
    let mut front = 0;
    let mut back = output.len();
    for (&entry, &below_zero) in entries.iter().zip(below_zero) {
        // Writing to both ends avoids a branch that mixed signs would make unpredictable.
        output[front] = entry;
        output[back - 1] = entry;
        front += usize::from(!below_zero);
        back -= usize::from(below_zero);
    }
    front
}

/// Bins of equal width in the scores' bits, in descending order of score.
#[derive(Clone, Copy)]
struct Histogram {
    min: u64,
    shift: u32,
}

impl Histogram {
    const BINS_PER_SIGN: usize = 1 << 12;
    const BIN_COUNT: usize = 2 * Self::BINS_PER_SIGN;

    /// Creates bins over the range of `sample` without its extremes. Zeros and outliers fall into
    /// the outermost bins.
    fn from_sample(sample: Vec<u64>) -> Self {
        let mut magnitudes: Vec<_> =
            sample.into_iter().map(magnitude).filter(|&bits| bits > 0).collect();
        magnitudes.sort_unstable();
        let outlier_count = magnitudes.len() / 100;
        let min = magnitudes.get(outlier_count).copied().unwrap_or(0);
        let max = magnitudes.iter().nth_back(outlier_count).copied().unwrap_or(0);
        let bits = u64::BITS - (max - min).leading_zeros();
        Self { min, shift: bits.saturating_sub(Self::BINS_PER_SIGN.ilog2() - 1) }
    }

    #[inline]
    fn find_bin(self, bits: u64) -> usize {
        const LAST_BIN: u64 = Histogram::BINS_PER_SIGN as u64 - 1;
        let magnitude_bin = (magnitude(bits).saturating_sub(self.min) >> self.shift).min(LAST_BIN);
        (magnitude_bin ^ (LAST_BIN + u64::from(is_below_zero(bits)))) as usize
    }
}

/// Groups adjacent bins of one sign into buckets of about `size` entries.
fn group_bins(counts: &[usize], size: usize) -> Vec<Range<usize>> {
    let mut buckets = Vec::new();
    let mut start = 0;
    let mut bucket_size = 0;
    for (bin, &count) in counts.iter().enumerate() {
        if bin == Histogram::BINS_PER_SIGN
            || (count > 0 && bucket_size > 0 && bucket_size + count > size)
        {
            buckets.push(start..bin);
            start = bin;
            bucket_size = 0;
        }
        bucket_size += count;
    }
    buckets.push(start..counts.len());
    buckets
}
