//! The true and the predicted label sets, compared row by row.

use super::label_sets::LabelSets;
use crate::{InputError, Label, Result};

/// The outcome of a label that is true, predicted or both. It indexes arrays of `[TP, FP, FN]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    TruePositive,
    FalsePositive,
    FalseNegative,
}

/// The code and the outcome of each label of each row.
#[derive(Clone, Debug)]
pub(crate) struct LabelOutcomes {
    entries: Vec<(u32, Outcome)>,
    /// The start of each row in `entries`, followed by the end of the last row.
    offsets: Vec<usize>,
    pub(crate) label_count: usize,
    /// The codes that averages run over, if the caller specified them.
    pub(super) averaged_codes: Option<Vec<u32>>,
}

impl LabelOutcomes {
    /// Compares the rows. Also returns the label of each code, in ascending order.
    pub(crate) fn new<L: Label>(
        truth: &LabelSets<L>,
        predicted: &LabelSets<L>,
    ) -> Result<(Self, Vec<L>)> {
        InputError::check_length("predicted", predicted.row_count(), truth.row_count())?;
        let averaged_labels = truth.averaged_labels.as_deref();
        let mut labels =
            [&truth.entries.labels, &predicted.entries.labels, averaged_labels.unwrap_or_default()]
                .concat();
        labels.sort();
        labels.dedup();
        let encode = |subset: &[L]| -> Vec<u32> {
            subset
                .iter()
                .map(|label| labels.partition_point(|other| other < label) as u32)
                .collect()
        };
        let sides = [(predicted, Outcome::FalsePositive), (truth, Outcome::FalseNegative)]
            .map(|(sets, outcome)| (sets, encode(&sets.entries.labels), outcome));
        let mut entries = Vec::new();
        let mut offsets = vec![0];
        let mut row_entries: Vec<(u32, Outcome)> = Vec::new();
        for row in 0..truth.row_count() {
            row_entries.clear();
            for (sets, code_map, outcome) in &sides {
                let codes = &sets.entries.codes[sets.offsets[row]..sets.offsets[row + 1]];
                row_entries.extend(codes.iter().map(|&code| (code_map[code as usize], *outcome)));
            }
            row_entries.sort_unstable();
            entries.extend(row_entries.chunk_by(|lhs, rhs| lhs.0 == rhs.0).map(|run| {
                let is_on_both_sides = run[0] != run[run.len() - 1];
                if is_on_both_sides { (run[0].0, Outcome::TruePositive) } else { run[0] }
            }));
            offsets.push(entries.len());
        }
        let averaged_codes = averaged_labels.map(encode);
        Ok((Self { entries, offsets, label_count: labels.len(), averaged_codes }, labels))
    }

    pub(crate) fn row_count(&self) -> usize {
        self.offsets.len() - 1
    }

    pub(crate) fn get_row(&self, row: usize) -> &[(u32, Outcome)] {
        &self.entries[self.offsets[row]..self.offsets[row + 1]]
    }

    pub(crate) fn is_exact_match(&self, row: usize) -> bool {
        self.get_row(row).iter().all(|&(_, outcome)| outcome == Outcome::TruePositive)
    }

    /// Counts the TP, FP and FN of `row` among the codes for which `is_averaged` holds.
    pub(crate) fn count_outcomes(&self, row: usize, is_averaged: impl Fn(u32) -> bool) -> [u32; 3] {
        let mut counts = [0; 3];
        for &(code, outcome) in self.get_row(row) {
            counts[outcome as usize] += u32::from(is_averaged(code));
        }
        counts
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let mut entries = Vec::new();
        let mut offsets = vec![0];
        for &row in rows {
            entries.extend_from_slice(self.get_row(row));
            offsets.push(entries.len());
        }
        let averaged_codes = self.averaged_codes.clone();
        Self { entries, offsets, label_count: self.label_count, averaged_codes }
    }
}
