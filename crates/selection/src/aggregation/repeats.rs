//! Detection of rows that are predicted in several folds, as in repeated cross-validation.

use std::collections::BTreeMap;

use outsample_base::FloatColumn;

/// The number of distinct true values whose multiplicities reveal repeats. If each is even with
/// probability one half by chance, all are with probability 1e-6.
const PROBED_VALUE_COUNT: usize = 20;

/// Counts the distinct rows behind the predictions, if `groups` identify rows or sets of rows that
/// are always tested together. Returns `None` if a group differs in size between two folds.
pub(super) fn count_distinct_rows(fold_rows: &[Vec<usize>], groups: &[u32]) -> Option<usize> {
    let group_count = groups.iter().max().map_or(0, |&code| code as usize + 1);
    let mut group_sizes = vec![0; group_count];
    let mut sizes_in_fold = vec![0; group_count];
    for rows in fold_rows {
        rows.iter().for_each(|&row| sizes_in_fold[groups[row] as usize] += 1);
        for &row in rows {
            let group = groups[row] as usize;
            match (std::mem::take(&mut sizes_in_fold[group]), group_sizes[group]) {
                (0, _) => {}
                (size, 0) => group_sizes[group] = size,
                (size, expected) if size == expected => {}
                _ => return None,
            }
        }
    }
    Some(group_sizes.iter().sum())
}

/// Estimates how many predictions each row has, from the training size of each fold. A split's
/// training and test rows together are at most all rows.
pub(super) fn estimate_repeats_from_sizes(fold_rows: &[Vec<usize>], train_counts: &[f64]) -> f64 {
    let split_sizes =
        fold_rows.iter().zip(train_counts).map(|(rows, train)| rows.len() as f64 + train);
    let row_count = split_sizes.clone().fold(0.0, f64::max);
    let repeat_count = fold_rows.iter().map(Vec::len).sum::<usize>() as f64 / row_count;
    let is_hold_out =
        repeat_count.fract() != 0.0 && split_sizes.into_iter().all(|size| size == row_count);
    if is_hold_out {
        // A row that one random hold-out tests is also in each other one with the test fraction.
        1.0 + repeat_count * (1.0 - (fold_rows.len() as f64).recip())
    } else {
        repeat_count.max(1.0)
    }
}

/// Estimates the number of repeats of a k-fold from a regression's `truth`: the largest number that
/// divides `fold_count` and the multiplicity of each of the first distinct values.
pub(super) fn estimate_repeats_from_truth(truth: FloatColumn<'_>, fold_count: usize) -> usize {
    let mut multiplicities = BTreeMap::<u64, usize>::new();
    for bits in truth.iter().map(f64::to_bits) {
        if let Some(multiplicity) = multiplicities.get_mut(&bits) {
            *multiplicity += 1;
        } else if multiplicities.len() < PROBED_VALUE_COUNT {
            multiplicities.insert(bits, 1);
        }
    }
    let divides_all = |&divisor: &usize| {
        multiplicities.values().chain([&fold_count]).all(|count| count.is_multiple_of(divisor))
    };
    let has_enough_values = multiplicities.len() == PROBED_VALUE_COUNT;
    (1..=fold_count / 2).rev().find(divides_all).filter(|_| has_enough_values).unwrap_or(1)
}
