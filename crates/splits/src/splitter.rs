use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use outsample_base::InputError;

use crate::error::{Error, Result};
use crate::partition::Partition;
use crate::rows::Rows;
use crate::split::Split;

/// A strategy for splitting rows. A custom splitter returns [`Splits::listed`].
pub trait Splitter: Send + Sync {
    /// Splits `rows`.
    ///
    /// # Errors
    ///
    /// If there are too few rows, or they have groups or times that the splits would leak.
    fn split_rows(&self, rows: &Rows) -> Result<Splits>;

    /// Calls [`split_rows`](Self::split_rows) with a row count, a [`Rows`] or a reference to one.
    ///
    /// # Errors
    ///
    /// The errors of [`split_rows`](Self::split_rows).
    fn split(&self, rows: impl Into<Rows>) -> Result<Splits>
    where
        Self: Sized,
    {
        self.split_rows(&rows.into())
    }
}

impl<S: Splitter + ?Sized> Splitter for &S {
    fn split_rows(&self, rows: &Rows) -> Result<Splits> {
        (**self).split_rows(rows)
    }
}

impl<S: Splitter + ?Sized> Splitter for Box<S> {
    fn split_rows(&self, rows: &Rows) -> Result<Splits> {
        (**self).split_rows(rows)
    }
}

/// One or more splits of the same rows, in a fixed order.
///
/// Each split is created lazily, on any thread, so memory does not grow with the number of splits.
#[derive(Clone)]
pub struct Splits {
    row_count: usize,
    split_count: usize,
    layout: Layout,
    create_split: Arc<dyn Fn(usize) -> Split + Send + Sync>,
}

/// The relation between the training sets and the test sets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    /// Like `Complements`, and the test sets of each repeat of this many splits partition the rows.
    Folds(usize),
    /// Each training set is the complement of its test set.
    Complements,
    /// Each training set is drawn with replacement, and its test set is the out-of-bag rows.
    BootstrapSamples,
    Other,
}

impl Splits {
    pub(crate) fn new(
        row_count: usize,
        split_count: usize,
        layout: Layout,
        create_split: impl Fn(usize) -> Split + Send + Sync + 'static,
    ) -> Self {
        Self { row_count, split_count, layout, create_split: Arc::new(create_split) }
    }

    /// Creates the splits that test each of `folds` in turn.
    pub(crate) fn from_partition(folds: Partition) -> Self {
        let fold_count = folds.part_count();
        let folds = Arc::new(folds);
        Self::new(folds.item_count(), fold_count, Layout::Folds(fold_count), move |fold| {
            Split::from_fold(folds.clone(), fold)
        })
    }

    /// Creates splits from explicit `(train, test)` lists of row indices.
    ///
    /// # Errors
    ///
    /// If `splits` or one of the lists is empty, an index is out of range, a test row is duplicated
    /// or also a training row, a group is in both sets, or a training time is not earlier than every
    /// test time.
    pub fn listed(
        rows: impl Into<Rows>,
        splits: impl IntoIterator<Item = (Vec<usize>, Vec<usize>)>,
    ) -> Result<Self> {
        let rows = rows.into();
        let splits = splits.into_iter().map(|(train, test)| validate_split(&rows, train, test));
        let splits = splits.collect::<Result<Vec<_>>>()?;
        if splits.is_empty() {
            return Err(Error::NoSplits);
        }
        Ok(Self::new(rows.len(), splits.len(), Layout::Other, move |index| splits[index].clone()))
    }

    /// Returns the number of splits.
    #[expect(clippy::len_without_is_empty, reason = "there is always at least one split")]
    pub fn len(&self) -> usize {
        self.split_count
    }

    /// Returns the number of rows that were split.
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// Returns the split at `index`, or `None` if `index` is out of range.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Split> {
        (index < self.split_count).then(|| (self.create_split)(index))
    }

    /// Iterates over the splits in order.
    pub fn iter(&self) -> IntoIter {
        self.clone().into_iter()
    }

    /// Returns whether every training set is known to be the complement of its test set.
    pub fn are_complements(&self) -> bool {
        matches!(self.layout, Layout::Folds(_) | Layout::Complements)
    }

    /// Returns whether the training sets are bootstrap samples.
    pub fn are_bootstrap_samples(&self) -> bool {
        self.layout == Layout::BootstrapSamples
    }

    /// Returns the number of folds in a repeat, if each repeat tests every row exactly once.
    pub fn fold_count(&self) -> Option<usize> {
        match self.layout {
            Layout::Folds(fold_count) => Some(fold_count),
            Layout::Complements | Layout::BootstrapSamples | Layout::Other => None,
        }
    }
}

fn validate_split(rows: &Rows, mut train: Vec<usize>, mut test: Vec<usize>) -> Result<Split> {
    for (argument, indices) in [("train", &mut train), ("test", &mut test)] {
        if indices.is_empty() {
            return Err(InputError::Empty { argument }.into());
        }
        InputError::check_rows(argument, indices, rows.len())?;
        indices.sort_unstable();
    }
    if let Some(&[row, _]) = test.array_windows().find(|[lhs, rhs]| lhs == rhs) {
        return Err(Error::DuplicateTestRow { row });
    }
    if let Some(&row) = test.iter().find(|row| train.binary_search(row).is_ok()) {
        return Err(Error::TrainTestOverlap { row });
    }
    if let Some(times) = rows.times()
        && train.iter().map(|&row| times[row]).max() >= test.iter().map(|&row| times[row]).min()
    {
        return Err(Error::TimeLeakage { splitter: "an explicit split" });
    }
    let split = Split::from_indices(train, test);
    rows.check_group_leakage(&split)?;
    Ok(split)
}

/// Existing splits can be reused for the same number of rows.
impl Splitter for Splits {
    fn split_rows(&self, rows: &Rows) -> Result<Splits> {
        InputError::check_length("rows", rows.len(), self.row_count)?;
        if rows.groups.is_some() || rows.times.is_some() {
            for split in self {
                validate_split(rows, split.train(), split.test().to_vec())?;
            }
        }
        Ok(self.clone())
    }
}

impl fmt::Debug for Splits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} splits of {} rows", self.split_count, self.row_count)
    }
}

/// An iterator over [`Splits`].
#[derive(Clone, Debug)]
pub struct IntoIter {
    splits: Splits,
    indices: Range<usize>,
}

impl Iterator for IntoIter {
    type Item = Split;

    fn next(&mut self) -> Option<Split> {
        self.nth(0)
    }

    fn nth(&mut self, n: usize) -> Option<Split> {
        self.splits.get(self.indices.nth(n)?)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl ExactSizeIterator for IntoIter {}

impl IntoIterator for Splits {
    type Item = Split;
    type IntoIter = IntoIter;

    fn into_iter(self) -> IntoIter {
        IntoIter { indices: 0..self.split_count, splits: self }
    }
}

impl IntoIterator for &Splits {
    type Item = Split;
    type IntoIter = IntoIter;

    fn into_iter(self) -> IntoIter {
        self.iter()
    }
}
