//! Permutations of exchangeable rows or groups.

use std::collections::BTreeMap;

use splits::Stream;

use crate::target::Target;
use crate::task::Supervised;

/// The number of groups, adjacent in size, that exchange targets if those vary within a group.
const GROUPS_PER_SIZE_BAND: usize = 20;

/// The exchangeability blocks of a target. A row of weight 0 is in none and keeps its truth.
pub(super) struct PermutationBlocks {
    /// The rows of each group, by ascending size. Without groups, one block of all rows.
    blocks: Vec<Vec<usize>>,
    /// The number of consecutive blocks that exchange their targets with each other.
    blocks_per_band: usize,
}

impl PermutationBlocks {
    pub(super) fn new<T: Supervised>(target: &Target<T>) -> Self {
        let truth = target.truth();
        let mut blocks = BTreeMap::<u32, Vec<usize>>::new();
        for row in (0..truth.len()).filter(|&row| target.get_weight(row) > 0.0) {
            blocks.entry(target.groups().map_or(0, |groups| groups[row])).or_default().push(row);
        }
        let mut blocks = Vec::from_iter(blocks.into_values());
        blocks.sort_by_key(Vec::len);
        // A constant target fits a group of any size. A varying one is cycled or truncated, so it
        // moves only to a group of similar size.
        let are_constant =
            blocks.iter().all(|rows| rows.iter().all(|&row| truth[row] == truth[rows[0]]));
        let blocks_per_band = if are_constant { usize::MAX } else { GROUPS_PER_SIZE_BAND };
        Self { blocks, blocks_per_band }
    }

    pub(super) fn permute_truth<V: Copy>(&self, truth: &[V], stream: &mut Stream) -> Vec<V> {
        let mut permuted = truth.to_vec();
        let mut source_blocks = self.blocks.clone();
        source_blocks.chunks_mut(self.blocks_per_band).for_each(|band| stream.shuffle(band));
        source_blocks.iter_mut().for_each(|rows| stream.shuffle(rows));
        for (rows, source_rows) in self.blocks.iter().zip(&source_blocks) {
            for (&row, &source_row) in rows.iter().zip(source_rows.iter().cycle()) {
                permuted[row] = truth[source_row];
            }
        }
        permuted
    }
}
