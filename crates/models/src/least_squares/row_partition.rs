/// The common refinement of several splits: a partition of the rows such that each training set is
/// a union of parts.
///
/// Each part's Gram matrix is computed once and added to every split that trains on it, so no sum is
/// subtracted. The parts of a k-fold are its folds. Overlapping hold-outs produce more parts.
pub(super) struct RowPartition {
    part_by_row: Vec<u16>,
    parts: Vec<Part>,
    split_count: usize,
}

#[derive(Clone, Copy)]
struct Part {
    row_count: usize,
    /// Bit `i` is set if the rows are in the test set of split `i`.
    test_mask: u64,
}

impl RowPartition {
    /// The largest number of splits in one partition.
    pub(super) const MAX_SPLIT_COUNT: usize = u64::BITS as usize;

    /// Builds a partition for each batch of consecutive `test_sets`. A batch ends once it has more
    /// than `target_part_count` non-empty parts, which must be at most 64 so that indices fit in `u16`.
    pub(super) fn build_batches(
        row_count: usize,
        test_sets: &[&[usize]],
        target_part_count: usize,
    ) -> Vec<Self> {
        let is_full = |partition: &Self| {
            let part_count = partition.parts.iter().filter(|part| part.row_count > 0).count();
            partition.split_count == Self::MAX_SPLIT_COUNT || part_count > target_part_count
        };
        let mut partitions: Vec<Self> = Vec::new();
        for test_rows in test_sets {
            if partitions.last().is_none_or(is_full) {
                let parts = vec![Part { row_count, test_mask: 0 }];
                partitions.push(Self { part_by_row: vec![0; row_count], parts, split_count: 0 });
            }
            partitions.last_mut().expect("the list is not empty").add_split(test_rows);
        }
        partitions
    }

    /// Moves the `test_rows` of each existing part into a new part.
    fn add_split(&mut self, test_rows: &[usize]) {
        let split_bit = 1 << self.split_count;
        let mut new_part_by_old = vec![None; self.parts.len()];
        for &row in test_rows {
            let old_part = usize::from(self.part_by_row[row]);
            // A duplicate row is already in a new part, whose index is out of range here.
            let Some(new_part) = new_part_by_old.get_mut(old_part) else { continue };
            let new_part = *new_part.get_or_insert_with(|| {
                let test_mask = self.parts[old_part].test_mask | split_bit;
                self.parts.push(Part { row_count: 0, test_mask });
                self.parts.len() - 1
            });
            self.parts[old_part].row_count -= 1;
            self.parts[new_part].row_count += 1;
            self.part_by_row[row] = new_part as u16;
        }
        self.split_count += 1;
    }

    pub(super) fn split_count(&self) -> usize {
        self.split_count
    }

    /// Groups `rows` by part, and returns the test mask and the rows of each non-empty group.
    pub(super) fn group_rows(&self, rows: &[usize]) -> (Vec<u64>, Vec<Vec<usize>>) {
        let mut rows_by_part: Vec<_> =
            self.parts.iter().map(|part| Vec::with_capacity(part.row_count)).collect();
        for &row in rows {
            rows_by_part[usize::from(self.part_by_row[row])].push(row);
        }
        let test_masks = self.parts.iter().map(|part| part.test_mask);
        test_masks.zip(rows_by_part).filter(|(_, rows)| !rows.is_empty()).unzip()
    }
}
