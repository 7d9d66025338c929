use std::sync::Arc;

use outsample_base::parallel;

use crate::partition::Partition;

/// The number of training row indices that one parallel task writes.
const ROWS_PER_TASK: usize = 1 << 14;

/// A training set and a test set of row indices, which start at 0. Neither set is empty.
#[derive(Clone, Debug)]
pub struct Split {
    test: TestSet,
    train: TrainSet,
}

#[derive(Clone, Debug)]
enum TestSet {
    Row(usize),
    Fold { folds: Arc<Partition>, fold: usize },
    Indices(Vec<usize>),
}

#[derive(Clone, Debug)]
enum TrainSet {
    /// The rows in `0..row_count` that are not in the test set.
    Complement {
        row_count: usize,
    },
    /// The rows of the first `time_count` distinct times.
    EarliestTimes {
        rows_by_time: Arc<Partition>,
        time_count: usize,
    },
    Indices(Vec<usize>),
}

impl Split {
    pub(crate) fn from_test_row(row: usize, row_count: usize) -> Self {
        Self { test: TestSet::Row(row), train: TrainSet::Complement { row_count } }
    }

    pub(crate) fn from_fold(folds: Arc<Partition>, fold: usize) -> Self {
        let train = TrainSet::Complement { row_count: folds.item_count() };
        Self { test: TestSet::Fold { folds, fold }, train }
    }

    pub(crate) fn from_test_mask(test_mask: &[bool]) -> Self {
        let test = TestSet::Indices(find_true_indices(test_mask.iter().copied()));
        Self { test, train: TrainSet::Complement { row_count: test_mask.len() } }
    }

    /// Trains on the first `time_count` distinct times. `test` must be sorted.
    pub(crate) fn from_earliest_times(
        rows_by_time: Arc<Partition>,
        time_count: usize,
        test: Vec<usize>,
    ) -> Self {
        let train = TrainSet::EarliestTimes { rows_by_time, time_count };
        Self { test: TestSet::Indices(test), train }
    }

    /// `train` and `test` must be sorted.
    pub(crate) fn from_indices(train: Vec<usize>, test: Vec<usize>) -> Self {
        Self { test: TestSet::Indices(test), train: TrainSet::Indices(train) }
    }

    /// Returns the test rows in ascending order.
    #[inline]
    pub fn test(&self) -> &[usize] {
        match &self.test {
            TestSet::Row(row) => std::slice::from_ref(row),
            TestSet::Fold { folds, fold } => folds.get(*fold),
            TestSet::Indices(rows) => rows,
        }
    }

    /// Returns the training rows in ascending order, in a new vector. A bootstrap sample has duplicates.
    pub fn train(&self) -> Vec<usize> {
        let mut train = Vec::new();
        self.train_into(&mut train);
        train
    }

    /// Replaces the contents of `train` with the training rows, reusing its allocation.
    pub fn train_into(&self, train: &mut Vec<usize>) {
        if train.capacity() < self.train_len() {
            *train = vec![0; self.train_len()];
        }
        train.resize(self.train_len(), 0);
        match &self.train {
            TrainSet::Complement { .. } => fill_with_complement(train, self.test()),
            TrainSet::EarliestTimes { rows_by_time, time_count } => {
                train.copy_from_slice(rows_by_time.get_range(0..*time_count));
                train.sort_unstable();
            }
            TrainSet::Indices(rows) => train.copy_from_slice(rows),
        }
    }

    /// Returns the number of training rows, in constant time.
    #[inline]
    pub fn train_len(&self) -> usize {
        match &self.train {
            TrainSet::Complement { row_count } => row_count - self.test().len(),
            TrainSet::EarliestTimes { rows_by_time, time_count } => {
                rows_by_time.get_range(0..*time_count).len()
            }
            TrainSet::Indices(rows) => rows.len(),
        }
    }
}

/// Returns the indices at which `mask` is true, without a data-dependent branch.
pub(crate) fn find_true_indices(mask: impl ExactSizeIterator<Item = bool> + Clone) -> Vec<usize> {
    let mut indices = vec![0; mask.clone().filter(|&is_set| is_set).count() + 1];
    let mut count = 0;
    for (index, is_set) in mask.enumerate() {
        indices[count] = index;
        count += usize::from(is_set);
    }
    indices.truncate(count);
    indices
}

/// Fills `train` with the smallest row indices that are not in `test`, which must be sorted.
///
/// `test[t]` is preceded by `test[t] - t` training rows, so `train[i]` is `i` plus the number of
/// `t` with `test[t] - t <= i`. Each task computes its block as a prefix sum of increments.
fn fill_with_complement(train: &mut [usize], test: &[usize]) {
    parallel::map(train.chunks_mut(ROWS_PER_TASK).enumerate().collect(), |(task, block)| {
        let start = task * ROWS_PER_TASK;
        let first_test = count_test_rows_before(test, start);
        let end_test = count_test_rows_before(test, start + block.len() - 1);
        let mut row = start + first_test;
        if first_test == end_test {
            return block.iter_mut().zip(row..).for_each(|(output, row)| *output = row);
        }
        let mut increments = vec![1_u32; block.len()];
        (first_test..end_test).for_each(|index| increments[test[index] - index - start] += 1);
        increments[0] = 0;
        for (output, increment) in block.iter_mut().zip(increments) {
            row += increment as usize;
            *output = row;
        }
    });
}

/// Counts the test rows that precede the training row at `train_index`, by binary search.
fn count_test_rows_before(test: &[usize], train_index: usize) -> usize {
    let mut low = 0;
    let mut high = test.len();
    while low < high {
        let middle = low.midpoint(high);
        if test[middle] - middle <= train_index { low = middle + 1 } else { high = middle }
    }
    low
}
