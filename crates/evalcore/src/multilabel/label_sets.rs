//! The input of the multilabel metrics.

use ndarray::ArrayView2;

use crate::classification::validate_label_list;
use crate::{Encoded, InputError, Label, Result};

/// A set of labels for each row.
#[derive(Clone, Debug, PartialEq)]
pub struct LabelSets<L> {
    /// The labels of all rows, concatenated.
    pub(super) entries: Encoded<L>,
    /// The start of each row in `entries`, followed by the end of the last row.
    pub(super) offsets: Vec<usize>,
    pub(super) averaged_labels: Option<Vec<L>>,
}

impl<L: Label> LabelSets<L> {
    /// Creates the sets from each row's labels, in any order. A repeated label counts once.
    pub fn new(rows: impl IntoIterator<Item: IntoIterator<Item = L>>) -> Self {
        let mut entries = Vec::new();
        let mut offsets = vec![0];
        for row in rows {
            entries.extend(row);
            offsets.push(entries.len());
        }
        Self { entries: Encoded::new(entries), offsets, averaged_labels: None }
    }

    pub(super) fn row_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Sets the labels that averages run over, and their order, whether or not they occur. It has
    /// an effect on the truth only. Accuracy and the Hamming loss still use every label.
    ///
    /// # Errors
    ///
    /// If there is no label, or one repeats.
    pub fn with_labels(self, labels: &[L]) -> Result<Self> {
        validate_label_list(labels)?;
        Ok(Self { averaged_labels: Some(labels.to_vec()), ..self })
    }
}

impl LabelSets<usize> {
    /// Creates the sets from an indicator matrix of 0 and 1, or of `bool`, with a column for each
    /// label. The labels are the column indices, and averages run over all of them.
    ///
    /// # Errors
    ///
    /// If there is no column, or a value is neither 0 nor 1.
    pub fn from_indicators<T: Copy + Into<f64>>(matrix: ArrayView2<'_, T>) -> Result<Self> {
        let mut cells = matrix.indexed_iter().map(|(index, &cell)| (index, cell.into()));
        if let Some(((row, column), value)) = cells.find(|&(_, cell)| cell != 0.0 && cell != 1.0) {
            let argument = "matrix";
            let column = Some(column);
            return Err(
                InputError::Value { argument, row, column, value, expected: "0 or 1" }.into()
            );
        }
        let columns = 0..matrix.ncols();
        let rows = matrix
            .outer_iter()
            .map(|row| columns.clone().filter(move |&column| row[column].into() == 1.0));
        Self::new(rows).with_labels(&columns.collect::<Vec<_>>())
    }
}
