//! A radix sort for entries that fit in the cache.

use fearless_simd::{Level, dispatch};
use outsample_base::parallel;

use super::key::{SortEntry, strip_class};
use crate::summation::for_each_batched;

/// Below this length, a comparison sort is faster.
const MIN_RADIX_LENGTH: usize = 96;
/// Above this, entries are first split in place, so that the scratch space stays small.
const MAX_RADIX_LENGTH: usize = 1 << 19;
const MAX_DIGIT_BITS: u32 = 11;

/// Sorts each of `runs` independently.
pub(super) fn sort_each<const W: usize>(runs: Vec<&mut [SortEntry<W>]>) {
    let max_length =
        runs.iter().map(|run| run.len()).filter(|&length| length <= MAX_RADIX_LENGTH).max();
    let mut scratch = vec![[0; W]; max_length.unwrap_or(0)];
    runs.into_iter().for_each(|run| sort(run, &mut scratch));
}

/// Sorts by key, ignoring the class bit, in O(n log n) time at worst.
///
/// Two counting passes sort by the leading bits of the keys' range. Those distinguish most keys,
/// and the few runs that are still unsorted are sorted recursively. `scratch` must be as long as
/// `entries`, unless that exceeds `MAX_RADIX_LENGTH`.
pub(super) fn sort<const W: usize>(entries: &mut [SortEntry<W>], scratch: &mut [SortEntry<W>]) {
    let get_key = |entry: &SortEntry<W>| strip_class(entry[0]);
    if entries.len() < MIN_RADIX_LENGTH {
        return entries.sort_unstable_by_key(get_key);
    }
    if entries.is_sorted_by_key(get_key) {
        return;
    }
    if entries.len() > MAX_RADIX_LENGTH {
        let (before, _, after) = entries.select_nth_unstable_by_key(entries.len() / 2, get_key);
        parallel::map(vec![before, after], |half| sort_each(vec![half]));
        return;
    }
    let (min, max) = dispatch!(Level::new(), _ => {
        // These keys have 63 bits, and SIMD comparisons are signed.
        let keys = entries.iter().map(|entry| get_key(entry) as i64);
        keys.fold((i64::MAX, 0), |(min, max), key| (min.min(key), max.max(key)))
    });
    let min = min as u64;
    let max = max as u64;
    let digit_bits = (entries.len().ilog2() / 2 + 4).min(MAX_DIGIT_BITS);
    let shift = ((max - min).ilog2() + 1).saturating_sub(2 * digit_bits);
    let prefix = |entry: &SortEntry<W>| ((get_key(entry) - min) >> shift) as usize;
    sort_by_two_digits(entries, scratch, digit_bits, prefix);

    let mut sorted_length = 0;
    while let Some(index) =
        entries[sorted_length..].windows(2).position(|pair| get_key(&pair[0]) > get_key(&pair[1]))
    {
        let (before, after) = entries.split_at(sorted_length + index);
        let is_in_run = |entry: &&SortEntry<W>| prefix(entry) == prefix(&after[0]);
        let start = before.len() - before.iter().rev().take_while(is_in_run).count();
        sorted_length = before.len() + after.iter().take_while(is_in_run).count();
        sort(&mut entries[start..sorted_length], scratch);
    }
}

#[inline]
fn sort_by_two_digits<const W: usize>(
    entries: &mut [SortEntry<W>],
    scratch: &mut [SortEntry<W>],
    digit_bits: u32,
    prefix: impl Fn(&SortEntry<W>) -> usize,
) {
    const MAX_DIGIT_COUNT: usize = 1 << MAX_DIGIT_BITS;
    let mask = ((1 << digit_bits) - 1) % MAX_DIGIT_COUNT;
    let low = |entry: &SortEntry<W>| prefix(entry) & mask;
    let high = |entry: &SortEntry<W>| prefix(entry) >> digit_bits & mask;

    let mut low_offsets = [0u32; MAX_DIGIT_COUNT];
    let mut high_offsets = [0u32; MAX_DIGIT_COUNT];
    for_each_batched(
        entries,
        |entry| (low(entry), high(entry)),
        |_, (low, high)| {
            low_offsets[low] += 1;
            high_offsets[high] += 1;
        },
    );
    let mut starts = (0, 0);
    for (low, high) in low_offsets[..=mask].iter_mut().zip(&mut high_offsets) {
        ((*low, *high), starts) = (starts, (starts.0 + *low, starts.1 + *high));
    }
    let scratch = &mut scratch[..entries.len()];
    scatter(entries, scratch, &mut low_offsets, low);
    scatter(scratch, entries, &mut high_offsets, high);
}

#[inline]
fn scatter<T: Copy>(
    source: &[T],
    destination: &mut [T],
    next_indices: &mut [u32],
    digit: impl Fn(&T) -> usize,
) {
    for_each_batched(source, digit, |entry, digit| {
        let index = next_indices[digit];
        next_indices[digit] = index + 1;
        destination[index as usize] = *entry;
    });
}
