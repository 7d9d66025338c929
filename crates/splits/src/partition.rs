use std::ops::Range;

use outsample_base::parallel;

/// The number of items whose memory one parallel task initialises.
const ITEMS_PER_TASK: usize = 1 << 20;

/// The items `0..item_count` grouped into numbered parts, in ascending order within each part.
#[derive(Clone, Debug)]
pub(crate) struct Partition {
    items: Vec<usize>,
    offsets: Vec<usize>,
}

impl Partition {
    /// Puts item `i` into part `part_by_item[i]`, by a counting sort.
    pub(crate) fn new(part_by_item: &[u32], part_count: usize) -> Self {
        let mut sizes = vec![0; part_count];
        part_by_item.iter().for_each(|&part| sizes[part as usize] += 1);
        Self::with_sizes(part_by_item.iter().map(|&part| part as usize), sizes)
    }

    /// Like [`new`](Self::new), for parts whose `sizes` are known.
    pub(crate) fn with_sizes(
        part_by_item: impl Iterator<Item = usize>,
        sizes: impl IntoIterator<Item = usize>,
    ) -> Self {
        let offsets = compute_offsets(sizes);
        let mut cursors = offsets.clone();
        let mut items = vec![0; offsets[offsets.len() - 1]];
        // The first write to each page causes a page fault, and threads can take those in parallel.
        if items.len() > ITEMS_PER_TASK {
            parallel::map(items.chunks_mut(ITEMS_PER_TASK).collect(), |items| items.fill(0));
        }
        for (item, part) in part_by_item.enumerate() {
            items[cursors[part]] = item;
            cursors[part] += 1;
        }
        Self { items, offsets }
    }

    pub(crate) fn item_count(&self) -> usize {
        self.items.len()
    }

    pub(crate) fn part_count(&self) -> usize {
        self.offsets.len() - 1
    }

    pub(crate) fn get(&self, part: usize) -> &[usize] {
        self.get_range(part..part + 1)
    }

    /// Returns the items of consecutive `parts`.
    pub(crate) fn get_range(&self, parts: Range<usize>) -> &[usize] {
        &self.items[self.offsets[parts.start]..self.offsets[parts.end]]
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = &[usize]> {
        (0..self.part_count()).map(|part| self.get(part))
    }
}

/// Returns the prefix sums of `sizes`, from 0 to the total.
pub(crate) fn compute_offsets(sizes: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let sums = sizes.into_iter().scan(0, |sum, size| {
        *sum += size;
        Some(*sum)
    });
    std::iter::once(0).chain(sums).collect()
}
