//! Row selection on finished columns, and the operations on codes that it needs.

use std::any::Any;
use std::ops::Range;

use ndarray::{Array2, Axis};

/// A finished column of any type.
pub(crate) trait Column: Any + Send + Sync {
    /// Keeps `rows`, in the given order.
    fn select_rows(&mut self, rows: &[usize]);
}

impl<T: Copy + Send + Sync + 'static> Column for Vec<T> {
    fn select_rows(&mut self, rows: &[usize]) {
        *self = rows.iter().map(|&row| self[row]).collect();
    }
}

impl Column for Array2<f64> {
    fn select_rows(&mut self, rows: &[usize]) {
        *self = self.view().select(Axis(0), rows);
    }
}

impl<T: Column> Column for Option<T> {
    fn select_rows(&mut self, rows: &[usize]) {
        if let Some(column) = self {
            column.select_rows(rows);
        }
    }
}

/// Returns the range of item `index` in a flat buffer, given the end offset of each item.
#[inline]
pub(super) fn get_item_range(offsets: &[usize], index: usize) -> Range<usize> {
    index.checked_sub(1).map_or(0, |previous| offsets[previous])..offsets[index]
}

/// Makes `codes` dense, preserving their order. Returns whether each old code is in use.
pub(super) fn compact_codes(codes: &mut [u32], code_count: usize) -> Vec<bool> {
    let mut is_used = vec![false; code_count];
    codes.iter().for_each(|&code| is_used[code as usize] = true);
    let mut used_count = 0;
    let new_codes = is_used.iter().map(|&is_used| {
        used_count += u32::from(is_used);
        used_count.saturating_sub(1)
    });
    remap_codes(codes, &new_codes.collect::<Vec<_>>());
    is_used
}

/// Replaces each code with `new_codes[code]`.
pub(super) fn remap_codes(codes: &mut [u32], new_codes: &[u32]) {
    if new_codes.iter().zip(0..).any(|(&new, old)| new != old) {
        codes.iter_mut().for_each(|code| *code = new_codes[*code as usize]);
    }
}

/// Keeps the values for which `mask` is true. The loop is branchless to avoid mispredictions.
pub(super) fn retain_by_mask<T: Copy>(values: &mut Vec<T>, mask: &[bool]) {
    let mut kept_count = 0;
    for (index, &is_kept) in mask.iter().enumerate() {
        values[kept_count] = values[index];
        kept_count += usize::from(is_kept);
    }
    values.truncate(kept_count);
    values.shrink_to_fit();
}
