//! Reproduces scikit-learn's `ShuffleSplit`, `StratifiedShuffleSplit` and `GroupShuffleSplit` by
//! making the same random draws in the same order.

use crate::codes::Codes;
use crate::error::{Error, Result};
use crate::partition::Partition;
use crate::rows::Rows;
use crate::split::find_true_indices;
use crate::stream::Stream;

pub(crate) struct NumpyHoldOut {
    /// The number of groups if there are any, and otherwise of rows.
    unit_count: usize,
    /// The number of units in the test set.
    test_count: usize,
    rows_by_stratum: Option<Partition>,
    groups: Option<Codes>,
}

impl NumpyHoldOut {
    /// Rejects the inputs that scikit-learn rejects.
    pub(crate) fn new(rows: &Rows, strata: Option<&Codes>, test_count: usize) -> Result<Self> {
        let unit_count = rows.unit_count();
        let groups = rows.groups.clone();
        let rows_by_stratum =
            strata.map(|strata| Partition::new(&strata.by_row, strata.distinct_count));
        let splitter = match &rows_by_stratum {
            Some(_) if groups.is_some() => "a stratified hold-out of groups",
            Some(strata) if strata.parts().any(|rows| rows.len() < 2) => {
                "a stratified hold-out in which a class has a single row"
            }
            Some(strata) if test_count.min(unit_count - test_count) < strata.part_count() => {
                "a stratified hold-out with fewer training or test rows than classes"
            }
            _ => return Ok(Self { unit_count, test_count, rows_by_stratum, groups }),
        };
        Err(Error::UnsupportedNumpySeed { splitter })
    }

    /// Returns the training rows and the test rows, in scikit-learn's order.
    pub(crate) fn draw_split(&self, stream: &mut Stream) -> [Vec<usize>; 2] {
        if let Some(rows_by_stratum) = &self.rows_by_stratum {
            return self.draw_stratified_split(rows_by_stratum, stream);
        }
        if self.groups.is_some() {
            let test_mask = self.draw_test_mask(stream);
            let train = find_true_indices(test_mask.iter().map(|&is_test| !is_test));
            return [train, find_true_indices(test_mask.iter().copied())];
        }
        let permutation = stream.draw_permutation(self.unit_count);
        let mut test = Vec::from_iter(permutation.into_iter().map(|row| row as usize));
        let train = test.split_off(self.test_count);
        [train, test]
    }

    /// Returns whether each row is in the test set.
    pub(crate) fn draw_test_mask(&self, stream: &mut Stream) -> Vec<bool> {
        let mut test_mask = vec![false; self.unit_count];
        if let Some(rows_by_stratum) = &self.rows_by_stratum {
            let [_, test] = self.draw_stratified_split(rows_by_stratum, stream);
            test.iter().for_each(|&row| test_mask[row] = true);
        } else {
            let permutation = stream.draw_permutation(self.unit_count);
            permutation[..self.test_count].iter().for_each(|&unit| test_mask[unit as usize] = true);
        }
        self.groups.as_ref().map(|groups| groups.broadcast_to_rows(&test_mask)).unwrap_or(test_mask)
    }

    /// Consumes the random draws of one split.
    pub(crate) fn advance_rng(&self, stream: &mut Stream) {
        match &self.rows_by_stratum {
            Some(rows_by_stratum) => drop(self.draw_stratified_split(rows_by_stratum, stream)),
            None => stream.shuffle(&mut vec![(); self.unit_count]),
        }
    }

    fn draw_stratified_split(
        &self,
        rows_by_stratum: &Partition,
        stream: &mut Stream,
    ) -> [Vec<usize>; 2] {
        let sizes: Vec<_> = rows_by_stratum.parts().map(<[_]>::len).collect();
        let train_counts = allocate_draws(&sizes, self.unit_count - self.test_count, stream);
        let remaining_sizes: Vec<_> =
            sizes.iter().zip(train_counts).map(|(size, train_count)| size - train_count).collect();
        let test_counts = allocate_draws(&remaining_sizes, self.test_count, stream);
        let mut train = Vec::new();
        let mut test = Vec::new();
        for (rows, test_count) in rows_by_stratum.parts().zip(test_counts) {
            let start = train.len();
            train.extend(rows);
            stream.shuffle(&mut train[start..]);
            test.extend(train.drain(start + rows.len() - test_count..));
        }
        stream.shuffle(&mut train);
        stream.shuffle(&mut test);
        [train, test]
    }
}

/// Allocates `draw_count` draws to strata of the given `sizes`, as scikit-learn's `_approximate_mode`
/// does: by the largest remainder method in floating point, with ties broken by a shuffle.
fn allocate_draws(sizes: &[usize], draw_count: usize, stream: &mut Stream) -> Vec<usize> {
    let row_count = sizes.iter().sum::<usize>() as f64;
    let quotas: Vec<_> =
        sizes.iter().map(|&size| size as f64 / row_count * draw_count as f64).collect();
    let mut counts: Vec<_> = quotas.iter().map(|&quota| quota as usize).collect();
    let mut unallocated_count = draw_count.saturating_sub(counts.iter().sum());
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by(|&lhs, &rhs| quotas[rhs].fract().total_cmp(&quotas[lhs].fract()));
    for ties in order.chunk_by_mut(|&lhs, &rhs| quotas[lhs].fract() == quotas[rhs].fract()) {
        if unallocated_count == 0 {
            break;
        }
        stream.shuffle(ties);
        ties.iter().take(unallocated_count).for_each(|&stratum| counts[stratum] += 1);
        unallocated_count = unallocated_count.saturating_sub(ties.len());
    }
    counts
}
