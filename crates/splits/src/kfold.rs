use std::iter::repeat_n;
use std::sync::{Arc, Mutex, PoisonError};

use outsample_base::InputError;

use crate::codes::Codes;
use crate::error::{Error, Result};
use crate::group_balance::{GroupStratumFractions, assign_to_smallest_folds};
use crate::partition::Partition;
use crate::rows::Rows;
use crate::seed::{RepeatStreams, Seed};
use crate::split::Split;
use crate::splitter::{Layout, Splits, Splitter};
use crate::stream::{Stream, shuffle_if_seeded};

/// The limit for stratified folds of groups, whose assignment evaluates every group in every fold.
const MAX_STRATIFIED_GROUP_FOLDS: usize = 1000;

/// The number of repeats whose fold assignment is cached, so that it is not recomputed for each fold.
const CACHED_REPEAT_COUNT: usize = 8;

/// K-fold cross-validation: each fold in turn is the test set, and the others are the training set.
///
/// Unshuffled folds are contiguous, and fold sizes differ by at most 1. If the rows have groups,
/// each group is in one fold, and a greedy assignment balances the fold sizes.
///
/// ```
/// use splits::{KFold, Splitter};
///
/// let first = KFold::new(3)?.split(7)?.get(0).unwrap();
/// assert_eq!(first.test(), [0, 1, 2]);
/// assert_eq!(first.train(), [3, 4, 5, 6]);
/// # Ok::<(), splits::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KFold {
    fold_count: usize,
    seed: Option<Seed>,
    repeat_count: usize,
    is_stratified: bool,
}

/// [`KFold::stratified`] under scikit-learn's name.
#[derive(Clone, Copy, Debug)]
pub enum StratifiedKFold {}

impl StratifiedKFold {
    /// Creates an unshuffled splitter with `folds` stratified folds.
    ///
    /// # Errors
    ///
    /// If `folds` is less than 2.
    #[expect(clippy::new_ret_no_self, reason = "one type holds the settings of every k-fold")]
    pub fn new(folds: usize) -> Result<KFold> {
        Ok(KFold::new(folds)?.stratified())
    }
}

impl KFold {
    /// Creates an unshuffled splitter with `folds` folds.
    ///
    /// # Errors
    ///
    /// If `folds` is less than 2.
    pub fn new(folds: usize) -> Result<Self> {
        if folds < 2 {
            return Err(InputError::setting("folds", folds, "at least 2").into());
        }
        Ok(Self { fold_count: folds, seed: None, repeat_count: 1, is_stratified: false })
    }

    /// Assigns the rows to the folds at random.
    #[must_use]
    pub fn shuffled(self, seed: Seed) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Repeats the cross-validation `repeats` times, each with a new shuffle.
    #[must_use]
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeat_count: repeats, ..self }
    }

    /// Distributes each stratum evenly over the folds, even one with fewer rows than there are folds.
    #[must_use]
    pub fn stratified(self) -> Self {
        Self { is_stratified: true, ..self }
    }

    /// Returns the size of `fold` for `unit_count` units. The first folds take the remainder.
    fn compute_fold_size(&self, unit_count: usize, fold: usize) -> usize {
        unit_count / self.fold_count + usize::from(fold < unit_count % self.fold_count)
    }

    fn build_assigner(self, rows: &Rows) -> Result<Box<FoldAssigner>> {
        let row_count = rows.len();
        let is_numpy = self.seed.is_some_and(Seed::is_numpy);
        Ok(match (rows.require_strata_if(self.is_stratified)?.cloned(), rows.groups.clone()) {
            (None, None) if is_numpy => Box::new(move |stream| {
                Partition::new(&self.assign_by_permutation(row_count, stream), self.fold_count)
            }),
            // One byte a row keeps ten million rows in the cache during the shuffle.
            (strata, None) if self.fold_count <= 256 => Box::new(move |stream| {
                self.assign_round_robin(row_count, strata.as_ref(), stream, |fold| fold as u8)
            }),
            (strata, None) => Box::new(move |stream| {
                self.assign_round_robin(row_count, strata.as_ref(), stream, |fold| fold as u32)
            }),
            (None, Some(groups)) => Box::new(move |stream| {
                let fold_by_group = if is_numpy {
                    self.assign_by_permutation(groups.distinct_count, stream)
                } else {
                    assign_to_smallest_folds(&groups, self.fold_count, stream)
                };
                Partition::new(&groups.broadcast_to_rows(&fold_by_group), self.fold_count)
            }),
            (Some(strata), Some(groups)) => {
                self.seed.unwrap_or_default().reject_numpy("stratified folds of groups")?;
                if self.fold_count > MAX_STRATIFIED_GROUP_FOLDS {
                    let expected =
                        format!("at most {MAX_STRATIFIED_GROUP_FOLDS} with strata and groups");
                    return Err(InputError::setting("folds", self.fold_count, expected).into());
                }
                let fractions = GroupStratumFractions::new(&groups, Some(&strata));
                Box::new(move |stream| {
                    let fold_by_group = fractions.assign_folds(self.fold_count, stream);
                    Partition::new(&groups.broadcast_to_rows(&fold_by_group), self.fold_count)
                })
            }
        })
    }

    /// Divides a random permutation of the units into consecutive folds, as scikit-learn does, and
    /// returns each unit's fold.
    fn assign_by_permutation(&self, unit_count: usize, stream: Option<&mut Stream>) -> Vec<u32> {
        let stream = stream.expect("a NumPy seed always gives a stream");
        let permutation = stream.draw_permutation(unit_count);
        let folds = (0..self.fold_count)
            .flat_map(|fold| repeat_n(fold as u32, self.compute_fold_size(unit_count, fold)));
        let mut fold_by_unit = vec![0; unit_count];
        folds
            .enumerate()
            .for_each(|(index, fold)| fold_by_unit[permutation[index] as usize] = fold);
        fold_by_unit
    }

    /// Allocates rows to folds round-robin, continuing from one stratum to the next so that the
    /// remainders go to different folds. The fold indices of a stratum are in ascending order, or
    /// shuffled, and its rows take them in row order. `narrow` converts an index to its stored type.
    fn assign_round_robin<T: Copy + Into<u32>>(
        &self,
        row_count: usize,
        strata: Option<&Codes>,
        mut stream: Option<&mut Stream>,
        narrow: impl Fn(usize) -> T,
    ) -> Partition {
        let stratum_sizes = strata.map_or_else(|| vec![row_count], Codes::count_rows);
        let stratum_order = strata.map_or_else(|| vec![0], Codes::list_by_first_occurrence);
        let mut fold_indices = Vec::with_capacity(row_count);
        let mut offsets = vec![0; stratum_sizes.len()];
        for stratum in stratum_order {
            let start = fold_indices.len();
            let size = stratum_sizes[stratum];
            let first_fold = start % self.fold_count;
            let end_fold = first_fold + size.min(self.fold_count);
            let wrapped_folds = 0..end_fold.saturating_sub(self.fold_count);
            for fold in wrapped_folds.chain(first_fold..end_fold.min(self.fold_count)) {
                let count = self.compute_fold_size(start + size, fold)
                    - self.compute_fold_size(start, fold);
                fold_indices.extend(repeat_n(narrow(fold), count));
            }
            shuffle_if_seeded(stream.as_deref_mut(), &mut fold_indices[start..]);
            offsets[stratum] = start;
        }
        let widen = |fold: T| fold.into() as usize;
        let fold_sizes = (0..self.fold_count).map(|fold| self.compute_fold_size(row_count, fold));
        match strata {
            Some(strata) => {
                let fold_by_row = strata.interleave(&fold_indices, offsets).map(widen);
                Partition::with_sizes(fold_by_row, fold_sizes)
            }
            None => Partition::with_sizes(fold_indices.into_iter().map(widen), fold_sizes),
        }
    }
}

/// Assigns the rows to folds for one repeat.
type FoldAssigner = dyn Fn(Option<&mut Stream>) -> Partition + Send + Sync;

/// The folds of one repeat.
struct FoldAssignment {
    repeat: usize,
    folds: Arc<Partition>,
}

impl Splitter for KFold {
    fn split_rows(&self, rows: &Rows) -> Result<Splits> {
        rows.reject_time_column("k-fold")?;
        rows.check_row_count()?;
        let Self { fold_count, repeat_count, seed, .. } = *self;
        let unit = rows.unit();
        let unit_count = rows.unit_count();
        Error::check_unit_count("k-fold", unit, unit_count)?;
        if fold_count > unit_count {
            let max_fold_count = unit_count;
            return Err(Error::TooManyFolds { fold_count, max_fold_count, unit, unit_count });
        }
        let assign_folds = self.build_assigner(rows)?;
        let advance_rng = |stream: &mut Stream| drop(assign_folds(Some(stream)));
        let streams = RepeatStreams::new(seed, "k-fold", repeat_count, advance_rng)?;
        if repeat_count == 1 {
            return Ok(Splits::from_partition(assign_folds(streams.get(0).as_mut())));
        }
        let cache: [Mutex<Option<FoldAssignment>>; CACHED_REPEAT_COUNT] = Default::default();
        let create_split = move |index: usize| {
            let repeat = index / fold_count;
            let mut entry =
                cache[repeat % CACHED_REPEAT_COUNT].lock().unwrap_or_else(PoisonError::into_inner);
            entry.take_if(|cached| cached.repeat != repeat);
            let assignment = entry.get_or_insert_with(|| FoldAssignment {
                repeat,
                folds: Arc::new(assign_folds(streams.get(repeat).as_mut())),
            });
            Split::from_fold(assignment.folds.clone(), index % fold_count)
        };
        let split_count = fold_count.saturating_mul(repeat_count);
        Ok(Splits::new(rows.len(), split_count, Layout::Folds(fold_count), create_split))
    }
}
