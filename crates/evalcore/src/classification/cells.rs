//! Sparse tables of how often each pair of labels occurs.

use std::iter::once;
use std::ops::{Add, Range};

use fearless_simd::{Level, dispatch};
use ndarray::Array2;
use outsample_base::parallel;

use crate::merge_buffer::SortedSummary;
use crate::summation::{ROWS_PER_BLOCK, for_each_batched};
use crate::{Encoded, FloatColumn, InputError, Label, Result};

/// The weight of the rows that have one true and one predicted label.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// The index of the true label: the cell's row.
    pub truth: u32,
    /// The index of the predicted label: the cell's column.
    pub predicted: u32,
    /// The number of rows, or the sum of their weights.
    pub weight: f64,
}

impl Cell {
    pub(crate) fn to_matrix(cells: &[Self], row_count: usize, column_count: usize) -> Array2<f64> {
        let mut matrix = Array2::zeros((row_count, column_count));
        for cell in cells {
            matrix[[cell.truth as usize, cell.predicted as usize]] = cell.weight;
        }
        matrix
    }
}

/// A sparse table of how often each pair of labels occurs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CellTable<T, P> {
    /// The true labels that occur, ascending.
    pub(crate) truth: Vec<T>,
    /// The predicted labels that occur, ascending.
    pub(crate) predicted: Vec<P>,
    /// The cells with a weight above 0, row by row.
    pub(crate) cells: Vec<Cell>,
}

/// The minimum number of rows in a parallel task. Each task produces a table that has to be merged.
const MIN_ROWS_PER_TASK: usize = 1 << 18;

/// A weight or a count. Repeated additions to one slot are much faster with integers.
trait CellWeight: Copy + Default + PartialEq + Add<Output = Self> + Into<f64> + From<u32> {
    /// Whether every row's weight is 1.
    const IS_COUNT: bool;
}

impl CellWeight for f64 {
    const IS_COUNT: bool = false;
}

impl CellWeight for u32 {
    const IS_COUNT: bool = true;
}

impl<T: Label, P: Label> CellTable<T, P> {
    /// Counts the pairs. No rows at all give an empty table.
    pub(crate) fn count(
        truth: &[T],
        predicted: &[P],
        weights: Option<FloatColumn<'_>>,
    ) -> Result<Self> {
        InputError::check_length("predicted", predicted.len(), truth.len())?;
        if let Some(weights) = weights {
            InputError::check_weights(weights, truth.len())?;
        }
        let task = |rows: Range<usize>| {
            let truth = &truth[rows.clone()];
            let predicted = &predicted[rows.clone()];
            let mut buffer = Vec::new();
            let weights = weights.as_ref().map(|weights| weights.block(rows, &mut buffer));
            match weights {
                None => Self::count_task(truth, predicted, std::iter::repeat(1_u32)),
                Some(weights) => Self::count_task(truth, predicted, weights.iter().copied()),
            }
        };
        Ok(Self::combine(parallel::map_blocks(
            truth.len(),
            (truth.len() / 16).clamp(MIN_ROWS_PER_TASK, u32::MAX as usize),
            task,
        )))
    }

    /// Counts the rows of one task, for [`combine`](Self::combine).
    fn count_task(
        truth: &[T],
        predicted: &[P],
        weights: impl Iterator<Item: CellWeight> + Clone,
    ) -> Self {
        if let Some(table) = count_densely(truth, predicted, weights.clone()) {
            let (truth, predicted, cells) = table;
            return Self { truth, predicted, cells };
        }
        let truth = Encoded::new(truth);
        let predicted = Encoded::new(predicted);
        let cells = match count_densely(&truth.codes, &predicted.codes, weights.clone()) {
            Some((rows, columns, cells)) => remap_cells(cells, &rows, &columns).collect(),
            None => {
                let rows = truth.codes.iter().zip(&predicted.codes).zip(weights);
                sum_duplicate_cells(rows.map(|((&truth, &predicted), weight)| Cell {
                    truth,
                    predicted,
                    weight: weight.into(),
                }))
            }
        };
        Self { truth: truth.labels, predicted: predicted.labels, cells }
    }

    /// Sums several tables, whose labels may be unsorted, repeated or unused.
    pub(crate) fn combine(tables: Vec<Self>) -> Self {
        let truth =
            collect_used_labels(tables.iter().map(|table| (&table.truth, &table.cells)), |cell| {
                cell.truth
            });
        let predicted = collect_used_labels(
            tables.iter().map(|table| (&table.predicted, &table.cells)),
            |cell| cell.predicted,
        );
        let mut cells = Vec::with_capacity(tables.iter().map(|table| table.cells.len()).sum());
        for table in tables {
            let rows = find_indices(&table.truth, &truth);
            let columns = find_indices(&table.predicted, &predicted);
            cells.extend(remap_cells(table.cells, &rows, &columns));
        }
        Self { truth, predicted, cells: sum_duplicate_cells(cells.into_iter()) }
    }
}

impl<T: Label, P: Label> SortedSummary for CellTable<T, P> {
    fn entry_count(&self) -> usize {
        self.cells.len()
    }

    fn merge_all(first: &Self, others: &[Self]) -> Self {
        Self::combine(once(first).chain(others).cloned().collect())
    }
}

/// Cells whose indices refer to the same labels.
impl SortedSummary for Vec<Cell> {
    fn entry_count(&self) -> usize {
        self.len()
    }

    fn merge_all(first: &Self, others: &[Self]) -> Self {
        sum_duplicate_cells(once(first).chain(others).flatten().copied())
    }
}

/// Counts in a dense square array, if the labels are integers in a small range. The first rows
/// determine the array's size, and it grows when a later label is out of range. Returns `None` if
/// it would be too large.
fn count_densely<T: Label, P: Label, W: CellWeight>(
    truth: &[T],
    predicted: &[P],
    weights: impl Iterator<Item = W> + Clone,
) -> Option<(Vec<T>, Vec<P>, Vec<Cell>)> {
    let to_integers = |(truth_value, predicted_value): (&T, &P)| {
        Some((truth_value.as_integer()?, predicted_value.as_integer()?))
    };
    let mut min = i64::MAX;
    let mut max = i64::MIN;
    let mut sample = 0..truth.len().min(256);
    'size: loop {
        for row in truth[sample.clone()].iter().zip(&predicted[sample]) {
            let (truth_value, predicted_value) = to_integers(row)?;
            (min, max) = (
                min.min(truth_value).min(predicted_value),
                max.max(truth_value).max(predicted_value),
            );
        }
        let bit_count = i64::BITS - max.checked_sub(min)?.leading_zeros();
        if bit_count > 10 || 1 << (2 * bit_count) > 8 * truth.len() {
            return None;
        }
        let mut table = vec![W::default(); 1 << (2 * bit_count)];
        // The first row of each cell supplies its labels, because an integer cannot be converted
        // back to a label.
        let mut first_rows = Vec::new();
        let mut weights = weights.clone();
        let mut slots = vec![0; ROWS_PER_BLOCK.min(truth.len())];
        for rows in parallel::split_range(0..truth.len(), ROWS_PER_BLOCK) {
            let truth_block = &truth[rows.clone()];
            let predicted_block = &predicted[rows.clone()];
            let slots = &mut slots[..rows.len()];
            let is_in_range = dispatch!(Level::new(), _ => {
                find_slots(truth_block, predicted_block, min, bit_count, slots)
            });
            if !is_in_range {
                sample = rows.start..truth.len();
                continue 'size;
            }
            add_to_slots(&mut table, slots, &mut weights, |slot, index| {
                first_rows.push((slot, rows.start + index));
            });
        }
        first_rows.sort_unstable();
        let mut rows = Vec::new();
        let mut columns = Vec::new();
        let mut column_indices = vec![None; 1 << bit_count];
        let cells = first_rows.into_iter().map(|(slot, row)| {
            if rows.last() != Some(&truth[row]) {
                rows.push(truth[row].clone());
            }
            let column = *column_indices[slot & ((1 << bit_count) - 1)].get_or_insert_with(|| {
                columns.push(predicted[row].clone());
                columns.len() as u32 - 1
            });
            Cell { truth: rows.len() as u32 - 1, predicted: column, weight: table[slot].into() }
        });
        let cells = cells.collect();
        return Some((rows, columns, cells));
    }
}

/// Writes each row's slot in a square of side `2^bits`. Returns whether all rows are in range.
#[inline(always)]
fn find_slots(
    truth: &[impl Label],
    predicted: &[impl Label],
    min: i64,
    bits: u32,
    slots: &mut [u32],
) -> bool {
    let offset = |label: Option<i64>| label.map_or(u64::MAX, |n| n.wrapping_sub(min) as u64);
    let mut offset_bits = 0;
    for ((slot, truth_value), predicted_value) in slots.iter_mut().zip(truth).zip(predicted) {
        let truth_value = offset(truth_value.as_integer());
        let predicted_value = offset(predicted_value.as_integer());
        *slot = (truth_value << bits | predicted_value) as u32;
        offset_bits |= truth_value | predicted_value;
    }
    offset_bits >> bits == 0
}

/// Adds each weight to its slot. Calls `on_first_row` with the slot and the row index whenever a
/// slot becomes nonzero.
#[inline(never)]
fn add_to_slots<W: CellWeight>(
    table: &mut [W],
    slots: &[u32],
    weights: &mut impl Iterator<Item = W>,
    mut on_first_row: impl FnMut(usize, usize),
) {
    // Two classes have four slots, each of which is counted with SIMD.
    if W::IS_COUNT && table.len() <= 4 {
        for (slot, previous) in (0..).zip(table) {
            let count: u32 = dispatch!(Level::new(), _ => {
                slots.iter().map(|&row_slot| u32::from(row_slot == slot)).sum()
            });
            if *previous == W::default()
                && count > 0
                && let Some(index) = slots.iter().position(|&row_slot| row_slot == slot)
            {
                on_first_row(slot as usize, index);
            }
            *previous = *previous + W::from(count);
        }
        return;
    }
    let mut index = 0;
    for_each_batched(
        slots,
        |&slot| slot as usize,
        |_, slot| {
            let previous = table[slot];
            let weight = weights.next().unwrap_or_default();
            table[slot] = previous + weight;
            if previous == W::default() && weight != W::default() {
                on_first_row(slot, index);
            }
            index += 1;
        },
    );
}

/// Returns the distinct labels that a cell refers to, ascending.
fn collect_used_labels<'a, L: Label + 'a>(
    tables: impl Iterator<Item = (&'a Vec<L>, &'a Vec<Cell>)>,
    get_index: impl Fn(&Cell) -> u32,
) -> Vec<L> {
    let mut used_labels = Vec::new();
    for (labels, cells) in tables {
        let mut is_used = vec![false; labels.len()];
        cells.iter().for_each(|cell| is_used[get_index(cell) as usize] |= cell.weight > 0.0);
        used_labels.extend(
            labels.iter().zip(is_used).filter_map(|(label, is_used)| is_used.then_some(label)),
        );
    }
    used_labels.sort();
    used_labels.dedup();
    used_labels.into_iter().cloned().collect()
}

/// Returns the index in `sorted` of each of `labels`. It is arbitrary for a label that is not
/// there.
pub(super) fn find_indices<L: Label>(labels: &[L], sorted: &[L]) -> Vec<u32> {
    labels.iter().map(|label| sorted.partition_point(|other| other < label) as u32).collect()
}

pub(super) fn remap_cells(
    cells: Vec<Cell>,
    rows: &[u32],
    columns: &[u32],
) -> impl Iterator<Item = Cell> {
    cells.into_iter().map(|cell| Cell {
        truth: rows[cell.truth as usize],
        predicted: columns[cell.predicted as usize],
        weight: cell.weight,
    })
}

/// Returns one cell for each pair of labels with weight above 0, in row-major order.
pub(super) fn sum_duplicate_cells(cells: impl Iterator<Item = Cell>) -> Vec<Cell> {
    let key = |cell: &Cell| u64::from(cell.truth) << 32 | u64::from(cell.predicted);
    let mut cells: Vec<_> = cells.filter(|cell| cell.weight > 0.0).collect();
    let label_count = cells.iter().map(|cell| cell.truth.max(cell.predicted) as usize + 1).max();
    match label_count {
        Some(label_count)
            if cells.len() > label_count.max(ROWS_PER_BLOCK) && !cells.is_sorted_by_key(key) =>
        {
            let mut by_column = cells.clone();
            counting_sort(&cells, &mut by_column, label_count, |cell| cell.predicted);
            counting_sort(&by_column, &mut cells, label_count, |cell| cell.truth);
        }
        _ => cells.sort_by_key(key),
    }
    cells.dedup_by(|next, previous| {
        let is_duplicate = key(next) == key(previous);
        previous.weight += if is_duplicate { next.weight } else { 0.0 };
        is_duplicate
    });
    cells
}

/// Sorts cells stably by the index that `get_index` returns, which is below `label_count`.
fn counting_sort(
    source: &[Cell],
    destination: &mut [Cell],
    label_count: usize,
    get_index: impl Fn(&Cell) -> u32,
) {
    let mut next_indices = vec![0; label_count];
    let label = |cell: &Cell| get_index(cell) as usize;
    for_each_batched(source, label, |_, label| next_indices[label] += 1);
    next_indices.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for_each_batched(source, label, |cell, label| {
        let index = next_indices[label];
        next_indices[label] = index + 1;
        destination[index] = *cell;
    });
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::prelude::*;

    use super::*;

    #[test]
    fn every_way_of_counting_agrees_with_a_map() {
        let mut rng = StdRng::seed_from_u64(1);
        let shapes =
            [(0, 2, 1), (9, 3, 1), (900, 9, 1), (900, 9, 1 << 59), (900, 400, 1), (9000, 900, 1)];
        for (row_count, class_count, stride) in
            shapes.into_iter().chain([(3000, 1, 1), (MIN_ROWS_PER_TASK + 70, 5, 1)])
        {
            // Later labels are drawn from a wider range than the first ones.
            let mut draw_label =
                |row| rng.random_range(-1..if row < 500 { 1 } else { class_count }) * stride;
            let truth: Vec<i64> = (0..row_count).map(&mut draw_label).collect();
            let predicted: Vec<i64> = (0..row_count).map(&mut draw_label).collect();
            let weights: Vec<f64> = (0..row_count).map(|row| (row % 3) as f64).collect();
            let mut expected = BTreeMap::new();
            for row in (0..row_count).filter(|&row| weights[row] > 0.0) {
                *expected.entry((truth[row], predicted[row])).or_insert(0.0) += weights[row];
            }
            let table =
                CellTable::count(&truth, &predicted, Some(FloatColumn::new(&weights))).unwrap();
            let repeat_rows = |labels: &[i64]| {
                Vec::from_iter(
                    (0..row_count).flat_map(|row| std::iter::repeat_n(labels[row], row % 3)),
                )
            };
            assert_eq!(
                CellTable::count(&repeat_rows(&truth), &repeat_rows(&predicted), None).unwrap(),
                table
            );
            let actual = table.cells.iter().map(|cell| {
                let row = cell.truth as usize;
                let column = cell.predicted as usize;
                ((table.truth[row], table.predicted[column]), cell.weight)
            });
            assert!(actual.eq(expected), "{row_count} rows of {class_count} classes");
        }
    }
}
