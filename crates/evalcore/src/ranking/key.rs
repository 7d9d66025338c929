//! The sort key: a score and its row's class in one integer.
//!
//! A float takes all 64 bits, so the class replaces its sign bit, and scores of the two signs are
//! sorted separately. Within one sign, ascending keys are descending scores.

const SIGN: u64 = 1 << 63;

/// A row for sorting: its key, then optionally its weight or its index.
pub(super) type SortEntry<const WORDS: usize> = [u64; WORDS];

/// Returns the bits of `score`, with -0 mapped to 0.
#[inline]
pub(super) fn score_to_bits(score: f64) -> u64 {
    (score + 0.0).to_bits()
}

#[inline]
pub(super) fn magnitude(bits: u64) -> u64 {
    bits & !SIGN
}

#[inline]
pub(super) fn is_below_zero(bits: u64) -> bool {
    bits & SIGN != 0
}

#[inline]
pub(super) fn encode_key(bits: u64, is_positive: bool) -> u64 {
    let flip_mask = u64::from(is_below_zero(bits)).wrapping_sub(1);
    (bits ^ flip_mask) << 1 | u64::from(is_positive)
}

/// Returns the part of `key` that orders it, which is equal for tied scores.
#[inline]
pub(super) fn strip_class(key: u64) -> u64 {
    key >> 1
}

#[inline]
pub(super) fn is_positive(key: u64) -> bool {
    key & 1 == 1
}

#[inline]
pub(super) fn decode_score(key: u64, is_below_zero: bool) -> f64 {
    f64::from_bits(strip_class(key) ^ if is_below_zero { SIGN } else { !SIGN })
}
