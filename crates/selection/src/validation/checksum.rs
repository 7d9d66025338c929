//! A checksum of test rows, by which two results are known to be paired without storing the splits.

use crate::predictions::Predictions;
use crate::task::{Supervised, TargetColumn};

/// Computes a checksum of the row indices, truth and weights of `predictions`.
///
/// `get_split_index` maps an index of `predictions` to its split. The checksum is a wrapping sum
/// over rows, so the checksums of several splits add up to that of their concatenation.
pub(super) fn compute_checksum<T: Supervised>(
    predictions: &Predictions<T>,
    get_split_index: impl Fn(usize) -> usize,
) -> u64 {
    let truth = T::as_column(&predictions.truth);
    let hash_row = |(index, &row): (usize, &usize)| {
        let truth_bits = match truth {
            TargetColumn::Values(values) => values[index].to_bits(),
            TargetColumn::Codes(codes) => codes[index].into(),
        };
        let weight = predictions.weights.as_ref().map_or(1.0, |weights| weights[index]);
        let key = (get_split_index(index) as u64).rotate_left(32) ^ row as u64;
        [key, truth_bits, weight.to_bits()].into_iter().fold(0, mix_word)
    };
    predictions.rows.iter().enumerate().map(hash_row).fold(0, u64::wrapping_add)
}

/// Mixes `word` into `state` by a folded multiplication with the 64-bit golden ratio.
fn mix_word(state: u64, word: u64) -> u64 {
    let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
