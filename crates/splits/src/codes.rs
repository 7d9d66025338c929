use std::cmp::Ordering;
use std::sync::Arc;

use outsample_base::{Column, Encoded, Label};

/// A column encoded as integers in `0..distinct_count`, each of which occurs.
#[derive(Clone, Debug)]
pub(crate) struct Codes {
    pub(crate) by_row: Arc<Vec<u32>>,
    pub(crate) distinct_count: usize,
}

impl Codes {
    pub(crate) fn new(column: impl Column<Item: Label>) -> Self {
        let Encoded { labels, codes } = Encoded::new(column);
        Self { by_row: codes.into(), distinct_count: labels.len() }
    }

    /// Encodes each value by its dense rank in ascending order.
    pub(crate) fn from_ranks<T: PartialOrd>(values: &[T]) -> Self {
        let mut sorted: Vec<_> = values.iter().zip(0..).collect();
        sorted.sort_unstable_by(|lhs, rhs| lhs.0.partial_cmp(rhs.0).unwrap_or(Ordering::Equal));
        let mut ranks = vec![0; values.len()];
        let mut distinct_count = 0;
        for ties in sorted.chunk_by(|lhs, rhs| lhs.0 == rhs.0) {
            ties.iter().for_each(|&(_, row)| ranks[row] = distinct_count as u32);
            distinct_count += 1;
        }
        Self { by_row: ranks.into(), distinct_count }
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> usize {
        self.by_row[row] as usize
    }

    /// Returns `value_by_code[code]` for each row.
    pub(crate) fn broadcast_to_rows<T: Copy>(&self, value_by_code: &[T]) -> Vec<T> {
        self.by_row.iter().map(|&code| value_by_code[code as usize]).collect()
    }

    /// Converts `values` from grouped order to row order: the rows with a code take consecutive
    /// values, starting at `offsets[code]`.
    pub(crate) fn interleave<T: Copy>(
        &self,
        values: &[T],
        mut offsets: Vec<usize>,
    ) -> impl Iterator<Item = T> {
        self.by_row.iter().map(move |&code| {
            let value = values[offsets[code as usize]];
            offsets[code as usize] += 1;
            value
        })
    }

    /// Counts the rows with each code.
    pub(crate) fn count_rows(&self) -> Vec<usize> {
        let mut counts = vec![0; self.distinct_count];
        self.by_row.iter().for_each(|&code| counts[code as usize] += 1);
        counts
    }

    /// Lists the codes in order of first occurrence, which is independent of the label names.
    pub(crate) fn list_by_first_occurrence(&self) -> Vec<usize> {
        let mut is_seen = vec![false; self.distinct_count];
        let codes = self.by_row.iter().map(|&code| code as usize);
        codes
            .filter(|&code| !std::mem::replace(&mut is_seen[code], true))
            .take(self.distinct_count)
            .collect()
    }

    pub(crate) fn renumber_by_first_occurrence(&self) -> Self {
        let mut new_codes = vec![0; self.distinct_count];
        for (code, new_code) in self.list_by_first_occurrence().into_iter().zip(0..) {
            new_codes[code] = new_code;
        }
        Self { by_row: self.broadcast_to_rows(&new_codes).into(), ..*self }
    }
}
