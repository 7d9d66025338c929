//! Greedy assignments of groups that balance the sizes and the strata of folds and hold-outs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::codes::Codes;
use crate::partition::Partition;
use crate::stream::{Stream, shuffle_if_seeded};

/// Assigns each group in turn to the fold with the fewest rows, and returns each group's fold.
///
/// Without a `stream`, this is scikit-learn's unshuffled `GroupKFold`.
pub(crate) fn assign_to_smallest_folds(
    groups: &Codes,
    fold_count: usize,
    stream: Option<&mut Stream>,
) -> Vec<u32> {
    let group_sizes = groups.count_rows();
    let order = match stream {
        Some(_) => groups.list_by_first_occurrence(),
        None => (0..groups.distinct_count).rev().collect(),
    };
    let mut folds_by_size: BinaryHeap<_> =
        (0..fold_count as u32).map(|fold| Reverse((0, fold))).collect();
    let mut fold_by_group = vec![0; groups.distinct_count];
    for group in sort_by_descending_size(order, &group_sizes, stream) {
        if let Some(mut smallest) = folds_by_size.peek_mut() {
            let Reverse((fold_size, fold)) = &mut *smallest;
            *fold_size += group_sizes[group];
            fold_by_group[group] = *fold;
        }
    }
    fold_by_group
}

/// Sorts large groups first, so that the small groups can correct the remaining imbalance.
///
/// When shuffling, sizes with the same binary logarithm are tied: an exact sort would give the same
/// folds for every seed if all sizes differ.
fn sort_by_descending_size(
    mut groups: Vec<usize>,
    group_sizes: &[usize],
    stream: Option<&mut Stream>,
) -> Vec<usize> {
    match stream {
        Some(stream) => {
            stream.shuffle(&mut groups);
            groups.sort_by_key(|&group| Reverse(group_sizes[group].ilog2()));
        }
        None => groups.sort_by_key(|&group| Reverse(group_sizes[group])),
    }
    groups
}

/// The fraction of each stratum's rows that each group contains.
pub(crate) struct GroupStratumFractions {
    /// For each group, `(stratum, fraction)` for each stratum that occurs in it.
    fractions: Vec<Vec<(usize, f64)>>,
    group_sizes: Vec<usize>,
    groups_by_first_occurrence: Vec<usize>,
    stratum_count: usize,
}

impl GroupStratumFractions {
    /// Without `strata`, all rows are in one stratum.
    pub(crate) fn new(groups: &Codes, strata: Option<&Codes>) -> Self {
        let stratum_sizes = strata.map_or_else(|| vec![groups.by_row.len()], Codes::count_rows);
        let mut counts = vec![0usize; stratum_sizes.len()];
        let get_stratum = |&row: &usize| strata.map_or(0, |strata| strata.get(row));
        let compute_fractions = |rows: &[usize]| {
            rows.iter().map(get_stratum).for_each(|stratum| counts[stratum] += 1);
            // Taking a count resets it for the next group, and skips the stratum's later rows.
            let take_fraction = |stratum: usize| {
                let count = std::mem::take(&mut counts[stratum]);
                (count > 0).then(|| (stratum, count as f64 / stratum_sizes[stratum] as f64))
            };
            rows.iter().map(get_stratum).filter_map(take_fraction).collect()
        };
        let rows_by_group = Partition::new(&groups.by_row, groups.distinct_count);
        Self {
            fractions: rows_by_group.parts().map(compute_fractions).collect(),
            group_sizes: groups.count_rows(),
            groups_by_first_occurrence: groups.list_by_first_occurrence(),
            stratum_count: stratum_sizes.len(),
        }
    }

    /// Assigns each group in turn to the fold where it adds least to the sum of squared stratum
    /// fractions, with ties going to the fold with the fewest rows. Returns each group's fold.
    pub(crate) fn assign_folds(&self, fold_count: usize, stream: Option<&mut Stream>) -> Vec<u32> {
        // For each stratum, `(fold, fraction)` for each fold that contains some of its rows.
        let mut assigned: Vec<Vec<(usize, f64)>> = vec![Vec::new(); self.stratum_count];
        let mut fold_sizes = vec![0; fold_count];
        let mut costs = vec![0.0; fold_count];
        let mut fold_by_group = vec![0; self.group_sizes.len()];
        let groups = self.groups_by_first_occurrence.clone();
        for group in sort_by_descending_size(groups, &self.group_sizes, stream) {
            costs.fill(0.0);
            for &(stratum, fraction) in &self.fractions[group] {
                for &(fold, fold_fraction) in &assigned[stratum] {
                    costs[fold] += fold_fraction * fraction;
                }
            }
            let compare_folds = |&lhs: &usize, &rhs: &usize| {
                costs[lhs].total_cmp(&costs[rhs]).then(fold_sizes[lhs].cmp(&fold_sizes[rhs]))
            };
            let best_fold = (0..fold_count).min_by(compare_folds).unwrap_or(0);
            for &(stratum, fraction) in &self.fractions[group] {
                match assigned[stratum].iter_mut().find(|(fold, _)| *fold == best_fold) {
                    Some((_, fold_fraction)) => *fold_fraction += fraction,
                    None => assigned[stratum].push((best_fold, fraction)),
                }
            }
            fold_sizes[best_fold] += self.group_sizes[group];
            fold_by_group[group] = best_fold as u32;
        }
        fold_by_group
    }

    /// Returns whether each group is in a test set of about `target_row_count` rows.
    ///
    /// Groups are visited in random order, or in reverse order without a `stream`. The first pass
    /// selects a group if that reduces the squared error of the stratum fractions, and the second
    /// if it reduces the error of the row count.
    pub(crate) fn select_test_groups(
        &self,
        target_row_count: usize,
        stream: Option<&mut Stream>,
    ) -> Vec<bool> {
        let mut order = self.groups_by_first_occurrence.clone();
        order.reverse();
        shuffle_if_seeded(stream, &mut order);
        let row_count: usize = self.group_sizes.iter().sum();
        let target_fraction = target_row_count as f64 / row_count as f64;
        let mut test_fractions = vec![0.0; self.stratum_count];
        let mut test_mask = vec![false; order.len()];
        let mut test_row_count = 0;
        let mut train_group_count = order.len();
        for is_first_pass in [true, false] {
            for &group in &order {
                let fractions = &self.fractions[group];
                let reduces_error = if is_first_pass {
                    let compute_error_change = |&(stratum, fraction): &(usize, f64)| {
                        fraction * (fraction + 2.0 * (test_fractions[stratum] - target_fraction))
                    };
                    fractions.iter().map(compute_error_change).sum::<f64>() < 0.0
                } else {
                    2 * test_row_count + self.group_sizes[group] < 2 * target_row_count
                };
                if reduces_error && train_group_count > 1 && !test_mask[group] {
                    for &(stratum, fraction) in fractions {
                        test_fractions[stratum] += fraction;
                    }
                    test_mask[group] = true;
                    test_row_count += self.group_sizes[group];
                    train_group_count -= 1;
                }
            }
        }
        if test_row_count == 0 {
            // Every group has at least twice the target size. Selecting the smallest would give
            // the same test set in every repeat.
            test_mask[order[0]] = true;
        }
        test_mask
    }
}
