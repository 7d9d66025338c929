//! Key columns that are read leniently and without their text, for detecting repeated identifiers.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::selection::Column;
use crate::cell::missing::is_missing;
use crate::cell::value::Cell;

/// The codes of a key column. Each missing cell is a key of its own.
///
/// Keys other than integers are compared by a 63-bit hash. Among a billion distinct keys, the
/// probability that any two share a code is about 5%; among ten million, 5e-6.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyCodes {
    /// The code of each row, from 0 in order of first appearance.
    pub codes: Vec<u32>,
    /// The number of distinct codes.
    pub distinct_count: usize,
}

const MISSING: u64 = u64::MAX;
/// Set in every hash, and in no integer key.
const HASH_FLAG: u64 = 1 << 63;
/// The digits of the largest integer that is its own fingerprint.
const MAX_DIGITS: usize = 18;

/// Returns a non-negative integer's value, or else a hash of the cell's text.
#[inline]
pub(super) fn compute_fingerprint(cell: Cell<'_>) -> u64 {
    match cell.normalize_float() {
        Cell::Null(_) => MISSING,
        Cell::Integer(value @ 0..1_000_000_000_000_000_000) => value as u64,
        cell => cell.with_text(|text| match text {
            b"0" => 0,
            [b'1'..=b'9', ..]
                if text.len() <= MAX_DIGITS && text.iter().all(u8::is_ascii_digit) =>
            {
                text.iter().fold(0, |value, digit| 10 * value + u64::from(digit - b'0'))
            }
            _ if is_missing(text) => MISSING,
            _ => FixedState::default().hash_one(text) | HASH_FLAG,
        }),
    }
}

impl KeyCodes {
    pub(super) fn from_fingerprints(
        fingerprints: impl ExactSizeIterator<Item = u64> + Clone,
    ) -> Self {
        const UNASSIGNED: u32 = u32::MAX;
        // Integers up to a few times the row count index a table directly, which avoids hashing.
        let direct_limit = 4 * fingerprints.len() as u64;
        let max_direct = fingerprints.clone().filter(|&key| key < direct_limit).max();
        let mut direct = vec![UNASSIGNED; max_direct.map_or(0, |key| key as usize + 1)];
        let mut hashed = HashMap::default();
        let mut distinct_count = 0;
        let codes = fingerprints.map(|key| {
            let mut missing_code = UNASSIGNED;
            let code = match key {
                MISSING => &mut missing_code,
                _ if key < direct_limit => &mut direct[key as usize],
                _ => hashed.entry(key).or_insert(UNASSIGNED),
            };
            if *code == UNASSIGNED {
                *code = distinct_count;
                distinct_count += 1;
            }
            *code
        });
        let codes = codes.collect();
        Self { codes, distinct_count: distinct_count as usize }
    }
}

impl Column for KeyCodes {
    fn select_rows(&mut self, rows: &[usize]) {
        *self = Self::from_fingerprints(rows.iter().map(|&row| self.codes[row].into()));
    }
}
