//! The mergeable confusion counts.

use foldhash::HashMap;
use ndarray::{Array2, ArrayView2};

use super::cells::{Cell, CellTable, find_indices, remap_cells, sum_duplicate_cells};
use super::class_counts::ClassCounts;
use super::formula::{PerClassCounts, PositiveClass};
use super::weighted_kappa::WeightedKappa;
use crate::catalog::{Family, LabelFormula};
use crate::merge_buffer::MergeBuffer;
use crate::{Column, Error, FloatColumn, InputError, InputKind, Label, Metric, Real, Result};

/// A confusion matrix: the weight of each pair of a true and a predicted label.
///
/// It is sparse, so many classes take little memory.
///
/// ```
/// use evalcore::{Average, Metric, classification::Confusion};
///
/// let counts = Confusion::new(&["cat", "dog", "dog"], &["cat", "dog", "cat"])?.with_positive(&"dog");
/// assert_eq!(counts.to_matrix(), ndarray::array![[1.0, 0.0], [1.0, 1.0]]);
/// assert_eq!(counts.value(Metric::Recall(Average::Binary))?, 0.5);
/// assert_eq!(counts.value(Metric::Recall(Average::Macro))?, 0.75);
/// # Ok::<(), evalcore::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Confusion<L> {
    labels: Vec<L>,
    /// The number of labels, at the start of `labels`, that the caller specified.
    specified_count: Option<usize>,
    positive: Option<L>,
    cells: MergeBuffer<Vec<Cell>>,
    pub(crate) counts: PerClassCounts,
}

/// Creates empty counts, for merging batches into.
impl<L: Label> Default for Confusion<L> {
    fn default() -> Self {
        Self::from_cells(Vec::new(), None, None, Vec::new())
    }
}

impl<L: Label> Confusion<L> {
    /// Counts the rows.
    ///
    /// # Errors
    ///
    /// If the columns differ in length.
    pub fn new(truth: impl Column<Item = L>, predicted: impl Column<Item = L>) -> Result<Self> {
        Self::count(&truth.to_contiguous(), &predicted.to_contiguous(), None)
    }

    /// Sums the rows' weights. Weight 0 is an absent row, and weight k is k copies.
    ///
    /// # Errors
    ///
    /// If the columns differ in length, or a weight is negative or not finite.
    pub fn weighted(
        truth: impl Column<Item = L>,
        predicted: impl Column<Item = L>,
        weights: impl Column<Item: Real>,
    ) -> Result<Self> {
        Self::count(
            &truth.to_contiguous(),
            &predicted.to_contiguous(),
            Some(FloatColumn::new(&weights)),
        )
    }

    /// Creates the counts from a confusion matrix with a row for each true label.
    ///
    /// # Errors
    ///
    /// If a label repeats, a side of the matrix is not as long as `labels`, or a count is negative
    /// or not finite.
    pub fn from_matrix(labels: &[L], counts: ArrayView2<'_, f64>) -> Result<Self> {
        InputError::check_length("counts", counts.nrows(), labels.len())?;
        InputError::check_length("counts", counts.ncols(), labels.len())?;
        let cells = counts.indexed_iter().map(|((row, column), &weight)| {
            if (0.0..f64::INFINITY).contains(&weight) {
                return Ok(Cell { truth: row as u32, predicted: column as u32, weight });
            }
            let column = Some(column);
            let expected = "a finite number, 0 or more";
            Err(InputError::Value { argument: "counts", row, column, value: weight, expected })
        });
        let cells = cells.collect::<Result<_, _>>()?;
        let table = CellTable { truth: labels.to_vec(), predicted: labels.to_vec(), cells };
        Self::from_table(CellTable::combine(vec![table]), None, None).with_labels(labels)
    }

    pub(crate) fn count(
        truth: &[L],
        predicted: &[L],
        weights: Option<FloatColumn<'_>>,
    ) -> Result<Self> {
        Ok(Self::from_table(CellTable::count(truth, predicted, weights)?, None, None))
    }

    /// Sets the positive class of [`Average::Binary`](crate::Average::Binary) and the likelihood
    /// ratios. The default is 1 if the other label is 0 or -1, or `true`.
    #[must_use]
    pub fn with_positive(mut self, label: &L) -> Self {
        self.positive = Some(label.clone());
        self.counts.positive = find_positive(&self.labels, self.positive.as_ref());
        self
    }

    /// Sets the classes that averages run over, and their order. No row is dropped: other labels
    /// follow these.
    ///
    /// # Errors
    ///
    /// If there is no label, or one repeats.
    pub fn with_labels(self, labels: &[L]) -> Result<Self> {
        validate_label_list(labels)?;
        let positive = self.positive.clone();
        Ok(Self::from_table(CellTable::combine(vec![self.into_table()]), Some(labels), positive))
    }

    /// Adds the rows of `other`. The averaged labels and the positive class remain those of `self`.
    pub fn merge(&mut self, other: &Self) {
        let other_indices: HashMap<_, _> = other.labels.iter().zip(0..).collect();
        let matches: Vec<Option<usize>> =
            self.labels.iter().map(|label| other_indices.get(label).copied()).collect();
        if matches.iter().flatten().count() < other.labels.len() {
            return self.merge_with_new_labels(other);
        }
        let mut indices = vec![0; other.labels.len()];
        for ((index, counts), found) in (0..).zip(&mut self.counts.classes).zip(matches) {
            let added = found.map_or([0.0, 0.0, 0.0, other.total_weight()], |class| {
                indices[class] = index;
                other.class_counts()[class].to_array()
            });
            *counts = counts.add(added);
        }
        self.counts.total_weight += other.total_weight();
        self.cells.push(remap_cells(other.cells().to_vec(), &indices, &indices).collect());
    }

    fn merge_with_new_labels(&mut self, other: &Self) {
        let specified_labels = self.specified_count.map(|count| self.labels[..count].to_vec());
        let positive = self.positive.take();
        let parts = vec![std::mem::take(self).into_table(), other.clone().into_table()];
        *self = Self::from_table(CellTable::combine(parts), specified_labels.as_deref(), positive);
    }

    /// Returns the counts of a resample, given a new weight for each of [`cells`](Self::cells). All
    /// labels are kept, even those left without a row.
    ///
    /// # Errors
    ///
    /// If the length differs, or a weight is negative or not finite.
    pub fn reweighted(&self, weights: &[f64]) -> Result<Self> {
        InputError::check_weights(FloatColumn::new(weights), self.cells().len())?;
        let cells =
            self.cells().iter().zip(weights).map(|(&cell, &weight)| Cell { weight, ..cell });
        let cells = cells.filter(|cell| cell.weight > 0.0).collect();
        let mut resample = Self::from_cells(
            self.labels.clone(),
            self.specified_count,
            self.positive.clone(),
            cells,
        );
        resample.counts.positive = self.counts.positive;
        Ok(resample)
    }

    /// Clears the default positive class, which is meaningless for codes.
    pub(crate) fn without_positive(mut self) -> Self {
        self.counts.positive = PositiveClass::Unspecified;
        self
    }

    /// Returns the same counts with each label replaced by `rename`, such as names for codes.
    pub fn map_labels<M: Label>(&self, mut rename: impl FnMut(&L) -> M) -> Confusion<M> {
        let positive = match self.counts.positive {
            PositiveClass::Index(class) => Some(&self.labels[class]),
            _ => self.positive.as_ref(),
        };
        Confusion {
            positive: positive.map(&mut rename),
            labels: self.labels.iter().map(rename).collect(),
            specified_count: self.specified_count,
            cells: self.cells.clone(),
            counts: self.counts.clone(),
        }
    }

    fn into_table(self) -> CellTable<L, L> {
        CellTable {
            truth: self.labels.clone(),
            predicted: self.labels,
            cells: self.cells.get().clone(),
        }
    }

    /// Gives both axes one list of labels: the specified ones, then the others in ascending order.
    fn from_table(
        table: CellTable<L, L>,
        specified_labels: Option<&[L]>,
        positive: Option<L>,
    ) -> Self {
        let specified = specified_labels.unwrap_or_default();
        let mut sorted = [specified, &table.truth, &table.predicted].concat();
        sorted.sort();
        sorted.dedup();
        let mut order = find_indices(specified, &sorted);
        let mut new_indices = vec![None; sorted.len()];
        order
            .iter()
            .zip(0..)
            .for_each(|(&label, new_index)| new_indices[label as usize] = Some(new_index));
        for (label, index) in (0..).zip(&mut new_indices).filter(|(_, index)| index.is_none()) {
            *index = Some(order.len() as u32);
            order.push(label);
        }
        let [rows, columns] = [&table.truth, &table.predicted].map(|side| {
            find_indices(side, &sorted)
                .iter()
                .filter_map(|&label| new_indices[label as usize])
                .collect::<Vec<_>>()
        });
        let labels = order.iter().map(|&label| sorted[label as usize].clone()).collect();
        let cells = sum_duplicate_cells(remap_cells(table.cells, &rows, &columns));
        Self::from_cells(labels, specified_labels.map(<[L]>::len), positive, cells)
    }

    fn from_cells(
        labels: Vec<L>,
        specified_count: Option<usize>,
        positive: Option<L>,
        cells: Vec<Cell>,
    ) -> Self {
        let total = cells.iter().fold(0.0, |total, cell| total + cell.weight);
        let counts = PerClassCounts {
            classes: count_per_class(&cells, labels.len(), total),
            averaged_count: specified_count.unwrap_or(labels.len()),
            positive: find_positive(&labels, positive.as_ref()),
            total_weight: total,
        };
        Self { labels, specified_count, positive, cells: MergeBuffer::new(cells), counts }
    }

    /// Returns every true or predicted label: the specified ones first, the others in ascending
    /// order.
    pub fn labels(&self) -> &[L] {
        &self.labels
    }

    /// Returns the labels that averages run over: the specified ones, or else all.
    pub fn averaged_labels(&self) -> &[L] {
        &self.labels[..self.counts.averaged_count]
    }

    /// Returns each label's one-versus-rest counts, in the order of [`labels`](Self::labels).
    pub fn class_counts(&self) -> &[ClassCounts] {
        &self.counts.classes
    }

    /// Returns the nonzero cells, in row-major order.
    pub fn cells(&self) -> &[Cell] {
        self.cells.get()
    }

    /// Returns the number of rows, or the sum of their weights.
    pub fn total_weight(&self) -> f64 {
        self.counts.total_weight
    }

    /// Returns the dense matrix, with a row for each true label and a column for each predicted
    /// one.
    pub fn to_matrix(&self) -> Array2<f64> {
        Cell::to_matrix(self.cells(), self.labels.len(), self.labels.len())
    }

    /// Computes any metric of predicted labels.
    ///
    /// # Errors
    ///
    /// If there are no rows, or `metric` is undefined on them, requires other inputs, or requires a
    /// positive class that was not specified.
    pub fn value(&self, metric: Metric) -> Result<f64> {
        let formula = match metric.validate_parameter()?.family() {
            Family::Label(formula) if metric.inputs().contains(&InputKind::Labels) => formula,
            _ => return Err(Error::unsupported_metric("Confusion::value", metric)),
        };
        if self.total_weight() == 0.0 {
            return Err(InputError::Empty { argument: "truth" }.into());
        }
        match formula {
            LabelFormula::Counts(formula) => self.counts.value(formula),
            LabelFormula::WeightedKappa(weights) => {
                Ok(WeightedKappa::new(self.cells(), &self.counts, weights)?.value())
            }
        }
    }
}

/// Checks that `labels` is not empty and has no duplicates.
pub(crate) fn validate_label_list<L: Label>(labels: &[L]) -> Result<()> {
    let mut sorted = Vec::from_iter(labels);
    sorted.sort();
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Error::DuplicateLabel { argument: "labels", label: pair[0].name() });
    }
    Ok((!labels.is_empty()).ok_or(InputError::Empty { argument: "labels" })?)
}

fn find_positive<L: Label>(labels: &[L], specified: Option<&L>) -> PositiveClass {
    let index = match specified {
        Some(specified) => Some(labels.iter().position(|label| label == specified)),
        None => L::find_default_positive(labels),
    };
    index.map_or(PositiveClass::Unspecified, |index| {
        index.map_or(PositiveClass::Absent, PositiveClass::Index)
    })
}

fn count_per_class(cells: &[Cell], class_count: usize, total: f64) -> Vec<ClassCounts> {
    let mut classes = vec![ClassCounts::default(); class_count];
    for cell in cells {
        if cell.truth == cell.predicted {
            classes[cell.truth as usize].true_positives += cell.weight;
        } else {
            classes[cell.truth as usize].false_negatives += cell.weight;
            classes[cell.predicted as usize].false_positives += cell.weight;
        }
    }
    for (class, counts) in (0..).zip(&mut classes) {
        let involved_weight = counts.support() + counts.false_positives;
        // At most three classes are involved in over half the weight. Subtraction would cancel for
        // those, so their true negatives are summed directly.
        counts.true_negatives = if involved_weight <= total / 2.0 {
            total - involved_weight
        } else {
            let other_cells =
                cells.iter().filter(|cell| cell.truth != class && cell.predicted != class);
            other_cells.fold(0.0, |sum, cell| sum + cell.weight)
        };
    }
    classes
}
