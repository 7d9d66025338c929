use fearless_simd::{Level, dispatch};
use foldhash::HashMap;

use crate::{Column, Label, parallel};

/// The number of rows that one parallel task encodes.
const ROWS_PER_TASK: usize = 1 << 17;

/// The minimum and maximum of an empty set: the identity of `merge_ranges`.
const EMPTY_RANGE: (i64, i64) = (i64::MAX, i64::MIN);

/// A column of labels as integer codes: `labels[codes[row]]` is the row's label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Encoded<L> {
    /// The distinct labels, in ascending order.
    pub labels: Vec<L>,
    /// For each row, the index of its label.
    pub codes: Vec<u32>,
}

impl<L: Label> Encoded<L> {
    /// Encodes a column.
    pub fn new(column: impl Column<Item = L>) -> Self {
        let column = column.to_contiguous();
        Self::encode_with_table(&column).unwrap_or_else(|| Self::encode_with_hash_map(&column))
    }

    /// Encodes integer labels with a lookup table. Returns `None` if their range far exceeds the row count.
    fn encode_with_table(column: &[L]) -> Option<Self> {
        column.first()?.as_integer()?;
        let ranges = parallel::map(column.chunks(ROWS_PER_TASK).collect(), |labels| {
            // A label that is not an integer makes the range too wide.
            let range = |label: &L| label.as_integer().map_or((i64::MIN, i64::MAX), |n| (n, n));
            dispatch!(Level::new(), _ => labels.iter().map(range).fold(EMPTY_RANGE, merge_ranges))
        });
        let (min, max) = ranges.into_iter().fold(EMPTY_RANGE, merge_ranges);
        let span = usize::try_from(max.checked_sub(min)?).ok()?;
        if span > column.len() + 256 {
            return None;
        }
        let mut codes = vec![0; column.len()];
        parallel::map(
            column.chunks(ROWS_PER_TASK).zip(codes.chunks_mut(ROWS_PER_TASK)).collect(),
            |(labels, codes)| {
                dispatch!(Level::new(), _ => write_offsets(labels, min, codes));
            },
        );
        let mut seen = vec![None; span + 1];
        let mut unseen_count = span + 1;
        for (label, &code) in column.iter().zip(&codes) {
            unseen_count -= usize::from(seen[code as usize].replace(label).is_none());
            if unseen_count == 0 {
                break;
            }
        }
        let distinct_labels =
            seen.into_iter().zip(0..).filter_map(|(label, slot)| Some((label?, slot)));
        Some(Self::remap_codes(distinct_labels.collect(), span + 1, codes))
    }

    fn encode_with_hash_map(column: &[L]) -> Self {
        let mut seen = HashMap::default();
        let slots = column.iter().map(|label| {
            let next = seen.len() as u32;
            *seen.entry(label).or_insert(next)
        });
        let codes = slots.collect();
        let mut distinct_labels: Vec<_> = seen.into_iter().collect();
        distinct_labels.sort_unstable();
        let slot_count = distinct_labels.len();
        Self::remap_codes(distinct_labels, slot_count, codes)
    }

    /// Replaces each row's slot by the index of its label in `distinct_labels`, which is in label order.
    fn remap_codes(
        distinct_labels: Vec<(&L, u32)>,
        slot_count: usize,
        mut codes: Vec<u32>,
    ) -> Self {
        if distinct_labels.iter().zip(0..).any(|(&(_, slot), code)| slot != code) {
            let mut code_by_slot = vec![0; slot_count];
            for (&(_, slot), code) in distinct_labels.iter().zip(0..) {
                code_by_slot[slot as usize] = code;
            }
            codes.iter_mut().for_each(|code| *code = code_by_slot[*code as usize]);
        }
        Self {
            labels: distinct_labels.into_iter().map(|(label, _)| label.clone()).collect(),
            codes,
        }
    }
}

#[inline(always)]
fn write_offsets(labels: &[impl Label], min: i64, offsets: &mut [u32]) {
    for (label, offset) in labels.iter().zip(offsets) {
        *offset = label.as_integer().map_or(0, |n| n - min) as u32;
    }
}

#[inline]
fn merge_ranges(a: (i64, i64), b: (i64, i64)) -> (i64, i64) {
    (a.0.min(b.0), a.1.max(b.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_follow_the_order_of_the_labels() {
        for column in [[10, -2, 10, 3], [i64::MAX, i64::MIN, i64::MAX, 0]] {
            let encoded = Encoded::new(column);
            assert_eq!(encoded.labels, [column[1], column[3], column[0]]);
            assert_eq!(encoded.codes, [2, 0, 2, 1]);
        }
        assert_eq!(Encoded::new(["b", "a", "b"]).codes, [1, 0, 1]);
    }

    #[test]
    fn table_and_hash_encodings_agree_when_tasks_have_different_labels() {
        let column =
            Vec::from_iter((0..2 * ROWS_PER_TASK + 9).map(|row| 5 - 3 * (row / 50_000) as i32));
        assert_eq!(
            Encoded::encode_with_table(&column),
            Some(Encoded::encode_with_hash_map(&column))
        );
    }

    #[test]
    fn an_empty_column_has_no_labels() {
        assert!(Encoded::new([0u8; 0]).labels.is_empty());
    }
}
