//! Selection of the items to show when a figure has too many.

/// Returns the first `max_count` of `items`, and their total count.
pub(super) fn take_first<T>(
    max_count: usize,
    items: impl IntoIterator<Item = T>,
) -> (Vec<T>, usize) {
    let mut items = items.into_iter().fuse();
    let first_items: Vec<T> = items.by_ref().take(max_count).collect();
    let total_count = first_items.len() + items.count();
    (first_items, total_count)
}

/// Counts the occurrences in `codes` of each code below `class_count`.
pub(super) fn count_class_sizes(codes: &[u32], class_count: usize) -> Vec<f64> {
    let mut sizes = vec![0.0; class_count];
    for &code in codes.iter().filter(|&&code| (code as usize) < class_count) {
        sizes[code as usize] += 1.0;
    }
    sizes
}

/// The classes or clusters that a figure shows.
pub(super) struct ClassSubset {
    /// The original indices of the selected classes, in ascending order.
    pub(super) indices: Vec<usize>,
    /// For each original index, its position in `indices`.
    positions: Vec<Option<usize>>,
}

impl ClassSubset {
    /// Selects the `max_count` classes with the largest `sizes`. A tie goes to the lower index.
    pub(super) fn select_largest(max_count: usize, sizes: &[f64]) -> Self {
        let mut indices: Vec<usize> = (0..sizes.len()).collect();
        indices.sort_by(|&lhs, &rhs| sizes[rhs].total_cmp(&sizes[lhs]));
        indices.truncate(max_count);
        indices.sort_unstable();
        let positions = (0..sizes.len()).map(|index| indices.binary_search(&index).ok()).collect();
        Self { indices, positions }
    }

    /// Returns the position in the subset of the class with the original `index`, if it is selected.
    #[inline]
    pub(super) fn find_position(&self, index: usize) -> Option<usize> {
        *self.positions.get(index)?
    }

    /// Returns the `labels` of the selected classes.
    pub(super) fn gather_labels(&self, labels: &[impl AsRef<str>]) -> Vec<String> {
        self.indices.iter().map(|&index| labels[index].as_ref().into()).collect()
    }
}
